//! The corpus' sentence pairs, kept as examples.
//!
//! A sentence is stored as word numbers, a third of the size of its text. Those need no index of
//! their own: a search scans them for a phrase's [`Code`] at the speed of memory. The rest of a
//! pair is compressed, and is read only where both phrases were found.

mod details;
mod written;

use std::ops::{ControlFlow, Range};

use memchr::memmem::Finder;

pub(crate) use self::details::Details;
pub(crate) use self::written::{Edit, Written, expects_space};
use super::graph::{Code, LanguageId};
use crate::lang::WordId;
use crate::store::varint::Reader;
use crate::store::{Checked, Damaged, Records, Section, Sections};

/// The names of the sections. A *block* is some consecutive pairs of one pivot language.
pub(crate) mod section {
    /// For each block, the codes of its source sentences, and those of their translations.
    pub const SIDES: [&str; 2] = ["examples.source", "examples.pivot"];
    /// For each block, the deflated [`Details`](super::Details) of its pairs.
    pub const DETAILS: &str = "examples.details";
    /// The pivot language of each block, in ascending order.
    pub const LANGUAGES: &str = "examples.languages";
    /// The names of the corpus' files.
    pub const FILES: &str = "examples.files";
}

/// The sentence pairs of an index.
pub(crate) struct Sentences {
    sides: [Records; 2],
    details: Records,
    languages: Section,
    files: Records,
}

/// A sentence pair in which a phrase is linked to a pivot. Each array has the source side first.
pub(crate) struct Match {
    pub words: [Vec<WordId>; 2],
    /// The positions of the phrase's words, and of the pivot's.
    pub spans: [Range<usize>; 2],
    pub details: Details,
}

impl Sentences {
    pub fn open(sections: &Sections) -> Checked<Self> {
        let [source, pivot] = section::SIDES.map(|name| Records::open(sections, name));
        Ok(Self {
            sides: [source?, pivot?],
            details: Records::open(sections, section::DETAILS)?,
            languages: sections.get(section::LANGUAGES)?,
            files: Records::open(sections, section::FILES)?,
        })
    }

    pub fn file(&self, number: usize) -> Checked<&str> {
        str::from_utf8(self.files.get(number)?).map_err(|_| Damaged)
    }

    /// Visits the pairs of `language` in which the two `phrases` translate each other, in the order
    /// of the corpus, until `visit` breaks. It scans the side `rarer`: 0 for the source, or 1.
    pub fn search(
        &self,
        language: LanguageId,
        phrases: [Code; 2],
        rarer: usize,
        mut visit: impl FnMut(Match) -> ControlFlow<()>,
    ) -> Checked<()> {
        let languages = self.languages.all::<LanguageId>()?;
        let blocks = languages.partition_point(|&it| it < language)
            ..languages.partition_point(|&it| it <= language);
        let finders = phrases.map(|phrase| Finder::new(phrase.0));
        let wanted = phrases.map(Vec::from_iter);
        for block in blocks {
            if finders[rarer].find(self.sides[rarer].get(block)?).is_none() {
                continue;
            }
            let mut sides = [Reader(self.sides[0].get(block)?), Reader(self.sides[1].get(block)?)];
            let (mut inflated, mut rows) = (None, 0..);
            while !sides[0].is_empty() {
                let (row, codes) =
                    (rows.next().ok_or(Damaged)?, [sides[0].bytes()?, sides[1].bytes()?]);
                if [rarer, 1 - rarer].iter().any(|&side| finders[side].find(codes[side]).is_none())
                {
                    continue;
                }
                let inflated = match &mut inflated {
                    Some(bytes) => bytes,
                    none => none.insert(details::inflate(self.details.get(block)?)?),
                };
                let details = Details::read(inflated, row)?;
                let words = codes.map(|code| Vec::from_iter(Code(code)));
                let [sources, pivots] = [0, 1].map(|side| positions(&words[side], &wanted[side]));
                let spans = itertools::iproduct!(sources, pivots)
                    .map(<[_; 2]>::from)
                    .find(|spans| details.are_linked(spans));
                if spans.is_some_and(|spans| visit(Match { words, spans, details }).is_break()) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// Each span of `words` that is `phrase`.
fn positions(words: &[WordId], phrase: &[WordId]) -> impl Iterator<Item = Range<usize>> + Clone {
    let starts = (0..words.len()).filter(move |&start| words[start..].starts_with(phrase));
    starts.map(move |start| start..start + phrase.len())
}
