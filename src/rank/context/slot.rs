//! A place in a sentence.

use std::borrow::Cow;
use std::ops::Range;

use super::linking::Linking;
use super::sentence::Sentence;
use crate::index::graph::PhraseId;
use crate::index::{Lookup, Tables};
use crate::lang::{Occurrence, WordId};
use crate::store::Checked;

/// A phrase of the index in a sentence, ready to be replaced.
pub(crate) struct Slot<'s, 'a> {
    pub tables: &'a Tables,
    pub phrase: PhraseId,
    /// The phrase as it is written, and the text around it.
    pub occurrence: Occurrence<'s>,
    pub sentence: Cow<'s, Sentence>,
    /// The phrase's tokens.
    pub span: Range<usize>,
    /// The rules for the word before, if its form depends on what follows.
    pub(super) linking: Option<Linking>,
}

impl<'s, 'a> Slot<'s, 'a> {
    pub fn new(
        tables: &'a Tables,
        phrase: PhraseId,
        occurrence: Occurrence<'s>,
        sentence: Cow<'s, Sentence>,
        span: Range<usize>,
    ) -> Self {
        let before = span.start.checked_sub(1).filter(|_| !span.is_empty());
        let language = &tables.phrasebook.base_language;
        let linking = before.and_then(|at| Linking::of(language, sentence.tokens.get(at).text));
        Self { tables, phrase, occurrence, sentence, span, linking }
    }

    /// The slot of an `occurrence` of `phrase`. `None` if the index lacks the phrase.
    pub fn find(
        tables: &'a Tables,
        lookup: &mut Lookup,
        phrase: &str,
        occurrence: Occurrence<'s>,
    ) -> Checked<Option<Self>> {
        let mut sentence = Sentence::default();
        let span = sentence.load_around(tables, &occurrence)?;
        let phrase = lookup.find_query(&sentence.in_own_case(tables, span.start, phrase)?)?;
        Ok(phrase.map(|id| Self::new(tables, id, occurrence, Cow::Owned(sentence), span)))
    }

    /// The words before it. `None` is one that the corpus lacks.
    pub(super) fn before(&self) -> &[Option<WordId>] {
        &self.sentence.ids[..self.span.start]
    }

    /// The words after it.
    pub(super) fn after(&self) -> &[Option<WordId>] {
        &self.sentence.ids[self.span.end..]
    }

    /// The forms that the word before may have to take if `first` comes to follow it.
    pub(super) fn forms_before(&self, first: WordId) -> Checked<Vec<&'static str>> {
        let Some(linking) = self.linking else { return Ok(Vec::new()) };
        let [word, old] = [1, 0].map(|back| self.sentence.tokens.get(self.span.start - back).text);
        Ok(linking.forms(word, old, self.tables.vocabulary().word(first)?).collect())
    }
}
