//! Which words translate which.
//!
//! Two hidden Markov models, one for each direction, are trained to agree. `docs/alignment.md`
//! describes the method. [`align_files`] runs it on its own; `build` calls it for a corpus that has
//! no links.

mod corpora;
mod decode;
mod diagonal;
mod files;
mod fingerprint;
mod gold;
mod hmm;
mod inference;
mod link_counts;
mod matrix;
mod memory;
mod model;
mod order;
mod start;
mod table;
#[cfg(test)]
mod tests;
mod train;
mod training_set;
mod units;
mod verdict;

use std::ops::Range;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use crate::corpus::{LengthLimit, Link};
use crate::lang::WordId;
use crate::store::Ragged;
use model::Model;
use units::UnitMap;
use verdict::Verdict;

pub(crate) use corpora::link_corpora;
pub use files::{Alignment, align_files};
pub use gold::{Gold, Score};
pub(crate) use memory::memory_needed;

/// A pair with a longer sentence gets no links, since its cost is the product of the lengths.
const MAX_SENTENCE_WORDS: usize = LengthLimit::TO_ALIGN.tokens;

/// The first guess ([`start`]) and the first pass see about this many words at most, both sides
/// together.
const SAMPLE_WORDS: usize = 10_000_000;

/// One of something for the source language, then one for the pivot.
type Sides<T> = [T; 2];

/// Which links to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// What the geometric mean of a link's probabilities in the two directions must exceed.
    /// Values below 0.01 count as that.
    pub threshold: f32,
    /// Whether a word that is left over joins its neighbour's link if one direction favours that,
    /// as "up" does in "give up" and "abandonner".
    pub grow: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threshold: 0.35, grow: true }
    }
}

/// Sentence pairs: two texts with equally many rows.
struct ParallelText {
    sides: Sides<Ragged<WordId>>,
    /// The rows of each file that they came from, in order.
    files: Vec<Range<usize>>,
    /// Links that it came with. They are kept wherever its lines are in step.
    supplied: Option<Ragged<Link>>,
}

/// What the aligner found in one text.
#[derive(Serialize, Deserialize)]
struct Aligned {
    /// A sorted row for each sentence pair.
    links: Ragged<Link>,
    /// One for each file, or for small ones in a row.
    verdicts: Vec<Verdict>,
}

/// What has been learnt of one language pair. [`Self::train`] makes it, and [`Self::link`] uses it.
struct Aligner {
    unit_maps: Sides<UnitMap>,
    model: Model,
    /// The sentence pairs that it was trained on.
    pairs: usize,
    level: Level,
}

impl ParallelText {
    /// The text of one file, without links.
    fn new(sides: Sides<Ragged<WordId>>) -> Self {
        Self { files: std::iter::once(0..sides[0].len()).collect(), sides, supplied: None }
    }

    fn len(&self) -> usize {
        self.sides[0].len()
    }

    #[inline]
    fn pair(&self, row: usize) -> Sides<&[WordId]> {
        self.sides.each_ref().map(|side| &side[row])
    }
}

#[inline]
fn is_alignable(pair: Sides<&[WordId]>) -> bool {
    pair.iter().all(|sentence| (1..=MAX_SENTENCE_WORDS).contains(&sentence.len()))
}
