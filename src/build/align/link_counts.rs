//! Expected numbers of links. They are summed as integers, so their order does not matter.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;
use rayon::prelude::*;

use super::Sides;
use super::table::{SHARDS, Shard, Table};
use super::units::UnitId;
use crate::parallel::lock;

/// The weight of one certain link.
const ONE: f32 = 4096.0;

/// Counts by pair of units, which any thread can add to.
pub(super) struct LinkCounts {
    shards: Vec<Mutex<HashMap<Sides<UnitId>, u64>>>,
    /// Each batch begins at another shard, so that threads do not queue behind each other.
    next_start: AtomicUsize,
    heap_size: AtomicUsize,
}

/// One thread's additions to a [`LinkCounts`], by shard.
pub(super) struct Batch(Vec<Vec<(Sides<UnitId>, u32)>>);

impl Batch {
    pub fn new() -> Self {
        Self(vec![Vec::new(); SHARDS])
    }

    #[inline]
    pub fn add(&mut self, units: Sides<UnitId>, count: f32) {
        self.0[units[0] as usize % SHARDS].push((units, (count * ONE) as u32));
    }
}

impl LinkCounts {
    pub fn new() -> Self {
        let shards = (0..SHARDS).map(|_| Mutex::default()).collect();
        Self { shards, next_start: 0.into(), heap_size: 0.into() }
    }

    /// Leaves `batch` empty.
    pub fn absorb(&self, batch: &mut Batch) {
        let start = self.next_start.fetch_add(1, Relaxed);
        for number in (start..start + SHARDS).map(|it| it % SHARDS) {
            let mut shard = lock(&self.shards[number]);
            let size_before = shard.allocation_size();
            for (units, weight) in batch.0[number].drain(..) {
                *shard.entry(units).or_default() += u64::from(weight);
            }
            self.heap_size.fetch_add(shard.allocation_size() - size_before, Relaxed);
        }
    }

    pub fn heap_size(&self) -> usize {
        self.heap_size.load(Relaxed)
    }

    /// The links of each unit, where the sides have so many units.
    pub fn totals(&self, units: Sides<usize>) -> Sides<Vec<f32>> {
        let mut totals = units.map(|len| vec![0; len]);
        for shard in &self.shards {
            for (&[source, pivot], &weight) in lock(shard).iter() {
                totals[0][source as usize] += weight;
                totals[1][pivot as usize] += weight;
            }
        }
        totals.map(|side| side.into_iter().map(|total| total as f32 / ONE).collect())
    }

    /// A table of that shape, with what is left of each count after `discount`.
    pub fn into_table(self, [rows, columns]: Sides<usize>, discount: f32) -> Table {
        Table::new(self.shards.into_par_iter().enumerate().map(|(number, counts)| {
            let mut entries = vec![Vec::new(); rows.saturating_sub(number).div_ceil(SHARDS)];
            for ([source, pivot], weight) in lock(&counts).drain() {
                let count = weight as f32 / ONE - discount;
                if count > 0.0 {
                    entries[source as usize / SHARDS].push((pivot, count));
                }
            }
            let mut shard = Shard::new(columns);
            entries.iter_mut().for_each(|row| shard.push_row(row));
            shard
        }))
    }
}
