//! A run of bytes, each block of which is checked when it is first read.
//!
//! Opening an index therefore costs nothing, and damage still never turns into a wrong answer.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use bytes::Bytes;

use super::bits::BitReader;
use super::{Array, Checked, Damaged};

/// The bytes under one checksum.
pub(super) const BLOCK: usize = 2048;

/// The bytes of one section, freshly built or in a file.
#[derive(Clone, Default)]
pub(crate) struct Section {
    bytes: Bytes,
    checksums: Option<Arc<Checksums>>,
}

struct Checksums {
    expected: Bytes,
    /// A bit per block.
    passed: Box<[AtomicU64]>,
}

impl Checksums {
    #[inline]
    fn has_passed(&self, block: usize) -> bool {
        self.passed[block / 64].load(Relaxed) & 1 << (block % 64) != 0
    }
}

impl Section {
    /// `checksums` holds a CRC-32 for each block of `bytes`.
    pub(super) fn stored(bytes: Bytes, checksums: Bytes) -> Self {
        let passed = (0..bytes.len().div_ceil(BLOCK * 64)).map(|_| AtomicU64::new(0)).collect();
        Self { bytes, checksums: Some(Arc::new(Checksums { expected: checksums, passed })) }
    }

    /// The stored checksums, if it is in a file.
    pub(super) fn checksums(&self) -> &[u8] {
        self.checksums.as_ref().map_or(&[], |checksums| &checksums.expected)
    }

    /// The length in bytes.
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The number of `T`s that the section holds.
    pub fn count<T>(&self) -> usize {
        self.len() / size_of::<T>()
    }

    #[inline(always)]
    pub fn bytes(&self, range: Range<usize>) -> Checked<&[u8]> {
        let bytes = self.bytes.get(range.clone()).ok_or(Damaged)?;
        if let Some(checksums) = &self.checksums {
            let blocks = range.start / BLOCK..range.end.div_ceil(BLOCK);
            if blocks.len() != 1 || !checksums.has_passed(blocks.start) {
                self.check(checksums, blocks)?;
            }
        }
        Ok(bytes)
    }

    /// A reader at the start of a range of bits. Only those have been checked.
    #[inline(always)]
    pub fn bits(&self, range: Range<usize>) -> Checked<BitReader<'_>> {
        self.bytes(range.start / 8..range.end.div_ceil(8))?;
        Ok(BitReader { bytes: &self.bytes, position: range.start })
    }

    /// Like [`Self::bytes`], for a reader that wants to own them.
    pub fn shared(&self, range: Range<usize>) -> Checked<Bytes> {
        Ok(self.bytes.slice_ref(self.bytes(range)?))
    }

    /// Part of the section as an array of `T`, which may ask for an alignment of 64 at most.
    #[inline]
    pub fn slice<T: Pod>(&self, range: Range<usize>) -> Checked<&[T]> {
        let offset = |item: usize| item.saturating_mul(size_of::<T>());
        match self.bytes(offset(range.start)..offset(range.end))? {
            [] => Ok(&[]),
            bytes => bytemuck::try_cast_slice(bytes).map_err(|_| Damaged),
        }
    }

    #[inline]
    pub fn item<T: Pod>(&self, at: usize) -> Checked<T> {
        self.slice(at..at.saturating_add(1))?.first().copied().ok_or(Damaged)
    }

    /// Like [`Self::item`], for a table that may end before `at`.
    #[inline]
    pub fn get<T: Pod>(&self, at: usize) -> Checked<Option<&T>> {
        Ok(if at < self.count::<T>() { self.slice(at..at + 1)?.first() } else { None })
    }

    /// The whole section. The first call reads all of it, so keep this for small ones.
    pub fn all<T: Pod>(&self) -> Checked<&[T]> {
        self.slice(0..self.count::<T>())
    }

    #[inline(never)]
    fn check(&self, checksums: &Checksums, blocks: Range<usize>) -> Checked<()> {
        for block in blocks.filter(|&block| !checksums.has_passed(block)) {
            let bytes = self.bytes.chunks(BLOCK).nth(block).ok_or(Damaged)?;
            if checksums.expected.chunks(4).nth(block)
                != Some(&crc32fast::hash(bytes).to_le_bytes())
            {
                return Err(Damaged);
            }
            checksums.passed[block / 64].fetch_or(1 << (block % 64), Relaxed);
        }
        Ok(())
    }
}

impl<T: Pod + Send> From<Array<T>> for Section {
    fn from(array: Array<T>) -> Self {
        Self { bytes: array.into_bytes(), checksums: None }
    }
}

impl<T: Pod + Send> From<Vec<T>> for Section {
    fn from(items: Vec<T>) -> Self {
        Array::from(items).into()
    }
}
