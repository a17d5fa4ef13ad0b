//! Files with both sentences on a line: TSV, and `a ||| b [||| links]`.

use std::borrow::Cow;

use itertools::Itertools;
use memchr::memchr_iter;

use super::LinkOrder;
use super::links::LinkText;
use super::records::Record;

pub(super) const MISSING_COLUMN: &str = "a missing column";
const EXTRA_BARS: &str = "an extra `|||`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Tab { is_quoted: bool },
    Bars { with_links: bool },
}

/// Which columns hold the source and the pivot sentence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Columns {
    pub separator: Separator,
    pub sentences: [usize; 2],
    pub header_lines: usize,
}

impl Columns {
    pub fn format(&self) -> &'static str {
        match self.separator {
            Separator::Tab { .. } => "TSV",
            Separator::Bars { .. } => "||| bitext",
        }
    }

    pub fn has_links(&self) -> bool {
        self.separator == Separator::Bars { with_links: true }
    }

    pub fn order(&self) -> LinkOrder {
        if self.sentences.is_sorted() { LinkOrder::SourceFirst } else { LinkOrder::PivotFirst }
    }

    pub fn split<'a>(&self, line: &'a str) -> Result<Record<'a>, &'static str> {
        match self.separator {
            _ if line.trim_start().is_empty() => Ok(Record::without_links([""; 2])),
            Separator::Tab { is_quoted } => {
                let [source, pivot] = self.sentences.map(|column| line.split('\t').nth(column));
                let cells = [source.ok_or(MISSING_COLUMN)?, pivot.ok_or(MISSING_COLUMN)?];
                let text = |cell| if is_quoted { unquote(cell) } else { Cow::from(cell) };
                Ok(Record::without_links(cells.map(text)))
            }
            Separator::Bars { with_links } => {
                let mut columns = split_bars(line);
                let sentences = columns.next_array().ok_or(MISSING_COLUMN)?;
                let mut record = Record::without_links(self.order().orient(sentences));
                if with_links {
                    record.links[0] = LinkText::Pairs(columns.next().ok_or(MISSING_COLUMN)?);
                }
                if columns.all(str::is_empty) { Ok(record) } else { Err(EXTRA_BARS) }
            }
        }
    }
}

/// Splits at each `|||` that stands alone as a word, and trims the columns.
pub(super) fn split_bars(line: &str) -> impl Iterator<Item = &str> {
    let bytes = line.as_bytes();
    let is_edge = |at: usize| matches!(bytes.get(at), None | Some(b' ' | b'\t'));
    let bars = memchr_iter(b'|', bytes).filter(move |&at| {
        is_edge(at.wrapping_sub(1)) && bytes[at..].starts_with(b"|||") && is_edge(at + 3)
    });
    let mut start = 0;
    bars.chain([line.len()])
        .map(move |end| line[std::mem::replace(&mut start, end + 3)..end].trim_matches([' ', '\t']))
}

/// What a spreadsheet has put between quotation marks, with its own marks still doubled.
pub(super) fn inside_quotes(cell: &str) -> Option<&str> {
    let inside = cell.trim().strip_prefix('"')?.strip_suffix('"')?;
    inside.split("\"\"").all(|part| !part.contains('"')).then_some(inside)
}

fn unquote(cell: &str) -> Cow<'_, str> {
    inside_quotes(cell).map_or(cell.into(), |inside| inside.replace("\"\"", "\"").into())
}
