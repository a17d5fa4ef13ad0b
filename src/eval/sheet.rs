//! A sheet of substituted sentences, for a judge to fill in.

use std::collections::BTreeMap;
use std::io::Write;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::judged::COLUMNS;
use super::places::{Place, Places};
use crate::export::breaks_cell;
use crate::query::context::{Fit, Judge, Occurrence, Sentence, Slot};
use crate::query::{Lookup, Ranking};
use crate::rank::lists::LONG_LIST;
use crate::store::Checked;
use crate::{Error, Index, QueryOptions, Rank, Result};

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

impl Index {
    /// Writes a row of TSV for each of `places`, with its top paraphrase substituted and empty
    /// columns for meaning and grammar. Returns how many places have no paraphrase.
    ///
    /// Rows are in order of id, which is a hash of the seed and the two sentences. So nothing shows
    /// how a row was made, and sheets with one seed can be merged and judged together.
    pub fn write_sheet(
        &self,
        places: &Places,
        options: &SheetOptions,
        mut out: impl Write,
    ) -> Result<usize> {
        let usual = if options.query.rank == Rank::Best { Choice::Context } else { Choice::First };
        let choice = options.choice.unwrap_or(usual);
        // Every choice needs an index that takes sentences, and one also a ranking that does.
        let rank = if choice == Choice::Context { options.query.rank } else { Rank::Best };
        self.check_takes_context(rank)?;
        if choice == Choice::LanguageModel && self.language_model.is_none() {
            return Err(Error::index(self.path(), "the index has no language model to choose by"));
        }

        let (mut rows, mut unanswered) = (BTreeMap::new(), 0);
        for place in &places.list {
            let translations = [&options.query.translations[..], &place.translations].concat();
            let ranking =
                Ranking::new(self, &QueryOptions { translations, ..options.query.clone() })?;
            let found = Occurrence::at(&place.sentence, place.bytes.clone());
            let substituted = self.checked(self.substitute(place, &found, ranking, choice))?;
            unanswered += usize::from(substituted.is_none());

            let original = marked(&found);
            let (paraphrase, substituted) = substituted.unwrap_or_default();
            let hash =
                xxh3_64_with_seed(format!("{original}\t{substituted}").as_bytes(), options.seed);
            let cells =
                [&place.phrase, &paraphrase, &original, &substituted].map(|text| cell(text));
            rows.insert(hash, cells);
        }
        // The letter keeps a spreadsheet from reading an id as a number.
        let rows =
            rows.iter().map(|(hash, cells)| format!("r{hash:016x}\t{}\t\t", cells.join("\t")));
        let lines = std::iter::once(COLUMNS.join("\t")).chain(rows);
        writeln!(out, "{}", lines.format("\n"))
            .and_then(|()| out.flush())
            .map_err(Error::Output)?;
        Ok(unanswered)
    }

    /// The chosen paraphrase, and the sentence with it.
    fn substitute(
        &self,
        place: &Place,
        found: &Occurrence,
        mut ranking: Ranking,
        choice: Choice,
    ) -> Checked<Option<(String, String)>> {
        let mut sentence = Sentence::default();
        let span = sentence.load_around(self, found)?;
        let phrase = sentence.in_own_case(self, span.start, &place.phrase)?;
        let Some(phrase) = Lookup::new(self).find_query(&phrase)? else { return Ok(None) };

        let (slot, mut fits) = (Slot::new(self, &sentence, span), Vec::new());
        Judge::new(self).judge(&slot, phrase, ranking.uncut(phrase, LONG_LIST)?, &mut fits)?;
        let merit = |fit: &Fit| match choice {
            Choice::Context => fit.score,
            Choice::First => fit.row.score,
            Choice::LanguageModel => fit.row.score.ln() + fit.gain,
        };
        let Some(fit) = fits.iter().min_by(|a, b| merit(b).total_cmp(&merit(a))) else {
            return Ok(None);
        };
        let mut paraphrase = String::new();
        self.spell(fit.row.phrase, &mut paraphrase)?;
        let (bytes, text) = slot.splice(found, fit)?;
        let substituted = Occurrence { phrase: &text, ..Occurrence::at(&place.sentence, bytes) };
        Ok(Some((paraphrase, marked(&substituted))))
    }
}

fn marked(Occurrence { before, phrase, after }: &Occurrence) -> String {
    format!("{before}[[{phrase}]]{after}")
}

/// Text that stays in one cell, and that a spreadsheet takes for neither a formula nor a quotation.
fn cell(text: &str) -> String {
    let text = text.replace(breaks_cell, " ");
    if text.starts_with(['=', '+', '-', '@', '"']) { format!(" {text}") } else { text }
}
