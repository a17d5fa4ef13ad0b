//! Files with columns: tables, `|||` and phrase tables.

use std::sync::Arc;

use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::*;

const PAIRS: [[&str; 2]; 5] = [
    ["Open the door.", "Öffne die Tür."],
    ["Yes, gladly; later.", "Ja, gern; später."],
    ["Say \"when\".", "Sag „wann“."],
    ["Two\nlines", "Zwei\r\nZeilen"],
    ["The end", "Das Ende"],
];

fn expected() -> Vec<String> {
    PAIRS.map(|pair| pair.join(" = ").replace("\r\n", " ").replace('\n', " ")).into()
}

/// `header` and `row` have a comma between cells. `EN`, `DE` and `#` stand for texts and a number.
fn delimited(delimiter: u8, header: &str, row: &str) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new();
    let mut writer = writer.delimiter(delimiter).flexible(true).from_writer(Vec::new());
    header.lines().for_each(|line| writer.write_record(line.split(',')).unwrap());
    for (number, [en, de]) in PAIRS.into_iter().enumerate() {
        let cell =
            |cell: &str| cell.replace("EN", en).replace("DE", de).replace('#', &number.to_string());
        writer.write_record(row.split(',').map(cell)).unwrap();
    }
    writer.into_inner().unwrap()
}

