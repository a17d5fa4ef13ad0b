//! Reading links in any order and base, and merging two directions.

use std::collections::BTreeSet;

use super::*;
use crate::corpus::links::{Symmetrizer, count_fields};

/// `en-de.A3.final` and `de-en.A3.final`
pub(super) const GIZA: [&str; 2] = [
    "# Sentence pair (1) source length 2 target length 3\nthe NULL ({ \nNULL ({ }) der ({ 1 }) NULL ({ 2 3 }) \n",
    "# Sentence pair (1) source length 3 target length 2\nder NULL \nNULL ({ }) the ({ 1 }) NULL ({ 2 }) ({ ({ }) \n",
];

/// `even` pairs that fit any reading, then one that may not.
fn linked(stem: &str, even: usize, filler: &str, last: &str) -> Folder {
    Folder::with(&[
        (&format!("{stem}.en"), "a b\n".repeat(even) + "c d e\n"),
        (&format!("{stem}.de"), "x y\n".repeat(even) + "z\n"),
        (&format!("{stem}.align"), format!("{filler}\n").repeat(even) + last + "\n"),
    ])
}

#[test]
fn the_last_line_can_settle_order_and_base() {
    for (filler, last, reading) in [
        ("1-0", "0-2", "pivot-first, 0-based"),
        ("0-1", "2-0", "src-first, 0-based"),
        ("2-1", "1-3", "pivot-first, 1-based"),
        ("1-2", "3-1", "src-first, 1-based"),
    ] {
        for even in [1, 17_000] {
            let contents = linked("a.de-en", even, filler, last).read("en de");
            assert_eq!(contents.readings, [format!("read as {reading}")]);
            assert_eq!(contents.pairs[even - 1..], ["a b = x y @ 0-1", "c d e = z @ 2-0"]);
        }
    }
}

#[test]
fn links_that_fit_both_ways_follow_the_name_or_need_a_flag() {
    assert_eq!(linked("a.de-en", 1, "0-1", "").read("en de").pairs[0], "a b = x y @ 1-0");
    assert_eq!(linked("a.en-de", 1, "0-1", "").read("en de").pairs[0], "a b = x y @ 0-1");
    assert_eq!(linked("a", 1, "0-0 1-1", "").read("en de").pairs[0], "a b = x y @ 0-0 1-1");

    let mut folder = linked("a", 1, "0-1", "");
    folder.assert_fails("en de", &["a.align", "`link_order"]);
    folder.options.link_order = Some(LinkOrder::PivotFirst);
    assert_eq!(folder.read("en de").pairs[0], "a b = x y @ 1-0");

    let mut folder = linked("a", 200, "1-1", "");
    folder.assert_fails("en de", &["`link_base"]);
    folder.options.link_base = Some(LinkBase::One);
    assert_eq!(folder.read("en de").pairs[0], "a b = x y @ 0-0");
}

#[test]
fn bad_links_are_strays_or_an_error() {
    for (last, reason) in [("0-99999999999", "a link out of range"), ("0-x", "a malformed link")] {
        let contents = linked("a.de-en", 5, "1-1 0-0 1-1", last).read("en de");
        assert_eq!(contents.pairs, ["a b = x y @ 0-0 1-1"; 5]);
        assert_eq!(contents.skips, [format!("{reason} x1 at 6")]);
        linked("a.de-en", 5, last, "").assert_fails("en de", &["a.de-en.align, line 1", reason]);
    }
}

#[test]
fn only_spaces_and_tabs_separate_linked_words() {
    let folder = linked("a.en-de", 0, "", "1-0");
    folder.write("a.en-de.en", " 10\u{a0}km \t away\n");
    assert!(folder.read("en de").pairs[0].ends_with("@ 1-0"));

    let mut random = fastrand::Rng::with_seed(1);
    for len in 0..400 {
        let line: String =
            (0..len).map(|_| [' ', '\t', 'a', '\u{a0}'][random.usize(..4)]).collect();
        assert_eq!(count_fields(&line), fields(&line).count());
    }
}

