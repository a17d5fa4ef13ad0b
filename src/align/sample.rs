//! The sentence pairs that a pass learns from.

use std::ops::Range;

use super::{Corpus, Sides, is_alignable};
use crate::parallel::chunks;
use crate::text::WordId;

/// The sentence pairs of one task.
const TASK: usize = 500;

/// Every `stride`th pair of the corpora, if it can be aligned.
pub(super) struct Sample<'a> {
    corpora: &'a [Corpus<'a>],
    stride: usize,
    /// How often each word occurs in it.
    pub frequencies: Sides<Vec<u64>>,
}

impl<'a> Sample<'a> {
    pub fn new(corpora: &'a [Corpus<'a>], stride: usize, words: Sides<usize>) -> Self {
        let mut sample = Self { corpora, stride, frequencies: Sides::default() };
        let count = |side: usize| {
            let mut frequencies = vec![0; words[side]];
            for pair in sample.all_pairs() {
                pair[side].iter().for_each(|&word| frequencies[word as usize] += 1);
            }
            frequencies
        };
        sample.frequencies = rayon::join(|| count(0), || count(1)).into();
        sample
    }

    /// Runs of rows, each of about the same number of sampled pairs.
    pub fn tasks(&self) -> impl Iterator<Item = (&'a Corpus<'a>, Range<usize>)> + Send + use<'a> {
        let size = TASK * self.stride;
        self.corpora
            .iter()
            .flat_map(move |corpus| chunks(corpus.len(), size).map(move |rows| (corpus, rows)))
    }

    pub fn pairs(
        &self,
        (corpus, rows): (&'a Corpus<'a>, Range<usize>),
    ) -> impl Iterator<Item = Sides<&'a [WordId]>> + use<'a> {
        rows.step_by(self.stride).map(|row| corpus.pair(row)).filter(|&pair| is_alignable(pair))
    }

    pub fn all_pairs(&self) -> impl Iterator<Item = Sides<&'a [WordId]>> {
        self.tasks().flat_map(|task| self.pairs(task))
    }

    /// The rows that the tasks span, sampled or not.
    pub fn rows(&self) -> u64 {
        self.corpora.iter().map(|corpus| corpus.len() as u64).sum()
    }
}
