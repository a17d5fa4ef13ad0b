//! What `pivot build` mends, skips or doubts in a corpus, and what it lets pass.

use crate::common::{Outcome, Workspace, fixture};
use itertools::{Itertools, iproduct};

fn sample(language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(fixture(&format!("sample/sample.{language}"))).unwrap();
    text.lines().map(str::to_owned).collect()
}

/// Sentences of two made-up languages, word for word.
fn invented(pairs: usize) -> [Vec<String>; 2] {
    let mut random = fastrand::Rng::with_seed(5);
    let words = [(); 2].map(|()| {
        let mut word = || (0..6).map(|_| random.lowercase()).collect::<String>();
        (0..400).map(|_| word()).collect_vec()
    });
    let mut sentence =
        || (0..random.usize(4..12)).map(|_| (random.f32().powi(2) * 400.0) as usize).collect_vec();
    let sentences = (0..pairs).map(|_| sentence()).collect_vec();
    words.map(|words| {
        sentences.iter().map(|ids| ids.iter().map(|&id| &words[id]).join(" ")).collect()
    })
}

fn write(workspace: &Workspace, stem: &str, sides: [(&str, &[String]); 2]) {
    for (language, lines) in sides {
        workspace.write(&format!("{stem}.{language}"), lines.join("\n") + "\n");
    }
}

/// Writes `c/part000` and so on, with so many lines in each.
fn write_parts(
    workspace: &Workspace,
    lines: usize,
    [(a, one), (b, other)]: [(&str, &[String]); 2],
) {
    for (number, (one, other)) in one.chunks(lines).zip(other.chunks(lines)).enumerate() {
        write(workspace, &format!("c/part{number:03}"), [(a, one), (b, other)]);
    }
}

const BUILD: &[&str] = &["build", "--src", "en", "c", "--no-lm", "--max-phrase-len", "1"];

fn warnings(outcome: &Outcome) -> Vec<&str> {
    let warnings = outcome.stderr.lines().filter(|line| line.starts_with("warning"));
    warnings.filter(|line| !line.contains("index is empty")).collect()
}

/// Builds, and expects just one doubt with all of `words`. It is an error if nothing was learned.
#[track_caller]
fn doubt(workspace: &Workspace, words: &[&str]) -> String {
    let outcome = workspace.run(BUILD);
    let mut doubts = warnings(&outcome);
    doubts.extend(outcome.stderr.lines().filter(|line| line.contains("nothing was learned")));
    assert!(
        doubts.len() == 1 && words.iter().all(|it| doubts[0].contains(it)),
        "{}",
        outcome.stderr
    );
    doubts[0].to_owned()
}

#[track_caller]
fn pass(workspace: &Workspace) -> Outcome {
    let outcome = workspace.succeed(BUILD);
    assert_eq!(warnings(&outcome), [""; 0]);
    outcome
}

fn dump(workspace: &Workspace) -> String {
    workspace.succeed(&["dump", "--rank", "probability"]).stdout
}

fn corpus(sides: [(&str, &[String]); 2]) -> Workspace {
    let workspace = Workspace::new();
    write(&workspace, "c/t", sides);
    workspace
}

fn russian() -> [Vec<String>; 2] {
    let actions = [("Open", "Открыть"), ("Close", "Закрыть"), ("Save", "Сохранить")];
    let things = [("file", "файл"), ("PDF list", "список PDF"), ("window", "окно")];
    let pairs = iproduct!(actions, things).map(|(action, thing)| {
        (format!("{} {}", action.0, thing.0), format!("{} {}", action.1, thing.1))
    });
    <(Vec<_>, Vec<_>)>::into(pairs.unzip())
}