#[test]
fn gold_files_mark_possible_links() {
    let mut links = Vec::new();
    parse_links(" 0-1 2?3\t4p5 ", &mut links).unwrap();
    let parsed = links.iter().map(|link| (link.first, link.second, link.sure));
    assert!(parsed.eq([(0, 1, true), (2, 3, false), (4, 5, false)]));
}

#[test]
fn giza_files_are_merged_with_or_without_their_text() {
    let mut folder = Folder::with(&[("en-de.A3.final", GIZA[0]), ("de-en.A3.final.gz", GIZA[1])]);
    assert_eq!(folder.read("en de").pairs, ["the NULL ({  = der NULL  @ 0-0 1-1 2-1"]);
    folder.write("train.en", "the NULL ({");
    folder.write("train.de", "der NULL");
    assert_eq!(folder.read("de en").pairs, ["der NULL = the NULL ({ @ 0-0 1-1 1-2"]);
    folder.options.symmetrization = Symmetrization::Intersection;
    assert_eq!(folder.read("en de").pairs, ["the NULL ({ = der NULL @ 0-0 1-1"]);
}

#[test]
fn each_directional_file_has_its_own_order() {
    for names in [["a.forward", "a.reverse"], ["a.en-de.align", "a.de-en.align"]] {
        let files =
            [("a.en", "a b c"), ("a.de", "x y"), (names[0], "0-0 2-1"), (names[1], "0-1 1-2")];
        assert_eq!(Folder::with(&files).read("en de").pairs, ["a b c = x y @ 0-0 1-0 2-1"]);
    }
}

/// The heuristics as published: whole sweeps until nothing changes.
fn naive_merge(heuristic: Symmetrization, [forward, backward]: &[Vec<Link>; 2]) -> Vec<Link> {
    use Symmetrization::*;
    let union: BTreeSet<Link> = forward.iter().chain(backward).copied().collect();
    let in_both = |link: &Link| forward.contains(link) && backward.contains(link);
    let mut chosen: BTreeSet<Link> = union.iter().copied().filter(in_both).collect();
    let free_ends = |chosen: &BTreeSet<Link>, link: Link| {
        u8::from(chosen.iter().all(|it| it.source != link.source))
            + u8::from(chosen.iter().all(|it| it.pivot != link.pivot))
    };
    let steps = [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];
    let (steps, needed) = match heuristic {
        Union => return union.into_iter().collect(),
        Intersection => (&steps[..0], 3),
        Grow => (&steps[..4], 3),
        GrowDiag => (&steps[..], 3),
        GrowDiagFinal => (&steps[..], 1),
        GrowDiagFinalAnd => (&steps[..], 2),
    };
    for (_sweep, link, &(down, right)) in itertools::iproduct!(0..union.len(), &union, steps) {
        let source = link.source.wrapping_add_signed(down);
        let next = Link { source, pivot: link.pivot.wrapping_add_signed(right) };
        if chosen.contains(link) && union.contains(&next) && free_ends(&chosen, next) > 0 {
            chosen.insert(next);
        }
    }
    for &link in forward.iter().chain(backward) {
        if free_ends(&chosen, link) >= needed {
            chosen.insert(link);
        }
    }
    chosen.into_iter().collect()
}

#[test]
fn merging_agrees_with_the_naive_heuristics() {
    let names = "intersection union grow grow-diag grow-diag-final grow-diag-final-and";
    let mut random = fastrand::Rng::with_seed(2);
    let mut symmetrizer = Symmetrizer::default();
    for name in names.split(' ').cycle().take(1200) {
        let (sources, pivots) = (random.u16(1..8), random.u16(1..8));
        let forward = (0..sources).map(|source| Link { source, pivot: random.u16(..pivots) });
        let forward = forward.collect();
        let backward = (0..pivots).map(|pivot| Link { source: random.u16(..sources), pivot });
        let directions = [forward, backward.sorted().collect()];
        let heuristic = name.parse().unwrap();
        let merged = symmetrizer.merge(heuristic, &directions, [sources.into(), pivots.into()]);
        assert_eq!(merged, naive_merge(heuristic, &directions), "{name} {directions:?}");
    }
}
