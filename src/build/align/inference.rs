//! The model at work on one sentence pair, in both directions.

use fearless_simd::{Level, dispatch};

use super::Sides;
use super::hmm::Trellis;
use super::lexicon::{Lexicon, UnitId};
use super::matrix::{Cell, Lanes, Matrix};
use super::model::Model;
use crate::lang::WordId;

/// One thread's buffers, and in them what is known of the last pair.
pub(super) struct Inference<'a> {
    pub model: &'a Model,
    lexicons: &'a Sides<Lexicon>,
    level: Level,
    pub units: Sides<Vec<UnitId>>,
    /// With a row for each word of that side.
    pub counts: Sides<Matrix>,
    /// Source and pivot positions, in order, with the product of both directions' posteriors.
    pub agreed: Vec<Cell>,
    /// By the side that is emitted.
    trellises: Sides<Trellis>,
    products: Matrix,
    weights: Vec<Lanes>,
}

impl<'a> Inference<'a> {
    pub fn new(model: &'a Model, lexicons: &'a Sides<Lexicon>, level: Level) -> Self {
        let (units, counts, agreed, trellises, products, weights) = Default::default();
        Self { model, lexicons, level, units, counts, agreed, trellises, products, weights }
    }

    /// Finds the links for which the product of the posteriors exceeds `floor`, a positive number.
    pub fn run(&mut self, pair: Sides<&[WordId]>, floor: f32) {
        let level = self.level;
        for ((units, words), lexicon) in self.units.iter_mut().zip(pair).zip(self.lexicons) {
            units.clear();
            units.extend(lexicon.units(words));
        }
        let [by_source, by_pivot] = &mut self.counts;
        self.model.counts.look_up(level, &self.units[0], &self.units[1], by_source);
        by_source.transpose_into(level, by_pivot);
        for side in 0..2 {
            self.set_emissions(side);
            let trellis = &mut self.trellises[side];
            if let Some(orders) = &self.model.orders {
                orders[side].jumps(level, &self.units[side], &mut trellis.jumps);
                trellis.infer_by_jumps(level);
            } else {
                trellis.infer_by_position(level);
            }
        }
        self.trellises[1].posteriors.transpose_into(level, &mut self.products);
        self.products.multiply(level, &self.trellises[0].posteriors);
        self.products.find_above(level, floor, &mut self.agreed);
    }

    /// Replaces `found` with the words of `side` and their origins, where that direction alone
    /// gives more than `floor`.
    pub fn find_favoured(&self, side: usize, floor: f32, found: &mut Vec<Cell>) {
        self.trellises[side].posteriors.find_above(self.level, floor, found);
    }

    fn set_emissions(&mut self, side: usize) {
        let known = |side: usize| {
            let all = &self.model.units[side];
            self.units[side].iter().map(|&unit| all[unit as usize])
        };
        let (counts, trellis) = (&self.counts[side], &mut self.trellises[side]);
        trellis.unlinked.clear();
        trellis.unlinked.extend(known(side).map(|unit| unit.unlinked));
        // Its zeros cancel the old counts in the padding.
        Lanes::fill(&mut self.weights, known(1 - side).map(|unit| unit.weight));
        trellis.emissions.reshape(counts.rows(), counts.columns());
        let (weights, smoothing) = (&self.weights[..], self.model.smoothing);
        dispatch!(self.level, simd => for row in 0..counts.rows() {
            let cells = trellis.emissions.row_mut(row).iter_mut().zip(counts.row(row));
            for ((emission, count), weight) in cells.zip(weights) {
                emission.store((count.load(simd) + smoothing) * weight.load(simd));
            }
        });
    }
}
