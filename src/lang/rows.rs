//! The word numbers, or the links, of some sentences: a worker's share of a [`crate::store::Ragged`].

use bytemuck::Pod;

use crate::Result;
use crate::store::RaggedSpool;

/// The sentences that a thread takes at a time.
pub(crate) const ROWS_PER_TASK: usize = 4096;

/// Consecutive rows on the heap.
pub(crate) struct Rows<T> {
    items: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T: Pod + Send> Rows<T> {
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.ends.push(self.items.len());
    }

    pub fn row(&self, at: usize) -> &[T] {
        &self.items[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.len()).map(|at| self.row(at))
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn append_to(&self, spool: &mut RaggedSpool<T>) -> Result<()> {
        self.iter().try_for_each(|row| spool.push(row))
    }
}
