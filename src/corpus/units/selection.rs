//! Picks the sentence pairs of one corpus from a file's units.

use super::entry::{Entry, INVALID, MALFORMED, UNTRANSLATED};
use super::format::UnitFormat;
use super::join::Join;
use crate::corpus::file::fault::NOT_UTF8;
use crate::corpus::file::{
    BATCH_RECORDS, Background, BadLines, Emit, Encoding, Location, MAX_BATCH_BYTES,
};
use crate::lang::markup::{PLACEHOLDER, plain_pairs};
use crate::{Error, Result};

const KEY: &str = "with a key for text";
const NO_WORDS: &str = "without words";

/// Which texts of a file's units make the sentence pairs.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    /// As the file states them.
    pub languages: [String; 2],
    /// If the first of them only leads to the source language's text in other catalogues.
    pub join: Option<Join>,
}

/// A sentence pair in the two languages being read.
#[derive(Default)]
pub(crate) struct Unit {
    pub line: u64,
    pub sentences: [String; 2],
    /// The texts with their markup, if any was taken out.
    pub written: Option<[String; 2]>,
    pub key: String,
    pub skip: Option<&'static str>,
}

impl Selection {
    /// The sentence pairs of a file, parsed on a thread of their own.
    pub fn batches(
        &self,
        location: &Location,
        format: UnitFormat,
        encoding: Option<Encoding>,
    ) -> Background<Vec<Unit>, Error> {
        let (location, selection) = (location.clone(), self.clone());
        Background::spawn(move |emit| {
            select(&location, format, &[&selection], encoding, &mut |batches| {
                batches.into_iter().filter(|batch| !batch.is_empty()).all(&mut *emit)
            })
        })
    }

    /// The two texts of `entry` or the reason to skip it, unless it belongs to another corpus.
    fn pick<'a>(
        &'a self,
        format: UnitFormat,
        entry: &'a Entry,
    ) -> Option<Result<[&'a str; 2], &'static str>> {
        if format != UnitFormat::Tmx {
            if !entry.is_in(&self.languages) {
                return None;
            }
            if let Some(join) = &self.join {
                return Some(join.pair(entry));
            }
            if entry.skip.is_none() && entry.has_key_for_original() {
                return Some(Err(KEY));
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
    /// The sentence pairs in two `texts` of `entry`, without their markup.
    fn without_markup(entry: &Entry, texts: [&str; 2]) -> impl Iterator<Item = Self> {
        let is_bare =
            |text: &String| text.contains(PLACEHOLDER) && !text.contains(char::is_alphabetic);
        plain_pairs(texts).into_iter().map(move |sentences| Self {
            line: entry.line,
            written: (sentences != texts).then(|| texts.map(str::to_owned)),
            key: entry.label().to_owned(),
            skip: sentences.iter().any(is_bare).then_some(NO_WORDS),
            sentences,
        })
    }

    /// Counts the unit in `bad_lines`. The error is the reason to skip it.
    pub fn check(&self, bad_lines: &mut BadLines) -> Result<(), &'static str> {
        let [source, pivot] = &self.sentences;
        let least_ascii = if source.is_ascii() { pivot } else { source };
        let is_valid = !source.contains(INVALID) && !pivot.contains(INVALID);
        let line = if is_valid { Ok(least_ascii.as_str()) } else { Err(least_ascii.as_bytes()) };
        bad_lines.admit(self.line, line).ok_or(NOT_UTF8)?;
        if self.skip == Some(MALFORMED) {
            bad_lines.note(self.line, MALFORMED);
        }
        self.skip.map_or(Ok(()), Err)
    }
}

/// Parses a file. Whenever it has enough pairs, it emits a batch for each of the `selections`.
pub(crate) fn select(
    location: &Location,
    format: UnitFormat,
    selections: &[&Selection],
    encoding: Option<Encoding>,
    emit: Emit<Vec<Vec<Unit>>>,
) -> Result<()> {
    let empty = || selections.iter().map(|_| Vec::new()).collect::<Vec<_>>();
    let (mut batches, mut bytes, mut goes_on) = (empty(), 0, true);
    format.parse(location, encoding, &mut |entry| {
        for (selection, batch) in selections.iter().zip(&mut batches) {
            let Some(picked) = selection.pick(format, &entry) else { continue };
            let (line, skip) = (entry.line, entry.skip.or(picked.err()));
            let texts = picked.unwrap_or_default();
            bytes += texts[0].len() + texts[1].len();
            if skip.is_none() {
                batch.extend(Unit::without_markup(&entry, texts));
            } else {
                batch.push(Unit {
                    line,
                    sentences: texts.map(str::to_owned),
                    skip,
                    ..Unit::default()
                });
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
