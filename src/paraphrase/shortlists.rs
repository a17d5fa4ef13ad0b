//! The likely paraphrases of any run of words, so that one pair can vouch for another.
//!
//! "big" and "large" vouch for "a big part" and "a large part". In a sentence it is the other way
//! round.

use std::ops::Range;

use hashbrown::HashMap;

use super::lists::LONG_LIST;
use super::{Cutoff, Keep, Ranked, Ranker, Tables};
use crate::graph::{Code, PhraseId};
use crate::store::Checked;
use crate::text::WordId;

/// Where a shortlist stops, unless it is [`LONG_LIST`] rows long before.
pub(super) const MIN_SCORE: f32 = 0.1;

/// The runs of words that are remembered. Then all are forgotten at once.
const MAX_REMEMBERED: usize = 1 << 15;

/// A row of a shortlist.
#[derive(Clone, Copy)]
pub(crate) struct Likely<'a> {
    pub words: Code<'a>,
    pub score: f32,
    pub probability: f32,
}

/// What the index has for a run of words.
#[derive(Clone, Copy)]
pub(crate) struct Shortlist<'s, 'a> {
    /// c(e), or 0 if the words are not a phrase of the index.
    pub count: f32,
    pub rows: &'s [Likely<'a>],
}

impl<'a> Shortlist<'_, 'a> {
    #[inline]
    pub fn row(&self, words: impl Iterator<Item = WordId> + Clone) -> Option<Likely<'a>> {
        self.rows.iter().find(|row| row.words.eq(words.clone())).copied()
    }
}

/// Takes shortlists from the finished lists, or ranks them by default options. Each thread has its
/// own.
pub(crate) struct Shortlists<'a> {
    tables: Tables<'a>,
    /// For each run of words, its count and its place in `rows`.
    remembered: HashMap<Vec<WordId>, (f32, Range<usize>)>,
    rows: Vec<Likely<'a>>,
    /// Made when it is first needed, as it has shortlists of its own.
    ranker: Option<Box<Ranker<'a>>>,
    ranked: Vec<Ranked>,
    key: String,
}

impl<'a> Shortlists<'a> {
    pub fn new(tables: Tables<'a>) -> Self {
        let (remembered, rows, ranked, key) = Default::default();
        Self { tables, remembered, rows, ranker: None, ranked, key }
    }

    #[inline]
    pub fn of(&mut self, words: &[WordId]) -> Checked<Shortlist<'_, 'a>> {
        let (count, rows) = match self.remembered.get(words) {
            Some(known) => known.clone(),
            None => self.remember(words)?,
        };
        Ok(Shortlist { count, rows: &self.rows[rows] })
    }

    fn remember(&mut self, words: &[WordId]) -> Checked<(f32, Range<usize>)> {
        if self.remembered.len() == MAX_REMEMBERED {
            self.remembered.clear();
            self.rows.clear();
        }
        let (start, mut count) = (self.rows.len(), 0.0);
        if let Some(phrase) = self.tables.find(words, &mut self.key)? {
            count = self.tables.graph.phrase(phrase)?.count()?;
            self.append(phrase)?;
        }
        let found = (count, start..self.rows.len());
        self.remembered.insert(words.to_vec(), found.clone());
        Ok(found)
    }

    fn append(&mut self, phrase: PhraseId) -> Checked<()> {
        let (tables, cutoff) = (self.tables, Cutoff::MinScore(MIN_SCORE));
        let finished = tables.lists.map(|lists| lists.get(phrase)).transpose()?.flatten();
        let ranked = match finished {
            Some(list) if list.suffices(LONG_LIST, cutoff) => list.rows,
            _ => {
                let new = || Box::new(Ranker::new(tables, tables.default_scope.clone()));
                let ranker = self.ranker.get_or_insert_with(new);
                ranker.load(phrase)?;
                ranker.by_model(LONG_LIST, Keep::default(), &mut self.ranked)?;
                &self.ranked
            }
        };
        let ranked = &ranked[..cutoff.count(ranked).min(LONG_LIST)];
        tables.graph.warm_phrases(ranked.iter().map(|row| row.phrase));
        for &Ranked { phrase, score, probability } in ranked {
            self.rows.push(Likely {
                words: tables.graph.phrase(phrase)?.words,
                score,
                probability,
            });
        }
        Ok(())
    }
}
