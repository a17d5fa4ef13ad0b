//! How likely each candidate is to be right in a slot of a sentence.

use super::association::Association;
use super::fit::Fit;
use super::fluency::Fluency;
use super::frames::Frames;
use super::rivals::compare;
use super::signals::Signals;
use super::slot::Slot;
use crate::index::Tables;
use crate::index::graph::{NeighbourProfile, Phrase};
use crate::index::lists::Ranked;
use crate::index::words::{Meaning, Word};
use crate::lang::WordId;
use crate::rank::pair::{PairScorer, Shortlists, compare_wording};
use crate::rank::{chance, flag, log_odds};
use crate::store::Checked;

/// The surprise of a word that the corpus lacks.
const UNKNOWN_SURPRISE: f32 = 2.5;

/// Scores the candidates of one slot at a time, reusing its memory. Each thread has its own.
pub(crate) struct ContextScorer<'a> {
    tables: &'a Tables,
    shortlists: Shortlists<'a>,
    neighbours: NeighbourProfile<'a>,
    phrase_words: Vec<Word>,
    candidate_words: Vec<Word>,
    /// For each fit.
    meanings: Vec<Meaning<'a>>,
}

/// What is known of one slot.
struct SlotEvidence<'a, 's> {
    phrase: Phrase<'a>,
    meaning: Meaning<'a>,
    fluency: Option<Fluency<'s>>,
    association: Option<Association<'s>>,
    frames: Frames<'a>,
    /// The signals that are the same for every candidate.
    shared: Signals,
}

impl<'a> ContextScorer<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let (neighbours, phrase_words, candidate_words, meanings) = Default::default();
        Self {
            tables,
            shortlists: PairScorer::shortlists(tables),
            neighbours,
            phrase_words,
            candidate_words,
            meanings,
        }
    }

    /// A fit for each of the first `rows` of the list of the slot's phrase, down to the score `floor`.
    /// The rows below it are only their rivals.
    pub fn score(&mut self, slot: &Slot, rows: &[Ranked], floor: f32) -> Checked<Vec<Fit>> {
        self.meanings.clear();
        let (mut evidence, mut fits) = (self.gather(slot)?, Vec::with_capacity(rows.len()));
        let wanted = rows.partition_point(|row| row.score >= floor);
        for (at, &row) in rows.iter().enumerate() {
            fits.push(self.measure(slot, &mut evidence, row, at < wanted)?);
        }
        compare(&mut fits, &self.meanings, wanted);
        for Fit { signals, score, .. } in &mut fits {
            if let Some(signals) = signals {
                *score = chance(signals.alone + signals.log_odds());
            }
        }
        Ok(fits)
    }

    fn gather<'s>(&mut self, slot: &'s Slot) -> Checked<SlotEvidence<'a, 's>>
    where
        'a: 's,
    {
        let Tables { graph, words, language_model, .. } = self.tables;
        let phrase = graph.phrases.get(slot.phrase)?;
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
        let association = words.topics.as_ref().map(|it| Association::new(it, slot, phrase.words));
        Ok(SlotEvidence {
            phrase,
            meaning: words.sketches.of(&self.phrase_words)?,
            fluency: fluency.transpose()?,
            association: association.transpose()?,
            frames: Frames::new(&mut self.shortlists, slot, phrase.words)?,
            shared,
        })
    }

    /// The fit with its signals as they are measured, and its score as it is out of context. One
    /// that is not wanted gets only the signals that its rivals are compared with.
    fn measure(
        &mut self,
        slot: &Slot,
        evidence: &mut SlotEvidence,
        row: Ranked,
        is_wanted: bool,
    ) -> Checked<Fit> {
        let candidate @ Phrase { words, .. } = self.tables.graph.phrases.get(row.phrase)?;
        self.tables.words.traits.of(words, &mut self.candidate_words)?;
        let meaning = self.tables.words.sketches.of(&self.candidate_words)?;
        let mut signals = if is_wanted {
            self.measure_pair(evidence, candidate, &meaning, row)?
        } else {
            evidence.shared
        };
        self.meanings.push(meaning);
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
        if let Some(association) = &evidence.association {
            association.measure(words, &mut signals)?;
        }
        if is_wanted {
            let vocabulary = self.tables.vocabulary();
            let adapted = word_before.map_or(Ok(None), |form| vocabulary.find_usual(form))?;
            if let Some(association) = &evidence.association {
                signals.misfit = association.misfit(words, adapted)?;
            }
            evidence.frames.measure(words, adapted, &mut signals);
        }
        Ok(Fit {
            row,
            score: row.score,
            gain: signals.fluency,
            word_before,
            is_guess: forms.len() > 1,
            signals: (evidence.fluency.is_some() || evidence.association.is_some())
                .then_some(signals),
            family: Word::family(&self.candidate_words),
        })
    }

    /// The signals that don't depend on the sentence. They say how much those that do matter.
    fn measure_pair(
        &self,
        evidence: &SlotEvidence,
        candidate: Phrase,
        meaning: &Meaning,
        row: Ranked,
    ) -> Checked<Signals> {
        let words = &self.tables.words;
        let wording = compare_wording(&words.traits, &self.phrase_words, &self.candidate_words);
        let rarest = words
            .topics
            .as_ref()
            .zip(WordId::rarest(evidence.phrase.words).zip(WordId::rarest(candidate.words)));
        let likeness = self.neighbours.compare(candidate.details(|_, _| {})?);
        let probability = row.probability.ln();
        Ok(Signals {
            alone: log_odds(row.score),
            probability,
            reverse_probability: probability + evidence.shared.occurrences
                - candidate.count()?.ln(),
            candidate_ambiguity: ambiguity(candidate)?,
            phrase_rarity: wording.core_rarity,
            new_rarity: wording.candidate_rarity,
            long_candidate: wording.several_words,
            close_meaning: evidence.meaning.cosine(meaning),
            close_neighbours: likeness.cosines[0].min(likeness.cosines[1]),
            close_content: likeness.content,
            shared_neighbours: likeness.covered,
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
