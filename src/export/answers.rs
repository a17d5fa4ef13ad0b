//! An answer as a table, TSV or JSON, for `query` and `dump` alike.

use std::io::Write;

use hashbrown::HashSet;
use itertools::Itertools;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::examples::{example_lines, pivot_names};
use super::text::{printable, write_cell, write_json};
use crate::{Explanation, Paraphrase};

/// The pivots that one line of text names. JSON has them all.
const NAMED_PIVOTS: usize = 5;

/// The width that explanations are wrapped to.
const COLUMNS: usize = 80;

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
            Self::Table => write_table(out, phrase, paraphrases),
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

/// A cell for the pivots and one for the reasons, or one for each line of evidence.
fn summary(explanation: &Explanation) -> impl Iterator<Item = String> {
    let cells = [pivot_lines(explanation).join("; "), explanation.reasons.join("; ")];
    cells.into_iter().filter(|cell| !cell.is_empty()).chain(explanation.evidence.iter().cloned())
}

/// The phrase heads the column of its paraphrases, which are indented.
fn write_table(out: &mut Vec<u8>, phrase: &str, paraphrases: &[Paraphrase]) {
    let phrase = printable(phrase.trim());
    let width = paraphrases
        .iter()
        .map(|paraphrase| paraphrase.text.width() + 2)
        .fold(phrase.width(), usize::max);
    let padded = |text: &str| format!("{text}{}", " ".repeat(width.saturating_sub(text.width())));
    let mut lines = vec![format!("{}  {:>6}  probability  relation", padded(&phrase), "score")];
    let (mut last_sense, mut shown) = (None, HashSet::new());
    for paraphrase in paraphrases.iter().sorted_by_key(|it| it.sense.as_ref().map(|it| it.number)) {
        let Paraphrase { text, score, probability, relation, explanation, sense, .. } = paraphrase;
        if let Some(sense) = sense
            && last_sense.replace(sense.number) != Some(sense.number)
        {
            lines.push(format!("sense {}: {}", sense.number, pivot_names(&sense.pivots)));
        }
        let text = padded(&format!("  {text}"));
        lines.push(format!("{text}  {score:6.3}  {probability:11.4}  {relation}"));
        lines.extend(explanation.iter().flat_map(|explanation| details(explanation)));
        // Paraphrases share the phrase's examples, which are shown once.
        let of_phrase = paraphrase.phrase_examples.iter().filter(|&it| shown.insert(it));
        lines.extend(of_phrase.chain(&paraphrase.examples).flat_map(example_lines));
    }
    if paraphrases.is_empty() {
        lines = vec![phrase, "  (no paraphrase)".into()];
    }
    for line in lines {
        let _ = writeln!(out, "{}", printable(&line));
    }
}

/// The lines under a paraphrase.
fn details(explanation: &Explanation) -> Vec<String> {
    let layout =
        textwrap::Options::new(COLUMNS).initial_indent("      ").subsequent_indent("          ");
    let reasons = explanation.reasons.iter().map(|reason| format!("* {reason}"));
    let lines = pivot_lines(explanation).chain(reasons).chain(explanation.evidence.iter().cloned());
    let wrap = |line: String| textwrap::fill(&printable(&line), &layout);
    lines.map(wrap).flat_map(|text| text.lines().map(String::from).collect::<Vec<_>>()).collect()
}

/// The pivots with the largest shares, a line each, and one for the rest.
fn pivot_lines(explanation: &Explanation) -> impl Iterator<Item = String> {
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
