//! What a sentence says of a candidate. `weights.rs` says how much each signal counts.

use super::weights::WEIGHTS;
use crate::query::Signal;

/// A value for each signal, or a weight. A signal that the index can't give is 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signals {
    pub in_sentence: f32,
    pub fluency: f32,
    pub left: f32,
    pub commonness: f32,
}

impl Signals {
    /// What they add to the log-odds.
    #[inline]
    pub fn effect(&self) -> f32 {
        self.explained().map(|signal| signal.effect).sum()
    }

    #[inline]
    pub fn explained(&self) -> impl Iterator<Item = Signal> + use<> {
        let signal = |((name, value), (_, weight)): ((_, f32), (_, f32))| Signal {
            name,
            value,
            effect: value * weight + 0.0,
        };
        self.named().into_iter().zip(WEIGHTS.named()).map(signal)
    }

    fn named(&self) -> [(&'static str, f32); 4] {
        let &Self { in_sentence, fluency, left, commonness } = self;
        [
            ("in_sentence", in_sentence),
            ("fluency", fluency),
            ("left", left),
            ("commonness", commonness),
        ]
    }
}