/// Two rows to a group, and `None` for a null.
fn parquet(rows: &[[Option<&str>; 3]]) -> Vec<u8> {
    let schema = "message m { required binary id (STRING);
        optional group translation { optional binary en (STRING); optional binary de (STRING); } }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    for rows in rows.chunks(2) {
        let mut group = writer.next_row_group().unwrap();
        for at in 0..3 {
            let values = rows.iter().filter_map(|row| row[at]).map(ByteArray::from).collect_vec();
            let levels = rows.iter().map(|row| 1 + i16::from(row[at].is_some())).collect_vec();
            let mut column = group.next_column().unwrap().unwrap();
            column
                .typed::<ByteArrayType>()
                .write_batch(&values, (at > 0).then_some(&levels), None)
                .unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

#[test]
fn every_layout_gives_the_same_pairs_with_every_delimiter() {
    let layouts = [
        ("a", "en,de", "EN,DE"),
        ("a", ",German,English", "#,DE,EN"),
        ("a", "de,en", "#,DE,EN"),
        ("a", "English (US),German [de-AT]", "EN,DE"),
        ("a", "deText,en_value", "DE,EN"),
        ("a", "Exported today,by someone\nen_id,de_id,en_text,de_text", "s#,t#,EN,DE"),
        ("a", "no,source,en,de,", "#,news,EN,DE,"),
        ("a", "src_lang,tgt_lang,src,tgt", "eng_Latn,deu_Latn,EN,DE"),
        ("a", "target,source,pair", "DE,EN,en-de"),
        ("a", "lang,translation,English", "de,DE,EN"),
        ("a", "", "de,DE,en,EN"),
        ("a.en-de", "", "EN,DE"),
        ("a.en-de", "", "#,news,menu.item,EN,DE,a note #"),
        ("a.en-de", "id,target_text,source_text", "#,DE,EN"),
        ("a.de-en", "English,Translation", "EN,DE"),
        ("en-de/a", "source,target", "EN,DE"),
    ];
    let formats = [("csv", b','), ("csv", b';'), ("csv", b'\t'), ("tsv", b'\t')];
    for ((stem, header, row), (extension, delimiter)) in
        layouts.into_iter().cartesian_product(formats)
    {
        let name = format!("{stem}.{extension}");
        let folder = Folder::with(&[(&name, delimited(delimiter, header, row))]);
        let contents = read(&[Input::path(folder.path(&name))], "en de", &folder.options);
        let context = format!("{name}, {header}, {row}, {}", char::from(delimiter));
        let contents = contents.unwrap_or_else(|error| panic!("{context}: {error}"));
        assert_eq!((contents.pairs, contents.skips), (expected(), vec![]), "{context}");
    }
}

#[test]
fn json_lines_may_be_flat_or_nested_and_bring_languages_late() {
    let lines = |object: fn(&str, &str) -> serde_json::Value| {
        PAIRS.map(|[en, de]| format!("{}\n", object(en, de))).concat()
    };
    let nested = lines(|en, de| serde_json::json!({"id": 7, "translation": {"en": en, "de": de}}));
    let flat = lines(|en, de| serde_json::json!({"tags": ["a"], "German": de, "English": en}));
    for (name, text) in [("a.jsonl", &nested), ("a.json", &flat), ("a.txt", &flat)] {
        assert_eq!(Folder::with(&[(name, text)]).read("en de").pairs, expected());
    }
    let late = nested.repeat(300)
        + "{\"translation\": {\"fr\": \"Caf\\u00e9\", \"en\": \"Coffee\"}}\n{\"tr";
    let contents = Folder::with(&[("a.jsonl", late)]).read("en fr");
    assert_eq!(contents.pairs.last().unwrap(), "Coffee = Café");
    assert_eq!(contents.skips, ["not a JSON object x1 at 1502"]);
}

#[test]
fn parquet_is_read_from_shards_and_keeps_nulls_in_place() {
    let rows = PAIRS.map(|[en, de]| ["s1", en, de].map(Some));
    let folder = Folder::with(&[
        ("train-00000-of-00002.parquet", parquet(&rows)),
        (
            "train-00001-of-00002.parquet.gz",
            gzip(&parquet(&[[Some("s2"), None, Some("Nichts")], rows[0]])),
        ),
    ]);
    let last = vec![" = Nichts".into(), expected()[0].clone()];
    assert_eq!(folder.read("en de").pairs, [expected(), last].concat());
    folder.write("en-de/train-00000-of-00002.parquet", &parquet(&rows)[..200]);
    let folder = Folder { options: ReadOptions { recursive: true, ..folder.options }, ..folder };
    folder.assert_fails("en de", &["00000-of-00002.parquet", "truncated"]);
}

#[test]
fn rows_that_state_their_languages_go_to_their_own_corpus() {
    let text = "en\tde\tGood day\tGuten Tag\nen\tfr\tGood day\tBonjour\nde\ten\tGute Nacht\tGood night\n\
                de\tfr\tGute Nacht\tBonne nuit\nen\t?\tGood night\tGod natt\n";
    let folder = Folder::with(&[("a.tsv", text)]);
    let contents = folder.read("en de");
    assert_eq!(contents.pairs, ["Good day = Guten Tag", "Good night = Gute Nacht"]);
    assert_eq!(contents.skips, ["in no known language x1 at 5"]);
    assert_eq!(folder.read("en").corpora, ["a/de", "a/fr"]);
}

#[test]
fn a_separator_inside_a_text_makes_a_bad_row() {
    for (name, separator) in [("a.en-de.tsv", "\t"), ("a.en-de.csv", ",")] {
        let text = |bad| {
            ("One door|Eine Tür\n".repeat(20) + &"Well|then|Na dann\n".repeat(bad))
                .replace('|', separator)
        };
        let contents = Folder::with(&[(name, text(2))]).read("en de");
        assert_eq!(
            (contents.pairs.len(), contents.skips),
            (20, vec!["an extra column x2 at 21".into()])
        );
        Folder::with(&[(name, text(4))])
            .assert_fails("en de", &["line 21", "extra column", "quotation marks"]);
    }
}

#[test]
fn a_stray_mark_swallows_no_rows() {
    let text = "\"Well\tNun\nplain\tschlicht\nso it is.\"\tso ist es.\n\"Never closed\tNie\nlast\tletzte\n";
    let expected = text.lines().map(|line| line.replace('\t', " = ")).collect_vec();
    assert_eq!(Folder::with(&[("a.en-de.tsv", text)]).read("en de").pairs, expected);
    let text = "en,de\n\"Well,Nun\nplain,schlicht\n\"a,\nb\",c\nen,de\n";
    let contents = Folder::with(&[("a.csv", text)]).read("en de");
    assert_eq!(contents.pairs, ["\"Well = Nun", "plain = schlicht", "a, b = c"]);
    assert_eq!(contents.skips, ["repeating the header x1 at 6"]);
}

#[test]
fn quoting_that_first_shows_deep_in_a_tsv_is_undone() {
    let plain = "A plain sentence.\tEin schlichter Satz.\n".repeat(3000);
    let text = [plain.into_bytes(), delimited(b'\t', "", "EN,DE")].concat();
    assert_eq!(Folder::with(&[("a.en-de.tsv", text)]).read("en de").pairs[3000..], expected());
}

#[test]
fn links_go_by_row_and_skips_by_line() {
    let folder = Folder::with(&[
        ("a.en-de.csv", "\"a\nb\",x\nalone\nc,y z\n"),
        ("a.en-de.align", "1-0\n\n0-1\n"),
    ]);
    let contents = folder.read("en de");
    assert_eq!(contents.pairs, ["a b = x @ 1-0", "c = y z @ 0-1"]);
    assert_eq!(contents.skips, ["a missing column x1 at 3"]);
    folder.write("a.en-de.align", "1-0\n");
    folder.assert_fails("en de", &["csv has 3 rows", "align has 1 lines"]);
}

#[test]
fn a_table_that_cannot_be_used_says_why() {
    for (name, text, words) in [
        ("a.csv", "source,target\nGood day,Guten Tag\n", "its two languages"),
        ("a.de-en.csv", "id,translation\n1,\"{'de': 'Tag', 'en': 'day'}\"\n", "no two columns"),
        ("a.json", "[{\"en\": \"day\", \"de\": \"Tag\"}]", "not JSON Lines"),
        ("a.jsonl", "[\n  {\n    \"en\": \"day\"\n  }\n]", "not JSON Lines"),
        ("a.xlsx", "PK", "as CSV"),
    ] {
        Folder::with(&[(name, text)]).assert_fails("en de", &[name, words]);
    }
}

#[test]
fn bars_may_touch_the_words() {
    for text in ["a door|||eine Tür|||1-1\n", "a door||| eine Tür ||| 1-1\n"] {
        assert_eq!(
            Folder::with(&[("a.en-de", text)]).read("en de").pairs,
            ["a door = eine Tür @ 1-1"]
        );
    }
}

#[test]
fn a_phrase_table_loses_its_factors_and_counts_that_do_not_fit() {
    let row = |text: &str| Folder::with(&[("phrase-table", text)]).read("en de").pairs.remove(0);
    assert_eq!(
        row("das Haus ||| the|DT house|NN|house ||| 0.25 1 0.5 1 ||| ||| 8 4 2"),
        "the house = das Haus: Counts { joint: 2.0, source: 8.0, pivot: 4.0 }"
    );
    assert_eq!(
        row("Haus ||| house ||| 0.25 1 0.5 1 ||| 0-0 ||| 100 8"),
        "house = Haus: Probabilities { pivot_given_source: 0.25, source_given_pivot: 0.5 }"
    );
}

#[test]
fn the_probabilities_of_giza_are_not_its_links() {
    let folder =
        Folder::with(&[("en-de.A3.final", linking::GIZA[0]), ("de-en.A3.final", linking::GIZA[1])]);
    let expected = folder.read("en de").pairs;
    for name in ["en-de.a3.final.txt", "de-en.a3.final.txt"] {
        folder.write(name, "1 1 3 100 0.5\n");
    }
    assert_eq!(folder.read("en de").pairs, expected);
}

#[test]
fn damaged_tables_never_panic() {
    let rows = PAIRS.map(|[en, de]| ["s1", en, de].map(Some));
    let json = "{\"translation\": {\"en\": \"a \\\"b\\\"\", \"de\": \"Tür\"}}\r\n".repeat(3);
    let mut random = fastrand::Rng::with_seed(5);
    for (name, original) in [
        ("a.csv", delimited(b',', "\u{feff}en,de", "EN,DE")),
        ("a.en-de.tsv", delimited(b'\t', "", "en,de,EN,DE")),
        ("a.jsonl", json.into_bytes()),
        ("a.parquet", parquet(&rows)),
    ] {
        let folder = Folder::with(&[(name, &original)]);
        let survivors = (0..200).filter(|_| {
            let mut bytes = original.clone();
            match name.ends_with("parquet") {
                true => bytes[random.usize(..original.len())] = random.u8(..),
                false => fuzz::mutate(&mut bytes, &mut random),
            }
            folder.write(name, bytes);
            folder.try_read("en de").is_ok()
        });
        assert!(survivors.count() > 0, "the damage to {name} never reached its reader");
    }
}

#[test]
fn a_damaged_table_that_was_only_found_is_listed() {
    let cut = |line: &str| {
        let whole =
            gzip((0..30_000).map(|at| line.replace('#', &at.to_string())).join("").as_bytes());
        whole[..whole.len() - 9].to_vec()
    };
    for (name, bytes) in [
        ("scores.parquet", b"version 1".to_vec()),
        ("scores.csv", b"a,b\r1,2\r3,4\r".to_vec()),
        ("scores.csv", [b"a,b\n1,".to_vec(), vec![b'x'; 2 << 20]].concat()),
        ("log.jsonl.gz", gzip(b"{}")[..10].to_vec()),
    ] {
        let folder = Folder::with(&[("a.en-de.tsv", b"yes\tja".to_vec()), (name, bytes)]);
        assert_eq!(folder.read("en").passed_over, [name]);
        let named = ["a.en-de.tsv", name].map(|name| Input::path(folder.path(name)));
        assert!(read(&named, "en", &folder.options).is_err(), "{name}");
    }
    let corpus = cut("{\"en\": \"door #\", \"de\": \"Tür #\"}\n");
    Folder::with(&[("a.en-de.tsv", b"yes\tja".to_vec()), ("b.jsonl.gz", corpus)])
        .assert_fails("en", &["b.jsonl.gz", "truncated"]);
}

#[test]
fn a_backslash_escapes_where_a_row_needs_it() {
    let text = r#"en,de
"Say \"yes\", then",Sag \"ja\"\, dann
"In C:\dir\","Nach C:\dir\"
"Type \""a\"" now",In D:\
"#;
    let expected = [
        r#"Say "yes", then = Sag "ja", dann"#,
        r"In C:\dir\ = Nach C:\dir\",
        r#"Type \"a\" now = In D:\"#,
    ];
    assert_eq!(Folder::with(&[("a.csv", text)]).read("en").pairs, expected);

    let format = columns::Format::CSV;
    let columns::Format::Delimited(dialect) = format else { unreachable!() };
    let row = &dialect.rows(text.as_bytes())[1];
    let written = [0, 1].map(|at| format.write_cell(row, at, "\"a\", b"));
    assert_eq!(written, [r#""\"a\", b""#, r#"\"a\"\, b"#]);
}

#[test]
fn rare_languages_and_missing_values_are_read() {
    let line =
        "{\"translation\": {\"en\": \"the door\", \"ceb\": \"ang pultahan\", \"de\": NaN}}\n";
    let pairs = Folder::with(&[("a.jsonl", line)]).read("en").pairs;
    assert_eq!(pairs, ["the door = ang pultahan", "the door = "]);
    let corpora = Folder::with(&[("a.csv", "en,id\nthe door,pintu itu\n")]).read("en").corpora;
    assert_eq!(corpora, ["a/id"]);
}

#[test]
fn a_table_with_keys_loses_its_markup() {
    let pairs = |first: &str| {
        let text = format!("{first},en,de\nfile.open,_Open <b>%s</b>,{{name}} ö_ffnen\n");
        Folder::with(&[("a.csv", text)]).read("en").pairs
    };
    assert_eq!(pairs("Key"), ["Open \u{fffc} = \u{fffc} öffnen"]);
    assert_eq!(pairs("doc"), ["_Open <b>%s</b> = {name} ö_ffnen"]);
}

#[test]
fn a_file_of_many_languages_gives_what_each_gives_alone() {
    const CODES: [&str; 6] = ["de", "en", "es", "fr", "it", "pt"];
    let text = |row: usize, code: &str| match row % 7 == usize::from(code.as_bytes()[1]) % 7 {
        true => String::new(),
        false => format!("word {row} in {code}"),
    };
    let rows = |row: &dyn Fn(usize) -> String| (0..1100).map(row).join("\n");
    let wide = rows(&|row| CODES.map(|code| text(row, code)).join(","));
    let long = rows(&|row| format!("en,{},row {row},line {row}", CODES[row % 6]));
    let variant = |row, code| format!("<tuv lang='{code}'><seg>{}</seg></tuv>", text(row, code));
    let units = rows(&|row| {
        format!("<tu>{}</tu>", CODES[row % 3..].iter().map(|it| variant(row, it)).join(""))
    });
    for (name, file) in [
        ("a.csv", format!("{}\n{wide}\nstray row", CODES.join(","))),
        ("a.csv", format!("src_lang,tgt_lang,src,tgt\n{long}")),
        ("a.tmx", units),
    ] {
        let folder = Folder::with(&[(name, &file)]);
        let alone = ["de", "es", "fr", "it", "pt"].map(|code| folder.read(&format!("en {code}")));
        let together = folder.read("en de es fr it pt");
        assert!(together.pairs.len() > 900);
        assert_eq!(together.pairs, alone.iter().flat_map(|it| it.pairs.clone()).collect_vec());
        assert_eq!(together.skips, alone.iter().flat_map(|it| it.skips.clone()).collect_vec());
    }
    let broken = format!("{}\n{wide}{}", CODES.join(","), "\nstray row".repeat(50));
    Folder::with(&[("a.csv", broken)]).assert_fails("en", &["line 1102", "missing column"]);
}
