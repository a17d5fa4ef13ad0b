//! Bytes to lines, in `LineReader` and in every format.

use std::io::{self, Read};

use super::*;

const PAIRS: [(&str, &str); 3] = [
    ("\"Quiet, please", "„Ruhe, bitte“"),
    ("NULL <s> & <unk>", "eine grüne Tür"),
    ("one\u{2028}line\u{85}only", "nur\u{a0}eine Zeile"),
];

fn lines_of(bytes: &[u8]) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    LineReader::from_reader("file", Cursor::new(bytes.to_vec()), None)?.for_each_line(
        |_, line| {
            lines.push(line.to_owned());
            Ok(())
        },
    )?;
    Ok(lines)
}

fn resaved(files: &[(&str, String)], save: impl Fn(&str) -> Vec<u8>) -> Folder {
    Folder::with(&files.iter().map(|(name, text)| (*name, save(text))).collect_vec())
}

fn latin1(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}

#[test]
fn every_format_reads_the_same_however_it_is_saved() {
    let ways: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        |text| text.as_bytes().chunks(7).flat_map(gzip).collect(),
        |text| zstd::encode_all(text.as_bytes(), 1).unwrap(),
    ];
    let expected = PAIRS.map(|(en, de)| format!("{en} = {de}"));
    for (files, save) in in_every_format(&PAIRS).iter().cartesian_product(ways) {
        assert_eq!(resaved(files, save).read("en de").pairs, expected, "{}", files[0].0);
    }
}

#[test]
fn every_format_keeps_later_pairs_after_an_empty_side() {
    for files in in_every_format(&[("one", ""), ("two", " "), ("three", "drei")]) {
        let contents = Folder::with(&files).read("en de");
        assert_eq!(contents.pairs.last().unwrap(), "three = drei", "{}", files[0].0);
    }
}

#[test]
fn every_format_refuses_latin1_until_told_and_skips_a_stray_byte() {
    for files in in_every_format(&[("door", "Tür"); 6]) {
        let mut folder = resaved(&files, latin1);
        let name = files.last().unwrap().0;
        folder.assert_fails("en de", &[name, "line 1", "`encoding"]);
        folder.options.encoding = Some("latin-1".parse().unwrap());
        assert_eq!(folder.read("en de").pairs, ["door = Tür"; 6]);

        let stray = resaved(&files, |text| match text.split_once('ü') {
            Some((before, after)) => [before.as_bytes(), b"\xfc", after.as_bytes()].concat(),
            None => text.into(),
        });
        let contents = stray.read("en de");
        assert_eq!(
            (contents.pairs.len(), contents.skips),
            (5, vec!["invalid UTF-8 x1 at 1".into()])
        );
    }
}

#[test]
fn every_format_refuses_truncated_data_and_endless_lines() {
    for files in in_every_format(&PAIRS) {
        let cut = |text: &str| gzip(text.as_bytes()).split_last_chunk::<6>().unwrap().0.to_vec();
        resaved(&files, cut).assert_fails("en de", &["truncated"]);
    }
    for files in in_every_format(&[("a", "b"), (&"word ".repeat(MAX_LINE_BYTES / 4), "Wort")]) {
        Folder::with(&files).assert_fails("en de", &["limit of 1 MiB"]);
    }
}

#[test]
fn each_compression_is_read_whole_or_refused() {
    let text = b"first\nsecond\n".as_slice();
    let (mut xz, mut bzip2) = (Vec::new(), Vec::new());
    liblzma::read::XzEncoder::new(text, 0).read_to_end(&mut xz).unwrap();
    bzip2::read::BzEncoder::new(text, bzip2::Compression::fast()).read_to_end(&mut bzip2).unwrap();
    for packed in [gzip(text), xz, bzip2, zstd::encode_all(text, 1).unwrap()] {
        assert_eq!(lines_of(&packed.repeat(2)).unwrap(), ["first", "second", "first", "second"]);
        for len in 10..packed.len() {
            assert!(lines_of(&packed[..len]).unwrap_err().to_string().contains("truncated"));
        }
    }
    assert_eq!(lines_of(b"BZh9 is text").unwrap(), ["BZh9 is text"]);
}

