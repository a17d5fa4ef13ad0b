//! Probabilities of words in context, read from the stored tables in place.

use std::iter;
use std::ops::{AddAssign, Range};

use super::layout::{Context, Slot};
use super::{LanguageModel, MAX_ORDER, Word};
use crate::lang::{Tokens, Vocabulary};
use crate::store::{Checked, Damaged};

/// All that a model remembers of the words so far.
#[derive(Clone, Copy)]
pub(crate) struct State {
    /// For the last word, the last two words, and so on.
    contexts: [Context; MAX_ORDER - 1],
}

impl State {
    /// Before any word, and not at the start of a sentence.
    pub const EMPTY: Self = Self { contexts: [Context::UNSEEN; MAX_ORDER - 1] };
}

/// What a model says of one word in its place.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub probability: f64,
    /// Its probability out of context.
    pub alone: f64,
    /// How many of the words before it the model has seen it after.
    pub seen_after: usize,
}

impl LanguageModel {
    /// The state after the first `words` of a sentence. Only the last few are looked up.
    pub fn state_after(&self, words: &[Word]) -> Checked<State> {
        let mut state = State::EMPTY;
        let forgotten = (words.len() + 2).saturating_sub(self.order());
        for &word in iter::once(&Word::BEGIN).chain(words).skip(forgotten) {
            self.advance(&mut state, word)?;
        }
        Ok(state)
    }

    /// Returns the probability of `word` in `state`, and moves the state past it.
    #[inline]
    pub fn advance(&self, state: &mut State, word: Word) -> Checked<f64> {
        Ok(self.step(state, word)?.probability)
    }

    #[inline]
    fn step(&self, state: &mut State, word: Word) -> Checked<Step> {
        let Slot { weight, context: mut next, .. } = self.unigrams.get(word.index())?;
        let alone = f64::from(weight);
        let (mut probability, mut seen_after) = (alone, 0);
        for (words_before, (slots, context)) in
            (1..).zip(iter::zip(&self.ngrams, &mut state.contexts))
        {
            // The n-gram that was found an order below is this order's context for the next word.
            let context = std::mem::replace(context, next);
            let Slot { weight, context: found, .. } = slots.find(context, word)?;
            next = found;
            // A trained model interpolates. An imported one backs off only for what it lacks.
            let replaced = self.is_imported() && weight > 0.0;
            let backoff = if replaced { 0.0 } else { context.backoff };
            probability = f64::from(weight) + f64::from(backoff) * probability;
            if weight > 0.0 {
                seen_after = words_before;
            }
        }
        // No sound model gives anything else, and callers rely on a finite logarithm.
        let is_sound = probability > 0.0 && probability.is_finite();
        is_sound.then_some(Step { probability, alone, seen_after }).ok_or(Damaged)
    }

    /// Prepares to score replacements for `sentence[span]`. The sentence has no boundary words.
    pub fn substitution(&self, sentence: &[Word], span: Range<usize>) -> Checked<Substitution<'_>> {
        let mut substitution = Substitution {
            model: self,
            before: self.state_after(&sentence[..span.start])?,
            after: [Word::END; MAX_ORDER - 1],
            after_len: (sentence.len() - span.end + 1).min(self.order() - 1),
            original: 0.0,
        };
        iter::zip(&mut substitution.after, &sentence[span.end..])
            .for_each(|(to, from)| *to = *from);
        substitution.original = substitution.gain(sentence[span].iter().copied(), drop)?;
        Ok(substitution)
    }

    /// Scores a whole sentence, its end included. `index` is the index's vocabulary.
    pub fn likelihood(&self, index: &Vocabulary, tokens: &Tokens) -> Checked<Likelihood> {
        let sentence = self.sentence_as_written(index, tokens)?;
        let mut state = self.state_after(&[])?;
        let mut sum = Likelihood::default();
        for &word in sentence.iter().chain(&[Word::END]) {
            let log_probability = self.advance(&mut state, word)?.ln();
            sum.tokens += 1;
            sum.log_probability += log_probability;
            if word == Word::UNKNOWN {
                sum.unknown_tokens += 1;
            } else {
                sum.known_log_probability += log_probability;
            }
        }
        Ok(sum)
    }
}

/// A place in a sentence, with the words around it that a replacement would affect.
pub(crate) struct Substitution<'a> {
    model: &'a LanguageModel,
    before: State,
    after: [Word; MAX_ORDER - 1],
    after_len: usize,
    original: f64,
}

impl Substitution<'_> {
    /// How much the natural logarithm of the sentence's probability rises with `replacement`.
    /// It visits the step of each word of that, and of each word after it that is affected.
    ///
    /// An unknown word counts as no likelier than the rarest known one. Some toolkits give `<unk>`
    /// the mass of all unknown words together, and any nonsense would then be an improvement.
    pub fn gain(
        &self,
        replacement: impl IntoIterator<Item = Word>,
        mut visit: impl FnMut(Step),
    ) -> Checked<f64> {
        let mut state = self.before;
        let mut sum = 0.0;
        for word in replacement.into_iter().chain(self.after[..self.after_len].iter().copied()) {
            let step = self.model.step(&mut state, word)?;
            let ceiling = if word == Word::UNKNOWN { self.model.rarest } else { f64::MAX };
            sum += step.probability.min(ceiling).ln();
            visit(step);
        }
        Ok(sum - self.original)
    }
}

/// How well a model predicts some sentences. Those of several texts can be added.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Likelihood {
    /// Words and sentence ends.
    pub tokens: u64,
    /// The words that the model lacks.
    pub unknown_tokens: u64,
    log_probability: f64,
    known_log_probability: f64,
}

impl Likelihood {
    /// Over all tokens; NaN if there are none.
    pub fn perplexity(&self) -> f64 {
        (-self.log_probability / self.tokens as f64).exp()
    }

    /// Over the tokens that the model knows.
    pub fn perplexity_without_unknown(&self) -> f64 {
        (-self.known_log_probability / (self.tokens - self.unknown_tokens) as f64).exp()
    }
}

impl AddAssign for Likelihood {
    fn add_assign(&mut self, other: Self) {
        self.tokens += other.tokens;
        self.unknown_tokens += other.unknown_tokens;
        self.log_probability += other.log_probability;
        self.known_log_probability += other.known_log_probability;
    }
}
