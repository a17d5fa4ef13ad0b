//! The index file: a header, a directory, and sections with their checksums.
//!
//! `docs/index-format.md` draws the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;

use super::origin::{Origin, stamp};
use super::section::BLOCK;
use super::varint::Reader;
use super::{Array, Checked, Damaged, Section, Sections};
use crate::{Error, Result};

/// The version of the index format that this release writes.
pub const FORMAT_VERSION: u32 = 1;

pub(super) const MAGIC: [u8; 8] = *b"\x89pivot\r\n";
pub(super) const ALIGNMENT: usize = 64;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Header {
    pub magic: [u8; 8],
    pub version: u32,
    pub directory_checksum: u32,
    pub directory_len: u64,
    pub file_len: u64,
}

/// Reads and writes index files.
pub(crate) struct Container;

impl Container {
    /// Whether the file begins as an index does, whatever its version or state.
    pub fn is_at(path: &Path) -> bool {
        path.is_file() && File::open(path).is_ok_and(|mut file| has_magic(&mut file))
    }

    /// Maps the file, and checks its header and directory.
    pub fn open(path: &Path) -> Result<Sections> {
        let about = path.metadata().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Error::index(
                path,
                "there is no such index; make one with `pivot build`, or name one with --index",
            ),
            _ => Error::io("open", path)(cause),
        })?;
        // Opening a pipe would wait for its writer.
        if !about.is_file() {
            let problem =
                "this is not a pivot index, which is a regular file, not a folder or a pipe";
            return Err(Error::index(path, problem));
        }
        let mut file = File::open(path).map_err(Error::io("open", path))?;
        if !has_magic(&mut file) {
            let problem = "this is not a pivot index; make one with `pivot build`";
            return Err(Error::index(path, problem));
        }
        let stamp = stamp(&file).map_err(Error::io("open", path))?;
        let bytes = Array::<u8>::mapped(&file).map_err(Error::io("map", path))?.into_bytes();
        let header = read_header(&bytes).map_err(|problem| Error::index(path, problem))?;
        let mut sections = read_sections(&bytes, &header).map_err(|damaged| damaged.at(path))?;
        sections.origin = Some(Arc::new(Origin::new(file, stamp, bytes, &sections)));
        Ok(sections)
    }
}

/// The sections of a file that is mapped already, none of whose blocks has been checked.
pub(super) fn read_afresh(file: &Bytes) -> Option<Sections> {
    read_sections(file, &read_header(file).ok()?).ok()
}

fn has_magic(file: &mut File) -> bool {
    let mut magic = [0; MAGIC.len()];
    file.read_exact(&mut magic).is_ok() && magic == MAGIC
}

impl Damaged {
    /// The error for damage to the index at `path`.
    pub fn at(self, path: &Path) -> Error {
        Error::index(path, "the index is damaged; copy or build it again")
    }
}

fn read_header(bytes: &[u8]) -> Result<Header, String> {
    const REMEDY: &str = "copy or build it again";
    let Some(header) = bytes.get(..size_of::<Header>()) else {
        return Err(format!("the index is truncated within its header; {REMEDY}"));
    };
    let header: Header = bytemuck::pod_read_unaligned(header);
    let (version, expected, found) = (header.version, header.file_len, bytes.len() as u64);
    if version > FORMAT_VERSION {
        Err(format!(
            "the index has format version {version}, newer than the {FORMAT_VERSION} that this pivot reads; upgrade pivot"
        ))
    } else if found < expected {
        Err(format!("the index is truncated: it has {found} of its {expected} bytes; {REMEDY}"))
    } else if found > expected || version == 0 {
        Err(format!("the index is damaged: it does not match its header; {REMEDY}"))
    } else {
        Ok(header)
    }
}

fn read_sections(file: &Bytes, header: &Header) -> Checked<Sections> {
    let mut rest = Reader(&file[size_of::<Header>()..]);
    let mut directory = Reader(rest.take(header.directory_len as usize)?);
    if crc32fast::hash(directory.0) != header.directory_checksum {
        return Err(Damaged);
    }
    let mut take_padded = |len: usize| {
        let bytes = rest.take(len)?;
        let padding = rest.take(len.wrapping_neg() % ALIGNMENT)?;
        if padding.iter().any(|&byte| byte != 0) { Err(Damaged) } else { Ok(file.slice_ref(bytes)) }
    };
    let mut sections = Sections::default();
    // The directory's own padding reads as an empty name.
    while let Ok(name @ [_, ..]) = directory.bytes() {
        let name = str::from_utf8(name).map_err(|_| Damaged)?;
        let bytes = take_padded(directory.number()? as usize)?;
        let checksums = take_padded(bytes.len().div_ceil(BLOCK) * 4)?;
        sections.insert(name, Section::stored(bytes, checksums));
    }
    Ok(sections)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_changed_byte_and_every_cut_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");
        let mut sections = Sections::default();
        sections.insert("empty", Vec::<u8>::new());
        sections.insert("numbers", (0..700).collect::<Vec<u32>>());
        Container::write(&path, &sections).unwrap();
        let good = std::fs::read(&path).unwrap();

        let reads_whole = |bytes: &[u8]| {
            std::fs::write(&path, bytes).unwrap();
            Container::open(&path)
                .is_ok_and(|all| all.iter().all(|(_, section)| section.all::<u8>().is_ok()))
        };
        assert!(reads_whole(&good));
        assert_eq!(Container::open(&path).unwrap().get("numbers").unwrap().item(699), Ok(699_u32));
        for at in (0..good.len()).filter(|at| *at < 100 || at % 7 == 0) {
            let mut bad = good.clone();
            bad[at] ^= 1;
            assert!(!reads_whole(&bad), "byte {at}");
            assert!(!reads_whole(&good[..at]), "cut at {at}");
        }
    }
}
