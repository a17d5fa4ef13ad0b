//! Files that appear whole or not at all.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempPath;

use crate::parallel::lock;
use crate::{Error, Result};

/// Until it is whole, `NAME` is the *part file* `.NAME.RANDOM.pivot-part`.
const SUFFIX: &str = ".pivot-part";

const BUFFER: usize = 64 << 10;

/// Ample time for a writer to lock the part file that it has just created.
const TIME_TO_LOCK: Duration = Duration::from_secs(1);

/// The part files of this process.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes the output files that this process has begun and not finished.
///
/// Call it before exiting on a signal. Otherwise they stay until the same output is written again.
pub fn discard_unfinished_files() {
    for path in lock(&UNFINISHED).iter() {
        let _ = fs::remove_file(path);
    }
}

/// Whether writing to `output` would replace the file that is, or will be, at `other`.
pub(crate) fn would_replace(output: &Path, other: &Path) -> bool {
    resolve(output).is_ok_and(|output| resolve(other).is_ok_and(|other| output == other))
}

/// Through a symbolic link, the file is replaced and the link stays.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| path::absolute(path))
}

/// A part file's entry in [`UNFINISHED`], which ends when this is dropped.
struct Entry(PathBuf);

impl Drop for Entry {
    fn drop(&mut self) {
        lock(&UNFINISHED).retain(|path| *path != self.0);
    }
}

/// A buffered file under a temporary name. [`Self::commit`] renames it, and dropping removes it.
pub(crate) struct AtomicFile {
    file: BufWriter<File>,
    part: TempPath,
    destination: PathBuf,
    /// Last, so that it outlives the part file.
    _entry: Entry,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::begin(path).map_err(Error::io("write", path))
    }

    pub fn commit(self) -> Result<()> {
        let failed = Error::io("write", &self.destination);
        let file = self.file.into_inner().map_err(IntoInnerError::into_error).map_err(&failed)?;
        file.sync_all().map_err(&failed)?;
        self.part.persist(&self.destination).map_err(|refusal| failed(refusal.error))
    }

    fn begin(path: &Path) -> io::Result<Self> {
        let destination = resolve(path)?;
        let old = fs::metadata(&destination).ok();
        let is_file = old.as_ref().is_none_or(fs::Metadata::is_file)
            && !path.to_string_lossy().ends_with(path::is_separator);
        let (Some(folder), Some(name), true) =
            (destination.parent(), destination.file_name(), is_file)
        else {
            return Err(io::Error::other("it is not the name of a regular file"));
        };
        let prefix = OsString::from_iter([".".as_ref(), name, ".".as_ref()]);
        remove_abandoned(folder, &prefix);

        let (file, part, entry) = create_part(folder, &prefix)?;
        let file = BufWriter::with_capacity(BUFFER, file);
        let this = Self { file, part, destination, _entry: entry };
        if let Some(old) = old {
            this.file.get_ref().set_permissions(old.permissions())?;
        }
        Ok(this)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn create_part(folder: &Path, prefix: &OsStr) -> io::Result<(File, TempPath, Entry)> {
    // Taken first, so that a signal never finds a part file that is not listed.
    let mut unfinished = lock(&UNFINISHED);
    // `File::create_new` gives ordinary permissions; `tempfile` alone would give 0600.
    let (file, part) = tempfile::Builder::new()
        .prefix(prefix)
        .suffix(SUFFIX)
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    unfinished.push(part.to_path_buf());
    // Where locks don't work, nothing is ever taken for abandoned either.
    let _ = file.lock();
    let entry = Entry(part.to_path_buf());
    Ok((file, part, entry))
}

/// Removes what killed writers left. A live writer locks its file before the first byte.
fn remove_abandoned(folder: &Path, prefix: &OsStr) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.as_encoded_bytes();
        if name.starts_with(prefix.as_encoded_bytes())
            && name.ends_with(SUFFIX.as_bytes())
            && entry.metadata().is_ok_and(|about| has_had_time_to_lock(&about))
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn has_had_time_to_lock(part: &fs::Metadata) -> bool {
    let age = part.modified().ok().and_then(|time| time.elapsed().ok());
    part.len() > 0 || age.is_some_and(|age| age >= TIME_TO_LOCK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_committed_file_appears_and_leftovers_go() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "old").unwrap();
        fs::write(folder.path().join(".out.killed.pivot-part"), "half").unwrap();

        let mut kept = AtomicFile::create(&path).unwrap();
        kept.write_all(b"new").and_then(|()| kept.flush()).unwrap();
        AtomicFile::create(&path).unwrap().write_all(b"dropped").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");

        kept.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert!(!lock(&UNFINISHED).iter().any(|part| part.starts_with(folder.path())));
    }
}
