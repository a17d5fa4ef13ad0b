//! A phrase as a string of varint word numbers: short, and an exact identity.

use crate::lang::WordId;
use crate::store::varint::Reader;

/// The words of a phrase.
#[derive(Clone, Copy, Default)]
pub(crate) struct Code<'a>(pub &'a [u8]);

impl Code<'_> {
    /// Whether the words of `part` stand in a row in this phrase.
    #[inline]
    pub fn holds(mut self, part: Self) -> bool {
        while self.0.len() >= part.0.len() {
            if self.0.starts_with(part.0) {
                return true;
            }
            if self.next().is_none() {
                break;
            }
        }
        false
    }
}

impl Iterator for Code<'_> {
    type Item = WordId;

    #[inline]
    fn next(&mut self) -> Option<WordId> {
        let mut reader = Reader(self.0);
        let word = reader.number().ok()?;
        self.0 = reader.0;
        Some(WordId::with_rank(word as u32))
    }
}
