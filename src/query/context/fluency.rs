//! The language model's view of a place in a sentence.

use std::ops::Range;

use super::Sentence;
use crate::graph::Code;
use crate::lm::{LanguageModel, State, Substitution, Word};
use crate::store::Checked;
use crate::text::Vocabulary;

pub(super) struct Fluency<'a> {
    model: &'a LanguageModel,
    vocabulary: &'a Vocabulary,
    /// Of the place, together with the word before if that may change.
    substitution: Substitution<'a>,
    linked_word: Option<Word>,
    candidate: Vec<Word>,
}

impl<'a> Fluency<'a> {
    pub fn new(
        model: &'a LanguageModel,
        vocabulary: &'a Vocabulary,
        sentence: &Sentence,
        span: Range<usize>,
        is_linked: bool,
    ) -> Checked<Self> {
        let (words, start) = (&sentence.model_words, span.start - usize::from(is_linked));
        Ok(Self {
            model,
            vocabulary,
            substitution: model.substitution(words, start..span.end)?,
            linked_word: is_linked.then(|| words[start]),
            candidate: Vec::new(),
        })
    }

    /// Turns to a candidate, and returns the logarithm of its probability out of context.
    pub fn load(&mut self, candidate: Code) -> Checked<f32> {
        let (mut state, mut probability) = (State::EMPTY, 0.0);
        self.candidate.clear();
        for id in candidate {
            let word = self.model.word(self.vocabulary, id)?;
            probability += self.model.advance(&mut state, word)?.ln();
            self.candidate.push(word);
        }
        Ok(probability as f32)
    }

    /// How much the candidate raises the logarithm of the sentence's probability, if the word
    /// before takes this `form`.
    pub fn gain(&self, form: Option<&str>) -> Checked<f32> {
        let mut changed = Vec::new();
        for word in form.iter().flat_map(|form| form.split(' ')) {
            let id = self.vocabulary.find_usual(word)?;
            changed.push(id.map_or(Ok(Word::UNKNOWN), |id| self.model.word(self.vocabulary, id))?);
        }
        let before = if form.is_some() { &changed } else { self.linked_word.as_slice() };
        Ok(self.substitution.gain(before.iter().chain(&self.candidate).copied())? as f32)
    }
}
