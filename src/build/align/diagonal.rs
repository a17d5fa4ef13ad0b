//! The belief that words at similar places in two sentences translate each other. It stands in for
//! word order until the model knows some words.

use fearless_simd::{f32x8, prelude::*};

use super::matrix::LANES;

/// About what [`closeness`] averages over a sentence.
pub(super) const MEAN_CLOSENESS: f32 = 0.3;

/// In a pair of fewer words, moving by one word would count as moving far, so the slope is eased.
const SHORT_PAIR: f32 = 40.0;

/// 1 / (1 + 4d)² for a word and each word in one vector of the other sentence, where d is the
/// difference of their relative positions. Both come with the length of their sentence.
#[inline(always)]
pub(super) fn closeness<S: Simd>(
    simd: S,
    (word, words): (usize, usize),
    (vector, others): (usize, usize),
) -> f32x8<S> {
    let middles = f32x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
    let here = (word as f32 + 0.5) / words as f32;
    let there = (middles + (vector * LANES) as f32) * (1.0 / others as f32);
    let slope = 4.0 * ((words + others) as f32 / SHORT_PAIR).min(1.0);
    let root = (there - here).abs() * slope + 1.0;
    f32x8::splat(simd, 1.0) / (root * root)
}
