//! A sheet that a judge has filled in.

use hashbrown::HashMap;
use serde::Serialize;

use super::table::{Table, cell};
use crate::Result;
use crate::corpus::columns::Row;

/// A sheet's header.
pub(super) const COLUMNS: [&str; 7] =
    ["id", "phrase", "paraphrase", "original", "substituted", "meaning", "grammar"];

/// The rows of a sheet, as far as they have been judged.
#[derive(Debug)]
pub(super) struct JudgedSheet {
    rows: Vec<SheetRow>,
}

#[derive(Debug)]
struct SheetRow {
    id: String,
    has_paraphrase: bool,
    /// Whether meaning survives, and whether grammar does.
    verdict: Option<[bool; 2]>,
}

/// What the judge found. The three last counts are of the rows that were judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verdicts {
    /// The rows for which the index had no paraphrase.
    pub unanswered: usize,
    /// The rows with a paraphrase and no verdict yet.
    pub unjudged: usize,
    /// The rows with a verdict.
    pub judged: usize,
    /// Those that keep the meaning.
    pub meaning: usize,
    /// Those that are grammatical.
    pub grammar: usize,
    /// Those that do both.
    pub right: usize,
}

impl JudgedSheet {
    /// `None` if the table's header is not a sheet's. Its columns may have been moved or added to.
    pub fn from_table(table: &Table) -> Result<Option<Self>> {
        let chooser = table.chooser();
        let [id, _, paraphrase, _, _, meaning, grammar] = COLUMNS.map(|name| chooser.named([name]));
        let (Some(meaning), Some(grammar)) = (meaning, grammar) else { return Ok(None) };
        let sheet_row = |row: &Row| {
            let has_paraphrase = paraphrase.is_none_or(|at| !cell(row, at).is_empty());
            let verdict = match [answer(table, row, meaning)?, answer(table, row, grammar)?] {
                [Some(meaning), Some(grammar)] => Some([meaning, grammar]),
                [None, None] => None,
                _ => return Err(table.error(row, "fill in both meaning and grammar, or neither")),
            };
            Ok(SheetRow {
                id: id.map(|at| cell(row, at)).unwrap_or_default(),
                has_paraphrase,
                verdict,
            })
        };
        Ok(Some(Self { rows: table.rows.iter().map(sheet_row).collect::<Result<_>>()? }))
    }

    pub fn fill_from(&mut self, other: &Self) {
        let judged = other.rows.iter().filter(|row| !row.id.is_empty());
        let verdicts: HashMap<_, _> =
            judged.filter_map(|row| Some((&row.id, row.verdict?))).collect();
        for row in &mut self.rows {
            row.verdict = row.verdict.or_else(|| verdicts.get(&row.id).copied());
        }
    }

    pub fn verdicts(&self) -> Verdicts {
        let mut counts = Verdicts::default();
        for row in &self.rows {
            match row.verdict {
                _ if !row.has_paraphrase => counts.unanswered += 1,
                None => counts.unjudged += 1,
                Some([meaning, grammar]) => {
                    counts.judged += 1;
                    counts.meaning += usize::from(meaning);
                    counts.grammar += usize::from(grammar);
                    counts.right += usize::from(meaning && grammar);
                }
            }
        }
        counts
    }
}

fn answer(table: &Table, row: &Row, column: usize) -> Result<Option<bool>> {
    match cell(row, column).to_lowercase().as_str() {
        "" => Ok(None),
        "y" | "yes" | "1" | "true" => Ok(Some(true)),
        "n" | "no" | "0" | "false" => Ok(Some(false)),
        _ => {
            Err(table.error(row, format!("\"{}\" is no verdict; write y or n", cell(row, column))))
        }
    }
}
