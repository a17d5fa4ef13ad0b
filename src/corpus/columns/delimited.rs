//! CSV and TSV.
//!
//! A row whose quotation marks do not follow RFC 4180 is read as if they were text. So one stray
//! mark never swallows the rows below it.

use std::io::{Cursor, SeekFrom};

use itertools::Itertools;
use memchr::{memchr, memchr_iter};

use super::chooser::most_common;
use super::escaped;
use super::row::{Cell, Row, content, first_line};
use crate::corpus::file::MAX_LINE_BYTES;

const QUOTE: u8 = b'"';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub delimiter: u8,
    quoting: Quoting,
}

/// When quotation marks around a cell are no part of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quoting {
    Always,
    /// A sentence may itself be a quotation. So the marks are quoting only if the cell has a doubled
    /// mark, or if the row needs them to come to `width` cells.
    WhereNeeded {
        width: usize,
    },
}

impl Dialect {
    pub const fn quoted(delimiter: u8) -> Self {
        Self { delimiter, quoting: Quoting::Always }
    }

    /// TSV, which a spreadsheet has quoted if `head` has doubled marks, or marks around every text.
    pub fn of_tsv(head: &[u8]) -> Self {
        let rows = Self::quoted(b'\t').rows(head);
        let width = most_common(rows.iter().filter(|row| !row.is_blank()).map(Row::width));
        let cells = rows.iter().flat_map(|row| (0..row.width()).map(move |at| (row, at)));
        let marked = cells.filter(|(row, at)| memchr(QUOTE, &row.bytes[row.span(*at)]).is_some());
        let (quoted, bare): (Vec<_>, Vec<_>) = marked.partition(|(row, at)| row.is_quoted(*at));
        // A header may be bare.
        let body = &rows[usize::from(rows.len() > 3)..];
        let is_all_quoted = |&at: &usize| {
            let mut filled = body.iter().filter(|row| !row.cell(at).is_empty()).peekable();
            filled.peek().is_some() && filled.all(|row| row.is_quoted(at))
        };
        let is_quoted = quoted.len() > bare.len()
            && (quoted.iter().any(|(row, at)| row.cell(*at).contains('"'))
                || (0..width).filter(is_all_quoted).count() > 1);
        let quoting = if is_quoted { Quoting::Always } else { Quoting::WhereNeeded { width } };
        Self { delimiter: b'\t', quoting }
    }

    /// All the rows of `text`.
    pub fn rows(self, text: &[u8]) -> Vec<Row> {
        Splitter::new(self).split(text, true)
    }

    /// The bytes for `text` in the place of cell `at` of `row`.
    pub fn write(self, row: &Row, at: usize, text: &str) -> String {
        if self.escaped_cells(first_line(&row.bytes)).is_some() {
            return escaped::write(text, &row.bytes[row.span(at)], self.delimiter);
        }
        match row.is_quoted(at) || text.contains(char::from(self.delimiter)) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.to_owned(),
        }
    }

    /// In TSV a backslash is text.
    fn escaped_cells(self, line: &[u8]) -> Option<Vec<Cell>> {
        (self.delimiter != b'\t').then(|| escaped::cells(line, self.delimiter))?
    }

    /// The cells of one line, where every delimiter separates.
    fn bare_cells(self, line: &[u8]) -> Vec<Cell> {
        let content = content(line);
        let mut start = content.start;
        let ends = memchr_iter(self.delimiter, line).chain([content.end]);
        ends.map(|end| self.bare_cell(line, std::mem::replace(&mut start, end + 1), end)).collect()
    }

    /// People type spaces around a quoted cell, which RFC 4180 does not allow.
    fn bare_cell(self, bytes: &[u8], start: usize, end: usize) -> Cell {
        let written = &bytes[start..end];
        match inside_quotes(written.trim_ascii()) {
            Some(inside) if self.quoting == Quoting::Always => {
                let start = end - written.trim_ascii_start().len();
                let unquoted = Some(String::from_utf8_lossy(inside).replace("\"\"", "\""));
                Cell { span: start..start + inside.len() + 2, unquoted }
            }
            _ => Cell::plain(start..end),
        }
    }

    /// Finds each of a record's fields in its bytes. `None` if its quotation marks are irregular.
    fn quoted_cells(self, bytes: &[u8], record: &csv::ByteRecord) -> Option<Vec<Cell>> {
        let content = content(bytes);
        let returns = memchr_iter(b'\r', &bytes[content.end..]).count();
        let (mut cells, mut start) = (Vec::new(), content.start);
        for (at, field) in record.iter().enumerate() {
            let is_last = at + 1 == record.len();
            let field = &field[..field.len().checked_sub(if is_last { returns } else { 0 })?];
            let is_quoted = bytes.get(start) == Some(&QUOTE);
            let marks = if is_quoted { 2 + memchr_iter(QUOTE, field).count() } else { 0 };
            let end = start + field.len() + marks;
            let written = bytes[..content.end].get(start..end)?;
            cells.push(if is_quoted {
                inside_quotes(written)?;
                Cell { span: start..end, unquoted: Some(String::from_utf8_lossy(field).into()) }
            } else {
                self.bare_cell(bytes, start, end)
            });
            start = end + 1;
        }
        (start == content.end + 1).then_some(cells)
    }

    /// Whether `cells`, as quoting gives them, are the better reading of `bytes`.
    fn prefers(self, cells: &[Cell], bytes: &[u8]) -> bool {
        let Quoting::WhereNeeded { width } = self.quoting else { return true };
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let has_doubled_mark =
            cells.iter().flat_map(|cell| &cell.unquoted).any(|it| it.contains('"'));
        cells.len() == width
            && (has_doubled_mark || lines.any(|line| self.bare_cells(line).len() != width))
    }
}

