//! The weight of each signal of a sentence. `scripts/fit_context.py` writes this file.

use super::signals::Signals;

pub(super) const WEIGHTS: Signals = Signals {
    fluency: 0.107,
    commonness: 0.067,
    in_sentence: 0.242,
    misfit: -0.097,
    sense: 0.246,
    same_subject: 0.099,
};
