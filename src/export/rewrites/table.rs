//! Columns of a table, rewritten with every other byte left as it was.

use std::io::Write;

use itertools::Itertools;

use super::output::{LineObject, REWRITES_PER_TASK, RewriteFormat, RewriteReport};
use crate::corpus::LineReader;
use crate::corpus::columns::{Chooser, Format, Row, Storage, TableReader, Width};
use crate::export::text::write_json;
use crate::parallel::try_map_in_order;
use crate::rewrite::{Rewrite, RewriteOptions, Rewriter};
use crate::{Error, Index, Result};

/// The most names of columns that an error lists.
const MAX_NAMES_SHOWN: usize = 20;

/// What is to be rewritten in a table, and how the table is written.
struct Plan {
    /// Their numbers and names.
    columns: Vec<(usize, String)>,
    width: Width,
    table: Format,
    storage: Storage,
    output: RewriteFormat,
}

pub(in crate::export) fn rewrite_columns(
    index: &Index,
    table: LineReader,
    columns: &[String],
    options: &RewriteOptions,
    format: RewriteFormat,
    mut out: impl Write + Send,
) -> Result<RewriteReport> {
    let is_header = |chooser: &Chooser| is_header(chooser, columns);
    let mut reader = TableReader::new(table, Some(Format::CSV), &is_header)?;
    let sample = reader.sample()?;
    let chooser = sample.chooser(&is_header);
    let found: Vec<_> = columns
        .iter()
        .map(|name| match find(&chooser, name) {
            Ok(column) => Ok((column, name.clone())),
            Err(problem) => Err(Error::input(reader.path(), None, problem)),
        })
        .try_collect()?;
    let plan = Plan {
        columns: found.into_iter().unique_by(|&(column, _)| column).collect(),
        width: chooser.width(),
        table: reader.format(),
        storage: reader.storage(),
        output: format,
    };

    // Options that are out of range must fail before anything is written.
    index.rewriter(options)?;
    let header: Vec<Row> = reader.rows().take(chooser.header_rows()).try_collect()?;
    if format == RewriteFormat::Text {
        let mut bytes = plan.storage.mark().into_owned();
        header.iter().for_each(|row| plan.copy(row, &mut bytes));
        out.write_all(&bytes).and_then(|()| out.flush()).map_err(Error::Output)?;
    }
    let rows_per_task = REWRITES_PER_TASK.div_ceil(options.count);
    let mut report = RewriteReport::default();
    try_map_in_order(
        reader.rows().batching(|rows| {
            let task: Result<Vec<Row>> = rows.take(rows_per_task).collect();
            Some(task).filter(|task| !task.as_ref().is_ok_and(Vec::is_empty))
        }),
        || index.rewriter(options),
        |rewriter, rows| {
            index.while_unchanged(|| {
                let (mut output, mut report) = (Vec::new(), RewriteReport::default());
                for row in rows? {
                    report.add(plan.rewrite(rewriter, &row, &mut output)?);
                }
                Ok((output, report))
            })
        },
        |(output, part)| {
            report.add(part);
            out.write_all(&output).and_then(|()| out.flush()).map_err(Error::Output)
        },
    )?;
    Ok(report)
}

/// A header has one of the `wanted` names. Where columns go by number, it only looks like one.
fn is_header(chooser: &Chooser, wanted: &[String]) -> bool {
    let (numbers, names): (Vec<_>, Vec<_>) =
        wanted.iter().map(String::as_str).partition(|it| number(it).is_some());
    let is_title =
        |column: usize| chooser.names().get(column).is_some_and(|name| !name.contains(' '));
    // A title above the table may be a column's name too.
    let is_whole = chooser.names().len() > 1 || chooser.has_one_column();
    match names.is_empty() {
        true => chooser.header_rows() == 1 && numbers.into_iter().filter_map(number).all(is_title),
        false => is_whole && chooser.named(names).is_some(),
    }
}

fn number(name: &str) -> Option<usize> {
    name.parse::<usize>().ok()?.checked_sub(1)
}

