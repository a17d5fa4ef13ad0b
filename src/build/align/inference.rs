//! The model at work on one sentence pair, in both directions.

use fearless_simd::dispatch;

use super::hmm::Trellis;
use super::matrix::{Cell, Lanes, Matrix};
use super::units::UnitId;
use super::{Aligner, Sides};
use crate::lang::WordId;

/// One thread's buffers, and in them what is known of the last pair.
pub(super) struct Inference<'a> {
    pub aligner: &'a Aligner,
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
    pub fn new(aligner: &'a Aligner) -> Self {
        let (units, counts, agreed, trellises, products, weights) = Default::default();
        Self { aligner, units, counts, agreed, trellises, products, weights }
    }

    /// Finds the links for which the product of the posteriors exceeds `floor`, a positive number.
    pub fn run(&mut self, pair: Sides<&[WordId]>, floor: f32) {
        let &Aligner { ref model, ref unit_maps, level, .. } = self.aligner;
        for ((units, words), unit_map) in self.units.iter_mut().zip(pair).zip(unit_maps) {
            units.clear();
            units.extend(unit_map.units(words));
        }
        let [by_source, by_pivot] = &mut self.counts;
        model.counts.look_up(level, &self.units[0], &self.units[1], by_source);
        by_source.transpose_into(level, by_pivot);
        for side in 0..2 {
            self.set_emissions(side);
            let trellis = &mut self.trellises[side];
            if let Some(orders) = &model.orders {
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
        self.trellises[side].posteriors.find_above(self.aligner.level, floor, found);
    }

    fn set_emissions(&mut self, side: usize) {
        let known = |side: usize| {
            let all = &self.aligner.model.units[side];
            self.units[side].iter().map(|&unit| all[unit as usize])
        };
        let (counts, trellis) = (&self.counts[side], &mut self.trellises[side]);
        trellis.unlinked.clear();
        trellis.unlinked.extend(known(side).map(|unit| unit.unlinked));
        // Its zeros cancel the old counts in the padding.
        Lanes::fill(&mut self.weights, known(1 - side).map(|unit| unit.weight));
        trellis.emissions.reshape(counts.rows(), counts.columns());
        let (weights, smoothing) = (&self.weights[..], self.aligner.model.smoothing);
        dispatch!(self.aligner.level, simd => for row in 0..counts.rows() {
            let cells = trellis.emissions.row_mut(row).iter_mut().zip(counts.row(row));
            for ((emission, count), weight) in cells.zip(weights) {
                emission.store((count.load(simd) + smoothing) * weight.load(simd));
            }
        });
    }
}
