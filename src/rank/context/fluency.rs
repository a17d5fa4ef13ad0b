//! The language model's view of a slot in a sentence.

use super::signals::Signals;
use super::slot::Slot;
use crate::index::graph::Code;
use crate::index::lm::{LanguageModel, State, Step, Substitution, Word};
use crate::lang::Vocabulary;
use crate::rank::flag;
use crate::store::Checked;

pub(super) struct Fluency<'a> {
    model: &'a LanguageModel,
    vocabulary: &'a Vocabulary,
    /// Of the slot, together with the word before if that may change.
    substitution: Substitution<'a>,
    elidable_word: Option<Word>,
    /// How the phrase itself fits.
    own: Reading,
    words: Vec<Word>,
}

/// How some words fit the slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    /// How much they raise the logarithm of the sentence's probability.
    pub gain: f32,
    /// The logarithm of their probability out of context.
    alone: f32,
    /// For their first word, and the two words after their last: ln of how much likelier each is
    /// here than anywhere.
    bonds: [f32; 3],
    /// For the same: after how many of the words before it each was seen.
    seen_after: [usize; 3],
}

impl<'a> Fluency<'a> {
    pub fn new(model: &'a LanguageModel, slot: &'a Slot, phrase: Code) -> Checked<Self> {
        let is_elidable = slot.follows_elision;
        let (words, start) =
            (&slot.sentence.model_words, slot.span.start - usize::from(is_elidable));
        let mut fluency = Self {
            model,
            vocabulary: slot.tables.vocabulary(),
            substitution: model.substitution(words, start..slot.span.end)?,
            elidable_word: is_elidable.then(|| words[start]),
            own: Reading::default(),
            words: Vec::new(),
        };
        fluency.own = fluency.read(None, phrase)?;
        Ok(fluency)
    }

    /// Puts `candidate` in the slot, after this `form` of the word before.
    pub fn read(&mut self, form: Option<&str>, candidate: Code) -> Checked<Reading> {
        let Self { model, vocabulary, words, .. } = self;
        words.clear();
        words.extend(self.elidable_word.filter(|_| form.is_none()));
        for word in form.iter().flat_map(|form| form.split(' ')) {
            let id = vocabulary.find_usual(word)?;
            words.push(id.map_or(Ok(Word::UNKNOWN), |id| model.word(vocabulary, id))?);
        }
        let (first, mut state, mut reading) = (words.len(), State::EMPTY, Reading::default());
        for id in candidate {
            let word = model.word(vocabulary, id)?;
            reading.alone += model.advance(&mut state, word)?.ln() as f32;
            words.push(word);
        }
        let (watched, mut places) = ([first, words.len(), words.len() + 1], 0..);
        let visit = |step: Step| {
            let place = places.next();
            if let Some(at) = watched.iter().position(|&it| Some(it) == place) {
                reading.bonds[at] =
                    (step.probability / step.alone.max(f64::MIN_POSITIVE)).ln() as f32;
                reading.seen_after[at] = step.seen_after.min(2);
            }
        };
        reading.gain = self.substitution.gain(words.iter().copied(), visit)? as f32;
        Ok(reading)
    }

    /// Fills in its signals.
    pub fn measure(&self, reading: Reading, signals: &mut Signals) {
        let seen = |Reading { seen_after: [first, next, far], .. }| {
            [first as f32, flag(next > 0) + flag(far > 1), flag(next > 1)]
        };
        signals.fluency = reading.gain;
        signals.commonness = reading.alone - self.own.alone;
        signals.brevity = signals.long_phrase * signals.commonness;
        [signals.left_bond, signals.right_bond, signals.far_bond] = reading.bonds;
        [signals.own_left_bond, signals.own_right_bond, signals.own_far_bond] = self.own.bonds;
        [signals.seen_left, signals.seen_right, signals.seen_across] = seen(reading);
        [signals.own_seen_left, signals.own_seen_right, signals.own_seen_across] = seen(self.own);
    }
}
