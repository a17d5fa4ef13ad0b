//! A few words, and where they stand.

use std::ops::Range;

use crate::lang::Symbol;

/// The most words that a phrase may have.
pub(super) const MAX_PHRASE: usize = 5;

/// A phrase's forms, filled up with [`NO_WORD`].
pub(super) type Phrase = [Symbol; MAX_PHRASE];
const NO_WORD: Symbol = Symbol::MAX;

pub(super) fn phrase(forms: &[Symbol]) -> Phrase {
    std::array::from_fn(|at| forms.get(at).copied().unwrap_or(NO_WORD))
}

/// The forms of a phrase.
pub(super) fn forms(phrase: &Phrase) -> &[Symbol] {
    &phrase[..phrase.iter().take_while(|&&form| form != NO_WORD).count()]
}

/// Where a phrase stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Span {
    text: u16,
    start: u32,
    len: u8,
}

impl Span {
    pub fn new(text: usize, words: Range<usize>) -> Self {
        Self { text: text as u16, start: words.start as u32, len: words.len() as u8 }
    }

    pub fn text(self) -> usize {
        self.text.into()
    }

    pub fn words(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}
