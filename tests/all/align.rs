//! `pivot align`

use crate::common::{Workspace, fixture};

const FRENCH: &str = "\
    le chat dort\nLe chien noir dort\nun chat noir mange\nun chien mange\nle chat mange\n\
    un chien dort\nle chien mange\nun chat dort\nle chat noir\n";
const ENGLISH: &str = "\
    the cat sleeps\nThe black dog sleeps\na black cat eats\na dog eats\nthe cat eats\n\
    a dog sleeps\nthe dog eats\na cat sleeps\nthe black cat\n";

fn workspace(first: impl AsRef<[u8]>, second: impl AsRef<[u8]>) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("first", first);
    workspace.write("second", second);
    workspace
}

fn sample(language: &str) -> String {
    std::fs::read_to_string(fixture(&format!("sample/sample.{language}"))).unwrap()
}

#[test]
fn it_prints_a_line_of_links_for_each_pair() {
    let workspace = workspace(FRENCH, ENGLISH);
    let links = workspace.succeed(&["align", "first", "second"]).stdout;
    let (straight, crossed) = ("0-0 1-1 2-2\n", "0-0 1-2 2-1 3-3\n");
    let expected = [straight, &crossed.repeat(2), &straight.repeat(5), "0-0 1-2 2-1\n"].concat();
    assert_eq!(links, expected);
}

#[test]
fn skipped_pairs_get_empty_lines_and_are_counted() {
    let long = "mot ".repeat(501);
    let first = [b" \n\xff\n", format!("{long}\n{FRENCH}").as_bytes()].concat();
    let workspace = workspace(first, format!("blank\nbad\nlong\n{ENGLISH}"));
    let outcome = workspace.succeed(&["align", "first", "second"]);
    assert!(outcome.stdout.starts_with("\n\n\n0-0 1-1 2-2\n"));
    assert_eq!(outcome.stdout.lines().count(), 12);
    for reason in ["1 empty (first on line 1)", "UTF-8 (first on line 2)", "500 tokens"] {
        assert!(outcome.stderr.contains(reason), "{}", outcome.stderr);
    }
}

#[test]
fn case_line_ends_and_encoding_do_not_matter() {
    let french = FRENCH.replace("dort", "rêve");
    let workspace = workspace(&french, ENGLISH);
    let clean = workspace.succeed(&["align", "first", "second"]).stdout;
    workspace.write("first", french.chars().map(|c| c as u8).collect::<Vec<_>>());
    workspace.write("second", format!("\u{feff}{}", ENGLISH.to_uppercase().replace('\n', "\r\n")));
    let flags = ["align", "first", "second", "--encoding", "latin1", "--threads", "3"];
    assert_eq!(workspace.succeed(&flags).stdout, clean);
}

#[test]
fn gold_links_score_the_last_lines() {
    let workspace = workspace(FRENCH, ENGLISH);
    // Of the six links found, three are sure and two possible, and one sure link is missed.
    workspace.write("gold", "0-0 1-1 2?2\n0-0 1p2 2-2\n");
    let stderr = workspace.succeed(&["align", "first", "second", "--gold", "gold"]).stderr;
    assert!(
        stderr.contains("AER 0.2000, precision 0.8333, recall 0.7500 on the last 2"),
        "{stderr}"
    );
}

#[test]
fn gold_that_does_not_fit_is_an_error() {
    let workspace = workspace(FRENCH, ENGLISH);
    let cases = [
        ("0-0\n".repeat(10), "10 lines"),
        ("0-0\n0:1\n".into(), "line 2"),
        ("1-1 3-3\n".into(), "count from 0"),
        (String::new(), "no links"),
    ];
    for (gold, problem) in cases {
        workspace.write("gold", gold);
        workspace.fail(&["align", "first", "second", "--gold", "gold"], &["gold", problem]);
    }
}

#[test]
fn unequal_files_are_an_error() {
    let workspace = workspace(FRENCH, ENGLISH.repeat(2));
    workspace.fail(&["align", "first", "second"], &["first has 9", "second has 18"]);
}

#[test]
fn only_shifted_lines_draw_a_warning() {
    let english = sample("en");
    let workspace = workspace(sample("de"), &english);
    assert!(!workspace.succeed(&["align", "first", "second"]).stderr.contains("warning"));
    let (first, rest) = english.split_once('\n').unwrap();
    workspace.write("second", format!("{rest}{first}\n"));
    let stderr = workspace.succeed(&["align", "first", "second"]).stderr;
    assert!(stderr.contains("not to be translations"), "{stderr}");
}
