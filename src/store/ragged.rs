//! Rows of varying length in two flat arrays: the sentences of a corpus, their links, or records.

use std::ops::{Deref, Index, Range};

use bytemuck::Pod;
use serde::{Deserialize, Serialize};

use super::Array;

/// A ragged array, whatever its two parts are kept in.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RaggedIn<Items, Ends> {
    /// All rows, end to end.
    pub items: Items,
    pub(super) ends: Ends,
}

/// Immutable rows, on the heap or in a file, and cheap to clone.
pub(crate) type Ragged<T> = RaggedIn<Array<T>, Array<usize>>;

/// Rows that grow on the heap. A row can also be appended to `items` bit by bit, and then ended.
pub(crate) type Rows<T> = RaggedIn<Vec<T>, Vec<usize>>;

impl<T, Items: Deref<Target = [T]>, Ends: Deref<Target = [usize]>> RaggedIn<Items, Ends> {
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

    pub fn iter<'a>(&'a self) -> impl ExactSizeIterator<Item = &'a [T]>
    where
        T: 'a,
    {
        (0..self.len()).map(|row| &self[row])
    }
}

impl<T, Items: Deref<Target = [T]>, Ends: Deref<Target = [usize]>> Index<usize>
    for RaggedIn<Items, Ends>
{
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.items[self.span(row)]
    }
}

impl<T> Rows<T> {
    /// Appends a whole row, of items or of references to them.
    #[inline]
    pub fn push<Item>(&mut self, row: impl IntoIterator<Item = Item>)
    where
        Vec<T>: Extend<Item>,
    {
        self.items.extend(row);
        self.end_row();
    }

    /// Makes a row of the items that were appended since the last one.
    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.items.len());
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }
}

impl<T: Pod + Send, Row: IntoIterator<Item = T>> FromIterator<Row> for Ragged<T> {
    fn from_iter<All: IntoIterator<Item = Row>>(all: All) -> Self {
        let mut rows = Rows::<T>::default();
        all.into_iter().for_each(|row| rows.push(row));
        rows.into()
    }
}

impl<T: Pod + Send> From<Rows<T>> for Ragged<T> {
    fn from(rows: Rows<T>) -> Self {
        Self { items: rows.items.into(), ends: rows.ends.into() }
    }
}
