//! The sentence pairs that a pass learns from.

use std::ops::Range;

use super::{Corpus, Sides, is_alignable};
use crate::lang::WordId;
use crate::parallel::chunks;

/// The sentence pairs of one task.
const TASK: usize = 500;

/// Some consecutive rows of a corpus.
pub(super) type Task<'a> = (Corpus<'a>, Range<usize>);

/// One pair in every `stride` of the corpora, if it can be aligned.
pub(super) struct Sample<'a> {
    corpora: &'a [Corpus<'a>],
    stride: usize,
    /// How often each word occurs in it.
    pub frequencies: Sides<Vec<u64>>,
}

impl<'a> Sample<'a> {
    pub fn new(corpora: &'a [Corpus<'a>], stride: usize, vocabulary: Sides<usize>) -> Self {
        let mut sample = Self { corpora, stride, frequencies: Sides::default() };
        let count = |side: usize| {
            let mut frequencies = vec![0; vocabulary[side]];
            for pair in sample.all_pairs() {
                pair[side].iter().for_each(|&word| frequencies[word.index()] += 1);
            }
            frequencies
        };
        sample.frequencies = rayon::join(|| count(0), || count(1)).into();
        sample
    }

    pub fn tasks(&self) -> impl Iterator<Item = Task<'a>> + Send {
        let size = TASK * self.stride;
        let tasks =
            move |&corpus: &Corpus<'a>| chunks(corpus.len(), size).map(move |rows| (corpus, rows));
        self.corpora.iter().flat_map(tasks)
    }

    pub fn pairs(&self, (corpus, rows): Task<'a>) -> impl Iterator<Item = Sides<&'a [WordId]>> {
        let pairs = rows.step_by(self.stride).map(move |row| corpus.pair(row));
        pairs.filter(|&pair| is_alignable(pair))
    }

    pub fn all_pairs(&self) -> impl Iterator<Item = Sides<&'a [WordId]>> {
        self.tasks().flat_map(|task| self.pairs(task))
    }
}