/// What stands between quotation marks, if its own marks are all doubled.
fn inside_quotes(cell: &[u8]) -> Option<&[u8]> {
    let inside = cell.strip_prefix(&[QUOTE])?.strip_suffix(&[QUOTE])?;
    let mut marks = memchr_iter(QUOTE, inside).tuples();
    let are_doubled = marks.all(|(first, second)| second == first + 1);
    (are_doubled && marks.into_buffer().len() == 0).then_some(inside)
}

/// Cuts text into rows as it arrives. The rows do not depend on how it does.
pub(super) struct Splitter {
    dialect: Dialect,
    /// The start of a row whose quotation is still open.
    unfinished: Vec<u8>,
    line: u64,
    /// A stray mark seemed to quote everything up to this line. None of that is parsed again.
    bare_until: u64,
}

impl Splitter {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, unfinished: Vec::new(), line: 1, bare_until: 0 }
    }

    /// The rows that end in `lines`, which are whole.
    pub fn split(&mut self, lines: &[u8], is_last: bool) -> Vec<Row> {
        let text = [&std::mem::take(&mut self.unfinished), lines].concat();
        let (mut rows, mut start) = (Vec::new(), 0);
        let (mut parser, mut record) = (None, csv::ByteRecord::new());
        while start < text.len() {
            let line = first_line(&text[start..]);
            let mut quoted = self.dialect.escaped_cells(line).map(|cells| (line, cells));
            if quoted.is_none() && self.line >= self.bare_until && memchr(QUOTE, line).is_some() {
                let parser = parser.get_or_insert_with(|| self.parser(&text));
                let end = parse_at(parser, start + content(line).start, &mut record);
                let bytes = &text[start..end.clamp(start + line.len(), start + MAX_LINE_BYTES + 1)];
                let cells = self.dialect.quoted_cells(bytes, &record);
                if cells.is_none() && start + bytes.len() == text.len() && !is_last {
                    self.unfinished = bytes.to_vec();
                    break;
                }
                quoted =
                    cells.filter(|cells| self.dialect.prefers(cells, bytes)).map(|it| (bytes, it));
                self.bare_until = self.line + inner_line_ends(bytes);
            }
            let (bytes, cells) = quoted.unwrap_or_else(|| (line, self.dialect.bare_cells(line)));
            rows.push(Row::new(self.line, bytes, cells));
            self.line += inner_line_ends(bytes) + 1;
            start += bytes.len();
        }
        rows
    }

    fn parser<'a>(&self, text: &'a [u8]) -> csv::Reader<Cursor<&'a [u8]>> {
        csv::ReaderBuilder::new()
            .delimiter(self.dialect.delimiter)
            .terminator(csv::Terminator::Any(b'\n'))
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(1 << 10)
            .from_reader(Cursor::new(text))
    }
}

/// Reads the record that begins at `start`, and returns where it ends.
fn parse_at(
    parser: &mut csv::Reader<Cursor<&[u8]>>,
    start: usize,
    record: &mut csv::ByteRecord,
) -> usize {
    parser
        .seek_raw(SeekFrom::Start(start as u64), csv::Position::new())
        .and_then(|()| parser.read_byte_record(record))
        .expect("bytes in memory can be read");
    start + parser.position().byte() as usize
}

fn inner_line_ends(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', &bytes[..bytes.len() - 1]).count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_text(random: &mut fastrand::Rng, pieces: usize) -> String {
        let choices = ["a", "ü b", ",", "\t", "\"", "\"", "\n", "\r\n"];
        (0..random.usize(..pieces)).map(|_| choices[random.usize(..choices.len())]).collect()
    }

    fn cells(rows: &[Row]) -> Vec<Vec<String>> {
        rows.iter().map(|row| (0..row.width()).map(|at| row.cell(at).into()).collect()).collect()
    }

    #[test]
    fn what_the_csv_crate_writes_is_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for terminator in [csv::Terminator::CRLF, csv::Terminator::Any(b'\n')] {
            let mut row = || (0..3).map(|_| random_text(&mut random, 5)).collect_vec();
            let table = (0..300).map(|_| row()).collect_vec();
            let mut writer =
                csv::WriterBuilder::new().terminator(terminator).from_writer(Vec::new());
            table.iter().for_each(|row| writer.write_record(row).unwrap());
            assert_eq!(cells(&Dialect::quoted(b',').rows(&writer.into_inner().unwrap())), table);
        }
    }

    #[test]
    fn rows_hold_every_byte_however_the_lines_arrive() {
        let mut random = fastrand::Rng::with_seed(2);
        let tsv = Dialect { delimiter: b'\t', quoting: Quoting::WhereNeeded { width: 2 } };
        for dialect in [Dialect::quoted(b','), tsv].repeat(150) {
            let text = random_text(&mut random, 40);
            let mut splitter = Splitter::new(dialect);
            let lines = text.split_inclusive('\n').map(|line| (line, false)).chain([("", true)]);
            let rows = lines
                .flat_map(|(line, is_last)| splitter.split(line.as_bytes(), is_last))
                .collect_vec();
            assert_eq!(cells(&rows), cells(&dialect.rows(text.as_bytes())), "{text:?}");
            assert_eq!(
                rows.iter().flat_map(|row| row.bytes.clone()).collect_vec(),
                text.as_bytes()
            );
        }
    }
}
