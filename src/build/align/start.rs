//! The first guess: units that often stand at similar places in paired sentences.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::Sides;
use super::diagonal::{MEAN_CLOSENESS, closeness};
use super::matrix::LANES;
use super::memory::MemoryCheck;
use super::table::{SHARDS, Shard, Table};
use super::training_set::TrainingSet;
use super::units::{UnitId, UnitMap};
use crate::Result;
use crate::parallel::checkpoint;

/// A pair is dropped if its weight is less than this share of its rarer unit's frequency.
const MIN_SHARE: f32 = 0.002;

/// Where a source unit occurs.
struct Occurrence {
    /// Where the paired sentence begins, among the pivot units of the whole sample.
    start: usize,
    position: u16,
    lens: Sides<u16>,
}

/// Weighs all pairs of units that meet. Each occurrence hands out a weight of about 1.
///
/// It works row by row from an inverted index, so the many pairs that are dropped take no memory.
pub(super) fn cooccurrences(
    sample: TrainingSet,
    unit_maps: &Sides<UnitMap>,
    frequencies: &Sides<Vec<f32>>,
    level: Level,
    memory: &MemoryCheck,
) -> Result<Table> {
    let room = |&frequency: &f32| Vec::with_capacity(frequency as usize);
    let mut occurrences: Vec<Vec<Occurrence>> = frequencies[0].iter().map(room).collect();
    let mut pivot_units =
        Vec::with_capacity(frequencies[1].iter().map(|&count| count as usize).sum());
    for pair @ [source, pivot] in sample.tasks().flat_map(|task| sample.pairs(task)) {
        let (start, lens) = (pivot_units.len(), pair.map(|sentence| sentence.len() as u16));
        pivot_units.extend(unit_maps[1].units(pivot));
        for (position, unit) in (0..).zip(unit_maps[0].units(source)) {
            occurrences[unit as usize].push(Occurrence { start, position, lens });
        }
    }

    let index: usize = occurrences.iter().map(|it| size_of_val(&it[..])).sum();
    let index = index + size_of_val(&pivot_units[..]);
    let (table, shards_made) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let is_allowed = || memory.allows(index + table.load(Relaxed));
    let shard = |number: usize| {
        let mut row = Row { weights: vec![0.0; unit_maps[1].len()], touched: Vec::new() };
        let mut shard = Shard::new(unit_maps[1].len());
        if !is_allowed() || checkpoint().is_err() {
            return shard;
        }
        for unit in (number..occurrences.len()).step_by(SHARDS) {
            dispatch!(level, simd => row.add(simd, &occurrences[unit], &pivot_units));
            let rarer = |other: UnitId| frequencies[0][unit].min(frequencies[1][other as usize]);
            let kept = row.drain().filter(|&(other, weight)| weight >= MIN_SHARE * rarer(other));
            shard.push_row(&mut kept.collect::<Vec<_>>());
        }
        table.fetch_add(shard.heap_size(), Relaxed);
        shards_made.fetch_add(1, Relaxed);
        shard
    };
    let counts = Table::new((0..SHARDS).into_par_iter().map(shard));
    checkpoint()?;
    if is_allowed() {
        return Ok(counts);
    }
    // The first pass adds links, which take no more than the table does.
    let whole = table.into_inner() * SHARDS / shards_made.into_inner().max(1);
    Err(memory.refusal(whole + whole.max(index)))
}

/// The weights of one source unit, by pivot unit.
struct Row {
    weights: Vec<f32>,
    touched: Vec<UnitId>,
}

impl Row {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, occurrences: &[Occurrence], pivot_units: &[UnitId]) {
        for occurrence in occurrences {
            let [words, others] = occurrence.lens.map(usize::from);
            let word = (occurrence.position.into(), words);
            let scale = 1.0 / (MEAN_CLOSENESS * others as f32);
            for (at, units) in pivot_units[occurrence.start..][..others].chunks(LANES).enumerate() {
                let weights = closeness(simd, word, (at, others)) * scale;
                for (&unit, weight) in units.iter().zip(weights.as_array()) {
                    let sum = &mut self.weights[unit as usize];
                    if *sum == 0.0 {
                        self.touched.push(unit);
                    }
                    *sum += weight;
                }
            }
        }
    }

    fn drain(&mut self) -> impl Iterator<Item = (UnitId, f32)> {
        self.touched.drain(..).map(|unit| (unit, std::mem::take(&mut self.weights[unit as usize])))
    }
}
