//! An answer as TSV or JSON, for `query` and `dump` alike.

use std::io::Write;

use itertools::Itertools;
use serde::Serialize;

use crate::query::{Explanation, Paraphrase};

/// The pivots that one line of text names. JSON has them all.
const NAMED_PIVOTS: usize = 5;

/// How answers are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerFormat {
    /// Aligned columns, for people.
    Table,
    /// A row for each paraphrase: phrase, paraphrase, score and probability.
    Tsv,
    /// One object on one line for each phrase.
    Json,
}

impl AnswerFormat {
    /// Appends the answer for one phrase.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>, phrase: &str, paraphrases: &[Paraphrase]) {
        match self {
            Self::Table => super::table::write(out, phrase, paraphrases),
            Self::Tsv => write_tsv(out, phrase, paraphrases),
            Self::Json => write_json(out, &Object { phrase, paraphrases, error: None }),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Object<'a> {
    pub phrase: &'a str,
    pub paraphrases: &'a [Paraphrase],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<&'a str>,
}

/// Appends `object` as one line.
pub(crate) fn write_json(out: &mut Vec<u8>, object: &impl Serialize) {
    serde_json::to_writer(&mut *out, object).expect("plain data can always be written to memory");
    out.push(b'\n');
}

fn write_tsv(out: &mut Vec<u8>, phrase: &str, paraphrases: &[Paraphrase]) {
    let mut number = zmij::Buffer::new();
    for paraphrase in paraphrases {
        write_cell(out, phrase);
        out.push(b'\t');
        write_cell(out, &paraphrase.text);
        for value in [paraphrase.score, paraphrase.probability] {
            out.push(b'\t');
            out.extend_from_slice(number.format(value).as_bytes());
        }
        for line in paraphrase.explanation.iter().flat_map(|explanation| summary(explanation)) {
            out.push(b'\t');
            write_cell(out, &line);
        }
        out.push(b'\n');
    }
}

/// TSV has no quoting, so whatever could end a cell or a row becomes a space.
#[inline]
fn write_cell(out: &mut Vec<u8>, text: &str) {
    // Unlike `all`, a fold has no early exit, and so is vectorised.
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
        return out.extend_from_slice(text.as_bytes());
    }
    let _ = write!(out, "{}", text.split(breaks_cell).format(" "));
}

/// Whether some reader would end a cell or a row at `c`, or a terminal obey it.
pub(crate) fn breaks_cell(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

/// A cell for the pivots and one for the reasons, or one for each line of evidence.
fn summary(explanation: &Explanation) -> impl Iterator<Item = String> {
    let cells = [pivot_lines(explanation).join("; "), explanation.reasons.join("; ")];
    cells.into_iter().filter(|cell| !cell.is_empty()).chain(explanation.evidence.iter().cloned())
}

/// The weightiest pivots, a line each, and one for the rest.
pub(super) fn pivot_lines(explanation: &Explanation) -> impl Iterator<Item = String> {
    let (named, rest) = explanation.pivots.split_at(explanation.pivots.len().min(NAMED_PIVOTS));
    let named = named.iter().map(|pivot| {
        format!(
            "{:.0}% {}:{} ({} with the phrase, {} with this, {} in all)",
            100.0 * pivot.share,
            pivot.language,
            pivot.text,
            pivot.phrase_count,
            pivot.paraphrase_count,
            pivot.total
        )
    });
    let share: f32 = rest.iter().map(|pivot| pivot.share).sum();
    named.chain((!rest.is_empty()).then(|| format!("{:.0}% {} more", 100.0 * share, rest.len())))
}
