//! Which file and line each pair of a bitext came from.

use std::ops::Range;
use std::path::PathBuf;

use crate::store::Array;

/// The corpora of a bitext. Each has one row at least.
#[derive(Clone)]
pub(crate) struct Origins {
    pub(super) corpora: Vec<Origin>,
    pub(super) lines: Array<u32>,
}

/// One corpus, and its rows.
#[derive(Clone)]
pub(crate) struct Origin {
    pub name: String,
    pub path: PathBuf,
    pub rows: Range<usize>,
    /// The number of its report.
    pub report: usize,
}

impl Origins {
    /// In order of their rows.
    pub fn corpora(&self) -> &[Origin] {
        &self.corpora
    }

    /// The corpus of a row, and its line there, counted from 1.
    pub fn locate(&self, row: usize) -> (&Origin, u64) {
        let number = self.corpora.partition_point(|corpus| corpus.rows.end <= row);
        (&self.corpora[number], self.lines[row].into())
    }
}
