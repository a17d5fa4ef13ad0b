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
    /// A CRC-32 for each block of a section that is in a file.
    pub(super) checksums: Bytes,
    /// For each of those blocks, a bit that is set once it has matched its checksum.
    passed: Arc<[AtomicU64]>,
}

impl Section {
    pub(super) fn stored(bytes: Bytes, checksums: Bytes) -> Self {
        let passed = (0..bytes.len().div_ceil(BLOCK * 64)).map(|_| AtomicU64::new(0)).collect();
        Self { bytes, checksums, passed }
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
        let is_in_one_block = range.start % BLOCK + bytes.len() <= BLOCK;
        if !(is_in_one_block && self.is_sound(range.start / BLOCK)) {
            self.check(range)?;
        }
        Ok(bytes)
    }

    /// A reader at the start of a range of bits. Only those have been checked.
    #[inline(always)]
    pub fn bits(&self, range: Range<usize>) -> Checked<BitReader<'_>> {
        self.bytes(range.start / 8..range.end.div_ceil(8))?;
        Ok(BitReader { bytes: &self.bytes, position: range.start })
    }

    /// Only for touching memory ahead of its use. No answer may depend on these bytes.
    #[inline(always)]
    pub(super) fn unchecked(&self) -> &[u8] {
        &self.bytes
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
        self.get(at)?.copied().ok_or(Damaged)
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

    /// Whether the block has matched its checksum, or has never left memory.
    #[inline(always)]
    fn is_sound(&self, block: usize) -> bool {
        self.passed.get(block / 64).is_none_or(|bits| bits.load(Relaxed) >> (block % 64) & 1 == 1)
    }

    #[cold]
    fn check(&self, range: Range<usize>) -> Checked<()> {
        let blocks = range.start / BLOCK..range.end.div_ceil(BLOCK);
        for block in blocks.filter(|&block| !self.is_sound(block)) {
            let bytes = self.bytes.chunks(BLOCK).nth(block).ok_or(Damaged)?;
            if self.checksums.chunks(4).nth(block) != Some(&crc32fast::hash(bytes).to_le_bytes()) {
                return Err(Damaged);
            }
            self.passed[block / 64].fetch_or(1 << (block % 64), Relaxed);
        }
        Ok(())
    }
}

impl<T: Pod + Send> From<Array<T>> for Section {
    fn from(array: Array<T>) -> Self {
        Self { bytes: array.into_bytes(), ..Self::default() }
    }
}

impl<T: Pod + Send> From<Vec<T>> for Section {
    fn from(items: Vec<T>) -> Self {
        Array::from(items).into()
    }
}
