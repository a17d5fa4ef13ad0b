//! An index file that is not what it should be.

use crate::common::Workspace;
use pivot::export::DumpOptions;
use pivot::{Index, QueryOptions};

#[test]
fn an_index_can_be_shared_between_threads() {
    let workspace = Workspace::with_sample();
    let index = std::sync::Arc::new(Index::open(workspace.path("pivot.index")).unwrap());
    let expected = index.query("buy").unwrap();
    assert_eq!(std::thread::spawn(move || index.query("buy").unwrap()).join().unwrap(), expected);
}

#[test]
fn a_bad_file_gets_its_own_message() {
    let workspace = Workspace::with_sample();
    let good = workspace.read("pivot.index");
    let changed = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 0x40;
        bytes
    };
    for (bytes, word) in [
        (good[..good.len() / 2].to_vec(), "truncated"),
        (good[..20].to_vec(), "truncated"),
        (changed(8), "newer"),
        (changed(good.len() / 2), "damaged"),
        (b"phrase\tparaphrase\n".to_vec(), "not a pivot index"),
        (Vec::new(), "not a pivot index"),
    ] {
        workspace.write("bad.index", bytes);
        workspace.fail(&["info", "--verify", "-i", "bad.index"], &["bad.index", word]);
    }
    workspace.fail(&["query", "buy", "-i", "absent.index"], &["absent.index", "pivot build"]);
    assert!(workspace.succeed(&["info", "--verify"]).stdout.contains("checksum"));
}

#[test]
fn damage_gives_an_error_or_the_right_answer() {
    let workspace = Workspace::with_sample();
    let good = workspace.read("pivot.index");
    let ask = |name: &str| {
        let index = Index::open(workspace.path(name))?;
        let mut searcher =
            index.searcher(&QueryOptions { explain: true, all: true, ..Default::default() })?;
        let in_context =
            searcher.query_in_context("buy", "They want to buy a new house.")?.to_vec();
        Ok::<_, pivot::Error>((
            in_context,
            index.query("under control")?,
            searcher.why_missing("under contrl")?,
        ))
    };
    let expected = ask("pivot.index").unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    let mut errors = 0;
    for _ in 0..150 {
        let mut bytes = good.clone();
        bytes[random.usize(..good.len())] ^= random.u8(1..);
        workspace.write("bad.index", bytes);
        match ask("bad.index") {
            Ok(answers) => assert_eq!(answers, expected),
            Err(error) => errors += usize::from(matches!(error, pivot::Error::Index { .. })),
        }
        assert!(Index::open(workspace.path("bad.index")).and_then(|index| index.verify()).is_err());
    }
    assert!(errors > 10);
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_folder_is_refused_without_waiting() {
    let workspace = Workspace::new();
    let made = std::process::Command::new("mkfifo").arg(workspace.path("pipe")).status();
    assert!(made.unwrap().success());
    for name in ["pipe", "."] {
        workspace.fail(&["query", "buy", "-i", name], &["regular file"]);
        workspace.fail(&["build", "--src", "en", "-i", name], &["not a pivot index"]);
    }
}

#[cfg(unix)]
#[test]
fn an_index_that_is_overwritten_in_place_stops_a_dump() {
    let workspace = Workspace::with_sample();
    let index = Index::open(workspace.path("pivot.index")).unwrap();
    workspace.succeed(&["build", "--src", "de"]);
    index.check_unchanged().unwrap();

    let index = Index::open(workspace.path("pivot.index")).unwrap();
    workspace.write("pivot.index", "");
    let error = index.dump(&DumpOptions::default(), Vec::new()).unwrap_err();
    assert!(error.to_string().contains("changed while it was open"), "{error}");
}

#[cfg(unix)]
#[test]
fn a_name_cannot_steer_the_terminal() {
    let (workspace, name) = (Workspace::with_sample(), "\u{1b}[2J\u{9b}.index");
    workspace.fail(&["info", "-i", name], &[r"\u001b[2J\u009b.index"]);
    workspace.write(name, workspace.read("pivot.index"));
    assert!(workspace.succeed(&["info", "-i", name]).stdout.contains(r"\u001b[2J\u009b.index"));
}

#[cfg(unix)]
#[test]
fn a_batch_whose_index_is_overwritten_in_place_ends_in_an_error() {
    use std::io::{BufRead, BufReader, Write};

    let workspace = Workspace::with_sample();
    let mut batch =
        workspace.command(&["query", "--batch", "-", "--format", "json"]).spawn().unwrap();
    writeln!(batch.stdin.as_mut().unwrap(), "under control").unwrap();
    let answer = BufReader::new(batch.stdout.as_mut().unwrap()).lines().next();
    assert!(answer.unwrap().unwrap().contains("in check"));

    workspace.write("pivot.index", "shorter");
    writeln!(batch.stdin.as_mut().unwrap(), "buy").unwrap();
    let output = batch.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("changed while it was open"));
}
