//! `pivot serve`, as a client on the loopback interface sees it. `tests/page` drives the page.
#![cfg(feature = "serve")]

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Workspace, fixture};

/// As [`Workspace::with_sample`], but all tests share one build.
fn with_sample() -> Workspace {
    static INDEX: LazyLock<Vec<u8>> =
        LazyLock::new(|| Workspace::with_sample().read("pivot.index"));
    let workspace = Workspace::new();
    workspace.write("pivot.index", &*INDEX);
    workspace
}

/// The command, serving the index of a workspace on a free port.
struct Server {
    process: Child,
    host: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(workspace: &Workspace, flags: &[&str]) -> Self {
        let mut process = workspace.command(&["serve", "--port", "0"]).args(flags).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let port = url.strip_prefix("http://127.0.0.1:").and_then(|it| it.strip_suffix("/\n"));
        Self { process, host: format!("127.0.0.1:{}", port.expect(&url)) }
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> Reply {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let last = format!("Content-Length: {}\r\nConnection: close", body.len());
        let request = format!("{request} HTTP/1.1\r\n{headers}\r\n{last}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &format!("Host: {}", self.host), "")
    }

    fn post(&self, path: &str, body: Value) -> Reply {
        self.send(&format!("POST {path}"), &format!("Host: {}", self.host), &body.to_string())
    }

    /// The first paraphrase of `phrase`, or null.
    #[track_caller]
    fn best(&self, phrase: &str) -> Value {
        self.get(&format!("/api/query?phrase={phrase}")).json()["paraphrases"][0]["text"].clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Reply {
    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, status: u16, words: &str) {
        assert_eq!(self.status, status, "{}", self.body);
        assert!(self.head.contains("content-type: application/json"), "{}", self.head);
        let failure: Value = serde_json::from_str(&self.body).unwrap();
        assert!(failure["error"].as_str().unwrap().contains(words), "no {words:?} in {failure}");
    }
}

#[test]
fn a_query_is_answered_with_the_bytes_of_the_command() {
    let workspace = with_sample();
    let server = Server::start(&workspace, &[]);
    let cases: [(&str, &[&str]); 10] = [
        ("Under+%20control", &["Under  control"]),
        ("%3Cb%3E%22%C3%A9", &["<b>\"é"]),
        ("", &[""]),
        ("quickly&top=1", &["quickly", "--top", "1"]),
        ("bank&explain&senses=1&examples=2", &["bank", "--explain", "--senses", "--examples", "2"]),
        ("bank&context=The+bank+of+a+river", &["bank", "--context", "The bank of a river"]),
        ("buy&all=true&keep=overlaps", &["buy", "--all", "--keep", "overlaps"]),
        ("buy&rank=probability&via=de:kaufen", &["buy", "--rank=probability", "--via=de:kaufen"]),
        ("help&pivot=de,fr&combine=mean", &["help", "--pivot", "de,fr", "--combine", "mean"]),
        ("help&min_score=0.01&explain=false", &["help", "--min-score", "0.01"]),
    ];
    // The second round gets searchers that have been used.
    for (params, arguments) in cases.iter().cycle().take(2 * cases.len()) {
        let expected = workspace.run(&[&["query", "--format", "json"], *arguments].concat()).stdout;
        assert_eq!(server.get(&format!("/api/query?phrase={params}")).body, expected, "{params}");
    }
    assert_eq!(workspace.files(), ["pivot.index"]);
}

#[test]
fn the_other_routes_answer() {
    let workspace = with_sample();
    let server = Server::start(&workspace, &[]);
    let info = server.get("/api/info").json();
    assert_eq!([&info["has_pivots"], &info["has_examples"]], [true, true]);
    assert_eq!([&info["name"], &info["manifest"]["language"]], ["pivot.index", "en"]);
    let phrases = server.get("/api/complete?prefix=under+c&top=1").json();
    assert_eq!(phrases, json!({"phrases": ["under control"]}));

    let missing = server.get("/api/missing?phrase=under+contrl").json();
    assert_eq!(missing["reason"], json!({"unknown_word": "contrl"}));
    assert_eq!(missing["near"][0], "under control");
    server.get("/api/missing?phrase=buy").assert_fails(400, "has paraphrases");

    let ask = |spans| json!({"sentence": "Zoë wants to buy a house.", "spans": spans});
    let spans = json!([{"start": 0, "end": 4}, {"start": 14, "end": 17}]);
    let lists = server.post("/api/substitutes", ask(spans)).json()["substitutes"].take();
    assert_eq!(lists[0], json!([]));
    assert_eq!(lists[1][0]["replacement"], "purchase");
    assert_eq!(lists[1][0]["span"], json!({"start": 14, "end": 17}));
    let within_a_letter = ask(json!([{"start": 0, "end": 3}]));
    server.post("/api/substitutes", within_a_letter).assert_fails(400, "whole characters");
}

#[test]
fn refused_pairs_are_read_and_left_out_as_by_the_command() {
    let workspace = with_sample();
    let server = Server::start(&workspace, &[]);
    let text = "# A review\nPurchase\tbuy\nchildren\tkids\n";
    workspace.write("no.tsv", text);
    let rejected = server.post("/api/rejected", json!({"name": "no.tsv", "text": text})).json();
    assert_eq!(rejected, json!({"rejected": [["Purchase", "buy"], ["children", "kids"]]}));
    let bad = json!({"name": "no.tsv", "text": "a\tb\nc\n"});
    server.post("/api/rejected", bad).assert_fails(400, "no.tsv, line 2");

    let asked = json!({"phrase": "buy", "rejected": rejected["rejected"]});
    assert!(!server.post("/api/query", asked).body.contains("\"purchase\""));
    assert_eq!(server.best("buy"), "purchase");

    let terms =
        |flags: &[&str]| workspace.succeed(&[&["terms", "--format", "json"], flags].concat());
    let (all, left) = (terms(&[]).objects(), terms(&["--reject", "no.tsv"]).objects());
    assert_ne!(all, left);
    for (asked, expected) in [(&json!({}), &all), (&rejected, &left), (&rejected, &left)] {
        assert_eq!(server.post("/api/terms", asked.clone()).json(), json!({"groups": expected}));
    }

    let expected = workspace.succeed(&["dump", "--format", "solr", "--reject", "no.tsv"]).stdout;
    assert_eq!(server.post("/api/synonyms", rejected).body, expected);
    assert_ne!(server.get("/api/synonyms").body, expected);
}

#[test]
fn a_bad_request_is_refused_in_json() {
    let workspace = with_sample();
    let server = Server::start(&workspace, &[]);
    let long = "a".repeat(4001);
    for (path, status, words) in [
        ("/api/query", 400, "missing field `phrase`"),
        ("/api/query?phrase=a&tpo=3", 400, "unknown field `tpo`"),
        ("/api/query?phrase=a&top=-1", 400, "top"),
        ("/api/query?phrase=a&top=0", 400, "`top` is 0"),
        ("/api/query?phrase=a&top=1001", 400, "the limit is 1000"),
        ("/api/query?phrase=a&top=101&senses", 400, "the limit is 100"),
        ("/api/query?phrase=a&examples=11", 400, "the limit is 10"),
        ("/api/query?phrase=a&all=maybe", 400, "true or false"),
        ("/api/query?phrase=a&keep=all", 400, "inflections"),
        ("/api/query?phrase=a&pivot=xx", 400, "xx"),
        ("/api/query?phrase=buy&context=Hello", 400, "not in the sentence"),
        (&format!("/api/query?phrase={long}"), 400, "the limit is 1000"),
        (&format!("/api/query?phrase=a&context={long}"), 400, "the limit is 4000"),
        ("/api/complete?prefix=a&top=101", 400, "the limit is 100"),
        ("/api/terms?places=11", 400, "the limit is 10"),
        ("/api/substitutes", 405, "GET"),
        ("/pivot.index", 404, "nothing"),
    ] {
        server.get(path).assert_fails(status, words);
    }
    server.post("/api/query", json!(3)).assert_fails(400, "JSON");
    let spans = vec![json!({"start": 0, "end": 1}); 1001];
    server
        .post("/api/substitutes", json!({"sentence": "a", "spans": spans}))
        .assert_fails(400, "spans");
    // One byte too many, with its quotes: the server has read all when it refuses.
    server.post("/api/query", json!("a".repeat(999_999))).assert_fails(413, "1000000 bytes");
    assert_eq!(server.best("buy"), "purchase");
}

#[test]
fn only_its_own_names_and_its_own_page_are_answered() {
    let workspace = with_sample();
    let server = Server::start(&workspace, &["--allow-host", "terms.example"]);
    for request in ["GET /", "GET /api/info"] {
        let send = |headers| server.send(request, headers, "");
        send("Host: other.example").assert_fails(403, "other.example");
        send("Accept: */*").assert_fails(403, "host");
        send("Host: localhost\r\nOrigin: http://other.example").assert_fails(403, "other.example");
        send("Host: localhost:8\r\nOrigin: http://localhost:9").assert_fails(403, "localhost:9");
        for headers in [
            "Host: localhost:8",
            "Host: localhost:8\r\nOrigin: http://localhost:8",
            "Host: localhost\r\nOrigin: https://terms.example",
            "Host: terms.example\r\nOrigin: https://terms.example",
        ] {
            let Reply { status, head, .. } = send(headers);
            assert_eq!(status, 200);
            assert!(head.contains("content-security-policy: default-src 'none';"), "{head}");
        }
    }
}

#[test]
fn every_file_of_the_page_is_in_the_binary() {
    let workspace = with_sample();
    let server = Server::start(&workspace, &[]);
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/serve/page")).unwrap() {
        let file = file.unwrap();
        let path = format!("/{}", file.file_name().display()).replace("index.html", "");
        assert!(server.get(&path).body == fs::read_to_string(file.path()).unwrap(), "{path}");
    }
}

#[test]
fn stalled_clients_hold_up_no_other() {
    let workspace = with_sample();
    let server = Server::start(&workspace, &[]);
    let starts = [
        "GET /api/que",
        "POST /api/query HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ];
    let stall = |start: &&str| {
        let mut stream = TcpStream::connect(&server.host).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    };
    let _stalled = starts.iter().cycle().take(64).map(stall).collect_vec();
    std::thread::scope(|scope| {
        for (phrase, best) in [("buy", "purchase"), ("green+light", "go-ahead")].repeat(8) {
            let server = &server;
            scope.spawn(move || (0..10).for_each(|_| assert_eq!(server.best(phrase), best)));
        }
    });
}

#[test]
#[cfg(unix)]
fn a_new_index_is_picked_up_however_it_arrives() {
    let workspace = with_sample();
    let (path, english) = (workspace.path("pivot.index"), workspace.read("pivot.index"));
    let server = Server::start(&workspace, &[]);
    assert_eq!(server.best("buy"), "purchase");

    workspace.succeed(&["build", "--src", "de", "--pivot", "en,fr"]);
    assert_eq!([server.best("buy"), server.best("Laden")], [Value::Null, "Geschäft".into()]);

    // While the path has no sound index, the last one serves.
    fs::remove_file(&path).unwrap();
    assert_eq!(server.best("Laden"), "Geschäft");
    fs::write(&path, &english[..5000]).unwrap();
    assert_eq!(server.best("Laden"), "Geschäft");
    fs::write(&path, &english).unwrap();
    assert_eq!(server.best("buy"), "purchase");

    // As `cp` does it, which leaves nothing to serve until it is done.
    fs::write(&path, &english[..5000]).unwrap();
    server.get("/api/query?phrase=buy").assert_fails(503, "pivot.index");
    fs::copy(fixture("released/v1-cotrain.index"), &path).unwrap();
    assert_eq!(server.best("afraid"), "frightened");
    assert_eq!(server.get("/api/info").json()["has_pivots"], false);
    server.get("/api/query?phrase=afraid&senses").assert_fails(422, "`senses`");
}

#[test]
fn a_missing_index_or_a_port_in_use_is_a_clear_error() {
    Workspace::new().fail(&["serve", "--port", "0"], &["no such index"]);
    let workspace = with_sample();
    let server = Server::start(&workspace, &[]);
    let port = server.host.rsplit(':').next().unwrap();
    workspace.fail(&["serve", "--port", port], &[port, "in use", "--port 0"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_it_although_a_client_is_connected() {
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::{Signal, kill};

    let workspace = with_sample();
    let mut server = Server::start(&workspace, &[]);
    let _idle = TcpStream::connect(&server.host).unwrap();
    kill(nix::unistd::Pid::from_raw(server.process.id().cast_signed()), Signal::SIGINT).unwrap();
    assert_eq!(server.process.wait().unwrap().signal(), Some(Signal::SIGINT as i32));
}
