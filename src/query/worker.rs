//! One thread's way from a query to its answer.

use std::iter::zip;

use itertools::{Itertools, izip};

use super::answer::{Paraphrase, Speller, Substitute};
use super::examples::ExampleFinder;
use super::explain::{explain, explain_fit};
use super::request::Query;
use super::senses::senses;
use super::shared::shared_pivots;
use crate::index::graph::PhraseId;
use crate::index::lists::{LONG_LIST, Ranked};
use crate::index::{Contents, Index, Lookup};
use crate::rank::context::{Fit, Slot};
use crate::rank::{QueryOptions, Rank, Ranker};
use crate::store::Checked;
use crate::{Error, Result};

/// Looks a phrase up, ranks its list and spells it.
pub(super) struct Worker<'a> {
    pub index: &'a Index,
    pub options: &'a QueryOptions,
    pub lookup: Lookup<'a>,
    pub ranker: Ranker<'a>,
    pub speller: Speller<'a>,
    /// The rows of the answer that is being made.
    pub rows: Vec<Ranked>,
}

impl<'a> Worker<'a> {
    pub fn new(index: &'a Index, options: &'a QueryOptions) -> Result<Self> {
        Ok(Self {
            index,
            options,
            lookup: Lookup::new(index.phrasebook()),
            ranker: Ranker::new(index, options)?,
            speller: Speller::new(index, options.rank),
            rows: Vec::new(),
        })
    }

    #[inline]
    pub fn answer(&mut self, query: &Query) -> Result<&[Paraphrase]> {
        let index = self.index;
        if !self.weighs_sentence(query)? {
            return index.checked(self.answer_alone(query.phrase));
        }
        let Some((slot, fits)) = self.rank_in_context(query)? else { return Ok(&[]) };
        self.spell_fits(slot.phrase, &fits)
    }

    /// Visits each query's answer in order, and ranks those with a sentence in batches.
    pub fn answer_each(
        &mut self,
        queries: &[Query],
        mut visit: impl FnMut(usize, Result<&[Paraphrase]>) -> Result<()>,
    ) -> Result<()> {
        // The ranker keeps the evidence of one phrase only.
        let size = if self.options.explain { 1 } else { self.ranker.batch_size() };
        if size == 1 {
            return queries.iter().enumerate().try_for_each(|(at, it)| visit(at, self.answer(it)));
        }
        for batch in &queries.iter().enumerate().chunks(size) {
            // A query without a slot is answered on its own, and gives its error then.
            let (mut slots, batch) = (Vec::new(), batch.collect_vec());
            let mut have_slots = Vec::new();
            for (_, query) in &batch {
                let is_weighed = self.weighs_sentence(query).unwrap_or(false);
                let slot = is_weighed.then(|| self.slot(query).ok()?).flatten();
                have_slots.push(slot.is_some());
                slots.extend(slot);
            }
            let mut ranked = zip(&slots, self.ranker.rank_in_context(&slots, self.depth(), 0.0)?);
            for ((at, query), has_slot) in zip(batch, have_slots) {
                match has_slot.then(|| ranked.next()).flatten() {
                    Some((slot, fits)) => visit(at, self.spell_fits(slot.phrase, &fits))?,
                    None => visit(at, self.answer(query))?,
                }
            }
        }
        Ok(())
    }

    pub fn substitutes(&mut self, query: &Query) -> Result<Vec<Substitute>> {
        let index = self.index;
        let Some((slot, fits)) = self.rank_in_context(query)? else { return Ok(Vec::new()) };
        let paraphrases = self.spell_fits(slot.phrase, &fits)?;
        let substitute = |(fit, paraphrase): (&Fit, &Paraphrase)| {
            let ((span, replacement), paraphrase) = (slot.splice(fit)?, paraphrase.clone());
            let (score_alone, fluency) = (fit.row.score, fit.gain);
            Ok(Substitute { paraphrase, span, replacement, score_alone, fluency })
        };
        index.checked(zip(&fits, paraphrases).map(substitute).collect())
    }

