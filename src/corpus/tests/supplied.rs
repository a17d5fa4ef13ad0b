//! Text that the caller hands over.

use std::io;

use super::*;
use crate::Error;

#[test]
fn pairs_in_memory_ignore_the_options_for_files() {
    let options = ReadOptions {
        encoding: Some("latin1".parse().unwrap()),
        link_order: Some(LinkOrder::SourceFirst),
        ..ReadOptions::default()
    };
    let inputs = [
        Input::memory("b", ["en", "de"], [("two\nlines", "Tür")]),
        Input::linked_memory("a", ["de", "en"], [("die Tür", "a door", [(1, 0)])]),
    ];
    let pairs = read(&inputs, "en de", &options).unwrap().pairs;
    assert_eq!(pairs, ["a door = die Tür @ 0-1", "two lines = Tür"]);
}

#[test]
fn more_pairs_than_stay_in_memory_can_be_read_twice() {
    let pairs = (0..3000).map(|n| (format!("{n:400}"), n.to_string()));
    let input = Input::pairs("p", ["de", "en"], pairs.clone().map(io::Result::Ok)).unwrap();
    let (inputs, expected) = ([input], pairs.map(|(de, en)| format!("{en} = {de}")).collect_vec());
    for _ in 0..2 {
        assert!(read(&inputs, "en", &ReadOptions::default()).unwrap().pairs == expected);
    }
}

#[test]
fn an_iterators_error_is_kept() {
    let error = Input::pairs("p", ["en", "de"], [Ok(("a", "b")), Err("no more")]).unwrap_err();
    assert!(matches!(error, Error::Io { cause, .. } if cause.to_string() == "no more"));
}

#[test]
fn rows_give_a_corpus_for_each_language() {
    let read = |rows: &[&[(&str, &str)]]| {
        let rows = rows.iter().map(|row| io::Result::Ok(row.iter().copied()));
        read(&[Input::rows("r", rows)?], "en", &ReadOptions::default())
    };
    let first = [("id", "a"), ("en_id", "b"), ("en", "yes"), ("German", "ja")];
    let contents = read(&[&first, &[("translation.fr", "non"), ("en", "no")]]).unwrap();
    assert_eq!(contents.corpora, ["r/de", "r/fr"]);
    assert_eq!(contents.pairs, ["yes = ja", "no = ", "yes = ", "no = non"]);
    assert!(read(&[&first[..3]]).unwrap_err().to_string().contains("name them"));

    let unnamed = Input::rows("r", [io::Result::Ok([("a", "yes"), ("b", "ja")])]).unwrap();
    assert_eq!(super::read(&[unnamed], "en de", &Default::default()).unwrap().pairs, ["yes = ja"]);
}
