//! `pivot dump`

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use crate::common::Workspace;
use itertools::Itertools;
use parquet::file::reader::SerializedFileReader;
use parquet::record::RowAccessor;
use pivot::export::DumpOptions;

const FORMATS: [&str; 6] = ["tsv", "json", "ppdb", "meteor", "solr", "nlpaug"];

/// Flags under which nothing is left out, whatever the ranking's weights.
const EVERYTHING: &str = "--rank probability --all --top 1000";

const HOSTILE: &str = "||| a|||b |||| | => a=>b # #tag \\ a\\ a\\,b , 1,000 [X,1] \" <s> NULL \
    \u{1} a\u{b}b a\u{1c}b a\u{85}b a\u{2028}b a\rb \u{a0} 中文 😀 C++ xc3 plain";

fn dump(workspace: &Workspace, flags: &str) -> String {
    workspace.succeed(&["dump"].into_iter().chain(flags.split_whitespace()).collect_vec()).stdout
}

fn refuse(workspace: &Workspace, flags: &str, words: &[&str]) {
    workspace.fail(&["dump"].into_iter().chain(flags.split_whitespace()).collect_vec(), words);
}

/// Builds from pairs of an English phrase and the one German word that all of it is linked to.
fn with_pairs(pairs: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    let links = |phrase: &str| (0..phrase.split(' ').count()).map(|at| format!("0-{at}")).join(" ");
    workspace.write("c.de-en.en", pairs.iter().map(|pair| pair.0).join("\n"));
    workspace.write("c.de-en.de", pairs.iter().map(|pair| pair.1).join("\n"));
    workspace.write("c.de-en.align", pairs.iter().map(|pair| links(pair.0)).join("\n"));
    let build = "build --src en --pivot de --verbatim --link-order pivot-first .";
    workspace.succeed(&build.split(' ').collect_vec());
    workspace
}

fn with_cars() -> Workspace {
    let cars = ["car", "car", "Auto", "set of wheels"].map(|phrase| (phrase, "wagen"));
    with_pairs(&[&cars[..], &[("car", "waggon"), ("café", "lokal"), ("bar", "lokal")]].concat())
}

/// Phrase, paraphrase, score and probability.
fn rows(tsv: &str) -> Vec<(&str, &str, f32, f32)> {
    let cells = tsv.lines().map(|line| line.split('\t').collect_tuple().expect(line));
    cells.map(|(a, b, score, p)| (a, b, score.parse().unwrap(), p.parse().unwrap())).collect()
}

/// The features of each pair in a PPDB file.
fn rules(ppdb: &str) -> BTreeMap<(&str, &str), BTreeMap<&str, f32>> {
    let fields = ppdb.lines().map(|line| line.split(" ||| ").collect_tuple().expect(line));
    let rules = fields.map(|(_, phrase, paraphrase, features, _, _)| {
        let features = features.split(' ').map(|feature| feature.split_once('=').unwrap());
        ((phrase, paraphrase), features.map(|(name, x)| (name, x.parse().unwrap())).collect())
    });
    rules.collect()
}

/// Reads the first member only, as some readers do.
fn gunzip(bytes: &[u8]) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    text
}

/// Holds each rule's probabilities to those that the TSV has for the pair and for its reverse.
fn assert_both_directions(workspace: &Workspace) {
    let tsv = dump(workspace, EVERYTHING);
    let probabilities: BTreeMap<_, _> =
        rows(&tsv).into_iter().map(|(a, b, _, probability)| ((a, b), probability)).collect();
    let ppdb = dump(workspace, &format!("--format ppdb {EVERYTHING}"));
    let mut reversed = 0;
    for ((a, b), features) in rules(&ppdb) {
        assert!((features["-logp(e2|e1)"] + probabilities[&(a, b)].ln()).abs() < 1e-4, "{a}, {b}");
        if let Some(back) = probabilities.get(&(b, a)) {
            assert!((features["-logp(e1|e2)"] + back.ln()).abs() < 1e-4, "{a}, {b}");
            reversed += 1;
        }
    }
    assert!(reversed > 0);
}