/// The column with this name or number. The error is the problem.
fn find(chooser: &Chooser, name: &str) -> Result<usize, String> {
    let numbered = || number(name).filter(|&column| chooser.columns().contains(&column));
    chooser.named([name]).or_else(numbered).ok_or_else(|| {
        let names = chooser.first_row().iter().take(MAX_NAMES_SHOWN).map(|name| format!("\"{name:.40}\"")).join(", ");
        format!("there is no column \"{name}\"; the table begins with {names}. Give a name, or a number from 1")
    })
}

impl Plan {
    /// Appends the output for one row, and returns the report of that row alone.
    fn rewrite(
        &self,
        rewriter: &mut Rewriter,
        row: &Row,
        out: &mut Vec<u8>,
    ) -> Result<RewriteReport> {
        let mut report = RewriteReport::default();
        let last = self.columns.iter().map(|&(column, _)| column).max().unwrap_or(0);
        let error = if str::from_utf8(&row.bytes).is_err() {
            report.first_not_utf8 = Some(row.line);
            Some("the row is not UTF-8")
        } else if !row.is_blank() && self.width.check(row, last).is_err() {
            report.first_bad_row = Some(row.line);
            Some("the row does not have the table's columns")
        } else {
            None
        };

        let mut cells = Vec::new();
        for (column, name) in &self.columns {
            let sentence = row.cell(*column);
            // A list in JSON is no sentence.
            let is_text = self.table != Format::JsonLines || row.is_quoted(*column);
            let is_tried = is_text && error.is_none();
            let mut rewrites = if is_tried { rewriter.rewrite(&sentence)? } else { Vec::new() };
            if self.output == RewriteFormat::Json {
                let object = LineObject::new(row.line, &sentence, &rewrites, error);
                write_json(out, &object.in_column(name));
            } else {
                rewrites.retain(|rewrite| self.storage.encode(rewrite.text.as_bytes()).is_some());
            }
            report.count(sentence.as_bytes(), &rewrites, is_tried && rewriter.has_held_back());
            cells.extend((!rewrites.is_empty()).then_some((*column, rewrites)));
        }
        if self.output == RewriteFormat::Text {
            cells.sort_by_key(|&(column, _)| row.span(column).start);
            self.write(row, &cells, out);
        }
        Ok(report)
    }

    /// Appends `row` once for each rewrite. `cells` has the rewrites of columns, from left to right.
    fn write(&self, row: &Row, cells: &[(usize, Vec<Rewrite>)], out: &mut Vec<u8>) {
        let Some(count) = cells.iter().map(|(_, rewrites)| rewrites.len()).max() else {
            return self.copy(row, out);
        };
        for at in 0..count {
            let (mut bytes, mut copied) = (Vec::new(), 0);
            for (column, rewrite) in
                cells.iter().filter_map(|(column, all)| Some((*column, all.get(at)?)))
            {
                bytes.extend_from_slice(&row.bytes[copied..row.span(column).start]);
                bytes.extend(self.table.write_cell(row, column, &rewrite.text).bytes());
                copied = row.span(column).end;
            }
            bytes.extend_from_slice(&row.bytes[copied..]);
            // The last row of a file may lack its line end.
            bytes.extend((at + 1 < count && !bytes.ends_with(b"\n")).then_some(b'\n'));
            self.append(&bytes, out);
        }
    }

    fn copy(&self, row: &Row, out: &mut Vec<u8>) {
        self.append(&row.bytes, out);
    }

    /// Only what could not be decoded cannot be encoded, and that becomes `?`.
    fn append(&self, utf8: &[u8], out: &mut Vec<u8>) {
        match self.storage.encode(utf8) {
            Some(bytes) => out.extend_from_slice(&bytes),
            None => {
                for character in String::from_utf8_lossy(utf8).split_inclusive(|_| true) {
                    out.extend_from_slice(
                        self.storage.encode(character.as_bytes()).as_deref().unwrap_or(b"?"),
                    );
                }
            }
        }
    }
}
