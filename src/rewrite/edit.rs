//! A rewrite, and the edits that make it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A sentence in other words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rewrite {
    /// The new sentence.
    pub text: String,
    /// The chance that all its edits are right.
    pub score: f32,
    /// What was changed, from left to right. There is at least one.
    pub edits: Vec<Edit>,
}

/// One phrase replaced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edit {
    /// The bytes of the original sentence that it replaces.
    pub span: Range<usize>,
    /// What stands there instead.
    pub replacement: String,
    /// The chance that it is right in this sentence.
    pub score: f32,
}
