//! Shared, immutable slices that live on the heap or in a mapped file.

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;
use bytes::Bytes;
use memmap2::Mmap;

/// An immutable `[T]` that is cheap to clone, wherever its bytes are.
#[derive(Clone)]
pub(crate) struct Array<T> {
    bytes: Bytes,
    items: PhantomData<T>,
}

impl<T: Pod + Send> Array<T> {
    /// Keeps `items` on the heap, and `lease` alive, until the last clone is gone.
    pub(super) fn held(items: Vec<T>, lease: impl Send + 'static) -> Self {
        Self::from_bytes(Bytes::from_owner(Held { items, _lease: lease }))
    }

    /// Maps all of `file`, whose length is a multiple of `T`'s.
    pub(crate) fn mapped(file: &File) -> io::Result<Self> {
        // SAFETY: the file must not change while it is mapped. A spill file has no name, and we
        // replace other files only by rename, which leaves the mapped file as it was. Long jobs look
        // out for other programs' writes with `Index::check_unchanged`.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(file)? };
        Ok(Self::from_bytes(Bytes::from_owner(map)))
    }

    /// `bytes` must be aligned for `T`.
    pub(super) fn from_bytes(bytes: Bytes) -> Self {
        Self { bytes, items: PhantomData }
    }

    pub(super) fn into_bytes(self) -> Bytes {
        self.bytes
    }
}

impl<T: Pod + Send> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        Self::held(items, ())
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // Only an empty `Bytes` can be misaligned.
        bytemuck::try_cast_slice(&self.bytes).unwrap_or_default()
    }
}

struct Held<T, L> {
    items: Vec<T>,
    _lease: L,
}

impl<T: Pod, L> AsRef<[u8]> for Held<T, L> {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.items)
    }
}
