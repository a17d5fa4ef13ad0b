//! `pivot query`, on a corpus small enough to work out by hand and on the sample.

use std::io::{BufRead, BufReader, Write};

use crate::common::Workspace;

/// "big" has the pivots de:groß 3 and fr:grand 1. "large" has them once each, and "tall" has fr:grand twice.
fn counted() -> Workspace {
    let workspace = Workspace::new();
    for (code, foreign, english) in [
        ("de", "groß\ngroß\ngroß\ngroß\n", "big\nbig\nbig\nlarge\n"),
        ("fr", "grand\ngrand\ngrand\ngrand\n", "big\nlarge\ntall\ntall\n"),
    ] {
        workspace.write(&format!("toy.{code}-en.{code}"), foreign);
        workspace.write(&format!("toy.{code}-en.en"), english);
        workspace.write(&format!("toy.{code}-en.align"), "0-0\n".repeat(4));
    }
    workspace.succeed(&["build", "--src", "en", "--verbatim"]);
    workspace
}

fn probabilities(workspace: &Workspace, flags: &[&str]) -> Vec<(String, f64)> {
    let outcome = workspace.succeed(&[&["query", "big", "--rank", "probability"], flags].concat());
    assert_eq!(outcome.column(2), outcome.column(3));
    let rows = outcome.column(1).into_iter().zip(outcome.column(3));
    rows.map(|(text, probability)| (text.to_owned(), probability.parse().unwrap())).collect()
}

type Rows = &'static [(&'static str, f64)];

#[test]
fn probabilities_follow_the_formula() {
    let workspace = counted();
    let cases: [(&[&str], Rows); 6] = [
        (&[], &[("large", 0.25), ("tall", 0.125)]),
        (&["--combine", "mean"], &[("large", 0.25), ("tall", 0.25)]),
        (&["--pivot", "FR"], &[("tall", 0.5), ("large", 0.25)]),
        (&["--via", "de:groß"], &[("large", 0.1875)]),
        (&["--via", "Grand"], &[("tall", 0.125), ("large", 0.0625)]),
        (&["--translation", "de:Das Haus ist groß ."], &[("large", 0.1875)]),
    ];
    for (flags, expected) in cases {
        let expected: Vec<_> =
            expected.iter().map(|&(text, value)| (text.to_owned(), value)).collect();
        assert_eq!(probabilities(&workspace, flags), expected, "{flags:?}");
    }
    workspace.fail(&["query", "big", "--pivot", "es"], &["\"es\"", "de, fr"]);
    workspace.fail(&["query", "big", "--top", "99999999"], &["--top", "1000000"]);
}

#[test]
fn an_explanation_adds_up() {
    let outcome = counted().succeed(&["query", "big", "--all", "--explain", "--format", "json"]);
    let object = &outcome.objects()[0];
    let large =
        object["paraphrases"].as_array().unwrap().iter().find(|it| it["text"] == "large").unwrap();
    let expected = serde_json::json!({
        "language": "de", "text": "groß", "phrase_count": 3.0, "paraphrase_count": 1.0, "total": 4.0, "share": 0.75,
    });
    assert_eq!(large["pivots"][0], expected);
    let log_odds: f64 =
        large["signals"].as_array().unwrap().iter().map(|it| it["effect"].as_f64().unwrap()).sum();
    assert!((1.0 / (1.0 + (-log_odds).exp()) - large["score"].as_f64().unwrap()).abs() < 1e-4);
}

#[test]
fn the_sample_answers_whatever_the_case_and_spacing() {
    let workspace = Workspace::with_sample();
    let plain = workspace.succeed(&["query", "under control"]);
    assert!(plain.column(1).contains(&"in check"));
    assert!(plain.stderr.contains("sample"));
    for spelling in ["  UNDER   Control ", "under\u{a0}control", "\"under control.\""] {
        assert_eq!(workspace.succeed(&["query", spelling]).column(1), plain.column(1));
    }
}

