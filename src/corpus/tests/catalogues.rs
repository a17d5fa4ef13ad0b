//! Software catalogues: gettext's formats, their languages, and joining them.

use super::*;

fn po(header: &str, messages: &[(&str, &str)]) -> Vec<u8> {
    let entry = |(id, text): &(&str, &str)| match id.split_once('\u{4}') {
        Some((context, id)) => {
            format!("msgctxt \"{context}\"\nmsgid \"{id}\"\nmsgstr \"{text}\"\n")
        }
        None => format!("msgid \"{id}\"\nmsgstr \"{text}\"\n"),
    };
    [("", header)].iter().chain(messages).map(entry).join("\n").into()
}

pub(super) fn mo(messages: &[(&str, impl AsRef<[u8]>)], to_bytes: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let count = messages.len();
    let mut numbers = vec![0x9504_12de, 0, count, 28, 28 + 8 * count, 0, 0];
    let mut strings = Vec::new();
    let originals = messages.iter().map(|(id, _)| id.as_bytes());
    for text in originals.chain(messages.iter().map(|(_, text)| text.as_ref())) {
        numbers.extend([text.len(), 28 + 16 * count + strings.len()]);
        strings.extend([text, b"\0"].concat());
    }
    numbers.into_iter().flat_map(|number| to_bytes(number as u32)).chain(strings).collect()
}

#[test]
fn a_compiled_catalogue_reads_in_either_byte_order() {
    let messages: [(&str, &[u8]); 4] = [
        ("", b"Content-Type: text/plain; charset=ISO-8859-1\nLanguage: de\n"),
        ("a door\0doors", b"eine T\xfcr\0T\xfcren"),
        ("menu\u{4}_Quit", b"_Beenden|/|$[script]"),
        ("translator-credits", b"A. B."),
    ];
    for order in [u32::to_le_bytes, u32::to_be_bytes] {
        let bytes = mo(&messages, order);
        let contents = Folder::with(&[("app.mo", &bytes)]).read("en");
        assert_eq!(contents.pairs, ["a door = eine Tür", "doors = Türen", "Quit = Beenden"]);
        assert_eq!(contents.skips, ["credits x1 at 4"]);
        Folder::with(&[("app.mo", &bytes[..bytes.len() - 4])]).assert_fails("en", &["truncated"]);
    }
}

#[test]
fn a_compiled_catalogue_may_have_strings_in_pieces() {
    let header = [0x9504_12de, 1, 0, 0, 0, 0, 0, 0, 0, 1, 48, 52, 56, 76];
    let pieces = [96, 5, 0, 1, u32::MAX, 102, 1, 0, 7, u32::MAX];
    let numbers = header.into_iter().chain(pieces).flat_map(u32::to_le_bytes);
    let bytes = numbers.chain(*b"row %\0% Zeile\0").collect_vec();
    assert_eq!(
        Folder::with(&[("de.mo", bytes)]).read("en").pairs,
        ["row \u{fffc} = \u{fffc} Zeile"]
    );
}

#[test]
fn a_damaged_catalogue_among_others_is_listed_unless_it_was_named() {
    let folder = Folder::with(&[("de.po", po("", &[("yes", "ja")])), ("fr.mo", b"x".into())]);
    assert_eq!(folder.read("en").passed_over, ["fr.mo"]);
    let inputs = ["de.po", "fr.mo"].map(|name| Input::path(folder.path(name)));
    assert!(read(&inputs, "en", &folder.options).is_err());
}

#[test]
fn the_header_says_which_forms_are_singular_and_plural() {
    let pairs = |rule: &str, forms: &[&str]| {
        let mut text = po(&format!("Plural-Forms: nplurals=9; plural={rule};"), &[]);
        text.extend(b"msgid \"day\"\nmsgid_plural \"days\"\n");
        for (at, form) in forms.iter().enumerate() {
            text.extend(format!("msgstr[{at}] \"{form}\"\n").bytes());
        }
        Folder::with(&[("sl.po", text)]).read("en").pairs
    };
    let slovene = "n%100==1 ? 1 : n%100==2 ? 2 : n%100==3 || n%100==4 ? 3 : 0";
    assert_eq!(pairs(slovene, &["dni", "dan", "dneva", "dnevi"]), ["day = dan", "days = dni"]);
    assert_eq!(pairs("0", &["dan"]), ["day = dan"]);
    assert_eq!(pairs("EXPRESSION", &["dan", "dni"]), ["day = dan", "days = dni"]);
}

#[test]
fn escapes_stand_for_bytes_of_the_declared_encoding() {
    for (charset, text) in [
        ("UTF-8", "T\\303\"\n\"\\274r"),
        ("CHARSET", "T\\xc3\\xbcr"),
        ("ISO-8859-1", "T\\374r"),
        ("ASCII", "Tür"),
    ] {
        let text =
            po(&format!("Content-Type: text/plain; charset={charset}\\n"), &[("door", text)]);
        assert_eq!(Folder::with(&[("de.po", text)]).read("en").pairs, ["door = Tür"], "{charset}");
    }
}

