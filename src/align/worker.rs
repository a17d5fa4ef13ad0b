//! The model at work on one sentence pair, in both directions.

use fearless_simd::prelude::*;

use super::Sides;
use super::hmm::Trellis;
use super::matrix::{Lanes, Matrix};
use super::model::{Model, Word};
use super::table::Table;
use crate::text::WordId;

/// One thread's buffers.
pub(super) struct Worker<'a> {
    model: &'a Model,
    pub words: Sides<Vec<Word>>,
    /// By the side that is emitted.
    trellises: Sides<Trellis>,
    counts: Sides<Matrix>,
    keys: Sides<Vec<u32>>,
    weights: Vec<Lanes>,
}

impl<'a> Worker<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (words, trellises, counts, keys, weights) = Default::default();
        Self { model, words, trellises, counts, keys, weights }
    }

    /// The probability of each link, when that side's words choose their origins.
    #[inline]
    pub fn posteriors(&self, side: usize) -> &Matrix {
        &self.trellises[side].posteriors
    }

    /// Visits the links for which the product of both directions' posteriors exceeds `floor`.
    #[inline(always)]
    pub fn for_each_agreed<S: Simd>(
        &self,
        simd: S,
        floor: f32,
        mut visit: impl FnMut(Sides<usize>, f32),
    ) {
        self.posteriors(0).for_each_above(simd, floor, |source, pivot, posterior| {
            let product = posterior * self.posteriors(1)[(pivot, source)];
            if product > floor {
                visit([source, pivot], product);
            }
        });
    }

    #[inline(always)]
    pub fn infer<S: Simd>(&mut self, simd: S, pair: Sides<&[WordId]>) {
        let model = self.model;
        for ((words, ids), known) in self.words.iter_mut().zip(pair).zip(&model.words) {
            words.clear();
            words.extend(ids.iter().map(|&id| known[id as usize]));
        }
        self.emit_by_stems(simd);
        if let Some(forms) = &model.forms {
            self.emit_by_forms(simd, forms);
        }
        for (trellis, words) in self.trellises.iter_mut().zip(&self.words) {
            trellis.unlinked.clear();
            trellis.unlinked.extend(words.iter().map(|word| word.unlinked));
            if let Some(jumps) = model.jumps {
                trellis.jumps.resize(words.len() + 1, jumps);
                trellis.infer_by_jumps(simd);
            } else {
                trellis.infer_by_position(simd);
            }
        }
    }

    #[inline(always)]
    fn emit_by_stems<S: Simd>(&mut self, simd: S) {
        self.look_up(simd, &self.model.stems, |word| word.stem);
        let smoothing = self.model.smoothing;
        for side in 0..2 {
            let (counts, emissions) = (&self.counts[side], &mut self.trellises[side].emissions);
            Lanes::fill(
                &mut self.weights,
                self.words[1 - side].iter().map(|word| word.stem_weight),
            );
            emissions.reshape(counts.rows(), counts.columns());
            for row in 0..counts.rows() {
                let cells = emissions.row_mut(row).iter_mut().zip(counts.row(row));
                for ((emission, count), weight) in cells.zip(&self.weights) {
                    emission.store((count.load(simd) + smoothing) * weight.load(simd));
                }
            }
        }
    }

    #[inline(always)]
    fn emit_by_forms<S: Simd>(&mut self, simd: S, forms: &Table) {
        self.look_up(simd, forms, |word| word.form);
        for side in 0..2 {
            let (counts, emissions) = (&self.counts[side], &mut self.trellises[side].emissions);
            Lanes::fill(
                &mut self.weights,
                self.words[1 - side].iter().map(|word| word.form_weight),
            );
            for (row, word) in self.words[side].iter().enumerate() {
                let cells = emissions.row_mut(row).iter_mut().zip(counts.row(row));
                for ((emission, count), weight) in cells.zip(&self.weights) {
                    let share = count.load(simd) * weight.load(simd) * word.rarity;
                    emission.store(emission.load(simd) + share);
                }
            }
        }
    }

    /// Fills `counts`, each way round. Their padding keeps old counts, which weights of zero cancel.
    #[inline(always)]
    fn look_up<S: Simd>(&mut self, simd: S, table: &Table, key: impl Fn(&Word) -> u32) {
        for (keys, words) in self.keys.iter_mut().zip(&self.words) {
            keys.clear();
            keys.extend(words.iter().map(&key));
        }
        let [by_source, by_pivot] = &mut self.counts;
        table.look_up(simd, &self.keys[0], &self.keys[1], by_source);
        by_source.transpose_into(simd, by_pivot);
    }
}
