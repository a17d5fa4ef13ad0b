//! Runs the `pivot` command in a folder of its own.
#![allow(dead_code, reason = "each test file uses only some of this")]

#[cfg(feature = "model")]
pub mod tiny_model;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use pivot::{Progress, Stage};

/// A temporary folder in which commands run.
pub struct Workspace(tempfile::TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Cancels a job as soon as it reaches a stage.
pub struct CancelAt(Stage<'static>, OnceLock<()>);

impl CancelAt {
    pub fn new(stage: Stage<'static>) -> Self {
        Self(stage, OnceLock::new())
    }
}

impl Progress for CancelAt {
    fn stage(&self, stage: Stage<'_>, _: Option<u64>) {
        if stage == self.0 {
            self.1.get_or_init(|| ());
        }
    }

    fn is_cancelled(&self) -> bool {
        self.1.get().is_some()
    }
}

/// The path of a file under `fixtures/`.
pub fn fixture(name: &str) -> String {
    format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A workspace whose `pivot.index` holds the built-in sample.
    pub fn with_sample() -> Self {
        let workspace = Self::new();
        workspace.succeed(&["build", "--src", "en", "--pivot", "de,fr"]);
        workspace
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Writes a file, and the folders on its way.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub fn files(&self) -> Vec<String> {
        let names = fs::read_dir(self.root()).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A command with all three streams piped.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pivot"));
        command.args(arguments).current_dir(self.root()).env_remove("PIVOT_INDEX");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "pivot {arguments:?}: {}", outcome.stderr);
        outcome
    }

    /// Runs a command that must end in an error whose message has all of `words`.
    #[track_caller]
    pub fn fail(&self, arguments: &[&str], words: &[&str]) {
        let Outcome { status, stderr, .. } = self.run(arguments);
        assert_eq!(status, Some(2), "pivot {arguments:?}: {stderr}");
        words.iter().for_each(|word| assert!(stderr.contains(word), "no {word:?} in: {stderr}"));
    }
}

impl Outcome {
    /// One column of TSV output.
    pub fn column(&self, number: usize) -> Vec<&str> {
        self.stdout.lines().map(|line| line.split('\t').nth(number).unwrap()).collect()
    }

    /// The objects of JSON output.
    pub fn objects(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