#[test]
fn a_windows_code_page_may_have_backslashes_inside_characters() {
    let text =
        po("Content-Type: text/plain; charset=CP932\\n", &[("Show", "表示"), ("Table", "表")]);
    let bytes = encoding_rs::SHIFT_JIS.encode(str::from_utf8(&text).unwrap()).0;
    assert_eq!(Folder::with(&[("ja.po", bytes)]).read("en").pairs, ["Show = 表示", "Table = 表"]);
}

#[test]
fn the_language_comes_from_the_header_and_the_path() {
    for (path, header, pivot) in [
        ("app.po", "Language: de_DE.UTF-8\\nX-Source-Language: C\\n", "de_de"),
        ("app.po", "Language: German\\n", "de"),
        ("fr.po", "Language: de\\n", "de"),
        ("de.po", "Language: en_US\\n", "de"),
        ("app_de.po", "Language: \\n", "de"),
        ("de/app.po", "", "de"),
        ("pt-br.po", "Language: pt_BR\\n", "pt_br"),
        ("ast/LC_MESSAGES/app.po", "Language: es\\n", "ast"),
        ("sr@latin/LC_MESSAGES/app.po", "Language: sr\\n", "sr_latn"),
    ] {
        let corpora = Folder::with(&[(path, po(header, &[("yes", "ja")]))]).read("en").corpora;
        assert_eq!(corpora[0].rsplit('/').next(), Some(pivot), "{path}");
    }
}

#[test]
fn a_translated_language_pivots_through_all_others() {
    let ids = ["verb\u{4}Open", "adjective\u{4}Open", "_Layer", "Help"];
    let catalogue = |texts: [&str; 4]| po("", &ids.into_iter().zip(texts).collect_vec());
    let folder = Folder::with(&[
        ("de/LC_MESSAGES/app.po", catalogue(["Öffnen", "", "La_yer", "Hilfe"])),
        ("fr/LC_MESSAGES/app.po", catalogue(["Ouvrir", "Ouvert", "Calque", "Help"])),
        ("it/LC_MESSAGES/app.mo", mo(&[("Help", "Aiuto")], u32::to_le_bytes)),
        ("it/LC_MESSAGES/other.po", po("", &[("Help", "Soccorso")])),
    ]);
    let contents = folder.read("de");
    assert_eq!(contents.corpora, ["app/en", "app/fr", "app/it"]);
    assert_eq!(contents.pairs[3..], ["Öffnen = Ouvrir", "Hilfe = Aiuto"]);
    assert_eq!(contents.passed_over, ["other.po"]);
    assert_eq!(folder.read("de it").pairs, ["Hilfe = Aiuto"]);
}

#[test]
fn the_source_language_keeps_to_one_script() {
    let files = [
        ("sr.po", "Датотека"),
        ("sr@latin.po", "Datoteka"),
        ("sr_BA.po", "Фајл"),
        ("de.po", "Datei"),
    ];
    let folder = Folder::with(&files.map(|(name, text)| (name, po("", &[("File", text)]))));
    let contents = folder.read("sr");
    assert_eq!(contents.pairs, ["Датотека = Datei", "Датотека = File", "Фајл = File"]);
    assert_eq!(contents.passed_over, ["sr@latin.po"]);
    assert_eq!(folder.read("sr@latin de").pairs, ["Datoteka = Datei"]);
}

#[test]
fn catalogues_are_joined_though_their_paths_have_nothing_in_common() {
    let files = [("old/de.po", "Datei"), ("new/app.fr.po", "Fichier")];
    let folder = Folder::with(&files.map(|(name, text)| (name, po("", &[("File", text)]))));
    assert_eq!(folder.read("de fr").pairs, ["Datei = Fichier"]);
}

#[test]
fn catalogues_with_keys_are_joined_by_them() {
    let keys = ["cart.add", "cart.remove", "CART_EMPTY", "cartTotal", "title"];
    let catalogue = |texts: [&str; 5]| po("", &keys.into_iter().zip(texts).collect_vec());
    let folder = Folder::with(&[
        ("shop.de.po", catalogue(["Dazu", "Weg", "Leer", "Summe", "Titel"])),
        ("shop.fr.po", catalogue(["Ajouter", "", "", "", ""])),
    ]);
    folder.assert_fails("en", &["shop.de.po", "keys"]);
    assert_eq!(folder.read("fr").pairs, ["Ajouter = Dazu"]);
    folder.write("shop.en.po", catalogue(["Cart add", "", "CART_EMPTY", "Total", "Title"]));
    let contents = folder.read("en de");
    assert_eq!(contents.pairs, ["Cart add = Dazu", "Total = Summe", "Title = Titel"]);
    assert_eq!(contents.passed_over, ["shop.fr.po"]);
}

