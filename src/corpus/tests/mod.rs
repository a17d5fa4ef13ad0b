//! Corpora written to a folder, found, and read back as plain strings.

mod archives;
mod catalogues;
mod finding;
mod formats;
mod fuzz;
mod lines;
mod linking;
mod supplied;
mod tables;

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use itertools::Itertools;

use super::file::MAX_LINE_BYTES;
use super::*;
use crate::Result;
use crate::lang::fields;

/// Everything that was found and read. A pair is `source = pivot`, then ` @ links` if it has any.
#[derive(Debug, Default)]
struct Contents {
    pairs: Vec<String>,
    /// `name/pivot`
    corpora: Vec<String>,
    /// `reason x count at first line`
    skips: Vec<String>,
    readings: Vec<String>,
    passed_over: Vec<String>,
}

struct Folder {
    root: tempfile::TempDir,
    options: ReadOptions,
}

impl Folder {
    fn with<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Self {
        let folder = Self { root: tempfile::tempdir().unwrap(), options: ReadOptions::default() };
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// `languages` is the source and then the pivots, as in `en de fr`.
    fn try_read(&self, languages: &str) -> Result<Contents> {
        read(&[Input::path(self.root.path())], languages, &self.options)
    }

    #[track_caller]
    fn read(&self, languages: &str) -> Contents {
        self.try_read(languages).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, languages: &str, words: &[&str]) {
        let message = self.try_read(languages).unwrap_err().to_string();
        words.iter().for_each(|word| assert!(message.contains(word), "no {word:?} in: {message}"));
    }
}

fn read(inputs: &[Input], languages: &str, options: &ReadOptions) -> Result<Contents> {
    let languages = languages.split(' ').map(str::to_owned).collect_vec();
    let found = discover(inputs, &languages[0], &languages[1..], options)?;
    let mut contents = Contents::default();
    for corpus in &found.corpora {
        let report = read_corpus(corpus, options, &mut contents.pairs)?;
        let skip = |it: &Skipped| format!("{} x{} at {}", it.reason, it.count, it.first_line);
        contents.skips.extend(report.skips.as_slice().iter().map(skip));
        contents.readings.extend(report.reading);
        contents.corpora.push(format!("{}/{}", corpus.name, corpus.pivot));
    }
    let name = |file: &PassedOver| file.path.file_name().unwrap().display().to_string();
    contents.passed_over =
        (found.passed_over.iter().filter(|it| it.kind != Unused::NoCorpus)).map(name).collect();
    Ok(contents)
}

fn read_corpus(
    corpus: &Corpus,
    options: &ReadOptions,
    out: &mut Vec<String>,
) -> Result<ReadReport> {
    let show = |source: &str, pivot: &str, links: Option<&[Link]>| {
        let mut shown = format!("{source} = {pivot}");
        for (at, link) in links.unwrap_or_default().iter().enumerate() {
            assert!(usize::from(link.source) < fields(source).count());
            assert!(usize::from(link.pivot) < fields(pivot).count());
            shown += &format!("{} {}-{}", if at == 0 { " @" } else { "" }, link.source, link.pivot);
        }
        shown
    };
    let sink = |shown: Vec<String>| {
        out.extend(shown);
        Ok(())
    };
    match corpus.open(options)? {
        Reader::Pairs(reader) => reader.scan(
            || (),
            |(), _, pair, shown: &mut Vec<_>| {
                shown.extend(pair.map(|pair| show(pair.source, pair.pivot, pair.links)));
            },
            sink,
        ),
        Reader::PhraseTable(reader) => reader.scan(
            || (),
            |(), _, row, shown: &mut Vec<_>| {
                shown.push(format!("{}: {:?}", show(row.source, row.pivot, None), row.weight));
            },
            sink,
        ),
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tar(members: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// English and German pairs in every format that holds plain pairs, as names and texts of files.
fn in_every_format(pairs: &[(&str, &str)]) -> Vec<Vec<(&'static str, String)>> {
    let each = |line: &dyn Fn(&str, &str) -> String| -> String {
        pairs.iter().map(|(en, de)| line(en, de) + "\n").collect()
    };
    let xml = |text: &str| quick_xml::escape::escape(text).into_owned();
    let tmx = each(&|en, de| {
        let (en, de) = (xml(en), xml(de));
        format!(
            r#"<tu><tuv lang="de"><seg>{de}</seg></tuv><tuv lang="en"><seg>{en}</seg></tuv></tu>"#
        )
    });
    let sides =
        |en: &str, de: &str| format!("<source>{}</source><target>{}</target>", xml(en), xml(de));
    let units = each(&|en, de| format!("<trans-unit>{}</trans-unit>", sides(en, de)));
    let segments = each(&|en, de| format!("<unit><segment>{}</segment></unit>", sides(en, de)));
    let quoted = |text: &str| text.replace('"', "\\\"");
    vec![
        vec![("a.en", each(&|en, _| en.into())), ("a.de", each(&|_, de| de.into()))],
        vec![("a.de-en.tsv", each(&|en, de| format!("{de}\t{en}")))],
        vec![("a.en-de", each(&|en, de| format!("{en} ||| {de}")))],
        vec![("a.tmx", format!("<tmx><body>{tmx}</body></tmx>\n"))],
        vec![(
            "a.xlf",
            format!("<file source-language='en' target-language='de'>{units}</file>\n"),
        )],
        vec![(
            "a.xliff",
            format!("<xliff srcLang='en' trgLang='de'><file>{segments}</file></xliff>\n"),
        )],
        vec![(
            "de.po",
            each(&|en, de| format!("msgid \"{}\"\nmsgstr \"{}\"", quoted(en), quoted(de))),
        )],
    ]
}
