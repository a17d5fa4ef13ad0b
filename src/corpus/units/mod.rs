//! Translation memories and catalogues, each a sequence of units with a text per language.

mod gettext;
mod inline;
mod join;
mod mo;
mod plural_forms;
mod po;
mod survey;
mod tmx;
mod xliff;
mod xml;

use std::io::{self, Cursor, Read};

pub(super) use self::join::{Catalogue, Join, SourceTexts};
use super::background::{Background, Emit};
use super::bad_lines::{BadLines, NOT_UTF8};
use super::decode::{self, Encoding, Stream};
use super::language::covers;
use super::tracks::BATCH_RECORDS;
use super::{LineReader, Location, MAX_LINE_BYTES};
use crate::lang::markup::{PLACEHOLDER, plain_pairs};
use crate::lang::standard_code;
use crate::{Error, Result};

/// Stands for bytes that are not UTF-8. It is no character, so no good file has it.
const INVALID: char = '\u{ffff}';

/// How far into a file its encoding may be declared.
const DECLARATION_BYTES: u64 = 1 << 16;

/// The most text that a batch holds before its last pair.
pub(super) const MAX_BATCH_BYTES: usize = 4 * MAX_LINE_BYTES;

/// Stand for the source and the target language of a file that does not state them.
pub(super) const UNSTATED: [&str; 2] = ["?source", "?target"];

const UNTRANSLATED: &str = "untranslated";
const FUZZY: &str = "fuzzy";
const NO_WORDS: &str = "without words";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Markup {
    Tmx,
    Xliff,
    Po,
    Mo,
}

/// Which texts of a file's units make the sentence pairs.
#[derive(Clone, Debug)]
pub(super) struct Selection {
    /// As the file states them.
    pub languages: [String; 2],
    /// If the first of them only leads to the source language's text in other catalogues.
    pub join: Option<Join>,
}

/// A unit as a parser finds it.
#[derive(Debug, Default)]
pub(super) struct Entry {
    line: u64,
    /// Languages and their texts, markup and all. A catalogue has the original, then the translation.
    texts: Vec<(String, String)>,
    /// Tells apart messages that have the same original.
    context: String,
    /// May do so too, but need not be the same in each language's file.
    id: String,
    /// Why it is not to be used.
    skip: Option<&'static str>,
}

/// A sentence pair in the two languages being read.
pub(super) struct Unit {
    pub line: u64,
    pub sentences: [String; 2],
    pub skip: Option<&'static str>,
}

impl Markup {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "tmx" => Some(Self::Tmx),
            "xlf" | "xliff" | "sdlxliff" | "mqxliff" | "mxliff" => Some(Self::Xliff),
            "po" => Some(Self::Po),
            "mo" | "gmo" => Some(Self::Mo),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tmx => "TMX",
            Self::Xliff => "XLIFF",
            Self::Po => "PO",
            Self::Mo => "MO",
        }
    }

    pub fn is_gettext(self) -> bool {
        matches!(self, Self::Po | Self::Mo)
    }

    fn parse(
        self,
        location: &Location,
        encoding: Option<Encoding>,
        emit: Emit<Entry>,
    ) -> Result<()> {
        let path = location.path();
        let bytes =
            location.open().and_then(decode::decompress).map_err(Error::io("read", &path))?;
        let text =
            |bytes, declared| to_text(bytes, encoding, declared).map_err(Error::io("read", &path));
        let xml =
            |bytes| Ok::<_, Error>(xml::Reader::new(&path, text(bytes, xml::declared_encoding)?.0));
        match self {
            Self::Tmx => tmx::parse(xml(bytes)?, emit),
            Self::Xliff => xliff::parse(xml(bytes)?, emit),
            Self::Po => {
                let (text, encoding) = text(bytes, gettext::declared_encoding)?;
                po::parse(LineReader::from_utf8(&path, text), encoding, emit)
            }
            Self::Mo => mo::parse(&path, bytes, encoding, emit),
        }
    }
}

/// A file's text, and its encoding: the one that it has `declared`, unless the user names another.
fn to_text(
    mut bytes: Stream<'static>,
    named: Option<Encoding>,
    declared: fn(&str) -> Option<&str>,
) -> io::Result<(Stream<'static>, Option<Encoding>)> {
    let mut head = Vec::new();
    bytes.by_ref().take(DECLARATION_BYTES).read_to_end(&mut head)?;
    let encoding = named.or_else(|| legacy_encoding(declared(&String::from_utf8_lossy(&head))?));
    Ok((decode::to_utf8(Box::new(Cursor::new(head).chain(bytes)), encoding)?, encoding))
}

/// What could be read as ASCII is not UTF-16, whatever it was before an editor saved it. Nor is a
/// file that says ASCII and has more in any encoding but UTF-8.
fn legacy_encoding(label: &str) -> Option<Encoding> {
    let label = label.to_ascii_lowercase();
    label.parse().ok().filter(|_| !label.starts_with("utf") && !label.ends_with("ascii"))
}

