//! One direction of the model: where each word of a sentence comes from in the other.
//!
//! The hidden Markov model of Vogel, Ney and Tillmann (1996). Its states are the positions of the
//! other sentence, each with a twin that emits unlinked words and keeps the place (Och and Ney
//! 2003). A jump's weight depends on its length alone, which makes a step a short convolution.
//!
//! No number here can become denormal: every row is rescaled, and every state gets the far jump's
//! share of the row before, times an emission that smoothing keeps above zero.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::diagonal::{MEAN_CLOSENESS, closeness};
use super::matrix::{LANES, Lanes, Matrix};

/// The longest jump with a weight of its own.
pub(super) const MAX_JUMP: usize = 7;

/// Jumps from `-MAX_JUMP` to `MAX_JUMP` are a kind each, and after them comes the far jump.
pub(super) const FAR: usize = 2 * MAX_JUMP + 1;
pub(super) const KINDS: usize = FAR + 1;

/// How likely a word's origin is to lie so far after that of the word before, by kind.
#[derive(Clone, Copy)]
pub(super) struct Jumps(pub [f32; KINDS]);

impl Jumps {
    /// The far jump is spread evenly over a sentence of `len` words.
    #[inline]
    fn far(&self, len: usize) -> f32 {
        self.0[FAR] / len as f32
    }

    #[inline]
    fn near(&self, distance: isize) -> f32 {
        *self.0[..FAR].get(MAX_JUMP.wrapping_add_signed(distance)).unwrap_or(&0.0)
    }

    #[inline]
    fn weight(&self, distance: isize, len: usize) -> f32 {
        self.near(distance) + self.far(len)
    }
}

/// Inference for one sentence pair. Matrices have a row per emitted word and a column per origin.
#[derive(Default)]
pub(super) struct Trellis {
    /// How likely each origin is to emit each word; zero in the padding of a row.
    pub emissions: Matrix,
    /// How likely each word is to appear with no origin.
    pub unlinked: Vec<f32>,
    /// The jumps that lead to each word, and last to the end of the sentence.
    pub jumps: Vec<Jumps>,
    /// The result: the probability of each link.
    pub posteriors: Matrix,
    /// What each forward step multiplied its row by.
    scales: Vec<f32>,
    /// Rows to be convolved, each between two vectors of zeros.
    padded: [Vec<Lanes>; 2],
    /// For each position, the weight of the rest of a path.
    future: Vec<Lanes>,
}

impl Trellis {
    /// Posteriors of a model that only prefers the diagonal.
    pub fn infer_by_position(&mut self, level: Level) {
        let (words, origins) = (self.emissions.rows(), self.emissions.columns());
        self.posteriors.reshape(words, origins);
        dispatch!(level, simd => for word in 0..words {
            let row = self.posteriors.row_mut(word);
            let mut sum = f32x8::splat(simd, 0.0);
            for (at, (out, emission)) in row.iter_mut().zip(self.emissions.row(word)).enumerate() {
                let joint = emission.load(simd) * closeness(simd, (word, words), (at, origins));
                out.store(joint);
                sum += joint;
            }
            let unlinked = self.unlinked[word] * MEAN_CLOSENESS * origins as f32;
            let scale = 1.0 / (sum.reduce_sum() + unlinked);
            for out in row {
                out.store(out.load(simd) * scale);
            }
        });
    }

    /// Posteriors of the hidden Markov model.
    pub fn infer_by_jumps(&mut self, level: Level) {
        self.posteriors.reshape(self.emissions.rows(), self.emissions.columns());
        for row in &mut self.padded {
            row.clear();
            row.resize(self.emissions.width() + 2, Lanes::default());
        }
        let total = dispatch!(level, simd => self.forward(simd));
        dispatch!(level, simd => self.backward(simd, total));
    }

    /// Leaves the forward probabilities in `posteriors`, and the weights of the jumps to the end in
    /// `future`. Returns the weight of all paths, as scaled.
    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S) -> f32 {
        let (origins, width) = (self.emissions.columns(), self.emissions.width());
        let [before, after] = &mut self.padded;
        let (mut before, mut after) = (&mut before[..], &mut after[..]);
        // Paths begin just before the first position, and stay there while words are unlinked.
        let (mut at_start, mut mass) = (1.0, 1.0);
        self.scales.clear();
        for (word, (&unlinked, jumps)) in self.unlinked.iter().zip(&self.jumps).enumerate() {
            let scale = 1.0 / mass;
            let far = jumps.far(origins) * mass;
            self.scales.push(scale);
            before[0].0[LANES - 1] = at_start;
            let mut sum = f32x8::splat(simd, 0.0);
            let (emissions, forward) = (self.emissions.row(word), self.posteriors.row_mut(word));
            for (at, window) in before.array_windows().enumerate().take(width) {
                let arriving = convolve::<S, false>(simd, window, jumps) + far;
                let linked = arriving * (emissions[at].load(simd) * scale);
                forward[at].store(linked);
                let either = linked + window[1].load(simd) * (unlinked * scale);
                after[at + 1].store(either);
                sum += either;
            }
            at_start *= unlinked * scale;
            mass = sum.reduce_sum() + at_start;
            // Nothing feeds this state, so it alone could fade into denormals.
            if at_start < mass * 1e-12 {
                at_start = 0.0;
            }
            (before, after) = (after, before);
        }

        let last = &self.jumps[self.unlinked.len()];
        let to_end = |origin: isize| last.weight(origins as isize - origin, origins);
        Lanes::fill(&mut self.future, (0..origins as isize).map(to_end));
        let mut sum = f32x8::splat(simd, 0.0);
        for (reached, to_end) in before[1..].iter().zip(&self.future) {
            sum += reached.load(simd) * to_end.load(simd);
        }
        sum.reduce_sum() + at_start * to_end(-1)
    }

    /// Multiplies the backward probabilities into `posteriors`.
    #[inline(always)]
    fn backward<S: Simd>(&mut self, simd: S, total: f32) {
        let (origins, width) = (self.emissions.columns(), self.emissions.width());
        let (future, emitted) = (&mut self.future[..width], &mut self.padded[0][..width + 2]);
        emitted[0] = Lanes::default();
        for future in future.iter_mut() {
            future.store(future.load(simd) / total);
        }
        for word in (0..self.unlinked.len()).rev() {
            let (jumps, scale) = (&self.jumps[word], self.scales[word]);
            let (emissions, posteriors) = (self.emissions.row(word), self.posteriors.row_mut(word));
            let mut sum = f32x8::splat(simd, 0.0);
            for at in 0..width {
                let future = future[at].load(simd);
                let posterior = posteriors[at].load(simd) * future;
                posteriors[at].store(posterior);
                let weighted = emissions[at].load(simd) * future;
                emitted[at + 1].store(weighted);
                sum += weighted;
            }
            let far = sum.reduce_sum() * jumps.far(origins);
            for (future, window) in future.iter_mut().zip(emitted.array_windows()) {
                let staying = future.load(simd) * self.unlinked[word];
                let leaving = convolve::<S, true>(simd, window, jumps);
                future.store((leaving + staying + far) * scale);
            }
        }
    }
}

