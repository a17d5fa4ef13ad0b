//! Which files are taken for which corpus.

use super::*;
use crate::Error;

fn sides(en: &str, other: &str) -> Folder {
    Folder::with(&[(en, "yes\n"), (other, "ja\n")])
}

#[test]
fn languages_come_from_names_as_people_have_them() {
    for (en, other, languages) in [
        ("europarl-v7.de-en.en", "europarl-v7.de-en.de", "en de"),
        ("Train.EN", "train.De.gz", "en de"),
        ("train.en-GB", "train.de_Latn", "en de"),
        ("train.en-us", "train.de-de", "en de"),
        ("train.en.txt", "train.de.txt", "en de"),
        ("train.en.tok", "train.de.tok", "en de"),
        ("train_en.txt", "train_de.txt", "en de"),
        ("train-de-en-en.txt", "train-de-en-de.txt", "en de"),
        ("en.txt", "de.txt", "en de"),
        ("extract.en", "extract.de", "en de"),
        ("Subs.en-zh_tw.en", "Subs.en-zh_tw.zh_tw", "en zh-TW"),
        ("Subs.en-pt_br.en", "Subs.en-pt_br.pt_br", "en pt"),
        ("train.eng", "train.deu", "en de"),
        ("train.eng", "train.ger", "en"),
        ("train.en", "train.de", "eng de-DE"),
        ("Talks.cmn-en.en", "Talks.cmn-en.cmn", "en zh"),
        ("a.en", "a.zh_TW", "en zh-Hant"),
        ("dev.eng_Latn", "dev.deu_Latn", "eng"),
        ("Talks.en-yue.en", "Talks.en-yue.yue", "en"),
        ("align.en", "align.pl", "en"),
    ] {
        assert_eq!(sides(en, other).read(languages).pairs, ["yes = ja"], "{other}");
    }
}

#[test]
fn a_missing_language_lists_those_found() {
    sides("a.en", "a.zh").assert_fails("en zh_tw", &["en with zh_tw", "found are en-zh"]);
    sides("a.en", "a.de").assert_fails("en de fr", &["en with fr", "de-en"]);
    sides("a.en", "a.de").assert_fails("it de", &["it with de", "de-en"]);
    sides("a.en", "a.de").assert_fails("en EN", &["both the source and a pivot"]);
}

#[test]
fn no_pivots_means_all() {
    let folder = Folder::with(&[
        ("b.en", "yes"),
        ("b.fr", "oui"),
        ("b.de", "ja"),
        ("a.it-en.tsv", "sì\tyes"),
    ]);
    assert_eq!(folder.read("en").corpora, ["b/de", "b/fr", "a.it-en/it"]);
    let contents = folder.read("en FR");
    assert_eq!(contents.corpora, ["b/FR"]);
    assert_eq!(contents.passed_over, ["a.it-en.tsv", "b.de"]);
}

#[test]
fn varieties_in_one_script_are_one_pivot_language() {
    let names =
        ["a.en", "a.de", "a.de_AT", "b.eng", "b.deu", "b.pt_BR", "b.zh_CN", "b.zh_TW", "b.bak"];
    let contents = Folder::with(&names.map(|name| (name, "x"))).read("en");
    assert_eq!(contents.corpora, ["a/de", "a/de", "b/de", "b/pt_br", "b/zh_cn", "b/zh_tw"]);
}

