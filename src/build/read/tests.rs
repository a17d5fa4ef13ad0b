use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::corpus::{Found, Input, Link, ReadOptions, discover};
use crate::index::CorpusReport;
use crate::lang::{Vocabulary, WordId};
use crate::store::Ragged;
use crate::store::Scratch;

fn found(inputs: &[Input]) -> Found {
    discover(inputs, "en", &[], &ReadOptions::default()).unwrap()
}

fn read_with(
    inputs: &[Input],
    verbatim: bool,
    monolingual: &[PathBuf],
    scratch: &Scratch,
) -> Result<Corpora> {
    let (corpora, options) = (&found(inputs).corpora, &ReadOptions::default());
    let request =
        Request { corpora, options, source: "en", verbatim, keeps_text: false, monolingual };
    Ok(ingest(request, &Work::new(scratch, &(), None), |_| Ok(()))?.0)
}

fn try_read(inputs: &[Input], verbatim: bool, monolingual: &[PathBuf]) -> Result<Corpora> {
    read_with(inputs, verbatim, monolingual, &Scratch::unlimited())
}

fn read(inputs: &[Input]) -> Corpora {
    try_read(inputs, false, &[]).unwrap()
}

fn pairs(name: &str, pivot: &str, pairs: &[(&str, &str)]) -> Input {
    Input::memory(name, ["en", pivot], pairs.iter().copied())
}

/// A corpus of English sentences, each with a made-up translation of its own.
fn english(name: &str, sentences: &[&str]) -> Input {
    let translated =
        sentences.iter().map(|&sentence| (sentence.to_owned(), format!("{name} {sentence}")));
    Input::memory(name, ["en", "de"], translated)
}

fn lines(text: &Ragged<WordId>, vocabulary: &Vocabulary) -> Vec<String> {
    text.iter().map(|row| row.iter().map(|&id| vocabulary.word(id).unwrap()).join(" ")).collect()
}

/// The source side of one corpus, with spaces between tokens.
fn source(corpora: &Corpora, name: &str) -> Vec<String> {
    let of_corpus = |bitext: &Bitext| {
        let corpus = bitext.origins.corpora().iter().find(|corpus| corpus.name == name)?;
        Some(lines(&bitext.source, &corpora.source)[corpus.rows.clone()].to_vec())
    };
    corpora.pivots.iter().flat_map(|language| &language.bitexts).find_map(of_corpus).unwrap()
}

/// Each link of the first corpus, as its two words.
fn linked_words(corpora: &Corpora) -> Vec<String> {
    let (language, bitext) = (&corpora.pivots[0], &corpora.pivots[0].bitexts[0]);
    let words = |row: usize, link: &Link| {
        let source = corpora.source.word(bitext.source[row][usize::from(link.source)]);
        let pivot = language.vocabulary.word(bitext.pivot[row][usize::from(link.pivot)]);
        format!("{}={}", source.unwrap(), pivot.unwrap())
    };
    let rows = bitext.links.as_ref().unwrap().iter().enumerate();
    rows.map(|(row, links)| links.iter().map(|link| words(row, link)).join(" ")).collect()
}

fn skips(report: &CorpusReport) -> Vec<(&str, u64, u64)> {
    report.skipped.iter().map(|skip| (&*skip.reason, skip.count, skip.first_line)).collect()
}

const CASED: &[&str] = &[
    "They told us that the US and Turkey may sell turkey in May.",
    "We think the world needs a bank like the World Bank, and the world may want a bank.",
    "The bank told us of the go-ahead. Us? (EN) The US.",
    "World Bank staff may go.",
    "World leaders met Mr. Bank.",
    "THE WORLD NEEDS US",
    "Staff Needs In The World",
];

#[test]
fn only_capitals_that_position_explains_go() {
    let corpora = read(&[english("cased", CASED)]);
    let expected = [
        "They told us that the US and Turkey may sell turkey in May .",
        "We think the world needs a bank like the World Bank , and the world may want a bank .",
        "the bank told us of the go-ahead . us ? ( EN ) the US .",
        "World Bank staff may go .",
        "world leaders met Mr . Bank .",
        "the world needs us",
        "staff needs in the world",
    ];
    assert_eq!(source(&corpora, "cased"), expected);
    let counts = corpora.source.ids().map(|id| corpora.source.count(id).unwrap());
    assert!(counts.clone().rev().is_sorted());
    assert_eq!(counts.sum::<u64>(), corpora.source_text.items().len() as u64);
}

#[test]
fn a_lower_case_corpus_takes_its_forms_from_a_cased_one() {
    let lower = || english("lower", &["they told the world bank , not the world ."]);
    assert_eq!(source(&read(&[lower()]), "lower"), ["they told the world bank , not the world ."]);
    let both = read(&[lower(), english("cased", CASED)]);
    assert_eq!(source(&both, "lower"), ["they told the World Bank , not the world ."]);
}

