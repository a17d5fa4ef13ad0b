//! What became of each corpus, for the build's summary and the index's manifest.

use serde::{Deserialize, Serialize};

/// How much of one corpus was used, and why not the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CorpusReport {
    /// The corpus' name, without a folder.
    pub name: String,
    /// The code of its pivot language.
    pub language: String,
    /// The form it came in, such as "TMX".
    pub format: String,
    /// The sentence pairs or table rows that it has.
    pub pairs_read: u64,
    /// Those that the build learned from.
    pub pairs_used: u64,
    /// The others, by reason.
    pub skipped: Vec<Skipped>,
    /// How its links were read, if it came with links.
    pub links: Option<String>,
}

/// The pairs of a corpus that were skipped for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skipped {
    /// A few words, such as "empty".
    pub reason: String,
    /// How many pairs.
    pub count: u64,
    /// The line of the first of them, counted from 1.
    pub first_line: u64,
}
