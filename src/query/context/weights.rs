//! The weight of each signal of a sentence.

use super::signals::Signals;

pub(super) const WEIGHTS: Signals =
    Signals { in_sentence: 0.2, fluency: 0.2, left: 0.0, commonness: -0.1 };
