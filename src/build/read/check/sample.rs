//! What a thread notes of its batch for the check.

use crate::corpus::Skips;
use crate::lang::Tokens;

/// A passage is full when both sides have this many bytes. A side stops growing at twice that.
const PASSAGE_LEN: usize = 400;
const MAX_PASSAGE_LEN: usize = 2 * PASSAGE_LEN;

/// A passage stands for at least this many pairs, even if the first few fill it.
const MIN_PAIRS_PER_PASSAGE: usize = 16;

/// The text of some pairs in a row.
#[derive(Default)]
pub(super) struct Passage {
    pub line: u64,
    texts: [String; 2],
    pairs: usize,
}

impl Passage {
    fn add(&mut self, sides: [&Tokens; 2]) {
        for (text, tokens) in self.texts.iter_mut().zip(sides) {
            for token in tokens.texts() {
                if text.len() < MAX_PASSAGE_LEN {
                    text.push_str(&token[..token.floor_char_boundary(PASSAGE_LEN)]);
                    text.push(' ');
                }
            }
        }
    }

    pub fn append(&mut self, other: &Self) {
        for (text, more) in self.texts.iter_mut().zip(&other.texts) {
            if text.len() < MAX_PASSAGE_LEN {
                text.push_str(more);
            }
        }
    }

    /// The bytes of its shorter side.
    pub fn len(&self) -> usize {
        self.texts[0].len().min(self.texts[1].len())
    }

    pub fn is_full(&self) -> bool {
        self.len() >= PASSAGE_LEN
    }

    pub fn texts(&self) -> [&str; 2] {
        self.texts.each_ref().map(String::as_str)
    }
}

/// The evidence of one batch.
#[derive(Default)]
pub(in crate::build::read) struct Sample {
    pub(super) passages: Vec<Passage>,
    /// The pairs that were usable, or were skipped for a reason that suggests a misread file.
    pub pairs: u64,
    /// Those reasons, and the pairs with entities that could not be decoded.
    pub faults: Skips,
}

impl Sample {
    pub fn add_usable(&mut self, line: u64, sides: [&Tokens; 2]) {
        self.pairs += 1;
        let is_done = |it: &Passage| it.is_full() && it.pairs >= MIN_PAIRS_PER_PASSAGE;
        if self.passages.last().is_none_or(is_done) {
            self.passages.push(Passage { line, ..Passage::default() });
        }
        let passage = self.passages.last_mut().expect("there is one now");
        passage.pairs += 1;
        if !passage.is_full() {
            passage.add(sides);
        }
    }
}
