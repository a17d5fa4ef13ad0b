//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IntoInnerError, Write};
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempPath;

use super::replace::{not_a_file, permissions_to_keep, resolve};
use crate::parallel::{checkpoint, lock};
use crate::{Error, Result};

/// Until it is whole, `NAME` is the *part file* `.NAME.RANDOM.pivot-part`.
const SUFFIX: &str = ".pivot-part";

/// `NAME` is cut to this, so that the part file's name fits in 255 bytes.
const MAX_NAME_BYTES: usize = 200;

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

/// Waits until the file is on the disk, where the file system offers that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

fn is_unsupported(cause: &io::Error) -> bool {
    /// What SMB answers on macOS. It has no `ErrorKind`.
    const APPLE_ENOTSUP: i32 = 45;
    matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || cfg!(target_vendor = "apple") && cause.raw_os_error() == Some(APPLE_ENOTSUP)
}

/// A part file's entry in [`UNFINISHED`], which ends when this is dropped.
struct Registration(PathBuf);

impl Drop for Registration {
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
    _entry: Registration,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::begin(path).map_err(Error::io("write", path))
    }

    /// If the old file can't be replaced, the new one is kept beside it, and the error says where.
    pub fn commit(self) -> Result<()> {
        let failed = Error::io("write", &self.destination);
        let file = self.file.into_inner().map_err(IntoInnerError::into_error).map_err(&failed)?;
        sync(&file).map_err(&failed)?;
        checkpoint()?;
        let Err(refusal) = self.part.persist(&self.destination) else { return Ok(()) };
        let cause = refusal.error;
        let Some(kept) = keep_beside(refusal.path, &self.destination) else {
            return Err(failed(cause));
        };
        let hint = if cfg!(windows) { " (Windows can't replace a file that is open)" } else { "" };
        let problem = format!("{cause}{hint}; the new file is kept as {}", kept.display());
        Err(Error::io("replace", &self.destination)(io::Error::new(cause.kind(), problem)))
    }

    fn begin(path: &Path) -> io::Result<Self> {
        let destination = resolve(path)?;
        let permissions = permissions_to_keep(&destination)?;
        let names_a_folder = path.to_string_lossy().ends_with(path::is_separator);
        let (Some(folder), Some(name), false) =
            (destination.parent(), destination.file_name(), names_a_folder)
        else {
            return Err(not_a_file());
        };
        let name = name.to_string_lossy();
        let prefix = format!(".{}.", &name[..name.floor_char_boundary(MAX_NAME_BYTES)]);
        remove_abandoned(folder, &prefix);

        let (file, part, entry) = create_part(folder, &prefix)?;
        let file = BufWriter::with_capacity(BUFFER, file);
        let this = Self { file, part, destination, _entry: entry };
        if let Some(permissions) = permissions {
            this.file.get_ref().set_permissions(permissions)?;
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

fn create_part(folder: &Path, prefix: &str) -> io::Result<(File, TempPath, Registration)> {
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
    let entry = Registration(part.to_path_buf());
    Ok((file, part, entry))
}

/// Renames a finished file to `NAME.new`, or to the first of `NAME.new2`, ... that is free.
fn keep_beside(mut part: TempPath, destination: &Path) -> Option<PathBuf> {
    let numbers = (2..100).map(|number| format!("new{number}"));
    for extension in ["new".to_owned()].into_iter().chain(numbers) {
        let path = destination.with_added_extension(extension);
        match part.persist_noclobber(&path) {
            Ok(()) => return Some(path),
            Err(refusal) => part = refusal.path,
        }
    }
    None
}

/// Removes what killed writers left. A live writer locks its file before the first byte.
fn remove_abandoned(folder: &Path, prefix: &str) {
    // NFS locks only a file that is open for writing.
    let open = |path| File::options().write(true).open(path);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.as_encoded_bytes();
        if name.starts_with(prefix.as_bytes())
            && name.ends_with(SUFFIX.as_bytes())
            && entry.metadata().is_ok_and(|about| about.is_file() && has_had_time_to_lock(&about))
            && open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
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

    #[test]
    fn a_finished_file_that_cannot_take_its_place_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("out.new"), "another").unwrap();
        let mut file = AtomicFile::create(&at("out")).unwrap();
        file.write_all(b"hours of work").unwrap();
        fs::create_dir(at("out")).unwrap();

        assert!(file.commit().unwrap_err().to_string().ends_with("out.new2"));
        assert_eq!(fs::read(at("out.new2")).unwrap(), b"hours of work");
        assert_eq!(fs::read(at("out.new")).unwrap(), b"another");
    }

    #[test]
    fn the_longest_name_can_be_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("€".repeat(85));
        AtomicFile::create(&path).unwrap().commit().unwrap();
        assert!(path.is_file());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_that_cannot_be_synced_is_no_error() {
        let file = File::open("/dev/null").unwrap();
        assert!(file.sync_all().is_err() && sync(&file).is_ok());
        let [enotsup, eio] = [95, 5].map(io::Error::from_raw_os_error);
        assert!(is_unsupported(&enotsup) && !is_unsupported(&eio));
    }
}
