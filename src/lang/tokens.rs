//! The tokens of one string, and where each came from.

use std::ops::Range;

use super::chars::Class;

/// One word, number or punctuation mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    /// Normalised, in the case it was written in.
    pub text: &'a str,
    /// The bytes of the input that it stands for.
    pub span: Range<usize>,
    /// The input's space-separated fields that it has a part of, counted from 0.
    pub fields: Range<usize>,
}

/// A list of tokens. Reuse it, and tokenising allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tokens {
    /// The tokens end to end, so that joining two only moves a bound.
    pub(super) text: String,
    pub(super) pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub text: Range<usize>,
    pub span: Range<usize>,
    pub fields: Range<usize>,
    pub class: Class,
    pub after_space: bool,
}

impl Tokens {
    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    #[inline]
    pub fn get(&self, at: usize) -> Token<'_> {
        let Piece { text, span, fields, .. } = self.pieces[at].clone();
        Token { text: &self.text[text], span, fields }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Token<'_>> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|at| self.get(at))
    }

    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.pieces.iter().map(|piece| &self.text[piece.text.clone()])
    }

    /// The tokens with nothing between them, which is the same for every tokenisation of a text.
    pub fn end_to_end(&self) -> &str {
        &self.text
    }

    /// Makes one token of the last `count`.
    pub(super) fn join_last(&mut self, count: usize) {
        let first = self.len() - count;
        let last = self.pieces[self.len() - 1].clone();
        self.pieces.truncate(first + 1);
        let joined = &mut self.pieces[first];
        joined.text.end = last.text.end;
        joined.span.end = last.span.end;
        joined.fields.end = last.fields.end;
    }
}
