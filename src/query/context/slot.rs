//! How well a candidate fits a place in a sentence.

use std::ops::Range;

use super::Sentence;
use super::linking::Linking;
use super::signals::Signals;
use crate::index::Index;
use crate::lm::{self, LanguageModel, State, Substitution};
use crate::paraphrase::Ranked;
use crate::store::Checked;

/// A candidate in its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    /// The chance that people accept it there.
    pub score: f32,
    /// How much the logarithm of the sentence's probability rises. 0 without a language model.
    pub gain: f32,
    /// What the word before the place turns into, if it changes.
    pub word_before: Option<&'static str>,
    /// Whether that took a guess, as between "le" and "la".
    pub is_guess: bool,
    pub(super) signals: Signals,
}

/// Some tokens of a sentence, ready to be replaced.
pub(crate) struct Slot<'a> {
    pub(super) index: &'a Index,
    pub(super) sentence: &'a Sentence,
    pub(super) span: Range<usize>,
    /// The rules for the word before, if its form depends on what follows.
    linking: Option<Linking>,
    fluency: Option<Fluency<'a>>,
}

/// The language model's view of a slot.
struct Fluency<'a> {
    model: &'a LanguageModel,
    /// Of the slot, together with the word before if that may change.
    substitution: Substitution<'a>,
    linked_word: Option<lm::Word>,
    /// The logarithm of the probability of the slot's own words, out of context.
    alone: f32,
    before: State,
    left: f32,
}

impl<'a> Slot<'a> {
    pub fn new(index: &'a Index, sentence: &'a Sentence, span: Range<usize>) -> Checked<Self> {
        let before = span.start.checked_sub(1).filter(|_| !span.is_empty());
        let linking = before
            .and_then(|at| Linking::of(&index.manifest().language, sentence.tokens.get(at).text));
        let fluency = |model: &'a LanguageModel| {
            let (words, linked) = (&sentence.model_words, before.filter(|_| linking.is_some()));
            let start = linked.unwrap_or(span.start);
            let before = model.state_after(&words[..start])?;
            Ok(Fluency {
                model,
                substitution: model.substitution(words, start..span.end)?,
                linked_word: linked.map(|at| words[at]),
                alone: log_probability(model, State::EMPTY, &words[span.clone()])?,
                before,
                left: log_probability(model, before, &words[start..span.end])?,
            })
        };
        let fluency = index.language_model.as_ref().map(fluency).transpose()?;
        Ok(Self { index, sentence, span, linking, fluency })
    }

    /// Judges a row of the list for the slot's phrase.
    pub fn fit(&self, row: Ranked) -> Checked<Fit> {
        let Index { graph, vocabulary, .. } = self.index;
        let candidate = graph.phrase(row.phrase)?.words;
        let mut forms = Vec::new();
        if let (Some(linking), Some(first)) = (self.linking, { candidate }.next()) {
            let [word, old] =
                [1, 0].map(|back| self.sentence.tokens.get(self.span.start - back).text);
            forms.extend(linking.forms(word, old, vocabulary.word(first)?));
        }
        let (mut signals, mut word_before) = (Signals::default(), forms.first().copied());
        if let Some(fluency) = &self.fluency {
            let model = fluency.model;
            let words: Vec<_> =
                candidate.map(|id| model.word(vocabulary, id)).collect::<Checked<_>>()?;
            let mut whole: Vec<_> =
                fluency.linked_word.into_iter().chain(words.iter().copied()).collect();
            let mut gain = if forms.is_empty() {
                fluency.substitution.gain(whole.iter().copied())?
            } else {
                f64::MIN
            };
            for &form in &forms {
                let mut with = Vec::new();
                for word in form.split(' ') {
                    with.push(
                        vocabulary
                            .find_usual(word)?
                            .map_or(Ok(lm::Word::UNKNOWN), |id| model.word(vocabulary, id))?,
                    );
                }
                with.extend(&words);
                let other = fluency.substitution.gain(with.iter().copied())?;
                if other > gain {
                    (gain, word_before, whole) = (other, Some(form), with);
                }
            }
            signals.in_sentence = 1.0;
            signals.fluency = gain as f32;
            signals.left = log_probability(model, fluency.before, &whole)? - fluency.left;
            signals.commonness = log_probability(model, State::EMPTY, &words)? - fluency.alone;
        }
        let odds = signals.effect().exp();
        let score = row.score * odds / (row.score * odds + (1.0 - row.score));
        Ok(Fit { score, gain: signals.fluency, word_before, is_guess: forms.len() > 1, signals })
    }
}

fn log_probability(model: &LanguageModel, mut state: State, words: &[lm::Word]) -> Checked<f32> {
    words.iter().map(|&word| Ok(model.advance(&mut state, word)?.ln() as f32)).sum()
}
