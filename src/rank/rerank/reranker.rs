//! Scores the candidates of some slots again with a model, and adds the model's own words.

use std::iter::zip;

use hashbrown::HashMap;
use itertools::{Itertools, izip};

use super::blanks::{Blanks, Place};
use super::contrast::{Contrast, is_opposite};
use super::measure::{Evidence, Pair};
use super::signals::Verdict;
use crate::Result;
use crate::index::graph::PhraseId;
use crate::index::lists::Ranked;
use crate::index::words::Word;
use crate::index::{Index, Relation, Tables};
use crate::model::{Blank, Filling, Model};
use crate::rank::chance;
use crate::rank::context::{ContextScorer, Fit, Slot};
use crate::rank::options::QueryOptions;
use crate::rank::pair::Relations;
use crate::store::Checked;

/// The model's likeliest pieces, among which it proposes words.
const PROPOSALS: usize = 30;

/// A candidate with this score is worth a second pass, in which the model reads its blank blind.
const MIN_FOR_BLIND: f32 = 0.55;

/// Each thread has its own, and all share the model.
pub(crate) struct Reranker<'a> {
    index: &'a Index,
    tables: &'a Tables,
    model: Model,
    relations: Relations<'a>,
    /// A query that chooses or groups by pivots wants no word that has none.
    pub takes_proposals: bool,
    /// If it is set, the verdict on each candidate of the last slot.
    pub verdicts: Option<HashMap<PhraseId, Verdict>>,
}

/// What the model is asked of one slot.
struct Questions<'s> {
    blanks: Blanks<'s>,
    /// For each fit, its primed reading and its blind one, as far as it gets them.
    places: Vec<[Option<Place>; 2]>,
    /// The blank for which the model proposes words.
    open: Option<usize>,
    /// For a single word. Its blank comes after the others.
    contrast: Option<Contrast>,
}

impl Questions<'_> {
    fn blanks(&self) -> impl Iterator<Item = Blank<'_>> {
        self.blanks.all.iter().cloned().chain(self.contrast.as_ref().map(Contrast::blank))
    }
}

impl<'a> Reranker<'a> {
    /// How many slots to rerank at once, so that the model's batches are full.
    pub const BATCH_SIZE: usize = 128;

    /// `None` unless the options have a model.
    pub fn new(index: &'a Index, options: &QueryOptions) -> Result<Option<Self>> {
        let Some(model) = options.model.clone() else { return Ok(None) };
        let tables = index.tables("`model`")?;
        Ok(Some(Self {
            index,
            tables,
            model,
            relations: Relations::new(tables),
            takes_proposals: options.pivots.is_empty()
                && options.via.is_none()
                && options.translations.is_empty()
                && !options.senses,
            verdicts: options.explain.then(HashMap::new),
        }))
    }

    /// Changes the scores in each slot's list of fits, and appends the words that the model proposes.
    pub fn rerank(
        &mut self,
        context: &mut ContextScorer<'a>,
        slots: &[Slot],
        lists: &mut [Vec<Fit>],
    ) -> Result<()> {
        let whole = |Slot { occurrence: it, .. }: &Slot| [it.before, it.phrase, it.after].concat();
        let sentences = slots.iter().map(whole).collect_vec();
        let asked = izip!(slots, &sentences, &*lists).map(|(a, b, c)| self.ask(a, b, c)).collect();
        let asked: Vec<Questions> = self.index.checked(asked)?;
        let blanks = asked.iter().flat_map(Questions::blanks).collect_vec();
        let mut answers = self.model.fill(&blanks)?.into_iter();
        for (slot, fits, questions) in izip!(slots, lists, &asked) {
            let fillings = answers.by_ref().take(questions.blanks.all.len()).collect_vec();
            let contrast = questions.contrast.as_ref().and_then(|_| answers.next());
            let contrast = contrast.as_ref();
            self.verdicts.iter_mut().for_each(HashMap::clear);
            self.index.checked(self.rescore(slot, fits, questions, &fillings, contrast))?;
            if let Some((blank, contrast)) = questions.open.zip(contrast) {
                let proposed = self.add_proposals(context, slot, fits, &fillings[blank], contrast);
                self.index.checked(proposed)?;
            }
        }
        Ok(())
    }

