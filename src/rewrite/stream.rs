//! Many sentences, a line each, rewritten in order on all cores.

use std::io::Write;

use serde::Serialize;

use super::{Edit, Rewrite, RewriteOptions, Rewriter};
use crate::corpus::LineReader;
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
    /// The number of the first that got none because it is not UTF-8.
    pub first_not_utf8: Option<u64>,
}

impl Index {
    /// Rewrites each line of `sentences`. The output is flushed as the lines arrive.
    pub fn rewrite_lines(
        &self,
        sentences: LineReader,
        options: &RewriteOptions,
        format: RewriteFormat,
        out: impl Write + Send,
    ) -> Result<RewriteReport> {
        let mut report = RewriteReport::default();
        answer_lines(
            sentences,
            REWRITES_PER_TASK.div_ceil(options.count.max(1)),
            || self.rewriter(options),
            |rewriter, line, out| rewrite_line(rewriter, line, format, out),
            |one| {
                report.sentences += one.sentences;
                report.unchanged += one.unchanged;
                report.first_not_utf8 = report.first_not_utf8.or(one.first_not_utf8);
            },
            out,
        )?;
        Ok(report)
    }
}

/// Appends the rewrites of one line, and returns the report of that line alone.
fn rewrite_line(
    rewriter: &mut Rewriter,
    Line { number, bytes }: Line,
    format: RewriteFormat,
    out: &mut Vec<u8>,
) -> Result<RewriteReport> {
    let text = str::from_utf8(bytes);
    let rewrites = text.map_or(Ok(Vec::new()), |sentence| rewriter.rewrite(sentence))?;
    match format {
        RewriteFormat::Text => {
            let label = if rewriter.count > 1 { format!("{number}\t") } else { String::new() };
            let texts = rewrites.iter().map(|rewrite| rewrite.text.as_bytes());
            for text in texts.chain(rewrites.is_empty().then_some(bytes)) {
                out.extend([label.as_bytes(), text, b"\n"].into_iter().flatten());
            }
        }
        RewriteFormat::Json => {
            let sentence = &String::from_utf8_lossy(bytes);
            let paraphrases =
                rewrites.iter().map(|one| RewriteObject::new(sentence, one)).collect();
            let error = text.is_err().then_some("the line is not UTF-8");
            write_json(out, &LineObject { line: number, sentence, paraphrases, error });
        }
    }
    let is_sentence = !bytes.trim_ascii().is_empty();
    Ok(RewriteReport {
        sentences: is_sentence.into(),
        unchanged: (is_sentence && rewrites.is_empty()).into(),
        first_not_utf8: text.is_err().then_some(number),
    })
}

#[derive(Serialize)]
struct LineObject<'a> {
    line: u64,
    sentence: &'a str,
    paraphrases: Vec<RewriteObject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct RewriteObject<'a> {
    text: &'a str,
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
        Self { text: &rewrite.text, edits: rewrite.edits.iter().map(edit).collect() }
    }
}
