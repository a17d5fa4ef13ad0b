//! What a string's tokens are: one normaliser, for corpus, query and context alike.

/// A word's rank in its vocabulary. The most frequent word is 0.
pub(crate) type WordId = u32;
