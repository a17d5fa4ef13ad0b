//! The rows of a table in any format.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::chooser::{Chooser, Sample};
use super::format::{Format, WHOLE_JSON, is_whole_json};
use super::row::Row;
use super::{delimited, json, parquet};
use crate::corpus::file::{
    BATCH_RECORDS, Encoding, HEAD_BYTES, LineReader, Location, MAX_BATCH_BYTES, Storage,
};
use crate::parallel::checkpoint;
use crate::{Error, Result};

/// Yields every row, blank ones and the header too.
pub(crate) struct TableReader {
    path: PathBuf,
    format: Format,
    source: Source,
    ahead: VecDeque<Row>,
    is_at_end: bool,
    /// Handed out, not counting those that were skipped.
    rows_read: u64,
}

enum Source {
    Delimited(LineReader, delimited::Splitter),
    Json(LineReader, json::Splitter),
    Parquet(parquet::Reader),
}

impl TableReader {
    /// Tells the format by the first lines and the name, as [`Format::of`] does. A file that shows
    /// none is read as if it were named as `assumed`, or else as TSV.
    pub fn new(
        mut lines: LineReader,
        assumed: Option<Format>,
        is_header: &dyn Fn(&Chooser) -> bool,
    ) -> Result<Self> {
        let (path, named) = (lines.path().to_owned(), Format::of_name(lines.path()));
        let head = lines.peek(HEAD_BYTES)?;
        let head = &head[..head.len().min(HEAD_BYTES)];
        if is_whole_json(head) {
            return Err(Error::input(&path, None, WHOLE_JSON));
        }
        let format = [named, assumed].into_iter().find_map(|it| Format::of(head, it, is_header));
        let format = format.unwrap_or_else(|| Format::tsv(head));
        Self::over_lines(lines, format)
    }

    /// The cells of columns that are not `needed` may be empty.
    pub(crate) fn open(
        file: &Location,
        format: Format,
        encoding: Option<Encoding>,
        needed: Option<&[usize]>,
    ) -> Result<Self> {
        if format != Format::Parquet {
            return Self::over_lines(file.lines(encoding)?, format);
        }
        Ok(Self::over(file.path(), format, Source::Parquet(parquet::Reader::open(file, needed)?)))
    }

    fn over_lines(lines: LineReader, format: Format) -> Result<Self> {
        let path = lines.path().to_owned();
        let source = match format {
            Format::Delimited(dialect) => {
                Source::Delimited(lines, delimited::Splitter::new(dialect))
            }
            Format::JsonLines => Source::Json(lines, json::Splitter::default()),
            Format::Parquet => {
                let problem = "only `build` reads Parquet; save it as CSV or JSON Lines";
                return Err(Error::input(&path, None, problem));
            }
        };
        Ok(Self::over(path, format, source))
    }

    fn over(path: PathBuf, format: Format, source: Source) -> Self {
        Self { path, format, source, ahead: VecDeque::new(), is_at_end: false, rows_read: 0 }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn storage(&self) -> Storage {
        match &self.source {
            Source::Delimited(lines, _) | Source::Json(lines, _) => lines.storage(),
            Source::Parquet(_) => Storage::UTF8,
        }
    }

    /// The next batch of rows, which stay unread.
    pub fn sample(&mut self) -> Result<Sample> {
        let count = self.rows_ahead()?;
        Ok(self.sample_of(self.ahead.iter().take(count)))
    }

    /// As [`Self::sample`], with each later row that is the first to have some column.
    pub(crate) fn into_sample(mut self) -> Result<Sample> {
        let count = self.rows_ahead()?;
        let mut rows = self.take(count);
        let mut width = rows.iter().map(Row::width).max().unwrap_or(0);
        for row in self.rows() {
            let row = row?;
            if row.width() > width {
                width = row.width();
                rows.push(row);
            }
        }
        Ok(self.sample_of(&rows))
    }

    /// The rest of the file.
    pub fn rows(&mut self) -> impl Iterator<Item = Result<Row>> + Send {
        std::iter::from_fn(|| self.next_row().transpose())
    }

    pub(crate) fn skip(&mut self, rows: usize) -> Result<()> {
        self.rows().take(rows).try_for_each(|row| row.map(drop))?;
        self.rows_read = 0;
        Ok(())
    }

    pub(crate) fn rows_read(&self) -> u64 {
        self.rows_read
    }

    /// Reads ahead for [`Self::take`], and returns how many rows make the next batch.
    pub(crate) fn rows_ahead(&mut self) -> Result<usize> {
        let (mut count, mut bytes) = (0, 0);
        while count < BATCH_RECORDS && bytes < MAX_BATCH_BYTES && self.has_row(count)? {
            bytes += self.ahead[count].bytes.len();
            count += 1;
        }
        Ok(count)
    }

    pub(crate) fn take(&mut self, count: usize) -> Vec<Row> {
        self.rows_read += count as u64;
        self.ahead.drain(..count).collect()
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        self.rows_read += u64::from(self.has_row(0)?);
        Ok(self.ahead.pop_front())
    }

    fn sample_of<'a>(&self, rows: impl IntoIterator<Item = &'a Row>) -> Sample {
        let names = match &self.source {
            Source::Delimited(..) => None,
            Source::Json(_, splitter) => Some(splitter.names()),
            Source::Parquet(reader) => Some(reader.names.clone()),
        };
        Sample::new(self.format.delimiter(), names.as_deref(), rows)
    }

    /// Reads until row `at` of those ahead is there, or the file ends.
    fn has_row(&mut self, at: usize) -> Result<bool> {
        while at >= self.ahead.len() && !self.is_at_end {
            checkpoint()?;
            let rows = match &mut self.source {
                Source::Delimited(lines, splitter) => match lines.next_bytes()? {
                    Some(bytes) => Some(splitter.split(&bytes, false)),
                    None => Some(splitter.split(&[], true)).filter(|rows| !rows.is_empty()),
                },
                Source::Json(lines, splitter) => lines.next_bytes()?.map(|it| splitter.split(&it)),
                Source::Parquet(reader) => reader.next_rows().map_err(|cause| {
                    let remedy = "get it again, or save it with Snappy, gzip, LZ4 or zstd";
                    Error::input(&self.path, None, format!("{cause}; {remedy}"))
                })?,
            };
            self.is_at_end = rows.is_none();
            self.ahead.extend(rows.into_iter().flatten());
        }
        Ok(at < self.ahead.len())
    }
}
