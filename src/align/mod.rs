//! Which words translate which.
//!
//! Two hidden Markov models, one for each direction, are trained to agree. `docs/alignment.md`
//! describes the method. [`align_files`] runs it on its own; `build` calls it for a corpus that has
//! no links.

mod counts;
mod decode;
mod files;
mod gold;
mod hmm;
mod lexicon;
mod matrix;
mod model;
mod sample;
mod start;
mod table;
mod train;
mod worker;

use crate::corpus::Link;
use crate::store::{Ragged, Scratch};
use crate::text::WordId;
use crate::{Progress, Result};

pub use files::{Alignment, align_files};
pub use gold::{Gold, Score};

/// A pair with a longer sentence gets no links, since its cost is the product of the lengths.
pub const MAX_SENTENCE_WORDS: usize = 500;

/// One of something for the source language, then one for the pivot.
pub(crate) type Sides<T> = [T; 2];

/// Which links to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// What the geometric mean of a link's probabilities in the two directions must exceed.
    pub threshold: f32,
    /// Whether a word that is left over joins its neighbour's link if one direction favours that,
    /// as "up" does in "give up" and "abandonner".
    pub grow: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threshold: 0.35, grow: false }
    }
}

/// Sentence pairs: two texts with equally many rows.
#[derive(Clone, Copy)]
pub(crate) struct Corpus<'a> {
    pub source: &'a Ragged<WordId>,
    pub pivot: &'a Ragged<WordId>,
    /// If not, it is only learnt from.
    pub needs_links: bool,
}

/// What the aligner found in one corpus.
pub(crate) struct Aligned {
    /// A sorted row for each sentence pair.
    pub links: Ragged<Link>,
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
    let model = train::train(corpora, words, progress)?;
    let decode = |corpus: &Corpus| {
        let decode = || decode::decode(&model, corpus, settings, scratch, progress);
        corpus.needs_links.then(decode).transpose()
    };
    corpora.iter().map(decode).collect()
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
