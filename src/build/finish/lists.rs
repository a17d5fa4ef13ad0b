//! Ranks every phrase as a default query would, and stores the start of each list.

use std::ops::Range;

use crate::build::work::Work;
use crate::index::graph::PhraseId;
use crate::index::lists::{self, Extent, LONG_LIST, List, Lists, Ranked};
use crate::index::{Edges, Pivoting, Tables};
use crate::parallel::chunks;
use crate::rank::{Cutoff, Keep, PairScorer, Scope};
use crate::store::{Checked, Ragged, RecordsSpool, Rows, Sections};
use crate::{Result, Stage};

/// With loose edges most phrases are rare and take many times as long to rank, so only those this
/// frequent get finished lists. Otherwise all do.
const MIN_COUNT_IF_LOOSE: f32 = 120.0;

/// A phrase this frequent keeps rows past the cut-off too.
const COUNT_FOR_LONG_LIST: f32 = 32.0;

const PHRASES_PER_CHUNK: usize = 4096;

/// Adds the finished lists to `sections`, which hold all other tables.
///
/// A phrase's score rests on the lists of its parts, so there is a pass for each length.
pub(crate) fn write_lists(
    language: &str,
    pivoting: &Pivoting,
    work: &Work,
    sections: &mut Sections,
) -> Result<()> {
    let mut tables = Tables::without_lists(sections, language, pivoting)?;
    let chunks = Vec::from_iter(chunks(tables.phrasebook.phrases.len(), PHRASES_PER_CHUNK));
    work.progress.stage(Stage::Ranking, Some((pivoting.max_phrase_len * chunks.len()) as u64));
    for len in 1..=pivoting.max_phrase_len {
        sections.merge(work.step(&format!("lists-{len}"), |work| {
            let (mut lists, mut finished) = (RecordsSpool::new(work.scratch), Sections::default());
            work.map_in_order(
                "lists",
                &chunks,
                || PairScorer::new(&tables, Scope::whole(pivoting)),
                |scorer, phrases| Ok(Ragged::from(rank(&tables, scorer, phrases.clone(), len)?)),
                |records| lists.append(&records),
            )?;
            lists.finish(&mut finished, lists::TABLE)?;
            Ok(finished)
        })?);
        tables.lists = Some(Lists::open(sections)?);
    }
    Ok(())
}

/// The records of some `phrases`: new for those with `len` words, and else as they were.
fn rank(
    tables: &Tables,
    scorer: &mut PairScorer,
    phrases: Range<usize>,
    len: usize,
) -> Checked<Rows<u8>> {
    let Pivoting { max_phrase_len, edges, .. } = tables.pivoting;
    let min_count = if edges == Edges::Loose { MIN_COUNT_IF_LOOSE } else { 0.0 };
    let (mut records, mut rows) = (Rows::default(), Vec::new());
    for id in phrases.start as PhraseId..phrases.end as PhraseId {
        let phrase = tables.phrasebook.phrases.get(id)?;
        let is_due = phrase.words.count().min(max_phrase_len) == len;
        if is_due && phrase.count()? >= min_count {
            scorer.load(id)?;
            scorer.by_score(LONG_LIST, Keep::default(), &mut rows)?;
            let (extent, rows) = worth_storing(&rows, phrase.count()?);
            let has_only_other_words = scorer.found_only_other_words();
            List { extent, has_only_other_words, rows }.write(&mut records.items);
        } else if let Some(Lists(earlier)) = &tables.lists {
            records.items.extend_from_slice(earlier.get(id as usize)?);
        }
        records.end_row();
    }
    Ok(records)
}

fn worth_storing(rows: &[Ranked], count: f32) -> (Extent, &[Ranked]) {
    let shown = Cutoff::BestGuesses.apply(rows).len().max(Cutoff::SHORTLIST.apply(rows).len());
    let stored = if count >= COUNT_FOR_LONG_LIST { rows.len() } else { shown }.min(LONG_LIST);
    let extent = if stored == rows.len() {
        Extent::All
    } else if stored >= shown {
        Extent::AllLikely
    } else {
        Extent::FirstRows
    };
    (extent, &rows[..stored])
}
