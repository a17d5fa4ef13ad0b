//! Translation memories: TMX, XLIFF and PO, each a sequence of units with a text per language.

mod po;
mod tmx;
mod xliff;
mod xml;

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};

use itertools::Itertools;

use super::background::{Background, Emit};
use super::bad_lines::{BadLines, NOT_UTF8};
use super::decode::{self, Encoding, Stream};
use super::language::{Wanted, canonical};
use super::tracks::BATCH_RECORDS;
use super::{Location, MAX_LINE_BYTES};
use crate::text::language_matches;
use crate::{Error, Result};

/// Stands for bytes that are not UTF-8. It is no character, so no good file has it.
const INVALID: char = '\u{ffff}';

/// How far into a file its encoding may be declared.
const DECLARATION_BYTES: u64 = 1 << 14;

/// Stand for the source and the target language of a file that does not state them.
pub(super) const UNSTATED: [&str; 2] = ["?source", "?target"];

const UNTRANSLATED: &str = "untranslated";
const FUZZY: &str = "fuzzy";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Markup {
    Tmx,
    Xliff,
    Po,
}

/// A unit as a parser finds it.
#[derive(Debug, Default)]
pub(super) struct Entry {
    line: u64,
    /// Languages and their texts.
    texts: Vec<(String, String)>,
    /// Why it is not to be used.
    skip: Option<&'static str>,
}

/// A unit in the two languages being read.
pub(super) struct Unit {
    pub line: u64,
    sentences: [String; 2],
    skip: Option<&'static str>,
}

impl Markup {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tmx => "TMX",
            Self::Xliff => "XLIFF",
            Self::Po => "PO",
        }
    }

    /// The pairs of languages that share a unit, the source being one if it can.
    /// It stops once `enough` says so, given the pairs and the number of units so far.
    pub fn language_pairs(
        self,
        location: &Location,
        encoding: Option<Encoding>,
        wanted: &Wanted,
        enough: impl Fn(&BTreeSet<[String; 2]>, u64) -> bool,
    ) -> Result<BTreeSet<[String; 2]>> {
        let (mut pairs, mut units) = (BTreeSet::new(), 0);
        let mut previous = Vec::new();
        self.parse(location, encoding, &mut |entry| {
            let languages = entry.texts.into_iter().map(|(language, _)| language).collect_vec();
            if languages != previous {
                let anchor = languages.iter().position(|it| wanted.is_source(it)).unwrap_or(0);
                let others = languages.iter().filter(|&other| *other != languages[anchor]);
                pairs.extend(others.map(|other| [languages[anchor].clone(), other.clone()]));
                previous = languages;
            }
            units += 1;
            !enough(&pairs, units)
        })?;
        Ok(pairs)
    }

    fn parse(
        self,
        location: &Location,
        encoding: Option<Encoding>,
        emit: Emit<Entry>,
    ) -> Result<()> {
        let path = location.path();
        let text = self.open(location, encoding).map_err(Error::io("read", &path))?;
        match self {
            Self::Tmx => tmx::parse(xml::Reader::new(&path, text), emit),
            Self::Xliff => xliff::parse(xml::Reader::new(&path, text), emit),
            Self::Po => po::parse(super::LineReader::from_utf8(&path, text), emit),
        }
    }

    /// These formats state their own encoding, which holds unless the user names another.
    fn open(self, location: &Location, encoding: Option<Encoding>) -> io::Result<Stream<'static>> {
        let mut bytes = decode::decompress(location.open()?)?;
        let mut head = Vec::new();
        bytes.by_ref().take(DECLARATION_BYTES).read_to_end(&mut head)?;
        let start = String::from_utf8_lossy(&head);
        let label = match self {
            Self::Tmx | Self::Xliff => xml::declared_encoding(&start),
            Self::Po => po::declared_encoding(&start),
        };
        // What could be read as ASCII is not UTF-16, whatever it was before an editor saved it.
        let label = label.filter(|label| !label.to_ascii_lowercase().starts_with("utf"));
        let encoding = encoding.or_else(|| label?.parse().ok());
        decode::to_utf8(Box::new(Cursor::new(head).chain(bytes)), encoding)
    }
}

impl Entry {
    fn add(&mut self, language: &str, text: &str) {
        let text = text.trim_ascii().replace(|c: char| c.is_ascii_control(), " ");
        self.texts.push((canonical(language), text));
    }

    /// Removes the text in `language`, or else in a variety of it.
    fn take(&mut self, language: &str) -> Option<String> {
        let exact = self.texts.iter().position(|(found, _)| found == language);
        let variety = || self.texts.iter().position(|(found, _)| language_matches(language, found));
        Some(self.texts.remove(exact.or_else(variety)?).1)
    }
}

impl Unit {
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

/// The units that have both `languages`, parsed on a thread of their own.
pub(super) fn batches(
    location: &Location,
    markup: Markup,
    languages: &[String; 2],
    encoding: Option<Encoding>,
) -> Background<Vec<Unit>, Error> {
    let (location, languages) = (location.clone(), languages.clone());
    Background::spawn(move |emit| {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        markup.parse(&location, encoding, &mut |mut entry| {
            let texts = languages.each_ref().map(|language| entry.take(language));
            // A unit that is translated, but into other languages, belongs to another corpus.
            if texts.iter().flatten().count() > usize::from(!entry.texts.is_empty()) {
                let skip = entry.skip.or(texts.contains(&None).then_some(UNTRANSLATED));
                let sentences = texts.map(Option::unwrap_or_default);
                bytes += sentences[0].len() + sentences[1].len();
                batch.push(Unit { line: entry.line, sentences, skip });
            }
            if batch.len() < BATCH_RECORDS && bytes < 4 * MAX_LINE_BYTES {
                return true;
            }
            bytes = 0;
            emit(std::mem::take(&mut batch))
        })?;
        if !batch.is_empty() {
            emit(batch);
        }
        Ok(())
    })
}
