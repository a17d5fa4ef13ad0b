//! `pivot pack`

use itertools::Itertools;

use crate::common::Workspace;

fn packed_sample() -> Workspace {
    let sample = Workspace::with_sample();
    sample.succeed(&["pack", "-o", "small"]);
    sample
}

#[test]
fn a_packed_index_answers_as_the_default_dump_does() {
    let sample = packed_sample();
    for format in ["json", "ppdb"] {
        let dump = |index| sample.succeed(&["dump", "--format", format, "-i", index]).stdout;
        assert!(!dump("small").is_empty() && dump("small") == dump("pivot.index"), "{format}");
    }
    let all = sample.succeed(&["dump", "--all"]);
    sample.write("phrases", all.column(0).into_iter().dedup().join("\n").to_uppercase());
    let batch = ["query", "--batch", "phrases", "--format", "json", "-i"];
    let whole = sample.succeed(&[&batch[..], &["pivot.index", "--min-score", "0.75"]].concat());
    assert_eq!(sample.succeed(&[&batch[..], &["small"]].concat()).stdout, whole.stdout);
    assert!(2 * sample.read("small").len() < sample.read("pivot.index").len());
}

#[test]
fn a_size_keeps_the_best_rows() {
    let sample = packed_sample();
    let size = sample.read("small").len() * 3 / 4;
    sample.succeed(&["pack", "-o", "smaller", "--size", &size.to_string()]);
    assert!((size * 9 / 10..=size).contains(&sample.read("smaller").len()));

    let kept = sample.succeed(&["dump", "-i", "smaller"]);
    let least = kept.column(2).into_iter().min().unwrap();
    assert_eq!(sample.succeed(&["dump", "--min-score", least]).stdout, kept.stdout);
    sample.fail(&["pack", "-o", "none", "--size", "100"], &["not one row fits", "--size"]);
}

#[test]
fn what_needs_the_whole_index_says_so() {
    let sample = packed_sample();
    for command in [
        &["query", "buy", "--explain"][..],
        &["query", "buy", "--all"],
        &["query", "buy", "--min-score", "0.5"],
        &["query", "buy", "--rank", "probability"],
        &["query", "buy", "--context", "We buy it."],
        &["query", "buy", "--pivot", "de"],
        &["dump", "--all"],
        &["rewrite"],
        &["rewrite", "--model", "./absent"],
        &["pack", "-o", "again"],
    ] {
        sample.fail(&[command, &["-i", "small"]].concat(), &["packed"]);
    }
    assert!(sample.succeed(&["info", "-i", "small"]).stdout.contains("Packed"));
}

#[test]
fn neither_its_source_nor_another_file_is_replaced() {
    let sample = Workspace::with_sample();
    sample.write("notes.txt", "mine");
    sample.fail(&["pack", "-o", "./pivot.index"], &["not replaced"]);
    sample.fail(&["pack", "-o", "notes.txt"], &["not replaced"]);
}