#[test]
fn spaced_compounds_join_on_evidence_and_dashes_stay() {
    let raw = english(
        "raw",
        &["A state-of-the-art go-ahead, R&D - or so.", "So, the go - ahead - at last."],
    );
    let split = english("split", &["a state - of - the - art R & D plan , go - ahead - or not ."]);
    let corpora = read(&[raw, split]);
    assert_eq!(source(&corpora, "raw")[1], "so , the go-ahead - at last .");
    assert_eq!(
        source(&corpora, "split")[0].split_once(" plan").unwrap().0,
        "a state-of-the-art R&D"
    );
}

#[test]
fn a_corpus_that_splits_every_hyphen_keeps_only_its_dashes() {
    let mut sentences: Vec<_> =
        ('a'..='z').map(|c| format!("we did {c} , and then , and again , and so .")).collect();
    sentences.push("a far - flung plan - and no more .".to_owned());
    let corpora = read(&[english("split", &sentences.iter().map(|text| &**text).collect_vec())]);
    assert_eq!(source(&corpora, "split")[26], "a far-flung plan - and no more .");
}

#[test]
fn links_stay_on_their_words() {
    let linked: [(_, _, &[_]); 4] = [
        ("the go - ahead \u{ad} now", "le feu vert là", &[(0, 0), (1, 1), (3, 2), (4, 2), (5, 3)]),
        ("a minute' s rest", "repos d &apos; une minute", &[(0, 3), (1, 4), (2, 1), (3, 0)]),
        ("yes, the go-ahead.", "oui, l'accord .", &[(0, 0), (1, 1), (2, 1), (2, 2)]),
        ("no\u{a0}way do n't", "(jamais) non", &[(0, 0), (2, 1)]),
    ];
    let expected = [
        "the=le go-ahead=feu go-ahead=vert now=là",
        "a=une minute=minute 's=d' rest=repos",
        "yes=oui ,=, the=l' the=accord go-ahead=l' go-ahead=accord .=.",
        "no=jamais way=jamais don't=non",
    ];
    assert_eq!(linked_words(&read(&[Input::linked_memory("c", ["en", "fr"], linked)])), expected);
}

#[test]
fn links_follow_pieces_into_their_words() {
    let linked: [(_, _, &[_]); 2] = [
        ("a bi@@ cy@@ cle bell", "▁une ▁son nette ▁de ▁ vélo", &[(0, 0), (2, 5), (3, 4), (4, 2)]),
        ("so&#32;long caf&eacute;", "adieu bis ##tro", &[(1, 2)]),
    ];
    let corpora = read(&[Input::linked_memory("c", ["en", "fr"], linked)]);
    assert_eq!(linked_words(&corpora), ["a=une bicycle=vélo bell=sonnette", "café=bistro"]);
}

#[test]
fn corpora_of_one_kind_make_one_bitext_that_knows_their_lines() {
    let first = pairs("a", "de", &[("yes", "ja"), ("no", "nein")]);
    let second = pairs("b", "de", &[("yes", "ja"), ("", "leer"), ("maybe", "vielleicht")]);
    let corpora = read(&[first, second]);
    let [Bitext { origins, .. }] = &corpora.pivots[0].bitexts[..] else { panic!("not one") };
    let lines = [0, 1, 2].map(|row| origins.locate(row)).map(|(it, line)| (&*it.name, line));
    assert_eq!(lines, [("a", 1), ("a", 2), ("b", 3)]);
}

#[test]
fn reading_stops_when_the_words_outgrow_the_budget() {
    let words = (0..3000).map(|n| (format!("{n:x<300}"), format!("{n:y<300}")));
    let inputs = [Input::memory("c", ["en", "de"], words)];
    let scratch = Scratch::new(1 << 30, std::env::temp_dir());
    scratch.reserve(scratch.available() - (1 << 20));
    let refusal = read_with(&inputs, true, &[], &scratch).err().unwrap();
    assert!(refusal.to_string().contains("memory"), "{refusal}");
}

#[test]
fn useless_pairs_are_counted_by_reason() {
    let long = "word ".repeat(501);
    let mut all = vec![
        ("Good morning.", "早上好。"),
        (
            "The committee will present its final report to the members next week.",
            "委员会下周提交报告。",
        ),
        (" \u{ad}", "空"),
        ("Open Source", "open  source"),
        (&long, &long),
        ("Yes.", "委员会将在下周向所有成员提交最后报告并且听取他们的意见。"),
        ("good morning .", "早上 好 。"),
    ];
    let votes: Vec<_> =
        (8..13).map(|n| (format!("Vote at {n}."), format!("{n}点表决。"))).collect();
    all.extend(votes.iter().map(|(en, zh)| (&**en, &**zh)));

    let report = &read(&[pairs("c", "zh", &all)]).reports[0];
    assert_eq!((report.pairs_read, report.pairs_used), (12, 5));
    let too_long = ("too long (over 500 tokens)", 1, 5);
    let expected = [
        ("empty", 1, 3),
        ("untranslated", 1, 4),
        too_long,
        ("absurd length ratio", 1, 6),
        ("repeated", 3, 7),
    ];
    assert_eq!(skips(report), expected);

    all[2].0 = " ";
    let verbatim = try_read(&[pairs("c", "zh", &all)], true, &[]).unwrap();
    assert_eq!(skips(&verbatim.reports[0]), [("empty", 1, 3), too_long]);
}

