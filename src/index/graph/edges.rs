//! Lists of counted edges, in order of where they lead.

use std::cmp::Ordering;

use super::EdgeWeight;
use super::fields::Fields;

/// An edge from a phrase to a pivot, or back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Edge {
    pub to: u32,
    pub weight: EdgeWeight,
}

impl Edge {
    /// The most frequent first, and then by where they lead.
    #[inline]
    pub fn by_count(&self, other: &Self) -> Ordering {
        other.weight.count.total_cmp(&self.weight.count).then(self.to.cmp(&other.to))
    }
}

/// Reads a list of edges, each stored as the step from the one before.
#[derive(Clone, Copy, Default)]
pub(crate) struct EdgeList<'a> {
    pub(super) rest: Fields<'a>,
    /// The target of the edge before, or 0 at the start.
    pub(super) previous: u32,
}

impl Iterator for EdgeList<'_> {
    type Item = Edge;

    #[inline(always)]
    fn next(&mut self) -> Option<Edge> {
        let (step, weight) = self.rest.edge()?;
        self.previous = self.previous.checked_add(step)?;
        Some(Edge { to: self.previous, weight })
    }
}
