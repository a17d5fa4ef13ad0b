//! Files as people really have them, from `pivot build` to an answer.

use std::fs;
use std::io::Write;

use crate::common::{Workspace, fixture};
use flate2::write::GzEncoder;
use itertools::Itertools;

const BUILD: [&str; 3] = ["build", "--src", "en"];

/// The first lines of one side of the sample.
fn sample(language: &str, lines: usize) -> String {
    let text = fs::read_to_string(fixture(&format!("sample/sample.{language}"))).unwrap();
    text.lines().take(lines).map(|line| format!("{line}\n")).collect()
}

/// A small corpus, English first.
fn sides() -> [String; 2] {
    ["en", "de"].map(|language| sample(language, 60))
}

fn with_sides([en, de]: [impl AsRef<[u8]>; 2]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("train.en", en);
    workspace.write("train.de", de);
    workspace
}

fn with_file(name: &str, contents: impl AsRef<[u8]>) -> Workspace {
    let workspace = Workspace::new();
    workspace.write(name, contents);
    workspace
}

/// Builds from the whole folder, and returns the summary.
#[track_caller]
fn build(workspace: &Workspace, flags: &[&str]) -> String {
    workspace.succeed(&[&BUILD, flags].concat()).stderr
}

/// Builds, and returns every paraphrase with its probability.
#[track_caller]
fn learned(workspace: &Workspace, flags: &[&str]) -> String {
    build(workspace, flags);
    dump(workspace)
}

fn dump(workspace: &Workspace) -> String {
    let table = workspace.succeed(&["dump", "--rank", "probability"]).stdout;
    assert!(!table.is_empty());
    table
}

/// A phrase's paraphrases, each with its probability.
#[track_caller]
fn answers(workspace: &Workspace, phrase: &str) -> Vec<String> {
    let outcome = workspace.succeed(&["query", "--rank", "probability", phrase]);
    let rows = outcome.column(1).into_iter().zip(outcome.column(3));
    rows.map(|(text, share)| format!("{text} {:.2}", share.parse::<f64>().unwrap())).collect()
}

