//! The weight of each signal of a sentence. `scripts/fit_context.py` writes this file.

use super::signals::Signals;

pub(super) const WEIGHTS: Signals = Signals {
    fluency: 0.13,
    commonness: -0.04,
    in_sentence: 0.2,
    misfit: -0.11,
    sense: 0.3,
    sense_share: 0.4,
    sense_lost: 0.0,
    same_subject: 0.4,
};
