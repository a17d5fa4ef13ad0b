//! Arrays that are written once, front to back, and may outgrow memory.

use std::fs::File;
use std::io::Write;

use bytemuck::Pod;

use super::Scratch;
use super::scratch::Lease;
use crate::Result;
use crate::store::ragged::RaggedIn;
use crate::store::{Array, Ragged, Rows};

/// The bytes that a spool buffers without asking the budget.
const BUFFER: usize = 256 << 10;

/// A finished array of up to so many bytes is not worth a file.
const PAGE: usize = 4 << 10;

/// An append-only array: on the heap while the budget allows, then in a spill file.
pub(crate) struct Spool<T> {
    scratch: Scratch,
    buffer: Vec<T>,
    storage: Storage,
    len: usize,
}

enum Storage {
    Heap(Lease),
    Disk(File),
}

impl<T: Pod + Send> Spool<T> {
    pub fn new(scratch: &Scratch) -> Self {
        let buffer = Vec::with_capacity(BUFFER / size_of::<T>());
        Self { scratch: scratch.clone(), buffer, storage: Storage::Heap(scratch.lease()), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        self.extend(&[item])
    }

    #[inline]
    pub fn extend(&mut self, items: &[T]) -> Result<()> {
        self.len += items.len();
        if items.len() > self.buffer.capacity() - self.buffer.len() {
            return self.overflow(items);
        }
        self.buffer.extend_from_slice(items);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Array<T>> {
        // From here on the budget must cover the buffer too, since many arrays may wait at once.
        let bytes = size_of_val(&self.buffer[..]).min(BUFFER);
        if let Storage::Heap(lease) = &mut self.storage
            && bytes > PAGE
            && !lease.grow(bytes)
        {
            self.storage = Storage::Disk(self.scratch.spill_file()?);
        }
        match self.storage {
            Storage::Heap(lease) => {
                self.buffer.shrink_to_fit();
                Ok(Array::held(self.buffer, lease))
            }
            Storage::Disk(mut file) => file
                .write_all(bytemuck::cast_slice(&self.buffer))
                .and_then(|()| Array::mapped(&file))
                .map_err(|cause| self.scratch.spill_error(cause)),
        }
    }

    #[cold]
    fn overflow(&mut self, items: &[T]) -> Result<()> {
        match &mut self.storage {
            Storage::Heap(lease) => {
                let more = items.len().max(self.buffer.capacity() / 2);
                if !lease.grow(more * size_of::<T>()) {
                    self.storage = Storage::Disk(self.scratch.spill_file()?);
                    return self.overflow(items);
                }
                self.buffer.reserve_exact(self.buffer.capacity() - self.buffer.len() + more);
                self.buffer.extend_from_slice(items);
            }
            Storage::Disk(file) => {
                for part in [&self.buffer[..], items] {
                    let written = file.write_all(bytemuck::cast_slice(part));
                    written.map_err(|cause| self.scratch.spill_error(cause))?;
                }
                self.buffer.clear();
                self.buffer.shrink_to(BUFFER / size_of::<T>());
            }
        }
        Ok(())
    }
}

/// Writes a [`Ragged`] within the budget.
pub(crate) type RaggedSpool<T> = RaggedIn<Spool<T>, Spool<usize>>;

impl<T: Pod + Send> RaggedSpool<T> {
    pub fn new(scratch: &Scratch) -> Self {
        Self { items: Spool::new(scratch), ends: Spool::new(scratch) }
    }

    pub fn push(&mut self, row: &[T]) -> Result<()> {
        self.items.extend(row)?;
        self.ends.push(self.items.len())
    }

    pub fn append(&mut self, rows: &Rows<T>) -> Result<()> {
        let start = self.items.len();
        self.items.extend(&rows.items)?;
        rows.ends.iter().try_for_each(|end| self.ends.push(start + end))
    }

    pub fn finish(self) -> Result<Ragged<T>> {
        Ok(Ragged { items: self.items.finish()?, ends: self.ends.finish()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_does_not_change_the_contents() {
        let items: Vec<u32> = (0..400_000).collect();
        for memory in [0, 4 << 20, usize::MAX] {
            let mut spool = Spool::new(&Scratch::new(memory, std::env::temp_dir()));
            items.chunks(999).for_each(|chunk| spool.extend(chunk).unwrap());
            assert_eq!(spool.len(), items.len());
            assert!(*spool.finish().unwrap() == *items);
        }
    }
}