/// `a ||| b ||| links` that ties all of each phrase to its one-word translation. A word on each
/// side, which differs from line to line, keeps the phrase inside a sentence that is no repeat.
fn glossary(entries: &[(&str, &str)]) -> String {
    let line = |((phrase, translation), tag): (&(&str, &str), char)| {
        let words = phrase.split(' ').count();
        let links = (1..=words).map(|at| format!("{at}-1")).join(" ");
        let last = words + 1;
        format!("a{tag} {phrase} b{tag} ||| c{tag} {translation} d{tag} ||| 0-0 {links} {last}-2\n")
    };
    entries.iter().zip('a'..).map(line).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

/// The pairs of `sides` in each format that holds both in one file, with a name for it.
fn single_files([en, de]: &[String; 2]) -> [(&'static str, String); 5] {
    let each = |row: fn(&str, &str) -> String| -> String {
        en.lines().zip(de.lines()).map(|(en, de)| row(en, de) + "\n").collect()
    };
    let tmx = each(|en, de| {
        format!(
            "<tu><tuv lang='EN'><seg>{en}</seg></tuv><tuv lang='de-DE'><seg>{de}</seg></tuv></tu>"
        )
    });
    let xliff = each(|en, de| {
        format!("<trans-unit><source>{en}</source><target>{de}</target></trans-unit>")
    });
    let file = "<file source-language='en' target-language='de'>";
    [
        ("train.en-de.tsv", each(|en, de| format!("{en}\t{de}"))),
        ("train.en-de", each(|en, de| format!("{en} ||| {de}"))),
        ("train.tmx", format!("<tmx><body>\n{tmx}</body></tmx>\n")),
        ("train.xlf", format!("<xliff>{file}<body>\n{xliff}</body></file></xliff>\n")),
        ("train.de.po", each(|en, de| format!("msgid \"{en}\"\nmsgstr \"{de}\"\n"))),
    ]
}

#[track_caller]
fn assert_says(summary: &str, words: &str) {
    assert!(summary.contains(words), "no {words:?} in: {summary}");
}

#[test]
fn every_format_gives_the_same_paraphrases_however_it_was_saved() {
    let saves: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        utf16,
        |text| text.split_inclusive('\n').flat_map(gzip).collect(),
    ];
    let clean = learned(&with_sides(sides()), &[]);
    for save in saves {
        assert_eq!(
            learned(&with_sides([save(&sides()[0]), sides()[1].clone().into()]), &[]),
            clean
        );
        for (name, text) in single_files(&sides()) {
            assert_eq!(learned(&with_file(name, save(&text)), &[]), clean, "{name}");
        }
    }
}

#[test]
fn useless_pairs_are_counted_and_later_ones_stay_paired() {
    let [en, de] = sides();
    let endless = "word ".repeat(5000);
    let messy = [format!(" \nAlone.\n{endless}\n{en}"), format!("Allein.\n\n{endless}\n{de}")];
    let workspace = with_sides(messy);
    let summary = build(&workspace, &[]);
    assert_says(&summary, "63 pairs read, 60 used");
    assert_says(&summary, "2 empty (first on line 1)");
    assert_says(&summary, "1 too long (over 500 tokens) (first on line 3)");
    assert_eq!(dump(&workspace), learned(&with_sides(sides()), &[]));
}

#[test]
fn unequal_files_are_refused_with_both_lengths() {
    let workspace = with_sides([sample("en", 57), sample("de", 43)]);
    workspace.fail(&BUILD, &["train.en", "train.de", "57", "43"]);
}

#[test]
fn odd_characters_read_as_their_plain_spelling() {
    let odd = |text: String| {
        let spaces = ["\r", "\u{85}", "\u{2028}", "\u{2029}", "\u{a0}"].into_iter().cycle();
        let words = text.split(' ').count();
        let text: String = text.split(' ').interleave(spaces.take(words - 1)).collect();
        text.replace("tr", "\u{ad}tr").replace('\'', "’").replace('ü', "u\u{308}")
    };
    let clean = learned(&with_sides(sides()), &[]);
    assert_eq!(learned(&with_sides(sides().map(odd)), &[]), clean);
}

#[test]
fn links_and_queries_hold_through_odd_characters() {
    let entries =
        [("don’t\u{a0}fuss", "ruhig"), ("re\u{ad}lax", "ruhig"), ("cafe\u{301}", "ruhig")];
    let workspace = with_file("c.en-de", glossary(&entries));
    build(&workspace, &[]);
    assert_eq!(answers(&workspace, "don't fuss"), ["café 0.33", "relax 0.33"]);

    let batch = |input: Vec<u8>| {
        let flags = ["query", "--rank", "probability", "--batch", "-"];
        workspace.run_with_input(&flags, input).column(1).join(",")
    };
    let plain = batch("don't fuss\nrelax\ncafé\n".into());
    assert_eq!(plain.split(',').count(), 6);
    let odd = "DO\u{a0}N’T\u{2028}fuss\r\n re\u{ad}lax \r\ncafe\u{301}";
    assert_eq!(batch(format!("\u{feff}{odd}").into()), plain);
    assert_eq!(batch(utf16(odd)), plain);
}

#[test]
fn tokenisations_add_up_to_one_phrase() {
    let hyphens = ["go-ahead", "go - ahead", "go @-@ ahead", "approval"].map(|it| (it, "Zusage"));
    let clitics = ["minute's", "minute 's", "minute' s", "brief"].map(|it| (it, "kurz"));
    let workspace = with_file("c.en-de", glossary(&[hyphens, clitics].concat()));
    build(&workspace, &[]);
    assert_eq!(answers(&workspace, "approval"), ["go-ahead 0.75"]);
    assert_eq!(answers(&workspace, "brief"), ["minute's 0.75"]);
    assert_eq!(answers(&workspace, "go - ahead"), ["approval 0.25"]);
    assert_eq!(answers(&workspace, "minute' s"), ["brief 0.25"]);
}

#[test]
fn latin1_needs_its_flag_in_every_format() {
    let clean = learned(&with_sides(sides()), &[]);
    let files = single_files(&sides()).map(|(name, text)| (name, with_file(name, latin1(&text))));
    let pair = ("train.de", with_sides(sides().map(|text| latin1(&text))));
    for (name, workspace) in files.into_iter().chain([pair]) {
        workspace.fail(&BUILD, &[name, ", line ", "--encoding"]);
        assert_eq!(learned(&workspace, &["--encoding", "latin1"]), clean, "{name}");
    }
}

#[test]
fn stray_bad_lines_are_counted_and_many_are_an_error() {
    let good = glossary(&[("big", "groß"); 20]);
    let strays: [(&[u8], _); 3] = [
        (b"caf\xe9 ||| Lokal ||| 0-0\n", "invalid UTF-8"),
        (b"far ||| weit ||| 0-9\n", "a link out of range"),
        (b"alone\n", "a missing column"),
    ];
    for (line, reason) in strays {
        let with = |count| with_file("c.en-de", [good.as_bytes(), &line.repeat(count)].concat());
        let summary = build(&with(3), &[]);
        assert_says(&summary, "23 pairs read, 20 used");
        assert_says(&summary, &format!("{reason} (first on line 21)"));
        with(4).fail(&BUILD, &["c.en-de, line 21", reason]);
    }
}

#[test]
fn bad_lines_of_the_language_models_text_are_counted_too() {
    let workspace = with_sides(sides());
    workspace.write("more/news.txt", b"It is late.\nIt is pass\xe9.\nIt is early.\n");
    let summary = build(&workspace, &["--lm-text", "more/news.txt"]);
    assert_says(&summary, "news.txt");
    assert_says(&summary, "invalid UTF-8 (first on line 2)");
}

#[test]
fn files_that_do_not_translate_each_other_are_refused() {
    const DOUBT: &str = "not to be translations of each other";
    let [en, de] = ["en", "de"].map(|language| sample(language, 300));
    let mut lines = de.lines().collect_vec();
    fastrand::Rng::with_seed(1).shuffle(&mut lines);
    with_sides([&en, &lines.join("\n")]).fail(&BUILD, &[DOUBT]);
    assert!(!build(&with_sides([en, de]), &[]).contains(DOUBT));
}

#[test]
fn content_decides_what_is_compressed_and_half_a_file_is_refused() {
    let [en, de] = sides();
    let workspace = with_file("train.en.gz", &en);
    workspace.write("train.de.gz", gzip(&de));
    assert_eq!(learned(&workspace, &[]), learned(&with_sides(sides()), &[]));
    workspace.write("train.de.gz", &gzip(&de)[..300]);
    workspace.fail(&BUILD, &["train.de.gz"]);
}

#[test]
fn other_tools_markers_are_ordinary_words() {
    let words = ["|||", "<", "NULL", "<s>", "<unk>"];
    let en = words.iter().map(|word| format!("a {word}\n")).join("") + "a mark\n";
    let workspace = with_sides([en, "ein Zeichen\n".repeat(6)]);
    workspace.write("train.align", "0-0 1-1\n".repeat(6));
    build(&workspace, &["--verbatim", "--link-order", "src-first"]);
    for word in words {
        assert!(answers(&workspace, "mark").contains(&format!("{word} 0.17")), "{word}");
        assert!(answers(&workspace, word).contains(&"mark 0.17".into()), "{word}");
    }
    let rules = workspace.succeed(&["dump", "--rank", "probability", "--format", "ppdb"]).stdout;
    assert_eq!(rules.lines().map(|rule| rule.matches("|||").count()).dedup().collect_vec(), [5]);
}

#[test]
fn words_that_differ_in_case_stay_apart() {
    let entries = [("US", "USA"), ("America", "USA"), ("us", "uns"), ("ourselves", "uns")];
    let workspace = with_file("c.en-de", glossary(&entries));
    build(&workspace, &[]);
    assert_eq!(answers(&workspace, "US"), ["America 0.50"]);
    assert_eq!(answers(&workspace, "us"), ["ourselves 0.50"]);
}

#[test]
fn any_script_can_be_the_source() {
    let cases: [(_, &[_], _, _); 5] = [
        ("zh", &["喜欢音乐", "喜欢 音乐", "喜 欢 音 乐", "爱听歌"], "爱听歌", "喜欢音乐 0.75"),
        ("ja", &["本を読む", "本 を 読む", "読書"], "読書", "本を読む 0.67"),
        ("th", &["กินข้าว", "ทานอาหาร"], "กิน ข้าว", "ทานอาหาร 0.50"),
        ("hi", &["किताब", "पुस्तक"], "किताब", "पुस्तक 0.50"),
        ("tr", &["ılık", "sıcak"], "ILIK", "sıcak 0.50"),
    ];
    for (language, phrases, query, answer) in cases {
        let entries = phrases.iter().map(|&phrase| (phrase, "it")).collect_vec();
        let workspace = with_file(&format!("c.{language}-en"), glossary(&entries));
        workspace.succeed(&["build", "--src", language]);
        assert_eq!(answers(&workspace, query), [answer]);
    }
}

#[test]
fn a_control_character_does_not_end_a_tmx() {
    let [_, _, (name, tmx), ..] = single_files(&sides());
    let broken = tmx.replacen(" is ", "\u{b}is&#x1;", 1);
    assert_ne!(broken, tmx);
    assert_eq!(learned(&with_file(name, broken), &[]), learned(&with_file(name, tmx), &[]));
}

#[test]
fn one_pair_is_enough_for_a_language_model() {
    let workspace = with_sides(["Yes.", "Ja."]);
    build(&workspace, &["--lm-order", "5"]);
    assert_says(&workspace.succeed(&["info", "--verify"]).stdout, "order 5");
}

#[test]
fn a_missing_language_is_refused_with_those_found() {
    with_sides(sides()).fail(&["build", "--src", "en", "--pivot", "de,fi"], &["fi", "de-en"]);
}

#[test]
fn an_untranslated_file_fails_a_build_only_if_it_is_needed() {
    let workspace = with_sides(sides());
    let clean = learned(&workspace, &[]);
    for name in ["app.de.po", "app.fi.po"] {
        workspace.write(name, "msgid \"Open\"\nmsgstr \"\"\n");
    }
    let summary = build(&workspace, &[]);
    assert_says(&summary, "app.de (de, PO): 1 pairs read, 0 used");
    assert_says(&summary, "app.fi (fi, PO): 1 pairs read, 0 used");
    assert_eq!(dump(&workspace), clean);
    for needed in ["--pivot=de,fi", "app.de.po"] {
        workspace.fail(&["build", "--src", "en", needed], &["no usable pair", "untranslated"]);
    }
}

#[test]
fn reversed_and_one_based_links_are_recognised() {
    let build_with = |links: &str| {
        let workspace = with_file("c.en-de.align", links);
        workspace.write("c.en-de.en", "it is very big\nit is huge\n");
        workspace.write("c.en-de.de", "ist riesig\nist riesig\n");
        (build(&workspace, &[]), dump(&workspace))
    };
    let (summary, clean) = build_with("0-0 1-0 2-1 3-1\n0-0 1-0 2-1\n");
    assert_says(&summary, "src-first, 0-based");
    let (summary, turned) = build_with("1-1 1-2 2-3 2-4\n1-1 1-2 2-3\n");
    assert_says(&summary, "pivot-first, 1-based");
    assert_eq!(turned, clean);
}