#[test]
fn swapped_sides_are_an_error() {
    let (english, german, [terms, russian]) = (sample("en"), sample("de"), russian());
    // The detector has neither Luxembourgish nor Kyrgyz.
    for (pivot, own, other) in [
        ("de", &english[..20], &german[..20]),
        ("lb", &english, &german),
        ("ru", &terms, &russian),
        ("ky", &terms, &russian),
    ] {
        pass(&corpus([("en", own), (pivot, other)]));
        corpus([("en", other), (pivot, own)]).fail(BUILD, &["t.en, line 1", "swapped"]);
    }
}

#[test]
fn a_swap_is_found_in_part_of_a_file_and_across_tiny_ones() {
    let (mut english, mut german) = (sample("en"), sample("de"));
    let workspace = Workspace::new();
    write_parts(&workspace, 1, [("en", &german[..30]), ("de", &english[..30])]);
    workspace.fail(BUILD, &["part000.en", "swapped"]);

    let half = english.len() / 2;
    english[half..].swap_with_slice(&mut german[half..]);
    corpus([("en", &english), ("de", &german)]).fail(BUILD, &["swapped"]);
}

#[test]
fn a_phrase_table_in_the_other_direction_is_an_error() {
    let rows = sample("de").into_iter().zip(sample("en"));
    let rows = rows.map(|(de, en)| format!("{de} ||| {en} ||| 0.5 0.5 0.5 0.5\n"));
    let workspace = Workspace::new();
    workspace.write("phrase-table", rows.sorted().collect::<String>());
    let build = |source, pivot| ["build", "--src", source, "--pivot", pivot, "phrase-table"];
    workspace.succeed(&build("en", "de"));
    workspace.fail(&build("de", "en"), &["phrase-table, line", "swapped", "--link-order"]);
}

#[test]
fn a_short_swapped_end_of_a_long_file_is_found() {
    let [mut english, mut german] = ["en", "de"].map(|language| {
        let lines = sample(language);
        let joined = iproduct!(&lines[..64], &lines[64..128]);
        joined.map(|(one, other)| format!("{one} {other}")).collect_vec()
    });
    english[3700..].swap_with_slice(&mut german[3700..]);
    doubt(&corpus([("en", &english), ("de", &german)]), &["t.en, line 3", "swapped"]);
}

#[test]
fn a_side_in_a_third_language_draws_a_warning() {
    let workspace = corpus([("en", &sample("fr")), ("de", &sample("de"))]);
    doubt(&workspace, &["t.en, line", "en side looks like French"]);
    for (pivot, other) in [("fr", "en"), ("de", "de")] {
        let workspace = corpus([("en", &sample("de")[..15]), (pivot, &sample(other)[15..30])]);
        doubt(&workspace, &["t.en, line 1", "en side looks like German"]);
    }
}

#[test]
fn markers_and_labels_are_no_translations() {
    let (mut english, german) = (sample("en"), sample("de"));
    let clean = corpus([("en", &english), ("de", &german)]);
    pass(&clean);
    let extra = iproduct!(["Owls", "Moths", "Foxes", "Bats"], ["hunt", "fly", "wake", "feed"]);
    english.extend(extra.map(|(who, what)| format!("{who} {what} nightly.")));
    for (marker, reason) in [
        ("__NULL__", "16 marked as missing"),
        ("Nachts _ _ NULL _ _", "16 marked as missing"),
        ("NaN", "16 marked as missing"),
        ("None", "16 marked as missing"),
        ("[not translated]", "16 with a label"),
    ] {
        let marked =
            german.iter().cloned().pad_using(english.len(), |_| marker.into()).collect_vec();
        let workspace = corpus([("en", &english), ("de", &marked)]);
        assert!(pass(&workspace).stderr.contains(reason), "{marker}");
        assert_eq!(dump(&workspace), dump(&clean), "{marker}");
    }
}

#[test]
fn a_sentence_that_stands_beside_many_longer_ones_is_no_translation() {
    let (english, mut german) = (sample("en"), sample("de"));
    german.iter_mut().step_by(4).for_each(|line| *line = "Kein Text da.".into());
    let workspace = corpus([("en", &english), ("de", &german)]);
    assert!(pass(&workspace).stderr.contains("with a label"));
}

