//! What can go wrong, in words a user can act on.

use std::io;
use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its message says where, why and, if anything helps, what to do.
///
/// A message names an option by its field, in backticks: "set `skip_bad_lines`".
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to read or write a file.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// What was tried, such as "read".
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },

    /// A writer that the caller supplied failed.
    #[error("cannot write the output: {0}")]
    Output(io::Error),

    /// An input file is not what it should be.
    #[error("{}{}: {problem}", path.display(), line.map(|n| format!(", line {n}")).unwrap_or_default())]
    Input {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, if the problem has one.
        line: Option<u64>,
        /// What is wrong, and the remedy.
        problem: String,
    },

    /// A file is no index, or a truncated, damaged or newer one.
    #[error("{}: {problem}", path.display())]
    Index {
        /// The file.
        path: PathBuf,
        /// What is wrong, and the remedy.
        problem: String,
    },

    /// An option or an argument makes no sense.
    #[error("{0}")]
    Request(String),

    /// Nothing among a build's inputs could be a corpus, in any language.
    #[error("{0}")]
    NoCorpus(String),

    /// The index lacks what the request needs, such as a language model or translations.
    #[error("{0}")]
    Unsupported(String),

    /// The input passes a stated limit.
    #[error("{0}")]
    Limit(String),

    /// The job needs more memory than it may use.
    #[error("{0}")]
    Memory(String),

    /// A server cannot be reached, or does not give what was asked.
    #[error("{0}")]
    Network(String),

    /// [`Progress::is_cancelled`](crate::Progress::is_cancelled) stopped the job.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// For `map_err`: names the file and the action behind a system error.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn input(path: &Path, line: Option<u64>, problem: impl Into<String>) -> Self {
        Self::Input { path: path.to_owned(), line, problem: problem.into() }
    }

    pub(crate) fn index(path: &Path, problem: impl Into<String>) -> Self {
        Self::Index { path: path.to_owned(), problem: problem.into() }
    }

    /// Blames a request that makes no sense on the line of a file that it came from.
    pub(crate) fn on_line(self, path: &Path, line: u64) -> Self {
        match self {
            Self::Request(problem) | Self::Limit(problem) => Self::input(path, Some(line), problem),
            other => other,
        }
    }
}
