//! The stored form of a model: a trie in which each context's continuations are a small hash table.
//!
//! A scoring state holds the table of each of its contexts, so a word costs about one cache miss
//! per order, and the misses don't wait for each other. Keys are whole words: nothing collides.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Word;

/// The name of the section that holds the [`Header`].
pub(crate) const HEADER: &str = "lm";

/// The name of an imported model's vocabulary.
pub(crate) const WORD_LIST: &str = "lm.vocabulary";

/// The most n-grams of one order: their slots are numbered in 32 bits.
pub(crate) const MAX_NGRAMS: usize = 3_400_000_000;

/// The name of the section that holds the n-grams of `order`.
pub(crate) fn ngram_section(order: usize) -> String {
    format!("lm.{order}")
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Header {
    pub order: u32,
    /// 0 if an n-gram's weight is added to the lower orders' estimate, and the words are the
    /// index's. 1 if it replaces that estimate, and the words are the model's own.
    pub imported: u32,
    /// The probability of the least likely known word.
    pub rarest: f32,
}

/// An n-gram's last word, and what the n-gram gives to that word's probability.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Leaf {
    pub word: Word,
    /// 0 for an n-gram that is only there as a context.
    pub weight: f32,
}

/// An n-gram that is short enough to be a context.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Branch {
    pub leaf: Leaf,
    pub context: Context,
}

/// What may follow an n-gram.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Context {
    /// The factor on the lower orders' estimate.
    pub backoff: f32,
    /// The table's first slot in the next order's section.
    pub start: u32,
    pub len: u32,
}

impl Context {
    /// A context that the model doesn't have.
    pub const UNSEEN: Self = Self { backoff: 1.0, start: 0, len: 0 };

    /// The context whose continuations have these ranks among the n-grams of their order.
    pub fn new(backoff: f32, continuations: Range<usize>) -> Self {
        let table = slots(continuations);
        Self { backoff, start: table.start as u32, len: table.len() as u32 }
    }
}

/// An entry of a table.
pub(crate) trait Slot: Pod + Send {
    const VACANT: Self;

    fn word(&self) -> Word;
}

impl Slot for Leaf {
    const VACANT: Self = Self { word: Word::VACANT, weight: 0.0 };

    fn word(&self) -> Word {
        self.word
    }
}

impl Slot for Branch {
    const VACANT: Self = Self { leaf: Leaf::VACANT, context: Context::UNSEEN };

    fn word(&self) -> Word {
        self.leaf.word
    }
}

/// The slots for the n-grams of these ranks: five for every four. Since a table's place follows
/// from the ranks alone, tables can be written in parallel.
pub(crate) fn slots(ranks: Range<usize>) -> Range<usize> {
    ranks.start + ranks.start / 4..ranks.end + ranks.end / 4
}

/// The places where `word` may be in a table of `len` slots, in the order to try them.
///
/// Words are inserted in ascending order (Amble and Knuth's ordered hashing), so frequent words
/// are found first, and a search may stop at any greater word.
#[inline]
pub(crate) fn probes(word: Word, len: usize) -> impl Iterator<Item = usize> {
    let home = ((u64::from(word.0.wrapping_mul(0x9e37_79b1)) * len as u64) >> 32) as usize;
    (home..home + len).map(move |at| if at < len { at } else { at - len })
}
