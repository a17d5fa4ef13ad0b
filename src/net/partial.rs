//! The start of a download, which outlives the run so that the next can finish it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::store::sync;

/// A locked file beside the download's own. Dropping it removes it only if it is empty.
pub(crate) struct Partial {
    pub file: File,
    pub path: PathBuf,
}

impl Partial {
    /// It is hidden, so that a build does not take it for a corpus.
    pub fn path_for(download: &Path) -> PathBuf {
        let name = download.file_name().unwrap_or_default();
        download.with_file_name(format!(".{}.part", name.display()))
    }

    /// Opens or begins it. `None` if another process holds it.
    pub fn open(download: &Path) -> io::Result<Option<Self>> {
        let path = Self::path_for(download);
        loop {
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                return Ok(None);
            }
            // Its last holder may have renamed or removed it.
            if is_at(&file, &path)? {
                return Ok(Some(Self { file, path }));
            }
        }
    }

    pub fn len(&self) -> u64 {
        self.file.metadata().map_or(0, |about| about.len())
    }

    pub fn finish(self, download: &Path) -> io::Result<()> {
        sync(&self.file)?;
        fs::rename(&self.path, download)
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|about| about.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    Ok(path.exists() && Handle::from_path(path)? == Handle::from_file(file.try_clone()?)?)
}
