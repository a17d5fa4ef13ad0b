//! What is particular to each format.

use super::*;

pub(super) const TMX: &str = r#"<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd" [<!ENTITY big "never expanded">]>
<TMX><body>
<TU><note>no text</note>
  <TUV xml:lang="EN-GB"><SEG>Press <bpt i="1">&lt;b<sub>no</sub>&gt;</bpt>Save<ept i="1">x</ept> <hi>now</hi></SEG></TUV>
  <tuv lang="fr"><seg>Enregistrez</seg></tuv>
  <tuv xml:lang="de-AT"><prop>no</prop><seg>Jetzt
speichern<ph/></seg></tuv></TU>
<tu><tuv xml:lang="en"><seg>R&D&#x1;&amp; &big;</seg></tuv><tuv xml:lang="de"><seg><![CDATA[F<E]]>&#252;</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>alone</seg></tuv></tu>
</body></TMX>"#;

pub(super) const XLIFF: &str = r#"<xliff version="1.2">
<file source-language="en-US" target-language="de"><body><group>
<trans-unit><source>Open <g>the</g> door<x/></source><seg-source>no</seg-source><target state="final">Tür <mrk>auf</mrk></target>
  <alt-trans><source>no</source><target>nein</target></alt-trans></trans-unit>
<trans-unit><source>new</source><target state="new">new</target></trans-unit>
<trans-unit><source>unsure</source><target state="needs-review-translation">unsicher</target></trans-unit>
<trans-unit><source>bare</source></trans-unit>
</group></body></file>
<file source-language="en" target-language="fr"><trans-unit><source>yes</source><target>oui</target></trans-unit></file>
</xliff>"#;

pub(super) const PO: &str = r#"#, fuzzy
msgid ""
msgstr ""
"Language: de_DE\n"

#: menu.c:1
msgctxt "menu"
msgid "Say "
"\"hello\"\n"
msgstr "Sag\t\\hallo"

#, c-format, fuzzy
#| msgid "old"
msgid "unsure"
msgstr "unsicher"
msgid "one file"
msgid_plural "many files"
msgstr[0] "eine Datei"
msgstr[1] "viele Dateien"

msgid "bare"
msgstr ""

#~ msgid "gone"
#~ msgstr "weg"

msgid "broken
msgstr "kaputt"
"#;

pub(super) const TABLE: &str = "\
das Haus ||| house ||| 0.25 0.1 0.5 0.1 ||| 1-0 ||| 8 4e+00 2 ||| |||
Heim ||| house ||| 0.125 0.1 1 0.1 ||| 0-0 ||| 8 1
";

#[test]
fn tmx_keeps_text_and_drops_markup() {
    let folder = Folder::with(&[("memory.tmx", TMX.replace("Press ", "Press\u{b}"))]);
    let contents = folder.read("en de");
    assert_eq!(contents.pairs, ["Press Save now = Jetzt speichern", "R&D & \u{fffc} = F<Eü"]);
    assert_eq!(contents.skips, ["untranslated x1 at 10"]);
    assert_eq!(folder.read("fr de").pairs, ["Enregistrez = Jetzt speichern"]);
    assert_eq!(folder.read("en de fr").corpora, ["memory/de", "memory/fr"]);
}

#[test]
fn xml_that_is_cut_off_or_nests_without_end_is_refused() {
    Folder::with(&[("a.tmx", &TMX[..TMX.len() - 6])]).assert_fails("en de", &["truncated"]);
    Folder::with(&[("a.tmx", "<a>".repeat(9999))]).assert_fails("en de", &["limit of 256"]);
    Folder::with(&[("a.xlf", "<a>\n</b>")]).assert_fails("en de", &["line 2", "malformed XML"]);
}

#[test]
fn a_memory_may_be_one_long_line() {
    let files = &in_every_format(&[("door", "Tür ".repeat(100).as_str()); 2500])[3];
    let folder = Folder::with(&[(files[0].0, files[0].1.replace('\n', ""))]);
    let contents = folder.read("en de");
    assert_eq!((contents.pairs.len(), contents.skips.len()), (2500, 0));
}

