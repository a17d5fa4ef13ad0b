//! A sparse, symmetric matrix of logarithms.

use bytemuck::{Pod, Zeroable};

use crate::store::{Checked, Damaged, Records, Sections};

/// A natural logarithm of 0 or more, in one byte.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
pub(crate) struct Logarithm(pub u8);

impl Logarithm {
    /// The difference between one stored value and the next.
    pub const STEP: f32 = 1.0 / 16.0;

    #[inline]
    pub fn get(self) -> f32 {
        f32::from(self.0) * Self::STEP
    }
}

impl From<f32> for Logarithm {
    /// Rounds, and takes a negative `value` as 0.
    fn from(value: f32) -> Self {
        Self((value / Self::STEP + 0.5) as u8)
    }
}

/// A cell in a row of a [`PairTable`].
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct PairEntry {
    /// A big-endian `u16`.
    pub column: [u8; 2],
    pub value: Logarithm,
}

/// Each row has its entries for the lower numbers, in order.
pub(super) struct PairTable(Records);

impl PairTable {
    pub fn open(sections: &Sections, name: &str) -> Checked<Self> {
        Records::open(sections, name).map(Self)
    }

    /// The logarithm that is stored for the pair, or 0.
    #[inline]
    pub fn get(&self, one: u16, other: u16) -> Checked<f32> {
        let row = self.0.get(one.max(other).into())?;
        let row: &[PairEntry] = bytemuck::try_cast_slice(row).map_err(|_| Damaged)?;
        let found = row.binary_search_by_key(&one.min(other), |it| u16::from_be_bytes(it.column));
        Ok(found.map_or(0.0, |at| row[at].value.get()))
    }
}
