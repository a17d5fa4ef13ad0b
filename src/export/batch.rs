//! Many queries, a line each, answered in order on all cores.

use std::io::Write;

use itertools::Itertools;

use super::AnswerFormat;
use super::rows::{Object, write_json};
use crate::corpus::{LineBlock, LineReader};
use crate::index::Index;
use crate::parallel::map_in_order;
use crate::query::{QueryOptions, Searcher};
use crate::{Error, Result};

const LINES_PER_TASK: usize = 512;

/// The most rows that one task should have to hold.
const ROWS_PER_TASK: usize = 1 << 16;

/// A line of a batch that could not be answered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BadQuery {
    /// Its number, from 1.
    pub line: u64,
    /// What is wrong with it.
    pub problem: String,
}

/// A line's number and text, and whether that is what its bytes said.
type Line = (u64, String, bool);

impl Index {
    /// Answers each line of `queries`, which is a phrase, or a phrase, a tab and its sentence.
    ///
    /// Answers are flushed as their lines arrive. A bad line gets an empty answer and goes to
    /// `on_bad_query`, and the rest carry on.
    pub fn answer_batch(
        &self,
        mut queries: LineReader,
        options: &QueryOptions,
        format: AnswerFormat,
        mut out: impl Write + Send,
        mut on_bad_query: impl FnMut(BadQuery) + Send,
    ) -> Result<()> {
        self.searcher(options)?;
        let lines_per_task = (ROWS_PER_TASK / options.top).clamp(16, LINES_PER_TASK);
        let blocks = std::iter::from_fn(|| queries.next_block().transpose());
        map_in_order(
            blocks.map_ok(|block| split(&block, lines_per_task)).flatten_ok(),
            || self.searcher(options).expect("the options were checked above"),
            |searcher, lines| {
                let (mut answers, mut bad_queries) = (Vec::new(), Vec::new());
                for (line, text, is_utf8) in lines? {
                    let problem = answer_line(searcher, &text, is_utf8, format, &mut answers)?;
                    bad_queries.extend(problem.map(|problem| BadQuery { line, problem }));
                }
                Ok((answers, bad_queries))
            },
            |(answers, bad_queries)| {
                bad_queries.into_iter().for_each(&mut on_bad_query);
                out.write_all(&answers).and_then(|()| out.flush()).map_err(Error::Output)
            },
        )
    }
}

fn split(block: &LineBlock, size: usize) -> Vec<Vec<Line>> {
    let lines = block.lines().map(|(number, line)| match line {
        Ok(text) => (number, text.to_owned(), true),
        Err(bytes) => (number, String::from_utf8_lossy(bytes).into_owned(), false),
    });
    lines.chunks(size).into_iter().map(Iterator::collect).collect()
}

/// Appends the answer to one line, and returns what is wrong with the line, if anything.
fn answer_line(
    searcher: &mut Searcher,
    line: &str,
    is_utf8: bool,
    format: AnswerFormat,
    out: &mut Vec<u8>,
) -> Result<Option<String>> {
    let (phrase, sentence) = line.split_once('\t').unwrap_or((line, ""));
    let answer = if !is_utf8 {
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
            return Ok(Some(problem));
        }
        Err(error) => return Err(error),
    }
    Ok(None)
}
