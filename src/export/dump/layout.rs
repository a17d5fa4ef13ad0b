//! What the formats have in common.

use crate::export::answers::AnswerFormat;
use crate::{Paraphrase, Result};

/// Writes one format. Each thread has its own, which reuses its memory between rows.
pub(super) trait Layout {
    /// Whether the format can hold this phrase. One that it can't is not even ranked.
    fn takes(&mut self, _phrase: &str) -> bool {
        true
    }

    /// Appends the entry of the phrase that it has just taken, and returns how many paraphrases it kept.
    fn write(&mut self, out: &mut Vec<u8>, phrase: &str, rows: &[Paraphrase]) -> Result<usize>;
}

impl Layout for AnswerFormat {
    fn write(&mut self, out: &mut Vec<u8>, phrase: &str, rows: &[Paraphrase]) -> Result<usize> {
        Self::write(*self, out, phrase, rows);
        Ok(rows.len())
    }
}

/// The parts of `text` between whatever some reader takes for a space or a line end.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
}

/// Ends the last word of `text`, if there is one.
#[inline]
pub(super) fn end_word(text: &mut String) {
    if !text.is_empty() && !text.ends_with(' ') {
        text.push(' ');
    }
}
