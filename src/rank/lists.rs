//! Finished lists: the default ranking, worked out once for the phrases where that is dear.

use super::{Cutoff, Keep, Ranked, Ranker, Tables, shortlists};
use crate::index::graph::PhraseId;
use crate::parallel::{chunks, map_in_order};
use crate::store::{Checked, Damaged, Records, RecordsSpool, Rows, Scratch, Sections};
use crate::{Progress, Result, Stage};

pub(crate) const TABLE: &str = "lists";

/// The most rows that a build stores for one phrase. A sentence chooses among as many.
pub(crate) const LONG_LIST: usize = 20;

/// A phrase this frequent keeps rows past the cut-off too.
const COUNT_FOR_LONG_LIST: f32 = 16.0;

const PHRASES_PER_TASK: usize = 4096;

/// How much of a phrase's ranking a list holds. It is a record's first byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
    FirstRows,
    /// The best guesses, and the shortlist.
    AllLikely,
    All,
}

/// The start of a phrase's ranking.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    pub extent: Extent,
    pub rows: &'a [Ranked],
}

impl List<'_> {
    /// Whether it has the first `count` rows, or all of them before the `cutoff`.
    #[inline]
    pub fn suffices(self, count: usize, cutoff: Cutoff) -> bool {
        let is_likely = match cutoff {
            Cutoff::BestGuesses => true,
            Cutoff::MinScore(floor) => floor >= shortlists::MIN_SCORE,
        };
        self.rows.len() >= count
            || self.extent >= if is_likely { Extent::AllLikely } else { Extent::All }
            || cutoff.count(self.rows) < self.rows.len()
    }

    pub fn write(self, out: &mut Vec<u8>) {
        out.push(self.extent as u8);
        out.extend_from_slice(bytemuck::cast_slice(self.rows));
    }
}

/// A record for each phrase, which is empty if the phrase has no finished list.
pub(crate) struct Lists(Records);

impl Lists {
    /// Finishes the lists of the phrases with a c(e) of `min_count` or more.
    ///
    /// A phrase's score rests on the lists of its parts, so there is a pass for each length.
    pub fn write(
        tables: Tables,
        max_len: usize,
        min_count: f32,
        scratch: &Scratch,
        progress: &dyn Progress,
        sections: &mut Sections,
    ) -> Result<()> {
        let graph = tables.graph;
        progress.stage(Stage::Ranking, Some(graph.phrases.len() as u64));
        let mut finished: Option<Self> = None;
        for len in 1..=max_len {
            let tables = Tables { lists: finished.as_ref(), ..tables };
            let mut lists = RecordsSpool::new(scratch)?;
            map_in_order(
                chunks(graph.phrases.len(), PHRASES_PER_TASK),
                || (Ranker::new(tables, tables.default_scope.clone()), Vec::new()),
                |(ranker, rows), phrases| {
                    let (mut records, mut visited) = (Rows::<u8>::default(), 0);
                    for id in phrases.start as PhraseId..phrases.end as PhraseId {
                        let phrase = graph.phrases.get(id)?;
                        let is_due = phrase.words.count().min(max_len) == len;
                        visited += u64::from(is_due);
                        if is_due && phrase.count()? >= min_count {
                            ranker.load(id)?;
                            ranker.by_model(LONG_LIST, Keep::default(), rows)?;
                            worth_storing(rows, phrase.count()?).write(&mut records.items);
                        } else if let Some(Self(earlier)) = tables.lists {
                            records.items.extend_from_slice(earlier.get(id as usize)?);
                        }
                        records.end_row();
                    }
                    progress.advance(visited);
                    Ok(records)
                },
                |records| lists.append(&records),
            )?;
            lists.finish(sections, TABLE)?;
            finished = Some(Self::open(sections)?);
        }
        Ok(())
    }

    pub fn open(sections: &Sections) -> Checked<Self> {
        Records::open(sections, TABLE).map(Self)
    }

    #[inline]
    pub fn get(&self, phrase: PhraseId) -> Checked<Option<List<'_>>> {
        let [extent, rows @ ..] = self.0.get(phrase as usize)? else { return Ok(None) };
        let extents = [Extent::FirstRows, Extent::AllLikely, Extent::All];
        let extent = *extents.get(usize::from(*extent)).ok_or(Damaged)?;
        Ok(Some(List { extent, rows: bytemuck::try_cast_slice(rows).map_err(|_| Damaged)? }))
    }
}

fn worth_storing(rows: &[Ranked], count: f32) -> List<'_> {
    let shown =
        Cutoff::BestGuesses.count(rows).max(Cutoff::MinScore(shortlists::MIN_SCORE).count(rows));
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
