//! The error of every read from an index.

use std::io;
use std::path::Path;

use crate::Error;

/// Stored bytes fail their checksum or contradict themselves.
///
/// It has no size, which keeps look-ups lean. The index adds its path on the way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Damaged;

/// The result of reading stored bytes.
pub(crate) type Checked<T> = Result<T, Damaged>;

impl Damaged {
    /// The error for damage to the index at `path`.
    pub fn at(self, path: &Path) -> Error {
        Error::index(path, "the index is damaged; copy or build it again")
    }
}

/// For data that a running job reads back from its own spools.
impl From<Damaged> for Error {
    fn from(_: Damaged) -> Self {
        let problem = "it came back damaged; check the disk, or choose another `temp_dir`";
        Self::io("read", Path::new("temporary data"))(io::Error::other(problem))
    }
}
