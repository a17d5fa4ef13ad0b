//! Many sentences, a line each, rewritten in order on all cores.

mod table;

use std::io::Write;

use serde::Serialize;

use super::{Edit, Rewrite, RewriteOptions, Rewriter};
use crate::corpus::{LINE_TOO_LONG, LineReader, Part};
use crate::export::{Line, answer_lines, write_json};
use crate::{Index, Result};

/// The most rewrites that one task makes, unless a single sentence has more.
const REWRITES_PER_TASK: usize = 128;

/// How rewrites are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RewriteFormat {
    /// A line for each rewrite. A sentence without one is copied as it is. If more than one rewrite
    /// was asked for, each line begins with the number of its input line and a tab.
    Text,
    /// One object on one line for each input line, with the edits.
    Json,
}

/// What became of the lines of an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RewriteReport {
    /// The lines that are not blank.
    pub sentences: u64,
    /// Those that got no rewrite.
    pub unchanged: u64,
    /// Those among them whose best rewrite has a score of 0.5 or more, and so was held back.
    pub held_back: u64,
    /// The number of the first that got none because it is not UTF-8.
    pub first_not_utf8: Option<u64>,
    /// The number of the first that got none because it is longer than 1 MiB.
    pub first_too_long: Option<u64>,
    /// The line of the first row of a table that got none because its columns are not the table's.
    pub first_bad_row: Option<u64>,
}

impl RewriteReport {
    /// Counts a sentence, and what `rewriter` has just made of it.
    fn count(&mut self, sentence: &[u8], rewrites: &[Rewrite], rewriter: &mut Rewriter) {
        self.held_back += u64::from(std::mem::take(&mut rewriter.held_back));
        let is_sentence = !sentence.trim_ascii().is_empty();
        self.sentences += u64::from(is_sentence);
        self.unchanged += u64::from(is_sentence && rewrites.is_empty());
    }

    /// Adds the report of later lines.
    fn add(&mut self, later: Self) {
        self.sentences += later.sentences;
        self.unchanged += later.unchanged;
        self.held_back += later.held_back;
        self.first_not_utf8 = self.first_not_utf8.or(later.first_not_utf8);
        self.first_too_long = self.first_too_long.or(later.first_too_long);
        self.first_bad_row = self.first_bad_row.or(later.first_bad_row);
    }
}

impl Index {
    /// Rewrites each line of `sentences`. The output is flushed as the lines arrive.
    ///
    /// For a table, which [`LineReader::table_format`] can tell, use [`Self::rewrite_columns`].
    pub fn rewrite_lines(
        &self,
        sentences: LineReader,
        options: &RewriteOptions,
        format: RewriteFormat,
        out: impl Write + Send,
    ) -> Result<RewriteReport> {
        let mut report = RewriteReport::default();
        answer_lines(
            self,
            sentences,
            REWRITES_PER_TASK.div_ceil(options.count.max(1)),
            || self.rewriter(options),
            |rewriter, line, out| rewrite_line(rewriter, line, format, out),
            |one| report.add(one),
            out,
        )?;
        Ok(report)
    }
}

/// Appends the rewrites of one line, and returns the report of that line alone.
fn rewrite_line(
    rewriter: &mut Rewriter,
    Line { number, bytes, part }: Line,
    format: RewriteFormat,
    out: &mut Vec<u8>,
) -> Result<RewriteReport> {
    let mut report = RewriteReport::default();
    let (rewrites, error) = match (part, str::from_utf8(bytes)) {
        (Part::Whole, Ok(sentence)) => (rewriter.rewrite(sentence)?, None),
        (Part::Whole, Err(_)) => {
            report.first_not_utf8 = Some(number);
            (Vec::new(), Some("the line is not UTF-8"))
        }
        (Part::FirstPiece, _) => {
            report.first_too_long = Some(number);
            (Vec::new(), Some(LINE_TOO_LONG))
        }
        (Part::LaterPiece, _) => {
            out.extend_from_slice(if format == RewriteFormat::Text { bytes } else { &[] });
            return Ok(report);
        }
    };
    match format {
        RewriteFormat::Text => {
            let label = if rewriter.count > 1 { format!("{number}\t") } else { String::new() };
            let end: &[u8] = if part == Part::Whole { b"\n" } else { b"" };
            let texts = rewrites.iter().map(|rewrite| rewrite.text.as_bytes());
            for text in texts.chain(rewrites.is_empty().then_some(bytes)) {
                out.extend([label.as_bytes(), text, end].into_iter().flatten());
            }
        }
        RewriteFormat::Json => {
            let sentence = String::from_utf8_lossy(if part == Part::Whole { bytes } else { &[] });
            write_json(out, &LineObject::new(number, &sentence, &rewrites, error));
        }
    }
    report.count(bytes, &rewrites, rewriter);
    Ok(report)
}

#[derive(Serialize)]
struct LineObject<'a> {
    line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<&'a str>,
    sentence: &'a str,
    paraphrases: Vec<RewriteObject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct RewriteObject<'a> {
    text: &'a str,
    score: f32,
    edits: Vec<EditObject<'a>>,
}

/// Offsets count characters, as most readers of JSON do.
#[derive(Serialize)]
struct EditObject<'a> {
    start: usize,
    end: usize,
    original: &'a str,
    replacement: &'a str,
    score: f32,
}

impl<'a> LineObject<'a> {
    fn new(line: u64, sentence: &'a str, rewrites: &'a [Rewrite], error: Option<&'a str>) -> Self {
        let paraphrases = rewrites.iter().map(|one| RewriteObject::new(sentence, one)).collect();
        Self { line, column: None, sentence, paraphrases, error }
    }
}

impl<'a> RewriteObject<'a> {
    fn new(sentence: &'a str, rewrite: &'a Rewrite) -> Self {
        let (mut byte, mut characters) = (0, 0);
        let mut offset = |next: usize| {
            characters += sentence[std::mem::replace(&mut byte, next)..next].chars().count();
            characters
        };
        let edit = |Edit { span, replacement, score }: &'a Edit| EditObject {
            start: offset(span.start),
            end: offset(span.end),
            original: &sentence[span.clone()],
            replacement,
            score: *score,
        };
        Self {
            text: &rewrite.text,
            score: rewrite.score,
            edits: rewrite.edits.iter().map(edit).collect(),
        }
    }
}
