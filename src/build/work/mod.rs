//! Cuts a build into tasks, and keeps their results in a work folder if there is one.
//!
//! Every process runs the same stages. Whatever takes time in them goes through [`Work`], under a
//! name. Without a work folder that is a plain call. With one, a result that is there is mapped,
//! and any other is made and saved. So a second run goes on where the first was stopped, and a
//! worker passes quickly through the stages until it meets its task.
//!
//! | Method | Who does it | For |
//! |---|---|---|
//! | [`Work::step`] | The coordinator | Planning tasks, and joining their outputs. |
//! | [`Work::tasks`] | A worker, on all its threads | Large parts, such as aligning one language. |
//! | [`Work::map_in_order`] | A worker for each run of chunks | Many small, like parts. |
//!
//! Names and chunks must not depend on the threads or the memory, which differ between processes.

mod folder;
mod task;

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::folder::{Folder, Role, is_done};
use self::folder::{exists, missing};
pub(crate) use self::task::CODE_VERSION;
pub use self::task::{Executor, Task};
use crate::parallel;
use crate::store::{Buckets, Scratch, Snapshot, SnapshotWriter};
use crate::{Error, Progress, Result, Stage};

/// A stage gets one task for every so many source words, so that a task takes some seconds.
const WORDS_PER_TASK: usize = 8_000_000;
const MIN_TASKS: usize = 4;
const MAX_TASKS: usize = 1024;

/// What can be kept in a work folder.
pub(crate) trait Saved: Serialize + DeserializeOwned + Send {}

impl<T: Serialize + DeserializeOwned + Send> Saved for T {}

/// What every stage needs: its memory, the progress observer, and the work folder if there is one.
#[derive(Clone)]
pub(crate) struct Work<'a> {
    pub scratch: &'a Scratch,
    pub progress: &'a dyn Progress,
    folder: Option<Folder<'a>>,
    tasks_per_stage: usize,
}

impl<'a> Work<'a> {
    pub fn new(
        scratch: &'a Scratch,
        progress: &'a dyn Progress,
        folder: Option<Folder<'a>>,
    ) -> Self {
        Self { scratch, progress, folder, tasks_per_stage: MIN_TASKS }
    }

    /// The same, with as many tasks in a stage as suit a corpus of so many source `words`.
    pub fn for_words(&self, words: usize) -> Self {
        Self {
            tasks_per_stage: (words / WORDS_PER_TASK).clamp(MIN_TASKS, MAX_TASKS),
            ..self.clone()
        }
    }

    /// The same, for results that other builds may use. Their names must say all that they depend on.
    pub fn shared(&self, name: &str) -> Self {
        self.with_folder(|folder| Folder { path: folder.build.with_file_name(name), ..folder })
    }

    /// The same, for tasks that read what only the coordinator can.
    pub fn without_executor(&self) -> Self {
        self.with_folder(|folder| match folder.role {
            Role::Coordinator(_) => Folder { role: Role::Coordinator(None), ..folder },
            Role::Worker(_) => folder,
        })
    }

    pub fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    /// Whether this process does only one task, and so never finishes a step.
    pub fn is_worker(&self) -> bool {
        matches!(self.folder, Some(Folder { role: Role::Worker(_), .. }))
    }

    /// For the runs of [`Self::map_in_order`]. One that goes to a work folder is never spilled.
    pub fn buckets(&self, shards: usize) -> Buckets {
        let unspilled = self.has_folder().then(|| Scratch::holding(usize::MAX));
        Buckets::new(shards, unspilled.as_ref().unwrap_or(self.scratch))
    }

    /// The result of `step`, which may have steps and tasks of its own. Once it is saved, their
    /// files are removed.
    pub fn step<T: Saved>(&self, name: &str, step: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let Some(folder) = &self.folder else { return step(self) };
        let (file, parts) = (folder.path.join(name), folder.parts(name));
        if !folder.has(&file)? {
            if matches!(folder.role, Role::Worker(output) if !output.starts_with(&parts.path)) {
                return Err(missing(&file));
            }
            save(&file, &step(&self.with_folder(|_| parts.clone()))?)?;
        }
        if !self.is_worker() {
            // A failure is ignored: files that are left over only waste space.
            let _ = fs::remove_dir_all(&parts.path);
        }
        let mut result = None;
        load(&file, |value| {
            result = Some(value);
            Ok(())
        })?;
        result.ok_or_else(|| missing(&file))
    }

