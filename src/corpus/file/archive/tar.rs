//! Tar files, which can only be read from their start.
//!
//! A member near the start is streamed from there. The *distant* ones would each cost a pass of
//! their own, so the first to be opened copies them all to a temporary file.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::Member;
use crate::corpus::file::background::pipe;
use crate::corpus::file::compression::decompress;
use crate::corpus::file::stream::{MAGIC_BYTES, Stream};
use crate::corpus::file::temporary::{TempFile, TempStream};
use crate::parallel::{checkpoint, lock};

/// The most that may stand between two members: headers, with their long names and attributes.
const MAX_HEADER_BYTES: u64 = 1 << 20;

/// A member is distant if reaching it costs more than so many times its size.
const MAX_DETOUR: u64 = 8;

struct Tar {
    path: PathBuf,
    /// The distant members that are not yet copied, in order. A dropped one needs no copy.
    distant: Mutex<Vec<Weak<ByteRange>>>,
}

/// Where a member's bytes are in the decompressed archive.
struct ByteRange {
    start: u64,
    size: u64,
    copy: OnceLock<TempStream>,
}

pub(crate) fn is_tar(head: &[u8]) -> bool {
    matches!(head.get(257..MAGIC_BYTES), Some(b"ustar\0" | b"ustar ")) && head.contains(&0)
}

/// The bytes of the one file in an archive that is named as if it were compressed text.
pub(crate) fn only_member(archive: Stream<'static>) -> Stream<'static> {
    pipe(move |pump| {
        let mut files = 0;
        for_each_file(archive, |name, _, bytes| {
            // macOS adds a hidden file for each file's attributes.
            if name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._")) {
                return Ok(());
            }
            files += 1;
            if files > 1 {
                let problem = "it is a tar archive of several files; end its name in .tar";
                return Err(io::Error::other(problem));
            }
            pump(bytes)
        })
    })
}

pub(super) fn list(path: &Path, mut visit: impl FnMut(Member, &mut dyn Read)) -> io::Result<()> {
    let tar = Arc::new(Tar { path: path.to_owned(), distant: Mutex::default() });
    for_each_file(tar.open()?, |name, extent, bytes| {
        let extent = Arc::new(extent);
        if extent.is_distant() {
            lock(&tar.distant).push(Arc::downgrade(&extent));
        }
        let (tar, size) = (Arc::clone(&tar), extent.size);
        let open = Arc::new(move || tar.open_member(&extent));
        visit(Member { archive: path.to_owned(), name, size, open }, bytes);
        Ok(())
    })
}

fn for_each_file(
    archive: Stream<'_>,
    mut visit: impl FnMut(PathBuf, ByteRange, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    // The `tar` crate holds a long name in memory, however long it is.
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut tar = tar::Archive::new(Limited { archive, allowance: &allowance });
    for entry in tar.entries()? {
        let mut entry = entry?;
        let (start, size) = (entry.raw_file_position(), entry.size());
        allowance.set(u64::MAX);
        if entry.header().entry_type().is_file() {
            let extent = ByteRange { start, size, copy: OnceLock::new() };
            visit(entry.path()?.into_owned(), extent, &mut entry)?;
            io::copy(&mut entry, &mut io::sink())?;
            allowance.set(MAX_HEADER_BYTES);
        } else {
            allowance.set(size.saturating_add(MAX_HEADER_BYTES));
        }
    }
    // The checksum of the compressed stream comes after the last member.
    io::copy(&mut tar.into_inner().archive, &mut io::sink()).map(drop)
}

impl ByteRange {
    fn is_distant(&self) -> bool {
        self.start / MAX_DETOUR > self.size.max(1 << 13)
    }
}

impl Tar {
    fn open(&self) -> io::Result<Stream<'static>> {
        decompress(Box::new(File::open(&self.path)?))
    }

    fn open_member(&self, extent: &ByteRange) -> io::Result<Stream<'static>> {
        if extent.is_distant() {
            self.copy_distant()?;
        }
        if let Some(copy) = extent.copy.get() {
            return Ok(copy.open());
        }
        let (mut archive, &ByteRange { start, size, .. }) = (self.open()?, extent);
        Ok(pipe(move |pump| {
            skip(&mut archive, start)?;
            pump(&mut archive.take(size))
        }))
    }

    fn copy_distant(&self) -> io::Result<()> {
        let mut distant = lock(&self.distant);
        if distant.is_empty() {
            return Ok(());
        }
        let mut archive = Limited { archive: self.open()?, allowance: &Cell::new(u64::MAX) };
        let (mut position, file) = (0, TempFile::new(0));
        for extent in distant.drain(..).filter_map(|extent| extent.upgrade()) {
            skip(&mut archive, extent.start - position)?;
            let mut copy = file.buffered_stream();
            io::copy(&mut (&mut archive).take(extent.size), &mut copy)?;
            let _ = extent.copy.set(copy.into_inner()?);
            position = extent.start + extent.size;
        }
        Ok(())
    }
}

fn skip(archive: &mut impl Read, bytes: u64) -> io::Result<()> {
    if io::copy(&mut archive.take(bytes), &mut io::sink())? < bytes {
        return Err(io::Error::other("the archive has changed since it was listed"));
    }
    Ok(())
}

/// Fails once it has read its allowance, or the job is cancelled.
struct Limited<'a, 's> {
    archive: Stream<'s>,
    allowance: &'a Cell<u64>,
}

impl Read for Limited<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        checkpoint().map_err(io::Error::other)?;
        let len = self.archive.read(buffer)?;
        let left = self.allowance.get().checked_sub(len as u64).ok_or_else(|| {
            io::Error::other("a member's name or attributes are longer than the limit of 1 MiB")
        })?;
        self.allowance.set(left);
        Ok(len)
    }
}