#[test]
fn a_dump_agrees_with_query() {
    let workspace = Workspace::with_sample();
    for flags in
        ["--all --format json --top 2 --keep overlaps", "--rank probability", "--min-score 0.01"]
    {
        let tsv = dump(&workspace, &flags.replace("json", "tsv"));
        let phrases = rows(&tsv).into_iter().map(|row| row.0).dedup().collect_vec();
        assert!(phrases.contains(&"under control") && phrases.iter().all_unique());
        let query = ["query", "--batch", "-"].into_iter().chain(flags.split_whitespace());
        let answers = workspace.run_with_input(&query.collect_vec(), phrases.join("\n")).stdout;
        assert!(answers == dump(&workspace, flags), "{flags}");
    }
}

#[test]
fn gzip_holds_the_same_text_and_threads_change_nothing() {
    let workspace = Workspace::with_sample();
    for format in ["tsv", "ppdb", "meteor", "solr"] {
        let flags = format!("--format {format} {EVERYTHING}");
        dump(&workspace, &format!("{flags} -o one.gz --threads 1"));
        dump(&workspace, &format!("{flags} -o five.gz --threads 5"));
        assert!(workspace.read("one.gz") == workspace.read("five.gz"), "{format}");
        assert!(gunzip(&workspace.read("one.gz")) == dump(&workspace, &flags), "{format}");
    }
}

#[test]
fn floors_drop_rows_and_nothing_else() {
    let workspace = Workspace::with_sample();
    let whole = dump(&workspace, "--all");
    let whole = rows(&whole);
    let (_, _, score, probability) = whole[whole.len() / 2];
    let kept = dump(&workspace, &format!("--all --min-prob {probability} --min-score {score}"));
    let expected = whole.iter().filter(|row| row.2 >= score && row.3 >= probability);
    assert!(expected.eq(&rows(&kept)) && rows(&kept).len() < whole.len());
    for bad in ["--min-prob 1.5", "--min-prob -0.1", "--min-prob NaN", "--min-prob 5%"] {
        refuse(&workspace, bad, &["--min-prob"]);
    }
    refuse(&workspace, "--min-score inf", &["--min-score"]);
    refuse(&workspace, "--top 0", &["--top"]);
}

#[test]
fn by_default_only_likely_rows_are_written_and_the_rest_are_counted() {
    let workspace = Workspace::with_sample();
    let all = dump(&workspace, "--all");
    let phrases = rows(&all).into_iter().map(|row| row.0).dedup().join("\n");
    let shown = workspace.run_with_input(&["query", "--batch", "-"], phrases).stdout;
    let (likely, unlikely): (Vec<_>, Vec<_>) =
        rows(&shown).into_iter().partition(|row| row.2 >= DumpOptions::DEFAULT_MIN_SCORE);

    let default = workspace.succeed(&["dump"]);
    assert!(rows(&default.stdout) == likely && likely.len() >= 20, "{}", likely.len());
    assert!(default.stderr.contains(&format!(": {}; --min-score", unlikely.len())), "{default:?}");
    assert!(!workspace.succeed(&["dump", "--all"]).stderr.contains("held back"));
    for format in ["ppdb", "nlpaug"] {
        let text = dump(&workspace, &format!("--format {format}"));
        let lowest = rules(&text).values().map(|it| it["PPDB2.0Score"]).reduce(f32::min);
        assert!(lowest.unwrap() >= DumpOptions::DEFAULT_MIN_SCORE);
    }
}

#[test]
fn words_and_counts_are_limited_on_both_sides() {
    let phrases = ["mail", "mail", "e-mail", "café-mail", "the post", "the post", "the day's post"];
    let workspace = with_pairs(&phrases.map(|phrase| (phrase, "post")));
    let sides = |flags| {
        let tsv = dump(&workspace, &format!("{EVERYTHING} {flags}"));
        rows(&tsv).into_iter().flat_map(|row| [row.0, row.1]).sorted().dedup().join(", ")
    };
    assert_eq!(sides("--max-words 1"), "café-mail, e-mail, mail");
    assert_eq!(sides("--max-words 2"), "café-mail, e-mail, mail, the post");
    assert_eq!(sides("--min-count 2"), "mail, the post");
    assert_eq!(sides("--min-count 2 --max-words 1"), "");
    refuse(&workspace, "--max-words 0", &["--max-words"]);
}

