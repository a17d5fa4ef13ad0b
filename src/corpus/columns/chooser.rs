//! Which column is which: by the header if there is one, and by what the cells hold.

use std::cmp::Reverse;

use itertools::Itertools;

use super::row::Row;
use crate::corpus::file::fault::{EXTRA_COLUMN, MISSING_COLUMN};
use crate::corpus::file::mostly;

/// A header may stand below this many rows of title.
const MAX_TITLE_ROWS: usize = 8;

/// In a column of labels, each comes at least this often on average, and is short.
const MIN_LABEL_REPEATS: usize = 4;
const MAX_LABEL_BYTES: usize = 32;

/// The first rows of a table, as trimmed cells.
pub(crate) struct Sample {
    /// Set in CSV and TSV.
    delimiter: Option<u8>,
    /// Set in a format that names its columns apart from its rows.
    names: Option<Vec<String>>,
    rows: Vec<Vec<String>>,
}

/// A [`Sample`], divided into header and body.
pub(crate) struct Chooser<'a> {
    delimiter: Option<u8>,
    /// Empty without a header.
    names: Vec<String>,
    titles: &'a [Vec<String>],
    header_rows: usize,
    /// Without blank rows.
    body: Vec<&'a [String]>,
}

/// What a column holds, from the least like sentences to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// Numbers, lists or objects.
    Data,
    Empty,
    /// Such as `doc1-s7`, `MENU_OPEN` or a web address.
    Keys,
    /// A few values that come again and again, such as `positive` or `deu`.
    Labels,
    Text,
}

/// How many cells the rows of a table have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Width {
    /// `None` in a format whose cells cannot slip into the wrong column.
    cells: Option<usize>,
    /// Without the blank cells at the end.
    pub filled: usize,
}

impl Sample {
    pub(super) fn new<'a>(
        delimiter: Option<u8>,
        names: Option<&[String]>,
        rows: impl IntoIterator<Item = &'a Row>,
    ) -> Self {
        let cells = |row: &Row| (0..row.width()).map(|at| row.cell(at).trim().to_owned()).collect();
        Self { delimiter, names: names.map(Vec::from), rows: rows.into_iter().map(cells).collect() }
    }

    /// Takes for the header the first row that passes `is_header`, if any does.
    pub fn chooser(&self, is_header: &dyn Fn(&Chooser) -> bool) -> Chooser<'_> {
        if let Some(names) = &self.names {
            return self.divided(names, 0);
        }
        let rows = self.rows.iter().enumerate().filter(|(_, row)| filled_width(row) > 0);
        let mut widest_title = 0;
        for (at, row) in rows.take(MAX_TITLE_ROWS + 1) {
            // A title may hold a comma, but a row as full as this one is data.
            if widest_title < filled_cells(row).max(3)
                && let chooser = self.divided(row, at + 1)
                && is_header(&chooser)
            {
                return chooser;
            }
            widest_title = widest_title.max(filled_cells(row));
        }
        self.divided(&[], 0)
    }

    fn divided(&self, names: &[String], header_rows: usize) -> Chooser<'_> {
        let body = self.rows[header_rows..].iter().map(Vec::as_slice);
        let mut chooser = Chooser {
            delimiter: self.delimiter,
            names: names.to_vec(),
            titles: &self.rows[..header_rows.saturating_sub(1)],
            header_rows,
            body: body.filter(|row| filled_width(row) > 0).collect(),
        };
        // R gives its column of row numbers no cell in the header.
        if header_rows > 0
            && most_common(chooser.body.iter().map(|row| filled_width(row))) == names.len() + 1
            && mostly(chooser.cells(0), |cell| cell.parse::<u64>().is_ok())
        {
            chooser.names.insert(0, String::new());
        }
        chooser
    }
}

