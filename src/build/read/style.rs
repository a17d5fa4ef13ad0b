//! How a corpus is written: other tools may have lower-cased it, or cut its words at every hyphen.

use serde::{Deserialize, Serialize};

use crate::lang::Tokens;

/// A text is in lower case if under one row in this many has a capital.
const ROWS_PER_STRAY_CAPITAL: u64 = 200;

/// A text is tokenised if it has this many detached stops for each one that touches its word.
const DETACHED_PER_ATTACHED: u64 = 4;

/// Its tokeniser split every hyphen if under one in this many is inside a word.
const HYPHENS_PER_UNSPLIT: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Style {
    pub kind: TextKind,
    pub is_lower_case: bool,
    /// A tokeniser has put spaces around every hyphen, so that they look like dashes.
    pub splits_hyphens: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum TextKind {
    Sentences,
    /// Phrases, whose positions in their sentences are unknown.
    Phrases,
    /// Tokens that must stay as they are.
    FinalTokens,
}

/// Counts over the rows of a text, which show its style.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StyleCounts {
    rows: u64,
    rows_with_capitals: u64,
    /// Commas and full stops that touch the word before.
    attached_stops: u64,
    detached_stops: u64,
    hyphens: u64,
    lone_hyphens: u64,
}

impl StyleCounts {
    pub fn observe(&mut self, tokens: &Tokens) {
        let text = tokens.end_to_end();
        self.rows += 1;
        self.rows_with_capitals += u64::from(text.contains(char::is_uppercase));
        self.hyphens += memchr::memchr_iter(b'-', text.as_bytes()).count() as u64;
        for (at, token) in tokens.texts().enumerate().skip(1) {
            match token {
                "-" => self.lone_hyphens += 1,
                "," | "." if tokens.get(at - 1).span.end == tokens.get(at).span.start => {
                    self.attached_stops += 1;
                }
                "," | "." => self.detached_stops += 1,
                _ => {}
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.rows += other.rows;
        self.rows_with_capitals += other.rows_with_capitals;
        self.attached_stops += other.attached_stops;
        self.detached_stops += other.detached_stops;
        self.hyphens += other.hyphens;
        self.lone_hyphens += other.lone_hyphens;
    }

    pub fn decide(&self, kind: TextKind) -> Style {
        let is_lower_case = self.rows_with_capitals * ROWS_PER_STRAY_CAPITAL < self.rows;
        let splits_hyphens = self.attached_stops * DETACHED_PER_ATTACHED <= self.detached_stops
            && (self.hyphens - self.lone_hyphens) * HYPHENS_PER_UNSPLIT < self.hyphens;
        Style { kind, is_lower_case, splits_hyphens }
    }
}
