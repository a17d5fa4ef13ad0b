//! Numbers for normalised words, and for anything else that is counted.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::text::{Interner, Tokenizer, WordId};
use crate::{Error, Result};

/// The language of templates.
pub const LANGUAGE: &str = "en";

/// A word of a [`Lexicon`]. The default is the empty word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(WordId);

impl Word {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Words in folded case, numbered as they first appear.
pub struct Lexicon {
    words: Interner,
    tokenizer: Tokenizer,
    key: String,
}

impl Default for Lexicon {
    fn default() -> Self {
        let mut words = Interner::default();
        words.intern("");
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

    pub fn text(&self, word: Word) -> &str {
        self.words.word(word.0)
    }

    /// Adds the words of `other`, and returns what each is here.
    pub fn absorb(&mut self, other: &Self) -> Vec<Word> {
        other.words.words().map(|word| Word(self.words.intern(word))).collect()
    }
}

/// Distinct items, numbered as they first appear.
pub struct Numbering<T> {
    items: Vec<T>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: HashTable::new(), hasher: RandomState::default() }
    }
}

impl<T: Eq + Hash> Numbering<T> {
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn find(&self, item: &T) -> Option<u32> {
        let is_item = |&number: &u32| self.items[number as usize] == *item;
        self.numbers.find(self.hasher.hash_one(item), is_item).copied()
    }

    pub fn number(&mut self, item: T) -> Result<u32> {
        if let Some(number) = self.find(&item) {
            return Ok(number);
        }
        let too_many = |_| Error::Request("the corpus has more than 2³² distinct paths".into());
        let number = u32::try_from(self.items.len()).map_err(too_many)?;
        self.items.push(item);
        let hash = |&number: &u32| self.hasher.hash_one(&self.items[number as usize]);
        self.numbers.insert_unique(hash(&number), number, hash);
        Ok(number)
    }
}
