//! Numbers for strings, in the order they are first seen.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A string's number in an [`Interner`]. Unlike a [`WordId`](super::WordId), it says nothing of frequency.
pub(crate) type Symbol = u32;

/// A growing set of words. [`super::Vocabulary::new`] gives them their final numbers.
#[derive(Clone, Default)]
pub(crate) struct Interner {
    words: Words,
    ids: HashTable<Symbol>,
    hasher: RandomState,
}

#[derive(Clone, Default)]
struct Words {
    text: String,
    ends: Vec<usize>,
}

impl Words {
    #[inline]
    fn span(&self, id: Symbol) -> std::ops::Range<usize> {
        let at = id as usize;
        at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]
    }

    #[inline]
    fn bytes(&self, id: Symbol) -> &[u8] {
        &self.text.as_bytes()[self.span(id)]
    }
}

impl Interner {
    pub fn len(&self) -> usize {
        self.words.ends.len()
    }

    /// The bytes of all words together.
    pub fn text_len(&self) -> usize {
        self.words.text.len()
    }

    /// The memory that it has written to.
    pub fn heap_size(&self) -> usize {
        self.text_len() + size_of_val(&self.words.ends[..]) + self.ids.allocation_size()
    }

    /// The number of `word`, which is [`Self::len`] as it was if the word is new.
    #[inline]
    pub fn intern(&mut self, word: &str) -> Symbol {
        self.find(word).unwrap_or_else(|| self.add(word))
    }

    #[inline]
    pub fn find(&self, word: &str) -> Option<Symbol> {
        let word = word.as_bytes();
        self.ids.find(self.hasher.hash_one(word), |&id| self.words.bytes(id) == word).copied()
    }

    #[inline]
    pub fn word(&self, id: Symbol) -> &str {
        &self.words.text[self.words.span(id)]
    }

    /// In order of number.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|id| self.word(id as Symbol))
    }

    fn add(&mut self, word: &str) -> Symbol {
        let id = Symbol::try_from(self.len()).expect("memory ends before 2³² distinct words do");
        self.words.text.push_str(word);
        self.words.ends.push(self.words.text.len());
        let hash = |id: &Symbol| self.hasher.hash_one(self.words.bytes(*id));
        self.ids.insert_unique(hash(&id), id, hash);
        id
    }
}