#[test]
fn a_column_of_labels_or_codes_is_refused() {
    let english = sample("en");
    let columns: [fn(usize) -> String; 3] = [
        |n| ["positive", "negative"][n % 2].into(),
        |n| format!("talk_{n}"),
        |n| (n * 7).to_string(),
    ];
    for (column, len) in iproduct!(columns, [6, english.len()]) {
        let other = (0..len).map(column).collect_vec();
        corpus([("en", &english[..len]), ("de", &other)]).fail(BUILD, &["t.en", "label or code"]);
    }
}

#[test]
fn many_phrases_may_share_a_translation() {
    let english =
        iproduct!(["get", "come", "move", "press"], ["on with it", "right along", "ahead"]);
    let english = english.map(|(verb, rest)| format!("{verb} {rest}")).collect_vec();
    let workspace = corpus([("en", &english), ("de", &vec!["weitermachen".into(); 12])]);
    assert!(pass(&workspace).stderr.contains("12 used"));
}

#[test]
fn pieces_and_entities_give_the_index_of_the_plain_text() {
    let (english, german) = (sample("en"), sample("de"));
    let clean = corpus([("en", &english), ("de", &german)]);
    pass(&clean);
    let spellings: [fn(&str, &str) -> String; 4] = [
        |start, end| format!("{start}{}{end}", if end.is_empty() { "" } else { "@@ " }),
        |start, end| format!("▁{start} {end}"),
        |start, end| format!("{start}{}{end}", if end.is_empty() { "" } else { " ##" }),
        |start, end| format!("{start}{end}").replace('ü', "&uuml;").replace('ß', "&#223;"),
    ];
    for spell in spellings {
        let word = |word: &str| {
            let is_long = word.len() > 5 && word.chars().all(char::is_alphabetic);
            let (start, end) =
                word.split_at(if is_long { word.floor_char_boundary(3) } else { word.len() });
            spell(start, end)
        };
        let cut = |lines: &[String]| {
            lines.iter().map(|line| line.split(' ').map(word).join(" ")).collect_vec()
        };
        let workspace = corpus([("en", &cut(&english)), ("de", &cut(&german))]);
        pass(&workspace);
        assert_eq!(dump(&workspace), dump(&clean));
    }

    let split = german.iter().map(|line| line.replace('ü', " & uuml ; ")).collect_vec();
    let workspace = corpus([("en", &english), ("de", &split)]);
    doubt(&workspace, &["t.en, line", "entities"]);
    assert!(workspace.succeed(&["info"]).stdout.contains("cut out of its word"));
}

#[test]
fn losing_most_pairs_draws_a_warning_however_small_the_files() {
    let [mut source, pivot] = invented(60);
    source.iter_mut().skip(20).for_each(|line| *line = format!("{line} ").repeat(130));
    doubt(&corpus([("en", &source), ("de", &pivot)]), &["t.en, line 21", "40 of 60", "too long"]);
    let workspace = Workspace::new();
    write_parts(&workspace, 3, [("en", &source), ("de", &pivot)]);
    doubt(&workspace, &["part006.en, line 3", "20 small corpora", "40 of 60"]);
}

#[test]
fn repeats_blank_lines_and_missing_translations_are_no_evidence() {
    let [source, pivot] = invented(30);
    let source = source.iter().flat_map(|line| [line, line, line, "", "", line].map(String::from));
    let pivot = pivot.iter().flat_map(|line| [line, line, line, "", "", "NULL"].map(String::from));
    let workspace = corpus([("en", &source.collect_vec()), ("de", &pivot.collect_vec())]);
    assert!(pass(&workspace).stderr.contains("180 pairs read, 30 used"));
}

#[test]
fn a_missing_line_is_found_where_it_is() {
    let [mut source, mut pivot] = invented(2501);
    // Skipped pairs make lines and rows differ.
    source[100..400].fill(String::new());
    pivot.remove(2329);
    let warning =
        doubt(&corpus([("en", &source[..2500]), ("de", &pivot)]), &["t.en", "translations"]);
    let line: usize = warning.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(line.abs_diff(2330) <= 3, "{warning}");
}

