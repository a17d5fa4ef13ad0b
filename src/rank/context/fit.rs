//! A candidate in its slot.

use super::signals::Signals;
use crate::index::lists::Ranked;

/// How well a candidate fits a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    /// As it is out of context.
    pub row: Ranked,
    /// Its score here.
    pub score: f32,
    /// How much the logarithm of the sentence's probability rises. 0 without a language model.
    pub gain: f32,
    /// What the word before the slot turns into, if it changes.
    pub word_before: Option<&'static str>,
    /// Whether that took a guess, as between "le" and "la".
    pub is_guess: bool,
    /// `None` if the index knows nothing of sentences.
    pub signals: Option<Signals>,
    /// Equal for candidates that are forms of one another.
    pub(super) family: u64,
}

impl Fit {
    /// Its row, with the score that it has here.
    pub fn in_context(&self) -> Ranked {
        Ranked { score: self.score, ..self.row }
    }

    /// Whether the language model has never seen the candidate after the word before the slot.
    pub fn is_new_after_its_neighbour(&self) -> bool {
        // Without a language model every bond is 0.
        self.signals.is_some_and(|signals| signals.seen_left == 0.0 && signals.left_bond != 0.0)
    }
}
