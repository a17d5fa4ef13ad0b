//! `pivot rewrite`

mod common;
mod town;

use std::io::{BufRead, BufReader, Write};

use common::Workspace;
use itertools::Itertools;

const THREE_EDITS: &str =
    "Big dogs are rare here, so we will buy milk today: they had a problem in town.";

fn rewrite(workspace: &Workspace, input: &str, flags: &[&str]) -> String {
    let outcome = workspace.run_with_input(&[&["rewrite"], flags].concat(), input);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout.trim_end_matches('\n').into()
}

#[test]
fn case_spacing_and_the_article_are_kept_right() {
    let town = town::build(&[]);
    for (input, expected) in [
        ("  \"Big  houses\" are rare!", "  \"Large  houses\" are rare!"),
        ("We saw a  problem in town.", "We saw an  issue in town."),
        ("An issue in town?", "A problem in town?"),
        ("WE WILL BUY MILK TODAY", "WE WILL PURCHASE MILK TODAY"),
        ("7\tWe will buy milk.", "7\tWe will purchase milk."),
    ] {
        assert_eq!(rewrite(&town, input, &["--min-score", "0.5"]), expected);
    }
}

#[test]
fn names_numbers_negations_code_and_protected_words_stay() {
    let town = town::build(&[]);
    for input in [
        "We saw Mr Big in town.",
        "We saw twelve dogs, and they had 12 ships.",
        "We will not swim today.",
        "See http://example.org/big/problem or big@example.org, {a problem}, <big> and $buy.",
    ] {
        assert_eq!(rewrite(&town, input, &["--min-score", "0"]), input);
    }
    town.write("keep.txt", "\u{feff}A  Problem\r\n\r\n");
    let flags = ["--max-edits", "9", "--protect", "BIG,zebra", "--protect-file", "keep.txt"];
    assert_eq!(rewrite(&town, THREE_EDITS, &flags), THREE_EDITS.replace("buy", "purchase"));
    town.fail(&["rewrite", "--protect", "keep.txt"], &["--protect-file"]);
}

#[test]
fn json_lists_edits_that_turn_the_sentence_into_each_distinct_rewrite() {
    let town = town::build(&[]);
    let sentence = format!("Café! {THREE_EDITS}");
    for (max_edits, possible) in [(1, 3), (3, 7)] {
        let flags =
            ["rewrite", "-n", "20", "--format", "json", "--max-edits", &max_edits.to_string()];
        let objects = town.run_with_input(&flags, &sentence).objects();
        let rewrites = objects[0]["paraphrases"].as_array().unwrap();
        assert_eq!(rewrites.iter().map(|one| one["text"].as_str()).unique().count(), possible);
        for one in rewrites {
            let (mut text, edits) =
                (sentence.chars().collect_vec(), one["edits"].as_array().unwrap());
            assert!((1..=max_edits).contains(&edits.len()));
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
    let town = town::build(&[]);
    let input = "Nothing to change.\n\nWe will buy milk.";
    assert_eq!(rewrite(&town, input, &[]), "Nothing to change.\n\nWe will purchase milk.");
    let outcome = town.run_with_input(&["rewrite", "-n", "2"], input);
    assert_eq!(outcome.stdout, "1\tNothing to change.\n2\t\n3\tWe will purchase milk.\n");
    assert!(outcome.stderr.contains("1 of 2 sentences"));

    let outcome = town.run_with_input(&["rewrite", "--format", "json"], b"caf\xe9\nbig dogs\n");
    assert!(outcome.objects()[0]["error"].is_string() && outcome.stderr.contains("--encoding"));
    assert_eq!(outcome.objects()[1]["paraphrases"][0]["text"], "large dogs");
}

#[test]
fn the_seed_and_the_sentence_alone_decide() {
    let town = town::build(&[]);
    let lines = (0..300).map(|number| format!("{number}. {THREE_EDITS}")).collect_vec();
    let run = |lines: &[String], flags: &[&str]| rewrite(&town, &lines.join("\n"), flags);
    let all = run(&lines, &["--threads", "1"]);
    assert_eq!(all, run(&lines, &["--threads", "3"]));
    assert!(all.ends_with(&run(&lines[200..], &[])));
    assert_ne!(all, run(&lines, &["--seed", "1"]));
}

#[test]
fn a_line_is_answered_before_the_next_arrives() {
    let town = town::build(&[]);
    let mut child = town.command(&["rewrite"]).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "We will buy milk.").unwrap();
    let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
    assert_eq!(line.unwrap().unwrap(), "We will purchase milk.");
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_sample_and_an_index_without_a_language_model_rewrite_too() {
    let sample = Workspace::with_sample();
    assert!(rewrite(&sample, "We have the fire under control.", &["-n", "9"]).contains("in check"));
    assert_eq!(rewrite(&town::build(&["--no-lm"]), "a problem", &[]), "an issue");
}

#[test]
fn options_out_of_range_are_refused() {
    let town = town::build(&[]);
    town.fail(&["rewrite", "-n", "0"], &["from 1 to 1000"]);
    town.fail(&["rewrite", "--max-edits", "0"], &["at least 1"]);
    town.fail(&["rewrite", "--min-score", "NaN"], &["from 0 to 1"]);
}