#[test]
fn supplied_links_do_not_hide_a_missing_line() {
    let [mut source, mut pivot] = invented(1501);
    // Every word gets a synonym.
    source.iter_mut().step_by(2).for_each(|line| *line = line.replace(' ', "s "));
    pivot.remove(1000);
    let linked = |pairs: usize| {
        let workspace = corpus([("en", &source[..pairs]), ("de", &pivot[..pairs])]);
        workspace.write("c/t.align", "0-0 1-1 2-2 3-3\n".repeat(pairs));
        workspace
    };
    let (clean, shifted) = (linked(1000), linked(1500));
    assert!(!pass(&clean).stderr.contains("Linking"));
    doubt(&shifted, &["t.en", "500 of the 1,500 pairs"]);
    let rows = |workspace| dump(workspace).lines().sorted().map(String::from).collect_vec();
    assert_eq!(rows(&shifted), rows(&clean));
}

#[test]
fn a_word_or_tag_beside_one_sentence_marks_it_as_missing() {
    let english = ["The ferry left at noon.", "Nobody saw the heron.", "Zero"].map(String::from);
    for marker in ["None", "null", "<empty>", "__MISSING__"] {
        let german = ["Die Fähre ging mittags.", marker, "null"].map(String::from);
        let stderr = pass(&corpus([("en", &english), ("de", &german)])).stderr;
        assert!(stderr.contains("2 used") && stderr.contains("1 marked as missing"), "{stderr}");
    }
}

#[test]
fn a_stray_stretch_is_only_counted() {
    let [source, mut pivot] = invented(1500);
    pivot[700..800].rotate_left(1);
    let outcome = pass(&corpus([("en", &source), ("de", &pivot)]));
    assert!(outcome.stderr.contains("no links for 100 pairs"), "{}", outcome.stderr);
}

#[test]
fn a_note_on_a_stray_stretch_keeps_how_the_links_were_read() {
    let [source, mut pivot] = invented(2100);
    pivot[700..800].rotate_left(1);
    // A second file that is all out of step has the supplied links of both checked.
    pivot[1500..].rotate_left(1);
    let workspace = Workspace::new();
    for (name, rows) in [("a", 0..1500), ("b", 1500..2100)] {
        workspace.write(&format!("c/{name}.en"), source[rows.clone()].join("\n"));
        workspace.write(&format!("c/{name}.de"), pivot[rows.clone()].join("\n"));
        workspace.write(&format!("c/{name}.align"), "0-0 1-1 2-2 3-3\n".repeat(rows.len()));
    }
    let stderr = workspace.succeed(&["build", "c", "--src", "en"]).stderr;
    assert!(stderr.contains("; no links for 100 pairs"), "{stderr}");
}

#[test]
fn small_files_are_judged_together() {
    let [source, pivot] = invented(601);
    let workspace = Workspace::new();
    write_parts(&workspace, 20, [("en", &source[..600]), ("de", &pivot[..600])]);
    pass(&workspace);
    write_parts(&workspace, 20, [("en", &source[..600]), ("de", &pivot[1..])]);
    doubt(&workspace, &["part000.en", "29 other small corpora", "translations"]);
}

#[test]
fn copied_sentences_are_a_fault_except_in_a_catalogue() {
    let (english, mut german) = (&sample("en")[..60], sample("de")[..60].to_vec());
    german[15..].clone_from_slice(&english[15..]);
    doubt(&corpus([("en", english), ("de", &german)]), &["t.en, line", "untranslated"]);

    let workspace = Workspace::new();
    let units =
        english.iter().zip(&german).map(|(en, de)| format!("msgid {en:?}\nmsgstr {de:?}\n"));
    workspace.write("c/de.po", units.collect_vec().join("\n"));
    pass(&workspace);
}
