//! `pivot fetch`, against a server of the test's own on the loopback interface.

use std::fs;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use crate::common::{Outcome, Workspace};
use itertools::Itertools;
use serde_json::json;

/// Answers a request for a file, given the number of earlier ones and the start of any range.
type Files = fn(usize, Option<usize>) -> Vec<u8>;

/// The corpus' language pairs, as OPUS would list them.
const PAIRS: [[&str; 2]; 5] =
    [["de", "en"], ["en", "pt_br"], ["cmn", "en"], ["en", "es_AR"], ["en", "es_MX"]];

/// An OPUS with one corpus, `TinyTalks`.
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

    fn command(&self, workspace: &Workspace, corpus: &str, pivots: &str) -> Command {
        let flags = ["--src", "en", "--pivot", pivots, "--api", &self.api, "--timeout", "2"];
        let mut command = workspace.command(&["fetch", corpus]);
        // With no environment there is no proxy, so nothing leaves this machine.
        command.args(flags).env_clear();
        command
    }

    fn fetch(&self, workspace: &Workspace, corpus: &str, pivots: &str) -> Outcome {
        let output = self.command(workspace, corpus, pivots).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    fn downloads(&self) -> Vec<Option<usize>> {
        self.downloads.lock().unwrap().clone()
    }
}

/// Compares names and codes exactly, as OPUS does.
fn catalogue(request: &str, root: &str, version: &str) -> Vec<u8> {
    let parameter = |name: &str| {
        request.split([' ', '?', '&']).find_map(|pair| pair.strip_prefix(&format!("{name}=")))
    };
    let (corpus, source) = (parameter("corpus"), parameter("source"));
    if corpus.is_none() && source == Some("cy") {
        return response("503 Service Unavailable", b"");
    }
    let pairs = PAIRS.iter().filter(|_| corpus.is_none_or(|name| name == "TinyTalks"));
    let answer = if parameter("corpora").is_some() {
        json!({"corpora": ["Books", "TinyTalks"]})
    } else if parameter("languages").is_some() {
        let codes = pairs.filter(|pair| source.is_none_or(|code| pair.contains(&code))).flatten();
        json!({"languages": codes.filter(|&&code| Some(code) != source).unique().collect_vec()})
    } else {
        let listing = |source, target, pairs| {
            json!({"corpus": "TinyTalks", "version": version, "source": source, "target": target,
                   "url": format!("{root}/{source}-{target}.txt.zip"), "size": 38 << 20,
                   "alignment_pairs": pairs})
        };
        let asked = pairs.filter(|pair| pair.map(Some) == [source, parameter("target")]);
        let rows = asked.flat_map(|&[a, b]| [listing(a, "", json!("")), listing(a, b, json!(2))]);
        json!({"corpora": rows.collect_vec()})
    };
    response("200 OK", answer.to_string().as_bytes())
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
    piece(None, zip().len() - 100)
}

/// The file from `start` on.
fn rest(start: Option<usize>) -> Vec<u8> {
    let (zip, Some(start)) = (zip(), start) else { return whole(0, None) };
    if start >= zip.len() {
        return response("416 Range Not Satisfiable", b"");
    }
    let range = format!("Content-Range: bytes {start}-{}/{}", zip.len() - 1, zip.len());
    response(&format!("206 Partial Content\r\n{range}"), &zip[start..])
}

/// Promises the file from `start` on, and hangs up after `len` bytes.
fn piece(start: Option<usize>, len: usize) -> Vec<u8> {
    let mut answer = rest(start);
    answer.truncate(answer.len() - (zip().len() - start.unwrap_or(0)).saturating_sub(len));
    answer
}

const PART: &str = "corpus/.TinyTalks-v1.de-en.zip.part";
const SAVED: &str = "corpus/TinyTalks-v1.de-en.zip";

