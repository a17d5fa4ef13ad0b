//! Lists of counted edges, in order of where they lead.

use crate::store::varint::{self, Reader};
use crate::store::{Checked, Damaged};

/// Link quality runs from 0 to this.
pub(crate) const BEST_QUALITY: u8 = 15;

/// How often a phrase pair occurred, and how well it was linked on average.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EdgeWeight {
    pub count: f32,
    pub quality: u8,
}

impl EdgeWeight {
    /// A count that has no quality, such as a total.
    pub fn bare(count: f32) -> Self {
        Self { count, quality: 0 }
    }

    /// Takes one byte for counts up to 7. Only phrase tables have fractions, which follow a zero.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>) {
        let whole = self.count as u32;
        let exact = whole > 0 && whole as f32 == self.count;
        varint::put(out, u64::from(if exact { whole } else { 0 }) << 4 | u64::from(self.quality));
        if !exact {
            out.extend_from_slice(&self.count.to_le_bytes());
        }
    }

    #[inline(always)]
    pub fn read(reader: &mut Reader) -> Checked<Self> {
        let packed = reader.number()?;
        let count = match (packed >> 4) as u32 {
            0 => reader.value()?,
            whole => whole as f32,
        };
        Ok(Self { count, quality: packed as u8 & BEST_QUALITY })
    }
}

/// An edge from a phrase to a pivot, or back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Edge {
    pub to: u32,
    pub weight: EdgeWeight,
}

/// Reads a list of edges, each stored as the step from the one before.
#[derive(Clone, Copy, Default)]
pub(crate) struct EdgeList<'a> {
    rest: Reader<'a>,
    previous: u32,
}

impl<'a> EdgeList<'a> {
    /// `edges` ascend from `previous`, which is 0 at the start of a list.
    pub fn write(out: &mut Vec<u8>, mut previous: u32, edges: impl IntoIterator<Item = Edge>) {
        for edge in edges {
            varint::put(out, (edge.to - previous).into());
            edge.weight.write(out);
            previous = edge.to;
        }
    }

    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::resume(bytes, 0)
    }

    #[inline]
    pub(super) fn resume(bytes: &'a [u8], previous: u32) -> Self {
        Self { rest: Reader(bytes), previous }
    }

    #[inline(always)]
    fn read(&mut self) -> Checked<Edge> {
        let step = self.rest.number()? as u32;
        self.previous = self.previous.checked_add(step).ok_or(Damaged)?;
        Ok(Edge { to: self.previous, weight: EdgeWeight::read(&mut self.rest)? })
    }
}

impl Iterator for EdgeList<'_> {
    type Item = Edge;

    #[inline(always)]
    fn next(&mut self) -> Option<Edge> {
        self.read().ok()
    }
}
