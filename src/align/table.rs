//! How often two words were linked: the table that inference reads, a billion times a minute.

use fearless_simd::{prelude::*, u32x8};
use rayon::prelude::*;

use super::matrix::{LANES, Matrix};

/// Rows are dealt out to this many shards, which are built in parallel.
pub(super) const SHARDS: usize = 256;

/// The entries of a bucket. Its last lane holds the count of every pair that is absent.
const SLOTS: usize = LANES - 1;
/// The entries per bucket that a long row aims at.
const LOAD: usize = 3;
const VACANT: u32 = u32::MAX;

/// A cache line, searched by one vector comparison.
#[repr(C, align(64))]
#[derive(Clone, Copy)]
struct Bucket {
    columns: [u32; LANES],
    counts: [f32; LANES],
}

/// A sparse matrix of counts, with a small hash table for each row.
///
/// A look-up never probes further, and so never branches: the rare bucket that overflows loses its
/// smallest count instead.
pub(super) struct Table(Vec<Shard>);

/// The rows whose numbers leave the same remainder, in order.
pub(super) struct Shard {
    buckets: Vec<Bucket>,
    bounds: Vec<usize>,
}

impl Shard {
    pub fn new() -> Self {
        Self { buckets: Vec::new(), bounds: vec![0] }
    }

    /// Adds the next row, from its columns and their counts in any order.
    pub fn push_row(&mut self, entries: &mut [(u32, f32)]) {
        let len = if entries.len() <= SLOTS { 1 } else { entries.len().div_ceil(LOAD) };
        let start = self.buckets.len();
        self.buckets.resize(start + len, Bucket { columns: [VACANT; LANES], counts: [0.0; LANES] });
        self.bounds.push(start + len);
        entries.sort_unstable_by_key(|&(column, count)| (!count.to_bits(), column));
        for &(column, count) in &*entries {
            let bucket = &mut self.buckets[start + place(column, len)];
            if let Some(slot) = bucket.columns[..SLOTS].iter().position(|&key| key == VACANT) {
                (bucket.columns[slot], bucket.counts[slot]) = (column, count);
            }
        }
    }
}

impl Table {
    /// Takes [`SHARDS`] shards.
    pub fn new(shards: impl IndexedParallelIterator<Item = Shard>) -> Self {
        let trimmed = |mut shard: Shard| {
            shard.buckets.shrink_to_fit();
            shard
        };
        Self(shards.map(trimmed).collect())
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|shard| shard.buckets.len() * 64).sum()
    }

    /// The counts of all pairs of `rows` and `columns`.
    #[inline(always)]
    pub fn look_up<S: Simd>(&self, simd: S, rows: &[u32], columns: &[u32], out: &mut Matrix) {
        out.reshape(rows.len(), columns.len());
        for (at, &row) in rows.iter().enumerate() {
            let buckets = self.row(row);
            let cells: &mut [f32] = bytemuck::cast_slice_mut(out.row_mut(at));
            for (cell, &column) in cells.iter_mut().zip(columns) {
                let bucket = &buckets[place(column, buckets.len())];
                let found = u32x8::load_array_ref(simd, &bucket.columns).simd_eq(column);
                *cell = bucket.counts[(found.to_bitmask() | 1 << SLOTS).trailing_zeros() as usize];
            }
        }
    }

    #[inline]
    fn row(&self, row: u32) -> &[Bucket] {
        let (shard, at) = (&self.0[row as usize % SHARDS], row as usize / SHARDS);
        &shard.buckets[shard.bounds[at]..shard.bounds[at + 1]]
    }
}

/// Fibonacci hashing, which spreads the low numbers of frequent words most evenly.
#[inline]
fn place(column: u32, buckets: usize) -> usize {
    ((u64::from(column.wrapping_mul(0x9e37_79b9)) * buckets as u64) >> 32) as usize
}
