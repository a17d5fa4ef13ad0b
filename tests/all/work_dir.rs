//! Builds with a work folder: they resume, notice changes, and give the bytes of any other build.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use pivot::corpus::Input;
use pivot::{BuildOptions, Error, Executor, Progress, Result, Stage, Task};

use crate::common::Workspace;
use crate::generated;

/// Notes the stages, and cancels as the one named `stop_at` begins.
#[derive(Default)]
struct Log {
    stages: Mutex<Vec<String>>,
    stop_at: Option<Stage<'static>>,
}

impl Log {
    fn count(&self, stage: Stage) -> usize {
        self.stages.lock().unwrap().iter().filter(|&it| *it == stage.to_string()).count()
    }
}

impl Progress for Log {
    fn stage(&self, stage: Stage, _: Option<u64>) {
        self.stages.lock().unwrap().push(stage.to_string());
    }

    fn is_cancelled(&self) -> bool {
        self.stop_at.is_some_and(|stage| self.count(stage) > 0)
    }
}

/// Runs each task twice, from its JSON and last first, until it has run `limit` of them.
struct Workers {
    done: Mutex<Vec<Task>>,
    limit: usize,
}

impl Executor for Workers {
    fn run(&self, tasks: &[Task], _: &dyn Progress) -> Result<()> {
        let mut done = self.done.lock().unwrap();
        for task in tasks.iter().rev() {
            if done.len() == self.limit {
                return Err(Error::Network("the cluster is gone".into()));
            }
            let sent: Task = serde_json::from_str(&serde_json::to_string(task).unwrap()).unwrap();
            pivot::run_task(&sent, &()).and_then(|()| pivot::run_task(&sent, &()))?;
            done.push(sent);
        }
        Ok(())
    }
}

fn small_corpus() -> (Workspace, BuildOptions) {
    let workspace = Workspace::new();
    generated::write(&workspace, "de", 150, false);
    let work_dir = Some(workspace.path("work"));
    let options = BuildOptions { work_dir, max_phrase_len: 2, ..generated::options(&workspace) };
    (workspace, options)
}

