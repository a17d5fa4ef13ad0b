//! `pivot rewrite`

use std::io::{BufRead, BufReader, Write};
use std::iter::zip;

use crate::common::{Workspace, fixture};
use itertools::{Itertools, iproduct};
use serde_json::Value;

const THREE_EDITS: &str =
    "Big dogs are rare here, so we will buy milk today: they had a problem in town.";

/// A toy corpus proves little, so the tests of what is done with an edit take any.
const ANY: [&str; 2] = ["rewrite", "--all"];

fn rewrite(workspace: &Workspace, input: &str, flags: &[&str]) -> String {
    let outcome = workspace.run_with_input(&[&ANY, flags].concat(), input);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout.trim_end_matches('\n').into()
}

#[test]
fn case_spacing_and_the_article_are_kept_right() {
    let town = crate::town::build(&[]);
    for (input, expected) in [
        ("  \"Big  houses\" are rare!", "  \"Large  houses\" are rare!"),
        ("We saw a  problem in town.", "We saw an  issue in town."),
        ("An issue in town?", "A problem in town?"),
        ("WE WILL BUY MILK TODAY", "WE WILL PURCHASE MILK TODAY"),
        ("7\tWe will buy milk.", "7\tWe will purchase milk."),
    ] {
        assert_eq!(rewrite(&town, input, &[]), expected);
    }
}

#[test]
fn names_numbers_negations_code_and_protected_words_stay() {
    let town = crate::town::build(&[]);
    for input in [
        "We saw Mr Big in town.",
        "We saw twelve dogs, and they had 12 ships.",
        "We will not swim today.",
        "See http://example.org/big/problem or big@example.org, {a problem}, <big> and $buy.",
    ] {
        assert_eq!(rewrite(&town, input, &[]), input);
    }
    town.write("keep.txt", "\u{feff}A  Problem\r\n\r\n");
    let flags = ["--protect", "BIG,zebra", "--protect-file", "keep.txt"];
    assert_eq!(rewrite(&town, THREE_EDITS, &flags), THREE_EDITS.replace("buy", "purchase"));
    town.fail(&["rewrite", "--protect", "keep.txt"], &["--protect-file"]);
}

#[test]
fn json_lists_edits_that_turn_the_sentence_into_each_distinct_rewrite() {
    let town = crate::town::build(&[]);
    let sentence = format!("Café! {THREE_EDITS}");
    for (max_edits, possible) in [(1, 3..=3), (3, 4..=7)] {
        let flags = [
            "rewrite",
            "--all",
            "-n",
            "20",
            "--format",
            "json",
            "--max-edits",
            &max_edits.to_string(),
        ];
        let objects = town.run_with_input(&flags, &sentence).objects();
        let rewrites = objects[0]["paraphrases"].as_array().unwrap();
        assert!(possible.contains(&rewrites.len()));
        assert!(rewrites.iter().map(|one| one["text"].as_str()).all_unique());
        for one in rewrites {
            let (mut text, edits) =
                (sentence.chars().collect_vec(), one["edits"].as_array().unwrap());
            assert!((1..=max_edits).contains(&edits.len()));
            let product: f64 = edits.iter().map(|edit| edit["score"].as_f64().unwrap()).product();
            assert!((one["score"].as_f64().unwrap() - product).abs() < 1e-6);
            for edit in edits.iter().rev() {
                let [start, end] = ["start", "end"].map(|key| edit[key].as_u64().unwrap() as usize);
                let replaced =
                    text.splice(start..end, edit["replacement"].as_str().unwrap().chars());
                assert_eq!(replaced.collect::<String>(), edit["original"]);
            }
            assert_eq!(String::from_iter(text), one["text"]);
        }
    }
}

#[test]
fn text_loses_no_line_and_says_where_each_came_from() {
    let town = crate::town::build(&[]);
    let input = "Nothing to change.\n\nWe will buy milk.";
    assert_eq!(rewrite(&town, input, &[]), "Nothing to change.\n\nWe will purchase milk.");
    let outcome = town.run_with_input(&["rewrite", "--all", "-n", "2"], input);
    assert_eq!(outcome.stdout, "1\tNothing to change.\n2\t\n3\tWe will purchase milk.\n");
    assert!(outcome.stderr.contains("1 of 2 sentences"));

    let outcome =
        town.run_with_input(&["rewrite", "--all", "--format", "json"], b"caf\xe9\nbig dogs\n");
    assert!(outcome.objects()[0]["error"].is_string() && outcome.stderr.contains("--encoding"));
    assert_eq!(outcome.objects()[1]["paraphrases"][0]["text"], "large dogs");
}

#[test]
fn the_seed_and_the_sentence_alone_decide() {
    let town = crate::town::build(&[]);
    let lines = (0..300).map(|number| format!("{number}. {THREE_EDITS}")).collect_vec();
    let run = |lines: &[String], flags: &[&str]| {
        let rows = rewrite(&town, &lines.join("\n"), &[&["-n", "3"], flags].concat());
        rows.lines().map(|row| row.split_once('\t').unwrap().1).join("\n")
    };
    let all = run(&lines, &["--threads", "1"]);
    assert_eq!(all, run(&lines, &["--threads", "3"]));
    assert!(all.ends_with(&run(&lines[200..], &[])));
    assert_ne!(all, run(&lines, &["--seed", "1"]));
}

