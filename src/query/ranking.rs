//! A phrase's list under a query's options: finished in the index, or worked out from the graph.

use super::pivots::{self, Gate};
use super::{MAX_TOP, QueryOptions, Rank};
use crate::index::Index;
use crate::index::graph::PhraseId;
use crate::rank::lists::{LONG_LIST, Lists};
use crate::rank::{Cutoff, Keep, Ranked, Ranker};
use crate::store::{Checked, Damaged};
use crate::{Error, Result};

/// Ranks one phrase at a time, reusing its memory.
pub(crate) struct Ranking<'a> {
    top: usize,
    rank: Rank,
    keep: Keep,
    pub cutoff: Cutoff,
    /// The finished lists, if they were made with these options.
    lists: Option<&'a Lists>,
    /// `None` for an index without pivots.
    ranker: Option<Ranker<'a>>,
    /// The phrase that the ranker has loaded, so that explaining its list need not load it again.
    loaded: Option<PhraseId>,
    gate: Option<Gate<'a>>,
    rows: Vec<Ranked>,
}

impl<'a> Ranking<'a> {
    pub fn new(index: &'a Index, options: &QueryOptions) -> Result<Self> {
        let &QueryOptions { top, rank, keep, all, min_score, .. } = options;
        if !(1..=MAX_TOP).contains(&top) {
            return Err(Error::Request(format!("--top is {top}, and must be from 1 to {MAX_TOP}")));
        }
        let guesses = rank == Rank::Best && !all && index.manifest().pivoting.is_some();
        let cutoff = match min_score {
            Some(floor) if !(0.0..f32::INFINITY).contains(&floor) => {
                let problem = format!("--min-score is {floor}, and must be a number from 0 up");
                return Err(Error::Request(problem));
            }
            Some(floor) => Cutoff::MinScore(floor),
            None if guesses => Cutoff::BestGuesses,
            None => Cutoff::NONE,
        };
        let lists = index.lists.as_ref();
        let plain = Self {
            top,
            rank,
            keep,
            cutoff,
            lists,
            ranker: None,
            loaded: None,
            gate: None,
            rows: Vec::new(),
        };
        let Some(pivoting) = &index.manifest().pivoting else {
            let flags = [
                ("--pivot", !options.pivots.is_empty()),
                ("--via", options.via.is_some()),
                ("--translation", !options.translations.is_empty()),
                ("--combine", options.combine.is_some()),
                ("--keep", keep != Keep::default()),
            ];
            return flags
                .iter()
                .find(|(_, is_given)| *is_given)
                .map_or(Ok(plain), |(flag, _)| Err(index.meaningless(flag)));
        };
        let scope = pivots::scope(pivoting, options)?;
        let gate = Gate::new(index, pivoting, options)?;
        // Explaining a list takes all the work of ranking it, and a longer one weighs more candidates.
        let as_built = rank == Rank::Best
            && !options.explain
            && top <= LONG_LIST
            && keep == Keep::default()
            && gate.is_none()
            && scope == pivoting.default_scope();
        let mut ranker = Ranker::new(index.tables(), scope);
        ranker.join.shared = options.explain.then(Vec::new);
        ranker.signals = options.explain.then(Default::default);
        Ok(Self { lists: lists.filter(|_| as_built), ranker: Some(ranker), gate, ..plain })
    }

    /// The rows that the options ask for.
    #[inline]
    pub fn list(&mut self, phrase: PhraseId) -> Checked<&[Ranked]> {
        let cutoff = self.cutoff;
        let rows = self.first_rows(phrase, self.top, cutoff)?;
        Ok(&rows[..cutoff.count(rows)])
    }

    /// The first `count` rows, without the cut-off.
    pub fn uncut(&mut self, phrase: PhraseId, count: usize) -> Checked<&[Ranked]> {
        self.first_rows(phrase, count, Cutoff::NONE)
    }

    /// The ranker, with `phrase` loaded. `None` for an index without pivots.
    pub fn ranker(&mut self, phrase: PhraseId) -> Checked<Option<&mut Ranker<'a>>> {
        let Some(ranker) = &mut self.ranker else { return Ok(None) };
        if self.loaded.take() != Some(phrase) {
            ranker.load(phrase)?;
            if let Some(gate) = &mut self.gate {
                ranker.join.restrict(|pivot| gate.admits(pivot))?;
            }
        }
        self.loaded = Some(phrase);
        Ok(Some(ranker))
    }

    /// Up to `count` rows, and at least those before the `cutoff`.
    #[inline]
    fn first_rows(&mut self, phrase: PhraseId, count: usize, cutoff: Cutoff) -> Checked<&[Ranked]> {
        let finished = self.lists.map(|lists| lists.get(phrase)).transpose()?.flatten();
        match (finished.filter(|list| list.suffices(count, cutoff)), self.rank) {
            (Some(list), Rank::Best) => return Ok(&list.rows[..count.min(list.rows.len())]),
            (Some(list), Rank::Probability) => {
                self.rows.clear();
                self.rows
                    .extend(list.rows.iter().map(|&row| Ranked { score: row.probability, ..row }));
            }
            (None, rank) => {
                let (mut rows, keep) = (std::mem::take(&mut self.rows), self.keep);
                let ranker = self.ranker(phrase)?.ok_or(Damaged)?;
                match rank {
                    Rank::Best => ranker.by_model(count, keep, &mut rows)?,
                    Rank::Probability => ranker.by_probability(count, &mut rows),
                }
                self.rows = rows;
            }
        }
        self.rows.truncate(count);
        Ok(&self.rows)
    }
}
