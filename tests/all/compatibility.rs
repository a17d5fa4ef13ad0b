//! Indexes written by released versions must always open, whole, and answer as they did.
//!
//! The files in `fixtures/released/` never change. A new format version adds new ones.

use crate::common::{Workspace, fixture};
use pivot::{Index, Method, QueryOptions, Rank};

fn open(name: &str) -> Index {
    let index = Index::open(fixture(&format!("released/{name}"))).unwrap();
    index.verify().unwrap();
    index
}

#[test]
fn version_1_by_pivoting() {
    let index = open("v1-pivot.index");
    assert_eq!(index.manifest().pivoting.as_ref().unwrap().languages, ["de", "fr"]);
    assert_eq!(index.query("Green Light").unwrap()[0].text, "go-ahead");

    let options = QueryOptions { explain: true, all: true, ..Default::default() };
    let mut searcher = index.searcher(&options).unwrap();
    let best =
        &searcher.query_in_context("under control", "The fire is under control.").unwrap()[0];
    let explanation = best.explanation.as_ref().unwrap();
    assert!(explanation.pivots.iter().any(|pivot| pivot.text == "unter Kontrolle"));
    assert!(searcher.why_missing("under contrl").unwrap().near.contains(&"under control".into()));
}

#[test]
fn version_1_with_word_sketches_and_coordination() {
    let index = open("v1-pivot-ranking2.index");
    assert!(index.sections().any(|(name, _)| name == "coordination"));
    let options = QueryOptions { explain: true, ..Default::default() };
    let best = index.searcher(&options).unwrap().query("buy").unwrap()[0].clone();
    assert_eq!(best.text, "purchase");
    let signals = best.explanation.unwrap().signals;
    assert!(signals.iter().any(|signal| signal.name == "same_meaning" && signal.value > 0.5));
}

#[test]
fn version_2_with_examples_and_a_language_model() {
    let index = open("v2-pivot.index");
    assert_eq!(index.manifest().format_version, 2);
    let options = QueryOptions { examples: 1, ..Default::default() };
    let mut searcher = index.searcher(&options).unwrap();
    let best = &searcher.query_in_context("green light", "It got the green light.").unwrap()[0];
    assert_eq!(best.text, "go-ahead");
    assert_eq!(best.examples[0].text, "The World Bank gives the go-ahead for the loan.");
}

#[test]
fn every_row_is_kept() {
    let by_formula = ["--rank", "probability", "--top", "1000"];
    // The last number is the sum of the scores.
    for (name, flags, rows, total) in [
        ("v1-pivot.index", &by_formula[..], 956, 193.259),
        ("v2-pivot.index", &by_formula, 4810, 821.984),
        ("v2-packed.index", &[], 855, 786.380),
    ] {
        let path = fixture(&format!("released/{name}"));
        let dump = Workspace::new().succeed(&[&["dump", "-i", &path], flags].concat());
        let scores = dump.column(2);
        let sum: f64 = scores.iter().map(|cell| cell.parse::<f64>().unwrap()).sum();
        assert!(scores.len() == rows && (sum - total).abs() < 0.01, "{name}: {sum}");
    }
}

#[test]
fn each_version_by_dirt_and_cotrain() {
    for (name, method, phrase) in [
        ("v1-dirt.index", Method::Dirt, "X grows Y"),
        ("v1-cotrain.index", Method::Cotrain, "comfort"),
        ("v2-dirt.index", Method::Dirt, "X grows Y"),
        ("v2-cotrain.index", Method::Cotrain, "comfort"),
    ] {
        let index = open(name);
        assert_eq!(index.manifest().method, method);
        let options = QueryOptions { explain: true, rank: Rank::Probability, ..Default::default() };
        let best = index.searcher(&options).unwrap().query(phrase).unwrap()[0].clone();
        assert!(!best.explanation.unwrap().evidence.is_empty());
    }
}