#[test]
fn a_line_is_answered_before_the_next_arrives() {
    let town = crate::town::build(&[]);
    let mut child = town.command(&ANY).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "We will buy milk.").unwrap();
    let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
    assert_eq!(line.unwrap().unwrap(), "We will purchase milk.");
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_sample_and_an_index_without_a_language_model_rewrite_too() {
    let sample = Workspace::with_sample();
    assert!(rewrite(&sample, "We have the fire under control.", &["-n", "9"]).contains("in check"));
    assert_eq!(rewrite(&crate::town::build(&["--no-lm"]), "a problem", &[]), "an issue");
}

#[test]
fn options_out_of_range_are_refused() {
    let town = crate::town::build(&[]);
    town.fail(&["rewrite", "-n", "0"], &["from 1 to 1000"]);
    town.fail(&["rewrite", "--max-edits", "0"], &["at least 1"]);
    town.fail(&["rewrite", "--min-score", "NaN"], &["from 0 to 1"]);
}

#[test]
fn a_rewrite_reaches_the_floor_as_a_whole_or_is_held_back() {
    let sample = Workspace::with_sample();
    let sentences = std::fs::read_to_string(fixture("sample/sample.en")).unwrap();
    let run = |flags: &[&str]| {
        let command = [&["rewrite", "-n", "5", "--format", "json"], flags].concat();
        let outcome = sample.run_with_input(&command, &sentences);
        let scores = |line: &Value| {
            let rewrites = line["paraphrases"].as_array().unwrap().iter();
            rewrites.map(|one| one["score"].as_f64().unwrap()).collect_vec()
        };
        (outcome.objects().iter().map(scores).collect_vec(), outcome.stderr)
    };
    let ((strict, note), (lenient, _)) = (run(&[]), run(&["--min-score", "0.5"]));
    assert!(strict.concat().len() > 20 && strict.concat().iter().all(|&score| score > 0.7499));
    assert!(lenient.concat().iter().all(|&score| score > 0.4999));
    let held_back = zip(&strict, &lenient).filter(|(a, b)| a.is_empty() && !b.is_empty()).count();
    // A lower floor also tries weaker rows, so it can rewrite a few more than the note promises.
    let mut promises = held_back * 9 / 10..=held_back;
    assert!(promises.any(|count| note.contains(&format!("at least {count} of them"))), "{note}");
}

#[test]
fn one_auxiliary_does_not_replace_another() {
    let (mut english, mut french) = (String::new(), String::new());
    for (who, verb, end) in iproduct!(["we", "they"], ["swim", "sing", "walk"], ["here", "today"]) {
        for modal in ["can", "could"] {
            english += &format!("{who} {modal} {verb} {end}\n");
            french += &format!("{who}x peut {verb}x {end}x\n");
        }
    }
    let workspace = Workspace::new();
    workspace.write("toy.en-fr.align", "0-0 1-1 2-2 3-3\n".repeat(english.lines().count()));
    workspace.write("toy.en-fr.en", english);
    workspace.write("toy.en-fr.fr", french);
    workspace.succeed(&["build", "--src", "en"]);
    assert!(workspace.succeed(&["query", "can", "--all"]).stdout.contains("could"));
    assert_eq!(rewrite(&workspace, "We can swim here.", &[]), "We can swim here.");
}

#[test]
fn a_french_word_keeps_its_gender_and_number() {
    let nouns = [
        ("la", "voiture", "car"),
        ("la", "bagnole", "car"),
        ("le", "véhicule", "car"),
        ("les", "voitures", "cars"),
        ("les", "bagnoles", "cars"),
        ("les", "véhicules", "cars"),
    ];
    let (mut french, mut english) = (String::new(), String::new());
    for ((article, noun, translation), [verb, end]) in iproduct!(
        nouns,
        iproduct!(["voit", "lave", "vend"], ["ici", "hier", "vite"]).map(<[_; 2]>::from)
    ) {
        french += &format!("il {verb} {article} {noun} {end}\n");
        english += &format!("he {verb}x the {translation} {end}x\n");
    }
    let workspace = Workspace::new();
    workspace.write("toy.en-fr.align", "0-0 1-1 2-2 3-3 4-4\n".repeat(french.lines().count()));
    workspace.write("toy.en-fr.fr", french);
    workspace.write("toy.en-fr.en", english);
    workspace.succeed(&["build", "--src", "fr"]);
    for (phrase, only) in [("la voiture", "la bagnole"), ("les voitures", "les bagnoles")] {
        let listed = workspace.succeed(&["query", phrase, "--all"]).stdout;
        assert!(listed.contains("véhicule"), "{listed}");
        let rewrites = rewrite(&workspace, &format!("Il vend {phrase} ici."), &["-n", "9"]);
        assert_eq!(rewrites, format!("1\tIl vend {only} ici."));
    }
}