/// The text of `bytes`, with [`INVALID`] for those that have none.
fn decode_marking_errors(bytes: &[u8], encoding: Option<Encoding>) -> String {
    let encoding = encoding.map_or(encoding_rs::UTF_8, |encoding| encoding.0);
    match encoding.decode_without_bom_handling(bytes) {
        (text, false) => text.into_owned(),
        (text, true) => text.replace(char::REPLACEMENT_CHARACTER, INVALID.encode_utf8(&mut [0; 4])),
    }
}

impl Entry {
    fn add(&mut self, language: &str, text: String) {
        self.texts.push((standard_code(language), text));
    }

    /// The number of the text in `language`, or else in a variety of it, unless that is `taken`.
    fn find(&self, language: &str, taken: Option<usize>) -> Option<usize> {
        let free = || (0..self.texts.len()).filter(|&at| Some(at) != taken);
        let exact = free().find(|&at| self.texts[at].0 == language);
        exact.or_else(|| free().find(|&at| covers(language, &self.texts[at].0)))
    }

    /// Whether it has exactly these languages, in either order.
    fn is_in(&self, [a, b]: &[String; 2]) -> bool {
        matches!(&self.texts[..], [(c, _), (d, _)] if (a, b) == (c, d) || (a, b) == (d, c))
    }
}

impl Selection {
    /// The two texts of `entry` or the reason to skip it, unless it belongs to another corpus.
    fn pick<'a>(
        &'a self,
        markup: Markup,
        entry: &'a Entry,
    ) -> Option<Result<[&'a str; 2], &'static str>> {
        if markup != Markup::Tmx {
            if !entry.is_in(&self.languages) {
                return None;
            }
            if let Some(join) = &self.join {
                return Some(join.pair(entry));
            }
            if entry.skip.is_none() && entry.has_key_for_original() {
                return Some(Err(join::KEY));
            }
        }
        let source = entry.find(&self.languages[0], None);
        match [source, entry.find(&self.languages[1], source)] {
            [Some(source), Some(pivot)] => Some(Ok([source, pivot].map(|at| &*entry.texts[at].1))),
            [None, None] => None,
            // With other texts it is translated, but into other languages.
            _ => (entry.texts.len() == 1).then_some(Err(UNTRANSLATED)),
        }
    }
}

impl Unit {
    /// The sentence pairs of two texts with markup.
    fn of_messages(line: u64, texts: [&str; 2]) -> impl Iterator<Item = Self> {
        let is_bare =
            |text: &String| text.contains(PLACEHOLDER) && !text.contains(char::is_alphabetic);
        plain_pairs(texts).into_iter().map(move |sentences| Self {
            line,
            skip: sentences.iter().any(is_bare).then_some(NO_WORDS),
            sentences,
        })
    }

    pub fn sentences(&self, bad_lines: &mut BadLines) -> Result<[&str; 2], &'static str> {
        let [source, pivot] = &self.sentences;
        let telling = if source.is_ascii() { pivot } else { source };
        let is_valid = !source.contains(INVALID) && !pivot.contains(INVALID);
        let line = if is_valid { Ok(telling.as_str()) } else { Err(telling.as_bytes()) };
        bad_lines.admit(self.line, line).ok_or(NOT_UTF8)?;
        match self.skip {
            Some(po::MALFORMED) => {
                bad_lines.note(self.line, po::MALFORMED);
                Err(po::MALFORMED)
            }
            Some(reason) => Err(reason),
            None => Ok([source, pivot]),
        }
    }
}

/// The sentence pairs that `selection` picks, parsed on a thread of their own.
pub(super) fn batches(
    location: &Location,
    markup: Markup,
    selection: &Selection,
    encoding: Option<Encoding>,
) -> Background<Vec<Unit>, Error> {
    let (location, selection) = (location.clone(), selection.clone());
    Background::spawn(move |emit| {
        select(&location, markup, &[&selection], encoding, &mut |batches| {
            batches.into_iter().filter(|batch| !batch.is_empty()).all(&mut *emit)
        })
    })
}

/// Parses a file, and time and again emits a batch of pairs for each of the `selections`.
pub(super) fn select(
    location: &Location,
    markup: Markup,
    selections: &[&Selection],
    encoding: Option<Encoding>,
    emit: Emit<Vec<Vec<Unit>>>,
) -> Result<()> {
    let empty = || selections.iter().map(|_| Vec::new()).collect::<Vec<_>>();
    let (mut batches, mut bytes, mut goes_on) = (empty(), 0, true);
    markup.parse(location, encoding, &mut |entry| {
        for (selection, batch) in selections.iter().zip(&mut batches) {
            let Some(picked) = selection.pick(markup, &entry) else { continue };
            let (line, skip) = (entry.line, entry.skip.or(picked.err()));
            let texts = picked.unwrap_or_default();
            bytes += texts[0].len() + texts[1].len();
            match skip {
                None => batch.extend(Unit::of_messages(line, texts)),
                Some(_) => batch.push(Unit { line, sentences: texts.map(str::to_owned), skip }),
            }
        }
        if bytes >= MAX_BATCH_BYTES || batches.iter().any(|it| it.len() >= BATCH_RECORDS) {
            bytes = 0;
            goes_on = emit(std::mem::replace(&mut batches, empty()));
        }
        goes_on
    })?;
    if goes_on {
        emit(batches);
    }
    Ok(())
}
