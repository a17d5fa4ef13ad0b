//! One translation as its file has it: words, lines and clauses.

use std::ops::Range;
use std::path::PathBuf;

use crate::corpus::Skips;
use crate::lang::{Interner, Symbol};

/// A word of a text. Punctuation is left out, since translators vary it freely.
#[derive(Clone, Debug)]
pub(super) struct Word {
    /// Its number in [`Text::strings`], in the case it was written in.
    pub spelling: Symbol,
    /// Its bytes in [`Text::written`].
    pub bytes: Range<u32>,
    pub gap: Gap,
}

/// What separates a word from the one before. If several things do, the last in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    /// It is a clitic or follows a hyphen, so no phrase starts with it.
    Attached,
    /// Punctuation, which no phrase crosses.
    Punctuation,
    /// The end of a clause.
    ClauseEnd,
}

/// A word's columns in CoNLL-U, as numbers in [`Text::strings`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Annotation {
    pub lemma: Symbol,
    pub upos: Symbol,
    pub xpos: Symbol,
}

#[derive(Default)]
pub(super) struct Text {
    pub path: PathBuf,
    /// The normalised text, on one line.
    pub written: String,
    pub strings: Interner,
    pub words: Vec<Word>,
    /// One for each word, or none for plain text.
    pub annotations: Vec<Annotation>,
    /// The word at which each line (or CoNLL-U sentence) starts, and the number of words.
    pub lines: Vec<usize>,
    /// The word at which each clause starts, and the number of words. No clause is empty.
    pub clauses: Vec<usize>,
    pub skips: Skips,
}

impl Text {
    /// The bytes from the first of some words to the last.
    pub fn bytes(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].bytes.start as usize..self.words[words.end - 1].bytes.end as usize
    }

    /// As [`Self::bytes`], with the punctuation that belongs to them.
    pub fn bytes_with_punctuation(&self, words: &Range<usize>) -> Range<usize> {
        // The last space between two words parts closing marks from opening ones.
        let cut_before = |word: usize| match (word.checked_sub(1), self.words.get(word)) {
            (None, _) => 0..0,
            (_, None) => self.written.len()..self.written.len(),
            (Some(before), Some(word)) => {
                let (start, end) =
                    (self.words[before].bytes.end as usize, word.bytes.start as usize);
                self.written[start..end]
                    .rfind(' ')
                    .map_or(end..end, |at| start + at..start + at + 1)
            }
        };
        cut_before(words.start).end..cut_before(words.end).start
    }
}
