//! A place in a sentence.

use std::borrow::Cow;
use std::ops::Range;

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
    /// Whether the form of the word before depends on what follows it.
    pub(super) follows_elision: bool,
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
        let elision = &tables.phrasebook.profile.elision;
        let follows_elision =
            before.is_some_and(|at| elision.applies_to(sentence.tokens.get(at).text));
        Self { tables, phrase, occurrence, sentence, span, follows_elision }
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
        if !self.follows_elision {
            return Ok(Vec::new());
        }
        let elision = &self.tables.phrasebook.profile.elision;
        let [word, old] = [1, 0].map(|back| self.sentence.tokens.get(self.span.start - back).text);
        Ok(elision.forms(word, old, self.tables.vocabulary().word(first)?).collect())
    }
}