impl Chooser<'_> {
    /// The header's cells, or none.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The rows above the body: the header and any titles.
    pub fn header_rows(&self) -> usize {
        self.header_rows
    }

    /// Whether no row above the header has several cells.
    pub fn has_header_on_top(&self) -> bool {
        self.titles.iter().all(|row| filled_cells(row) < 2)
    }

    /// The header, or else the first row.
    pub fn first_row(&self) -> &[String] {
        self.body.first().copied().filter(|_| self.names.is_empty()).unwrap_or(&self.names)
    }

    pub fn has_delimiter(&self, delimiter: u8) -> bool {
        self.delimiter == Some(delimiter)
    }

    /// Whether most rows of the body are a single cell.
    pub fn has_one_column(&self) -> bool {
        most_common(self.body.iter().map(|row| row.len())) <= 1
    }

    /// The column that has the first of `names` that any has, case aside.
    pub fn named<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Option<usize> {
        let column = |name: &str| {
            let exact = self.names.iter().position(|it| it == name);
            exact.or_else(|| {
                self.names.iter().position(|it| it.to_lowercase() == name.to_lowercase())
            })
        };
        names.into_iter().find_map(column)
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.width().filled
    }

    /// How many rows of the body the sample has.
    pub fn rows(&self) -> usize {
        self.body.len()
    }

    /// The cells of a column that are not blank.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        let cells = self.body.iter().filter_map(move |row| row.get(column));
        cells.map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn kind(&self, column: usize) -> Kind {
        let cells = self.cells(column);
        let (count, distinct) = (cells.clone().count(), cells.clone().unique().count());
        let is_short =
            |cell: &str| cell.len() <= MAX_LABEL_BYTES && !cell.ends_with(['.', '?', '!', '。']);
        if count == 0 {
            Kind::Empty
        } else if !mostly(cells.clone(), has_words) {
            Kind::Data
        } else if mostly(cells.clone(), is_key) {
            Kind::Keys
        } else if distinct == 1 && count > 2
            || count >= distinct * MIN_LABEL_REPEATS && mostly(cells, is_short)
        {
            Kind::Labels
        } else {
            Kind::Text
        }
    }

    /// Those of `columns` that have words, the most like sentences first.
    pub fn by_likeness(&self, columns: impl Iterator<Item = usize>) -> Vec<(usize, Kind)> {
        let kinds = columns.map(|column| (column, self.kind(column)));
        kinds
            .filter(|&(_, kind)| kind > Kind::Empty)
            .sorted_by_key(|&(_, kind)| Reverse(kind))
            .collect()
    }

    pub fn width(&self) -> Width {
        let usual = |width: fn(&[String]) -> usize| {
            let widths = self.body.iter().map(|row| width(row)).filter(|&width| width > 1);
            let counts = widths.clone().counts();
            // Text seldom holds a tab, so many wider rows of TSV have a column of notes.
            let is_common =
                |&(_, count): &(usize, usize)| count > 3 && count * 4 >= self.body.len();
            let wide = counts.into_iter().filter(is_common).map(|(width, _)| width).max();
            let body = match self.has_delimiter(b'\t') {
                true => wide.unwrap_or(0).max(most_common(widths)),
                false if self.names.is_empty() => most_common(widths),
                false => 0,
            };
            body.max(width(&self.names)).max(1)
        };
        let cells = self.delimiter.map(|_| usual(<[String]>::len));
        Width { cells, filled: usual(filled_width) }
    }
}

impl Width {
    /// The error is why the cells of `row`, up to column `last`, cannot be trusted.
    pub fn check(self, row: &Row, last: usize) -> Result<(), &'static str> {
        match self.cells {
            Some(_) if row.width() <= last => Err(MISSING_COLUMN),
            Some(cells)
                if row.width() > cells.max(last + 1) && row.filled_width() > self.filled =>
            {
                Err(EXTRA_COLUMN)
            }
            _ => row.flaw.map_or(Ok(()), Err),
        }
    }
}

/// The most common value, or 0 if there is none. The smallest wins a tie.
pub(super) fn most_common(values: impl Iterator<Item = usize>) -> usize {
    let counts = values.counts().into_iter();
    counts.min_by_key(|&(value, count)| (Reverse(count), value)).map_or(0, |(value, _)| value)
}

fn filled_cells(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

fn filled_width(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

fn has_words(cell: &str) -> bool {
    let is_collection =
        matches!(cell.as_bytes(), [b'[' | b'{', b'"' | b'\'' | b'{', .., b']' | b'}']);
    cell.contains(char::is_alphabetic) && !is_collection
}

fn is_key(cell: &str) -> bool {
    let joins_words = |pair: &[u8]| match pair {
        [b'.' | b'/', next] => next.is_ascii_alphabetic(),
        [one, next] => one.is_ascii_lowercase() && next.is_ascii_uppercase(),
        _ => false,
    };
    cell.bytes().all(|byte| byte.is_ascii_graphic())
        && (cell.contains(|c: char| c.is_ascii_digit() || c == '_')
            || cell.as_bytes().windows(2).any(joins_words))
}