#[test]
fn words_are_counted_in_a_script_without_spaces() {
    let workspace = Workspace::new();
    workspace.write("c.de-zh.zh", "汽车\n轿车\n我们 汽车");
    workspace.write("c.de-zh.de", "wagen\nwagen\nwagen");
    workspace.write("c.de-zh.align", "0-0\n0-0\n0-0 0-1");
    workspace.succeed(&["build", "--src", "zh", "--link-order", "pivot-first", "."]);
    let tsv = |limit| dump(&workspace, &format!("{EVERYTHING} --max-words {limit}"));
    assert!(tsv(1).contains("轿车") && !tsv(1).contains("我们") && tsv(2).contains("我们汽车"));
}

#[test]
fn parquet_has_the_rows_of_the_json() {
    let workspace = Workspace::with_sample();
    let read = |flags: &str| {
        dump(&workspace, &format!("--format parquet -o out.parquet {flags}"));
        let file = std::fs::File::open(workspace.path("out.parquet")).unwrap();
        SerializedFileReader::new(file).unwrap().into_iter().map(Result::unwrap).collect_vec()
    };
    let objects = workspace.succeed(&["dump", "--all", "--format", "json"]).objects();
    let expected = objects.iter().flat_map(|object| {
        object["paraphrases"].as_array().unwrap().iter().map(|row| (&object["phrase"], row))
    });
    for (found, (phrase, row)) in read("--all").iter().zip_eq(expected) {
        let texts = [0, 1, 4].map(|column| found.get_string(column).unwrap().as_str());
        assert_eq!(texts.map(Some), [phrase, &row["text"], &row["relation"]].map(|it| it.as_str()));
        let figures = ["score", "probability"].map(|name| row[name].as_f64().unwrap() as f32);
        assert_eq!([2, 3].map(|column| found.get_float(column).unwrap()), figures);
    }
    assert!(!objects.is_empty() && read("--min-score 2").is_empty());
}

#[test]
fn a_low_floor_reaches_below_the_cut_off_of_a_query() {
    let workspace = Workspace::with_sample();
    assert!(dump(&workspace, "--min-score 0") == dump(&workspace, "--all"));
    let default = format!("--min-score {}", DumpOptions::DEFAULT_MIN_SCORE);
    assert!(dump(&workspace, &default) == dump(&workspace, ""));
}

