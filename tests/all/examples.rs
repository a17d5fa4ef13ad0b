//! Example sentences and senses.

use std::fs;

use itertools::Itertools;
use pivot::{Example, Index, Paraphrase, QueryOptions};

use crate::common::{Workspace, fixture};
use crate::town;

fn paraphrases(workspace: &Workspace, arguments: &[&str]) -> Vec<Paraphrase> {
    let answer = workspace.succeed(&[&["query", "--format", "json"], arguments].concat());
    serde_json::from_value(answer.objects()[0]["paraphrases"].take()).unwrap()
}

fn marked(example: &Example) -> [&str; 2] {
    [&example.text[example.span.clone()], &example.translation[example.translation_span.clone()]]
}

#[test]
fn every_answer_of_the_sample_has_examples_that_are_lines_of_its_files() {
    let workspace = Workspace::with_sample();
    let index = Index::open(workspace.path("pivot.index")).unwrap();
    let lines = |code| fs::read_to_string(fixture(&format!("sample/sample.{code}"))).unwrap();
    let texts = ["en", "de", "fr"].map(lines);
    let [en, de, fr] = texts.each_ref().map(|text| text.lines().collect_vec());
    let key = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut options = pivot::EntryOptions::default();
    options.query = QueryOptions { examples: 2, top: 3, all: true, ..options.query };

    let mut checked = 0;
    for entry in index.entries(&options).unwrap().take(400).map(Result::unwrap) {
        for Paraphrase { text, examples, phrase_examples, .. } in &entry.paraphrases {
            let pivots = |all: &[Example]| all.iter().map(|it| it.pivot.clone()).collect_vec();
            assert!((1..=2).contains(&examples.len()), "{} {text}", entry.phrase);
            assert!(!phrase_examples.is_empty());
            assert!(pivots(phrase_examples).iter().all(|it| pivots(examples).contains(it)));
            for (phrase, examples) in [(text, examples), (&entry.phrase, phrase_examples)] {
                for example in examples {
                    let at = example.line as usize - 1;
                    let translation = if example.language == "de" { de[at] } else { fr[at] };
                    assert_eq!([&*example.text, &example.translation], [en[at], translation]);
                    assert_eq!(marked(example).map(key), [key(phrase), key(&example.pivot)]);
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 800);
}

#[test]
fn a_catalogue_s_examples_have_their_markup_file_line_and_context() {
    let entries = [("menu", "_Delete", "_Löschen"), ("", "<b>Re_move</b>", "<b>Löschen</b>")];
    let entry = |(context, id, text): (&str, _, _)| {
        let context =
            if context.is_empty() { "#".into() } else { format!("msgctxt \"{context}\"") };
        format!("{context}\nmsgid \"{id}\"\nmsgstr \"{text}\"\n")
    };
    let workspace = Workspace::new();
    for (folder, threads) in [("here", "1"), ("there/below", "3")] {
        workspace.write(&format!("{folder}/de/app.po"), entries.map(entry).join("\n"));
        let index = format!("{threads}.index");
        workspace.succeed(&[
            "build",
            "--src",
            "en",
            "--examples",
            "--threads",
            threads,
            "-i",
            &index,
            folder,
        ]);
    }
    assert!(workspace.read("1.index") == workspace.read("3.index"));

    let remove =
        &paraphrases(&workspace, &["-i", "1.index", "--all", "--examples", "5", "delete"])[0];
    let menu = remove.phrase_examples.iter().find(|it| it.key.is_some()).unwrap();
    assert_eq!(
        (&*menu.text, &*menu.file, menu.key.as_deref()),
        ("_Delete", "de/app.po", Some("menu"))
    );
    assert_eq!(menu.line, 1);
    let tagged = remove.examples.iter().find(|it| it.text == "<b>Re_move</b>").unwrap();
    assert_eq!(marked(tagged), ["Re_move", "Löschen"]);
}

#[test]
fn examples_are_kept_only_if_asked_for() {
    let workspace = town::build(&[]);
    workspace
        .fail(&["query", "bank", "--examples", "1"], &["no example", "pivot build", "--examples"]);
    workspace.fail(&["query", "bank", "--examples", "101"], &["--examples", "100"]);
}

#[test]
fn senses_follow_the_shared_pivots() {
    let workspace = town::build(&["--examples"]);
    let answer = paraphrases(&workspace, &["bank", "--senses", "--all"]);
    let sense = |text| answer.iter().find(|it| it.text == text).unwrap().sense.clone().unwrap();
    assert_ne!(sense("shore").number, sense("lender").number);
    for text in ["shore", "lender"] {
        assert_eq!(sense(text).pivots[0].text, town::translate(text));
    }

    let via = town::translate("shore");
    let table =
        workspace.succeed(&["query", "bank", "--senses", "--examples", "1", "--via", &via]).stdout;
    for part in
        [&format!("sense 1: xx:{via}"), "[[bank]]", "[[shore]]", &format!("[[{via}]]"), "town.en:"]
    {
        assert!(table.contains(part), "no {part} in {table}");
    }
    assert!(!table.contains("lender"), "{table}");
    let rows = workspace.succeed(&["query", "bank", "--examples", "1", "--format", "tsv"]).stdout;
    assert!(rows.lines().all(|row| row.split('\t').count() == 4));
}
