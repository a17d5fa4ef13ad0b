//! The weight of each signal of a sentence. `scripts/fit_context.py` writes this file.

use super::signals::Signals;

pub(super) const WEIGHTS: Signals = Signals {
    fluency: 0.028,
    commonness: -0.005,
    in_sentence: 0.070,
    misfit: -0.033,
    sense: 0.110,
    same_subject: 0.070,
};
