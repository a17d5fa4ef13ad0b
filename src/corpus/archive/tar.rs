//! Tar files, which can only be read from their start.
//!
//! A member near the start is streamed from there. The *distant* ones would each cost a pass of
//! their own, so the first to be opened copies them all to a temporary file.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use crate::corpus::background::pipe;
use crate::corpus::decode::{Stream, decompress};
use crate::parallel::lock;

/// So many bytes of a file show whether it is a tar archive.
pub(in crate::corpus) const TAR_MAGIC_END: usize = 263;

/// The most that may stand between two members: headers, with their long names and attributes.
const MAX_HEADER_BYTES: u64 = 1 << 20;

/// A member is distant if reaching it costs more than so many times its size.
const MAX_DETOUR: u64 = 8;

#[derive(Clone, Debug)]
pub(super) struct Entry {
    tar: Arc<Tar>,
    extent: Arc<Extent>,
}

#[derive(Debug)]
struct Tar {
    path: PathBuf,
    /// In order. Those that nobody holds any longer need no copy.
    distant: Mutex<Vec<Weak<Extent>>>,
    copies: Mutex<Option<File>>,
}

/// Where a member's bytes are in the decompressed archive.
#[derive(Debug)]
struct Extent {
    start: u64,
    size: u64,
    copied_to: OnceLock<u64>,
}

pub(in crate::corpus) fn is_tar(head: &[u8]) -> bool {
    matches!(head.get(257..TAR_MAGIC_END), Some(b"ustar\0" | b"ustar ")) && head.contains(&0)
}

/// The bytes of the one file in an archive that is named as if it were compressed text.
pub(in crate::corpus) fn only_member(archive: Stream<'static>) -> Stream<'static> {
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

/// Shows `visit` the name, size, entry and bytes of each regular file.
pub(super) fn list(
    path: &Path,
    mut visit: impl FnMut(PathBuf, u64, Entry, &mut dyn Read),
) -> io::Result<()> {
    let tar = Tar { path: path.to_owned(), distant: Mutex::default(), copies: Mutex::default() };
    let tar = Arc::new(tar);
    for_each_file(tar.open()?, |name, extent, bytes| {
        let extent = Arc::new(extent);
        if extent.is_distant() {
            lock(&tar.distant).push(Arc::downgrade(&extent));
        }
        visit(name, extent.size, Entry { tar: tar.clone(), extent }, bytes);
        Ok(())
    })
}

fn for_each_file(
    archive: Stream<'_>,
    mut visit: impl FnMut(PathBuf, Extent, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    // The `tar` crate holds a long name in memory, however long it is.
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut tar = tar::Archive::new(Rationed { archive, allowance: &allowance });
    for entry in tar.entries()? {
        let mut entry = entry?;
        let (start, size) = (entry.raw_file_position(), entry.size());
        allowance.set(u64::MAX);
        if entry.header().entry_type().is_file() {
            let extent = Extent { start, size, copied_to: OnceLock::new() };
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

impl Entry {
    pub fn open(&self) -> io::Result<Stream<'static>> {
        let Extent { start, size, ref copied_to } = *self.extent;
        if self.extent.is_distant() {
            self.tar.copy_distant()?;
        }
        if let Some(&start) = copied_to.get() {
            return Ok(Box::new(Copied { tar: self.tar.clone(), unread: start..start + size }));
        }
        let mut archive = self.tar.open()?;
        Ok(pipe(move |pump| {
            skip(&mut archive, start)?;
            pump(&mut archive.take(size))
        }))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.extent.start == other.extent.start
    }
}

impl Eq for Entry {}

impl Extent {
    fn is_distant(&self) -> bool {
        self.start / MAX_DETOUR > self.size.max(1 << 13)
    }
}

impl Tar {
    fn open(&self) -> io::Result<Stream<'static>> {
        decompress(Box::new(File::open(&self.path)?))
    }

    fn copy_distant(&self) -> io::Result<()> {
        let mut copies = lock(&self.copies);
        if copies.is_some() {
            return Ok(());
        }
        let failure = |cause: io::Error| {
            let folder = std::env::temp_dir();
            io::Error::other(format!(
                "cannot unpack it into {} ({cause}); set TMPDIR to a folder with room",
                folder.display()
            ))
        };
        let file = copies.insert(tempfile::tempfile().map_err(failure)?);
        let (mut archive, mut read) = (self.open()?, 0);
        for extent in lock(&self.distant).drain(..).filter_map(|extent| extent.upgrade()) {
            skip(&mut archive, extent.start - read)?;
            let position = file.stream_position()?;
            io::copy(&mut (&mut archive).take(extent.size), file).map_err(failure)?;
            extent.copied_to.get_or_init(|| position);
            read = extent.start + extent.size;
        }
        Ok(())
    }
}

fn skip(archive: &mut Stream<'_>, bytes: u64) -> io::Result<()> {
    if io::copy(&mut archive.take(bytes), &mut io::sink())? < bytes {
        return Err(io::Error::other("the archive has changed since it was listed"));
    }
    Ok(())
}

/// Reads the copy of a distant member.
struct Copied {
    tar: Arc<Tar>,
    unread: Range<u64>,
}

impl Read for Copied {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut copies = lock(&self.tar.copies);
        let file = copies.as_mut().expect("the member has been copied");
        file.seek(SeekFrom::Start(self.unread.start))?;
        let len = file.take(self.unread.end - self.unread.start).read(buffer)?;
        self.unread.start += len as u64;
        Ok(len)
    }
}

/// Fails once it has read its allowance.
struct Rationed<'a, 's> {
    archive: Stream<'s>,
    allowance: &'a Cell<u64>,
}

impl Read for Rationed<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.archive.read(buffer)?;
        let left = self.allowance.get().checked_sub(len as u64).ok_or_else(|| {
            io::Error::other("a member's name or attributes are longer than the limit of 1 MiB")
        })?;
        self.allowance.set(left);
        Ok(len)
    }
}
