//! Rows of varying length in two flat arrays: the sentences of a corpus, or their links.

use std::ops::{Index, Range};

use bytemuck::Pod;

use super::{Array, Scratch, Spool};
use crate::Result;

/// Immutable rows of `T`, cheap to clone.
#[derive(Clone)]
pub(crate) struct Ragged<T> {
    items: Array<T>,
    ends: Array<usize>,
}

impl<T: Pod> Ragged<T> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// All rows, end to end.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where `row` lies in [`Self::items`].
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.len()).map(|row| &self[row])
    }
}

impl<T: Pod> Index<usize> for Ragged<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.items[self.span(row)]
    }
}

impl<T: Pod + Send, Row: IntoIterator<Item = T>> FromIterator<Row> for Ragged<T> {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let (mut items, mut ends) = (Vec::new(), Vec::new());
        for row in rows {
            items.extend(row);
            ends.push(items.len());
        }
        Self { items: items.into(), ends: ends.into() }
    }
}

/// Writes a [`Ragged`] within the budget.
pub(crate) struct RaggedSpool<T> {
    items: Spool<T>,
    ends: Spool<usize>,
}

impl<T: Pod + Send> RaggedSpool<T> {
    pub fn new(scratch: &Scratch) -> Self {
        Self { items: Spool::new(scratch), ends: Spool::new(scratch) }
    }

    pub fn push(&mut self, row: &[T]) -> Result<()> {
        self.items.extend(row)?;
        self.ends.push(self.items.len())
    }

    pub fn finish(self) -> Result<Ragged<T>> {
        Ok(Ragged { items: self.items.finish()?, ends: self.ends.finish()? })
    }
}
