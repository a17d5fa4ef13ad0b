//! Takes a batch of lines apart into sentence pairs, whose links are still text.

use std::borrow::Cow;

use crate::corpus::columns::{Columns, OTHER_LANGUAGES, Row, is_fault};
use crate::corpus::file::fault::NOT_UTF8;
use crate::corpus::file::{BadLines, LineBlock};
use crate::corpus::links::{GIZA_RECORD_LINES, LinkOrder, LinkText};
use crate::corpus::units::Unit;
use crate::lang::markup::plain_pair;

/// About a thousand consecutive pairs. Where a batch ends depends on the text alone.
pub(super) enum Batch {
    /// The rows of any table, and as many records from each other file: text first, then links.
    Lines(Vec<Row>, Vec<LineBlock>),
    Units(Vec<Unit>),
}

/// Where in the files a pair's parts are.
#[derive(Default)]
pub(super) struct Layout {
    /// Set if the first file has both sentences.
    pub columns: Option<Columns>,
    pub text_is_giza: bool,
    /// None, one, or one for each direction.
    pub links: Vec<LinkSource>,
}

/// A file with links. File 0 has them in a column.
#[derive(Clone, Copy)]
pub(super) struct LinkSource {
    pub file: usize,
    pub is_giza: bool,
    pub presumed: Option<LinkOrder>,
}

/// A [`Pair`](super::Pair) whose links are still text.
#[derive(Default)]
pub(super) struct Record<'a> {
    pub sentences: [Cow<'a, str>; 2],
    /// The sentences with their markup, if any was taken out.
    pub written: Option<[Cow<'a, str>; 2]>,
    pub key: Cow<'a, str>,
    /// One for each [`LinkSource`].
    pub links: [Option<LinkText<'a>>; 2],
}

/// A line's number, and its text unless that is invalid UTF-8.
type Line<'a> = (u64, Option<&'a str>);

impl Layout {
    /// Each record's line, and the record or the reason to skip it. `bad_lines` has one for each file.
    pub fn records<'a>(
        &self,
        batch: &'a Batch,
        bad_lines: &mut [BadLines],
    ) -> Vec<(u64, Result<Record<'a>, &'static str>)> {
        let (rows, blocks) = match batch {
            Batch::Lines(rows, blocks) => (rows, blocks),
            Batch::Units(units) => {
                let record = |it: &'a Unit| it.check(&mut bad_lines[0]).map(|()| Record::from(it));
                return units.iter().map(|unit| unit.line).zip(units.iter().map(record)).collect();
            }
        };
        let mut files = Vec::<Vec<Line>>::new();
        if !rows.is_empty() {
            let admit = |row: &'a Row| (row.line, bad_lines[0].admit(row.line, row.text()));
            files.push(rows.iter().map(admit).collect());
        }
        for (block, bad_lines) in blocks.iter().zip(&mut bad_lines[files.len()..]) {
            files.push(block.lines().map(|(at, line)| (at, bad_lines.admit(at, line))).collect());
        }
        let record_lines = if self.text_is_giza { GIZA_RECORD_LINES } else { 1 };
        let records = files[0].iter().step_by(record_lines).enumerate().map(|(at, (line, _))| {
            let record = self.record(&files, rows.get(at), at, &mut bad_lines[0]);
            (line.div_ceil(record_lines as u64), record)
        });
        records.filter(|(_, record)| !matches!(record, Err(OTHER_LANGUAGES))).collect()
    }

    /// The record at position `at` of a batch. `bad_lines` are those of the first file.
    fn record<'a>(
        &self,
        files: &[Vec<Line<'a>>],
        row: Option<&'a Row>,
        at: usize,
        bad_lines: &mut BadLines,
    ) -> Result<Record<'a>, &'static str> {
        let line = |file: usize, at: usize| files[file][at].1.ok_or(NOT_UTF8);
        // A GIZA++ record is a header, a sentence, and the other sentence with its links.
        let giza_sentence = |file| line(file, at * GIZA_RECORD_LINES + 1);
        let giza_links = |file| line(file, at * GIZA_RECORD_LINES + 2);

        let (mut record, mut link_column) = (Record::default(), "");
        if let Some(columns) = &self.columns {
            (record.sentences, link_column) =
                columns.split(line(0, at)?, row).inspect_err(|why| {
                    if is_fault(why) {
                        bad_lines.note(files[0][at].0, why);
                    }
                })?;
            // Links count the words as they are written, so markup stays if there are links.
            if let (Some(key), Some(row), []) = (columns.key_column(), row, &self.links[..]) {
                let plain = plain_pair(record.sentences()).map(Cow::from);
                record.written = Some(std::mem::replace(&mut record.sentences, plain));
                record.key = row.cell(key);
            }
        } else {
            let sentence =
                |file| if self.text_is_giza { giza_sentence(file) } else { line(file, at) };
            record.sentences = [sentence(0)?.into(), sentence(1)?.into()];
        }
        for (links, &LinkSource { file, is_giza, .. }) in record.links.iter_mut().zip(&self.links) {
            *links = Some(match (is_giza, file) {
                (true, _) => {
                    LinkText::Giza { sentence: giza_sentence(file)?, annotated: giza_links(file)? }
                }
                (false, 0) => LinkText::Pairs(link_column),
                (false, _) => LinkText::Pairs(line(file, at)?),
            });
        }
        Ok(record)
    }
}

impl Record<'_> {
    pub fn sentences(&self) -> [&str; 2] {
        self.sentences.each_ref().map(|sentence| &**sentence)
    }
}

impl<'a> From<&'a Unit> for Record<'a> {
    fn from(unit: &'a Unit) -> Self {
        let borrow = |texts: &'a [String; 2]| texts.each_ref().map(Cow::from);
        let (sentences, written) = (borrow(&unit.sentences), unit.written.as_ref().map(borrow));
        Self { sentences, written, key: Cow::from(&unit.key), links: [None; 2] }
    }
}
