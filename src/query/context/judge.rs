//! How likely each candidate is to be right in a place of a sentence.

use super::company::Company;
use super::fluency::Fluency;
use super::rivals::compare;
use super::wider::Wider;
use super::{Signals, Slot};
use crate::index::Index;
use crate::index::graph::{NeighbourProfile, Phrase, PhraseId};
use crate::index::words::{Meaning, Word};
use crate::lang::WordId;
use crate::rank::{Ranked, Shortlists, chance, compare_wording, flag, log_odds};
use crate::store::Checked;

/// The surprise of a word that the corpus lacks.
const UNKNOWN_SURPRISE: f32 = 2.5;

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
    /// `None` if the index knows nothing of sentences.
    pub(super) signals: Option<Signals>,
    /// Equal for candidates that are forms of one another.
    pub(super) family: u64,
}

impl Fit {
    /// Whether the language model has never seen the candidate after the word before the place.
    pub fn is_new_after_its_neighbour(&self) -> bool {
        // Without a language model every bond is 0.
        self.signals.is_some_and(|signals| signals.seen_left == 0.0 && signals.left_bond != 0.0)
    }
}

/// Judges one place at a time, reusing its memory. Each thread has its own.
pub(crate) struct Judge<'a> {
    index: &'a Index,
    shortlists: Shortlists<'a>,
    neighbours: NeighbourProfile<'a>,
    phrase_words: Vec<Word>,
    candidate_words: Vec<Word>,
    /// For each fit.
    meanings: Vec<Meaning<'a>>,
}

/// What is known of one place.
struct Evidence<'a, 's> {
    phrase: Phrase<'a>,
    meaning: Meaning<'a>,
    fluency: Option<Fluency<'s>>,
    company: Option<Company<'s>>,
    wider: Wider<'a>,
    /// The signals that are the same for every candidate.
    shared: Signals,
}

impl<'a> Judge<'a> {
    pub fn new(index: &'a Index) -> Self {
        let (neighbours, phrase_words, candidate_words, meanings) = Default::default();
        Self {
            index,
            shortlists: Shortlists::new(index.tables()),
            neighbours,
            phrase_words,
            candidate_words,
            meanings,
        }
    }

    /// Replaces the contents of `fits` with one for each of the first `rows` of the list of
    /// `phrase`, which stands in `slot`.
    pub fn judge(
        &mut self,
        slot: &Slot,
        phrase: PhraseId,
        rows: &[Ranked],
        fits: &mut Vec<Fit>,
    ) -> Checked<()> {
        fits.clear();
        self.meanings.clear();
        let mut evidence = self.gather(slot, phrase)?;
        for &row in rows {
            fits.push(self.measure(slot, &mut evidence, row)?);
        }
        compare(fits, &self.meanings);
        for Fit { signals, score, .. } in fits {
            if let Some(signals) = signals {
                *score = chance(signals.alone + signals.log_odds());
            }
        }
        Ok(())
    }

    fn gather<'s>(&mut self, slot: &'s Slot<'s>, phrase: PhraseId) -> Checked<Evidence<'a, 's>>
    where
        'a: 's,
    {
        let Index { graph, words, language_model, .. } = self.index;
        let phrase = graph.phrases.get(phrase)?;
        words.traits.of(phrase.words, &mut self.phrase_words)?;
        self.neighbours.load(phrase.details(|_, _| {})?);
        // The edge of the sentence is no surprise.
        let surprise = |neighbour: Option<&Option<WordId>>| match neighbour {
            Some(Some(id)) => words.traits.get(*id).map(|word| word.surprise()),
            Some(None) => Ok(UNKNOWN_SURPRISE),
            None => Ok(0.0),
        };
        let shared = Signals {
            in_sentence: 1.0,
            occurrences: phrase.count()?.ln(),
            ambiguity: ambiguity(phrase)?,
            long_phrase: flag(self.phrase_words.len() > 1),
            left_rarity: surprise(slot.before().last())?,
            right_rarity: surprise(slot.after().first())?,
            ..Signals::default()
        };
        let fluency = language_model.as_ref().map(|it| Fluency::new(it, slot, phrase.words));
        let company = words.topics.as_ref().map(|it| Company::new(it, slot, phrase.words));
        Ok(Evidence {
            phrase,
            meaning: words.sketches.of(&self.phrase_words)?,
            fluency: fluency.transpose()?,
            company: company.transpose()?,
            wider: Wider::new(&mut self.shortlists, slot, phrase.words)?,
            shared,
        })
    }

