//! The passes, on a tiny model with random weights, and on real ones beside PyTorch.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use tempfile::TempDir;

use super::files::{CONFIG, TOKENIZER, WEIGHTS};
use super::hub::Hub;
use crate::model::{Blank, Model};
use crate::{Error, Progress, Stage};

#[path = "../../../tests/all/common/tiny_model.rs"]
mod tiny_model;

const WORDS: [&str; 8] = ["they", "buy", "purchase", "sell", "old", "new", "books", "mask"];

fn tiny() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    tiny_model::write(folder.path(), &WORDS);
    folder
}

fn blank<'s>(sentence: &'s str, candidate: &str) -> Blank<'s> {
    let (before, rest) = sentence.split_once("[[").unwrap();
    let (text, after) = rest.split_once("]]").unwrap();
    Blank { before, text, after, candidates: vec![candidate.into()], proposals: 3, is_primed: true }
}

#[test]
fn an_answer_depends_on_neither_its_batch_nor_the_threads() {
    let model = Model::load(tiny().path(), "en", &()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut words = || (0..random.usize(..12)).map(|_| WORDS[random.usize(..8)]).join(" ");
    let sentences = (0..24).map(|_| format!("{} [[buy]] {}", words(), words())).collect_vec();
    let ask = |(at, it): (usize, _)| Blank { is_primed: at % 3 > 0, ..blank(it, "sell books") };
    let blanks = sentences.iter().map(String::as_str).enumerate().map(ask).collect_vec();

    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let together = pool.install(|| model.fill(&blanks)).unwrap();
    assert_eq!(together, blanks.chunks(1).flat_map(|it| model.fill(it).unwrap()).collect_vec());
    assert!(!together.iter().map(|it| it.own.mean).all_equal());
}

#[test]
fn a_mask_in_a_sentence_is_text_and_spacing_does_not_count() {
    let model = Model::load(tiny().path(), "en", &()).unwrap();
    let fill = |sentence| model.fill(&[blank(sentence, "sell")]).unwrap();
    assert_eq!(fill("they [MASK] [[buy]] books."), fill(" they\t[ mask ]  [[buy]] books ."));
    assert_eq!(fill("they [[\u{200b}]]")[0].own.pieces, 1);
}

#[test]
fn a_bad_folder_is_refused_with_the_file_and_the_reason() {
    for (file, contents, reason) in [
        (CONFIG, Some(r#"{"model_type": "gpt2"}"#), "the architecture \"gpt2\" is unknown"),
        (CONFIG, Some(r#"{"model_type": "bert", "num_attention_heads": 0}"#), "at least 1"),
        (CONFIG, Some(""), "not a model's configuration"),
        (TOKENIZER, Some("{}"), "not a usable tokenizer"),
        (WEIGHTS, Some("cut short"), "not the weights"),
        (WEIGHTS, None, "no model.safetensors"),
    ] {
        let folder = tiny();
        let path = folder.path().join(file);
        contents.map_or_else(|| fs::remove_file(&path), |it| fs::write(&path, it)).unwrap();
        let error = Model::load(folder.path(), "en", &()).unwrap_err();
        let message = error.to_string();
        assert!(matches!(error, Error::Input { .. }), "{message}");
        assert!(message.contains(file) && message.contains(reason), "{message}");
    }
    assert!(matches!(Model::load("../no such folder", "en", &()), Err(Error::Request(_))));
}

/// Serves the files of `folder` as the hub's model "a/b". Returns its address and its requests.
fn serve(folder: &Path) -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, folder) = (listener.local_addr().unwrap(), folder.to_owned());
    let requests = Arc::<Mutex<Vec<String>>>::default();
    let log = requests.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = lines.take_while(|line| !line.is_empty()).join("\n");
            let path = request.split(' ').nth(1).unwrap().strip_prefix("/a/b/resolve/");
            let file = path.and_then(|it| fs::read(folder.join(it.split_once('/')?.1)).ok());
            let (status, body) = file.map_or(("404 Not Found", Vec::new()), |it| ("200 OK", it));
            let head = format!(
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\nX-Repo-Commit: {}\r\n\r\n",
                body.len(),
                "c".repeat(40)
            );
            let body = if request.starts_with("HEAD") { &[][..] } else { &body };
            log.lock().unwrap().push(request);
            let _ = stream.write_all(&[head.as_bytes(), body].concat());
        }
    });
    (format!("http://{address}"), requests)
}

