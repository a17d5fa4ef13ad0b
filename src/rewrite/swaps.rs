//! What a run of words may be swapped for, whatever its sentence.

use std::sync::Arc;

use hashbrown::HashMap;

use super::roles::Roles;
use super::rules::may_replace;
use crate::Result;
use crate::index::Index;
use crate::index::graph::PhraseId;
use crate::lang::WordId;
use crate::query::context::LEADERS;
use crate::query::{Lookup, QueryOptions, Ranking};
use crate::rank::Ranked;
use crate::store::Checked;

/// A sentence hardly ever lifts a row to a score from less than this share of it.
const MIN_SHARE: f32 = 0.6;

/// The runs of words that are remembered. Then all are forgotten at once.
const MAX_REMEMBERED: usize = 1 << 16;

/// A phrase whose list is worth judging in a sentence.
pub(super) struct Candidates {
    pub phrase: PhraseId,
    /// The first rows of its list.
    pub rows: Vec<Ranked>,
    /// For each, whether the rules allow it.
    pub allowed: Vec<bool>,
}

/// Finds [`Candidates`], and remembers them. Each thread has its own.
pub(super) struct Swaps<'a> {
    index: &'a Index,
    /// The least score in a sentence that is of interest.
    min_score: f32,
    lookup: Lookup<'a>,
    ranking: Ranking<'a>,
    remembered: HashMap<Vec<WordId>, Option<Arc<Candidates>>>,
    spelling: String,
}

impl<'a> Swaps<'a> {
    pub fn new(index: &'a Index, min_score: f32) -> Result<Self> {
        let (lookup, ranking) =
            (Lookup::new(index), Ranking::new(index, &QueryOptions::default())?);
        let (remembered, spelling) = Default::default();
        Ok(Self { index, min_score, lookup, ranking, remembered, spelling })
    }

    /// `None` if no row is both allowed and likely enough.
    pub fn of(&mut self, words: &[WordId], roles: &mut Roles) -> Checked<Option<Arc<Candidates>>> {
        if let Some(known) = self.remembered.get(words) {
            return Ok(known.clone());
        }
        if self.remembered.len() == MAX_REMEMBERED {
            self.remembered.clear();
        }
        let found = self.find(words, roles)?.map(Arc::new);
        self.remembered.insert(words.to_vec(), found.clone());
        Ok(found)
    }

    fn find(&mut self, words: &[WordId], roles: &mut Roles) -> Checked<Option<Candidates>> {
        let (index, floor) = (self.index, self.min_score * MIN_SHARE);
        self.spelling.clear();
        index.vocabulary.spell(words.iter().copied(), &mut self.spelling)?;
        let Some(phrase) = self.lookup.find(&self.spelling)? else { return Ok(None) };
        let mut judge = |rows: &[Ranked]| -> Checked<Vec<bool>> {
            let is_allowed = |row: &Ranked| {
                Ok(row.score >= floor && may_replace(index, roles, words, row.phrase)?)
            };
            rows.iter().take(LEADERS).map(is_allowed).collect()
        };
        // The best guesses are stored, and the rest may have to be ranked.
        if !judge(self.ranking.list(phrase)?)?.contains(&true) {
            return Ok(None);
        }
        let rows = self.ranking.uncut(phrase, LEADERS)?;
        Ok(Some(Candidates { phrase, rows: rows.to_vec(), allowed: judge(rows)? }))
    }
}
