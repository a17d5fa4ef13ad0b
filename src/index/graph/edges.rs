//! Lists of counted edges, in order of where they lead.

use crate::store::varint::Reader;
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
