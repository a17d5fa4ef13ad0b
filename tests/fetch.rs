//! `pivot fetch`, against a server of the test's own on the loopback interface.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use common::{Outcome, Workspace};
use serde_json::json;

/// Answers a request for a file, given the number of earlier ones and the start of any range.
type Files = fn(usize, Option<usize>) -> Vec<u8>;

/// An OPUS with one corpus, `TinyTalks`, in German and English.
struct Server {
    api: String,
    downloads: Arc<Mutex<Vec<Option<usize>>>>,
}

impl Server {
    fn start(version: &'static str, files: Files) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let root = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { api: format!("{root}/opusapi/"), downloads: Arc::default() };
        let downloads = Arc::clone(&server.downloads);
        std::thread::spawn(move || {
            let mut kept_waiting = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let answer = if request[0].contains("/opusapi/") {
                    catalogue(&request[0], &root, version)
                } else {
                    let range = request.iter().find_map(|line| line.strip_prefix("range: bytes="));
                    let start = range.map(|range| range.trim_end_matches('-').parse().unwrap());
                    let mut downloads = downloads.lock().unwrap();
                    downloads.push(start);
                    files(downloads.len() - 1, start)
                };
                let _ = stream.write_all(&answer);
                kept_waiting.extend(answer.is_empty().then_some(stream));
            }
        });
        server
    }

    fn fetch(&self, workspace: &Workspace, corpus: &str, pivots: &str) -> Outcome {
        let flags = ["--src", "en", "--pivot", pivots, "--api", &self.api, "--timeout", "2"];
        let mut command = workspace.command(&["fetch", corpus]);
        // With no environment there is no proxy, so nothing leaves this machine.
        let output = command.args(flags).env_clear().output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    fn downloads(&self) -> Vec<Option<usize>> {
        self.downloads.lock().unwrap().clone()
    }
}

fn catalogue(request: &str, root: &str, version: &str) -> Vec<u8> {
    let listing = |target, pairs| {
        json!({"corpus": "TinyTalks", "version": version, "source": "de", "target": target,
               "url": format!("{root}/de-{target}.txt.zip"), "size": 1, "alignment_pairs": pairs})
    };
    let is_known = (request.contains("corpus=TinyTalks&") || !request.contains("corpus="))
        && request.contains("source=de&target=en&preprocessing=moses&version=latest");
    let corpora =
        if is_known { vec![listing("", json!("")), listing("en", json!(2))] } else { vec![] };
    response("200 OK", json!({ "corpora": corpora }).to_string().as_bytes())
}

fn response(status: &str, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

fn zip() -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("README", "A tiny corpus.\n"),
        ("TinyTalks.de-en.de", "das Haus ist groß\ndas Haus ist groß .\n"),
        ("TinyTalks.de-en.en", "the house is big\nthe house is large .\n"),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn whole(_: usize, _: Option<usize>) -> Vec<u8> {
    response("200 OK", &zip())
}

/// Promises the whole file and hangs up 100 bytes early.
fn cut_short() -> Vec<u8> {
    let mut answer = whole(0, None);
    answer.truncate(answer.len() - 100);
    answer
}

const SAVED: &str = "corpus/TinyTalks-v1.de-en.zip";

#[test]
fn a_corpus_named_in_any_case_is_downloaded_once() {
    let (workspace, server) = (Workspace::new(), Server::start("v1", whole));
    let outcome = server.fetch(&workspace, "tinytalks", "de");
    assert_eq!(outcome.stdout.trim_end(), SAVED, "{}", outcome.stderr);
    assert!(outcome.stderr.contains("2 pairs"), "{}", outcome.stderr);
    assert_eq!(workspace.read(SAVED), zip());

    assert!(server.fetch(&workspace, "TINYTALKS", "de").stderr.contains("Kept"));
    assert_eq!(server.downloads(), [None]);
}

#[test]
fn a_build_reads_what_was_fetched() {
    let (workspace, server) = (Workspace::new(), Server::start("v1", whole));
    server.fetch(&workspace, "TinyTalks", "de");
    let summary = workspace.succeed(&["build", "--src", "en", "--pivot", "de"]).stderr;
    assert!(summary.contains("TinyTalks.de-en"), "{summary}");
}

#[test]
fn a_failed_transfer_resumes_where_it_stopped() {
    let server = Server::start("v1", |earlier, start| match (earlier, start) {
        (0, _) => response("503 Service Unavailable", b""),
        (_, None) => cut_short(),
        (_, Some(start)) => response("206 Partial Content", &zip()[start..]),
    });
    let workspace = Workspace::new();
    assert_eq!(server.fetch(&workspace, "TinyTalks", "de").status, Some(0));
    assert_eq!(server.downloads(), [None, None, Some(zip().len() - 100)]);
    assert_eq!(workspace.read(SAVED), zip());
}

#[test]
fn a_server_that_stalls_or_cannot_resume_is_asked_afresh() {
    let server = Server::start("v1", |earlier, _| match earlier {
        0 => Vec::new(),
        1 => cut_short(),
        _ => whole(0, None),
    });
    let workspace = Workspace::new();
    assert_eq!(server.fetch(&workspace, "TinyTalks", "de").status, Some(0));
    assert_eq!(workspace.read(SAVED), zip());
}

fn assert_refused(files: Files, cause: &str, attempts: usize) {
    let (workspace, server) = (Workspace::new(), Server::start("v1", files));
    let outcome = server.fetch(&workspace, "TinyTalks", "de");
    assert_eq!(outcome.status, Some(2));
    assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    assert_eq!(server.downloads().len(), attempts);
    assert_eq!(fs::read_dir(workspace.path("corpus")).unwrap().count(), 0);
}

#[test]
fn what_is_no_whole_zip_leaves_no_file() {
    assert_refused(|_, _| response("200 OK", b"<html>Please log in</html>"), "not a whole zip", 5);
}

#[test]
fn a_missing_file_is_asked_for_once() {
    assert_refused(|_, _| response("404 Not Found", b""), "404", 1);
}

#[test]
fn nothing_is_downloaded_unless_every_language_exists() {
    let (workspace, server) = (Workspace::new(), Server::start("v1", whole));
    let outcome = server.fetch(&workspace, "TinyTalks", "de,fr");
    assert!(outcome.stderr.contains("for en and fr"), "{}", outcome.stderr);
    let outcome = server.fetch(&workspace, "TinyTales", "de");
    assert!(outcome.stderr.contains("it has TinyTalks"), "{}", outcome.stderr);
    assert_eq!((outcome.status, server.downloads(), workspace.files()), (Some(2), vec![], vec![]));
}

#[test]
fn a_name_from_the_server_stays_in_the_folder() {
    let (workspace, server) = (Workspace::new(), Server::start("/../../out", whole));
    let outcome = server.fetch(&workspace, "TinyTalks", "de");
    assert_eq!(outcome.stdout.trim_end(), "corpus/TinyTalks-_.._.._out.de-en.zip");
    assert_eq!(workspace.files(), ["corpus"]);
}
