//! Several files read in step, a record from each making one sentence pair.

use itertools::Itertools;

use super::links::{GIZA_HEADER, GIZA_RECORD_LINES};
use super::{LineBlock, LineReader};
use crate::{Error, Result};

/// Records in a batch, unless their lines are very long.
pub(super) const BATCH_RECORDS: usize = 1024;

/// A file of records.
pub(super) struct Track {
    lines: LineReader,
    record_lines: usize,
    header_lines: u64,
}

impl Track {
    /// One record a line, after a header.
    pub fn lines(mut lines: LineReader, header_lines: usize) -> Result<Self> {
        let header_lines = lines.lines_ahead(header_lines)?;
        lines.take_lines(header_lines);
        Ok(Self { lines, record_lines: 1, header_lines: header_lines as u64 })
    }

    /// One record a line, or three lines if the file is GIZA++'s.
    pub fn links(mut lines: LineReader) -> Result<Self> {
        if lines.starts_with(GIZA_HEADER)? { Ok(Self::giza(lines)) } else { Self::lines(lines, 0) }
    }

    pub fn giza(lines: LineReader) -> Self {
        Self { lines, record_lines: GIZA_RECORD_LINES, header_lines: 0 }
    }

    pub fn is_giza(&self) -> bool {
        self.record_lines == GIZA_RECORD_LINES
    }

    fn records_ahead(&mut self) -> Result<usize> {
        Ok(self.lines.lines_ahead(BATCH_RECORDS * self.record_lines)? / self.record_lines)
    }

    /// Reads to the end, and returns whether all that was left was blank.
    fn drain(&mut self) -> Result<bool> {
        let mut blank = true;
        while let Some(block) = self.lines.next_block()? {
            blank = blank && block.lines().all(|(_, line)| line.is_ok_and(|l| l.trim().is_empty()));
        }
        Ok(blank)
    }

    fn records_read(&self) -> u64 {
        (self.lines.lines_read() - self.header_lines) / self.record_lines as u64
    }

    fn describe(&self) -> String {
        let unit = if self.is_giza() { "sentence pairs" } else { "lines" };
        format!("{} has {} {unit}", self.lines.path().display(), self.records_read())
    }
}

/// The next records of every track, as many from each. Unequal lengths are an error.
pub(super) fn next_blocks(tracks: &mut [Track]) -> Result<Option<Vec<LineBlock>>> {
    let mut records = BATCH_RECORDS;
    for track in &mut *tracks {
        records = records.min(track.records_ahead()?);
    }
    if records > 0 {
        let take = |track: &mut Track| track.lines.take_lines(records * track.record_lines);
        return Ok(Some(tracks.iter_mut().map(take).collect()));
    }
    let mut only_blanks_left = true;
    for track in &mut *tracks {
        only_blanks_left &= track.drain()?;
    }
    if only_blanks_left {
        return Ok(None);
    }
    Err(Error::Request(format!(
        "unequal line counts: {}; these files must match line by line",
        tracks.iter().map(Track::describe).join(", ")
    )))
}
