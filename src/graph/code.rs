//! A phrase as a string of varint word numbers: short, and an exact identity.

use crate::store::varint::{self, Reader};
use crate::text::WordId;

/// The words of a phrase.
#[derive(Clone, Copy, Default)]
pub(crate) struct Code<'a>(pub &'a [u8]);

impl Code<'_> {
    #[inline]
    pub fn push(out: &mut Vec<u8>, words: &[WordId]) {
        words.iter().for_each(|&word| varint::put(out, word.into()));
    }
}

impl Iterator for Code<'_> {
    type Item = WordId;

    #[inline]
    fn next(&mut self) -> Option<WordId> {
        let mut reader = Reader(self.0);
        let word = reader.number().ok()?;
        self.0 = reader.0;
        Some(word as WordId)
    }
}
