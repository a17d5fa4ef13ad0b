//! What a sentence says of a candidate. `weights.rs` says how much each signal counts.

use super::weights::WEIGHTS;
use crate::query::Signal;

/// A value for each signal, or a weight. A signal that the index can't give is 0.
///
/// Those called relative are measured from the mean of the list's first rows, so they only move
/// chances from one candidate to another.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signals {
    /// Relative: the logarithm of the new sentence's probability.
    pub fluency: f32,
    /// Relative: the same for the candidate alone, which takes back the bias to short, common words.
    pub commonness: f32,
    /// 1. It makes up for the signals below, which are not 0 on average.
    pub in_sentence: f32,
    /// How strongly the candidate avoids such neighbours in the corpus.
    pub misfit: f32,
    /// Relative: its ties to the sentence's other words.
    pub sense: f32,
    /// Relative: those ties as a share of the best candidate's, which is as telling in a small corpus.
    pub sense_share: f32,
    /// How much weaker those ties are than the phrase's own.
    pub sense_lost: f32,
    /// Relative: its tie to the phrase itself.
    pub same_subject: f32,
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

    pub fn relative(&mut self) -> [&mut f32; 5] {
        let Self { fluency, commonness, sense, sense_share, same_subject, .. } = self;
        [fluency, commonness, sense, sense_share, same_subject]
    }

    #[inline]
    fn named(&self) -> [(&'static str, f32); 8] {
        [
            ("fluency", self.fluency),
            ("commonness", self.commonness),
            ("in_sentence", self.in_sentence),
            ("misfit", self.misfit),
            ("sense", self.sense),
            ("sense_share", self.sense_share),
            ("sense_lost", self.sense_lost),
            ("same_subject", self.same_subject),
        ]
    }
}
