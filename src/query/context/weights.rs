//! The weight of each signal of a sentence. `scripts/fit_context.py` writes this file.

use super::signals::Signals;

pub(super) const WEIGHTS: Signals = Signals {
    fluency: 0.115,
    commonness: -0.026,
    brevity: -0.095,
    in_sentence: 0.167,
    misfit: -0.099,
    sense: 0.278,
};
