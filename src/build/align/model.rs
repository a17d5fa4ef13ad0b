//! What a pass has learnt, in the form that the next one reads.

use super::Sides;
use super::link_counts::{Batch, LinkCounts};
use super::order::WordOrder;
use super::table::Table;
use super::units::UnitId;
use crate::build::counts::Counts;

const COOCCURRENCES: Priors =
    Priors { smoothing: 0.005, max_added: 5.0, unlinked: 0.1, explained: 0.0 };
const LINKS: Priors = Priors { smoothing: 0.04, max_added: 100.0, unlinked: 0.25, explained: 0.9 };

/// Taken off every count of links, so that a chance link does not go on to confirm itself.
const DISCOUNT: f32 = 0.03;

/// The links that units are granted for being spelt alike.
const LOOK_ALIKE_LINKS: f32 = 10.0;

/// Both directions share their counts, and differ in whose total they divide by: an origin emits a
/// word with probability `(count + smoothing) * origin.weight`.
pub(super) struct Model {
    pub counts: Table,
    pub units: Sides<Vec<Unit>>,
    pub smoothing: f32,
    /// By the side that is emitted. Without them, inference goes by position.
    pub orders: Option<Sides<WordOrder>>,
}

/// What the model knows of a unit on its own.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    /// Its occurrences in the text that was counted.
    pub frequency: f32,
    /// What turns its counts into probabilities.
    pub weight: f32,
    /// The probability of a word being this one, with no origin.
    pub unlinked: f32,
}

impl Model {
    /// The model before any links, from counts that add up to `frequencies`.
    pub fn from_cooccurrences(counts: Table, frequencies: &Sides<Vec<f32>>) -> Self {
        let units = [0, 1].map(|side| COOCCURRENCES.units(side, frequencies, frequencies));
        Self { counts, units, smoothing: COOCCURRENCES.smoothing, orders: None }
    }

    /// The model of a pass over text with these `frequencies`.
    pub fn from_links(
        links: LinkCounts,
        jumps: Sides<Counts>,
        look_alikes: &[Sides<UnitId>],
        frequencies: &Sides<Vec<f32>>,
    ) -> Self {
        let shape = frequencies.each_ref().map(Vec::len);
        // Totals come first, so that a false friend takes nothing from the true translation.
        let (totals, mut granted) = (links.totals(shape), Batch::new());
        look_alikes.iter().for_each(|&units| granted.add(units, LOOK_ALIKE_LINKS));
        links.absorb(&mut granted);
        Self {
            counts: links.into_table(shape, DISCOUNT),
            units: [0, 1].map(|side| LINKS.units(side, frequencies, &totals)),
            smoothing: LINKS.smoothing,
            orders: Some(jumps.map(WordOrder::new)),
        }
    }
}

/// How a table of counts is read.
struct Priors {
    /// Added to every count.
    smoothing: f32,
    /// The most that smoothing adds to a unit's total. That addition keeps rare units from
    /// explaining whatever stands near them.
    max_added: f32,
    /// The share of words that have no origin.
    unlinked: f32,
    /// How far a unit's counts speak against its being one of those.
    explained: f32,
}

impl Priors {
    fn units(
        &self,
        side: usize,
        frequencies: &Sides<Vec<f32>>,
        totals: &Sides<Vec<f32>>,
    ) -> Vec<Unit> {
        let added = self.max_added.min(self.smoothing * frequencies[1 - side].len() as f32);
        let unit = |(&frequency, &total): (&f32, &f32)| Unit {
            frequency,
            weight: 1.0 / (total + added),
            // Never zero, since a sample may have missed the unit.
            unlinked: (frequency - self.explained * total).max(0.0) + 0.1,
        };
        let mut units: Vec<_> = frequencies[side].iter().zip(&totals[side]).map(unit).collect();
        let all_unlinked: f64 = units.iter().map(|unit| f64::from(unit.unlinked)).sum();
        let scale = self.unlinked / (1.0 - self.unlinked) / all_unlinked as f32;
        units.iter_mut().for_each(|unit| unit.unlinked *= scale);
        units
    }
}
