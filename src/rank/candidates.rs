//! A phrase's list out of context: finished in the index, or worked out from the graph.

use super::options::{MAX_TOP, QueryOptions, Rank};
use super::pivots::{self, Gate};
use super::{Combine, Cutoff, Keep, PairScorer, Scope};
use crate::Result;
use crate::index::graph::{PhraseId, Phrases};
use crate::index::lists::{LONG_LIST, Lists, Ranked};
use crate::index::{Contents, Index};
use crate::store::{Checked, Damaged};

/// Lists one phrase's candidates at a time, and reuses its memory.
pub(super) struct Candidates<'a> {
    rank: Rank,
    keep: Keep,
    /// The finished lists, if they were made with these options.
    lists: Option<&'a Lists>,
    /// `None` for an index without pivots.
    scorer: Option<PairScorer<'a>>,
    /// The phrase that the scorer has loaded, so that explaining its list need not load it again.
    loaded: Option<PhraseId>,
    gate: Option<Gate<'a>>,
    /// The phrases with their counts, if probabilities pool the counts of all pivots.
    pooled: Option<&'a Phrases>,
    rows: Vec<Ranked>,
}

impl<'a> Candidates<'a> {
    pub fn new(index: &'a Index, options: &QueryOptions) -> Result<Self> {
        let &QueryOptions { top, rank, keep, explain, .. } = options;
        let (lists, scorer, gate) = match index.contents() {
            Contents::Listed(listings) => (Some(&listings.lists), None, None),
            Contents::Pivoted(tables) => {
                let scope = pivots::scope(&tables.pivoting, options)?;
                let gate = Gate::new(tables, options)?;
                // Explaining a list takes all the work of ranking it, and a longer one weighs more
                // candidates.
                let as_built = rank == Rank::Best
                    && !explain
                    && top <= LONG_LIST
                    && keep == Keep::default()
                    && gate.is_none()
                    && scope == Scope::whole(&tables.pivoting);
                let mut scorer = PairScorer::new(tables, scope);
                scorer.join.shared = explain.then(Vec::new);
                scorer.signals = explain.then(Default::default);
                (tables.lists.as_ref().filter(|_| as_built), Some(scorer), gate)
            }
        };
        let is_pooled = index.manifest().pivoting.as_ref().is_some_and(|it| it.has_counts)
            && options.combine != Some(Combine::Mean)
            && options.pivots.is_empty()
            && gate.is_none();
        let pooled = is_pooled.then_some(&index.phrasebook().phrases);
        Ok(Self { rank, keep, lists, scorer, loaded: None, gate, pooled, rows: Vec::new() })
    }

    /// Up to `count` of the first rows: those before the `cutoff`.
    #[inline]
    pub fn first(&mut self, phrase: PhraseId, count: usize, cutoff: Cutoff) -> Checked<&[Ranked]> {
        let finished = self.lists.map(|lists| lists.get(phrase)).transpose()?.flatten();
        if !finished.is_some_and(|list| cutoff.read(list, count, &mut self.rows)) {
            let (mut rows, rank, keep) = (std::mem::take(&mut self.rows), self.rank, self.keep);
            let scorer = self.scorer(phrase)?;
            match rank {
                Rank::Best => scorer.by_score(count, keep, &mut rows)?,
                Rank::Probability => scorer.join.by_probability(count, &mut rows),
            }
            self.rows = rows;
        } else if self.rank == Rank::Probability {
            self.rows.iter_mut().for_each(|row| row.score = row.probability);
        }
        Ok(cutoff.apply(&self.rows[..count.min(self.rows.len())]))
    }

    /// The scorer, with `phrase` loaded. The index must have pivots.
    pub fn scorer(&mut self, phrase: PhraseId) -> Checked<&mut PairScorer<'a>> {
        let scorer = self.scorer.as_mut().ok_or(Damaged)?;
        if self.loaded.take() != Some(phrase) {
            scorer.load(phrase)?;
            if let Some(gate) = &mut self.gate {
                scorer.join.restrict(|pivot| gate.admits(pivot))?;
            }
        }
        self.loaded = Some(phrase);
        Ok(scorer)
    }

    /// p(e1|e2) for a `row` of the list of `phrase`, if the index has it.
    pub fn reverse_probability(&mut self, phrase: PhraseId, row: Ranked) -> Checked<Option<f32>> {
        if let Some(phrases) = self.pooled {
            // p(e2|e1) c(e1) = Σ c(e1,f) c(e2,f) / c(f), which is the same both ways.
            let count = |phrase| phrases.get(phrase)?.count();
            return Ok(Some(row.probability * count(phrase)? / count(row.phrase)?));
        }
        if self.scorer.is_none() {
            let back = self.first(row.phrase, MAX_TOP, Cutoff::NONE)?;
            return Ok(back.iter().find(|it| it.phrase == phrase).map(|it| it.probability));
        }
        let join = &mut self.scorer(row.phrase)?.join;
        join.include(std::iter::once(phrase));
        Ok(join.candidates.place_of(phrase).map(|at| join.support[at].probability as f32))
    }
}
