//! What became of each corpus, for the build's summary and the index's manifest.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::corpus::{Corpus, ReadReport, Skipped, Skips};

/// How much of one corpus was used, and why not the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CorpusReport {
    /// The corpus' name, without a folder.
    pub name: String,
    /// The code of its pivot language, or of the source for the language model's own text.
    pub language: String,
    /// The form it came in, such as "TMX".
    pub format: String,
    /// The sentence pairs, table rows or lines that it has.
    pub pairs_read: u64,
    /// Those that the build learned from.
    pub pairs_used: u64,
    /// The others, by reason.
    pub skipped: Vec<Skipped>,
    /// How its links, or its columns if it is a phrase table, were read.
    pub links: Option<String>,
    /// Its first file. Only the build that read it knows: an index does not store it.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

impl CorpusReport {
    /// Adds our own `skips` to the reader's.
    pub(super) fn new(corpus: &Corpus, reading: ReadReport, skips: Skips, used: u64) -> Self {
        Self {
            name: corpus.name.clone(),
            language: corpus.pivot.clone(),
            format: corpus.format().to_owned(),
            path: Some(corpus.path()),
            ..Self::counted(reading, skips, used)
        }
    }

    /// For a file of text in the source `language`, whose lines stand in for pairs.
    pub(super) fn monolingual(
        path: &Path,
        language: &str,
        reading: ReadReport,
        skips: Skips,
        used: u64,
    ) -> Self {
        Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            language: language.to_owned(),
            format: "text for the language model".to_owned(),
            path: Some(path.to_owned()),
            ..Self::counted(reading, skips, used)
        }
    }

    /// Says why `corpus`, of which this is the report, gave nothing to learn from.
    pub(super) fn unusable(&self, corpus: &Corpus) -> Error {
        let mut reasons = self.skipped.iter().map(|Skipped { reason, count, first_line }| {
            format!("{count} skipped as {reason} (from line {first_line})")
        });
        let why =
            if self.skipped.is_empty() { "it is empty".to_owned() } else { reasons.join(", ") };
        Error::input(&corpus.path(), None, format!("the corpus has no usable pair: {why}"))
    }

    fn counted(reading: ReadReport, mut skips: Skips, used: u64) -> Self {
        skips.merge(&reading.skips);
        Self {
            pairs_read: reading.read,
            pairs_used: used,
            skipped: skips.as_slice().to_vec(),
            links: reading.reading,
            ..Self::default()
        }
    }
}