/// Builds in the work folder, and checks the index against that of a build without one.
#[track_caller]
fn build_and_compare(workspace: &Workspace, options: &BuildOptions) -> Log {
    let (log, plain) = (Log::default(), BuildOptions { work_dir: None, ..options.clone() });
    let built = pivot::build(options, workspace.path("pivot.index"), &log).unwrap();
    let expected = pivot::build(&plain, workspace.path("plain.index"), &()).unwrap();
    assert!(workspace.read("pivot.index") == workspace.read("plain.index"));
    assert_eq!((built.manifest, built.warnings), (expected.manifest, expected.warnings));
    log
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn tasks_in_any_order_give_the_same_bytes_and_none_is_done_again_after_a_failure() {
    let workspace = Workspace::new();
    generated::write(&workspace, "de", 16_000, true);
    generated::write(&workspace, "fr", 100, false);
    let plain = BuildOptions { examples: true, ..generated::options(&workspace) };
    let options = BuildOptions { work_dir: Some(workspace.path("work")), ..plain.clone() };
    let mut workers = Workers { done: Mutex::default(), limit: 7 };
    while let Err(error) = pivot::build_with(&options, workspace.path("pivot.index"), &workers, &())
    {
        assert!(matches!(error, Error::Network(_)), "{error}");
        workers.limit += 20;
    }
    pivot::build(&plain, workspace.path("plain.index"), &()).unwrap();
    assert!(workspace.read("pivot.index") == workspace.read("plain.index"));

    let done = workers.done.into_inner().unwrap();
    assert!(done.len() > 30 && (0..done.len()).all(|at| !done[..at].contains(&done[at])));
    // A late copy of a task finds nothing to do, though its step has removed its files.
    let files = files_below(&workspace.path("work"));
    done.iter().for_each(|task| pivot::run_task(task, &()).unwrap());
    assert_eq!(files_below(&workspace.path("work")), files);
}

#[test]
fn a_stopped_build_resumes_and_makes_damaged_files_again() {
    let (workspace, options) = small_corpus();
    let log = Log { stop_at: Some(Stage::Ranking), ..Log::default() };
    assert!(matches!(
        pivot::build(&options, workspace.path("pivot.index"), &log),
        Err(Error::Cancelled)
    ));
    let options = BuildOptions { memory: Some(900 << 20), ..options };
    let log = build_and_compare(&workspace, &options);
    let earlier = [Stage::NumberingWords, Stage::TrainingAligner, Stage::CountingPhrases];
    assert_eq!(earlier.map(|stage| log.count(stage)), [0; 3]);

    for file in files_below(&workspace.path("work")) {
        let mut bytes = std::fs::read(&file).unwrap();
        bytes[0] ^= 1;
        std::fs::write(file, bytes).unwrap();
    }
    let log = build_and_compare(&workspace, &options);
    assert_eq!(earlier.map(|stage| log.count(stage)), [1; 3]);
}

#[test]
fn changes_are_noticed_and_only_changed_languages_are_aligned() {
    let (workspace, mut options) = small_corpus();
    let aligned =
        |options: &_| build_and_compare(&workspace, options).count(Stage::TrainingAligner);
    assert_eq!(aligned(&options), 1);
    // It changes the numbers of the source words.
    generated::write(&workspace, "cs", 120, false);
    assert_eq!(aligned(&options), 1);
    options.max_phrase_len = 3;
    assert_eq!(aligned(&options), 0);
    let text = String::from_utf8(workspace.read("corpus/text.de-en.de")).unwrap();
    workspace.write("corpus/text.de-en.de", text.replacen('f', "g", 1));
    assert_eq!(aligned(&options), 1);
}

#[test]
fn pairs_in_memory_are_read_by_the_caller_and_known_by_their_text() {
    let (workspace, mut options) = small_corpus();
    let workers = Workers { done: Mutex::default(), limit: usize::MAX };
    for (last, readings) in [("large dog", 1), ("large dog", 0), ("great dog", 1)] {
        let pairs = [("big dog", "großer Hund"), (last, "großer Hund")];
        options.inputs = vec![Input::memory("dogs", ["en", "de"], pairs)];
        let log = Log::default();
        pivot::build_with(&options, workspace.path("pivot.index"), &workers, &log).unwrap();
        assert_eq!(log.count(Stage::NumberingWords), readings);
    }
    options.work_dir = None;
    let refusal = pivot::build_with(&options, workspace.path("pivot.index"), &workers, &());
    assert!(refusal.unwrap_err().to_string().contains("`work_dir`"));
}

#[test]
fn swapped_columns_are_noticed_beside_pairs_in_memory() {
    let (workspace, mut options) = small_corpus();
    workspace.write("cats.tsv", "small cat\tkleine Katze\nlittle cat\tkleine Katze\n");
    let file = workspace.path("cats.tsv");
    let dogs = [("big dog", "großer Hund"), ("large dog", "großer Hund")];
    for [first, second] in [["de", "en"], ["en", "de"]] {
        let cats = Input::pair((first, &file), (second, &file));
        options.inputs = vec![cats, Input::memory("dogs", ["en", "de"], dogs)];
        build_and_compare(&workspace, &options);
    }
}

#[test]
fn a_work_folder_may_be_named_like_the_parts_of_a_step() {
    let (workspace, mut options) = small_corpus();
    options.work_dir = Some(workspace.path("corpus.parts"));
    let workers = Workers { done: Mutex::default(), limit: usize::MAX };
    pivot::build_with(&options, workspace.path("pivot.index"), &workers, &()).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_is_not_utf8_is_refused_before_it_is_read() {
    use std::os::unix::ffi::OsStrExt;

    let (workspace, mut options) = small_corpus();
    let folder = workspace.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::rename(workspace.path("corpus"), &folder).unwrap();
    options.inputs = vec![Input::path(folder)];
    let refusal = pivot::build(&options, workspace.path("pivot.index"), &()).unwrap_err();
    assert!(refusal.to_string().contains("path must be UTF-8"), "{refusal}");
}

#[cfg(unix)]
#[test]
fn the_command_resumes_after_a_kill() {
    use std::io::{BufRead, BufReader};

    let (workspace, _) = small_corpus();
    let build = ["build", "--src", "en", "--work-dir", "work"];
    let mut child = workspace.command(&build).spawn().unwrap();
    let mut stages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(stages.any(|line| line.starts_with("Extracting")));
    child.kill().and_then(|()| child.wait()).unwrap();

    assert!(!workspace.succeed(&build).stderr.contains("Linking"));
    workspace.succeed(&["build", "--src", "en", "-i", "plain.index"]);
    assert!(workspace.read("pivot.index") == workspace.read("plain.index"));
}
