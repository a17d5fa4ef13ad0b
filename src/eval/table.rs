//! The rows of a tab-separated file.

use std::path::PathBuf;

use crate::corpus::LineReader;
use crate::{Error, Result};

/// A whole file, without its blank lines.
pub(super) struct Table {
    pub path: PathBuf,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub line: u64,
    /// Trimmed. There is at least one.
    pub cells: Vec<String>,
}

impl Table {
    pub fn read(reader: LineReader) -> Result<Self> {
        let (path, mut rows) = (reader.path().to_owned(), Vec::new());
        reader.for_each_line(|line, text| {
            if !text.trim().is_empty() {
                rows.push(Row {
                    line,
                    cells: text.split('\t').map(|cell| cell.trim().into()).collect(),
                });
            }
            Ok(())
        })?;
        if rows.is_empty() {
            return Err(Error::input(&path, None, "the file is empty"));
        }
        Ok(Self { path, rows })
    }

    /// The position of the column that the first row gives this name.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.rows.first()?.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name))
    }

    pub fn error(&self, row: &Row, problem: impl Into<String>) -> Error {
        Error::input(&self.path, Some(row.line), problem)
    }
}

impl Row {
    /// An editor may have dropped empty cells from the end.
    pub fn cell(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", String::as_str)
    }
}
