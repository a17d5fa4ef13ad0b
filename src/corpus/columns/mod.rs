//! Files with columns: TSV, CSV, JSON Lines, Parquet, and `a ||| b`.
//!
//! A [`TableReader`] gives the [`Row`]s of any [`Format`], and a [`Chooser`] tells from the first of
//! them which column is which. Corpora, gold files and `rewrite` all go through these two.

mod bars;
mod chooser;
mod delimited;
mod escaped;
mod format;
pub(super) mod headings;
mod json;
mod parquet;
mod reader;
mod row;
mod suspicion;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

pub(super) use self::bars::{Bars, split_bars};
pub(crate) use self::chooser::{Chooser, Kind, Sample, Width};
pub(crate) use self::format::Format;
pub(super) use self::format::{WHOLE_JSON, is_whole_json};
pub(super) use self::json::NO_OBJECT;
pub(crate) use self::reader::TableReader;
pub(crate) use self::row::Row;
pub(crate) use super::decode::Storage;
use super::records::Record;
use super::{Encoding, LinkOrder, Location};
use crate::Result;

pub(super) const MISSING_COLUMN: &str = "a missing column";
pub(super) const EXTRA_COLUMN: &str = "an extra column";

/// Marks a row that belongs to another corpus of the same file.
pub(super) const OTHER_LANGUAGES: &str = "in other languages";
const UNKNOWN_LANGUAGE: &str = "in no known language";
const REPEATED_HEADER: &str = "repeating the header";

/// Which columns hold the source and the pivot sentence.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    pub sentences: [usize; 2],
    pub cut: Cut,
}

/// How a file is cut into columns.
#[derive(Clone, Debug)]
pub(super) enum Cut {
    Bars(Bars),
    Table(Arc<Frame>, Option<RowLanguages>),
}

/// What all the corpora of one table share.
#[derive(Debug)]
pub(super) struct Frame {
    pub format: Format,
    pub names: Vec<String>,
    /// The header and any titles above it.
    pub header_rows: usize,
    pub width: Width,
    /// Whether the texts have a program's markup.
    pub has_messages: bool,
}

/// Picks one corpus from a table whose rows each state their languages.
#[derive(Clone, Debug)]
pub(super) struct RowLanguages {
    columns: Vec<usize>,
    /// For each [`Self::key`] in the file, the languages of the row's two sentences.
    stated: Arc<HashMap<String, [String; 2]>>,
    pub chosen: [String; 2],
}

impl Columns {
    pub fn format(&self) -> &'static str {
        match &self.cut {
            Cut::Bars(_) => "||| bitext",
            Cut::Table(frame, _) => frame.format.name(),
        }
    }

    pub fn has_links(&self) -> bool {
        matches!(self.cut, Cut::Bars(bars) if bars.has_links)
    }

    pub fn order(&self) -> LinkOrder {
        if self.sentences.is_sorted() { LinkOrder::SourceFirst } else { LinkOrder::PivotFirst }
    }

    /// The columns of the sentences and of any codes.
    pub fn needed(&self) -> Vec<usize> {
        match &self.cut {
            Cut::Table(_, Some(languages)) => [&self.sentences[..], &languages.columns].concat(),
            _ => self.sentences.into(),
        }
    }

    /// The rows below the header, unless the file is read by lines.
    pub fn rows(
        &self,
        file: &Location,
        encoding: Option<Encoding>,
        needed: &[usize],
    ) -> Result<Option<TableReader>> {
        let Cut::Table(frame, _) = &self.cut else { return Ok(None) };
        let mut reader = TableReader::open(file, frame.format, encoding, Some(needed))?;
        reader.skip(frame.header_rows)?;
        Ok(Some(reader))
    }

    pub fn has_messages(&self) -> bool {
        matches!(&self.cut, Cut::Table(frame, _) if frame.has_messages)
    }

    /// The pair on a line, or in the `row` that begins there.
    pub fn record<'a>(
        &self,
        line: &'a str,
        row: Option<&'a Row>,
    ) -> Result<Record<'a>, &'static str> {
        match (&self.cut, row) {
            _ if line.trim_start().is_empty() => Ok(Record::without_links([""; 2])),
            (Cut::Bars(bars), _) => bars.record(line, self.order()),
            (Cut::Table(frame, languages), Some(row)) => {
                frame.width.check(row, self.sentences.into_iter().max().unwrap_or(0))?;
                if self.sentences.iter().all(|&at| frame.is_name(at, &row.cell(at))) {
                    return Err(REPEATED_HEADER);
                }
                let order =
                    languages.as_ref().map_or(Ok(LinkOrder::SourceFirst), |it| it.order(row))?;
                Ok(Record::without_links(
                    order.orient(self.sentences).map(|at| one_line(row.cell(at))),
                ))
            }
            (Cut::Table(..), None) => unreachable!("a table is read by rows"),
        }
    }
}

/// Whether a reason to skip a row says that the file is damaged or misread.
pub(super) fn is_fault(reason: &str) -> bool {
    ![OTHER_LANGUAGES, UNKNOWN_LANGUAGE, REPEATED_HEADER].contains(&reason)
}

impl Frame {
    fn is_name(&self, column: usize, cell: &str) -> bool {
        self.names.get(column).is_some_and(|name| !name.is_empty() && name == cell.trim())
    }
}

impl RowLanguages {
    /// One for each two languages that share a row, whichever way round. `languages` reads a
    /// row's cells of the `columns`, joined by tabs.
    pub fn all(
        mut table: TableReader,
        columns: &[usize],
        languages: impl Fn(&str) -> Option<[String; 2]>,
    ) -> Result<Vec<Self>> {
        let mut stated = HashMap::new();
        for row in table.rows() {
            let key = Self::key(columns, &row?);
            if !stated.contains_key(&key) {
                stated.extend(languages(&key).map(|pair| (key, pair)));
            }
        }
        let stated = Arc::new(stated);
        let pairs = stated.values().sorted().unique_by(|[a, b]| (a.min(b), a.max(b)));
        let choose = |pair: &[String; 2]| Self {
            columns: columns.to_vec(),
            stated: stated.clone(),
            chosen: pair.clone(),
        };
        Ok(pairs.map(choose).collect())
    }

    fn key(columns: &[usize], row: &Row) -> String {
        let mut key = String::with_capacity(32);
        key.extend(Itertools::intersperse(columns.iter().map(|&at| row.cell(at)), "\t".into()));
        key
    }

    fn order(&self, row: &Row) -> Result<LinkOrder, &'static str> {
        match self.stated.get(&Self::key(&self.columns, row)) {
            Some(stated) if *stated == self.chosen => Ok(LinkOrder::SourceFirst),
            Some(stated) if stated.iter().rev().eq(&self.chosen) => Ok(LinkOrder::PivotFirst),
            Some(_) => Err(OTHER_LANGUAGES),
            None => Err(UNKNOWN_LANGUAGE),
        }
    }
}

fn one_line(cell: Cow<'_, str>) -> Cow<'_, str> {
    match memchr::memchr2(b'\n', b'\r', cell.as_bytes()) {
        Some(_) => cell.replace("\r\n", " ").replace(['\n', '\r'], " ").into(),
        None => cell,
    }
}