#[test]
fn declared_encodings_are_honoured() {
    let tmx =
        b"<?xml version='1.0' encoding='ISO-8859-1'?><tu><tuv lang='en'><seg>door</seg></tuv>\
                <tuv lang='de'><seg>T\xfcr</seg></tuv></tu>";
    let po = b"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=ISO-8859-1\\n\"\n\
               msgid \"door\"\nmsgstr \"T\xfcr\"";
    let folder = Folder::with(&[("a.tmx", &tmx[..]), ("b.de.po", &po[..])]);
    assert_eq!(folder.read("en de").pairs, ["door = Tür"; 2]);
}

#[test]
fn xliff_skips_what_is_not_a_finished_translation() {
    let folder = Folder::with(&[("ui.xlf", XLIFF)]);
    let contents = folder.read("en de");
    assert_eq!(contents.pairs, ["Open the door = Tür auf"]);
    assert_eq!(contents.skips[..2], ["untranslated x2 at 5", "fuzzy x1 at 6"]);
    assert_eq!(folder.read("fr en").pairs, ["oui = yes"]);

    let two = "<xliff srcLang='en' trgLang='de'><file><unit>\
        <matches><match><source>no</source><target>nein</target></match></matches>\
        <segment><source><pc>Go</pc><ph/></source><target>Los</target></segment>\
        <ignorable><source> </source></ignorable>\
        <segment state='initial'><source>Stop</source><target>Stop</target></segment>\
        </unit></file></xliff>";
    assert_eq!(Folder::with(&[("ui.xliff", two)]).read("en de").pairs, ["Go = Los"]);
}

#[test]
fn xliff_may_embed_a_document_of_any_size() {
    let data = "QUJD".repeat(MAX_LINE_BYTES / 2);
    for header in [
        format!("<internal-file>{data}</internal-file><internal-file/>"),
        format!("<skl><internal-file>\n<![CDATA[<trans-unit>]]{data}]]></internal-file></skl>"),
        format!("<skeleton>{data}<!-- <segment> {data} --></skeleton>"),
    ] {
        let text = XLIFF.replace("<body>", &format!("<header>{header}</header><body>"));
        let pairs = Folder::with(&[("a.sdlxliff", text)]).read("en de").pairs;
        assert_eq!(pairs, ["Open the door = Tür auf"]);
    }
}

fn xliff_with(units: &str) -> Contents {
    let text = format!("<file source-language='en' target-language='de'>{units}</file>");
    Folder::with(&[("a.xlf", text)]).read("en de")
}

#[test]
fn xliff_segments_pair_by_their_marks() {
    let marked = |segments: &[(&str, &str)]| {
        segments
            .iter()
            .map(|(id, text)| format!("<mrk mtype='seg' mid='{id}'>{text}</mrk>"))
            .join(" ")
    };
    let source = marked(&[("1", "Sit."), ("2", "Eat."), ("3_x0020_a", "Pay."), ("4", "Go.")]);
    let changed = "<mrk mtype='x-sdl-deleted'>Steh</mrk><mrk mtype='x-sdl-added'>Sitz</mrk>.";
    let target = marked(&[("2", "Iss."), ("1", changed), ("3_x0020_a", "Zahl."), ("4", "")]);
    let contents = xliff_with(&format!(
        "<trans-unit><source>All.</source><seg-source><g>{source}</g></seg-source>\
         <target>{target}</target><sdl:seg-defs><sdl:seg id='1' conf='ApprovedSignOff'/>\
         <sdl:seg id='3 a' conf='Draft'><sdl:value>x</sdl:value></sdl:seg></sdl:seg-defs></trans-unit>\
         <trans-unit><seg-source>{source}</seg-source><target>Alles.</target></trans-unit>\
         <trans-unit mq:status='PreTranslated'><source>a</source><target>b</target></trans-unit>"
    ));
    assert_eq!(contents.pairs, ["Sit. = Sitz.", "Eat. = Iss.", "Sit. Eat. Pay. Go. = Alles."]);
    assert_eq!(contents.skips, ["fuzzy x2 at 1", "untranslated x1 at 1"]);
}

