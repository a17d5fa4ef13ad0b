//! The files that a search has seen and not used.

use std::fmt;
use std::path::PathBuf;

/// A file or folder that was seen and not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassedOver {
    /// The file or folder.
    pub path: PathBuf,
    /// Why not.
    pub reason: String,
    /// What kind of reason that is.
    pub kind: Unused,
}

/// The kinds of reason to pass a file over, from the one that most needs a look to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Unused {
    /// It was named or may be a corpus, but cannot be read or paired.
    Problem,
    /// A folder that was not searched.
    Subfolder,
    /// Its corpus was read in another form.
    Duplicate,
    /// It is in languages that were not asked for.
    OtherLanguage,
    /// It has nothing to do with corpora.
    NoCorpus,
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // This matches how an error names its file and line.
        let joint = if self.reason.starts_with("line ") { ',' } else { ':' };
        write!(f, "{}{joint} {}", self.path.display(), self.reason)
    }
}
