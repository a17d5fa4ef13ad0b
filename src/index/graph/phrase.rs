//! The record of a source phrase.

use super::{Code, EdgeWeight, LanguageId, Neighbours};
use crate::store::Checked;
use crate::store::varint::{self, Reader};

/// A source phrase, without its edges.
#[derive(Clone, Copy)]
pub(crate) struct Phrase<'a> {
    pub words: Code<'a>,
    /// The next phrase has the same key: it differs in case or spacing alone, and is rarer.
    pub has_variant: bool,
    /// Its distinct translations, shared or not.
    pub translations: u32,
    details: Reader<'a>,
}

impl<'a> Phrase<'a> {
    /// Writes a record up to its neighbours, which may follow.
    pub fn write(
        out: &mut Vec<u8>,
        words: Code,
        translations: usize,
        totals: impl Iterator<Item = (LanguageId, f32)>,
    ) {
        varint::put(out, (words.0.len() as u64) << 1);
        out.extend_from_slice(words.0);
        varint::put(out, translations as u64);
        let mut totals = totals.peekable();
        while let Some((language, total)) = totals.next() {
            let more = u64::from(totals.peek().is_some());
            varint::put(out, u64::from(language) << 1 | more);
            EdgeWeight::bare(total).write(out);
        }
    }

    /// Sets [`Self::has_variant`] in a written record.
    pub fn mark_variant(record: &mut [u8]) {
        record[0] |= 1;
    }

    #[inline]
    pub fn read(record: &'a [u8]) -> Checked<Self> {
        let mut details = Reader(record);
        let head = details.number()?;
        let words = Code(details.take((head >> 1) as usize)?);
        let translations = details.number()? as u32;
        Ok(Self { words, has_variant: head & 1 == 1, translations, details })
    }

    /// Visits c(e) for each language that has the phrase, and returns the phrase's neighbours.
    #[inline]
    pub fn details(mut self, mut visit: impl FnMut(LanguageId, f32)) -> Checked<Neighbours<'a>> {
        loop {
            let head = self.details.number()?;
            visit((head >> 1) as LanguageId, EdgeWeight::read(&mut self.details)?.count);
            if head & 1 == 0 {
                return Neighbours::read(self.details);
            }
        }
    }

    /// c(e) over all languages.
    #[inline]
    pub fn count(self) -> Checked<f32> {
        let mut count = 0.0;
        self.details(|_, total| count += total)?;
        Ok(count)
    }
}
