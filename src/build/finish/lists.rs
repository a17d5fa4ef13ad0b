//! Ranks every phrase as a default query would, and stores the start of each list.

use std::ops::Range;

use crate::index::graph::PhraseId;
use crate::index::lists::{self, Extent, LONG_LIST, List, Lists, Ranked};
use crate::index::{Edges, Pivoting, Tables};
use crate::parallel::{chunks, map_in_order};
use crate::rank::{Cutoff, Keep, PairScorer, Scope};
use crate::store::{Checked, RecordsSpool, Rows, Scratch, Sections};
use crate::{Progress, Result, Stage};

/// With loose edges most phrases are rare and take many times as long to rank, so only those this
/// frequent get finished lists. Otherwise all do.
const MIN_COUNT_IF_LOOSE: f32 = 120.0;

/// A phrase this frequent keeps rows past the cut-off too.
const COUNT_FOR_LONG_LIST: f32 = 16.0;

const PHRASES_PER_TASK: usize = 4096;

/// Adds the finished lists to `sections`, which hold all other tables.
///
/// A phrase's score rests on the lists of its parts, so there is a pass for each length.
pub(crate) fn write_lists(
    language: &str,
    pivoting: &Pivoting,
    scratch: &Scratch,
    progress: &dyn Progress,
    sections: &mut Sections,
) -> Result<()> {
    let mut tables = Tables::without_lists(sections, language, pivoting)?;
    let phrases = tables.phrasebook.phrases.len();
    progress.stage(Stage::Ranking, Some(phrases as u64));
    for len in 1..=pivoting.max_phrase_len {
        let mut lists = RecordsSpool::new(scratch)?;
        map_in_order(
            chunks(phrases, PHRASES_PER_TASK),
            || PairScorer::new(&tables, Scope::whole(pivoting)),
            |scorer, phrases| {
                let (records, ranked) = rank(&tables, scorer, phrases, len)?;
                progress.step(ranked)?;
                Ok(records)
            },
            |records| lists.append(&records),
        )?;
        lists.finish(sections, lists::TABLE)?;
        tables.lists = Some(Lists::open(sections)?);
    }
    Ok(())
}

/// The records of some `phrases`: new for those with `len` words, and else as they were. Also
/// returns how many have that length.
fn rank(
    tables: &Tables,
    scorer: &mut PairScorer,
    phrases: Range<usize>,
    len: usize,
) -> Checked<(Rows<u8>, u64)> {
    let Pivoting { max_phrase_len, edges, .. } = tables.pivoting;
    let min_count = if edges == Edges::Loose { MIN_COUNT_IF_LOOSE } else { 0.0 };
    let (mut records, mut rows, mut due) = (Rows::default(), Vec::new(), 0);
    for id in phrases.start as PhraseId..phrases.end as PhraseId {
        let phrase = tables.phrasebook.phrases.get(id)?;
        let is_due = phrase.words.count().min(max_phrase_len) == len;
        due += u64::from(is_due);
        if is_due && phrase.count()? >= min_count {
            scorer.load(id)?;
            scorer.by_score(LONG_LIST, Keep::default(), &mut rows)?;
            worth_storing(&rows, phrase.count()?).write(&mut records.items);
        } else if let Some(earlier) = tables.finished_list(id)? {
            earlier.write(&mut records.items);
        }
        records.end_row();
    }
    Ok((records, due))
}

fn worth_storing(rows: &[Ranked], count: f32) -> List<'_> {
    let shown = Cutoff::BestGuesses.apply(rows).len().max(Cutoff::SHORTLIST.apply(rows).len());
    let stored = if count >= COUNT_FOR_LONG_LIST { rows.len() } else { shown }.min(LONG_LIST);
    let extent = if stored == rows.len() {
        Extent::All
    } else if stored >= shown {
        Extent::AllLikely
    } else {
        Extent::FirstRows
    };
    List { extent, rows: &rows[..stored] }
}
