//! Files of what people have judged, each recognised by its content.

use std::path::PathBuf;

use itertools::Itertools;

use super::judged::{JudgedSheet, Verdicts};
use super::table::{ColumnRole, Table, cell};
use crate::corpus::LineReader;
use crate::corpus::columns::Row;
use crate::lang::Tokenizer;
use crate::{Error, Index, Result};

const LAYOUTS: &str = "expected tab-separated columns: phrase, context and substitutes \
     joined by `;`; or phrase and substitutes; or phrase, paraphrase and rating. \
     A header with such names allows commas, another order and further columns";

/// People's judgments, as TSV, CSV or JSON Lines in one of three layouts:
///
/// - `phrase`, `context`, `gold`: substitutes joined by `;`. The context may be empty or left out.
/// - `phrase`, `paraphrase`, `rating`: pairs with a number that is higher for a better pair.
/// - A sheet from [`Index::write_sheet`](crate::Index::write_sheet), filled in.
///
/// The first two need no header. With one, columns may be in any order, and there may be more.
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
            return Err(Error::input(
                &other.path,
                None,
                "verdicts can come only from a judged sheet",
            ));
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
        let Some(first) = table.rows.first() else {
            return Err(Error::input(&table.path, None, "the file has a header and no rows"));
        };
        let width = table.chooser().width();
        let layout = GoldColumns::of(&table).ok_or_else(|| {
            table.error(first, format!("{LAYOUTS}; this row has {}", first.filled_width()))
        })?;
        for row in &table.rows {
            width.check(row, layout.last_column()).map_err(|reason| {
                table.error(row, format!("{reason}; the other rows have {} columns", width.filled))
            })?;
        }
        let judgments = match layout {
            GoldColumns::Substitutes { phrase, context, substitutes } => {
                let item = |row: &Row| Item {
                    line: row.line,
                    phrase: cell(row, phrase),
                    context: context.map(|at| cell(row, at)).unwrap_or_default(),
                    substitutes: list(&cell(row, substitutes)),
                };
                Judgments::Substitutes(table.rows.iter().map(item).collect())
            }
            GoldColumns::Ratings { phrase, paraphrase, rating } => {
                // A header with other names than ours shows by its rating.
                let has_header =
                    table.chooser().names().is_empty() && number(first, rating).is_none();
                let pair = |row: &Row| {
                    let problem =
                        || format!("the rating \"{}\" is not a number", cell(row, rating));
                    let rating = number(row, rating).ok_or_else(|| table.error(row, problem()))?;
                    Ok(RatedPair {
                        phrase: cell(row, phrase),
                        paraphrase: cell(row, paraphrase),
                        rating,
                    })
                };
                Judgments::Ratings(
                    table.rows[has_header.into()..].iter().map(pair).collect::<Result<_>>()?,
                )
            }
        };
        Ok(Self { path: table.path, judgments })
    }
}

/// What an answer is compared with gold by: the same for any case, spacing and apostrophe.
pub(super) fn plain_key(index: &Index) -> impl Fn(&str) -> String {
    let tokenizer = Tokenizer::new(&index.manifest().language, false);
    move |text| {
        let mut key = String::new();
        tokenizer.key(text, &mut key);
        key
    }
}

/// Which column is which.
#[derive(Clone, Copy)]
enum GoldColumns {
    Substitutes { phrase: usize, context: Option<usize>, substitutes: usize },
    Ratings { phrase: usize, paraphrase: usize, rating: usize },
}

impl GoldColumns {
    /// By the header's names, and for the rest by position.
    fn of(table: &Table) -> Option<Self> {
        let (chooser, phrase) = (table.chooser(), table.phrase_column());
        // Only a header tells whether the comma or the semicolon of `big,huge;large` separates.
        if chooser.names().is_empty()
            && chooser.has_delimiter(b';')
            && chooser.cells(phrase).any(|it| it.contains(','))
        {
            return None;
        }
        let named = |role: ColumnRole| role.column(&chooser);
        let others = chooser.columns().skip(phrase + 1).collect_vec();
        let is_rating = |&at: &usize| {
            2 * table.rows.iter().filter(|row| number(row, at).is_some()).count()
                >= table.rows.len()
        };
        let (context, paraphrase) = (named(ColumnRole::Context), named(ColumnRole::Paraphrase));
        let layout = match (named(ColumnRole::Substitutes), named(ColumnRole::Rating), &others[..])
        {
            (Some(substitutes), ..) => {
                let between = Some(phrase + 1).filter(|&at| {
                    at + 1 == substitutes && chooser.cells(at).any(|it| it.contains(' '))
                });
                Self::Substitutes { phrase, context: context.or(between), substitutes }
            }
            (_, Some(rating), _) => {
                let paraphrase = paraphrase.or(others.into_iter().find(|&at| at != rating))?;
                Self::Ratings { phrase, paraphrase, rating }
            }
            (.., &[substitutes]) => Self::Substitutes { phrase, context: None, substitutes },
            (.., &[paraphrase, rating]) if is_rating(&rating) => {
                Self::Ratings { phrase, paraphrase, rating }
            }
            (.., &[substitutes, last]) if context == Some(last) => {
                Self::Substitutes { phrase, context, substitutes }
            }
            (.., &[context, substitutes]) => {
                Self::Substitutes { phrase, context: Some(context), substitutes }
            }
            _ => return None,
        };
        layout.columns().into_iter().flatten().all_unique().then_some(layout)
    }

    fn columns(self) -> [Option<usize>; 3] {
        match self {
            Self::Substitutes { phrase, context, substitutes } => {
                [Some(phrase), context, Some(substitutes)]
            }
            Self::Ratings { phrase, paraphrase, rating } => [phrase, paraphrase, rating].map(Some),
        }
    }

    fn last_column(self) -> usize {
        self.columns().into_iter().flatten().max().unwrap_or(0)
    }
}

/// Some spreadsheets save a decimal comma.
fn number(row: &Row, column: usize) -> Option<f64> {
    cell(row, column).replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The items of a JSON list, or of a cell that a spreadsheet may have quoted for its semicolons.
fn list(cell: &str) -> Vec<String> {
    let split = || cell.trim_matches('"').split(';').map(String::from).collect();
    serde_json::from_str(cell).unwrap_or_else(|_| split())
}
