//! Members of zip and tar files. Opening one costs about what reading it does.

mod tar;
mod zip;

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use self::tar::{is_tar, only_member};
use super::stream::Stream;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Archive {
    Zip,
    Tar,
}

/// A regular file inside an archive.
#[derive(Clone)]
pub(crate) struct Member {
    pub archive: PathBuf,
    /// Its path inside the archive.
    pub name: PathBuf,
    pub size: u64,
    pub open: Arc<dyn Fn() -> io::Result<Stream<'static>> + Send + Sync>,
}

impl Archive {
    /// Shows `visit` each member and its bytes. For a tar file that takes a pass over all of it.
    pub fn list(self, path: &Path, visit: impl FnMut(Member, &mut dyn Read)) -> io::Result<()> {
        match self {
            Self::Zip => zip::list(path, visit),
            Self::Tar => tar::list(path, visit),
        }
    }
}

/// Names do not tell, since a tar file may hold one name twice.
impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.open, &other.open)
    }
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} in {:?}", self.name, self.archive)
    }
}
