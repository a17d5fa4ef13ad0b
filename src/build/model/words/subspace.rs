//! The main directions of a sparse matrix, by randomised subspace iteration (Halko, Martinsson and
//! Tropp 2011). Every sum has a fixed order, so threads don't change the result.

use std::array;
use std::iter::zip;

use rayon::prelude::*;

use crate::Result;
use crate::parallel::checkpoint;

use crate::index::words::Sketch;

const DIMENSIONS: usize = Sketch::DIMENSIONS;

const ROUNDS: usize = 3;

/// A direction with less than this part of its square outside the earlier ones is not a new one.
const MIN_NEW: f32 = 1e-4;

pub(super) type Vector = [f32; DIMENSIONS];

/// The columns of a row that are not 0, with their values.
pub(super) type SparseRow = Vec<(u32, f32)>;

/// Each row's coordinates in an orthonormal basis near the leading left singular vectors.
pub(super) fn embed(rows: &[SparseRow], column_count: usize) -> Result<Vec<Vector>> {
    let mut columns = vec![SparseRow::new(); column_count];
    for (row, at) in zip(rows, 0..) {
        row.iter().for_each(|&(column, value)| columns[column as usize].push((at, value)));
    }
    let random_signs = |row: usize| {
        let bits = xxhash_rust::xxh3::xxh3_128(&(row as u64).to_le_bytes());
        array::from_fn(|at| if bits >> at & 1 == 0 { 1.0 } else { -1.0 })
    };
    let mut vectors: Vec<Vector> = (0..rows.len()).map(random_signs).collect();
    for _ in 0..ROUNDS {
        vectors = multiply(rows, &multiply(&columns, &vectors));
        checkpoint()?;
        orthonormalise(&mut vectors);
        checkpoint()?;
    }
    Ok(vectors)
}

fn multiply(rows: &[SparseRow], vectors: &[Vector]) -> Vec<Vector> {
    let product = |row: &SparseRow| {
        let mut sum = [0.0; DIMENSIONS];
        row.iter().for_each(|&(at, value)| add_multiple(&mut sum, value, &vectors[at as usize]));
        sum
    };
    rows.par_iter().map(product).collect()
}

/// Makes the dimensions orthonormal over all `vectors`, through the Cholesky factor of their
/// products. One that depends on earlier ones becomes 0.
fn orthonormalise(vectors: &mut [Vector]) {
    let products = products(vectors);
    let mut factor = products;
    for at in 0..DIMENSIONS {
        let is_new = factor[at][at] > MIN_NEW * products[at][at];
        let root = if is_new { factor[at][at].sqrt() } else { f32::INFINITY };
        let row = factor[at].map(|value| value / root);
        for later in at + 1..DIMENSIONS {
            add_multiple(&mut factor[later], -row[later], &row);
        }
        factor[at] = row;
        factor[at][at] = root;
    }
    vectors.par_iter_mut().for_each(|vector| {
        for (at, row) in factor.iter().enumerate() {
            let value = vector[at] / row[at];
            vector[at] = value;
            add_multiple(&mut vector[at + 1..], -value, &row[at + 1..]);
        }
    });
}

/// The product of each two dimensions, summed over `vectors`.
fn products(vectors: &[Vector]) -> [Vector; DIMENSIONS] {
    let of_part = |part: &[Vector]| {
        let mut sums = [[0.0; DIMENSIONS]; DIMENSIONS];
        for vector in part {
            zip(&mut sums, vector).for_each(|(sum, &value)| add_multiple(sum, value, vector));
        }
        sums
    };
    let mut sums = [[0.0; DIMENSIONS]; DIMENSIONS];
    for part in vectors.par_chunks(1024).map(of_part).collect::<Vec<_>>() {
        add_multiple(sums.as_flattened_mut(), 1.0, part.as_flattened());
    }
    sums
}

#[inline]
fn add_multiple(sum: &mut [f32], factor: f32, other: &[f32]) {
    zip(sum, other).for_each(|(sum, other)| *sum += factor * other);
}

/// `values` scaled to a length of 1, unless all are 0.
pub(super) fn unit<const N: usize>(values: [f32; N]) -> [f32; N] {
    let length = values.iter().map(|value| value * value).sum::<f32>().sqrt();
    values.map(|value| value / length.max(f32::MIN_POSITIVE))
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    fn cosine(one: Vector, other: Vector) -> f32 {
        zip(unit(one), unit(other)).map(|(a, b)| a * b).sum()
    }

    #[test]
    fn the_basis_is_orthonormal() {
        let mut random = fastrand::Rng::with_seed(3);
        let row = |_| (0..8).map(|_| (random.u32(..200), random.f32())).collect();
        let rows: Vec<SparseRow> = (0..300).map(row).collect();
        let vectors = embed(&rows, 200).unwrap();
        for (a, b) in iproduct!(0..DIMENSIONS, 0..DIMENSIONS) {
            let product: f32 = vectors.iter().map(|vector| vector[a] * vector[b]).sum();
            assert!((product - f32::from(u8::from(a == b))).abs() < 1e-3, "{a} {b}: {product}");
        }
    }

    #[test]
    fn a_matrix_of_low_rank_keeps_its_groups() {
        let rows: Vec<SparseRow> = (0..30).map(|at| vec![(at % 3, 1.0 + at as f32)]).collect();
        let vectors = embed(&rows, 3).unwrap();
        for (a, b) in iproduct!(0..30, 0..30) {
            let expected = f32::from(u8::from(a % 3 == b % 3));
            assert!((cosine(vectors[a], vectors[b]) - expected).abs() < 0.01, "{a} {b}");
        }
    }
}
