//! Many queries, a line each, answered in order on all cores.

use std::io::Write;

use super::rows::Object;
use super::{AnswerFormat, Line, answer_lines, phrases_per_task, write_json};
use crate::corpus::{LINE_TOO_LONG, LineReader, Part};
use crate::index::Index;
use crate::query::{QueryOptions, Searcher};
use crate::{Error, Result};

/// A line with a sentence takes far longer than its rows suggest.
const MAX_LINES_PER_TASK: usize = 512;

/// A line of a batch that could not be answered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BadQuery {
    /// Its number, from 1.
    pub line: u64,
    /// What is wrong with it.
    pub problem: String,
}

impl Index {
    /// Answers each line of `queries`, which is a phrase, or a phrase, a tab and its sentence.
    ///
    /// Answers are flushed as their lines arrive. A bad line gets an empty answer and goes to
    /// `on_bad_query`, and the rest carry on.
    pub fn answer_batch(
        &self,
        queries: LineReader,
        options: &QueryOptions,
        format: AnswerFormat,
        out: impl Write + Send,
        mut on_bad_query: impl FnMut(BadQuery) + Send,
    ) -> Result<()> {
        answer_lines(
            self,
            queries,
            phrases_per_task(options.top).min(MAX_LINES_PER_TASK),
            || self.searcher(options),
            |searcher, line, out| answer_line(searcher, line, format, out),
            |bad| bad.into_iter().for_each(&mut on_bad_query),
            out,
        )
    }
}

/// Appends the answer to one line, and returns what is wrong with the line, if anything.
fn answer_line(
    searcher: &mut Searcher,
    line: Line,
    format: AnswerFormat,
    out: &mut Vec<u8>,
) -> Result<Option<BadQuery>> {
    let text = match line.part {
        Part::Whole => String::from_utf8_lossy(line.bytes),
        Part::FirstPiece => "".into(),
        Part::LaterPiece => return Ok(None),
    };
    let (phrase, sentence) = text.split_once('\t').unwrap_or((&text, ""));
    let answer = if line.part == Part::FirstPiece {
        Err(Error::Request(LINE_TOO_LONG.into()))
    } else if text.as_bytes() != line.bytes {
        Err(Error::Request(
            "the line is not UTF-8; name the file's encoding with --encoding".into(),
        ))
    } else if sentence.trim().is_empty() {
        searcher.query(phrase)
    } else {
        searcher.query_in_context(phrase, sentence)
    };
    match answer {
        Ok(paraphrases) => format.write(out, phrase, paraphrases),
        Err(Error::Request(problem)) => {
            if format == AnswerFormat::Json {
                write_json(out, &Object { phrase, paraphrases: &[], error: Some(&problem) });
            }
            return Ok(Some(BadQuery { line: line.number, problem }));
        }
        Err(error) => return Err(error),
    }
    Ok(None)
}
