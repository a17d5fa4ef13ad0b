//! A sentence as it was written, stored as the few edits that its words need.

use std::ops::Range;

use crate::store::varint::{self, Reader};
use crate::store::{Checked, Damaged};

/// How a word was written, if not as the vocabulary has it and with the expected space before it.
///
/// Each sentence ends with an empty word, whose edit holds any text after the last real one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit<'a> {
    /// It has a space before it where none is expected, or the other way round.
    OtherSpacing,
    /// Its first letter, which is ASCII, is a capital.
    Capital,
    /// This text comes before it, and then it is written so.
    Literal { gap: &'a str, word: &'a str },
}

/// Whether a space is expected between two words. This rule is part of the index format.
#[inline]
pub(crate) fn expects_space(before: &str, word: &str) -> bool {
    !(before.is_empty() || before.ends_with(['\'', '(']) || matches!(word, "" | "," | "." | ")"))
}

impl<'a> Edit<'a> {
    /// Appends this edit, which comes after `skipped` words that have none.
    pub fn write(self, skipped: usize, out: &mut Vec<u8>) {
        let kind = match self {
            Self::OtherSpacing => 0,
            Self::Capital => 1,
            Self::Literal { .. } => 2,
        };
        varint::put(out, 3 * skipped as u64 + kind);
        if let Self::Literal { gap, word } = self {
            varint::put_bytes(out, gap.as_bytes());
            varint::put_bytes(out, word.as_bytes());
        }
    }

    /// The next edit, with the number of words before it that have none.
    fn read(edits: &mut Reader<'a>) -> Checked<Option<(u64, Self)>> {
        if edits.is_empty() {
            return Ok(None);
        }
        let head = edits.number()?;
        let mut text = || str::from_utf8(edits.bytes()?).map_err(|_| Damaged);
        let edit = match head % 3 {
            0 => Self::OtherSpacing,
            1 => Self::Capital,
            _ => Self::Literal { gap: text()?, word: text()? },
        };
        Ok(Some((head / 3, edit)))
    }
}

/// A sentence as its file has it.
#[derive(Default)]
pub(crate) struct Written {
    pub text: String,
    /// The bytes of each word.
    spans: Vec<Range<usize>>,
}

impl Written {
    pub fn restore(words: &[&str], edits: &[u8]) -> Checked<Self> {
        let (Self { mut text, mut spans }, mut edits) = (Self::default(), Reader(edits));
        let (mut next, mut before) = (Edit::read(&mut edits)?, "");
        for &word in words.iter().chain([&""]) {
            let edit = next.take_if(|(skipped, _)| *skipped == 0).map(|(_, edit)| edit);
            match &mut next {
                Some((skipped, _)) => *skipped -= 1,
                None => next = Edit::read(&mut edits)?,
            }
            let has_space = expects_space(before, word) != (edit == Some(Edit::OtherSpacing));
            let (gap, written) = match edit {
                Some(Edit::Literal { gap, word }) => (gap, word),
                _ => (if has_space { " " } else { "" }, word),
            };
            let start = text.len() + gap.len();
            text.extend([gap, written]);
            if edit == Some(Edit::Capital) {
                text.get_mut(start..=start).ok_or(Damaged)?.make_ascii_uppercase();
            }
            spans.push(start..text.len());
            before = word;
        }
        Ok(Self { text, spans })
    }

    /// The bytes of the words at these positions, of which there is at least one.
    pub fn span(&self, words: &Range<usize>) -> Range<usize> {
        self.spans[words.start].start..self.spans[words.end - 1].end
    }
}
