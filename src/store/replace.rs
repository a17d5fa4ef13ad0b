//! Which file a write to a path replaces, and whether it may.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Whether writing to `output` would replace the file that is, or will be, at `other`.
pub(crate) fn would_replace(output: &Path, other: &Path) -> bool {
    // The comparison opens both, and opening a pipe would wait.
    if output.is_file() && other.is_file() {
        return same_file::is_same_file(output, other).unwrap_or(false);
    }
    resolve(output).is_ok_and(|output| resolve(other).is_ok_and(|other| output == other))
}

/// The file that `path` leads to, which need not exist. A write goes there, and links stay.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(path) };
        let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// The permissions of the file at `path`, if there is one. Fails if they protect it from writing,
/// which a rename over it would not notice.
pub(super) fn permissions_to_keep(path: &Path) -> io::Result<Option<Permissions>> {
    let Ok(old) = fs::metadata(path) else { return Ok(None) };
    if !old.is_file() {
        return Err(not_a_file());
    }
    let is_denied = |cause: io::Error| cause.kind() == ErrorKind::PermissionDenied;
    if old.permissions().readonly() || File::options().write(true).open(path).is_err_and(is_denied)
    {
        let problem = "it is read-only, so it is not replaced; remove it, or choose another path";
        return Err(io::Error::new(ErrorKind::PermissionDenied, problem));
    }
    Ok(Some(old.permissions()))
}

pub(super) fn not_a_file() -> io::Error {
    io::Error::other("it is not the name of a regular file")
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn every_name_of_a_file_is_known_even_before_it_exists() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at("sub")).unwrap();
        for (link, target) in [("here", "."), ("sub/one", "../file"), ("two", "sub/one")] {
            symlink(target, at(link)).unwrap();
        }
        let names = ["here/file", "sub/../file", "sub/one", "two"];
        assert!(names.iter().all(|name| would_replace(&at(name), &at("file"))));
        assert!(!would_replace(&at("sub/file"), &at("file")));

        fs::write(at("file"), "text").unwrap();
        assert!(names.iter().all(|name| would_replace(&at(name), &at("file"))));
        symlink("loop", at("loop")).unwrap();
        assert!(resolve(&at("loop")).is_err());
    }
}
