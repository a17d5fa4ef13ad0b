//! The layout of an index file: a header, a directory, and sections with their checksums.
//!
//! `docs/index-format.md` draws it.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;

use super::section::BLOCK;
use super::varint::Reader;
use super::{Checked, Damaged, Section};

/// The version of the index format that this release writes. It reads the earlier ones too.
pub const FORMAT_VERSION: u32 = 2;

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

/// Sections by name.
pub(super) type Directory = BTreeMap<String, Section>;

/// The error says what is wrong with the file, and what to do.
pub(super) fn read_header(bytes: &[u8]) -> Result<Header, String> {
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

/// Finds the sections, and checks none of their blocks yet.
pub(super) fn read_directory(file: &Bytes, header: &Header) -> Checked<Directory> {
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
    let mut sections = Directory::new();
    // The directory's own padding reads as an empty name.
    while let Ok(name @ [_, ..]) = directory.bytes() {
        let name = str::from_utf8(name).map_err(|_| Damaged)?;
        let bytes = take_padded(directory.number()? as usize)?;
        let checksums = take_padded(bytes.len().div_ceil(BLOCK) * 4)?;
        sections.insert(name.to_owned(), Section::stored(bytes, checksums));
    }
    Ok(sections)
}
