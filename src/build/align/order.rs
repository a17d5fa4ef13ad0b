//! Word order: how far the origin of a word lies from that of the word before.
//!
//! Each unit has jump weights of its own. A French adjective, for one, tends to come from the position
//! before that of its noun.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::hmm::{FAR, Jumps, KINDS, MAX_JUMP};
use super::units::{EDGE, UnitId};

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
#[derive(Clone, Copy, Default)]
struct JumpsOfUnit<T> {
    leaving: [T; KINDS],
    reaching: [T; KINDS],
}

/// A jump that was seen, between the origins of two words.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    from: UnitId,
    to: UnitId,
    kind: u8,
}

impl Jump {
    /// The jumps that a sentence makes through another of `len` words.
    pub fn all_in(
        words: impl Iterator<Item = (UnitId, Option<usize>)>,
        len: usize,
    ) -> impl Iterator<Item = Self> {
        let (mut before, mut next_origin) = (EDGE, 0);
        words.chain([(EDGE, Some(len))]).filter_map(move |(to, origin)| {
            let (from, origin) = (std::mem::replace(&mut before, to), origin?);
            let near = (origin + MAX_JUMP + 1).wrapping_sub(next_origin);
            next_origin = origin + 1;
            Some(Self { from, to, kind: near.min(FAR) as u8 })
        })
    }
}

/// The jumps that one direction has made, by unit.
pub(super) struct JumpCounts(Vec<JumpsOfUnit<u32>>);

impl JumpCounts {
    pub fn new(units: usize) -> Self {
        Self(vec![JumpsOfUnit::default(); units])
    }

    pub fn add(&mut self, Jump { from, to, kind }: Jump) {
        // By the time a count saturates, its jump has long been the usual one.
        let raise = |count: &mut u32| *count = count.saturating_add(1);
        raise(&mut self.0[from as usize].leaving[usize::from(kind)]);
        raise(&mut self.0[to as usize].reaching[usize::from(kind)]);
    }
}

/// The jumps of one direction.
pub(super) struct WordOrder {
    general: [f32; KINDS],
    /// By unit: how much likelier each jump is than in general.
    by_unit: Vec<JumpsOfUnit<f32>>,
}

impl WordOrder {
    pub fn new(counts: JumpCounts) -> Self {
        let all: [f64; KINDS] = from_fn(|kind| {
            let seen: u64 = counts.0.iter().map(|unit| u64::from(unit.leaving[kind])).sum();
            seen as f64 + PRIOR_JUMPS * f64::from(PRIOR[kind])
        });
        let total: f64 = all.iter().sum();
        let shares = all.map(|count| (count / total) as f32);
        let ratios = |counts: [u32; KINDS]| {
            let total = counts.iter().map(|&count| count as f32).sum::<f32>() + UNIT_PRIOR_JUMPS;
            let ratio =
                |kind: usize| (counts[kind] as f32 / shares[kind] + UNIT_PRIOR_JUMPS) / total;
            from_fn(|kind| blend(1.0, ratio(kind), MAX_UNIT_WEIGHT))
        };
        let weights = |unit: JumpsOfUnit<u32>| JumpsOfUnit {
            leaving: ratios(unit.leaving),
            reaching: ratios(unit.reaching),
        };
        Self {
            general: from_fn(|kind| blend(PRIOR[kind], shares[kind], MAX_WEIGHT)),
            by_unit: counts.0.into_iter().map(weights).collect(),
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
