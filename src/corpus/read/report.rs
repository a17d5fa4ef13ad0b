//! Counts what was read and what was skipped.

use std::path::Path;

use itertools::Itertools;

use crate::Result;
use crate::corpus::file::{BadLines, Location, Skips};
use crate::parallel::map_in_order;

/// What a corpus held, once it has been read to its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadReport {
    /// Pairs or table rows, the skipped ones included.
    pub read: u64,
    pub skips: Skips,
    /// How links or a table's columns were understood, as a phrase for the summary.
    pub reading: Option<String>,
}

impl BadLines {
    /// The report on a file that has one item on each line.
    pub fn report(&self, path: &Path) -> Result<ReadReport> {
        self.check(path)?;
        Ok(ReadReport { read: self.lines(), skips: self.skips().clone(), reading: None })
    }
}

/// The pairs of a corpus that have been read so far, and the bad lines of each of its files.
pub(super) struct ReadCounts {
    pub files: Vec<BadLines>,
    report: ReadReport,
}

impl ReadCounts {
    pub fn new(files: usize) -> Self {
        Self { files: vec![BadLines::default(); files], report: ReadReport::default() }
    }

    /// Runs `work` on the `batches` of some files on all threads, hands its results to `sink` in
    /// order, and sums what it has counted. It fails if a file has many bad lines.
    pub fn over<B, S, U: Send>(
        files: &[Location],
        batches: impl Iterator<Item = Result<B>> + Send,
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, B, &mut Self) -> U + Sync,
        mut sink: impl FnMut(U) -> Result<()> + Send,
    ) -> Result<ReadReport> {
        let count = |state: &mut S, batch: Result<B>| {
            let mut counts = Self::new(files.len());
            Ok((work(state, batch?, &mut counts), counts))
        };
        let mut total = Self::new(files.len());
        map_in_order(
            batches.take_while_inclusive(Result::is_ok),
            init,
            count,
            |(result, counts)| {
                total.merge(&counts);
                sink(result)
            },
        )?;
        for (bad_lines, file) in total.files.iter().zip(files) {
            bad_lines.check(&file.path())?;
        }
        Ok(total.report)
    }

    /// Counts a pair or row, and why it was skipped if it was.
    pub fn count(&mut self, line: u64, skipped: Option<&'static str>) {
        self.report.read += 1;
        if let Some(reason) = skipped {
            self.report.skips.note(line, reason);
        }
    }

    fn merge(&mut self, other: &Self) {
        self.report.read += other.report.read;
        self.report.skips.merge(&other.report.skips);
        self.files.iter_mut().zip(&other.files).for_each(|(ours, theirs)| ours.merge(theirs));
    }
}
