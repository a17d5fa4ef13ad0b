//! Files that appear whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempPath;

use crate::parallel::lock;
use crate::{Error, Result};

const SUFFIX: &str = ".pivot-part";

/// The temporary names of the files that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes the output files that this process has begun and not finished.
///
/// Call it before exiting on a signal. Otherwise they stay until the same output is written again.
pub fn discard_unfinished_files() {
    for path in lock(&UNFINISHED).drain(..) {
        let _ = fs::remove_file(path);
    }
}

/// A buffered file under a temporary name. [`Self::commit`] renames it, and dropping removes it.
pub(crate) struct AtomicFile {
    file: BufWriter<File>,
    temporary: TempPath,
    destination: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::begin(path).map_err(Error::io("write", path))
    }

    pub fn commit(self) -> Result<()> {
        let failed = Error::io("write", &self.destination);
        let file = self.file.into_inner().map_err(IntoInnerError::into_error).map_err(&failed)?;
        file.sync_all().map_err(&failed)?;
        lock(&UNFINISHED).retain(|path| *path != *self.temporary);
        self.temporary.persist(&self.destination).map_err(|refusal| failed(refusal.error))
    }

    fn begin(path: &Path) -> io::Result<Self> {
        // Through a symbolic link, the file is replaced and the link stays.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&destination).ok();
        let (Some(folder), Some(name), true) = (
            destination.parent(),
            destination.file_name(),
            old.as_ref().is_none_or(fs::Metadata::is_file),
        ) else {
            return Err(io::Error::other("it is not a regular file"));
        };
        let prefix = OsString::from_iter([".".as_ref(), name, ".".as_ref()]);
        remove_abandoned(folder, &prefix);

        // `File::create_new` gives ordinary permissions; `tempfile` alone would give 0600.
        let mut builder = tempfile::Builder::new();
        let named = builder
            .prefix(&prefix)
            .suffix(SUFFIX)
            .make_in(folder, |path| File::create_new(path))?;
        let (file, temporary) = named.into_parts();
        lock(&UNFINISHED).push(temporary.to_path_buf());
        // Where locks don't work, nothing is ever taken for abandoned either.
        let _ = file.lock();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), temporary, destination })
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

/// Removes what killed writers left. A live writer locks its file before the first byte.
fn remove_abandoned(folder: &Path, prefix: &OsString) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.as_encoded_bytes();
        if name.starts_with(prefix.as_encoded_bytes())
            && name.ends_with(SUFFIX.as_bytes())
            && let Ok(about) = entry.metadata()
            && (about.len() > 0 || about.modified().is_ok_and(is_long_ago))
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_long_ago(time: std::time::SystemTime) -> bool {
    time.elapsed().is_ok_and(|age| age.as_secs() >= 1)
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
    }
}
