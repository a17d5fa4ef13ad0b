//! A place in the work folder, and what this process does there.
//!
//! ```text
//! links/KEY                   one language's links, by a hash of its text
//! build-KEY/options.json      what workers need to know
//! build-KEY/NAME              the result of a step, or the output of a task
//! build-KEY/NAME.parts/...    what that step has made so far; removed once NAME is there
//! ```

use std::fs;
use std::path::{Path, PathBuf};

use super::task::{CODE_VERSION, Executor, Task};
use crate::store::Snapshot;
use crate::{Error, Result};

const PARTS: &str = "parts";

#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    /// It takes the build from start to end. Without an executor, it does the tasks itself.
    Coordinator(Option<&'a dyn Executor>),
    /// It does the one task that writes this file.
    Worker(&'a Path),
}

#[derive(Clone)]
pub(crate) struct Folder<'a> {
    pub(super) path: PathBuf,
    pub(super) build: &'a Path,
    pub(super) role: Role<'a>,
}

impl<'a> Folder<'a> {
    /// The top of the build's own folder.
    pub fn new(build: &'a Path, role: Role<'a>) -> Self {
        Self { path: build.to_owned(), build, role }
    }

    /// Where the step `name` keeps what it has made so far.
    pub(super) fn parts(&self, name: &str) -> Self {
        Self { path: self.path.join(name).with_extension(PARTS), ..self.clone() }
    }

    pub(super) fn task(&self, output: &Path) -> Task {
        Task { version: CODE_VERSION.into(), build: self.build.into(), output: output.into() }
    }

    /// Whether `file` is there to be used. The coordinator checks it, and removes a damaged one.
    pub(super) fn has(&self, file: &Path) -> Result<bool> {
        if !exists(file) {
            return Ok(false);
        }
        if matches!(self.role, Role::Worker(_)) || Snapshot::open(file)?.is_intact()? {
            return Ok(true);
        }
        fs::remove_file(file).map_err(Error::io("remove", file))?;
        Ok(false)
    }
}

/// Whether the output of a task is there, or else the result of a step that it was a part of.
pub(crate) fn is_done(task: &Task) -> bool {
    let steps = task.output.ancestors().take_while(|it| it.starts_with(&task.build));
    let mut steps = steps.filter(|it| it.extension().is_some_and(|it| it == PARTS));
    exists(&task.output) || steps.any(|parts| exists(&parts.with_extension("")))
}

pub(super) fn missing(file: &Path) -> Error {
    let problem = "this work file is missing; every worker must see the work folder at this path";
    Error::input(file, None, problem)
}

/// NFS remembers that a file was absent until its folder is opened again.
pub(super) fn exists(file: &Path) -> bool {
    file.exists() || file.parent().is_some_and(|it| fs::read_dir(it).is_ok()) && file.exists()
}
