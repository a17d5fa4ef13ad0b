//! Numbers for normalised words.

use crate::lang::{Interner, Symbol, Tokenizer};

/// The language of templates.
pub(super) const LANGUAGE: &str = "en";

/// A word of a [`Lexicon`]. The default is the empty word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Word(Symbol);

impl Word {
    /// The preposition of a passive's agent, which every lexicon has.
    pub const BY: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Words in folded case, numbered as they first appear.
pub(super) struct Lexicon {
    words: Interner,
    tokenizer: Tokenizer,
    key: String,
}

impl Default for Lexicon {
    fn default() -> Self {
        let mut words = Interner::default();
        words.intern("");
        words.intern("by");
        Self { words, tokenizer: Tokenizer::new(LANGUAGE, false), key: String::new() }
    }
}

impl Lexicon {
    pub fn word(&mut self, text: &str) -> Word {
        self.phrase([text])
    }

    /// Several words as one, such as "out of".
    pub fn phrase<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) -> Word {
        self.key.clear();
        for word in words {
            self.key.extend((!self.key.is_empty()).then_some(' '));
            self.tokenizer.key(word, &mut self.key);
        }
        Word(self.words.intern(&self.key))
    }

    /// A word in folded case, if the corpus has it.
    pub fn find(&self, text: &str) -> Option<Word> {
        self.words.find(text).map(Word)
    }

    pub fn text(&self, word: Word) -> &str {
        self.words.word(word.0)
    }

    /// Adds the words of `other`, and returns the number that each has here.
    pub fn absorb(&mut self, other: &Self) -> Vec<Word> {
        other.words.words().map(|word| Word(self.words.intern(word))).collect()
    }
}
