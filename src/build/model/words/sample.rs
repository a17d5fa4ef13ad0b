//! Evenly spaced sentences of a text, so that time and memory are bounded for any corpus.

use std::ops::Range;

use crate::lang::WordId;
use crate::parallel::chunks;
use crate::store::Ragged;

#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    text: &'a Ragged<WordId>,
    stride: usize,
}

impl<'a> Sample<'a> {
    /// Enough to know the commoner words well. It is all of one Europarl language.
    pub const LARGE: usize = 64 << 20;

    /// About `max_tokens` at most.
    pub fn new(text: &'a Ragged<WordId>, max_tokens: usize) -> Self {
        Self { text, stride: text.items().len().div_ceil(max_tokens).max(1) }
    }

    /// The number of sentences.
    pub fn len(self) -> usize {
        self.text.len().div_ceil(self.stride)
    }

    /// The number of tokens, roughly.
    pub fn tokens(self) -> usize {
        self.text.items().len() / self.stride
    }

    /// Ranges of sentences, each a task of a good size.
    pub fn parts(self) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
        chunks(self.len(), 8192)
    }

    pub fn sentences(self, part: Range<usize>) -> impl Iterator<Item = &'a [WordId]> {
        part.map(move |at| &self.text[at * self.stride])
    }
}
