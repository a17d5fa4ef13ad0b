//! A word's number in its vocabulary.

use bytemuck::{Pod, Zeroable};

/// A word of a [`Vocabulary`](super::Vocabulary), which numbers its words by falling frequency.
///
/// Ids are ordered so that they can be sorted and searched. To compare frequencies, use
/// [`rank`](Self::rank).
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub(crate) struct WordId(u32);

impl WordId {
    /// Stands for no word, in tables that have no room for an `Option`.
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub const fn with_rank(rank: u32) -> Self {
        Self(rank)
    }

    /// The word that has this index in a table with an entry for each word.
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// How many words come before this one, by falling frequency.
    #[inline]
    pub const fn rank(self) -> u32 {
        self.0
    }

    /// The least frequent of `words`.
    #[inline]
    pub fn rarest(words: impl IntoIterator<Item = Self>) -> Option<Self> {
        words.into_iter().max_by_key(|word| word.rank())
    }

    /// Its index in a table with an entry for each word.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
