//! A number for each pair of positions in a sentence pair, laid out for vector arithmetic.
//!
//! Vectors have eight lanes everywhere and nothing is fused, so every SIMD level rounds alike.

use std::ops::Index;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};

pub(super) const LANES: usize = 8;

const TINY: f32 = 1e-9;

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

/// A number, with its row and column.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub at: [usize; 2],
    pub value: f32,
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

    pub fn transpose_into(&self, level: Level, out: &mut Self) {
        out.reshape(self.columns, self.rows);
        let (width, height) = (self.width(), out.width());
        dispatch!(level, simd => for down in 0..height {
            for across in 0..width {
                let mut tile = [f32x8::splat(simd, 0.0); LANES];
                for (row, vector) in tile.iter_mut().enumerate() {
                    *vector = self.vectors[(down * LANES + row) * width + across].load(simd);
                }
                for (row, vector) in riffle(riffle(riffle(tile))).iter().enumerate() {
                    out.vectors[(across * LANES + row) * height + down].store(*vector);
                }
            }
        });
    }

    /// Multiplies probabilities cell by cell. Tiny ones are raised, or products could be denormal.
    pub fn multiply(&mut self, level: Level, other: &Self) {
        let used = self.rows * self.width();
        let vectors = self.vectors[..used].iter_mut().zip(&other.vectors);
        dispatch!(level, simd => for (own, other) in vectors {
            own.store(own.load(simd).max(TINY) * other.load(simd).max(TINY));
        });
    }

    /// Replaces `found` with the cells that exceed `floor`, row by row. The padding must not.
    pub fn find_above(&self, level: Level, floor: f32, found: &mut Vec<Cell>) {
        found.clear();
        let (width, used) = (self.width(), self.rows * self.width());
        // Sixty-four cells to a mask, across rows: a loop for each would often be mispredicted.
        let groups = self.vectors[..used].chunks(LANES).enumerate();
        dispatch!(level, simd => for (group, vectors) in groups {
            let mut mask = 0;
            for (at, lanes) in vectors.iter().enumerate() {
                mask |= lanes.load(simd).simd_gt(floor).to_bitmask() << (at * LANES);
            }
            while mask != 0 {
                let bit = mask.trailing_zeros() as usize;
                let (vector, lane) = (group * LANES + bit / LANES, bit % LANES);
                let (row, across) = (vector as u32 / width as u32, vector as u32 % width as u32);
                let at = [row as usize, across as usize * LANES + lane];
                found.push(Cell { at, value: vectors[bit / LANES].0[lane] });
                mask &= mask - 1;
            }
        });
    }
}

/// A perfect shuffle of a tile's 64 cells. Three of them transpose it.
#[inline(always)]
fn riffle<S: Simd>(tile: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
    let [a, b, c, d, e, f, g, h] = tile;
    let ((a, e), (b, f)) = (a.interleave(e), b.interleave(f));
    let ((c, g), (d, h)) = (c.interleave(g), d.interleave(h));
    [a, e, b, f, c, g, d, h]
}

impl Index<(usize, usize)> for Matrix {
    type Output = f32;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f32 {
        &self.vectors[row * self.width() + column / LANES].0[column % LANES]
    }
}
