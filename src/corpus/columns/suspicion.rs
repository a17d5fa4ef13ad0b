//! Tells a table from sentences, for commands that would damage one.

use super::chooser::{Chooser, Kind};
use super::delimited::Dialect;
use super::format::{Format, is_whole_json};
use super::row::Row;
use crate::Result;
use crate::corpus::file::{HEAD_BYTES, LineReader};
use crate::lang::is_listed;

/// One of these, among other single words, makes a line a header.
const USUAL_NAMES: &str = "text sentence label id";

impl LineReader {
    /// The name of the format, such as "CSV", if the input is a table rather than sentences.
    ///
    /// It goes by the input's name and by the lines that have arrived, which stay unread.
    /// Sentences with nothing but numbers beside them are no table.
    pub fn table_format(&mut self) -> Result<Option<&'static str>> {
        let named = Format::of_name(self.path());
        let head = self.peek(0)?;
        let head = &head[..head.len().min(HEAD_BYTES)];
        if is_whole_json(head) {
            return Ok(Some("JSON"));
        }
        let delimited = b",;|".map(|delimiter| Format::Delimited(Dialect::quoted(delimiter)));
        let format = match Format::of(head, named, &has_usual_names) {
            Some(Format::JsonLines) if named.is_none() => {
                Some(Format::JsonLines).filter(|_| share_keys(head))
            }
            Some(format) if format.is_tsv() => {
                Some(format).filter(|&it| has_more_than_sentences(it, head))
            }
            None => delimited
                .into_iter()
                .find(|&it| is_regular(it, head) && has_more_than_sentences(it, head)),
            format => format,
        };
        Ok(format.map(Format::name))
    }
}

fn has_usual_names(chooser: &Chooser) -> bool {
    let names = chooser.names();
    chooser.header_rows() == 1
        && names.len() > 1
        && names.iter().all(|name| !name.contains(' '))
        && names.iter().any(|name| is_listed(USUAL_NAMES, name))
}

/// Whether there are several objects, and all have the first one's first key.
fn share_keys(head: &[u8]) -> bool {
    let sample = Format::JsonLines.sample(head);
    let chooser = sample.chooser(&|_| false);
    chooser.rows() > 1 && chooser.cells(0).count() == chooser.rows()
}

/// Whether a header or a second column has words.
fn has_more_than_sentences(format: Format, head: &[u8]) -> bool {
    let sample = format.sample(head);
    let chooser = sample.chooser(&|_| false);
    let has_words = |&at: &usize| chooser.cells(at).any(|cell| cell.contains(char::is_alphabetic));
    chooser.columns().filter(has_words).count() > 1
}

/// Whether nearly all rows have the same cells, unlike prose, which puts a space after a comma.
fn is_regular(format: Format, head: &[u8]) -> bool {
    let Format::Delimited(dialect) = format else { return false };
    let (rows, sample) = (dialect.rows(head), format.sample(head));
    let chooser = sample.chooser(&|_| false);
    let width = chooser.width().filled;
    let fits = |row: &&Row| {
        row.width() >= width
            && (1..row.width()).all(|at| !row.cell(at).starts_with(' '))
            && chooser.width().check(row, 0).is_ok()
    };
    let is_label = |at| {
        chooser.kind(at) != Kind::Text
            || chooser.cells(at).all(|cell| cell.is_ascii() && !cell.contains(' '))
    };
    let has_names = chooser.first_row().iter().all(|name| name.is_ascii() && !name.contains(' '));
    width > 1
        && chooser.rows() > 1
        && rows.iter().filter(fits).count() * 10 >= chooser.rows() * 9
        && (has_names || chooser.columns().any(is_label))
}
