//! Expected numbers of links. They are summed as integers, so their order does not matter.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;
use rayon::prelude::*;

use super::Sides;
use super::table::{SHARDS, Shard, Table};
use crate::parallel::lock;

/// The weight of one certain link.
pub(super) const ONE: f32 = 4096.0;

/// Link counts at one grain.
pub(super) struct Counts {
    pub table: Table,
    /// The sums of its rows and of its columns, before any pruning.
    pub totals: Sides<Vec<f32>>,
}

/// Counts that any thread can add to.
pub(super) struct Tally(Vec<Mutex<HashMap<u64, u64>>>);

/// One thread's additions to a [`Tally`], by shard.
pub(super) struct Batch(Vec<Vec<(u64, u64)>>);

impl Batch {
    pub fn new() -> Self {
        Self(vec![Vec::new(); SHARDS])
    }

    #[inline]
    pub fn add(&mut self, [row, column]: Sides<u32>, weight: u64) {
        self.0[row as usize % SHARDS].push((u64::from(row) << 32 | u64::from(column), weight));
    }
}

fn unpack(key: u64) -> Sides<u32> {
    [(key >> 32) as u32, key as u32]
}

impl Tally {
    pub fn new() -> Self {
        Self((0..SHARDS).map(|_| Mutex::default()).collect())
    }

    /// Leaves `batch` empty.
    pub fn absorb(&self, batch: &mut Batch) {
        for (shard, additions) in self.0.iter().zip(&mut batch.0) {
            let mut shard = lock(shard);
            additions.drain(..).for_each(|(key, weight)| *shard.entry(key).or_default() += weight);
        }
    }

    /// The same counts at a coarser grain.
    pub fn regroup(&self, groups: Sides<&[u32]>) -> Self {
        let coarse = Self::new();
        self.0.par_iter().for_each_init(Batch::new, |batch, shard| {
            for (&key, &weight) in lock(shard).iter() {
                let [row, column] = unpack(key);
                batch.add([groups[0][row as usize], groups[1][column as usize]], weight);
            }
            coarse.absorb(batch);
        });
        coarse
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|shard| lock(shard).len()).sum()
    }

    /// The sums of the rows and columns of a matrix of that shape.
    pub fn totals(&self, shape: Sides<usize>) -> Sides<Vec<f32>> {
        let mut totals = shape.map(|len| vec![0; len]);
        for shard in &self.0 {
            for (&key, &weight) in lock(shard).iter() {
                let [row, column] = unpack(key);
                totals[0][row as usize] += weight;
                totals[1][column as usize] += weight;
            }
        }
        totals.map(|side| side.into_iter().map(|total| total as f32 / ONE).collect())
    }

    /// A table of so many rows, with the counts that exceed `discount`, less that.
    pub fn into_table(self, rows: usize, discount: f32) -> Table {
        Table::new(self.0.into_par_iter().enumerate().map(|(number, counts)| {
            let mut entries = vec![Vec::new(); rows.saturating_sub(number).div_ceil(SHARDS)];
            for (key, weight) in counts.into_inner().unwrap_or_else(PoisonError::into_inner) {
                let ([row, column], count) = (unpack(key), weight as f32 / ONE - discount);
                if count > 0.0 {
                    entries[row as usize / SHARDS].push((column, count));
                }
            }
            let mut shard = Shard::new();
            entries.iter_mut().for_each(|row| shard.push_row(row));
            shard
        }))
    }
}
