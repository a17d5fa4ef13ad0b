//! Cuts text into tokens, and reduces phrases to keys.

use std::ops::Range;

use super::chars::{self, Class, SPLIT_HYPHEN};
use super::cutter::Cutter;
use super::orthography::Orthography;
use super::profile::Profile;
use super::tokens::Tokens;

/// The rules for one language's text. It costs nothing to copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tokenizer {
    pub(super) orthography: &'static Orthography,
    pub(super) verbatim: bool,
}

/// The parts of `text` between ASCII spaces and tabs, which supplied links count.
pub(crate) fn fields(text: &str) -> impl Iterator<Item = &str> {
    scan_fields(text).map(|(span, _)| &text[span])
}

/// Each field's bytes, and whether they are all ASCII letters and digits.
#[inline]
fn scan_fields(text: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    let is_separator = |byte: &u8| matches!(byte, b' ' | b'\t');
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| !is_separator(byte))?;
        let plain_end =
            start + bytes[start..].iter().take_while(|b| b.is_ascii_alphanumeric()).count();
        at = plain_end + bytes[plain_end..].iter().take_while(|byte| !is_separator(byte)).count();
        Some((start..at, at == plain_end))
    })
}

/// Whether `text` is lower-case ASCII words with single spaces, as most queries are.
fn is_plain_key(text: &str) -> bool {
    let mut after_space = true;
    let is_plain = text.bytes().all(|byte| {
        let was_after_space = std::mem::replace(&mut after_space, byte == b' ');
        byte.is_ascii_lowercase() | (after_space & !was_after_space)
    });
    is_plain && !after_space
}

impl Tokenizer {
    /// The rules that all languages share.
    pub const GENERAL: Self = Self { orthography: &Orthography::GENERAL, verbatim: false };

    /// Leaves the [`fields`] as they are written.
    pub const VERBATIM: Self = Self { verbatim: true, ..Self::GENERAL };

    /// `language` is a code such as `en` or `pt-BR`; any is accepted. With `verbatim`, the tokens
    /// are the [`fields`] as they are written.
    pub fn new(language: &str, verbatim: bool) -> Self {
        Self { orthography: &Profile::of(language).orthography, verbatim }
    }

    pub fn with_verbatim(self, verbatim: bool) -> Self {
        Self { verbatim, ..self }
    }

    pub fn is_verbatim(&self) -> bool {
        self.verbatim
    }

    /// Replaces the contents of `tokens` with those of `text`.
    pub fn tokenize(&self, text: &str, tokens: &mut Tokens) {
        let mut cutter = Cutter::new(self.orthography, tokens);
        let mut after_split_hyphen = false;
        for (number, (span, is_plain)) in scan_fields(text).enumerate() {
            let field = &text[span.clone()];
            let is_split_hyphen = !self.verbatim && field == SPLIT_HYPHEN;
            let after_space = !(is_split_hyphen || after_split_hyphen);
            after_split_hyphen = is_split_hyphen;
            if is_plain || self.verbatim {
                cutter.keep_whole(field, number, span.start, after_space);
            } else {
                cutter.cut(field, number, span.start, after_space);
            }
        }
    }

    /// Appends the key of `phrase`: its normalised text in folded case, with spaces only where
    /// letters or digits of spaced scripts would otherwise meet.
    pub fn key(&self, phrase: &str, key: &mut String) {
        if is_plain_key(phrase) {
            return key.push_str(phrase);
        }
        let start = key.len();
        self.cased_key(phrase, key);
        self.fold_from(start, key);
    }

    /// Appends the key of `phrase` with its case kept, which tells a key's variants apart.
    pub fn cased_key(&self, phrase: &str, key: &mut String) {
        let mut after_word = false;
        for (span, is_plain) in scan_fields(phrase) {
            let field = &phrase[span];
            if is_plain || self.verbatim {
                if after_word {
                    key.push(' ');
                }
                key.push_str(field);
                after_word = true;
                continue;
            }
            let (start, mut after_space) = (key.len(), true);
            chars::normalise(field, |c, _| match Class::of(c) {
                Class::Space => after_space = true,
                class => {
                    if after_word && after_space && class == Class::Spaced {
                        key.push(' ');
                    }
                    key.push(self.orthography.respell(c));
                    (after_word, after_space) = (class == Class::Spaced, false);
                }
            });
            self.join_negations(start, key);
        }
    }

    /// Drops the space before each `n't` from `start` on, whatever kind of space it once was.
    fn join_negations(&self, start: usize, key: &mut String) {
        let is_negation = |word: &str| self.orthography.is_split_negation(word);
        if !key[start..].split(' ').skip(1).any(is_negation) {
            return;
        }
        for (at, word) in key.split_off(start).split(' ').enumerate() {
            if at > 0 && !is_negation(word) {
                key.push(' ');
            }
            key.push_str(word);
        }
    }

    /// Appends `text` in folded case, and changes nothing else.
    #[inline]
    pub fn fold(&self, text: &str, folded: &mut String) {
        if text.is_ascii() && !self.orthography.has_dotless_i {
            let start = folded.len();
            folded.push_str(text);
            folded[start..].make_ascii_lowercase();
        } else {
            folded.extend(text.chars().map(|c| self.orthography.fold(c)));
        }
    }

    /// Whether two words differ in case at most.
    pub fn same_but_for_case(&self, one: &str, other: &str) -> bool {
        let fold = |c| self.orthography.fold(c);
        one == other || one.chars().map(fold).eq(other.chars().map(fold))
    }

    #[inline]
    pub(super) fn is_folded(&self, text: &str) -> bool {
        text.chars().all(|c| self.orthography.fold(c) == c)
    }

    pub(super) fn fold_from(&self, start: usize, text: &mut String) {
        if text[start..].is_ascii() && !self.orthography.has_dotless_i {
            text[start..].make_ascii_lowercase();
        } else if !self.is_folded(&text[start..]) {
            let cased = text.split_off(start);
            self.fold(&cased, text);
        }
    }
}
