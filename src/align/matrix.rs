//! A number for each pair of positions in a sentence pair, laid out for vector arithmetic.
//!
//! Vectors have eight lanes on every machine and nothing is fused, so every SIMD level rounds alike.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};

pub(super) const LANES: usize = 8;

/// One vector's worth of numbers, in memory.
#[repr(C, align(32))]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: f32x8<S>) {
        vector.store_array(&mut self.0);
    }

    /// Replaces `row` with `values`, padded with zeros.
    #[inline]
    pub fn fill(row: &mut Vec<Self>, values: impl ExactSizeIterator<Item = f32>) {
        row.clear();
        row.resize(values.len().div_ceil(LANES), Self::default());
        let cells: &mut [f32] = bytemuck::cast_slice_mut(row);
        cells.iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
    }
}

/// Rows and columns are both padded to whole vectors. Reuse it: resizing keeps the buffer.
#[derive(Default)]
pub(super) struct Matrix {
    vectors: Vec<Lanes>,
    rows: usize,
    columns: usize,
}

impl Matrix {
    /// Changes the shape. The contents are then left over from earlier use.
    #[inline]
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        let needed = rows.next_multiple_of(LANES) * self.width();
        if self.vectors.len() < needed {
            self.vectors.resize(needed, Lanes::default());
        }
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The vectors in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.columns.div_ceil(LANES)
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Lanes] {
        &self.vectors[row * self.width()..][..self.width()]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [Lanes] {
        let width = self.width();
        &mut self.vectors[row * width..][..width]
    }

    #[inline(always)]
    pub fn transpose_into<S: Simd>(&self, simd: S, out: &mut Self) {
        out.reshape(self.columns, self.rows);
        let (width, height) = (self.width(), out.width());
        for down in 0..height {
            for across in 0..width {
                let mut tile = [f32x8::splat(simd, 0.0); LANES];
                for (row, vector) in tile.iter_mut().enumerate() {
                    *vector = self.vectors[(down * LANES + row) * width + across].load(simd);
                }
                for (row, vector) in riffle(riffle(riffle(tile))).into_iter().enumerate() {
                    out.vectors[(across * LANES + row) * height + down].store(vector);
                }
            }
        }
    }

    /// Visits the cells that exceed `floor`, row by row. The padding must not.
    #[inline(always)]
    pub fn for_each_above<S: Simd>(
        &self,
        simd: S,
        floor: f32,
        mut visit: impl FnMut(usize, usize, f32),
    ) {
        for row in 0..self.rows {
            // Sixty-four cells to a mask: a loop for each vector would be mispredicted more.
            for (group, vectors) in self.row(row).chunks(LANES).enumerate() {
                let mut found = 0;
                for (at, lanes) in vectors.iter().enumerate() {
                    found |= lanes.load(simd).simd_gt(floor).to_bitmask() << (at * LANES);
                }
                while found != 0 {
                    let at = found.trailing_zeros() as usize;
                    visit(row, group * LANES * LANES + at, vectors[at / LANES].0[at % LANES]);
                    found &= found - 1;
                }
            }
        }
    }
}

/// A perfect shuffle of a tile's 64 cells. Three of them transpose it.
#[inline(always)]
fn riffle<S: Simd>(tile: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
    let mut out = tile;
    for row in 0..LANES / 2 {
        (out[2 * row], out[2 * row + 1]) = tile[row].interleave(tile[row + LANES / 2]);
    }
    out
}

impl Index<(usize, usize)> for Matrix {
    type Output = f32;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f32 {
        &self.vectors[row * self.width() + column / LANES].0[column % LANES]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f32 {
        let width = self.width();
        &mut self.vectors[row * width + column / LANES].0[column % LANES]
    }
}
