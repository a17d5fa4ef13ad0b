//! Word order: how far the origin of a word lies from that of the word before.
//!
//! Each unit has jump weights of its own. A French adjective, for one, tends to come from the position
//! before that of its noun.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::hmm::{FAR, Jumps, KINDS, MAX_JUMP};
use super::units::{EDGE, UnitId};
use crate::build::counts::{Counter, Counts};

/// The prior for any language pair. It is flatter than real word order, since a model that is
/// sure of the order overrules what it knows of the words.
const PRIOR: [f32; KINDS] = [
    0.004, 0.005, 0.007, 0.009, 0.014, 0.026, 0.075, // backwards
    0.093, // the same origin again
    0.373, 0.149, 0.053, 0.029, 0.019, 0.013, 0.010, // onwards
    0.121, // far
];

/// The prior counts as so many jumps: for the language pair, and for one unit.
const PRIOR_JUMPS: f64 = 100.0;
const UNIT_PRIOR_JUMPS: f32 = 10.0;

/// The weight of the estimate when it is mixed with the prior: for the pair, and for one unit.
const MAX_WEIGHT: f32 = 0.5;
const MAX_UNIT_WEIGHT: f32 = 0.8;

/// For each kind of jump, a number for those that leave a unit and one for those that reach it.
#[repr(align(64))]
#[derive(Clone, Copy)]
struct JumpsOfUnit {
    leaving: [f32; KINDS],
    reaching: [f32; KINDS],
}

/// Room to count the jumps of one direction, in the layout of a [`JumpsOfUnit`] for each unit.
pub(super) fn jump_counts(units: usize) -> Counts {
    Counts::new(units * 2 * KINDS)
}

/// Counts the jumps that a sentence's `words`, each with its origin, make through `len` others.
pub(super) fn count_jumps(
    words: impl Iterator<Item = (UnitId, Option<usize>)>,
    len: usize,
    counter: &mut Counter,
) {
    let (mut before, mut next_origin) = (EDGE, 0);
    for (to, origin) in words.chain([(EDGE, Some(len))]) {
        let from = std::mem::replace(&mut before, to);
        let Some(origin) = origin else { continue };
        let kind = (origin + MAX_JUMP + 1).wrapping_sub(next_origin).min(FAR);
        next_origin = origin + 1;
        counter.add(2 * from as usize * KINDS + kind);
        counter.add((2 * to as usize + 1) * KINDS + kind);
    }
}

/// The jumps of one direction.
pub(super) struct WordOrder {
    general: [f32; KINDS],
    /// By unit: how much likelier each jump is than in general.
    by_unit: Vec<JumpsOfUnit>,
}

impl WordOrder {
    pub fn new(counts: Counts) -> Self {
        let counts = counts.finish();
        let by_unit: &[[[u64; KINDS]; 2]] = counts.as_chunks().0.as_chunks().0;
        let all: [f64; KINDS] = from_fn(|kind| {
            let seen: u64 = by_unit.iter().map(|[leaving, _]| leaving[kind]).sum();
            seen as f64 + PRIOR_JUMPS * f64::from(PRIOR[kind])
        });
        let total: f64 = all.iter().sum();
        let shares = all.map(|count| (count / total) as f32);
        let ratios = |counts: [u64; KINDS]| {
            let total = counts.iter().map(|&count| count as f32).sum::<f32>() + UNIT_PRIOR_JUMPS;
            let ratio =
                |kind: usize| (counts[kind] as f32 / shares[kind] + UNIT_PRIOR_JUMPS) / total;
            from_fn(|kind| blend(1.0, ratio(kind), MAX_UNIT_WEIGHT))
        };
        let weights = |&[leaving, reaching]: &[_; 2]| JumpsOfUnit {
            leaving: ratios(leaving),
            reaching: ratios(reaching),
        };
        Self {
            general: from_fn(|kind| blend(PRIOR[kind], shares[kind], MAX_WEIGHT)),
            by_unit: by_unit.iter().map(weights).collect(),
        }
    }

    /// Replaces `jumps` with those to each word of a sentence, and last to its end.
    pub fn jumps(&self, level: Level, units: &[UnitId], jumps: &mut Vec<Jumps>) {
        jumps.clear();
        let mut before = &self.by_unit[EDGE as usize];
        dispatch!(level, simd => for &unit in units.iter().chain(&[EDGE]) {
            let own = &self.by_unit[unit as usize];
            let weights = f32x16::load_array_ref(simd, &self.general)
                * f32x16::load_array_ref(simd, &before.leaving)
                * f32x16::load_array_ref(simd, &own.reaching);
            jumps.push(Jumps(weights.to_array()));
            before = own;
        });
    }
}

fn blend(prior: f32, estimate: f32, weight: f32) -> f32 {
    prior + weight * (estimate - prior)
}
