//! An answer as a table, for people.

use std::io::Write;

use unicode_width::UnicodeWidthStr;

use super::rows::{breaks_cell, pivot_lines};
use crate::query::{Explanation, Paraphrase};

/// The width that explanations are wrapped to.
const COLUMNS: usize = 80;

/// The phrase heads the column of its paraphrases, which are indented.
pub(super) fn write(out: &mut Vec<u8>, phrase: &str, paraphrases: &[Paraphrase]) {
    let phrase = printable(phrase.trim());
    let width = paraphrases
        .iter()
        .map(|paraphrase| paraphrase.text.width() + 2)
        .fold(phrase.width(), usize::max);
    let padded = |text: &str| format!("{text}{}", " ".repeat(width.saturating_sub(text.width())));
    let mut lines = vec![format!("{}  {:>6}  probability  relation", padded(&phrase), "score")];
    for Paraphrase { text, score, probability, relation, explanation, .. } in paraphrases {
        let text = padded(&format!("  {text}"));
        lines.push(format!("{text}  {score:6.3}  {probability:11.4}  {relation}"));
        lines.extend(explanation.iter().flat_map(|explanation| details(explanation)));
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
    let reasons = explanation.reasons.iter().map(|reason| format!("- {reason}"));
    let lines = pivot_lines(explanation).chain(reasons).chain(explanation.evidence.iter().cloned());
    let wrap = |line: String| textwrap::fill(&printable(&line), &layout);
    lines.map(wrap).flat_map(|text| text.lines().map(String::from).collect::<Vec<_>>()).collect()
}

/// Corpus text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(breaks_cell, " ")
}
