//! The first guess: units that often stand at similar places in paired sentences.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::Sides;
use super::diagonal::{MEAN_CLOSENESS, closeness};
use super::matrix::LANES;
use super::memory::MemoryCheck;
use super::table::{SHARDS, Shard, Table};
use super::training_set::{Task, TrainingSet};
use super::units::{UnitId, UnitMap};
use crate::Result;
use crate::parallel::checkpoint;

/// A pair is dropped if its weight is less than this share of its rarer unit's frequency.
const MIN_SHARE: f32 = 0.002;

/// The inverted index is built in so many parts at most, since each has a bound for every unit.
const MAX_PARTS: usize = 16;

/// Where a source unit occurs.
#[derive(Clone, Copy, Default)]
struct Occurrence {
    /// Where the paired sentence begins, among the pivot units.
    start: usize,
    position: u16,
    lens: Sides<u16>,
}

/// Some consecutive pairs of the sample, by source unit.
struct InvertedIndex {
    occurrences: Vec<Occurrence>,
    /// Where each unit's occurrences begin and, last, where they all end.
    bounds: Vec<usize>,
    pivot_units: Vec<UnitId>,
}

impl InvertedIndex {
    fn new(sample: TrainingSet, tasks: &[Task], unit_maps: &Sides<UnitMap>) -> Self {
        let pairs = || tasks.iter().flat_map(|task| sample.pairs(task.clone()));
        // A counting sort. Each unit's start is kept one place on, and is raised to its end.
        let (mut bounds, mut pivot_len) = (vec![0; unit_maps[0].len() + 2], 0);
        for [source, pivot] in pairs() {
            unit_maps[0].units(source).for_each(|unit| bounds[unit as usize + 2] += 1);
            pivot_len += pivot.len();
        }
        (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
        let mut occurrences = vec![Occurrence::default(); bounds.pop().unwrap_or(0)];
        let mut pivot_units = Vec::with_capacity(pivot_len);
        for pair @ [source, pivot] in pairs() {
            let (start, lens) = (pivot_units.len(), pair.map(|sentence| sentence.len() as u16));
            pivot_units.extend(unit_maps[1].units(pivot));
            for (position, unit) in (0..).zip(unit_maps[0].units(source)) {
                let next = &mut bounds[unit as usize + 1];
                occurrences[*next] = Occurrence { start, position, lens };
                *next += 1;
            }
        }
        Self { occurrences, bounds, pivot_units }
    }

    fn heap_size(&self) -> usize {
        size_of_val(&self.occurrences[..])
            + size_of_val(&self.bounds[..])
            + size_of_val(&self.pivot_units[..])
    }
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
    let tasks: Vec<_> = sample.tasks().collect();
    let parts =
        tasks.par_chunks(tasks.len().div_ceil(rayon::current_num_threads().min(MAX_PARTS)).max(1));
    let parts: Vec<_> = parts.map(|tasks| InvertedIndex::new(sample, tasks, unit_maps)).collect();
    let index: usize = parts.iter().map(InvertedIndex::heap_size).sum();
    let (table, shards_made) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let is_allowed = || memory.allows(index + table.load(Relaxed));
    let shard = |number: usize| {
        let mut row = Row { weights: vec![0.0; unit_maps[1].len()], touched: Vec::new() };
        let mut shard = Shard::new(unit_maps[1].len());
        if !is_allowed() || checkpoint().is_err() {
            return shard;
        }
        for unit in (number..unit_maps[0].len()).step_by(SHARDS) {
            for InvertedIndex { occurrences, bounds, pivot_units } in &parts {
                let occurrences = &occurrences[bounds[unit]..bounds[unit + 1]];
                dispatch!(level, simd => row.add(simd, occurrences, pivot_units));
            }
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
