//! Writes an index file.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use crate::parallel::checkpoint;
use crate::store::layout::{ALIGNMENT, Header, MAGIC};
use crate::store::section::BLOCK;
use crate::store::{AtomicFile, Container, FORMAT_VERSION, Sections, varint};
use crate::{Error, Result};

/// The bytes of one write. Linux caches a large one in huge pages, which queries map much faster.
const PIECE: usize = 64 << 20;

impl Container {
    /// The size of the file that `sections` would make.
    pub fn len(sections: &Sections) -> u64 {
        head(sections).0.file_len
    }

    /// Replaces the file at `path` in one step, and returns the new size.
    pub fn write(path: &Path, sections: &Sections) -> Result<u64> {
        let (header, directory) = head(sections);
        let mut file = AtomicFile::create(path)?;
        let failed = Error::io("write", path);
        file.write_all(&[bytemuck::bytes_of(&header), &directory].concat()).map_err(&failed)?;
        for (_, section) in sections.iter() {
            write_section(&mut file, section.all()?).map_err(&failed)?;
        }
        file.commit()?;
        Ok(header.file_len)
    }
}

/// The header, and the directory of sections that follows it.
fn head(sections: &Sections) -> (Header, Vec<u8>) {
    let mut directory = Vec::new();
    for (name, section) in sections.iter() {
        varint::put_bytes(&mut directory, name.as_bytes());
        varint::put(&mut directory, section.len() as u64);
    }
    let body: usize = sections.iter().map(|(_, section)| stored_len(section.len())).sum();
    let head = size_of::<Header>() + directory.len();
    directory.resize(head.next_multiple_of(ALIGNMENT) - size_of::<Header>(), 0);
    let header = Header {
        magic: MAGIC,
        version: FORMAT_VERSION,
        directory_checksum: crc32fast::hash(&directory),
        directory_len: directory.len() as u64,
        file_len: (size_of::<Header>() + directory.len() + body) as u64,
    };
    (header, directory)
}

/// The room that a section takes: its bytes and their padding, then the checksums and theirs.
fn stored_len(len: usize) -> usize {
    len.next_multiple_of(ALIGNMENT) + (len.div_ceil(BLOCK) * 4).next_multiple_of(ALIGNMENT)
}

fn write_section(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    let mut checksums = Vec::new();
    for piece in bytes.chunks(PIECE) {
        checkpoint().map_err(io::Error::other)?;
        checksums.par_extend(piece.par_chunks(BLOCK).map(|it| crc32fast::hash(it).to_le_bytes()));
        out.write_all(piece)?;
    }
    let mut checksums = checksums.into_flattened();
    out.write_all(&[0; ALIGNMENT][..bytes.len().wrapping_neg() % ALIGNMENT])?;
    checksums.resize(checksums.len().next_multiple_of(ALIGNMENT), 0);
    out.write_all(&checksums)
}