#[test]
fn only_lf_ends_a_line() {
    assert_eq!(lines_of(b"a\rb\r\n\n\xef\xbb\xbfc").unwrap(), ["a\rb", "", "c"]);
    assert!(lines_of(b"").unwrap().is_empty());
    assert!(lines_of(b"a\n\xff").unwrap_err().to_string().starts_with("file, line 2: invalid"));
    let unmarked = lines_of(&utf16("text", u16::to_le_bytes)).unwrap_err();
    assert!(unmarked.to_string().contains("`encoding: utf-16le"));
}

#[test]
fn lines_that_end_in_cr_alone_are_refused_by_name() {
    for files in in_every_format(&PAIRS) {
        let folder = resaved(&files, |text| text.replace('\n', "\r").into());
        match files[0].1.starts_with('<') {
            true => assert_eq!(folder.read("en de").pairs.len(), PAIRS.len()),
            false => folder.assert_fails("en de", &["CR alone"]),
        }
    }
}

#[test]
fn an_endless_line_is_refused_and_the_longest_is_not() {
    let mut endless = LineReader::from_reader("file", io::repeat(b'x'), None).unwrap();
    assert!(endless.next_block().unwrap_err().to_string().contains("line 1"));
    assert_eq!(lines_of(&vec![b'x'; MAX_LINE_BYTES]).unwrap()[0].len(), MAX_LINE_BYTES);
}

#[test]
fn a_pipe_yields_each_line_as_it_arrives() {
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(b"a\n").unwrap();
    let mut lines = LineReader::from_reader("pipe", reader, None).unwrap();
    assert!(lines.next_block().unwrap().unwrap().lines().eq([(1, Ok("a"))]));
    writer.write_all(b"b\nunfinished").unwrap();
    assert!(lines.next_block().unwrap().unwrap().lines().eq([(2, Ok("b"))]));
}

#[test]
fn bad_lines_are_strays_up_to_three_or_one_percent() {
    for (bad, lines, is_fine) in [(3, 3, true), (4, 399, false), (4, 400, true), (11, 1000, false)]
    {
        let text = "a\tb\n".repeat(lines - bad) + &"a\n".repeat(bad);
        let outcome = Folder::with(&[("a.en-de.tsv", text)]).try_read("en de");
        assert_eq!(outcome.is_ok(), is_fine, "{bad} of {lines}");
    }
    // Among lines that are all ASCII, a few in Latin-1 are the only evidence there can be.
    let text = "a\tb\n".repeat(1000) + &"door\tTür\n".repeat(4);
    Folder::with(&[("a.en-de.tsv", latin1(&text))]).assert_fails("en de", &["line 1001"]);
}

#[test]
fn unequal_files_are_named_with_their_lengths() {
    let folder = Folder::with(&[("a.en", "x\n".repeat(3000)), ("a.de", "y\n".repeat(2048))]);
    folder.assert_fails("en de", &["a.en has 3000 lines", "a.de has 2048 lines"]);
    folder.write("a.de", "y\n".repeat(3000) + "\n \n");
    assert_eq!(folder.read("en de").pairs.len(), 3000);
}

#[test]
fn long_lines_stay_paired_in_smaller_batches() {
    let numbered = |len| (0..12).map(|n| format!("{n} {}\n", "x".repeat(len))).collect::<String>();
    let folder = Folder::with(&[("a.en", numbered(1)), ("a.de", numbered(900_000))]);
    let pairs = folder.read("en de").pairs;
    assert!((0..12).all(|n| pairs[n].starts_with(&format!("{n} x = {n} x"))));
}
