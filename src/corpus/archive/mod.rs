//! Members of zip and tar files. Opening one costs about what reading it does.

mod tar;
mod zip;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(super) use self::tar::{TAR_MAGIC_END, is_tar, only_member};
use super::decode::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Archive {
    Zip,
    Tar,
}

/// A regular file inside an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Member {
    pub archive: PathBuf,
    /// Its path inside the archive.
    pub name: PathBuf,
    pub size: u64,
    entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Entry {
    Zip(Box<zip::Entry>),
    Tar(tar::Entry),
}

impl Archive {
    /// Shows `visit` each member and its bytes. For a tar file that takes a pass over all of it.
    pub fn list(self, path: &Path, mut visit: impl FnMut(Member, &mut dyn Read)) -> io::Result<()> {
        let member = |name, size, entry| Member { archive: path.to_owned(), name, size, entry };
        match self {
            Self::Zip => zip::list(path, |name, size, entry, bytes| {
                visit(member(name, size, Entry::Zip(Box::new(entry))), bytes);
            }),
            Self::Tar => tar::list(path, |name, size, entry, bytes| {
                visit(member(name, size, Entry::Tar(entry)), bytes);
            }),
        }
    }
}

impl Member {
    pub fn open(&self) -> io::Result<Stream<'static>> {
        match &self.entry {
            Entry::Zip(entry) => Ok(entry.open()),
            Entry::Tar(entry) => entry.open(),
        }
    }
}
