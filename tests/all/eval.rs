//! `pivot eval`

use crate::common::Workspace;
use itertools::Itertools;
use serde_json::Value;

const GOLD: &str = "phrase\tcontext\tgold\n\
    bank\tthe river rose over the [[bank]]\tedge;Shore\n\
    bank\tthe loan came from the [[bank]]\tlender\n\
    big\tthey saw [[big]] dogs\thuge\n\
    zebra\t\thorse\n";

fn figures(workspace: &Workspace, arguments: &[&str]) -> Value {
    workspace.succeed(&[&["eval", "--format", "json"], arguments].concat()).objects().remove(0)
}

#[test]
fn substitutes_are_scored_alone_and_in_context() {
    let town = crate::town::build(&[]);
    town.write("gold.tsv", GOLD);
    let found = figures(&town, &["gold.tsv"]);
    let (alone, in_context) = (&found["alone"], &found["in_context"]);
    assert_eq!([&alone["first"], &alone["any"], &alone["answered"]], [0.25, 0.5, 0.75]);
    assert_eq!([&in_context["items"], &in_context["first"]], [3.0, 2.0 / 3.0]);
    assert_eq!(figures(&town, &["gold.tsv", "--top", "1"])["alone"]["any"], 0.25);
    assert!(figures(&town, &["gold.tsv", "--rank", "probability"])["in_context"].is_null());
    assert!(town.succeed(&["eval", "gold.tsv"]).stdout.contains("P@1 0.2500  hit@5 0.5000"));

    town.write("bare.tsv", "\u{feff}big\thuge; large\r\n\r\nbuy\tget\r\n");
    assert_eq!(figures(&town, &["bare.tsv"])["alone"]["first"], 0.5);
    town.write("pasted.tsv", "big\t\"huge;lar\u{ad}ge\"\n");
    assert_eq!(figures(&town, &["pasted.tsv"])["alone"]["first"], 1.0);
}

#[test]
fn rated_pairs_are_scored_by_rank_correlation() {
    let town = crate::town::build(&[]);
    let rows = town.run_with_input(&["query", "--batch", "-", "--all"], "bank\nbig\nbuy\n");
    let rated = rows.stdout.lines().map(|row| row.rsplit_once('\t').unwrap().0).join("\n");
    town.write("rated.tsv", format!("word\tother\tmean\n{rated}\nbank\tzebra\t1\n"));
    let found = figures(&town, &["rated.tsv"]);
    assert_eq!([&found["rho"], &found["found"], &found["pairs"]], [1.0, 4.0, 5.0]);
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let town = crate::town::build(&[]);
    for (text, words) in [
        ("", &["empty"][..]),
        ("big,large\n", &["line 1", "tab-separated"]),
        ("big\tlarge\nbuy\n", &["line 2", "columns"]),
        ("phrase\tparaphrase\trating\nbig\tlarge\tgood\n", &["line 2", "not a number"]),
        ("big\ta small dog\tlarge\n", &["line 1", "not in the sentence"]),
        ("id\tmeaning\tgrammar\nr1\tmaybe\ty\n", &["line 2", "y or n"]),
    ] {
        town.write("bad.tsv", text);
        town.fail(&["eval", "bad.tsv"], words);
    }
}

#[test]
fn perplexity_is_lower_on_text_like_the_corpus() {
    let town = crate::town::build(&[]);
    town.write("like.txt", "We will buy milk today.\n");
    town.write("unlike.txt", "Milk today will zebra we.\n");
    let [like, unlike] =
        ["like.txt", "unlike.txt"].map(|file| figures(&town, &["--perplexity", file]));
    assert_eq!([&like["tokens"], &like["unknown_tokens"], &unlike["unknown_tokens"]], [7, 0, 1]);
    assert!(like["perplexity"].as_f64().unwrap() * 5.0 < unlike["perplexity"].as_f64().unwrap());
    crate::town::build(&["--no-lm"])
        .fail(&["eval", "--perplexity", "town.en"], &["no language model"]);
}

#[test]
fn a_sheet_is_written_judged_and_read_back() {
    let town = crate::town::build(&[]);
    town.write("gold.tsv", format!("{GOLD}buy\t=we [[buy]]\tget\nzebra\ta zebra\thorse\n"));
    let sheet = town.succeed(&["eval", "--sheet", "gold.tsv"]);
    let expected = [
        "",
        " =we [[purchase]]",
        "substituted",
        "the loan came from the [[lender]]",
        "the river rose over the [[shore]]",
        "they saw [[large]] dogs",
    ];
    assert_eq!(sheet.column(4).into_iter().sorted().collect_vec(), expected);

    let judge = |row: &str| match row.strip_suffix("\t\t") {
        Some(row) if row.contains("large") => format!("{row}\tY\tno"),
        Some(row) if row.contains("bank") => format!("{row}\t1\tyes"),
        _ => row.trim_end().into(),
    };
    town.write("judged.tsv", sheet.stdout.lines().map(judge).join("\r\n"));
    town.write(
        "first.tsv",
        town.succeed(&["eval", "--sheet", "gold.tsv", "--choose", "first"]).stdout,
    );
    std::fs::remove_file(town.path("pivot.index")).unwrap();
    let counts = |arguments| {
        let found = figures(&town, arguments);
        ["judged", "right", "meaning", "grammar", "unjudged", "unanswered"]
            .map(|key| found[key].clone())
    };
    assert_eq!(counts(&["judged.tsv"]), [3, 2, 3, 2, 1, 1]);
    assert_eq!(counts(&["first.tsv", "--verdicts", "judged.tsv"]), [2, 1, 2, 1, 2, 1]);
}

#[test]
fn sentences_are_drawn_by_seed_and_translations_control_the_sense() {
    let town = crate::town::build(&[]);
    town.write("phrases.txt", "bank\nzebra\n");
    let draw = |flags: &[&str]| {
        let sheet =
            ["eval", "--sheet", "phrases.txt", "--sentences", "town.en", "--per-phrase", "20"];
        town.succeed(&[&sheet, flags].concat())
    };
    let controlled = draw(&["--rank", "probability", "--translations", "xx:town.xx"]);
    assert!(controlled.stderr.contains("no sentence has \"zebra\""));
    assert_eq!(controlled.stdout.lines().count(), 21);
    for row in controlled.stdout.lines().skip(1) {
        let is_by_water = ["river", "stream", "water"].iter().any(|word| row.contains(word));
        assert_eq!(row.contains("[[shore]]"), is_by_water, "{row}");
    }
    let originals = |flags| draw(flags).column(3).into_iter().sorted().join("\n");
    assert_eq!(originals(&[]), originals(&["--choose", "lm"]));
    assert_ne!(originals(&[]), originals(&["--seed", "1"]));

    let unaligned = ["--sentences", "town.en", "--translations", "xx:phrases.txt"];
    town.fail(&[&["eval", "--sheet", "phrases.txt"], &unaligned[..]].concat(), &["line by line"]);
    town.fail(&["eval", "--sheet", "phrases.txt"], &["--sentences"]);
    town.write("latin1.txt", [&b"a bank\n"[..], &b"the caf\xe9 by the bank\n".repeat(4)].concat());
    town.fail(&["eval", "--sheet", "phrases.txt", "--sentences", "latin1.txt"], &["--encoding"]);
}
