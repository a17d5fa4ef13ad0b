//! A whole table of judgments or phrases, and what its header calls the columns.

use std::path::PathBuf;

use itertools::Itertools;

use crate::corpus::LineReader;
use crate::corpus::columns::{Chooser, Kind, Row, Sample, TableReader};
use crate::{Error, Result};

/// What a column is for.
#[derive(Clone, Copy)]
pub(super) enum ColumnRole {
    Phrase,
    Context,
    Substitutes,
    Paraphrase,
    Rating,
}

impl ColumnRole {
    /// What a header may call it, the surest first.
    fn names(self) -> &'static str {
        match self {
            Self::Phrase => "phrase target word term query word1",
            Self::Context => "context sentence",
            Self::Substitutes => "gold substitutes synonyms paraphrases answers",
            Self::Paraphrase => "paraphrase substitute candidate synonym word2",
            Self::Rating => "rating score similarity",
        }
    }

    pub fn column(self, chooser: &Chooser) -> Option<usize> {
        chooser.named(self.names().split(' '))
    }
}

pub(super) struct Table {
    pub path: PathBuf,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
    sample: Sample,
    is_header: fn(&Chooser) -> bool,
}

impl Table {
    /// Reads a table of gold or of phrases, which must have a row.
    pub fn read(lines: LineReader) -> Result<Self> {
        let table = Self::with_header(lines, is_header)?;
        if table.rows.is_empty() && table.chooser().header_rows() == 0 {
            return Err(Error::input(&table.path, None, "the file is empty"));
        }
        Ok(table)
    }

    /// Reads a table whose header, if it has one, passes `is_header`.
    pub fn with_header(lines: LineReader, is_header: fn(&Chooser) -> bool) -> Result<Self> {
        let mut reader = TableReader::new(lines, None, &is_header)?;
        let (path, sample) = (reader.path().to_owned(), reader.sample()?);
        let mut rows: Vec<Row> = reader.rows().try_collect()?;
        rows.iter().try_for_each(|row| row.check_text(&path))?;
        rows.drain(..sample.chooser(&is_header).header_rows());
        rows.retain(|row| !row.is_blank());
        Ok(Self { path, rows, sample, is_header })
    }

    pub fn chooser(&self) -> Chooser<'_> {
        self.sample.chooser(&self.is_header)
    }

    /// The column of phrases: by its name, else the first, not counting one of row numbers.
    pub fn phrase_column(&self) -> usize {
        let chooser = self.chooser();
        let is_numbered = || chooser.columns().len() > 2 && chooser.kind(0) == Kind::Data;
        ColumnRole::Phrase.column(&chooser).unwrap_or_else(|| is_numbered().into())
    }

    pub fn error(&self, row: &Row, problem: impl Into<String>) -> Error {
        Error::input(&self.path, Some(row.line), problem)
    }
}

/// Each name could be a phrase too, so it takes two, or one in its usual place.
fn is_header(chooser: &Chooser) -> bool {
    let [phrase, context, substitutes, paraphrase, rating] = [
        ColumnRole::Phrase,
        ColumnRole::Context,
        ColumnRole::Substitutes,
        ColumnRole::Paraphrase,
        ColumnRole::Rating,
    ]
    .map(|role| role.column(chooser));
    let has = |name| chooser.named([name]).is_some();
    let is_gold = substitutes.or(rating).is_some() && phrase.or(context).or(paraphrase).is_some();
    let is_in_place = substitutes.is_some_and(|at| at > 0)
        || rating == Some(2)
        || chooser.named(["phrase"]) == Some(0) && chooser.names().len() > 1;
    is_gold || has("meaning") && has("grammar") || is_in_place && chooser.has_header_on_top()
}

/// The trimmed text of a cell. An editor may have dropped empty cells from the end.
pub(super) fn cell(row: &Row, at: usize) -> String {
    row.cell(at).trim().to_owned()
}
