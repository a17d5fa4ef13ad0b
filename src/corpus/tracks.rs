//! Several files read in step, a record from each making one sentence pair.

use std::path::Path;

use itertools::Itertools;

use super::columns::{Row, TableReader};
use super::links::{GIZA_HEADER, GIZA_RECORD_LINES};
use super::{LineBlock, LineReader};
use crate::{Error, Result};

/// Records in a batch, unless their lines are very long.
pub(super) const BATCH_RECORDS: usize = 1024;

/// A file whose records are one line each, or three.
pub(super) struct Track {
    lines: LineReader,
    record_lines: usize,
}

/// A file that can be kept in step with others.
trait Records {
    /// Reads ahead, and returns how many records are ready for the next batch.
    fn ahead(&mut self) -> Result<usize>;

    /// Reads to the end, and returns whether all that was left was blank.
    fn drain(&mut self) -> Result<bool>;

    /// The file, how many records have been read, and what they are called.
    fn length(&self) -> (&Path, u64, &'static str);
}

impl Track {
    /// One record a line.
    pub fn lines(lines: LineReader) -> Self {
        Self { lines, record_lines: 1 }
    }

    /// One record a line, or three lines if the file is GIZA++'s.
    pub fn links(mut lines: LineReader) -> Result<Self> {
        Ok(if lines.starts_with(GIZA_HEADER)? { Self::giza(lines) } else { Self::lines(lines) })
    }

    pub fn giza(lines: LineReader) -> Self {
        Self { lines, record_lines: GIZA_RECORD_LINES }
    }

    pub fn is_giza(&self) -> bool {
        self.record_lines == GIZA_RECORD_LINES
    }

    fn take(&mut self, records: usize) -> LineBlock {
        self.lines.take_lines(records * self.record_lines)
    }
}

impl Records for Track {
    fn ahead(&mut self) -> Result<usize> {
        Ok(self.lines.lines_ahead(BATCH_RECORDS * self.record_lines)? / self.record_lines)
    }

    fn drain(&mut self) -> Result<bool> {
        let mut blank = true;
        while let Some(block) = self.lines.next_block()? {
            blank = blank && block.lines().all(|(_, line)| line.is_ok_and(|l| l.trim().is_empty()));
        }
        Ok(blank)
    }

    fn length(&self) -> (&Path, u64, &'static str) {
        let unit = if self.is_giza() { "sentence pairs" } else { "lines" };
        (self.lines.path(), self.lines.lines_read() / self.record_lines as u64, unit)
    }
}

impl Records for TableReader {
    fn ahead(&mut self) -> Result<usize> {
        self.rows_ahead()
    }

    fn drain(&mut self) -> Result<bool> {
        self.rows().fold_ok(true, |blank, row| blank && row.is_blank())
    }

    fn length(&self) -> (&Path, u64, &'static str) {
        (self.path(), self.rows_read(), "rows")
    }
}

/// The next records of every track, as many from each. Unequal lengths are an error.
pub(super) fn next_blocks(tracks: &mut [Track]) -> Result<Option<Vec<LineBlock>>> {
    let records = common_records(tracks.iter_mut().map(|track| track as _).collect())?;
    Ok(records.map(|records| tracks.iter_mut().map(|track| track.take(records)).collect()))
}

/// As [`next_blocks`], with as many rows of a table.
pub(super) fn next_rows(
    table: &mut TableReader,
    tracks: &mut [Track],
) -> Result<Option<(Vec<Row>, Vec<LineBlock>)>> {
    let mut files: Vec<&mut dyn Records> = vec![table];
    files.extend(tracks.iter_mut().map(|track| track as &mut dyn Records));
    let Some(records) = common_records(files)? else { return Ok(None) };
    Ok(Some((table.take(records), tracks.iter_mut().map(|track| track.take(records)).collect())))
}

/// How many records all `files` have ready, or `None` at their common end.
fn common_records(mut files: Vec<&mut dyn Records>) -> Result<Option<usize>> {
    let records = files.iter_mut().map(|file| file.ahead()).fold_ok(BATCH_RECORDS, usize::min)?;
    if records > 0 {
        return Ok(Some(records));
    }
    if files.iter_mut().map(|file| file.drain()).fold_ok(true, |all, blank| all && blank)? {
        return Ok(None);
    }
    let lengths = files.iter().map(|file| file.length());
    let mut lengths =
        lengths.map(|(path, count, unit)| format!("{} has {count} {unit}", path.display()));
    Err(Error::Request(format!(
        "unequal line counts: {}; these files must match line by line",
        lengths.join(", ")
    )))
}
