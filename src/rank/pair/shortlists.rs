//! The likely paraphrases of any run of words, so that one pair can vouch for another.
//!
//! "big" and "large" vouch for "a big part" and "a large part". In a sentence it is the other way
//! round.

use hashbrown::HashMap;

use crate::index::Tables;
use crate::index::graph::{Code, PhraseId};
use crate::index::lists::{LONG_LIST, Ranked};
use crate::lang::WordId;
use crate::rank::Cutoff;
use crate::store::Checked;

/// The runs of words that are remembered. Then the rarer half is forgotten, as it is quicker
/// to rank again.
const MAX_REMEMBERED: usize = 1 << 15;

/// A row of a shortlist.
#[derive(Clone, Copy)]
pub(crate) struct ShortlistRow<'a> {
    pub words: Code<'a>,
    pub score: f32,
    pub probability: f32,
}

/// What the index has for a run of words.
#[derive(Clone, Copy)]
pub(crate) struct Shortlist<'s, 'a> {
    /// c(e), or 0 if the words are not a phrase of the index.
    pub count: f32,
    pub rows: &'s [ShortlistRow<'a>],
}

impl<'a> Shortlist<'_, 'a> {
    #[inline]
    pub fn row(&self, words: impl Iterator<Item = WordId> + Clone) -> Option<ShortlistRow<'a>> {
        self.rows.iter().find(|row| row.words.eq(words.clone())).copied()
    }
}

/// Replaces the contents of a list with a phrase's rows.
type RankAnew<'a> = Box<dyn FnMut(PhraseId, &mut Vec<Ranked>) -> Checked<()> + Send + 'a>;

/// Takes shortlists from the finished lists, or has them ranked. Each thread has its own.
pub(crate) struct Shortlists<'a> {
    tables: &'a Tables,
    /// For each run of words, its count and its rows.
    remembered: HashMap<Vec<WordId>, (f32, Vec<ShortlistRow<'a>>)>,
    rank_anew: RankAnew<'a>,
    ranked: Vec<Ranked>,
    key: String,
}

impl<'a> Shortlists<'a> {
    pub(super) fn new(
        tables: &'a Tables,
        rank_anew: impl FnMut(PhraseId, &mut Vec<Ranked>) -> Checked<()> + Send + 'a,
    ) -> Self {
        let (remembered, ranked, key) = Default::default();
        Self { tables, remembered, rank_anew: Box::new(rank_anew), ranked, key }
    }

    #[inline]
    pub fn of(&mut self, words: &[WordId]) -> Checked<Shortlist<'_, 'a>> {
        if !self.remembered.contains_key(words) {
            self.remember(words)?;
        }
        let (count, rows) = &self.remembered[words];
        Ok(Shortlist { count: *count, rows })
    }

    fn remember(&mut self, words: &[WordId]) -> Checked<()> {
        if self.remembered.len() == MAX_REMEMBERED {
            let mut counts: Vec<_> = self.remembered.values().map(|&(count, _)| count).collect();
            let median = *counts.select_nth_unstable_by(MAX_REMEMBERED / 2, f32::total_cmp).1;
            self.remembered.retain(|_, (count, _)| *count > median);
        }
        let found = match self.tables.phrasebook.find(words, &mut self.key)? {
            Some(phrase) => (self.tables.graph.phrases.get(phrase)?.count()?, self.rows(phrase)?),
            None => (0.0, Vec::new()),
        };
        self.remembered.insert(words.to_vec(), found);
        Ok(())
    }

    fn rows(&mut self, phrase: PhraseId) -> Checked<Vec<ShortlistRow<'a>>> {
        let (tables, cutoff) = (self.tables, Cutoff::SHORTLIST);
        let finished = tables.finished_list(phrase)?;
        if !finished.is_some_and(|list| cutoff.read(list, LONG_LIST, &mut self.ranked)) {
            (self.rank_anew)(phrase, &mut self.ranked)?;
        }
        let ranked = cutoff.apply(&self.ranked[..self.ranked.len().min(LONG_LIST)]);
        tables.graph.phrases.warm(ranked.iter().map(|row| row.phrase));
        let likely = |&Ranked { phrase, score, probability }: &Ranked| {
            Ok(ShortlistRow { words: tables.graph.phrases.get(phrase)?.words, score, probability })
        };
        ranked.iter().map(likely).collect()
    }
}
