//! Where a list stops.

use crate::index::lists::{Extent, List, Ranked, StoredRows};

/// A rule for ending a list that is in order of score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cutoff {
    /// The few best guesses, and any further rows that are more likely right than wrong.
    BestGuesses,
    /// The rows with this score or more.
    MinScore(f32),
}

/// The least score of a row that may vouch for another pair.
const MIN_SHORTLISTED: f32 = 0.1;

impl Cutoff {
    /// Every row.
    pub const NONE: Self = Self::MinScore(0.0);

    /// The rows that may vouch for another pair.
    pub const SHORTLIST: Self = Self::MinScore(MIN_SHORTLISTED);

    /// The rows that come before it.
    #[inline]
    pub fn apply(self, rows: &[Ranked]) -> &[Ranked] {
        &rows[..self.count(rows.iter().map(|row| row.score))]
    }

    /// How many of a list's `scores` come before it.
    #[inline]
    pub fn count(self, scores: impl Iterator<Item = f32> + Clone) -> usize {
        const GUESSES: usize = 5;
        const MIN_GUESS: f32 = 0.02;
        /// Of the first row's score.
        const MIN_SHARE: f32 = 0.2;
        const MIN_FURTHER: f32 = 0.5;

        let best = scores.clone().next().unwrap_or(0.0);
        let floor = |at| match self {
            Self::MinScore(floor) => floor,
            Self::BestGuesses if at < GUESSES => MIN_GUESS.max(best * MIN_SHARE),
            Self::BestGuesses => MIN_FURTHER,
        };
        scores.enumerate().take_while(|&(at, score)| score >= floor(at)).count()
    }

    /// Replaces the contents of `rows` with up to `count` of the first of a finished `list`. Returns
    /// whether it has that many, or all that come before this cut-off.
    #[inline]
    pub fn read(self, list: List<StoredRows>, count: usize, rows: &mut Vec<Ranked>) -> bool {
        let needed = match self {
            Self::MinScore(floor) if floor < MIN_SHORTLISTED => Extent::All,
            _ => Extent::AllLikely,
        };
        rows.clear();
        rows.extend(list.rows.take(count));
        rows.len() == count || list.extent >= needed || self.apply(rows).len() < rows.len()
    }
}
