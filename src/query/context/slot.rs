//! A place in a sentence.

use std::ops::Range;

use super::Sentence;
use super::linking::Linking;
use crate::index::Index;
use crate::lang::WordId;
use crate::store::Checked;

/// Some tokens of a sentence, ready to be replaced.
pub(crate) struct Slot<'a> {
    pub(super) index: &'a Index,
    pub(super) sentence: &'a Sentence,
    pub(super) span: Range<usize>,
    /// The rules for the word before, if its form depends on what follows.
    pub(super) linking: Option<Linking>,
}

impl<'a> Slot<'a> {
    pub fn new(index: &'a Index, sentence: &'a Sentence, span: Range<usize>) -> Self {
        let before = span.start.checked_sub(1).filter(|_| !span.is_empty());
        let language = &index.base_language;
        let linking = before.and_then(|at| Linking::of(language, sentence.tokens.get(at).text));
        Self { index, sentence, span, linking }
    }

    /// The words before it. `None` is one that the corpus lacks.
    pub(super) fn before(&self) -> &'a [Option<WordId>] {
        &self.sentence.ids[..self.span.start]
    }

    /// The words after it.
    pub(super) fn after(&self) -> &'a [Option<WordId>] {
        &self.sentence.ids[self.span.end..]
    }

    /// The forms that the word before may have to take if `first` comes to follow it.
    pub(super) fn forms_before(&self, first: WordId) -> Checked<Vec<&'static str>> {
        let Some(linking) = self.linking else { return Ok(Vec::new()) };
        let [word, old] = [1, 0].map(|back| self.sentence.tokens.get(self.span.start - back).text);
        Ok(linking.forms(word, old, self.index.vocabulary.word(first)?).collect())
    }
}
