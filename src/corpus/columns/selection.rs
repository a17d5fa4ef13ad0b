//! Picks the sentence pairs of one corpus from a file with columns.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::bars::Bars;
use super::chooser::Width;
use super::format::Format;
use super::reader::TableReader;
use super::row::Row;
use crate::Result;
use crate::corpus::file::{Encoding, Location};
use crate::corpus::links::LinkOrder;

/// Marks a row that belongs to another corpus of the same file.
pub(crate) const OTHER_LANGUAGES: &str = "in other languages";
const UNKNOWN_LANGUAGE: &str = "in no known language";
const REPEATED_HEADER: &str = "repeating the header";

/// Which columns hold the source and the pivot sentence.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub sentences: [usize; 2],
    pub split: Split,
}

/// How a file is split into columns.
#[derive(Clone, Debug)]
pub(crate) enum Split {
    Bars(Bars),
    Table(Arc<Schema>, Option<RowLanguages>),
}

/// What all the corpora of one table share.
#[derive(Debug)]
pub(crate) struct Schema {
    pub format: Format,
    pub names: Vec<String>,
    /// The header and any titles above it.
    pub header_rows: usize,
    pub width: Width,
    /// Set if the rows are a program's messages, whose texts have markup.
    pub key_column: Option<usize>,
}

/// Picks one corpus from a table whose rows each state their languages.
#[derive(Clone, Debug)]
pub(crate) struct RowLanguages {
    columns: Vec<usize>,
    /// For each [`Self::key`] in the file, the languages of the row's two sentences.
    stated: Arc<HashMap<String, [String; 2]>>,
    pub chosen: [String; 2],
}

impl Columns {
    pub fn format(&self) -> &'static str {
        match &self.split {
            Split::Bars(_) => "||| bitext",
            Split::Table(schema, _) => schema.format.name(),
        }
    }

    pub fn has_links(&self) -> bool {
        matches!(self.split, Split::Bars(bars) if bars.has_links)
    }

    pub fn order(&self) -> LinkOrder {
        if self.sentences.is_sorted() { LinkOrder::SourceFirst } else { LinkOrder::PivotFirst }
    }

    /// The columns of the sentences, and of any key and language codes.
    pub fn needed(&self) -> Vec<usize> {
        let codes = match &self.split {
            Split::Table(_, Some(languages)) => &languages.columns[..],
            _ => &[],
        };
        [&self.sentences, self.key_column().as_slice(), codes].concat()
    }

    /// The rows below the header, unless the file is read by lines.
    pub fn rows(
        &self,
        file: &Location,
        encoding: Option<Encoding>,
        needed: &[usize],
    ) -> Result<Option<TableReader>> {
        let Split::Table(schema, _) = &self.split else { return Ok(None) };
        let mut reader = TableReader::open(file, schema.format, encoding, Some(needed))?;
        reader.skip(schema.header_rows)?;
        Ok(Some(reader))
    }

    pub fn key_column(&self) -> Option<usize> {
        if let Split::Table(schema, _) = &self.split { schema.key_column } else { None }
    }

    /// The two sentences and any links on a line, or in the `row` that begins there.
    pub fn split<'a>(
        &self,
        line: &'a str,
        row: Option<&'a Row>,
    ) -> Result<([Cow<'a, str>; 2], &'a str), &'static str> {
        match (&self.split, row) {
            _ if line.trim_start().is_empty() => Ok(Default::default()),
            (Split::Bars(bars), _) => {
                let (sentences, links) = bars.columns(line)?;
                Ok((self.order().orient(sentences).map(Cow::from), links))
            }
            (Split::Table(schema, languages), Some(row)) => {
                schema.width.check(row, self.sentences.into_iter().max().unwrap_or(0))?;
                if self.sentences.iter().all(|&at| schema.is_name(at, &row.cell(at))) {
                    return Err(REPEATED_HEADER);
                }
                let order =
                    languages.as_ref().map_or(Ok(LinkOrder::SourceFirst), |it| it.order(row))?;
                Ok((order.orient(self.sentences).map(|at| one_line(row.cell(at))), ""))
            }
            (Split::Table(..), None) => unreachable!("a table is read by rows"),
        }
    }
}

/// Whether a reason to skip a row says that the file is damaged or misread.
pub(crate) fn is_fault(reason: &str) -> bool {
    ![OTHER_LANGUAGES, UNKNOWN_LANGUAGE, REPEATED_HEADER].contains(&reason)
}

impl Schema {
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
