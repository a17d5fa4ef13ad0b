//! A file of pairs that a person has refused.

use std::io::Cursor;

use super::table::{ColumnRole, Table, cell};
use crate::Result;
use crate::corpus::LineReader;
use crate::corpus::columns::Chooser;

/// Reads pairs for [`QueryOptions::rejected`](crate::QueryOptions::rejected).
///
/// Each row has a phrase and a paraphrase, as TSV, CSV or JSON Lines. Further columns are ignored,
/// so rows of a dump will do. A header may name the two `phrase` and `paraphrase`. Blank lines
/// and those that begin with `# ` are passed over, and the file may be empty.
///
/// # Errors
///
/// If a row lacks one of the two.
pub fn read_rejected(lines: LineReader) -> Result<Vec<(String, String)>> {
    // A comment becomes a blank line, so that it tells nothing of the format.
    let (path, mut text) = (lines.path().to_owned(), String::new());
    lines.for_each_line(|_, line| {
        text.extend([if line.starts_with("# ") { "" } else { line }, "\n"]);
        Ok(())
    })?;
    let lines = LineReader::from_reader(path, Cursor::new(text), None)?;
    let table = Table::with_header(lines, |chooser| named_columns(chooser).is_some())?;
    let columns = named_columns(&table.chooser()).unwrap_or([0, 1]);
    let pair = |row| match columns.map(|at| cell(row, at)) {
        [phrase, other] if !phrase.is_empty() && !other.is_empty() => Ok((phrase, other)),
        _ => Err(table.error(row, "expected a phrase, a tab and the paraphrase that is refused")),
    };
    table.rows.iter().map(pair).collect()
}

fn named_columns(chooser: &Chooser) -> Option<[usize; 2]> {
    Some([chooser.named(["phrase"])?, ColumnRole::Paraphrase.column(chooser)?])
}
