//! Turns translations into an index. Each stage has a folder: [`read`], [`align`], [`count`],
//! [`model`] and [`finish`]. [`stages`] puts them in order, and [`work`] cuts them into tasks.

pub mod align;
mod budget;
mod cgroup;
pub(crate) mod count;
mod counts;
mod examples;
pub(crate) mod finish;
mod identity;
mod model;
mod options;
pub(crate) mod read;
mod stages;
mod work;

use self::budget::Budget;
pub use self::options::{BuildOptions, LanguageModelSource};
use self::read::SaveFolder;
use self::stages::Learned;
use self::work::{CODE_VERSION, Folder, Role, Work, is_done};
pub use self::work::{Executor, Task};
use crate::corpus::{Found, PassedOver};
use crate::index::{Destination, Manifest, Method};
use crate::parallel::cancellable;
use crate::{Error, Progress, Result, Stage};

/// What a build has written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The index's own account of itself.
    pub manifest: Manifest,
    /// The index's size in bytes.
    pub size: u64,
    /// Files that were found and not used.
    pub passed_over: Vec<PassedOver>,
    /// Signs that a corpus was misread, a sentence each.
    pub warnings: Vec<String>,
}

/// Learns paraphrases from translations, and writes an index.
///
/// It uses the threads of the current rayon pool. The index appears whole or not at all, and its
/// bytes depend on the corpora and the model's settings alone.
///
/// # Errors
///
/// If the inputs hold no corpus, one can't be read, the memory can't be enough, `progress` cancels,
/// or `destination` holds something that must not be replaced.
pub fn build(
    options: &BuildOptions,
    destination: impl Into<Destination>,
    progress: &dyn Progress,
) -> Result<Built> {
    let destination = destination.into();
    cancellable(progress, || coordinate(options, &destination, None, progress))
}

/// As [`build()`], but `executor` does the tasks, and the index has the same bytes.
///
/// Its workers must see the options' `work_dir` under the same path. They also read the corpora,
/// if those are files with absolute paths.
///
/// # Errors
///
/// As [`build()`], and if `work_dir` is not set or the executor fails.
pub fn build_with(
    options: &BuildOptions,
    destination: impl Into<Destination>,
    executor: &dyn Executor,
    progress: &dyn Progress,
) -> Result<Built> {
    if options.work_dir.is_none() {
        return Err(Error::Request(
            "an executor needs `work_dir`, a folder that all its workers see".into(),
        ));
    }
    let destination = destination.into();
    cancellable(progress, || coordinate(options, &destination, Some(executor), progress))
}

/// Does one task of [`build_with`] on the threads of the current rayon pool, unless it is done.
///
/// # Errors
///
/// As [`build()`], and if this process does not see the work folder or is of another version.
pub fn run_task(task: &Task, progress: &dyn Progress) -> Result<()> {
    if task.version != CODE_VERSION {
        return Err(Error::Request(format!(
            "this worker has pivot {CODE_VERSION}, and the build has {}; install the same on all machines",
            task.version
        )));
    }
    if is_done(task) {
        return Ok(());
    }
    let outcome = cancellable(progress, || {
        let options = identity::worker_options(&task.build)?;
        let budget = Budget::new(options.memory, options.temp_dir.as_ref().unwrap_or(&task.build))?;
        let folder = Folder::new(&task.build, Role::Worker(&task.output));
        stages::run(
            &options,
            None,
            None,
            &budget,
            &Work::new(&budget.scratch, progress, Some(folder)),
        )
    });
    // The stages end with an error as soon as the task is done.
    match outcome {
        _ if is_done(task) => Ok(()),
        Err(error) => Err(error),
        Ok(_) => Err(Error::input(&task.output, None, "the build has no such task")),
    }
}

fn coordinate(
    options: &BuildOptions,
    destination: &Destination,
    executor: Option<&dyn Executor>,
    progress: &dyn Progress,
) -> Result<Built> {
    options.check()?;
    let found = options.discover()?;
    let options =
        &BuildOptions { examples: options.examples || found.is_sample, ..options.clone() };
    destination.check(Method::Pivot, found.is_sample)?;
    let save_folder = save_folder(options, &found)?;
    let temp_dir = options.temp_dir.as_deref().unwrap_or(destination.folder());
    let budget = Budget::new(options.memory, temp_dir)?;
    budget.require_minimum(&found)?;

    let prepare = |work_dir| identity::prepare_folder(work_dir, options, &found, progress);
    let own_folder = options.work_dir.as_deref().map(prepare).transpose()?;
    let folder = own_folder.as_deref().map(|it| Folder::new(it, Role::Coordinator(executor)));
    let work = Work::new(&budget.scratch, progress, folder);
    let Learned { mut manifest, sections, mut warnings } =
        stages::run(options, Some(&found), save_folder, &budget, &work)?;
    if manifest.phrases == 0 {
        // A tiny corpus may rightly teach nothing. One that also has warnings was misread.
        if !warnings.is_empty() {
            return Err(Error::Request(format!("nothing was learned. {}", warnings.join("; "))));
        }
        warnings.push(
            "no two phrases share a translation, so the index is empty; add more text".into(),
        );
    }
    manifest.is_sample = found.is_sample;
    progress.stage(Stage::WritingIndex, None);
    progress.step(0)?;
    let size = destination.write(&manifest, sections)?;
    Ok(Built { manifest, size, passed_over: found.passed_over, warnings })
}

/// The folder of `save_links`, if there is one, ready to be written to.
fn save_folder(options: &BuildOptions, found: &Found) -> Result<Option<SaveFolder>> {
    let BuildOptions { save_links: Some(folder), source, verbatim, .. } = options else {
        return Ok(None);
    };
    let inputs = found.files().chain(options.language_model.files().iter().map(AsRef::as_ref));
    SaveFolder::prepare(folder, source, *verbatim, &found.corpora, inputs).map(Some)
}