    /// Hands the output of `task` for each of the `names` to `sink`, in order. The tasks report
    /// their own stages, and `stage` is shown while an executor has them.
    pub fn tasks<T: Saved>(
        &self,
        stage: Stage,
        names: &[String],
        task: impl Fn(usize) -> Result<T>,
        mut sink: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let Some(folder) = &self.folder else {
            return (0..names.len()).try_for_each(|number| sink(task(number)?));
        };
        let files = names.iter().map(|name| folder.path.join(name)).collect_vec();
        self.complete(folder, Some(stage), &files, |due| {
            due.iter().try_for_each(|&number| save(&files[number], &task(number)?))
        })?;
        files.iter().try_for_each(|file| load(file, &mut sink))
    }

    /// As [`parallel::map_in_order`]. Progress advances by one for each chunk.
    pub fn map_in_order<C: Clone + Send + Sync, T: Saved, S>(
        &self,
        name: &str,
        chunks: impl IntoIterator<Item = C>,
        init: impl Fn() -> S + Sync,
        map: impl Fn(&mut S, C) -> Result<T> + Sync,
        mut sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let chunks = chunks.into_iter().collect_vec();
        let map = |state: &mut S, chunk| map(state, chunk).inspect(|_| self.progress.advance(1));
        let Some(folder) = &self.folder else {
            return parallel::map_in_order(chunks.into_iter(), init, map, sink);
        };
        let tasks = chunks.chunks(chunks.len().div_ceil(self.tasks_per_stage).max(1)).collect_vec();
        let files =
            (0..tasks.len()).map(|it| folder.path.join(format!("{name}-{it}"))).collect_vec();
        let mut mapped_here = 0;
        self.complete(folder, None, &files, |due| {
            // All tasks share the threads. Their chunks arrive in order, so one file is open at a time.
            let due = due.iter().flat_map(|&task| (0..tasks[task].len()).map(move |at| (task, at)));
            let map = |state: &mut S, (task, at): (usize, usize)| {
                Ok((task, at, map(state, tasks[task][at].clone())?))
            };
            let mut open = None;
            parallel::map_in_order(due, init, map, |(task, at, output)| {
                let mut file =
                    open.take().map_or_else(|| SnapshotWriter::create(&files[task]), Ok)?;
                file.push(&output)?;
                mapped_here += 1;
                if at + 1 == tasks[task].len() {
                    return file.commit();
                }
                open = Some(file);
                Ok(())
            })
        })?;
        self.progress.advance((chunks.len() - mapped_here) as u64);
        files.iter().try_for_each(|file| load(file, &mut sink))
    }

    /// Sees to it that the `files` of some tasks are there. `run` does tasks here, by their numbers.
    ///
    /// A worker whose task is among them does that one, and then leaves the stages as if cancelled.
    fn complete(
        &self,
        folder: &Folder,
        stage: Option<Stage>,
        files: &[PathBuf],
        run: impl FnOnce(&[usize]) -> Result<()>,
    ) -> Result<()> {
        let executor = match folder.role {
            Role::Coordinator(executor) => executor,
            Role::Worker(output) => {
                let own = files.iter().position(|file| file == output);
                return own.map_or(Ok(()), |own| run(&[own]).and(Err(Error::Cancelled)));
            }
        };
        let are_there: Vec<_> = files.iter().map(|file| folder.has(file)).try_collect()?;
        let due = are_there.iter().positions(|is_there| !is_there).collect_vec();
        match executor {
            _ if due.is_empty() => Ok(()),
            None => run(&due),
            Some(executor) => {
                stage.inspect(|&stage| self.progress.stage(stage, None));
                let tasks = due.iter().map(|&number| folder.task(&files[number])).collect_vec();
                executor.run(&tasks, self.progress)
            }
        }
    }

    fn with_folder(&self, change: impl FnOnce(Folder<'a>) -> Folder<'a>) -> Self {
        Self { folder: self.folder.clone().map(change), ..*self }
    }
}

fn save(file: &Path, value: &impl Saved) -> Result<()> {
    let mut writer = SnapshotWriter::create(file)?;
    writer.push(value)?;
    writer.commit()
}

fn load<T: Saved>(file: &Path, visit: impl FnMut(T) -> Result<()>) -> Result<()> {
    if exists(file) { Snapshot::open(file)?.for_each(visit) } else { Err(missing(file)) }
}
