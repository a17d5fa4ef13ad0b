//! What the formats have in common.

use crate::export::AnswerFormat;
use crate::index::graph::PhraseId;
use crate::lang::Interner;
use crate::query::Paraphrase;
use crate::store::Checked;

/// A phrase and the rows that it is to be written with.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub id: PhraseId,
    pub text: &'a str,
    pub paraphrases: &'a [Paraphrase],
}

/// Writes one format. Each task has its own, which reuses its memory between rows.
pub(super) trait Layout {
    /// Whether the format can hold this phrase. One that it can't is not even ranked.
    fn takes(&mut self, _phrase: &str) -> bool {
        true
    }

    /// Appends the entry of the phrase that it has just taken, and returns how many paraphrases it kept.
    fn write(&mut self, out: &mut Vec<u8>, entry: Entry) -> Checked<usize>;
}

impl Layout for AnswerFormat {
    fn write(&mut self, out: &mut Vec<u8>, entry: Entry) -> Checked<usize> {
        Self::write(*self, out, entry.text, entry.paraphrases);
        Ok(entry.paraphrases.len())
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

/// Finds the rows of an entry that a reader could not tell from an earlier one.
#[derive(Default)]
pub(super) struct Repeats {
    texts: Interner,
    /// For each text, the last phrase whose entry had it.
    entries: Vec<Option<PhraseId>>,
}

impl Repeats {
    /// Whether `text` is new to the entry of `phrase`.
    pub fn is_new(&mut self, phrase: PhraseId, text: &str) -> bool {
        let number = self.texts.intern(text) as usize;
        self.entries.resize(self.texts.len(), None);
        self.entries[number].replace(phrase) != Some(phrase)
    }
}
