//! Builds that are stopped, that can't write, or that overlap: the index is always whole.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};

use crate::common::Workspace;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use pivot::export::DumpOptions;
use pivot::{Index, Progress};

/// A build that is under way, and can't end before its standard input does.
struct HeldBuild(Child);

impl HeldBuild {
    /// `setup` is a shell command that runs first.
    fn start(workspace: &Workspace, setup: &str, flags: &str) -> Self {
        let script = format!("{setup}; exec \"$0\" build --lm-text /dev/stdin {flags}");
        let mut child = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_pivot")])
            .current_dir(workspace.root())
            .env_remove("PIVOT_INDEX")
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        writeln!(child.stdin.as_mut().unwrap(), "A sentence for the language model.").unwrap();
        let first_stage = BufReader::new(child.stderr.as_mut().unwrap()).lines().next();
        assert!(first_stage.unwrap().unwrap().starts_with("Reading"));
        Self(child)
    }

    fn send(&self, signal: Signal) {
        kill(Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }

    fn stop(mut self, signal: Signal) -> ExitStatus {
        // `wait` would close it, and so let the build go on.
        let _input = self.0.stdin.take();
        self.send(signal);
        self.0.wait().unwrap()
    }

    fn release(&mut self) {
        self.0.stdin = None;
    }

    /// Returns the exit status and the rest of stderr.
    fn finish(self) -> (Option<i32>, String) {
        let output = self.0.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn a_signal_leaves_the_old_index_and_nothing_else() {
    let workspace = Workspace::with_sample();
    let old = workspace.read("pivot.index");
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL] {
        let status = HeldBuild::start(&workspace, ":", "--src de").stop(signal);
        assert_eq!(status.signal(), Some(signal as i32));
        assert!(workspace.read("pivot.index") == old);
        assert_eq!(workspace.files(), ["pivot.index"]);
    }
}

/// A signal can't be timed to land within a write, so this does there what the handler does.
#[test]
fn the_clean_up_removes_a_file_that_is_being_written() {
    struct Interrupt<'a>(&'a Workspace);

    impl Progress for Interrupt<'_> {
        fn stage(&self, _: pivot::Stage, _: Option<u64>) {
            assert!(self.0.files()[0].ends_with(".pivot-part"));
            pivot::discard_unfinished_files();
            assert_eq!(self.0.files(), ["old.tsv", "pivot.index"]);
        }

        fn advance(&self, _: u64) {}
    }

    let workspace = Workspace::with_sample();
    let old = b"old\tformer\t0.9\t0.25\n";
    workspace.write("old.tsv", old);
    let index = Index::open(workspace.path("pivot.index")).unwrap();
    let (options, path) = (DumpOptions::default(), workspace.path("old.tsv"));
    assert!(index.dump_to_path(&options, path, &Interrupt(&workspace)).is_err());
    assert_eq!(workspace.read("old.tsv"), old);
}

#[test]
fn a_build_under_nohup_survives_a_hangup() {
    let workspace = Workspace::new();
    let build = HeldBuild::start(&workspace, "trap '' HUP", "--src en");
    build.send(Signal::SIGHUP);
    assert_eq!(build.finish().0, Some(0));
}

#[test]
fn a_failed_write_leaves_the_old_index_and_nothing_else() {
    let workspace = Workspace::with_sample();
    let old = workspace.read("pivot.index");
    let (status, stderr) = HeldBuild::start(&workspace, "ulimit -f 100", "--src de").finish();
    assert!(status == Some(2) && stderr.contains("cannot write pivot.index"), "{stderr}");
    assert!(workspace.read("pivot.index") == old);
    assert_eq!(workspace.files(), ["pivot.index"]);
}

#[test]
fn the_next_build_removes_what_killed_ones_left_but_not_what_a_live_one_holds() {
    let workspace = Workspace::new();
    let [first, second, live] = ["a", "b", "c"].map(|id| format!(".pivot.index.{id}.pivot-part"));
    [&first, &second, &live].iter().for_each(|name| workspace.write(name, "half an index"));
    let writer = std::fs::File::open(workspace.path(&live)).unwrap();
    writer.lock().unwrap();
    workspace.succeed(&["build", "--src", "en"]);
    assert_eq!(workspace.files(), [&live, "pivot.index"]);
}

#[test]
fn a_reader_keeps_its_index_through_a_rebuild() {
    let workspace = Workspace::with_sample();
    let index = Index::open(workspace.path("pivot.index")).unwrap();
    workspace.succeed(&["build", "--src", "de"]);
    index.verify().unwrap();
    assert_eq!(index.query("buy").unwrap()[0].text, "purchase");
    assert_eq!(Index::open(index.path()).unwrap().manifest().language, "de");
}

#[test]
fn two_builds_to_one_path_leave_one_whole_index() {
    let workspace = Workspace::new();
    let mut builds = ["--src de", "--src fr"].map(|flags| HeldBuild::start(&workspace, ":", flags));
    builds.iter_mut().for_each(HeldBuild::release);
    assert_eq!(builds.map(|build| build.finish().0), [Some(0); 2]);
    workspace.succeed(&["info", "--verify"]);
    assert_eq!(workspace.files(), ["pivot.index"]);
}
