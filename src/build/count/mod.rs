//! Which phrase pairs occur, and how often.
//!
//! Counting is a chain of shuffles. Each step holds one shard in memory per thread, and the shards
//! depend on the corpus alone, so the graph is the same with any threads and any budget.
//!
//! | Step | Shards hold | It learns |
//! |---|---|---|
//! | [`occurrences`] | | every occurrence of a pair |
//! | [`by_phrase`] | a range of keys | c(e), c(e,f) and neighbours |
//! | [`by_pivot`] | a hash of pivots | c(f), and which phrases share a pivot |
//! | [`tables`] | a range of keys | the final numbers, edges and FST |

mod by_phrase;
mod by_pivot;
mod extract;
mod groups;
mod kept;
mod negation;
mod occurrences;
mod pair;
mod sentence;
mod shards;
mod tables;
#[cfg(test)]
mod tests;

use super::read::Corpora;
use super::work::Work;
use crate::index::Edges;
use crate::store::Sections;
use crate::{Error, Result, Stage};

/// Which spans are phrases.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub max_len: usize,
    pub edges: Edges,
    /// Whether punctuation may stand anywhere in a phrase.
    pub keeps_punctuation: bool,
}

/// What the steps share.
struct Job<'a> {
    corpora: &'a Corpora,
    rules: Rules,
    shards: shards::Shards,
    work: &'a Work<'a>,
}

impl Job<'_> {
    /// Begins a stage that makes so many passes over the shards.
    fn begin(&self, stage: Stage, passes: usize) {
        self.work.progress.stage(stage, Some((passes * self.shards.chunks().len()) as u64));
    }
}

/// The graph and keys of the linked `corpora`, and the number of distinct phrase pairs.
pub(crate) fn count(corpora: &Corpora, rules: Rules, work: &Work) -> Result<(Sections, u64)> {
    let shards = work.step("shards", |_| shards::Shards::plan(corpora, rules))?;
    let job = Job { corpora, rules, shards, work };
    let occurrences = occurrences::scatter(&job)?;
    let (phrases, pairs) = by_phrase::count(&job, occurrences)?;
    let shared = by_pivot::count(&job, &phrases, pairs)?;
    let distinct_pairs = shared.distinct_pairs;
    Ok((tables::write(&job, &phrases, shared)?, distinct_pairs))
}

fn too_many(what: &str) -> Error {
    Error::Limit(format!(
        "the corpus has more than {} distinct {what}; lower `max_phrase_len`, or set `edges: Tight`",
        u32::MAX
    ))
}