#[test]
fn an_inline_code_is_a_space_a_placeholder_or_nothing() {
    for (code, expected) in [
        ("<x ctype='lb'/>", "up date"),
        ("<x id='1'/>", "up date"),
        ("<ph>\\line </ph>", "up date"),
        ("<it ctype='x-html-br'/>", "up date"),
        ("<ph type='fmt' subType='xlf:lb'/>", "up date"),
        ("<ph type='lb'>x</ph>", "up date"),
        ("<ph>&lt;br/&gt;</ph>", "up date"),
        ("<ph dataRef='d1'/>", "up date"),
        ("<x equiv-text='{{ user }}'/>", "up \u{fffc} date"),
        ("<ph>%s</ph>", "up \u{fffc} date"),
        ("<x equiv-text='&lt;b&gt;'/>", "update"),
        ("<bpt>{\\b }</bpt>", "update"),
    ] {
        let contents = xliff_with(&format!(
            "<unit><originalData><data id='d1'>&lt;br&gt;</data></originalData>\
             <segment><source>up{code}date</source><target>neu</target></segment></unit>"
        ));
        assert_eq!(contents.pairs, [format!("{expected} = neu")], "{code}");
    }
}

#[test]
fn every_memory_loses_the_markup_in_its_text() {
    for files in &in_every_format(&[("<g1>Sa_ve</g1> %s", "&Sichern&nbsp;{0}")])[3..] {
        let pairs = Folder::with(files).read("en de").pairs;
        assert_eq!(pairs, ["Save \u{fffc} = Sichern\u{a0} \u{fffc}"], "{}", files[0].0);
    }
}

#[test]
fn po_has_contexts_plurals_and_entries_to_skip() {
    let contents = Folder::with(&[("app.po", PO)]).read("en de");
    let expected =
        ["Say \"hello\" = Sag \\hallo", "one file = eine Datei", "many files = viele Dateien"];
    assert_eq!(contents.pairs, expected);
    let skips = [
        "fuzzy x1 at 14",
        "untranslated x1 at 21",
        "obsolete x1 at 24",
        "a malformed entry x1 at 27",
    ];
    assert_eq!(contents.skips, skips);
}

#[test]
fn tsv_columns_come_from_a_header_or_the_name() {
    for (name, text) in [
        ("a.en-de.tsv", "yes\tja\tsome credit\n"),
        ("a.en-de.tsv", "17\tyes\t23\tja\n"),
        ("a.en-de.tsv", "1.04\tyes\tja\n"),
        ("a.en-de.tsv", "yes\tja\t0.5\t0.75\n"),
        ("a.en-de.tsv", "doc1-s7\tMENU_YES\t-0.5\tyes\tja\n"),
        ("a.en-de.tsv", "https://a.example/en\thttps://a.example/de\tyes\tja\n"),
        ("a.tsv", "en\tde\tone\tother\nyes\tja\t0.5\t0.75\nyes\tja\t0.5\t0.75\n"),
        ("a.en-de.tsv", "source\ttarget\nyes\tja\n"),
        ("a.en-de.tsv", "de\ten\nja\tyes\n"),
        ("a.tsv", "id\tGerman\tFrench\tEnglish\n1\tja\toui\tyes\n"),
        ("a.txt", "Glossary\t\n\ntext_en\tTarget (de-AT)\nyes\tja\n"),
        ("de_en.txt", "ja\tyes\n"),
    ] {
        let pairs = Folder::with(&[(name, text)]).read("en de").pairs;
        assert_eq!(pairs.iter().dedup().collect_vec(), ["yes = ja"], "{text}");
    }
    let unknown_header = Folder::with(&[("a.en-de.tsv", "Nr\tvon\tnach\n1\tyes\tja\n")]);
    assert_eq!(unknown_header.read("en de").pairs.last().unwrap(), "yes = ja");

    let contents = Folder::with(&[("a.en-de.tsv", "a ||| b\tc\nalone\nd\te\n")]).read("en de");
    assert_eq!(contents.pairs, ["a ||| b = c", "d = e"]);
    assert_eq!(contents.skips, ["a missing column x1 at 2"]);
}

