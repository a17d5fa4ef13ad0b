//! A vocabulary's words as text, decoded a page at a time when they are first needed.
//!
//! Spelling words out is most of an answer's work. Validating their bytes each time would treble
//! it.

use std::sync::OnceLock;

use super::WordId;
use super::spacing::Spacing;
use crate::store::{Checked, Damaged, Records};

const WORDS_PER_PAGE: usize = 128;

pub(super) struct Pages(Box<[OnceLock<Checked<Page>>]>);

struct Page {
    text: String,
    /// Each word's start and end in the text.
    words: Vec<(u32, u32, Spacing)>,
}

impl Pages {
    pub fn new(records: &Records) -> Self {
        Self((0..records.len().div_ceil(WORDS_PER_PAGE)).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    pub fn word(&self, records: &Records, id: WordId) -> Checked<(Spacing, &str)> {
        let (number, offset) = (id.index() / WORDS_PER_PAGE, id.index() % WORDS_PER_PAGE);
        let page = self.0.get(number).ok_or(Damaged)?.get_or_init(|| Page::read(records, number));
        let page = page.as_ref().map_err(|&damaged| damaged)?;
        let &(start, end, spacing) = page.words.get(offset).ok_or(Damaged)?;
        Ok((spacing, page.text.get(start as usize..end as usize).ok_or(Damaged)?))
    }
}

impl Page {
    fn read(records: &Records, number: usize) -> Checked<Self> {
        let mut page = Self { text: String::new(), words: Vec::with_capacity(WORDS_PER_PAGE) };
        for id in (number * WORDS_PER_PAGE..records.len()).take(WORDS_PER_PAGE) {
            let [_, spacing, word @ ..] = records.get(id)? else { return Err(Damaged) };
            let start = page.text.len() as u32;
            page.text.push_str(str::from_utf8(word).map_err(|_| Damaged)?);
            page.words.push((start, page.text.len() as u32, Spacing::from_bits_retain(*spacing)));
        }
        Ok(page)
    }
}
