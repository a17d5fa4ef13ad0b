//! What a sentence says of a candidate. `weights.rs` says how much each signal counts.
//!
//! A signal that the index can't give is 0. Those called relative are measured from the mean of the
//! list's first rows, so they only move chances from one candidate to another.

use super::weights::WEIGHTS;
use crate::paraphrase::signals;
use crate::query::Signal;

signals! {
    /// Relative: the logarithm of the new sentence's probability.
    fluency,
    /// Relative: the same for the candidate alone.
    commonness,
    /// Relative: `commonness` again, for a phrase of several words. Any short word makes a sentence
    /// more probable than such a phrase does.
    brevity,
    /// Always 1. It makes up for the next signal, which is not 0 on average.
    in_sentence,
    /// How strongly the candidate avoids such neighbours in the corpus.
    misfit,
    /// Relative: its ties to the sentence's other words.
    sense,
}

impl Signals {
    pub fn explained(&self) -> impl Iterator<Item = Signal> + use<> {
        Signal::all(self.named(), WEIGHTS.named())
    }

    pub fn relative(&mut self) -> [&mut f32; 4] {
        [&mut self.fluency, &mut self.commonness, &mut self.brevity, &mut self.sense]
    }
}
