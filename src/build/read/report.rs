//! What became of each corpus, for the build's summary and the index's manifest.

use std::path::Path;

use itertools::Itertools;

use crate::Error;
use crate::corpus::{Corpus, ReadReport, Skipped, Skips};
use crate::index::CorpusReport;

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
