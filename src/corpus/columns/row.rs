//! A row of a table, which knows where in its bytes each cell is.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use crate::corpus::file::not_utf8;
use crate::{Error, Result};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// The line on which it begins, from 1. Parquet has rows only.
    pub line: u64,
    /// As the file has them, with the line end. They need not be UTF-8.
    pub bytes: Vec<u8>,
    pub(super) cells: Vec<Cell>,
    /// Why it has no cells, as a noun phrase.
    pub(super) flaw: Option<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub span: Range<usize>,
    /// The text, if the file has it between quotation marks.
    pub unquoted: Option<String>,
}

impl Row {
    pub(super) fn new(line: u64, bytes: &[u8], cells: Vec<Cell>) -> Self {
        Self { line, bytes: bytes.to_vec(), cells, flaw: None }
    }

    /// The whole row, or its bytes if they are not UTF-8.
    pub fn text(&self) -> Result<&str, &[u8]> {
        simdutf8::basic::from_utf8(&self.bytes).map_err(|_| &*self.bytes)
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The text of a cell. It is empty if the row has no such cell.
    pub fn cell(&self, at: usize) -> Cow<'_, str> {
        match self.cells.get(at) {
            Some(Cell { unquoted: Some(text), .. }) => text.into(),
            Some(Cell { span, .. }) => String::from_utf8_lossy(&self.bytes[span.clone()]),
            None => "".into(),
        }
    }

    /// Where in the bytes a cell is, with any quotation marks.
    pub fn span(&self, at: usize) -> Range<usize> {
        self.cells[at].span.clone()
    }

    pub fn is_quoted(&self, at: usize) -> bool {
        self.cells.get(at).is_some_and(|cell| cell.unquoted.is_some())
    }

    /// The width without the blank cells at the end.
    pub fn filled_width(&self) -> usize {
        (0..self.width()).rfind(|&at| !self.cell(at).trim().is_empty()).map_or(0, |last| last + 1)
    }

    /// Fails if the row of the file at `path` is not UTF-8, or has no cells to read.
    pub fn check_text(&self, path: &Path) -> Result<()> {
        self.text().map_err(|_| not_utf8(path, self.line))?;
        self.flaw.map_or(Ok(()), |flaw| Err(Error::input(path, Some(self.line), flaw)))
    }

    pub fn is_blank(&self) -> bool {
        self.flaw.is_none() && self.filled_width() == 0
    }
}

impl Cell {
    pub fn plain(span: Range<usize>) -> Self {
        Self { span, unquoted: None }
    }
}

/// A row's bytes without its line end, and without the byte order mark that `cat` may leave.
pub(super) fn content(bytes: &[u8]) -> Range<usize> {
    let start = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    start..bytes.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1)
}

/// The first line of `text`, with its LF.
pub(super) fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1)]
}
