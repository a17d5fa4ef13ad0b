//! Takes a batch of lines apart into sentence pairs, whose links are still text.

use std::borrow::Cow;

use super::LineBlock;
use super::bad_lines::{NOT_UTF8, Tally};
use super::columns::{Columns, OTHER_LANGUAGES, Row, is_fault};
use super::links::{GIZA_RECORD_LINES, LinkText};
use super::units::Unit;
use crate::lang::markup::plain_pair;

/// About a thousand consecutive pairs. Where a batch ends depends on the text alone.
pub(super) enum Batch {
    /// As many records from each file: those with text, then those with links.
    Blocks(Vec<LineBlock>),
    /// The rows of a table, and as many records from each file of links.
    Rows(Vec<Row>, Vec<LineBlock>),
    Units(Vec<Unit>),
}

/// Where in the files a pair's parts are.
pub(super) struct Layout {
    /// Set if the first file has both sentences.
    pub columns: Option<Columns>,
    pub text_is_giza: bool,
    pub links: Vec<LinkSource>,
}

/// A file with links. File 0 has them in a column.
#[derive(Clone, Copy)]
pub(super) struct LinkSource {
    pub file: usize,
    pub is_giza: bool,
}

/// A pair whose links are still text.
pub(super) struct Record<'a> {
    pub sentences: [Cow<'a, str>; 2],
    /// One for each [`LinkSource`].
    pub links: [LinkText<'a>; 2],
}

/// Each record's line and the record, or the reason to skip it.
type Records<'a> = Vec<(u64, Result<Record<'a>, &'static str>)>;

/// A line's number, and its text unless that is invalid UTF-8.
type Line<'a> = (u64, Option<&'a str>);

impl Layout {
    /// Notes bad lines in `tally`.
    pub fn records<'a>(&self, batch: &'a Batch, tally: &mut Tally) -> Records<'a> {
        match batch {
            Batch::Blocks(blocks) => self.split(&[], blocks, tally),
            Batch::Rows(rows, blocks) => self.split(rows, blocks, tally),
            Batch::Units(units) => {
                let record = |unit: &'a Unit| {
                    let sentences = unit.sentences(&mut tally.files[0]);
                    (unit.line, sentences.map(Record::without_links))
                };
                units.iter().map(record).collect()
            }
        }
    }

    /// `rows` are the first file's, if that is a table.
    fn split<'a>(
        &self,
        rows: &'a [Row],
        blocks: &'a [LineBlock],
        tally: &mut Tally,
    ) -> Records<'a> {
        let (mut files, mut bad_lines) = (Vec::<Vec<Line>>::new(), tally.files.iter_mut());
        if !rows.is_empty()
            && let Some(bad_lines) = bad_lines.next()
        {
            let text =
                |row: &'a Row| simdutf8::basic::from_utf8(&row.bytes).map_err(|_| &*row.bytes);
            files.push(
                rows.iter().map(|row| (row.line, bad_lines.admit(row.line, text(row)))).collect(),
            );
        }
        files.extend(blocks.iter().zip(bad_lines).map(|(block, bad_lines)| {
            block.lines().map(|(number, line)| (number, bad_lines.admit(number, line))).collect()
        }));
        let record_lines = if self.text_is_giza { GIZA_RECORD_LINES } else { 1 };
        let first_lines = files[0].iter().step_by(record_lines);
        let numbers = first_lines.map(|(number, _)| number.div_ceil(record_lines as u64));
        let records = numbers
            .enumerate()
            .map(|(at, number)| (number, self.record(&files, rows.get(at), at, tally)));
        records.filter(|(_, record)| !matches!(record, Err(OTHER_LANGUAGES))).collect()
    }

    /// The record at position `at` of a batch.
    fn record<'a>(
        &self,
        files: &[Vec<Line<'a>>],
        row: Option<&'a Row>,
        at: usize,
        tally: &mut Tally,
    ) -> Result<Record<'a>, &'static str> {
        let line = |file: usize, at: usize| files[file][at].1.ok_or(NOT_UTF8);
        // A GIZA++ record is a header, a sentence, and the other sentence with its links.
        let giza_sentence = |file| line(file, at * GIZA_RECORD_LINES + 1);
        let giza_links = |file| line(file, at * GIZA_RECORD_LINES + 2);

        let mut record = match &self.columns {
            Some(columns) => {
                let record = columns.record(line(0, at)?, row);
                if let Err(reason) = record
                    && is_fault(reason)
                {
                    tally.files[0].note(files[0][at].0, reason);
                }
                // Links count the words as they are written.
                match record? {
                    record if columns.has_messages() && self.links.is_empty() => {
                        Record::without_links(plain_pair(record.sentences()))
                    }
                    record => record,
                }
            }
            None if self.text_is_giza => {
                Record::without_links([giza_sentence(0)?, giza_sentence(1)?])
            }
            None => Record::without_links([line(0, at)?, line(1, at)?]),
        };
        for (links, &LinkSource { file, is_giza }) in record.links.iter_mut().zip(&self.links) {
            if is_giza {
                let (sentence, annotated) = (giza_sentence(file)?, giza_links(file)?);
                *links = LinkText::Giza { sentence, annotated };
            } else if file > 0 {
                *links = LinkText::Pairs(line(file, at)?);
            }
        }
        Ok(record)
    }
}

impl<'a> Record<'a> {
    pub fn without_links(sentences: [impl Into<Cow<'a, str>>; 2]) -> Self {
        Self { sentences: sentences.map(Into::into), links: [LinkText::Pairs(""); 2] }
    }

    pub fn sentences(&self) -> [&str; 2] {
        self.sentences.each_ref().map(|sentence| &**sentence)
    }
}
