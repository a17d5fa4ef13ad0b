//! One direction of the model: where each word of a sentence comes from in the other.
//!
//! The hidden Markov model of Vogel, Ney and Tillmann (1996). Its states are the positions of the
//! other sentence, each with a twin that emits unlinked words and keeps the place (Och and Ney 2003).
//!
//! No number here can become denormal: every row is rescaled, and every state gets at least the
//! share [`Jumps::far`] of the row before, times an emission that smoothing keeps above zero.

use fearless_simd::{f32x8, prelude::*};

use super::matrix::{LANES, Lanes, Matrix};

/// The longest jump with a weight of its own.
pub(super) const REACH: usize = 7;
pub(super) const TAPS: usize = 2 * REACH + 1;

/// How likely a word is to come from so many positions after the origin of the word before.
#[derive(Clone, Copy)]
pub(super) struct Jumps {
    /// For jumps from `-REACH` to `REACH`.
    pub near: [f32; TAPS],
    /// Spread evenly over the sentence.
    pub far: f32,
}

impl Jumps {
    /// The weight of a jump by `distance` in a sentence of `len` words.
    #[inline]
    pub fn weight(&self, distance: isize, len: usize) -> f32 {
        let near = self.near.get(REACH.wrapping_add_signed(distance));
        near.unwrap_or(&0.0) + self.far / len as f32
    }
}

/// The closeness of two relative positions, which stands in for jumps before any are known.
#[inline(always)]
pub(super) fn closeness<S: Simd>(here: f32, there: f32x8<S>) -> f32x8<S> {
    let root = (there - here).abs() * 4.0 + 1.0;
    f32x8::splat(there.token(), 1.0) / (root * root)
}

/// The middle of a word, as a share of its sentence.
#[inline]
pub(super) fn relative_position(at: usize, len: usize) -> f32 {
    (at as f32 + 0.5) / len as f32
}

/// The relative positions of the words in vector number `vector` of a sentence.
#[inline(always)]
pub(super) fn relative_positions<S: Simd>(simd: S, vector: usize, len: usize) -> f32x8<S> {
    let middles = f32x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
    (middles + (vector * LANES) as f32) * (1.0 / len as f32)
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
    scales: Vec<f32>,
    /// The row that is being convolved, between two vectors of zeros.
    padded: [Vec<Lanes>; 2],
    future: Vec<Lanes>,
}

impl Trellis {
    /// Posteriors of a model that only prefers the diagonal.
    #[inline(always)]
    pub fn infer_by_position<S: Simd>(&mut self, simd: S) {
        let (words, origins) = (self.emissions.rows(), self.emissions.columns());
        self.posteriors.reshape(words, origins);
        for word in 0..words {
            let here = relative_position(word, words);
            let row = self.posteriors.row_mut(word);
            let mut sum = f32x8::splat(simd, 0.0);
            for (at, (out, emission)) in row.iter_mut().zip(self.emissions.row(word)).enumerate() {
                let there = relative_positions(simd, at, origins);
                let joint = emission.load(simd) * closeness(here, there);
                out.store(joint);
                sum += joint;
            }
            // A row's closenesses add up to about this.
            let prior_mass = origins as f32 * 0.3;
            let scale = 1.0 / (sum.reduce_sum() + self.unlinked[word] * prior_mass);
            for out in row {
                out.store(out.load(simd) * scale);
            }
        }
    }

    /// Posteriors of the hidden Markov model.
    #[inline(always)]
    pub fn infer_by_jumps<S: Simd>(&mut self, simd: S) {
        self.posteriors.reshape(self.emissions.rows(), self.emissions.columns());
        for row in &mut self.padded {
            row.clear();
            row.resize(self.emissions.width() + 2, Lanes::default());
        }
        let total = self.forward(simd);
        self.backward(simd, total);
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
            let far = jumps.far / origins as f32 * mass;
            self.scales.push(scale);
            before[0].0[LANES - 1] = at_start;
            let mut sum = f32x8::splat(simd, 0.0);
            let (emissions, forward) = (self.emissions.row(word), self.posteriors.row_mut(word));
            for (at, window) in before.array_windows().enumerate().take(width) {
                let arriving = convolve::<S, false>(simd, window, &jumps.near) + far;
                let linked = arriving * scale * emissions[at].load(simd);
                forward[at].store(linked);
                let either = linked + window[1].load(simd) * (unlinked * scale);
                after[at + 1].store(either);
                sum += either;
            }
            at_start *= unlinked * scale;
            mass = sum.reduce_sum() + at_start;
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
            let far = sum.reduce_sum() * (jumps.far / origins as f32);
            for (future, window) in future.iter_mut().zip(emitted.array_windows()) {
                let staying = future.load(simd) * self.unlinked[word];
                let leaving = convolve::<S, true>(simd, window, &jumps.near);
                future.store((leaving + staying + far) * scale);
            }
        }
    }
}

/// For each position of the middle vector, the weighted sum over the near jumps to it, or from it.
#[inline(always)]
fn convolve<S: Simd, const LEAVING: bool>(
    simd: S,
    window: &[Lanes; 3],
    weights: &[f32; TAPS],
) -> f32x8<S> {
    let window: &[f32; 3 * LANES] = bytemuck::cast_ref(window);
    // Three sums, so that the additions overlap.
    let mut sums = [f32x8::splat(simd, -0.0); 3];
    for (tap, &weight) in weights.iter().enumerate() {
        let start = if LEAVING { LANES - REACH + tap } else { LANES + REACH - tap };
        sums[tap % 3] += f32x8::from_slice(simd, &window[start..start + LANES]) * weight;
    }
    sums[0] + sums[1] + sums[2]
}