#[test]
fn a_catalogue_in_the_originals_language_rewords_them() {
    let folder = Folder::with(&[
        ("de.po", po("", &[("Color", "Farbe"), ("Delte", "Löschen"), ("a.b.key.id", "Wert")])),
        ("en.po", po("", &[("Color", ""), ("Delte", "Delete")])),
        ("en_GB.po", po("", &[("Color", "Colour")])),
    ]);
    assert_eq!(folder.read("en").pairs, ["Color = Farbe", "Delete = Löschen"]);
    assert_eq!(folder.read("en-GB de").pairs, ["Colour = Farbe", "Delte = Löschen"]);
}

#[test]
fn xliff_files_are_joined_by_source_and_where_that_repeats_by_id() {
    let file = |language: &str, units: &[(u8, &str, &str)]| {
        let unit = |(id, source, target): &(u8, &str, &str)| {
            format!(
                "<trans-unit id='{id}'><source>{source}</source><target>{target}</target></trans-unit>"
            )
        };
        let units = units.iter().map(unit).join("");
        format!("<file source-language='en' target-language='{language}'>{units}</file>")
    };
    let folder = Folder::with(&[
        (
            "ui.de.xlf",
            file("de", &[(1, "Open", "Öffnen"), (2, "Open", "Offen"), (3, "Help", "Hilfe")]),
        ),
        (
            "ui.fr.xlf",
            file("fr", &[(2, "Open", "Ouvert"), (8, "Open", "Libre"), (9, "Help", "Aide")]),
        ),
    ]);
    assert_eq!(folder.read("de fr").pairs, ["Offen = Ouvert", "Hilfe = Aide"]);
}

#[test]
fn a_catalogue_and_its_compiled_form_count_once() {
    let compiled = mo(&[("yes", "alt")], u32::to_le_bytes);
    let contents =
        Folder::with(&[("de.po", po("", &[("yes", "ja")])), ("de.gmo", compiled)]).read("en");
    assert_eq!([contents.pairs, contents.passed_over], [["yes = ja"], ["de.gmo"]]);
}

#[test]
fn damage_deep_in_a_catalogue_costs_only_that_file() {
    let long = po("", &[("the door", "la porte"); 400]);
    let compiled = mo(&[("the door", "la porte"); 400], u32::to_le_bytes);
    for (name, bytes) in [
        ("fr.po", [long.clone(), b"\nmsgid \"tea\"\nmsgstr \"th\xe9\"\n".repeat(9)].concat()),
        ("fr.po", [long, b"\nmsgid \"tea\"\nmsgstr \"the\n".repeat(9)].concat()),
        ("fr.mo", compiled[..compiled.len() - 50].to_vec()),
        ("fr.xlf", b"<file source-language='en'><trans-unit>".to_vec()),
    ] {
        let folder = Folder::with(&[("de.po", po("", &[("yes", "ja")])), (name, bytes)]);
        let contents = folder.read("en");
        assert_eq!([contents.pairs, contents.passed_over], [["yes = ja"], [name]]);
        folder.assert_fails("en fr", &[name]);
    }
}

#[test]
fn originals_that_their_own_language_translates_are_no_pivot() {
    let catalogue = |[door, tea]: [&str; 2]| po("", &[("door", door), ("drinks/tea", tea)]);
    let folder = Folder::with(&[
        ("de.po", catalogue(["Herein", "Grüner Tee"])),
        ("en.po", catalogue(["Come in", "Green tea"])),
    ]);
    assert_eq!(folder.read("de").pairs, ["Herein = Come in", "Grüner Tee = Green tea"]);
}

#[test]
fn a_line_may_have_several_strings() {
    let text = "msgid \"the \" \"door\" msgstr \"die \" \"Tür\" # seen\n";
    assert_eq!(Folder::with(&[("de.po", text)]).read("en").pairs, ["the door = die Tür"]);
}

#[test]
fn a_group_that_is_not_to_be_translated_is_skipped() {
    let unit = |flag, text| {
        format!("<trans-unit {flag}><source>{text}</source><target>x</target></trans-unit>")
    };
    let [a, b, c] = [unit("", "a"), unit("translate='yes'", "b"), unit("", "c")];
    let text = format!("<file source-language='en'><group translate='no'>{a}{b}</group>{c}</file>");
    assert_eq!(Folder::with(&[("de.xlf", text)]).read("en").pairs, ["b = x", "c = x"]);
}

#[test]
fn a_catalogue_or_table_is_not_one_side_of_a_text() {
    for (name, text) in [
        ("po", "msgid \"a\"\nmsgstr \"b\"\n"),
        ("jsonl", "{\"text\": \"a\"}\n"),
        ("csv", "id,text\n1,a\n"),
    ] {
        let names = ["one", "two"].map(|stem| format!("{stem}.{name}"));
        let folder = Folder::with(&[(&names[0], text), (&names[1], text)]);
        let input = Input::pair(("en", folder.path(&names[0])), ("de", folder.path(&names[1])));
        let error = read(&[input], "en", &folder.options).unwrap_err().to_string();
        assert!(error.contains("not a sentence a line"), "{error}");
    }
}
