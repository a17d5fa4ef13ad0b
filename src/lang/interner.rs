//! Numbers for values, in the order they are first seen.

use std::borrow::Borrow;
use std::hash::BuildHasher;
use std::ops::{Index, Range};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Numbers words.
pub(crate) type Interner = Strings<str>;

/// Numbers strings of bytes.
pub(crate) type ByteInterner = Strings<[u8]>;

/// Numbers values of a fixed size, as an [`Interner`] does strings.
pub(crate) type IndexSet<T> = indexmap::IndexSet<T, RandomState>;

/// A string's number in an [`Interner`]. Unlike a word's id, it says nothing of frequency.
pub(crate) type Symbol = u32;

/// What can be interned: text or bytes.
pub(crate) trait Internable:
    ToOwned<Owned: Default> + AsRef<[u8]> + Index<Range<usize>, Output = Self>
{
    fn append_to(&self, buffer: &mut Self::Owned);
    fn clear(buffer: &mut Self::Owned);
}

impl Internable for str {
    fn append_to(&self, buffer: &mut String) {
        buffer.push_str(self);
    }

    fn clear(buffer: &mut String) {
        buffer.clear();
    }
}

impl Internable for [u8] {
    fn append_to(&self, buffer: &mut Vec<u8>) {
        buffer.extend_from_slice(self);
    }

    fn clear(buffer: &mut Vec<u8>) {
        buffer.clear();
    }
}

/// A growing set of strings, stored end to end in one buffer.
pub(crate) struct Strings<T: Internable + ?Sized> {
    buffer: T::Owned,
    ends: Vec<usize>,
    symbols: HashTable<Symbol>,
    hasher: RandomState,
}

impl<T: Internable + ?Sized> Default for Strings<T> {
    fn default() -> Self {
        let (buffer, ends, symbols, hasher) = Default::default();
        Self { buffer, ends, symbols, hasher }
    }
}

impl<T: Internable + ?Sized> Strings<T> {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The bytes of all strings together.
    pub fn text_len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The memory that it has written to.
    pub fn heap_size(&self) -> usize {
        self.text_len() + size_of_val(&self.ends[..]) + self.symbols.allocation_size()
    }

    /// Forgets every string, and keeps the memory.
    pub fn clear(&mut self) {
        T::clear(&mut self.buffer);
        self.ends.clear();
        self.symbols.clear();
    }

    /// The number of `word`. A new word gets the next number.
    #[inline]
    pub fn intern(&mut self, word: &T) -> Symbol {
        let Self { buffer, ends, symbols, hasher } = self;
        let bytes = |&symbol: &Symbol| &(*buffer).borrow().as_ref()[span(ends, symbol)];
        let entry = symbols.entry(
            hasher.hash_one(word.as_ref()),
            |symbol| bytes(symbol) == word.as_ref(),
            |symbol| hasher.hash_one(bytes(symbol)),
        );
        let add = || {
            word.append_to(buffer);
            ends.push((*buffer).borrow().as_ref().len());
            Symbol::try_from(ends.len() - 1).expect("memory ends before 2³² distinct words do")
        };
        *entry.or_insert_with(add).get()
    }

    #[inline]
    pub fn find(&self, word: &T) -> Option<Symbol> {
        let (bytes, word) = (self.buffer.borrow().as_ref(), word.as_ref());
        let is_word = |&symbol: &Symbol| &bytes[span(&self.ends, symbol)] == word;
        self.symbols.find(self.hasher.hash_one(word), is_word).copied()
    }

    #[inline]
    pub fn word(&self, symbol: Symbol) -> &T {
        &self.buffer.borrow()[span(&self.ends, symbol)]
    }

    /// All strings, in order of number.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        (0..self.len()).map(|symbol| self.word(symbol as Symbol))
    }
}

#[inline]
fn span(ends: &[usize], symbol: Symbol) -> Range<usize> {
    let at = symbol as usize;
    at.checked_sub(1).map_or(0, |before| ends[before])..ends[at]
}