#[test]
fn a_folder_without_a_corpus_is_searched_below() {
    let mut folder = Folder::with(&[
        ("notes.md", "x"),
        ("a/b/t.en-de.tsv", "deep\ttief"),
        ("c/t.en-de.tsv", "near\tnah"),
        (".git/t.en-de.tsv", "hidden\tversteckt"),
        ("env/pyvenv.cfg", ""),
        ("env/t.en-de.tsv", "foreign\tfremd"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.root.path(), folder.path("a/loop")).unwrap();
    let contents = folder.read("en");
    assert_eq!(contents.pairs, ["deep = tief", "near = nah"]);
    assert_eq!(contents.passed_over, ["env"]);

    assert!(read(&[Input::shallow(folder.root.path())], "en", &folder.options).is_err());

    folder.write("top.en-de.tsv", "top\toben");
    let contents = folder.read("en");
    assert_eq!(contents.pairs, ["top = oben"]);
    assert_eq!(contents.passed_over, ["a", "c", "env"]);
    folder.options.recursive = true;
    assert_eq!(folder.read("en").pairs.len(), 3);
}

#[test]
fn every_file_is_used_or_listed() {
    let names = [
        "a.en",
        "a.de",
        "a.fr",
        "alone.it",
        "notes.txt",
        "photo.png",
        "app.pot",
        "empty.po",
        "model.mo",
        "b.align",
        "c.en",
        "c.en_GB",
    ];
    let folder = Folder::with(&names.map(|name| (name, if name == "empty.po" { "" } else { "x" })));
    let account = |inputs: &[Input]| {
        let found = discover(inputs, "en", &["de".into()], &folder.options).unwrap();
        let used = found.corpora.iter().flat_map(Corpus::files).map(Path::to_owned);
        let all = used.chain(found.passed_over.iter().map(|file| file.path.clone()));
        (all.sorted().collect_vec(), found.passed_over)
    };
    let expected = names.iter().map(|name| folder.path(name)).sorted().collect_vec();
    assert_eq!(account(&[Input::path(folder.root.path())]).0, expected);

    let named = expected.iter().filter(|path| !path.ends_with("model.mo")).collect_vec();
    let (all, passed_over) = account(&named.iter().map(Input::path).collect_vec());
    assert!(all.iter().eq(named));
    let notes = passed_over.iter().find(|file| file.path.ends_with("notes.txt")).unwrap();
    assert_eq!(notes.kind, Unused::Problem);
}

#[test]
fn one_corpus_counts_once_in_its_best_form() {
    let folder =
        Folder::with(&[("de-en.zip", zip(&[("a.de-en.de", "Zip"), ("a.de-en.en", "zip")]))]);
    let best = || {
        let contents = folder.read("en de");
        assert_eq!(contents.corpora.len(), 1);
        contents.pairs[0].clone()
    };
    assert_eq!(best(), "zip = Zip");
    folder.write("a.en-de.tsv", "tsv\tTSV");
    assert_eq!(best(), "tsv = TSV");
    folder.write("a.de-en.de.gz", "Gzip");
    folder.write("a.de-en.de", "das Haus");
    folder.write("a.de-en.en", "house");
    assert_eq!(best(), "house = das Haus");
    folder.write("phrase-table.gz", formats::TABLE);
    assert!(best().contains("Counts"));
    folder.write("aligned.srctotgt", "0-0");
    folder.write("aligned.tgttosrc", "0-0 1-0");
    assert_eq!(best(), "house = das Haus @ 0-0 0-1");
    folder.write("aligned.grow-diag-final-and", "1-0");
    assert_eq!(best(), "house = das Haus @ 0-1");
    assert_eq!(folder.read("en de").passed_over.len(), 7);
}

#[test]
fn the_text_beside_a_phrase_table_shows_its_sides() {
    let files = [("t.de", "das Haus Heim"), ("t.en", "house"), ("phrase-table", formats::TABLE)];
    assert!(Folder::with(&files).read("de en").pairs[0].starts_with("das Haus = house"));
    Folder::with(&files).assert_fails("en fr", &["de-en"]);
    Folder::with(&files[2..]).assert_fails("en de fr", &["one language in `pivots`"]);
}

#[test]
fn the_order_of_corpora_ignores_folders_and_arguments() {
    for [one, other] in [["x", "y"], ["y", "x"]] {
        let folder = Folder::with(&[
            (&format!("{one}/a.en-de.tsv"), "first\teins"),
            (&format!("{other}/a.en-de.tsv"), "second\tzwei"),
        ]);
        let inputs = ["x", "y", "x/../y", "x/a.en-de.tsv"].map(|it| Input::path(folder.path(it)));
        let contents = read(&inputs, "en de", &folder.options).unwrap();
        assert_eq!(contents.pairs, ["first = eins", "second = zwei"]);
    }
}

#[test]
fn named_files_may_lie_apart_or_stand_for_their_stem() {
    let files = [("text/t.de", "das Haus"), ("text/t.en", "house"), ("model/aligned.union", "1-0")];
    let folder = Folder::with(&files);
    let inputs = ["text/t.de", "model"].map(|name| Input::path(folder.path(name)));
    assert_eq!(read(&inputs, "en de", &folder.options).unwrap().pairs, ["house = das Haus @ 0-1"]);
}

#[test]
fn pair_serves_names_that_say_nothing() {
    let folder =
        Folder::with(&[("one", "a b"), ("two", "x y"), ("links", "0-1"), ("both", "x\ta")]);
    let [one, two, links, both] = ["one", "two", "links", "both"].map(|name| folder.path(name));
    let pairs = |input| read(&[input], "en de", &folder.options).unwrap().pairs;
    assert_eq!(pairs(Input::linked_pair(("en", &one), ("de", &two), &links)), ["a b = x y @ 0-1"]);
    assert_eq!(pairs(Input::linked_pair(("de", &two), ("en", &one), &links)), ["a b = x y @ 1-0"]);
    assert_eq!(pairs(Input::pair(("de", &both), ("en", &both))), ["a = x"]);
}

#[test]
fn ordinary_files_are_nothing_but_possible_corpora_are_an_error() {
    let folder = Folder::with(&[
        ("README.md", "# Notes\n"),
        ("README.de", "Hinweise\n"),
        ("README.en", "Notes\n"),
        ("LICENSE", "Terms\n"),
        ("requirements.txt", "ruff\n"),
        ("run.sh", "true\n"),
        ("run.pl", "1;\n"),
        ("phrases.txt", "under control\n"),
        ("pivot.index", "\0\0\0"),
        ("paraphrases.tsv", "big\tlarge\t1.5\t0.25\n"),
        ("ppdb.txt", "[X] ||| big ||| large ||| p=1 ||| 0-0\n"),
        ("photos.zip", "damaged"),
    ]);
    let search = || folder.try_read("en de").unwrap_err();
    assert!(matches!(search(), Error::NoCorpus(_)));
    for names in [&["english.txt", "german.txt"][..], &["a.src", "a.tgt"], &["t.de"], &["t.tsv"]] {
        names
            .iter()
            .for_each(|name| folder.write(name, if *name == "t.tsv" { "a\tb" } else { "a" }));
        let Error::Request(message) = search() else { panic!("{names:?} may be a corpus") };
        assert!(message.contains("`Input::pair") && message.contains(names[0]), "{message}");
        names.iter().for_each(|name| fs::remove_file(folder.path(name)).unwrap());
    }
}

#[test]
fn an_origin_does_not_depend_on_where_the_input_lies() {
    let folder = Folder::with(&[("a/t.zip", zip(&[("t.en", "yes"), ("t.de", "ja")]))]);
    for (input, origin) in [("", "a/t.zip/t.en"), ("a/t.zip", "t.zip/t.en")] {
        let found = discover(&[Input::path(folder.path(input))], "en", &[], &folder.options);
        assert_eq!(found.unwrap().corpora[0].origin, origin);
    }
}