    /// The paraphrases for [`Self::rows`], which the ranker has just given for `phrase`.
    #[inline]
    pub fn spell(&mut self, phrase: PhraseId) -> Checked<&mut [Paraphrase]> {
        let paraphrases = self.speller.spell(phrase, &self.rows)?;
        if self.options.explain {
            let explanations = explain(self.index, &mut self.ranker, phrase, &self.rows)?;
            zip(&mut *paraphrases, explanations)
                .for_each(|(to, it)| to.explanation = Some(it.into()));
        }
        let &QueryOptions { examples, senses: wants_senses, .. } = self.options;
        if (examples > 0 || wants_senses)
            && let Contents::Pivoted(tables) = self.index.contents()
        {
            let ids = self.rows.iter().map(|row| row.phrase).collect_vec();
            let shared = shared_pivots(&self.ranker.scorer(phrase)?.join, &ids);
            if wants_senses {
                zip(&mut *paraphrases, senses(tables, &shared)?)
                    .for_each(|(to, it)| to.sense = Some(it));
            }
            let mut finder = ExampleFinder::new(tables, phrase, examples);
            for (to, id, shared) in izip!(&mut *paraphrases, ids, &shared) {
                [to.phrase_examples, to.examples] = finder.find(id, shared)?;
            }
        }
        Ok(paraphrases)
    }

    #[inline]
    fn answer_alone(&mut self, phrase: &str) -> Checked<&[Paraphrase]> {
        let Some(phrase) = self.lookup.find_query(phrase)? else { return Ok(&[]) };
        self.ranker.rank(phrase)?.clone_into(&mut self.rows);
        Ok(self.spell(phrase)?)
    }

    /// Whether `query` has a sentence that counts. The plain formula ignores it.
    #[inline]
    fn weighs_sentence(&self, query: &Query) -> Result<bool> {
        if query.sentence.is_some() {
            self.index.tables(SENTENCE)?;
        }
        Ok(query.sentence.is_some() && self.options.rank == Rank::Best)
    }

    /// `None` if the index lacks the phrase.
    fn slot<'q>(&mut self, query: &Query<'q>) -> Result<Option<Slot<'q, 'a>>> {
        let tables = self.index.tables(SENTENCE)?;
        let occurrence = query.occurrence(&tables.phrasebook.language)?;
        let occurrence =
            occurrence.ok_or_else(|| Error::Request("the query has no sentence".into()))?;
        self.index.checked(Slot::find(tables, &mut self.lookup, query.phrase, occurrence))
    }

    fn rank_in_context<'q>(
        &mut self,
        query: &Query<'q>,
    ) -> Result<Option<(Slot<'q, 'a>, Vec<Fit>)>> {
        let slot = self.slot(query)?;
        let fits = self.ranker.rank_in_context(slot.as_slice(), self.depth(), 0.0)?.pop();
        Ok(slot.zip(fits))
    }

    /// The rows among which a sentence chooses.
    fn depth(&self) -> usize {
        self.options.top.max(LONG_LIST)
    }

    fn spell_fits(&mut self, phrase: PhraseId, fits: &[Fit]) -> Result<&[Paraphrase]> {
        self.rows = fits.iter().map(Fit::in_context).collect();
        self.index.checked(self.spell(phrase))?;
        let paraphrases = &mut self.speller.paraphrases[..fits.len()];
        for (fit, paraphrase) in zip(fits, &mut *paraphrases) {
            if let Some(explanation) = &mut paraphrase.explanation {
                explain_fit(fit, self.ranker.verdict(fit.row.phrase), explanation);
            }
        }
        Ok(paraphrases)
    }
}

/// What an error calls a query's sentence.
const SENTENCE: &str = "a sentence (`context`)";
