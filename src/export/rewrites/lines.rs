//! Sentences that stand one on each line.

use std::io::Write;

use super::output::{LineObject, REWRITES_PER_TASK, RewriteFormat, RewriteReport};
use crate::corpus::{LINE_TOO_LONG, LineReader, Part};
use crate::export::lines::{Line, answer_lines};
use crate::export::text::write_json;
use crate::rewrite::{RewriteOptions, Rewriter};
use crate::{Index, Result};

pub(in crate::export) fn rewrite_lines(
    index: &Index,
    sentences: LineReader,
    options: &RewriteOptions,
    format: RewriteFormat,
    out: impl Write + Send,
) -> Result<RewriteReport> {
    let mut report = RewriteReport::default();
    answer_lines(
        index,
        sentences,
        REWRITES_PER_TASK.div_ceil(options.count.max(1)),
        || index.rewriter(options),
        |rewriter, lines, out| {
            let reports = lines.iter().map(|&line| rewrite_line(rewriter, line, format, out));
            reports.collect::<Result<Vec<_>>>()
        },
        |reports| reports.into_iter().for_each(|one| report.add(one)),
        out,
    )?;
    Ok(report)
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
            let label =
                if rewriter.options().count > 1 { format!("{number}\t") } else { String::new() };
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
    report.count(bytes, &rewrites, error.is_none() && rewriter.has_held_back());
    Ok(report)
}
