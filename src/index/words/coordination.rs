//! Which words are listed together, as in "fear and anxiety". Those are of one kind, which words
//! that share a translation by a slip of alignment are not.

use super::pair_table::PairTable;
use super::{Word, table};
use crate::store::{Checked, Section, Sections};

pub(crate) struct Coordination {
    /// For each pair of stems, ln(1 + how often a conjunction joins them).
    joined: PairTable,
    /// An f32 for each of the commoner stems. The product of two is how often chance would join them.
    chances: Section,
}

impl Coordination {
    pub(super) fn open(sections: &Sections) -> Checked<Self> {
        let joined = PairTable::open(sections, table::COORDINATION)?;
        Ok(Self { joined, chances: sections.get(table::CHANCES)? })
    }

    /// The logarithm of how much more often than by chance a conjunction joins the two. It is near
    /// 0 where they are too rare to tell.
    #[inline]
    pub fn strength(&self, one: &Word, other: &Word) -> Checked<f32> {
        let chance = |word: &Word| self.chances.get::<f32>(word.stem as usize);
        let Some((a, b)) = chance(one)?.zip(chance(other)?) else { return Ok(0.0) };
        Ok(self.joined.get(one.stem as u16, other.stem as u16)? - (1.0 + a * b).ln())
    }
}
