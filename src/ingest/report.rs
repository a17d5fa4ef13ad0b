//! What became of each corpus, for the build's summary and the index's manifest.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::filter::REPEATED;
use crate::corpus::{Corpus, ReadReport, Skips};
use crate::{Error, Result};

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
    /// How its links, or its columns if it is a phrase table, were read.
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

impl CorpusReport {
    /// Adds our own `skips` to the reader's. A corpus without a usable pair is an error.
    pub(super) fn new(
        corpus: &Corpus,
        reading: ReadReport,
        mut skips: Skips,
        pairs_used: u64,
    ) -> Result<Self> {
        skips.merge(&reading.skips);
        let skips = skips.as_slice();
        if pairs_used == 0 && skips.iter().all(|skipped| skipped.reason != REPEATED) {
            let reasons = skips.iter().map(|skipped| {
                format!(
                    "{} skipped as {} (from line {})",
                    skipped.count, skipped.reason, skipped.first_line
                )
            });
            let why = if skips.is_empty() {
                "it is empty".to_owned()
            } else {
                reasons.format(", ").to_string()
            };
            let path = corpus.files().next().unwrap_or(corpus.name.as_ref());
            return Err(Error::input(path, None, format!("the corpus has no usable pair: {why}")));
        }
        let owned = |skipped: &crate::corpus::Skipped| Skipped {
            reason: skipped.reason.to_owned(),
            count: skipped.count,
            first_line: skipped.first_line,
        };
        Ok(Self {
            name: corpus.name.clone(),
            language: corpus.pivot.clone(),
            format: corpus.format().to_owned(),
            pairs_read: reading.read,
            pairs_used,
            skipped: skips.iter().map(owned).collect(),
            links: reading.reading,
        })
    }
}
