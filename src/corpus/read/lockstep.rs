//! Reads several files side by side, where one record from each makes a sentence pair.

use itertools::Itertools;

use crate::corpus::columns::{Row, TableReader};
use crate::corpus::file::{BATCH_RECORDS, LineBlock, LineReader};
use crate::corpus::links::GIZA_RECORD_LINES;
use crate::{Error, Result};

/// Yields batches with equally many records from each file. Unequal lengths are an error.
#[derive(Default)]
pub(super) struct Lockstep {
    pub table: Option<TableReader>,
    /// The other files, each with the number of lines in one of its records.
    pub files: Vec<(LineReader, usize)>,
}

impl Iterator for Lockstep {
    type Item = Result<(Vec<Row>, Vec<LineBlock>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let count = match self.records_ahead() {
            Ok(0) => return self.check_lengths().err().map(Err),
            Ok(count) => count,
            Err(error) => return Some(Err(error)),
        };
        let rows = self.table.as_mut().map(|table| table.take(count)).unwrap_or_default();
        let blocks = self.files.iter_mut().map(|(file, lines)| file.take_lines(count * *lines));
        Some(Ok((rows, blocks.collect())))
    }
}

impl Lockstep {
    /// How many records every file has ready.
    fn records_ahead(&mut self) -> Result<usize> {
        let mut count = self.table.as_mut().map_or(Ok(BATCH_RECORDS), TableReader::rows_ahead)?;
        for (file, lines) in &mut self.files {
            count = count.min(file.lines_ahead(BATCH_RECORDS * *lines)? / *lines);
        }
        Ok(count)
    }

    /// Once one file has ended, the others may have only blank lines left.
    fn check_lengths(&mut self) -> Result<()> {
        let (mut are_blank, mut lengths) = (true, Vec::new());
        if let Some(table) = &mut self.table {
            are_blank = table.rows().fold_ok(true, |so_far, row| so_far && row.is_blank())?;
            lengths.push(format!("{} has {} rows", table.path().display(), table.rows_read()));
        }
        for (file, lines) in &mut self.files {
            for block in file.blocks() {
                are_blank &= block?.lines().all(|(_, it)| it.is_ok_and(|it| it.trim().is_empty()));
            }
            let unit = if *lines == GIZA_RECORD_LINES { "sentence pairs" } else { "lines" };
            let records = file.lines_read() / *lines as u64;
            lengths.push(format!("{} has {records} {unit}", file.path().display()));
        }
        if are_blank {
            return Ok(());
        }
        Err(Error::Request(format!(
            "unequal line counts: {}; these files must match line by line",
            lengths.join(", ")
        )))
    }
}
