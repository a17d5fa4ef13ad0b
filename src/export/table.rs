//! An answer as a table, for people.

use std::io::Write;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::rows::{breaks_cell, pivot_lines, signal_effects};
use crate::query::Paraphrase;

const SIGNALS_PER_LINE: usize = 4;

/// The phrase heads the column of its paraphrases, which are indented.
pub(super) fn write(out: &mut Vec<u8>, phrase: &str, paraphrases: &[Paraphrase]) {
    let phrase = printable(phrase.trim());
    let width = paraphrases
        .iter()
        .map(|paraphrase| paraphrase.text.width() + 2)
        .fold(phrase.width(), usize::max);
    let padded = |text: &str| format!("{text}{}", " ".repeat(width.saturating_sub(text.width())));
    let mut lines = vec![format!("{}  {:>6}  probability", padded(&phrase), "score")];
    for Paraphrase { text, score, probability, explanation, .. } in paraphrases {
        lines.push(format!("{}  {score:6.3}  {probability:11.4}", padded(&format!("  {text}"))));
        if let Some(explanation) = explanation {
            let signals = signal_effects(explanation).chunks(SIGNALS_PER_LINE);
            let details = pivot_lines(explanation)
                .chain(signals.into_iter().map(|mut line| line.join(", ")))
                .chain(explanation.evidence.iter().cloned());
            lines.extend(details.map(|line| format!("      {line}")));
        }
    }
    if paraphrases.is_empty() {
        lines = vec![phrase, "  (no paraphrase)".into()];
    }
    for line in lines {
        let _ = writeln!(out, "{}", printable(&line));
    }
}

/// Corpus text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(breaks_cell, " ")
}
