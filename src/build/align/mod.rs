//! Which words translate which.
//!
//! Two hidden Markov models, one for each direction, are trained to agree. `docs/alignment.md`
//! describes the method. [`align_files`] runs it on its own; `build` calls it for a corpus that has
//! no links.

mod decode;
mod diagonal;
mod files;
mod gold;
mod hmm;
mod inference;
mod lexicon;
mod matrix;
mod memory;
mod model;
mod order;
mod sample;
mod start;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod train;
mod verdict;

use std::ops::Range;

use fearless_simd::Level;

use crate::corpus::{Limit, Link};
use crate::lang::WordId;
use crate::store::{Ragged, Scratch};
use crate::{Progress, Result, Stage};
use decode::Decoder;
use verdict::Verdict;

pub use files::{Alignment, align_files};
pub use gold::{Gold, Score};
pub(crate) use memory::memory_needed;
pub(crate) use verdict::seems_out_of_step;

/// A pair with a longer sentence gets no links, since its cost is the product of the lengths.
const MAX_SENTENCE_WORDS: usize = Limit::TO_ALIGN.tokens;

/// A floor under the threshold keeps the number of links in proportion to the number of words.
const MIN_THRESHOLD: f32 = 0.01;

/// One of something for the source language, then one for the pivot.
pub(crate) type Sides<T> = [T; 2];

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

impl Settings {
    /// What the product of a link's two probabilities must exceed.
    fn least_product(self) -> f32 {
        let threshold = self.threshold.max(MIN_THRESHOLD);
        threshold * threshold
    }
}

/// Sentence pairs: two texts with equally many rows.
#[derive(Clone, Copy)]
pub(crate) struct Corpus<'a> {
    pub source: &'a Ragged<WordId>,
    pub pivot: &'a Ragged<WordId>,
    /// The rows of each file that they came from, in order.
    pub files: &'a [Range<usize>],
    /// If not, it is only learnt from.
    pub needs_links: bool,
    /// Links that it came with. They are kept wherever its lines are in step.
    pub supplied: Option<&'a Ragged<Link>>,
}

/// What the aligner found in one corpus.
pub(crate) struct Aligned {
    /// A sorted row for each sentence pair.
    pub links: Ragged<Link>,
    /// One for each file, or for small ones in a row.
    pub verdicts: Vec<Verdict>,
}

/// Learns from all `corpora` of one language pair, and aligns each that needs links.
///
/// `words` has the text of each id, for the source and then the pivot.
pub(crate) fn align(
    corpora: &[Corpus],
    words: Sides<&[&str]>,
    settings: Settings,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<Option<Aligned>>> {
    align_with(Level::new(), corpora, words, settings, scratch, progress)
}

fn align_with(
    level: Level,
    corpora: &[Corpus],
    words: Sides<&[&str]>,
    settings: Settings,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Vec<Option<Aligned>>> {
    let (lexicons, model) = train::train(corpora, words, level, scratch, progress)?;
    let pairs = corpora.iter().map(Corpus::len).sum();
    let decoder = Decoder { lexicons, model, pairs, settings, level };
    let to_link: usize = corpora.iter().filter(|corpus| corpus.needs_links).map(Corpus::len).sum();
    progress.stage(Stage::LinkingWords, Some(to_link as u64));
    let align = |corpus: &Corpus| {
        corpus.needs_links.then(|| decoder.align(corpus, scratch, progress)).transpose()
    };
    corpora.iter().map(align).collect()
}

impl<'a> Corpus<'a> {
    fn len(&self) -> usize {
        self.source.len()
    }

    fn words(&self) -> usize {
        self.source.items().len() + self.pivot.items().len()
    }

    #[inline]
    fn pair(&self, row: usize) -> Sides<&'a [WordId]> {
        [&self.source[row], &self.pivot[row]]
    }
}

#[inline]
fn is_alignable(pair: Sides<&[WordId]>) -> bool {
    pair.iter().all(|sentence| (1..=MAX_SENTENCE_WORDS).contains(&sentence.len()))
}