#[test]
fn a_corpus_named_in_any_case_is_downloaded_once() {
    let (workspace, server) = (Workspace::new(), Server::start("v1", whole));
    let outcome = server.fetch(&workspace, "tinytalks", "de");
    assert_eq!(outcome.stdout.trim_end(), SAVED, "{}", outcome.stderr);
    assert!(outcome.stderr.starts_with(&format!("To download: {SAVED} (40.8 GB)")));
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
        _ => rest(start),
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
    let outcome = server.fetch(&workspace, "TinyTalks", "es");
    assert!(outcome.stderr.ends_with("pairs en with es_AR, es_MX\n"), "{}", outcome.stderr);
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

#[test]
fn a_language_is_found_under_the_code_that_the_corpus_uses() {
    let (workspace, server) = (Workspace::new(), Server::start("v1", whole));
    let outcome = server.fetch(&workspace, "tinytalks", "pt-BR,zh,deu");
    let expected =
        ["en-pt_br", "cmn-en", "de-en"].map(|it| format!("corpus/TinyTalks-v1.{it}.zip"));
    assert_eq!(outcome.stdout.lines().collect_vec(), expected, "{}", outcome.stderr);
}

#[test]
fn a_server_that_is_down_is_not_taken_for_a_missing_corpus() {
    let stderr = Server::start("v1", whole).fetch(&Workspace::new(), "tinytalks", "cy").stderr;
    assert!(stderr.contains("503") && !stderr.contains("no corpus"), "{stderr}");
}

#[test]
fn attempts_that_get_further_are_not_counted() {
    let (workspace, server) = (Workspace::new(), Server::start("v1", |_, start| piece(start, 20)));
    assert_eq!(server.fetch(&workspace, "TinyTalks", "de").status, Some(0));
    assert!(server.downloads().len() > 10 && workspace.read(SAVED) == zip());

    let server = Server::start("v1", |_, _| cut_short());
    assert_eq!(server.fetch(&Workspace::new(), "TinyTalks", "de").status, Some(2));
    assert_eq!(server.downloads().len(), 6);
}

#[test]
fn an_answer_that_ends_early_without_an_error_is_resumed() {
    let server = Server::start("v1", |_, start| {
        let (zip, Some(start)) = (zip(), start) else {
            return [b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n", &zip()[..50]].concat();
        };
        let end = zip.len().min(start + 200);
        let range = format!("Content-Range: bytes {start}-{}/{}", end - 1, zip.len());
        response(&format!("206 Partial Content\r\n{range}"), &zip[start..end])
    });
    let workspace = Workspace::new();
    assert_eq!(server.fetch(&workspace, "TinyTalks", "de").status, Some(0));
    assert!(
        server.downloads()[..3] == [None, Some(50), Some(250)] && workspace.read(SAVED) == zip()
    );
}

#[test]
fn the_next_run_resumes_and_a_login_page_costs_nothing() {
    let server = Server::start("v1", |earlier, start| match earlier {
        0 => piece(start, 200),
        1 => response("200 OK", b"<html>Please log in</html>"),
        2 => response("403 Forbidden", b""),
        _ => rest(start),
    });
    let workspace = Workspace::new();
    let stderr = server.fetch(&workspace, "TinyTalks", "de").stderr;
    assert!(stderr.contains(PART) && !workspace.path(SAVED).exists(), "{stderr}");

    assert!(server.fetch(&workspace, "TinyTalks", "de").stderr.contains("resuming after 200 B"));
    assert_eq!(server.downloads(), [None, Some(200), Some(200), Some(200)]);
    assert!(workspace.read(SAVED) == zip() && !workspace.path(PART).exists());
}

#[test]
fn a_part_is_used_only_if_it_makes_a_whole_zip() {
    let len = zip().len();
    for (part, requests) in [
        (zip(), vec![Some(len)]),
        (vec![7; 100], vec![Some(100), None]),
        (vec![7; 2 * len], vec![Some(2 * len), None]),
    ] {
        let (workspace, server) = (Workspace::new(), Server::start("v1", |_, start| rest(start)));
        workspace.write(PART, part);
        server.fetch(&workspace, "TinyTalks", "de");
        assert_eq!((server.downloads(), workspace.read(SAVED)), (requests, zip()));
    }
}

#[test]
fn two_fetches_of_one_file_take_turns() {
    let (workspace, server) = (Workspace::new(), Server::start("v1", whole));
    workspace.write(PART, zip());
    let first = fs::File::open(workspace.path(PART)).unwrap();
    first.lock().unwrap();
    let mut second = server.command(&workspace, "TinyTalks", "de").spawn().unwrap();
    BufReader::new(second.stderr.as_mut().unwrap()).lines().next();
    fs::rename(workspace.path(PART), workspace.path(SAVED)).unwrap();
    drop(first);
    assert!(second.wait().unwrap().success() && server.downloads().is_empty());
    assert!(workspace.read(SAVED) == zip() && !workspace.path(PART).exists());
}

#[test]
fn a_short_pause_is_waited_out_and_a_long_one_is_reported() {
    let server = Server::start("v1", |earlier, start| match earlier {
        0 => response("429 Too Many Requests\r\nRetry-After: 1", b""),
        _ => rest(start),
    });
    let outcome = server.fetch(&Workspace::new(), "TinyTalks", "de");
    assert!(outcome.status == Some(0) && outcome.stderr.contains("Waiting 1 s"), "{outcome:?}");

    let in_an_hour: Files = |_, _| {
        let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        response(&format!("503 Service Unavailable\r\nRetry-After: {date}"), b"")
    };
    assert_refused(in_an_hour, "in 60 minutes", 1);
}

/// Serves one SOCKS 5 client, which must ask for an IPv4 address, and joins it to the local port.
fn relay(mut client: TcpStream) -> io::Result<u64> {
    let (mut greeting, mut request) = ([0; 2], [0; 10]);
    client.read_exact(&mut greeting)?;
    client.read_exact(&mut vec![0; greeting[1].into()])?;
    client.write_all(&[5, 0])?;
    client.read_exact(&mut request)?;
    let mut server =
        TcpStream::connect(("127.0.0.1", u16::from_be_bytes([request[8], request[9]])))?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
    std::thread::spawn(move || io::copy(&mut from, &mut to));
    io::copy(&mut server, &mut client)
}

#[test]
fn a_socks_proxy_in_the_environment_is_used() {
    let (workspace, server) = (Workspace::new(), Server::start("v1", whole));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = format!("socks5://{}", listener.local_addr().unwrap());
    let relayed = std::thread::spawn(move || {
        listener.incoming().take(2).map(|client| relay(client?)).sum::<io::Result<u64>>()
    });
    let output = server.command(&workspace, "TinyTalks", "de").env("ALL_PROXY", proxy).output();
    assert!(output.unwrap().status.success());
    assert!(relayed.join().unwrap().unwrap() > zip().len() as u64);
}
