//! The ranking pipeline, which serves queries, dumps and rewrites alike.

use super::candidates::Candidates;
use super::context::{ContextScorer, Fit, Slot};
use super::options::{QueryOptions, Rank};
use super::rejected::Rejected;
use super::rerank::{Reranker, Verdict};
use super::{Cutoff, PairScorer};
use crate::Result;
use crate::index::Index;
use crate::index::graph::PhraseId;
use crate::index::lists::Ranked;
use crate::store::Checked;

/// Ranks by fixed options, and reuses its memory. Each thread has its own.
pub(crate) struct Ranker<'a> {
    index: &'a Index,
    top: usize,
    rank: Rank,
    cutoff: Cutoff,
    rejected: Rejected,
    candidates: Candidates<'a>,
    /// It is made for the first sentence.
    context: Option<ContextScorer<'a>>,
    reranker: Option<Reranker<'a>>,
    rows: Vec<Ranked>,
}

impl<'a> Ranker<'a> {
    pub fn new(index: &'a Index, options: &QueryOptions) -> Result<Self> {
        options.check(index)?;
        Ok(Self {
            index,
            top: options.top,
            rank: options.rank,
            cutoff: options.cutoff(index),
            rejected: index.checked(Rejected::new(index.phrasebook(), &options.rejected))?,
            candidates: Candidates::new(index, options)?,
            context: None,
            reranker: Reranker::new(index, options)?,
            rows: Vec::new(),
        })
    }

    /// Leaves out the words that only a model proposes.
    pub fn without_proposals(mut self) -> Self {
        self.reranker.iter_mut().for_each(|reranker| reranker.takes_proposals = false);
        self
    }

    /// The rows that the options ask for, out of context.
    #[inline]
    pub fn rank(&mut self, phrase: PhraseId) -> Checked<&[Ranked]> {
        self.rank_down_to(phrase, self.cutoff)
    }

    /// As [`Self::rank`], with another cut-off.
    #[inline]
    pub fn rank_down_to(&mut self, phrase: PhraseId, cutoff: Cutoff) -> Checked<&[Ranked]> {
        let refused = self.rejected.of(phrase);
        let rows = self.candidates.first(phrase, self.top + refused.len(), cutoff)?;
        if refused.is_empty() {
            return Ok(rows);
        }
        let left = rows.iter().filter(|row| !refused.contains(&row.phrase));
        self.rows = left.take(self.top).copied().collect();
        Ok(&self.rows)
    }

    /// How many slots [`Self::rank_in_context`] should get at a time.
    pub fn batch_size(&self) -> usize {
        if self.reranker.is_some() { Reranker::BATCH_SIZE } else { 1 }
    }

    /// For each slot, the rows that the options ask for, best first. They are chosen among the
    /// first `depth` of its phrase's list that have the score `floor` out of context.
    pub fn rank_in_context(
        &mut self,
        slots: &[Slot<'_, 'a>],
        depth: usize,
        floor: f32,
    ) -> Result<Vec<Vec<Fit>>> {
        let lists = slots.iter().map(|slot| self.score_in_context(slot, depth, floor)).collect();
        let mut lists: Vec<_> = self.index.checked(lists)?;
        if let Some((reranker, context)) = self.reranker.as_mut().zip(self.context.as_mut()) {
            reranker.rerank(context, slots, &mut lists)?;
        }
        for (slot, fits) in std::iter::zip(slots, &mut lists) {
            self.cut(slot.phrase, fits);
        }
        Ok(lists)
    }

    /// The scorer behind the list of `phrase`, which has the evidence. The index must have pivots.
    pub fn scorer(&mut self, phrase: PhraseId) -> Checked<&mut PairScorer<'a>> {
        self.candidates.scorer(phrase)
    }

    /// What the model said of a `paraphrase` in the last slot, if the options ask for explanations.
    pub fn verdict(&self, paraphrase: PhraseId) -> Option<&Verdict> {
        self.reranker.as_ref()?.verdicts.as_ref()?.get(&paraphrase)
    }

    /// p(e1|e2) for a `row` of the list of `phrase`, if the index has it.
    pub fn reverse_probability(&mut self, phrase: PhraseId, row: Ranked) -> Checked<Option<f32>> {
        self.candidates.reverse_probability(phrase, row)
    }

    /// Whether a person has refused any pair of the index.
    pub fn has_rejected(&self) -> bool {
        !self.rejected.is_empty()
    }

    /// Whether a person has refused this pair.
    pub fn is_rejected(&self, phrase: PhraseId, paraphrase: PhraseId) -> bool {
        self.rejected.of(phrase).contains(&paraphrase)
    }

    /// The candidates in the order that they have out of context.
    fn score_in_context(
        &mut self,
        slot: &Slot<'_, 'a>,
        depth: usize,
        floor: f32,
    ) -> Checked<Vec<Fit>> {
        let rows = self.candidates.first(slot.phrase, depth, Cutoff::NONE)?;
        let scorer = self.context.get_or_insert_with(|| ContextScorer::new(slot.tables));
        let mut fits = scorer.score(slot, rows, floor)?;
        if self.rank == Rank::Probability {
            fits.iter_mut().for_each(|fit| fit.score = fit.row.score);
        }
        Ok(fits)
    }

    /// Orders the candidates of `phrase` by their scores in the sentence, and ends the list.
    fn cut(&self, phrase: PhraseId, fits: &mut Vec<Fit>) {
        // A sentence that suits none of the best guesses still gets one.
        let has_guess = self.cutoff == Cutoff::BestGuesses
            && self.cutoff.count(fits.iter().map(|fit| fit.row.score)) > 0;
        fits.sort_unstable_by(|a, b| Ranked::order(&a.in_context(), &b.in_context()));
        fits.truncate(self.cutoff.count(fits.iter().map(|fit| fit.score)).max(has_guess.into()));
        fits.retain(|fit| !self.is_rejected(phrase, fit.row.phrase));
        fits.truncate(self.top);
    }
}
