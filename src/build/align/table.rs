//! A count for each pair of units, laid out for the look-ups that take most of inference.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use rayon::prelude::*;

use super::matrix::{LANES, Matrix};
use super::units::UnitId;

/// Rows are dealt out to this many shards, which are built in parallel.
pub(super) const SHARDS: usize = 64;

/// The most rows that are plain arrays, and the most that these take.
const DENSE_ROWS: usize = 512;
pub(super) const DENSE_BYTES: usize = 32 << 20;

/// The entries of a bucket. Its last lane holds the count of every pair that is absent.
const SLOTS: usize = LANES - 1;
/// The entries per bucket that a long row aims at.
const LOAD: usize = 3;
const VACANT: UnitId = UnitId::MAX;

/// A cache line, searched by one vector comparison.
#[repr(C, align(64))]
#[derive(Clone, Copy)]
struct Bucket {
    columns: [UnitId; LANES],
    counts: [f32; LANES],
}

/// A matrix of counts. The first rows, those of the most frequent units, are plain arrays, and each
/// of the others is a small hash table.
///
/// A look-up never probes further, and so never branches: the rare bucket that overflows loses its
/// smallest count instead.
pub(super) struct Table(Vec<Shard>);

/// The rows whose numbers leave the same remainder, in order.
pub(super) struct Shard {
    columns: usize,
    dense: Vec<Vec<f32>>,
    buckets: Vec<Bucket>,
    /// Where each row after the dense ones begins and, last, where they all end.
    bounds: Vec<usize>,
}

impl Shard {
    pub fn new(columns: usize) -> Self {
        Self { columns, dense: Vec::new(), buckets: Vec::new(), bounds: vec![0] }
    }

    /// Adds the next row, from its columns and their counts in any order.
    pub fn push_row(&mut self, entries: &mut [(UnitId, f32)]) {
        let max_dense = (DENSE_BYTES / size_of::<f32>() / self.columns).min(DENSE_ROWS);
        if self.dense.len() < max_dense / SHARDS {
            let mut row = vec![0.0; self.columns];
            entries.iter().for_each(|&(column, count)| row[column as usize] = count);
            return self.dense.push(row);
        }
        let len = if entries.len() <= SLOTS { 1 } else { entries.len().div_ceil(LOAD) };
        let start = self.buckets.len();
        self.buckets.resize(start + len, Bucket { columns: [VACANT; LANES], counts: [0.0; LANES] });
        self.bounds.push(start + len);
        entries.sort_unstable_by_key(|&(column, count)| (Reverse(count.to_bits()), column));
        for &(column, count) in &*entries {
            let bucket = &mut self.buckets[start + bucket_of(column, len)];
            if let Some(slot) = bucket.columns[..SLOTS].iter().position(|&key| key == VACANT) {
                (bucket.columns[slot], bucket.counts[slot]) = (column, count);
            }
        }
    }

    pub fn heap_size(&self) -> usize {
        self.dense.len() * self.columns * size_of::<f32>()
            + size_of_val(&self.buckets[..])
            + size_of_val(&self.bounds[..])
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, row: usize, columns: &[UnitId], out: &mut [f32]) {
        let cells = out.iter_mut().zip(columns);
        if let Some(counts) = self.dense.get(row) {
            return cells.for_each(|(cell, &column)| *cell = counts[column as usize]);
        }
        let row = row - self.dense.len();
        let buckets = &self.buckets[self.bounds[row]..self.bounds[row + 1]];
        for (cell, &column) in cells {
            let bucket = &buckets[bucket_of(column, buckets.len())];
            let found = u32x8::load_array_ref(simd, &bucket.columns).simd_eq(column);
            *cell = bucket.counts[(found.to_bitmask() | 1 << SLOTS).trailing_zeros() as usize];
        }
    }
}

impl Table {
    /// Takes [`SHARDS`] shards.
    pub fn new(shards: impl IndexedParallelIterator<Item = Shard>) -> Self {
        Self(shards.update(|shard| shard.buckets.shrink_to_fit()).collect())
    }

    pub fn heap_size(&self) -> usize {
        self.0.iter().map(Shard::heap_size).sum()
    }

    /// The counts of all pairs of `rows` and `columns`. The padding of `out` stays as it was.
    pub fn look_up(&self, level: Level, rows: &[UnitId], columns: &[UnitId], out: &mut Matrix) {
        out.reshape(rows.len(), columns.len());
        dispatch!(level, simd => for (at, &row) in rows.iter().enumerate() {
            let (shard, row) = (&self.0[row as usize % SHARDS], row as usize / SHARDS);
            shard.look_up(simd, row, columns, bytemuck::cast_slice_mut(out.row_mut(at)));
        });
    }
}

/// Fibonacci hashing, scaled to any number of buckets.
#[inline]
fn bucket_of(column: UnitId, buckets: usize) -> usize {
    ((u64::from(column.wrapping_mul(0x9e37_79b9)) * buckets as u64) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_exact_or_in_rare_cases_lost() {
        let (rows, columns) = (DENSE_ROWS as u32 + 200, 300);
        let count = |row: u32, column: u32| {
            let mut random = fastrand::Rng::with_seed((row * columns + column).into());
            if random.u32(..columns) < row % 150 { random.f32() + 0.1 } else { 0.0 }
        };
        let table = Table::new((0..SHARDS as u32).into_par_iter().map(|first| {
            let mut shard = Shard::new(columns as usize);
            for row in (first..rows).step_by(SHARDS) {
                let entries = (0..columns).map(|column| (column, count(row, column)));
                shard.push_row(&mut entries.filter(|entry| entry.1 > 0.0).collect::<Vec<_>>());
            }
            shard
        }));
        let (mut found, mut lost) = (Matrix::default(), 0);
        table.look_up(
            Level::new(),
            &Vec::from_iter(0..rows),
            &Vec::from_iter(0..columns),
            &mut found,
        );
        for (row, column) in itertools::iproduct!(0..rows, 0..columns) {
            let found = found[(row as usize, column as usize)];
            assert!(found == count(row, column) || found == 0.0);
            lost += usize::from(found != count(row, column));
        }
        assert!(lost < 100, "{lost} of about 15,000 hashed counts");
    }
}
