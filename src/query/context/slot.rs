//! How well each candidate fits a place in a sentence.

use std::iter::zip;
use std::ops::Range;

use super::Sentence;
use super::company::Company;
use super::fluency::Fluency;
use super::linking::Linking;
use super::signals::Signals;
use super::weights::WEIGHTS;
use crate::index::Index;
use crate::paraphrase::Ranked;
use crate::store::Checked;

/// The rows that relative signals are measured from, so that no score depends on `--top`.
pub(crate) const LEADERS: usize = 8;

/// A small corpus can't make a tie strong, though its few ties are all that tell senses apart. So
/// there the best candidate's sense is raised by up to this much, and the others' in proportion.
const SMALL_CORPUS_BOOST: f32 = 7.0;

/// The boost is halved for a corpus whose commonest word occurs this often.
const SMALL_CORPUS_COUNT: f32 = 2000.0;

/// Added to the best candidate's sense, so that a faint tie gets little of the boost.
const DOUBT: f32 = 0.25;

/// A candidate in its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    /// As it is out of context.
    pub row: Ranked,
    /// Its score here.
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
    company: Option<Company<'a>>,
}

impl<'a> Slot<'a> {
    pub fn new(index: &'a Index, sentence: &'a Sentence, span: Range<usize>) -> Checked<Self> {
        let before = span.start.checked_sub(1).filter(|_| !span.is_empty());
        let language = &index.base_language;
        let linking = before.and_then(|at| Linking::of(language, sentence.tokens.get(at).text));
        let fluency = |model| {
            Fluency::new(model, &index.vocabulary, sentence, span.clone(), linking.is_some())
        };
        let company = |topics| Company::new(topics, sentence, span.clone());
        Ok(Self {
            fluency: index.language_model.as_ref().map(fluency).transpose()?,
            company: index.topics.as_ref().map(company).transpose()?,
            index,
            sentence,
            span,
            linking,
        })
    }

    /// Replaces the contents of `fits` with one for each of the first `rows` of the phrase's list.
    pub fn judge(&mut self, rows: &[Ranked], fits: &mut Vec<Fit>) -> Checked<()> {
        fits.clear();
        for &row in rows {
            fits.push(self.measure(row)?);
        }
        let leaders = ..fits.len().min(LEADERS);
        if self.company.is_some() {
            let size = self.index.vocabulary.count(0)? as f32 / SMALL_CORPUS_COUNT;
            let best = fits[leaders].iter().map(|fit| fit.signals.sense).fold(0.0, f32::max);
            for Fit { signals: Signals { sense, .. }, .. } in fits.iter_mut() {
                *sense += SMALL_CORPUS_BOOST / (1.0 + size) * sense.min(best) / (best + DOUBT);
            }
        }

        let total = fits[leaders].iter().map(|fit| fit.score).sum::<f32>().max(f32::MIN_POSITIVE);
        let mut means = Signals::default();
        for Fit { signals, score, .. } in &mut fits[leaders] {
            zip(means.relative(), signals.relative())
                .for_each(|(mean, value)| *mean += *value * *score / total);
        }
        for Fit { signals, score, .. } in fits {
            zip(signals.relative(), means.relative()).for_each(|(value, mean)| *value -= *mean);
            let raised = *score * signals.dot(&WEIGHTS).exp();
            *score = raised / (raised + (1.0 - *score));
        }
        Ok(())
    }

    /// The fit with its signals as they are measured, and its score as it is out of context.
    fn measure(&mut self, row: Ranked) -> Checked<Fit> {
        let Index { graph, vocabulary, .. } = self.index;
        let candidate = graph.phrase(row.phrase)?.words;
        let mut forms = Vec::new();
        if let (Some(linking), Some(first)) = (self.linking, { candidate }.next()) {
            let [word, old] =
                [1, 0].map(|back| self.sentence.tokens.get(self.span.start - back).text);
            forms.extend(linking.forms(word, old, vocabulary.word(first)?));
        }
        let (mut signals, mut word_before) = (Signals::default(), forms.first().copied());
        if let Some(fluency) = &mut self.fluency {
            signals.commonness = fluency.load(candidate)?;
            signals.brevity = if self.span.len() > 1 { signals.commonness } else { 0.0 };
            signals.fluency = fluency.gain(word_before)?;
            for &form in forms.iter().skip(1) {
                let gain = fluency.gain(Some(form))?;
                if gain > signals.fluency {
                    (signals.fluency, word_before) = (gain, Some(form));
                }
            }
        }
        if let Some(company) = &self.company {
            let linked = word_before.map_or(Ok(None), |form| vocabulary.find_usual(form))?;
            company.measure(candidate, linked, &mut signals)?;
        }
        let (score, gain, is_guess) = (row.score, signals.fluency, forms.len() > 1);
        Ok(Fit { row, score, gain, word_before, is_guess, signals })
    }
}
