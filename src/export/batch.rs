//! Many queries, a line each, answered in order on all cores.

use std::borrow::Cow;
use std::io::Write;

use itertools::Itertools;

use super::answers::{AnswerFormat, Object};
use super::lines::{Line, answer_lines, phrases_per_task};
use super::text::write_json;
use crate::corpus::{LINE_TOO_LONG, LineReader, Part};
use crate::{Error, Index, Query, QueryOptions, Result, Searcher};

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

pub(super) fn answer_batch(
    index: &Index,
    queries: LineReader,
    options: &QueryOptions,
    format: AnswerFormat,
    out: impl Write + Send,
    mut on_bad_query: impl FnMut(BadQuery) + Send,
) -> Result<()> {
    answer_lines(
        index,
        queries,
        phrases_per_task(options.top).min(MAX_LINES_PER_TASK),
        || index.searcher(options),
        |searcher, lines, out| answer(searcher, lines, format, out),
        |bad| bad.into_iter().for_each(&mut on_bad_query),
        out,
    )
}

/// Appends the answers to `lines`, and returns those that are bad.
fn answer(
    searcher: &mut Searcher,
    lines: &[Line],
    format: AnswerFormat,
    out: &mut Vec<u8>,
) -> Result<Vec<BadQuery>> {
    let lines = lines.iter().filter(|line| line.part != Part::LaterPiece).collect_vec();
    let texts = lines.iter().map(|line| decode(line)).collect_vec();
    let queries = texts.iter().map(|(text, _)| parse(text)).collect_vec();
    let mut bad = Vec::new();
    searcher.query_each(&queries, |at, answer| {
        let phrase = queries[at].phrase;
        match texts[at].1.map_or(answer, |problem| Err(Error::Request(problem.into()))) {
            Ok(paraphrases) => format.write(out, phrase, paraphrases),
            Err(Error::Request(problem) | Error::Unsupported(problem)) => {
                if format == AnswerFormat::Json {
                    write_json(out, &Object { phrase, paraphrases: &[], error: Some(&problem) });
                }
                bad.push(BadQuery { line: lines[at].number, problem });
            }
            Err(error) => return Err(error),
        }
        Ok(())
    })?;
    Ok(bad)
}

/// A line's text, and what is wrong with it, if anything.
fn decode<'a>(line: &Line<'a>) -> (Cow<'a, str>, Option<&'static str>) {
    const NOT_UTF8: &str = "the line is not UTF-8; name its encoding with `encoding`";
    if line.part != Part::Whole {
        return ("".into(), Some(LINE_TOO_LONG));
    }
    let text = String::from_utf8_lossy(line.bytes);
    let problem = matches!(text, Cow::Owned(_)).then_some(NOT_UTF8);
    (text, problem)
}

fn parse(line: &str) -> Query<'_> {
    let (phrase, sentence) = line.split_once('\t').unwrap_or((line, ""));
    Query { sentence: Some(sentence).filter(|it| !it.trim().is_empty()), ..Query::new(phrase) }
}
