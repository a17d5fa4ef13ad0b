//! The weight of each signal.

use super::Signals;

pub(crate) const WEIGHTS: Signals = Signals {
    base: -2.0,
    forward: 0.3,
    plain: 0.0,
    backward: 0.2,
    phrase_count: 0.0,
    overlap: 0.0,
    pivots: 0.2,
    languages: 0.0,
    link_quality: 0.0,
    left_neighbours: 1.5,
    right_neighbours: 1.5,
    longer: -0.5,
    shorter: 0.0,
    other_inflection: -1.0,
    other_case: -1.0,
    other_number: -2.0,
    other_negation: -1.0,
    shared_words: 0.0,
    information_lost: 0.0,
    information_gained: 0.0,
};
