//! Cuts fields into runs of letters and single symbols, and has them joined into tokens.

use icu_segmenter::WordSegmenter;
use icu_segmenter::options::WordBreakInvariantOptions;

use super::Tokens;
use super::chars::{self, Class};
use super::joining::{join_newest, join_unspaced};
use super::orthography::Orthography;
use super::tokens::Piece;

/// The most bytes of unspaced text that are segmented at once, since that takes quadratic time.
const MAX_RUN_LEN: usize = 1536;

/// Adds the fields of one text to its tokens.
pub(super) struct Cutter<'a> {
    orthography: &'static Orthography,
    tokens: &'a mut Tokens,
    /// The piece that the next character may extend.
    open: Option<Piece>,
    /// Where each character of an open unspaced run ends in the input.
    ends: Vec<usize>,
}

impl<'a> Cutter<'a> {
    /// Empties `tokens`.
    #[inline]
    pub fn new(orthography: &'static Orthography, tokens: &'a mut Tokens) -> Self {
        tokens.text.clear();
        tokens.pieces.clear();
        Self { orthography, tokens, open: None, ends: Vec::new() }
    }

    /// Adds the field with this `number`, which begins at byte `offset`, as one piece.
    #[inline]
    pub fn keep_whole(&mut self, field: &str, number: usize, offset: usize, after_space: bool) {
        let start = self.tokens.text.len();
        self.tokens.text.push_str(field);
        self.push(Piece {
            text: start..start + field.len(),
            span: offset..offset + field.len(),
            fields: number..number + 1,
            class: Class::Spaced,
            after_space,
        });
    }

    #[inline]
    fn push(&mut self, piece: Piece) {
        self.tokens.pieces.push(piece);
        join_newest(self.orthography, self.tokens);
    }

    /// As [`Self::keep_whole`], but normalised and in pieces.
    pub fn cut(&mut self, field: &str, number: usize, offset: usize, mut after_space: bool) {
        chars::normalise(field, |c, span| {
            let c = self.orthography.respell(c);
            let (class, span) = (Class::of(c), offset + span.start..offset + span.end);
            if !self.continues(c, class) {
                self.close();
            }
            if class == Class::Space {
                after_space = true;
                return;
            }
            let (start, end) = (self.tokens.text.len(), span.end);
            self.tokens.text.push(c);
            let fields = number..number + 1;
            let piece = self.open.get_or_insert(Piece {
                text: start..start,
                span,
                fields,
                class,
                after_space,
            });
            (piece.text.end, piece.span.end) = (self.tokens.text.len(), end);
            if piece.class == Class::Unspaced {
                self.ends.push(end);
            }
            after_space = false;
        });
        self.close();
    }

    #[inline]
    fn continues(&self, c: char, class: Class) -> bool {
        self.open.as_ref().is_some_and(|open| match open.class {
            _ if chars::is_mark(c) => true,
            Class::Symbol => matches!(c, '.' | '-') && self.tokens.text.ends_with(c),
            Class::Unspaced => class == Class::Unspaced && open.text.len() < MAX_RUN_LEN,
            _ => class == open.class,
        })
    }

    #[inline]
    fn close(&mut self) {
        match self.open.take() {
            Some(run) if run.class == Class::Unspaced => self.segment(&run),
            Some(piece) => self.push(piece),
            None => {}
        }
    }

    /// Finds the words of an unspaced run in a dictionary.
    fn segment(&mut self, run: &Piece) {
        let text = &self.tokens.text[run.text.clone()];
        let segmenter = WordSegmenter::new_dictionary(WordBreakInvariantOptions::default());
        let tokens_before = self.tokens.len();
        let is_bound = |&at: &usize| at > 0 && !text[at..].starts_with(chars::is_mark);
        let (mut start, mut span_start, mut chars_done) = (0, run.span.start, 0);
        for end in segmenter.segment_str(text).filter(is_bound) {
            chars_done += text[start..end].chars().count();
            let span_end = self.ends[chars_done - 1];
            self.tokens.pieces.push(Piece {
                text: run.text.start + start..run.text.start + end,
                span: span_start..span_end,
                after_space: run.after_space && start == 0,
                ..run.clone()
            });
            (start, span_start) = (end, span_end);
        }
        self.ends.clear();
        if self.tokens.len() == tokens_before + 1 {
            join_unspaced(self.tokens, |word| {
                segmenter.segment_str(word).nth(1) == Some(word.len())
            });
        }
    }
}