#[test]
fn ppdb_calls_only_the_same_meaning_an_equivalence() {
    let workspace = Workspace::with_sample();
    let flags = "--all --keep inflections --format";
    let (json, ppdb) =
        (dump(&workspace, &format!("{flags} json")), dump(&workspace, &format!("{flags} ppdb")));
    let ours = json.split("\"relation\":\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    let theirs = ppdb.lines().map(|rule| rule.rsplit(" ||| ").next().unwrap());
    let pairs: BTreeSet<_> =
        ours.zip_eq(theirs).filter(|pair| *pair != ("spelling", "Equivalence")).collect();
    let expected = [
        ("equivalent", "Equivalence"),
        ("inflection", "OtherRelated"),
        ("related", "OtherRelated"),
    ];
    assert_eq!(pairs, expected.into());
}

#[test]
fn a_search_engine_gets_a_shorter_list() {
    let workspace = Workspace::with_sample();
    let solr = dump(&workspace, "--format solr");
    assert!(solr.lines().all(|rule| rule.matches(", ").count() <= 3));
    let longer = dump(&workspace, "--format solr --all --top 10");
    assert!(!solr.is_empty() && solr.len() < longer.len());
}

#[test]
fn each_format_is_as_its_reader_wants() {
    let workspace = with_cars();
    workspace.write("car.txt", "car");
    let car =
        |format| dump(&workspace, &format!("{EVERYTHING} --phrases car.txt --format {format}"));
    // p(wagen|car) = 2/3 and p(Auto|wagen) = 1/4; the other way, 1 and 1/2.
    let ppdb = car("ppdb");
    assert!(ppdb.starts_with("[X] ||| car ||| Auto ||| PPDB2.0Score=0.16666667 "), "{ppdb}");
    let ends = ppdb.lines().map(|rule| rule.trim().split(" ||| ").skip(4).collect_vec());
    assert_eq!(ends.collect_vec(), [["0-0", "OtherRelated"], ["", "OtherRelated"]]);
    let features = &rules(&ppdb)[&("car", "Auto")];
    assert!((features["-logp(e2|e1)"] - 6_f32.ln()).abs() < 1e-5);
    assert!((features["-logp(e1|e2)"] - 2_f32.ln()).abs() < 1e-5);
    assert_eq!(car("nlpaug"), ppdb.lines().next().unwrap().replace("[X]", "[NN/VB/JJ/RB]") + "\n");
    assert_eq!(car("meteor"), "0.16666667\ncar\nauto\n0.16666667\ncar\nset of wheels\n");
    assert_eq!(car("solr"), "car => car, Auto, set of wheels\n");

    workspace.write("stop.txt", "\u{feff}# no auto\r\nthe OF | nor a car\r\n");
    assert_eq!(car("solr --stopwords stop.txt"), "car => car, Auto\n");
    refuse(&workspace, "--stopwords stop.txt", &["--format solr"]);
}

#[test]
fn meteor_gets_two_words_in_the_more_probable_order_only() {
    let table = dump(&with_cars(), &format!("--format meteor {EVERYTHING}"));
    let pairs = table.lines().tuples().map(|(_, a, b)| format!("{a}/{b}"));
    let of_words = pairs.filter(|pair| !pair.contains(' ')).collect_vec();
    assert_eq!(of_words, ["auto/car", "bar/café"]);
}

#[test]
fn ppdb_has_both_directions_with_pooled_counts() {
    assert_both_directions(&Workspace::with_sample());
}

#[test]
fn ppdb_has_both_directions_for_the_mean_of_tables_without_counts() {
    let workspace = Workspace::new();
    let table = |rows: &[(&str, &str, f32, f32)]| {
        rows.iter().map(|(f, e, fe, ef)| format!("{f} ||| {e} ||| {fe} 1 {ef} 1 2.718\n")).join("")
    };
    let de = [("bahn", "car", 0.5, 1.0), ("wagen", "auto", 1.0, 0.25), ("wagen", "car", 0.5, 0.75)];
    let fr = [("char", "auto", 1.0, 0.5), ("char", "car", 1.0, 0.4), ("char", "van", 1.0, 0.1)];
    workspace.write("phrase-table.de-en", table(&de));
    workspace.write("phrase-table.fr-en", table(&fr));
    workspace.succeed(&["build", "--src", "en", "--pivot", "de,fr", "."]);
    assert_both_directions(&workspace);
    refuse(&workspace, "--min-count 2", &["--min-count needs counts"]);
}

#[test]
fn an_index_without_pivots_is_served_in_every_format() {
    let workspace = Workspace::new();
    let text = std::fs::read_to_string(crate::common::fixture("sample/sample.en")).unwrap();
    workspace.write("first.txt", &text);
    workspace.write("second.txt", text.replace(" must ", " should ").replace(" very ", " most "));
    workspace.succeed(&["cotrain", "first.txt", "second.txt"]);
    for format in FORMATS {
        let text = dump(&workspace, &format!("--all --format {format}"));
        assert!(text.contains("should"), "{format}");
    }
    assert_both_directions(&workspace);
}

#[test]
fn no_phrase_breaks_a_format() {
    let alone = HOSTILE.split(' ').map(String::from);
    let phrases = alone.flat_map(|token| [format!("x {token} y"), token]).collect_vec();
    let workspace = with_pairs(&phrases.iter().map(|phrase| (&**phrase, "wort")).collect_vec());
    let [tsv, json, ppdb, meteor, solr, nlpaug] =
        FORMATS.map(|format| dump(&workspace, &format!("--format {format} {EVERYTHING}")));

    let is_break = |c: char| c.is_control() && !"\t\n".contains(c) || c == '\u{2028}';
    for text in [&tsv, &ppdb, &meteor, &solr, &nlpaug] {
        assert!(text.contains("plain") && !text.contains(is_break));
        assert!(text.lines().all(|line| !line.trim().is_empty()));
    }
    assert!(rows(&tsv).iter().any(|row| row.0 == "|||"));
    assert!(json.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
    assert!(ppdb.lines().chain(nlpaug.lines()).all(|line| line.split("|||").count() == 6));
    assert!(rules(&ppdb).contains_key(&("x &#124;&#124;&#124; y", "&#91;X,1&#93;")));
    assert!(meteor.lines().step_by(3).all(|line| line.parse::<f32>().is_ok()));
    assert_eq!(meteor.lines().count() % 3, 0);

    let rule = solr.lines().find_map(|line| line.strip_prefix("plain => ")).unwrap();
    let terms: BTreeSet<_> = rule.split(", ").filter(|term| !term.starts_with("x ")).collect();
    let safe = [r"1\,000", "NULL", "a b", r"a\=>b", r"a\\\,b", "a|||b", "plain", "xc3", "中文"];
    assert_eq!(terms, safe.into());
}

#[test]
fn a_list_of_phrases_may_be_saved_and_spelled_in_any_way() {
    let workspace = Workspace::with_sample();
    let whole = dump(&workspace, "--all");
    let is_listed =
        |line: &&str| line.starts_with("under control\t") || line.starts_with("in check\t");
    let expected: String = whole.split_inclusive('\n').filter(is_listed).collect();
    assert!(!expected.is_empty());

    let list = " UNDER\u{a0} control\r\n\r\nzzz\r\nin check\tKeep it in check.\r\nunder control";
    let utf16 = format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    workspace.write("utf16.txt", utf16);
    assert_eq!(dump(&workspace, "--all --phrases utf16.txt"), expected);
    let piped = workspace.run_with_input(&["dump", "--all", "--phrases", "-"], list);
    assert_eq!(piped.stdout, expected);
    assert!(piped.stderr.contains("not in the index: 1"), "{}", piped.stderr);
}

#[test]
fn a_list_in_another_encoding_needs_the_flag() {
    let workspace = with_cars();
    workspace.write("latin1.txt", b"caf\xe9\n".repeat(4));
    refuse(&workspace, "--phrases latin1.txt -o out", &["latin1.txt, line 1", "--encoding"]);
    assert!(!workspace.path("out").exists());
    let tsv = dump(&workspace, "--rank probability --phrases latin1.txt --encoding latin1");
    assert_eq!(tsv, "café\tbar\t0.5\t0.5\n");
}

#[test]
fn a_dump_replaces_no_index_and_no_input() {
    let workspace = with_cars();
    workspace.write("other.index", workspace.read("pivot.index"));
    workspace.write("list.txt", "car");
    let contents = || workspace.files().iter().map(|name| workspace.read(name)).collect_vec();
    let before = contents();
    refuse(&workspace, "-o pivot.index", &["an index"]);
    refuse(&workspace, "-o other.index", &["an index"]);
    refuse(&workspace, "--phrases list.txt -o ./list.txt", &["--phrases"]);
    refuse(&workspace, "--format solr --stopwords list.txt -o list.txt", &["--stopwords"]);
    refuse(&workspace, "-o c.de-en.en", &["corpus"]);
    refuse(&workspace, "-o c.de-en.align", &["corpus"]);
    refuse(&workspace, "--phrases missing.txt -o list.txt", &["missing.txt"]);
    refuse(&workspace, "-o missing/out.tsv", &["missing/out.tsv"]);
    refuse(&workspace, "-o out.parquet", &["--format parquet"]);
    refuse(&workspace, "--format parquet -o out.gz", &["compressed"]);
    refuse(&workspace, "-o out.xz", &["gzip"]);
    refuse(&workspace, "--format nlpaug -o out.gz", &["uncompressed"]);
    assert!(contents() == before);
}

#[test]
fn a_dump_replaces_an_earlier_dump_of_any_index_in_any_format() {
    let (workspace, other) = (with_cars(), Workspace::with_sample());
    workspace.write("other.index", other.read("pivot.index"));
    workspace.write("out", "");
    let expected = dump(&workspace, EVERYTHING);
    let formats = FORMATS.iter().chain(&["parquet"]);
    for (format, index) in formats.cartesian_product(["pivot.index", "other.index"]) {
        dump(&workspace, &format!("--all --format {format} -i {index} -o out"));
        dump(&workspace, &format!("{EVERYTHING} -o out"));
        assert_eq!(workspace.read("out"), expected.as_bytes());
    }
    workspace.write("out", "[X] ||| a ||| b ||| Score=0.5 -logp(e2|e1)=1.0 ||| \n");
    for name in ["out", "out.gz", "out.gz"] {
        dump(&workspace, &format!("--all -o {name}"));
    }
}

#[test]
fn a_dump_replaces_nothing_else() {
    let workspace = with_cars();
    let files: [&[u8]; 13] = [
        b"the car\tthe auto\t0.75\t0.5\na car\tan auto\t0.25\t0.5\n",
        b"0.25\n0.5\n0.75\n",
        b"notes",
        b"\n\n",
        b"\xff\x00binary",
        b"car\twagen\t0.75\t0.5\nbar\tlokal\t0.25\t0.5\n",
        b"car\tAuto\t4\t1\n",
        b"car\tAuto\t0.5\t0.5\ncar\tbar\t0.5\t0.5\tchecked\n",
        b"{\"phrase\": \"car\", \"paraphrases\": [\"auto\"]}\n",
        b"car => car, auto\ncouch, sofa\n",
        b"[X] ||| car ||| auto ||| PPDB2.0Score=3.5 Abstract=0 ||| 0-0 ||| Equivalence\n",
        b"wagen ||| car ||| 0.5 0.5 0.5 0.5 ||| 0-0 ||| 2 2 1\n",
        b"0.142857142857\ncar\nauto\n",
    ];
    for file in files {
        workspace.write("mine", file);
        refuse(&workspace, "-o mine", &["mine", "not an earlier dump", "remove"]);
        assert_eq!(workspace.read("mine"), file);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_a_read_only_file_stays() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let workspace = with_cars();
    symlink("target.tsv", workspace.path("link.tsv")).unwrap();
    dump(&workspace, &format!("{EVERYTHING} -o link.tsv"));
    assert!(workspace.path("link.tsv").is_symlink());

    std::fs::set_permissions(workspace.path("target.tsv"), PermissionsExt::from_mode(0o444))
        .unwrap();
    refuse(&workspace, "--format json -o link.tsv", &["read-only"]);
    assert_eq!(workspace.read("target.tsv"), dump(&workspace, EVERYTHING).as_bytes());
}

#[test]
fn output_goes_where_it_is_sent() {
    let workspace = with_cars();
    let run = |flags: &str| dump(&workspace, &format!("{EVERYTHING} {flags}"));
    workspace.write("c.de-en.tsv", "old\tformer\t0.9\t0.25\n");
    assert_eq!(run("-o c.de-en.tsv"), "");
    assert_eq!(workspace.read("c.de-en.tsv"), run("").as_bytes());
    assert_eq!(run("-o -"), run(""));
    assert_eq!(run("-o /dev/stdout"), run(""));
    #[cfg(unix)]
    assert_eq!(run("-o /dev/fd/1"), run(""));
    run("--format meteor -o table");
    assert_eq!(gunzip(&workspace.read("table")), run("--format meteor"));
    run("--min-prob 1 -o empty.gz");
    assert_eq!(gunzip(&workspace.read("empty.gz")), "");
}

#[test]
fn a_closed_pipe_ends_the_dump_quietly() {
    let workspace = with_cars();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = workspace.command(&["dump", "--rank", "probability"]);
    let output = command.stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn search_synonyms_that_keep_the_subject_need_no_high_score() {
    let workspace = Workspace::with_sample();
    let all = dump(&workspace, "--all --top 3");
    let solr = dump(&workspace, "--format solr");
    let mut below_floor = 0;
    for (phrase, synonyms) in solr.lines().filter_map(|rule| rule.split_once(" => ")) {
        for synonym in synonyms.split(", ").skip(1) {
            let row = rows(&all).into_iter().find(|row| (row.0, row.1) == (phrase, synonym));
            if row.unwrap().2 < DumpOptions::DEFAULT_MIN_SCORE {
                below_floor += 1;
                assert!(phrase.contains(' ') && synonym.contains(' '), "{phrase} => {synonym}");
            }
        }
    }
    assert!(below_floor > 0);
}