/// For each position of the middle vector, the weighted sum over the near jumps to it, or from it.
#[inline(always)]
fn convolve<S: Simd, const LEAVING: bool>(simd: S, window: &[Lanes; 3], jumps: &Jumps) -> f32x8<S> {
    let (left, middle, right) = (window[0].load(simd), window[1].load(simd), window[2].load(simd));
    let weight = |offset: isize| jumps.near(if LEAVING { offset } else { -offset });
    // Shifting in registers beats unaligned loads of a row just stored, but takes constants.
    macro_rules! both_ways {
        ($by:literal) => {
            (left.slide::<{ LANES - $by }>(middle) * weight(-$by)
                + middle.slide::<$by>(right) * weight($by))
        };
    }
    ((middle * weight(0) + both_ways!(1)) + (both_ways!(2) + both_ways!(3)))
        + ((both_ways!(4) + both_ways!(5)) + (both_ways!(6) + both_ways!(7)))
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    /// Posteriors by walking every path. A path starts at position -1.
    fn by_enumeration(trellis: &Trellis) -> Vec<Vec<f64>> {
        let (words, origins) = (trellis.emissions.rows(), trellis.emissions.columns());
        let (mut sums, mut total) = (vec![vec![0.0; origins + 1]; words], 0.0);
        for path in 0..(origins + 1).pow(words as u32) {
            let origin = |word: usize| path / (origins + 1).pow(word as u32) % (origins + 1);
            let (mut last, mut weight) = (-1, 1.0);
            let mut jump = |step: usize, to: usize| {
                let from = std::mem::replace(&mut last, to as isize);
                f64::from(trellis.jumps[step].weight(to as isize - from, origins))
            };
            for word in 0..words {
                weight *= match origin(word) {
                    none if none == origins => f64::from(trellis.unlinked[word]),
                    origin => jump(word, origin) * f64::from(trellis.emissions[(word, origin)]),
                };
            }
            weight *= jump(words, origins);
            total += weight;
            (0..words).for_each(|word| sums[word][origin(word)] += weight);
        }
        sums.iter().map(|row| row.iter().map(|sum| sum / total).collect()).collect()
    }

    fn pose(trellis: &mut Trellis, words: usize, origins: usize, mut draw: impl FnMut() -> f32) {
        trellis.emissions.reshape(words, origins);
        let mut row = Vec::new();
        for word in 0..words {
            Lanes::fill(&mut row, (0..origins).map(|_| draw()));
            trellis.emissions.row_mut(word).copy_from_slice(&row);
        }
        trellis.unlinked = (0..words).map(|_| draw()).collect();
        let mut weight = || draw().max(1e-4);
        trellis.jumps = (0..=words).map(|_| Jumps(from_fn(|_| weight()))).collect();
    }

    #[test]
    fn posteriors_are_the_sums_over_all_paths() {
        let (mut random, mut trellis) = (fastrand::Rng::with_seed(1), Trellis::default());
        for (words, origins) in [(1, 1), (3, 19), (1, 30), (4, 8), (4, 9), (7, 2), (3, 16)] {
            pose(&mut trellis, words, origins, || random.f32().powi(4) + 1e-6);
            trellis.infer_by_jumps(Level::new());
            for (word, row) in by_enumeration(&trellis).iter().enumerate() {
                for (origin, expected) in row[..origins].iter().enumerate() {
                    let found = f64::from(trellis.posteriors[(word, origin)]);
                    assert!((found - expected).abs() <= expected * 1e-4, "{found} for {expected}");
                }
            }
        }
    }

    #[test]
    fn long_sentences_of_unlikely_words_stay_in_range() {
        let (mut random, mut trellis) = (fastrand::Rng::with_seed(2), Trellis::default());
        pose(&mut trellis, 500, 500, || if random.u8(..100) == 0 { 1.0 } else { 1e-10 });
        trellis.infer_by_jumps(Level::new());
        for word in 0..500 {
            let row = (0..500).map(|origin| trellis.posteriors[(word, origin)]);
            assert!(row.clone().all(f32::is_normal) && row.sum::<f32>() < 1.001);
        }
    }
}