#[test]
fn a_pair_with_links_may_have_over_a_thousand_tokens() {
    let pair = |words: usize| ("a ".repeat(words), "b ".repeat(words), [(words - 1, words - 1)]);
    let corpora = read(&[Input::linked_memory("c", ["en", "fr"], [pair(1500), pair(7000)])]);
    assert_eq!(linked_words(&corpora), ["a=b"]);
    assert_eq!(skips(&corpora.reports[0]), [("too long (over 1,500 tokens)", 1, 2)]);
}

#[test]
fn a_corpus_without_a_usable_pair_says_why() {
    let error =
        try_read(&[pairs("copy", "de", &[("a", "a"), ("b", "b")])], false, &[]).err().unwrap();
    assert!(error.to_string().contains("no usable pair: 2 skipped (untranslated,"), "{error}");
}

#[test]
fn the_language_model_gets_each_sentence_once_and_the_monolingual_text() {
    let folder = tempfile::tempdir().unwrap();
    let extra = [folder.path().join("extra.txt")];
    fs::write(&extra[0], "more text\n\nyes\n").unwrap();
    let inputs = [
        pairs("a", "de", &[("yes", "ja"), ("yes", "doch")]),
        pairs("b", "de", &[("yes", "ja")]),
        pairs("c", "fr", &[("yes", "oui"), ("no", "non")]),
    ];
    let text = |verbatim| {
        let corpora = try_read(&inputs, verbatim, &extra).unwrap();
        lines(&corpora.source_text, &corpora.source)
    };
    assert_eq!(text(false), ["yes", "no", "more text", "yes"]);
    assert_eq!(text(true), ["yes", "yes", "no", "more text", "yes"]);
}

#[test]
fn a_table_remembers_how_it_wrote_each_phrase() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("phrase-table.de-en");
    let rows = [
        "ja ||| it &apos;s ||| 1 1 .5 1 ||| 0-0 ||| 2 4 2",
        "ja ||| it &apos; s ||| 1 1 .5 1 ||| 0-0 ||| 2 4 2",
    ];
    fs::write(&path, rows.join("\n")).unwrap();
    let corpora = read(&[Input::path(path)]);
    let table = &corpora.pivots[0].tables[0];
    assert_eq!(lines(&table.source, &corpora.source), ["it 's", "it 's"]);
    assert_eq!(table.rows[0].evidence, [2.0, 2.0, 4.0]);
    assert_ne!(table.rows[0].source_origin, table.rows[1].source_origin);
    assert_eq!(table.rows[0].pivot_origin, table.rows[1].pivot_origin);
}

#[test]
fn saved_links_give_the_same_corpus_back() {
    let everything = |corpora: &Corpora| {
        let language = &corpora.pivots[0];
        let pivot = lines(&language.bitexts[0].pivot, &language.vocabulary);
        (lines(&corpora.source_text, &corpora.source), pivot, linked_words(corpora))
    };
    let save = |folder: &Path, inputs: &[Input], verbatim| -> Result<Corpora> {
        let found = found(inputs);
        let folder = SaveFolder::prepare(folder, "en", verbatim, &found.corpora, found.files())?;
        let corpora = try_read(inputs, verbatim, &[])?;
        folder.save(&corpora, &()).map(|()| corpora)
    };
    let sentences = CASED.iter().chain(&["a &amp;lt; b ||| c' s - d"]).enumerate();
    let linked = sentences
        .map(|(at, &en)| (en.to_owned(), "我们 喜欢音乐 ".repeat(at % 2 + 2), [(2, 1), (0, 2)]));
    let inputs = [Input::linked_memory("my corpus.en-zh", ["en", "zh"], linked)];
    for verbatim in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let (first, saved) =
            (save(folder.path(), &inputs, verbatim).unwrap(), [Input::path(folder.path())]);
        assert_eq!(everything(&try_read(&saved, verbatim, &[]).unwrap()), everything(&first));
        let refusal = save(folder.path(), &saved, verbatim).err().unwrap();
        assert!(refusal.to_string().contains("would replace this input"), "{refusal}");
    }
}

#[test]
fn threads_and_memory_change_nothing() {
    let words =
        ["The", "the", "Bank", "bank", "World", "world", "go", "-", "on", "go-on", ".", ",", "7"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut sentence = || (0..6).map(|_| words[random.usize(..words.len())]).join(" ");
    let inputs = [Input::memory("c", ["en", "de"], (0..6000).map(|_| (sentence(), sentence())))];
    let run = |threads, memory| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let scratch = Scratch::holding(memory);
        let corpora = pool.install(|| read_with(&inputs, false, &[], &scratch)).unwrap();
        (corpora.source_text.items().to_vec(), source(&corpora, "c"), corpora.reports)
    };
    assert!(run(1, 1 << 30) == run(4, 0));
}