    fn ask<'s>(&self, slot: &Slot, sentence: &'s str, fits: &[Fit]) -> Checked<Questions<'s>> {
        let (mut blanks, mut places) = (Blanks::new(sentence, &slot.occurrence), Vec::new());
        for fit in fits {
            let mut alone = *fit;
            alone.word_before = None;
            let (_, text) = slot.splice(&alone)?;
            let is_asked = !Pair::new(self.tables, slot.phrase, fit.row.phrase)?.is_contrary()?;
            let primed = is_asked.then(|| blanks.ask(&text, true));
            let blind = (is_asked && fit.score >= MIN_FOR_BLIND).then(|| blanks.ask(&text, false));
            places.push([primed, blind]);
        }
        let is_word = slot.span.len() == 1;
        let contrast = if is_word { Contrast::new(self.tables, slot.phrase)? } else { None };
        // The model proposes words only if a `Contrast` can filter out the opposites among them.
        let is_open = self.takes_proposals && contrast.is_some();
        let open = is_open.then(|| blanks.ask_for_proposals(PROPOSALS));
        Ok(Questions { blanks, places, open, contrast })
    }

    fn rescore(
        &mut self,
        slot: &Slot,
        fits: &mut [Fit],
        questions: &Questions,
        fillings: &[Filling],
        contrast: Option<&Filling>,
    ) -> Checked<()> {
        let read = |(blank, at): Place| (&fillings[blank], fillings[blank].candidates[at]);
        for (fit, &[primed, blind]) in zip(fits, &questions.places) {
            let Some(place @ (blank, at)) = primed else { continue };
            let blank = &questions.blanks.all[blank];
            let texts = [blank.text, &blank.candidates[at]];
            let evidence = Evidence { texts, primed: read(place), blind: blind.map(read) };
            let verdict = self.judge(slot, fit, &evidence)?;
            // For a likely opposite, the model may lower the score but not raise it.
            if verdict.log_odds() < 0.0 || !contrast.is_some_and(|it| is_opposite(it, texts[1])) {
                self.apply(verdict, fit);
            }
        }
        Ok(())
    }

    /// Appends the proposed words that the index has, and that are new and not contrary.
    fn add_proposals(
        &mut self,
        context: &mut ContextScorer<'a>,
        slot: &Slot,
        fits: &mut Vec<Fit>,
        filling: &Filling,
        contrast: &Filling,
    ) -> Checked<()> {
        let phrasebook = &self.tables.phrasebook;
        let folded = |words: &[Word]| words.iter().map(|word| word.folded).collect_vec();
        let pair = |candidate| Pair::new(self.tables, slot.phrase, candidate);
        let listed = fits.iter().map(|fit| fit.row.phrase).chain([slot.phrase]);
        let mut seen: Vec<_> = listed.map(|it| Ok(folded(&pair(it)?.new))).try_collect()?;

        let (mut rows, mut readings) = (Vec::new(), Vec::new());
        for (text, reading) in &filling.proposals {
            let Some(word) = phrasebook.vocabulary.find_usual(text)? else { continue };
            let Some(phrase) = phrasebook.find(&[word], &mut String::new())? else { continue };
            let (pair, relation) = (pair(phrase)?, self.relations.between(slot.phrase, phrase)?);
            if !seen.contains(&folded(&pair.new))
                && relation != Some(Relation::Inflection)
                && !pair.is_contrary()?
                && !is_opposite(contrast, text)
                && !pair.differs_in_case()
            {
                seen.push(folded(&pair.new));
                rows.push(Ranked { phrase, score: 0.0, probability: 0.0 });
                readings.push((text, *reading));
            }
        }
        for (mut fit, (text, reading)) in zip(context.score(slot, &rows, 0.0)?, readings) {
            let texts = [slot.occurrence.phrase, text];
            let evidence = Evidence { texts, primed: (filling, reading), blind: None };
            self.apply(self.judge(slot, &fit, &evidence)?, &mut fit);
            // Without a probability, the sentence's own weights mean nothing.
            fit.signals = None;
            fits.push(fit);
        }
        Ok(())
    }

    fn judge(&self, slot: &Slot, fit: &Fit, evidence: &Evidence) -> Checked<Verdict> {
        let signals =
            Pair::new(self.tables, slot.phrase, fit.row.phrase)?.measure(slot, fit, evidence)?;
        Ok(Verdict { signals, is_multilingual: self.model.is_multilingual() })
    }

    fn apply(&mut self, verdict: Verdict, fit: &mut Fit) {
        fit.score = chance(verdict.signals.without_model + verdict.log_odds());
        if let Some(verdicts) = &mut self.verdicts {
            verdicts.insert(fit.row.phrase, verdict);
        }
    }
}