#[test]
fn quotation_marks_are_text_unless_a_spreadsheet_has_added_them() {
    let english = |lines: &[&str]| {
        let text = lines.iter().map(|line| format!("{line}\t\"ja\"\n")).join("");
        let pairs = Folder::with(&[("a.en-de.tsv", text)]).read("en de").pairs;
        pairs.iter().map(|pair| pair.split_once(" = ").unwrap().0.to_owned()).collect_vec()
    };
    let plain = [r#""Yes.""#, r#""Yes," I said."#, r#""Yes." "No.""#, r#""Well"#, "yes"];
    assert_eq!(english(&plain), plain);
    assert_eq!(english(&[r#""Yes.""#, "yes"]), [r#""Yes.""#, "yes"]);
    assert_eq!(english(&[r#""Say ""yes""""#, r#""a, b""#, "c"]), [r#"Say "yes""#, "a, b", "c"]);
    assert_eq!(english(&[r#""yes""#, r#""no""#]), ["yes", "no"]);
}

#[test]
fn bitext_may_carry_links() {
    let text =
        "ein Haus ||| house ||| 1-0\n||| alone |||\na ||| b ||| c ||| 0-0\nx|||y ||| z ||| 0-0\n";
    let contents = Folder::with(&[("a.de-en", text)]).read("en de");
    assert_eq!(contents.pairs, ["house = ein Haus @ 0-1", "alone = ", "z = x|||y @ 0-0"]);
    assert_eq!(contents.skips, ["an extra `|||` x1 at 3"]);
}

#[test]
fn a_phrase_table_is_read_from_either_side() {
    let folder = Folder::with(&[("a.de-en.phrase-table.gz", TABLE)]);
    let expected = [
        "house = das Haus: Counts { joint: 2.0, source: 8.0, pivot: 4.0 }",
        "house = Heim: Counts { joint: 1.0, source: 8.0, pivot: 1.0 }",
    ];
    assert_eq!(folder.read("en de").pairs, expected);
    assert_eq!(Folder::with(&[("phrase-table", TABLE)]).read("en de").pairs, expected);
    let reversed = "das Haus = house: Counts { joint: 2.0, source: 4.0, pivot: 8.0 }";
    assert_eq!(folder.read("de en").pairs[0], reversed);
}

#[test]
fn old_phrase_tables_have_only_probabilities() {
    let table = "Haus ||| house ||| 0.25 0.1 0.5 0.1 2.718\n\
                 Haus ||| house ||| (0) ||| (0) ||| 0.25 0.1 0.5 0.1 2.718\n\
                 Haus ||| house ||| NaN 0.1 0.5 0.1 2.718\n";
    let contents = Folder::with(&[("phrase-table.0-0", table)]).read("en de");
    let row = "house = Haus: Probabilities { pivot_given_source: 0.25, source_given_pivot: 0.5 }";
    assert_eq!(contents.pairs, [row; 2]);
    assert_eq!(contents.skips, ["scores that are not probabilities x1 at 3"]);
}

#[test]
fn archives_are_read_as_they_are() {
    let members = [
        ("README", "About"),
        ("v1/Talks.de-en.de", "ja\n"),
        ("v1/Talks.de-en.ids", "de/1.xml\ten/1.xml\n"),
        ("v1/Talks.de-en.en", "yes\n"),
        ("v1/._Talks.de-en.en", "\0"),
    ];
    for (name, bytes) in [("de-en.txt.zip", zip(&members)), ("de-en.tgz", gzip(&tar(&members)))] {
        let contents = Folder::with(&[(name, &bytes)]).read("en de");
        assert_eq!([contents.corpora, contents.pairs], [["Talks.de-en/de"], ["yes = ja"]]);
        let cut = Folder::with(&[(name, &bytes[..bytes.len() - 5])]);
        cut.assert_fails("en de", &[name, "truncated"]);
    }
}
