//! A sheet of substituted sentences, for a judge to fill in.

use std::collections::BTreeMap;
use std::io::Write;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::judged::COLUMNS;
use super::places::{PlacedPhrase, Places};
use crate::export::breaks_cell;
use crate::lang::Occurrence;
use crate::{Error, Index, Query, QueryOptions, Rank, Result, Substitute};

/// The rows of a list among which the paraphrase is chosen.
const CANDIDATES: usize = 20;

/// How a sheet is made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SheetOptions {
    /// How each phrase's list is made. The cut-off never applies.
    pub query: QueryOptions,
    /// The default is [`Choice::Context`] for [`Rank::Best`], and else [`Choice::First`].
    pub choice: Option<Choice>,
    /// Decides the rows' ids, and so their order.
    pub seed: u64,
}

/// Which paraphrase of a list goes into the sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The best for the sentence, as [`Searcher::query_in_context`](crate::Searcher::query_in_context) has it.
    Context,
    /// The first, whatever the sentence.
    First,
    /// The one with the highest product of its score and the new sentence's probability.
    LanguageModel,
}

pub(super) fn write_sheet(
    index: &Index,
    places: &Places,
    options: &SheetOptions,
    mut out: impl Write,
) -> Result<usize> {
    let usual = if options.query.rank == Rank::Best { Choice::Context } else { Choice::First };
    let choice = options.choice.unwrap_or(usual);
    if choice == Choice::Context && options.query.rank == Rank::Probability {
        let problem = "a sentence has no meaning for `rank: Probability`, which is the plain \
                       formula; leave one out";
        return Err(Error::Request(problem.into()));
    }
    if choice == Choice::LanguageModel {
        index.likelihood("")?;
    }
    let (mut rows, mut unanswered) = (BTreeMap::new(), 0);
    for place in &places.list {
        let chosen = choose(index, place, &options.query, choice)?;
        unanswered += usize::from(chosen.is_none());
        let original = marked(Occurrence::at(&place.sentence, place.bytes.clone()));
        let (paraphrase, substituted) = chosen.map_or_else(Default::default, |it| {
            let around = Occurrence::at(&place.sentence, it.span);
            (it.paraphrase.text, marked(Occurrence { phrase: &it.replacement, ..around }))
        });
        let hash = xxh3_64_with_seed(format!("{original}\t{substituted}").as_bytes(), options.seed);
        rows.insert(hash, [&place.phrase, &paraphrase, &original, &substituted].map(|it| cell(it)));
    }
    // The letter keeps a spreadsheet from reading an id as a number.
    let rows = rows.iter().map(|(hash, cells)| format!("r{hash:016x}\t{}\t\t", cells.join("\t")));
    let lines = std::iter::once(COLUMNS.join("\t")).chain(rows);
    writeln!(out, "{}", lines.format("\n")).and_then(|()| out.flush()).map_err(Error::Output)?;
    Ok(unanswered)
}

fn choose(
    index: &Index,
    place: &PlacedPhrase,
    options: &QueryOptions,
    choice: Choice,
) -> Result<Option<Substitute>> {
    let translations = [&options.translations[..], &place.translations].concat();
    let options = QueryOptions {
        top: CANDIDATES,
        all: true,
        min_score: None,
        translations,
        ..options.clone()
    };
    let query = Query { phrase: &place.phrase, ..Query::at(&place.sentence, place.bytes.clone()) };
    let merit = |it: &Substitute| match choice {
        Choice::Context => it.paraphrase.score,
        Choice::First => it.score_alone,
        Choice::LanguageModel => it.score_alone.ln() + it.fluency,
    };
    let substitutes = index.searcher(&options)?.substitutes(&query)?;
    Ok(substitutes.into_iter().min_by(|a, b| merit(b).total_cmp(&merit(a))))
}

fn marked(Occurrence { before, phrase, after }: Occurrence) -> String {
    format!("{before}[[{phrase}]]{after}")
}

/// Text that stays in one cell, and that a spreadsheet takes for neither a formula nor a quotation.
fn cell(text: &str) -> String {
    let text = text.replace(breaks_cell, " ");
    if text.starts_with(['=', '+', '-', '@', '"']) { format!(" {text}") } else { text }
}
