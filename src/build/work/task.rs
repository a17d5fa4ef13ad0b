//! A part of a build that another process can do, and the interface for handing it over.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Progress, Result};

/// The crate's version and a checksum of `src/`, so that changed code never reads old work files.
/// Dependencies are not covered.
pub(crate) const CODE_VERSION: &str =
    concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_CHECKSUM"));

/// A part of a build. [`run_task`](crate::run_task) does it, in any process that sees the work folder.
///
/// It is only a few paths: send it with serde. It may be run twice, even at the same time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub(crate) version: String,
    /// The build's own folder in the work folder.
    pub(crate) build: PathBuf,
    /// The file that the task writes.
    pub(crate) output: PathBuf,
}

/// Runs the tasks of a build somewhere else. See [`build_with`](crate::build_with).
///
/// ```
/// use pivot::{Executor, Progress, Result, Task};
///
/// /// A real one would send each task to another machine.
/// struct InTurn;
///
/// impl Executor for InTurn {
///     fn run(&self, tasks: &[Task], _: &dyn Progress) -> Result<()> {
///         tasks.iter().try_for_each(|task| pivot::run_task(task, &()))
///     }
/// }
/// ```
pub trait Executor: Sync {
    /// Has each of the `tasks` run, in any order, and returns when all are done or one has failed.
    /// While it waits, it should ask `progress` whether the build is cancelled.
    fn run(&self, tasks: &[Task], progress: &dyn Progress) -> Result<()>;
}
