//! Files that carry a job's values to a later run or to another process.
//!
//! A value is stored with serde, but its [`Array`]s are stored beside it, so that loading it maps
//! them and copies nothing. The file ends with the span of each value, their number and a checksum.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use bytes::Bytes;
use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::Xxh3;

use crate::parallel::checkpoint;
use crate::store::layout::ALIGNMENT;
use crate::store::{Array, AtomicFile, Section, Sections};
use crate::{Error, Result};

/// The bytes that are written or checked between two checkpoints.
const PIECE: usize = 1 << 20;

// Serde has no way to hand a context to the types inside a value.
thread_local! {
    /// The arrays of the value that is being saved, and the offset after the last of them.
    static ATTACHED: RefCell<(Vec<Bytes>, usize)> = RefCell::default();
    /// The file of the value that is being loaded.
    static LOADING: RefCell<Bytes> = RefCell::default();
}

/// Writes a [`Snapshot`], which appears whole or not at all.
pub(crate) struct SnapshotWriter {
    path: PathBuf,
    file: AtomicFile,
    checksum: Xxh3,
    len: usize,
    values: Vec<[u64; 2]>,
}

impl SnapshotWriter {
    /// Also creates the folders on the way.
    pub fn create(path: &Path) -> Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::io("write", path))?;
        let file = AtomicFile::create(path)?;
        Ok(Self { path: path.to_owned(), file, checksum: Xxh3::new(), len: 0, values: Vec::new() })
    }

    pub fn push(&mut self, value: &impl Serialize) -> Result<()> {
        ATTACHED.set((Vec::new(), self.len));
        let encoded = bincode::serde::encode_to_vec(value, bincode::config::standard());
        let span = encoded.map(|bytes| attach(bytes.into()));
        let (arrays, _) = ATTACHED.take();
        let span = span.map_err(io::Error::other).map_err(Error::io("write", &self.path))?;
        self.values.push([span.start as u64, span.end as u64]);
        for array in arrays {
            self.write(&array)?;
            self.write(&[0; ALIGNMENT][..array.len().wrapping_neg() % ALIGNMENT])?;
        }
        Ok(())
    }

    /// If another writer has been faster, its file stays, since it may be mapped by now.
    pub fn commit(mut self) -> Result<()> {
        let values = std::mem::take(&mut self.values);
        self.write(bytemuck::cast_slice(&values))?;
        self.write(&(values.len() as u64).to_le_bytes())?;
        self.write(&self.checksum.digest().to_le_bytes())?;
        if self.path.exists() { Ok(()) } else { self.file.commit() }
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.len += bytes.len();
        bytes.chunks(PIECE).try_for_each(|piece| {
            checkpoint()?;
            self.checksum.update(piece);
            self.file.write_all(piece).map_err(Error::io("write", &self.path))
        })
    }
}

/// A mapped file of values.
pub(crate) struct Snapshot {
    path: PathBuf,
    bytes: Bytes,
}

impl Snapshot {
    pub fn open(path: &Path) -> Result<Self> {
        let map = File::open(path).and_then(|file| Array::<u8>::mapped(&file));
        let bytes = map.map_err(Error::io("read", path))?.into_bytes();
        Ok(Self { path: path.to_owned(), bytes })
    }

    /// Reads the whole file, and tells whether it is as it was written.
    pub fn is_intact(&self) -> Result<bool> {
        let Some((content, expected)) = self.bytes.split_last_chunk() else { return Ok(false) };
        let mut checksum = Xxh3::new();
        content.chunks(PIECE).try_for_each(|it| checkpoint().map(|()| checksum.update(it)))?;
        Ok(checksum.digest().to_le_bytes() == *expected)
    }

    /// Hands its values to `visit`, in the order in which they were pushed.
    pub fn for_each<T: DeserializeOwned>(
        &self,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let damaged = || Error::input(&self.path, None, "this work file is damaged; build again");
        for &[start, end] in self.spans().ok_or_else(damaged)? {
            checkpoint()?;
            let encoded = self.bytes.get(start as usize..end as usize).ok_or_else(damaged)?;
            LOADING.set(self.bytes.clone());
            let decoded = bincode::serde::decode_from_slice(encoded, bincode::config::standard());
            LOADING.take();
            visit(decoded.map_err(|_| damaged())?.0)?;
        }
        Ok(())
    }

    fn spans(&self) -> Option<&[[u64; 2]]> {
        let [content @ .., count, _checksum] =
            bytemuck::try_cast_slice::<_, u64>(&self.bytes).ok()?
        else {
            return None;
        };
        let start = content.len().checked_sub((*count as usize).checked_mul(2)?)?;
        Some(content[start..].as_chunks().0)
    }
}

/// Has `bytes` written with the current value, and returns where they will be.
fn attach(bytes: Bytes) -> Range<usize> {
    ATTACHED.with_borrow_mut(|(arrays, end)| {
        let span = *end..*end + bytes.len();
        *end = span.end.next_multiple_of(ALIGNMENT);
        arrays.push(bytes);
        span
    })
}

impl<T: Pod + Send> Serialize for Array<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        attach(self.clone().into_bytes()).serialize(serializer)
    }
}

impl<'de, T: Pod + Send> Deserialize<'de> for Array<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let span = Range::<usize>::deserialize(deserializer)?;
        let bytes = LOADING.with_borrow(|file| Some(file.slice_ref(file.get(span)?)));
        bytes.map(Self::from_bytes).ok_or_else(|| D::Error::custom("an array outside its file"))
    }
}

impl Serialize for Sections {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut arrays = BTreeMap::new();
        for (name, section) in self.iter() {
            let bytes = section.shared(0..section.len()).map_err(|_| S::Error::custom("damage"))?;
            arrays.insert(name, Array::<u8>::from_bytes(bytes));
        }
        arrays.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Sections {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut sections = Self::default();
        for (name, array) in BTreeMap::<String, Array<u8>>::deserialize(deserializer)? {
            sections.insert(name, Section::from(array));
        }
        Ok(sections)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_and_any_changed_byte_or_cut_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("values");
        let values = [("odd", vec![1_u8; 3], vec![7_u128; 5]), ("empty", vec![], vec![])];
        let mut writer = SnapshotWriter::create(&path).unwrap();
        for (name, bytes, numbers) in values.clone() {
            writer.push(&(name, Array::from(bytes), Array::from(numbers))).unwrap();
        }
        writer.commit().unwrap();

        let mut expected = values.iter();
        let check = |(name, bytes, numbers): (String, Array<u8>, Array<u128>)| {
            assert_eq!(expected.next(), Some(&(&*name, bytes.to_vec(), numbers.to_vec())));
            Ok(())
        };
        Snapshot::open(&path).unwrap().for_each(check).unwrap();
        assert_eq!(expected.len(), 0);

        let good = fs::read(&path).unwrap();
        let is_intact = |bytes: &[u8]| {
            fs::write(&path, bytes).unwrap();
            Snapshot::open(&path).unwrap().is_intact().unwrap()
        };
        assert!(is_intact(&good));
        for at in 0..good.len() {
            let mut bad = good.clone();
            bad[at] ^= 1;
            assert!(!is_intact(&bad) && !is_intact(&good[..at]), "byte {at}");
        }
    }
}
