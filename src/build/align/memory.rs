//! How much memory alignment will take, and whether it stays within the budget.

use super::table::DENSE_BYTES;
use super::units::UnitMap;
use super::{SAMPLE_WORDS, Sides};
use crate::Error;
use crate::store::Scratch;

/// The first guess's inverted index, and the table of cooccurrences.
const BYTES_PER_SAMPLED_WORD: usize = 22;

/// A hash map's entry, when the map has just grown.
const BYTES_PER_LINKED_PAIR: usize = 40;

/// Frequencies and spellings, and a share of what is kept for each unit.
const BYTES_PER_DISTINCT_WORD: usize = 160;

/// A unit's spelling, weights and jumps, in two models.
const BYTES_PER_UNIT: usize = 448;

const BYTES_PER_THREAD: usize = 3 << 20;

/// An estimate of the heap that an aligner needs for so many `words` on both sides
/// together, and so many distinct ones on each. It errs on the high side for natural text, and
/// leaves out the spooled links.
pub(crate) fn memory_needed(words: usize, vocabulary: Sides<usize>) -> usize {
    // Heaps' law, with the constants that French and English show.
    let linked_pairs = (4.0 * (words as f64).powf(0.75)) as usize;
    let start = words.min(SAMPLE_WORDS) * BYTES_PER_SAMPLED_WORD;
    let last_pass = linked_pairs * BYTES_PER_LINKED_PAIR;
    start.max(last_pass)
        + DENSE_BYTES.min(vocabulary[0].saturating_mul(vocabulary[1]).saturating_mul(4))
        + (vocabulary[0] + vocabulary[1]) * BYTES_PER_DISTINCT_WORD
        + rayon::current_num_threads() * BYTES_PER_THREAD
}

/// Watches the tables of counts. In text whose words seldom recur, they outgrow the estimate.
pub(super) struct MemoryCheck<'a> {
    scratch: &'a Scratch,
    /// What is in use besides.
    fixed: usize,
}

impl<'a> MemoryCheck<'a> {
    pub fn new(scratch: &'a Scratch, unit_maps: &Sides<UnitMap>) -> Self {
        Self { scratch, fixed: unit_maps.iter().map(UnitMap::len).sum::<usize>() * BYTES_PER_UNIT }
    }

    pub fn allows(&self, tables: usize) -> bool {
        self.fixed + tables <= self.scratch.available()
    }

    /// Names a budget that allows `tables` of so many bytes.
    pub fn refusal(&self, tables: usize) -> Error {
        self.scratch.refusal(self.fixed + tables)
    }
}
