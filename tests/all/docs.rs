//! The manual and `--help` are true: their commands run as they are written.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::process::Command;

use crate::common::{Workspace, fixture};
use itertools::Itertools;

/// Puts the binary under test in the place of `pivot`, and a local server in that of OPUS.
const PRELUDE: &str = r#"set -o pipefail
pivot() { if [ "$1" = fetch ]; then shift; set -- fetch --api "$API" "$@"; fi; "$PIVOT" "$@"; }"#;

/// A block that begins within so many lines is on the README's first screen.
const FIRST_SCREEN: usize = 40;

fn page(path: &str) -> std::io::Result<String> {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR")))
}

fn sample(language: &str) -> String {
    fs::read_to_string(fixture(&format!("sample/sample.{language}"))).unwrap()
}

/// The lines that call `pivot`, in the `sh` blocks that begin within `lines` lines.
fn commands(page: &str, lines: usize) -> Vec<String> {
    let (mut commands, mut in_block) = (Vec::new(), false);
    for (at, line) in page.replace("\\\n", "").lines().enumerate() {
        if let Some(language) = line.trim().strip_prefix("```") {
            in_block = language == "sh" && at < lines;
        } else if in_block && line.split('|').any(|part| part.trim().starts_with("pivot ")) {
            commands.push(line.to_owned());
        }
    }
    commands
}

/// Runs commands that must all succeed, and returns what they print.
#[track_caller]
fn run(workspace: &Workspace, commands: &[String]) -> String {
    assert!(!commands.is_empty());
    let api = serve_sample();
    let run_one = |line: &String| {
        // With no environment there is no proxy, so nothing leaves this machine.
        let output = Command::new("bash")
            .args(["-c", &format!("{PRELUDE}\n{line}")])
            .current_dir(workspace.root())
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("PIVOT", env!("CARGO_BIN_EXE_pivot")), ("API", &api)])
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    commands.iter().map(run_one).collect()
}

#[track_caller]
fn follow(workspace: &Workspace, name: &str) -> String {
    run(workspace, &commands(&page(&format!("docs/howto/{name}.md")).unwrap(), usize::MAX))
}

/// Starts an OPUS on the loopback interface whose Europarl is the sample, and returns its API.
fn serve_sample() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let root = format!("http://{}", listener.local_addr().unwrap());
    let api = format!("{root}/opusapi/");
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = &lines.take_while(|line| !line.is_empty()).collect_vec()[0];
            let is_french = request.contains("target=fr") || request.contains("en-fr");
            let [source, target] = if is_french { ["en", "fr"] } else { ["de", "en"] };
            let body = if request.contains("/opusapi/") {
                let listing = serde_json::json!({"corpora": [{
                    "corpus": "Europarl", "version": "v8", "source": source, "target": target,
                    "url": format!("{root}/{source}-{target}.txt.zip"), "size": 1, "alignment_pairs": 600,
                }]});
                listing.to_string().into_bytes()
            } else {
                zipped_sample([source, target])
            };
            let length = body.len();
            let head =
                format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
            let _ = stream.write_all(&[head.into_bytes(), body].concat());
        }
    });
    api
}