    /// The fit with its signals as they are measured, and its score as it is out of context.
    fn measure(&mut self, slot: &Slot, evidence: &mut Evidence, row: Ranked) -> Checked<Fit> {
        let candidate = self.index.graph.phrases.get(row.phrase)?;
        let mut signals = self.measure_pair(evidence, candidate, row)?;
        let words = candidate.words;
        let forms = { words }.next().map_or(Ok(Vec::new()), |first| slot.forms_before(first))?;
        let mut word_before = forms.first().copied();
        if let Some(fluency) = &mut evidence.fluency {
            let mut best = fluency.read(word_before, words)?;
            for &form in forms.iter().skip(1) {
                let reading = fluency.read(Some(form), words)?;
                if reading.gain > best.gain {
                    (best, word_before) = (reading, Some(form));
                }
            }
            fluency.measure(best, &mut signals);
        }
        let linked = word_before.map_or(Ok(None), |form| self.index.vocabulary.find_usual(form))?;
        if let Some(company) = &evidence.company {
            company.measure(words, linked, &mut signals)?;
        }
        evidence.wider.measure(words, linked, &mut signals);
        Ok(Fit {
            row,
            score: row.score,
            gain: signals.fluency,
            word_before,
            is_guess: forms.len() > 1,
            signals: (evidence.fluency.is_some() || evidence.company.is_some()).then_some(signals),
            family: Word::family(&self.candidate_words),
        })
    }

    /// The signals that don't depend on the sentence. They say how much those that do matter.
    fn measure_pair(
        &mut self,
        evidence: &Evidence,
        candidate: Phrase,
        row: Ranked,
    ) -> Checked<Signals> {
        let Index { words, .. } = self.index;
        words.traits.of(candidate.words, &mut self.candidate_words)?;
        let wording = compare_wording(&words.traits, &self.phrase_words, &self.candidate_words);
        let rarest = words
            .topics
            .as_ref()
            .zip(WordId::rarest(evidence.phrase.words).zip(WordId::rarest(candidate.words)));
        let likeness = self.neighbours.compare(candidate.details(|_, _| {})?);
        let meaning = words.sketches.of(&self.candidate_words)?;
        let close_meaning = evidence.meaning.cosine(&meaning);
        self.meanings.push(meaning);
        let probability = { row.probability }.ln();
        Ok(Signals {
            alone: log_odds(row.score),
            probability,
            reverse_probability: probability + evidence.shared.occurrences
                - candidate.count()?.ln(),
            candidate_ambiguity: ambiguity(candidate)?,
            phrase_rarity: wording.core_rarity,
            new_rarity: wording.candidate_rarity,
            long_candidate: wording.several_words,
            close_meaning,
            close_neighbours: likeness.cosines[0].min(likeness.cosines[1]),
            close_content: likeness.content,
            company_covered: likeness.covered,
            changed_edges: wording.changed_edges(),
            changed_function_words: wording.function_lost + wording.function_added,
            changed_inflection: wording.other_inflection,
            co_occurring: rarest.map_or(Ok(0.0), |(it, (a, b))| it.associates.between(a, b))?,
            ..evidence.shared
        })
    }
}

fn ambiguity(phrase: Phrase) -> Checked<f32> {
    Ok((phrase.translations.max(1) as f32 / phrase.count()?.max(1.0)).ln())
}