fn hub(endpoint: &str, home: &Path, offline: &str) -> Hub {
    let home = home.to_str().unwrap();
    let settings = [
        ("HF_ENDPOINT", endpoint),
        ("HF_HOME", home),
        ("HF_TOKEN", "t"),
        ("HF_HUB_OFFLINE", offline),
    ];
    Hub::new(|name| settings.iter().find(|it| it.0 == name).map(|it| it.1.to_owned())).unwrap()
}

#[derive(Default)]
struct Sizes(Mutex<Vec<u64>>);

impl Progress for Sizes {
    fn stage(&self, stage: Stage, steps: Option<u64>) {
        self.0.lock().unwrap().extend(steps.filter(|_| matches!(stage, Stage::Downloading(_))));
    }
}

#[test]
fn a_model_is_downloaded_once_into_the_hubs_cache() {
    let (served, home, sizes) = (tiny(), tempfile::tempdir().unwrap(), Sizes::default());
    let (endpoint, requests) = serve(served.path());
    let offline = hub(&endpoint, home.path(), "1");
    assert!(matches!(offline.folder("a/b", &()), Err(Error::Network(_))));
    assert!(requests.lock().unwrap().is_empty());

    let hub = hub(&endpoint, home.path(), "");
    let folder = hub.folder("a/b", &sizes).unwrap();
    assert_eq!(folder, home.path().join("hub/models--a--b/snapshots").join("c".repeat(40)));
    let size = |file| served.path().join(file).metadata().unwrap().len();
    assert_eq!(*sizes.0.lock().unwrap(), [CONFIG, TOKENIZER, WEIGHTS].map(size));
    Model::load(&folder, "en", &()).unwrap();
    assert!(requests.lock().unwrap().drain(..).all(|request| request.contains("Bearer t")));

    assert_eq!(hub.folder("a/b", &()).unwrap(), folder);
    assert_eq!(offline.folder("a/b", &()).unwrap(), folder);
    assert!(requests.lock().unwrap().is_empty());
}

#[test]
fn a_cached_commit_that_lacks_files_gives_way_to_the_latest() {
    let (served, home) = (tiny(), tempfile::tempdir().unwrap());
    let refs = home.path().join("hub/models--a--b/refs");
    fs::create_dir_all(&refs).unwrap();
    fs::write(refs.join("main"), "d".repeat(40)).unwrap();
    let folder = hub(&serve(served.path()).0, home.path(), "").folder("a/b", &()).unwrap();
    assert!(folder.ends_with("c".repeat(40)));
}

#[test]
fn an_unknown_name_or_architecture_fetches_no_weights() {
    let (served, home) = (tiny(), tempfile::tempdir().unwrap());
    fs::write(served.path().join(CONFIG), r#"{"model_type": "gpt2"}"#).unwrap();
    let (endpoint, requests) = serve(served.path());
    let hub = hub(&endpoint, home.path(), "");
    assert!(matches!(hub.folder("a/other", &()), Err(Error::Network(it)) if it.contains("404")));
    assert!(matches!(hub.folder("a/b", &()), Err(Error::Input { .. })));
    assert!(requests.lock().unwrap().iter().all(|request| request.contains(CONFIG)));
}

/// Checks the rows of `pytorch.tsv` whose models are chosen.
fn compare_with_pytorch(is_chosen: fn(&str) -> bool) {
    let rows = include_str!("../../../fixtures/model/pytorch.tsv").lines().skip(1);
    let rows = rows.filter(|row| is_chosen(row)).collect_vec();
    assert!(!rows.is_empty());
    for row in rows {
        let [name, sentence, word, expected] = row.split('\t').collect_array().unwrap();
        let fillings = Model::load(name, "", &()).unwrap().fill(&[blank(sentence, word)]).unwrap();
        let found = fillings[0].candidates[0].mean;
        assert!((found - expected.parse::<f32>().unwrap()).abs() < 0.005, "{row}: {found}");
    }
}

#[test]
#[ignore = "downloads 0.6 GB"]
fn the_english_model_agrees_with_pytorch() {
    compare_with_pytorch(|row| row.contains("ModernBERT"));
}

#[test]
#[ignore = "downloads 1.8 GB"]
fn the_other_architectures_agree_with_pytorch() {
    compare_with_pytorch(|row| !row.contains("ModernBERT"));
}
