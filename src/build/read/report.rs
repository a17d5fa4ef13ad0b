//! What became of each corpus, for the build's summary and the index's manifest.

use itertools::Itertools;

use crate::Error;
use crate::corpus::{Corpus, ReadReport, Skipped, Skips};
use crate::index::CorpusReport;

impl CorpusReport {
    /// The counts of a file, with our own `skips` added to the reader's. The caller names it.
    pub(super) fn counted(read: ReadReport, mut skips: Skips, pairs_used: u64) -> Self {
        skips.merge(&read.skips);
        let skipped = skips.as_slice().to_vec();
        Self { pairs_read: read.read, pairs_used, skipped, links: read.reading, ..Self::default() }
    }

    /// Says why `corpus`, of which this is the report, gave nothing to learn from.
    pub(super) fn unusable(&self, corpus: &Corpus) -> Error {
        let mut reasons = self.skipped.iter().map(|Skipped { reason, count, first_line }| {
            format!("{count} skipped ({reason}, from line {first_line})")
        });
        let why =
            if self.skipped.is_empty() { "it is empty".to_owned() } else { reasons.join(", ") };
        Error::input(&corpus.path(), None, format!("the corpus has no usable pair: {why}"))
    }
}
