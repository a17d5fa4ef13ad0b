//! Where a list stops.

use super::Ranked;

/// A rule for ending a list that is in order of score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cutoff {
    /// The few best guesses, and any further rows that are more likely right than wrong.
    BestGuesses,
    /// The rows with this score or more.
    MinScore(f32),
}

impl Cutoff {
    /// Every row.
    pub const NONE: Self = Self::MinScore(0.0);

    /// How many rows of `list` come before it.
    #[inline]
    pub fn count(self, list: &[Ranked]) -> usize {
        const GUESSES: usize = 5;
        const MIN_GUESS: f32 = 0.02;
        /// Of the first row's score.
        const MIN_SHARE: f32 = 0.2;
        const MIN_FURTHER: f32 = 0.5;

        let floor = |at| match self {
            Self::MinScore(floor) => floor,
            Self::BestGuesses if at < GUESSES => MIN_GUESS.max(list[0].score * MIN_SHARE),
            Self::BestGuesses => MIN_FURTHER,
        };
        list.iter().enumerate().take_while(|&(at, row)| row.score >= floor(at)).count()
    }
}
