//! Finished lists: the default ranking, worked out once for the phrases where that is dear.

use super::{Keep, Ranked, Ranker, Scope, before_noise};
use crate::graph::{Graph, PhraseId};
use crate::parallel::{chunks, map_in_order};
use crate::store::{Checked, Damaged, RecordBatch, Records, RecordsSpool, Scratch, Sections};
use crate::words::Words;
use crate::{Progress, Result};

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
    AllBeforeNoise,
    All,
}

/// The start of a phrase's ranking.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    pub extent: Extent,
    pub rows: &'a [Ranked],
}

impl List<'_> {
    pub fn write(self, out: &mut Vec<u8>) {
        out.push(self.extent as u8);
        out.extend_from_slice(bytemuck::cast_slice(self.rows));
    }
}

/// A record for each phrase, which is empty if the phrase has no finished list.
pub(crate) struct Lists(Records);

impl Lists {
    /// Finishes the lists of the phrases with a c(e) of `least_count` or more.
    pub fn write(
        words: &Words,
        scope: &Scope,
        least_count: f32,
        scratch: &Scratch,
        progress: &dyn Progress,
        sections: &mut Sections,
    ) -> Result<()> {
        let graph = Graph::open(sections)?;
        progress.stage("Ranking paraphrases", Some(graph.phrase_count() as u64));
        let mut lists = RecordsSpool::new(scratch)?;
        map_in_order(
            chunks(graph.phrase_count(), PHRASES_PER_TASK),
            || (Ranker::new(&graph, words, scope.clone()), Vec::new()),
            |(ranker, rows), phrases| {
                let mut records = RecordBatch::default();
                for id in phrases.start as PhraseId..phrases.end as PhraseId {
                    let count = graph.phrase(id)?.count()?;
                    if count >= least_count {
                        ranker.load(id)?;
                        ranker.by_model(LONG_LIST, Keep::default(), rows)?;
                        worth_storing(rows, count).write(&mut records.bytes);
                    }
                    records.end_record();
                }
                progress.advance(phrases.len() as u64);
                Ok(records)
            },
            |records| lists.append(&records),
        )?;
        lists.finish(sections, TABLE)
    }

    pub fn open(sections: &Sections) -> Checked<Self> {
        Records::open(sections, TABLE).map(Self)
    }

    #[inline]
    pub fn get(&self, phrase: PhraseId) -> Checked<Option<List<'_>>> {
        let [extent, rows @ ..] = self.0.get(phrase as usize)? else { return Ok(None) };
        let extents = [Extent::FirstRows, Extent::AllBeforeNoise, Extent::All];
        let extent = *extents.get(usize::from(*extent)).ok_or(Damaged)?;
        Ok(Some(List { extent, rows: bytemuck::try_cast_slice(rows).map_err(|_| Damaged)? }))
    }
}

fn worth_storing(rows: &[Ranked], count: f32) -> List<'_> {
    let shown = before_noise(rows);
    let stored = if count >= COUNT_FOR_LONG_LIST { rows.len() } else { shown }.min(LONG_LIST);
    let extent = if stored == rows.len() {
        Extent::All
    } else if stored >= shown {
        Extent::AllBeforeNoise
    } else {
        Extent::FirstRows
    };
    List { extent, rows: &rows[..stored] }
}