fn zipped_sample(languages: [&str; 2]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for language in languages {
        let name = format!("Europarl.{}.{language}", languages.join("-"));
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(sample(language).as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workspace with the sample in `corpus/`, as if the user had put it there.
fn with_corpus() -> Workspace {
    let workspace = Workspace::new();
    for language in ["en", "de", "fr"] {
        workspace.write(&format!("corpus/news.{language}"), sample(language));
    }
    workspace
}

/// An `A3.final` file in which each word of `annotated` lists its positions in `plain`.
fn giza(workspace: &Workspace, annotated: &str, plain: &str) -> String {
    let links = workspace.succeed(&["align", annotated, plain]).stdout;
    let [annotated, plain] =
        [annotated, plain].map(|it| String::from_utf8(workspace.read(it)).unwrap());
    let record = |(annotated, plain, links): (&str, &str, &str)| {
        let words = annotated.split_ascii_whitespace().enumerate().map(|(at, word)| {
            let linked = links.split(' ').filter_map(|link| link.strip_prefix(&format!("{at}-")));
            format!(
                "{word} ({{ {} }})",
                linked.map(|to| to.parse::<usize>().unwrap() + 1).join(" ")
            )
        });
        format!("# Sentence pair\n{plain}\nNULL ({{ }}) {}\n", words.format(" "))
    };
    itertools::izip!(annotated.lines(), plain.lines(), links.lines()).map(record).collect()
}

#[test]
fn the_first_screen_of_the_readme_runs_in_an_empty_folder() {
    let readme = page("README.md").unwrap();
    assert!(run(&Workspace::new(), &commands(&readme, FIRST_SCREEN)).contains("in check"));
}

#[test]
fn your_own_corpus() {
    let workspace = with_corpus();
    let [en, de] = ["en", "de"].map(sample);
    let units = en.lines().zip(de.lines()).map(|(en, de)| {
        format!("<tu><tuv lang='en'><seg>{en}</seg></tuv><tuv lang='de'><seg>{de}</seg></tuv></tu>")
    });
    workspace.write("memory.tmx", format!("<tmx><body>{}</body></tmx>", units.format("\n")));
    workspace.write("po/app.fr.po", "msgid \"Save the file\"\nmsgstr \"Enregistrer le fichier\"\n");
    workspace.write("english.txt", en);
    workspace.write("german.txt", de);
    assert!(follow(&workspace, "own-corpus").contains("in check"));
}

#[test]
fn software_catalogues() {
    let workspace = Workspace::new();
    for (language, texts) in [
        ("de", ["Löschen", "Löschen", "Entfernen..."]),
        ("fr", ["Supprimer", "Supprimer", "Supprimer..."]),
    ] {
        let entries = ["Delete", "Remove", "Remove..."].iter().zip(texts);
        let mut entries = entries.map(|(id, text)| format!("msgid \"{id}\"\nmsgstr \"{text}\"\n"));
        workspace.write(&format!("locale/{language}/LC_MESSAGES/app.po"), entries.join("\n"));
    }
    assert!(follow(&workspace, "localisation").to_lowercase().contains("entfernen"));
}

#[test]
fn downloading_from_opus() {
    let printed = run(&Workspace::new(), &commands(&page("docs/fetch.md").unwrap(), usize::MAX));
    assert_eq!(printed, "corpus/Europarl-v8.de-en.zip\ncorpus/Europarl-v8.en-fr.zip\n");
}

#[test]
fn coming_from_moses() {
    let workspace = Workspace::new();
    let [fr, en] = ["corpus/clean.fr", "corpus/clean.en"];
    for (path, language) in [(fr, "fr"), (en, "en")] {
        workspace.write(path, sample(language).to_lowercase().replace('.', " ."));
    }
    let links = workspace.succeed(&["align", fr, en]).stdout;
    workspace.write("model/aligned.grow-diag-final-and", links);
    workspace.write("giza.fr-en/fr-en.A3.final.gz", giza(&workspace, en, fr));
    workspace.write("giza.en-fr/en-fr.A3.final.gz", giza(&workspace, fr, en));
    for (path, name) in [("model/phrase-table.gz", "phrase-table"), ("lm/en.arpa.gz", "en.arpa")] {
        workspace.write(path, fs::read(fixture(&format!("howto/{name}"))).unwrap());
    }
    assert!(follow(&workspace, "moses").contains("in check"));
}

#[test]
fn synonyms_for_a_search_engine() {
    let workspace = with_corpus();
    workspace.write("terms.txt", "car\ndoctor\nshop\nfilm\nbuy\nunder control\n");
    workspace.write("stopwords.txt", "a\nan\nin\nof\nthe\n");
    follow(&workspace, "search-synonyms");
    let rules = String::from_utf8(workspace.read("synonyms.txt")).unwrap();
    assert!(rules.contains(" => ") && !rules.contains("in check"), "{rules}");
}

#[test]
fn data_augmentation() {
    let workspace = with_corpus();
    workspace.write("train.txt", "We bought a big car.\nThe situation is under control.\n");
    workspace.write("keep.txt", "car\n");
    workspace.write("train.csv", "text,label\nWe bought a big car.,big\n");
    follow(&workspace, "augmentation");
    let lines = |name| String::from_utf8(workspace.read(name)).unwrap().lines().count();
    assert_eq!([lines("train.new.txt"), lines("edits.jsonl")], [2, 2]);
    assert!(lines("nlpaug.txt") > 0);
}

#[test]
fn every_command_has_examples_in_its_help() {
    let workspace = Workspace::new();
    let help = workspace.succeed(&["--help"]).stdout;
    assert!(help.contains("Examples:"));
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = names.filter(|&name| !["", "help"].contains(&name)).collect_vec();
    assert!(names.contains(&"completions"), "{help}");
    for name in names {
        let help = workspace.succeed(&[name, "--help"]).stdout;
        let (_, examples) = help.split_once("Examples:").expect(name);
        assert!(examples.contains(&format!("pivot {name} ")), "{help}");
    }
}

#[test]
fn completions_know_the_flags_in_every_shell() {
    let workspace = Workspace::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(workspace.succeed(&["completions", shell]).stdout.contains("max-phrase-len"));
    }
    let completed = "eval \"$(pivot completions bash)\"; COMP_WORDS=(pivot que); COMP_CWORD=1; \
                     _pivot pivot que pivot; echo $COMPREPLY";
    assert_eq!(run(&workspace, &[completed.into()]), "query\n");
}