#[test]
fn finished_lists_equal_the_graph() {
    let workspace = Workspace::with_sample();
    let finished = workspace.succeed(&["dump"]).stdout;
    // No list this long is finished, and the cut-off ends both.
    let computed = workspace.succeed(&["dump", "--all", "--top", "100"]).stdout;
    let computed: std::collections::HashSet<_> = computed.lines().collect();
    assert!(finished.lines().count() > 100);
    assert!(finished.lines().all(|row| computed.contains(row)));
}

#[test]
fn a_miss_says_why_and_what_is_near() {
    let workspace = Workspace::with_sample();
    for (phrase, reason, near) in [
        ("under contrl", "unknown word", "\"under control\""),
        ("we have the fire under control at last", "too long", "under control"),
        ("control under", "no paraphrase", ""),
        ("", "empty", ""),
    ] {
        let outcome = workspace.run(&["query", phrase]);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), ""));
        assert!(
            outcome.stderr.contains(reason) && outcome.stderr.contains(near),
            "{}",
            outcome.stderr
        );
    }
    let outcome = workspace.run(&["query", "Xyzzy", "--format", "json"]);
    assert_eq!(outcome.stdout, "{\"phrase\":\"Xyzzy\",\"paraphrases\":[]}\n");
}

#[test]
fn a_batch_has_one_object_for_each_line() {
    let workspace = Workspace::with_sample();
    let input = b"\xef\xbb\xbfUnder  control\r\n\r\nxyzzy\ncaf\xe9\nbuy";
    let outcome = workspace.run_with_input(&["query", "--batch", "-", "--format", "json"], input);
    assert_eq!(outcome.status, Some(0));
    let objects = outcome.objects();
    let phrases: Vec<_> = objects.iter().map(|object| object["phrase"].as_str().unwrap()).collect();
    assert_eq!(phrases, ["Under  control", "", "xyzzy", "caf\u{fffd}", "buy"]);
    assert_eq!(objects[4]["paraphrases"][0]["text"], "purchase");
    assert!(objects[3]["error"].as_str().unwrap().contains("`encoding`"));
    assert!(outcome.stderr.contains("line 4"));
}

#[test]
fn a_batch_is_the_same_on_any_threads() {
    let workspace = Workspace::with_sample();
    workspace.write("queries.txt", "buy\nbig\nunder control\nxyzzy\n".repeat(700));
    let answers = |threads| {
        workspace.succeed(&["query", "--batch", "queries.txt", "--threads", threads]).stdout
    };
    assert!(answers("1") == answers("5"));
}

#[test]
fn a_pipe_is_answered_line_by_line_and_may_close() {
    let workspace = Workspace::with_sample();
    let mut child =
        workspace.command(&["query", "--batch", "-", "--format", "json"]).spawn().unwrap();
    let mut queries = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for phrase in ["a", "buy", "under control"] {
        writeln!(queries, "{phrase}").unwrap();
        assert!(answers.next().unwrap().unwrap().contains(&format!("\"phrase\":\"{phrase}\"")));
    }
    drop(answers);
    writeln!(queries, "buy").unwrap();
    drop(queries);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(!String::from_utf8_lossy(&output.stderr).contains("error"));
}

#[test]
fn an_empty_answer_names_the_option_that_emptied_it() {
    let workspace = Workspace::with_sample();
    workspace.write("refused.tsv", "buy\tpurchase\n");
    for (flags, words) in [
        (&["--min-score", "0.5", "--context", "Buy the buy of buy."][..], "fits this sentence"),
        (&["--min-score", "0.999"], "--all without --min-score"),
        (&["--reject", "refused.tsv"], "refused pairs"),
    ] {
        let outcome = workspace.run(&[&["query", "buy"], flags].concat());
        assert!(outcome.status == Some(1) && outcome.stderr.contains(words), "{outcome:?}");
    }
}
