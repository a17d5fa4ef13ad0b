//! A table of how strongly pairs of things are tied, where most are not.

use crate::store::{Checked, Records, Sections};

/// A stored logarithm counts in steps of this size.
pub(crate) const STEP: f32 = 1.0 / 16.0;

/// For each number, a record of its [`Self::entry`] for each lower one, in order.
pub(crate) struct PairTable(Records);

impl PairTable {
    pub fn entry(other: u16, steps: u8) -> [u8; 3] {
        let [high, low] = other.to_be_bytes();
        [high, low, steps]
    }

    /// The nearest number of steps, or 0 for a negative `logarithm`.
    pub fn steps(logarithm: f32) -> u8 {
        (logarithm / STEP + 0.5) as u8
    }

    pub fn open(sections: &Sections, name: &str) -> Checked<Self> {
        Records::open(sections, name).map(Self)
    }

    /// The logarithm that is stored for the pair, or 0.
    #[inline]
    pub fn strength(&self, one: u16, other: u16) -> Checked<f32> {
        let (row, _) = self.0.get(one.max(other).into())?.as_chunks();
        let number = |&[high, low, _]: &[u8; 3]| u16::from_be_bytes([high, low]);
        let found = row.binary_search_by_key(&one.min(other), number);
        Ok(found.map_or(0.0, |at| f32::from(row[at][2]) * STEP))
    }
}
