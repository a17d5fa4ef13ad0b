//! Files of what people have judged, each recognised by its content.

use std::path::PathBuf;

use super::judged::{JudgedSheet, Verdicts};
use super::table::{Row, Table};
use crate::corpus::LineReader;
use crate::{Error, Result};

/// Names that a header may give the column of substitutes.
const SUBSTITUTES: [&str; 5] = ["gold", "substitutes", "synonyms", "paraphrases", "answers"];

const LAYOUTS: &str = "expected tab-separated columns: phrase, context and substitutes \
     joined by `;`; or phrase and substitutes; or phrase, paraphrase and rating";

/// People's judgments, in one of three tab-separated layouts:
///
/// - `phrase`, `context`, `gold`: substitutes joined by `;`. The context may be empty or left out.
/// - `phrase`, `paraphrase`, `rating`: pairs with a number that is higher for a better pair.
/// - A sheet from [`Index::write_sheet`](crate::Index::write_sheet), filled in.
///
/// The first two need no header.
#[derive(Debug)]
pub struct Gold {
    pub(super) path: PathBuf,
    pub(super) judgments: Judgments,
}

#[derive(Debug)]
pub(super) enum Judgments {
    Substitutes(Vec<Item>),
    Ratings(Vec<RatedPair>),
    Sheet(JudgedSheet),
}

/// A phrase with the substitutes that people gave it.
#[derive(Debug)]
pub(super) struct Item {
    pub line: u64,
    pub phrase: String,
    /// May be empty.
    pub context: String,
    pub substitutes: Vec<String>,
}

#[derive(Debug)]
pub(super) struct RatedPair {
    pub phrase: String,
    pub paraphrase: String,
    pub rating: f64,
}

impl Gold {
    /// Reads a whole file.
    ///
    /// # Errors
    ///
    /// If it has none of the layouts, or a row departs from the first.
    pub fn read(reader: LineReader) -> Result<Self> {
        Self::from_table(Table::read(reader)?)
    }

    /// The counts of the verdicts, if the file is a sheet. They need no index.
    pub fn verdicts(&self) -> Option<Verdicts> {
        match &self.judgments {
            Judgments::Sheet(sheet) => Some(sheet.verdicts()),
            _ => None,
        }
    }

    /// Takes the verdicts that this sheet lacks from the rows of `other` with the same id. A file
    /// of another kind stays as it is.
    ///
    /// # Errors
    ///
    /// If `other` is not a sheet.
    pub fn fill_from(&mut self, other: &Self) -> Result<()> {
        let Judgments::Sheet(judged) = &other.judgments else {
            return Err(Error::input(&other.path, None, "--verdicts takes a judged sheet"));
        };
        if let Judgments::Sheet(sheet) = &mut self.judgments {
            sheet.fill_from(judged);
        }
        Ok(())
    }

    pub(super) fn from_table(table: Table) -> Result<Self> {
        if let Some(sheet) = JudgedSheet::from_table(&table)? {
            return Ok(Self { path: table.path, judgments: Judgments::Sheet(sheet) });
        }
        let first = &table.rows[0];
        let width = first.cells.len();
        if !matches!(width, 2 | 3) {
            return Err(table.error(first, format!("{LAYOUTS}; this row has {width}")));
        }
        let names_substitutes =
            SUBSTITUTES.iter().any(|name| table.column(name) == Some(width - 1));
        let rated = table.rows.iter().filter(|row| rating(row).is_some()).count();
        let is_rated = table.column("rating") == Some(2)
            || !names_substitutes && 2 * rated >= table.rows.len();
        let has_header = if is_rated { rating(first).is_none() } else { names_substitutes };
        let rows = &table.rows[usize::from(has_header)..];
        if rows.is_empty() {
            return Err(Error::input(&table.path, None, "the file has a header and no rows"));
        }
        if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
            let found = row.cells.len();
            let problem = format!(
                "the first row has {width} tab-separated columns, and this one has {found}"
            );
            return Err(table.error(row, problem));
        }
        let judgments = if is_rated {
            Judgments::Ratings(
                rows.iter().map(|row| rated_pair(&table, row)).collect::<Result<_>>()?,
            )
        } else {
            Judgments::Substitutes(rows.iter().map(item).collect())
        };
        Ok(Self { path: table.path, judgments })
    }
}

/// Some spreadsheets save a decimal comma.
fn rating(row: &Row) -> Option<f64> {
    row.cell(2).replace(',', ".").parse().ok().filter(|rating: &f64| rating.is_finite())
}

fn rated_pair(table: &Table, row: &Row) -> Result<RatedPair> {
    let not_a_number = || table.error(row, format!("the rating {:?} is not a number", row.cell(2)));
    let rating = rating(row).ok_or_else(not_a_number)?;
    Ok(RatedPair { phrase: row.cell(0).into(), paraphrase: row.cell(1).into(), rating })
}

fn item(row: &Row) -> Item {
    let last = row.cells.len() - 1;
    // A spreadsheet may have quoted the cell for its semicolons.
    let substitutes = row.cell(last).trim_matches('"').split(';');
    Item {
        line: row.line,
        phrase: row.cell(0).into(),
        context: if last == 2 { row.cell(1).into() } else { String::new() },
        substitutes: substitutes.map(String::from).collect(),
    }
}
