//! The source phrases: their words, counts and variants.

use super::fields::Fields;
use super::{Code, LanguageId, Neighbours, PhraseId, table};
use crate::store::{Checked, Damaged, Records, Sections};

/// Every phrase of an index, in order of key.
#[derive(Clone)]
pub(crate) struct Phrases(Records);

impl Phrases {
    pub fn open(sections: &Sections) -> Checked<Self> {
        Records::open(sections, table::PHRASES).map(Self)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn get(&self, id: PhraseId) -> Checked<Phrase<'_>> {
        Phrase::from_fields(Fields::of(&self.0, id)?)
    }

    /// Brings phrases that are about to be read into the processor's cache.
    #[inline]
    pub fn warm(&self, ids: impl Iterator<Item = PhraseId>) {
        self.0.warm(ids.map(|id| id as usize));
    }

    /// The last phrase that has the key of this one.
    pub fn last_variant(&self, mut id: PhraseId) -> Checked<PhraseId> {
        while self.get(id)?.has_variant {
            id += 1;
        }
        Ok(id)
    }
}

/// A source phrase, without its edges.
#[derive(Clone, Copy)]
pub(crate) struct Phrase<'a> {
    pub words: Code<'a>,
    /// The next phrase has the same key: it differs in case or spacing alone, and is rarer.
    pub has_variant: bool,
    /// Its distinct translations, shared or not.
    pub translations: u32,
    details: Fields<'a>,
}

impl<'a> Phrase<'a> {
    /// Reads a record that has just been written.
    pub fn read(record: &'a [u8]) -> Checked<Self> {
        Self::from_fields(Fields::new(record))
    }

    #[inline(always)]
    fn from_fields(mut details: Fields<'a>) -> Checked<Self> {
        let (words, has_variant) = details.bytes(|bytes| {
            let head = bytes.number()?;
            Ok((Code(bytes.take((head >> 1) as usize)?), head & 1 == 1))
        })?;
        Ok(Self { words, has_variant, translations: details.number()? as u32, details })
    }

    /// Visits c(e) for each language that has the phrase, and returns the phrase's neighbours.
    #[inline]
    pub fn details(mut self, mut visit: impl FnMut(LanguageId, f32)) -> Checked<Neighbours<'a>> {
        for _ in 0..=LanguageId::MAX {
            let head = self.details.number()?;
            visit((head >> 1) as LanguageId, self.details.count()?);
            if head & 1 == 0 {
                return self.details.bytes(|rest| Neighbours::read(*rest));
            }
        }
        Err(Damaged)
    }

    /// c(e) over all languages.
    #[inline]
    pub fn count(self) -> Checked<f32> {
        let mut count = 0.0;
        self.details(|_, total| count += total)?;
        Ok(count)
    }
}
