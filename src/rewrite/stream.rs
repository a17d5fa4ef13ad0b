//! Many sentences, a line each, rewritten in order on all cores.

use std::io::Write;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::{Edit, Rewrite, RewriteOptions, Rewriter};
use crate::corpus::LineReader;
use crate::parallel::{chunks, map_in_order};
use crate::{Error, Index, Result};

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
        mut sentences: LineReader,
        options: &RewriteOptions,
        format: RewriteFormat,
        mut out: impl Write + Send,
    ) -> Result<RewriteReport> {
        self.rewriter(options)?;
        let blocks = std::iter::from_fn(|| sentences.next_block().transpose()).map_ok(Arc::new);
        let tasks = blocks.map_ok(|block| {
            let parts = chunks(block.line_count(), REWRITES_PER_TASK.div_ceil(options.count));
            parts.map(move |lines| (Arc::clone(&block), lines))
        });
        let mut report = RewriteReport::default();
        map_in_order(
            tasks.flatten_ok(),
            || self.rewriter(options).expect("the options were checked above"),
            |rewriter, task| {
                let ((block, lines), mut done) = (task?, Done::default());
                for (number, line) in block.lines().skip(lines.start).take(lines.len()) {
                    done.add(rewriter, number, line, format)?;
                }
                Ok(done)
            },
            |done| {
                report.sentences += done.report.sentences;
                report.unchanged += done.report.unchanged;
                report.first_not_utf8 = report.first_not_utf8.or(done.report.first_not_utf8);
                out.write_all(&done.output).and_then(|()| out.flush()).map_err(Error::Output)
            },
        )?;
        Ok(report)
    }
}

/// The result of one task.
#[derive(Default)]
struct Done {
    output: Vec<u8>,
    report: RewriteReport,
}

impl Done {
    fn add(
        &mut self,
        rewriter: &mut Rewriter,
        number: u64,
        line: Result<&str, &[u8]>,
        format: RewriteFormat,
    ) -> Result<()> {
        let bytes = line.map_or_else(|bytes| bytes, str::as_bytes);
        let rewrites = line.map_or(Ok(Vec::new()), |sentence| rewriter.rewrite(sentence))?;
        if !bytes.trim_ascii().is_empty() {
            self.report.sentences += 1;
            self.report.unchanged += u64::from(rewrites.is_empty());
        }
        self.report.first_not_utf8 = self.report.first_not_utf8.or(line.err().map(|_| number));

        match format {
            RewriteFormat::Text => {
                let label = if rewriter.count > 1 { format!("{number}\t") } else { String::new() };
                let texts = rewrites.iter().map(|rewrite| rewrite.text.as_bytes());
                for text in texts.chain(rewrites.is_empty().then_some(bytes)) {
                    self.output.extend([label.as_bytes(), text, b"\n"].into_iter().flatten());
                }
            }
            RewriteFormat::Json => {
                let sentence = &String::from_utf8_lossy(bytes);
                let object = LineObject {
                    line: number,
                    sentence,
                    paraphrases: rewrites
                        .iter()
                        .map(|one| RewriteObject::new(sentence, one))
                        .collect(),
                    error: line.is_err().then_some("the line is not UTF-8"),
                };
                serde_json::to_writer(&mut self.output, &object)
                    .map_err(|cause| Error::Output(cause.into()))?;
                self.output.push(b'\n');
            }
        }
        Ok(())
    }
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
