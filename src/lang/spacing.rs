//! What kind of token a word is, and where spaces go around it.

use bitflags::bitflags;
use icu_properties::props::GeneralCategory;

use super::Tokenizer;
use super::chars::{self, Class};
use super::orthography::Orthography;

/// What a token is. An index stores the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::FromRepr)]
#[repr(u8)]
pub(crate) enum Kind {
    /// It has a letter.
    Word = 0,
    /// It has a digit and no letter.
    Number = 1,
    /// It has no letter and no digit.
    Punctuation = 2,
    /// It leans on the word to its left: `'s`.
    Enclitic = 3,
    /// It leans on the word to its right: `l'`.
    Proclitic = 4,
}

bitflags! {
    /// How a word meets its neighbours. An index stores the bits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Spacing: u8 {
        /// It begins with a letter or digit of a spaced script.
        const SOLID_START = 1;
        /// It ends with one. Two solid edges always have a space between them.
        const SOLID_END = 2;
        const LEANS_LEFT = 4;
        const LEANS_RIGHT = 8;
        /// A quotation mark, which leans right if it opens and left if it closes.
        const QUOTE = 16;
        /// Folding its case changes it. For most words a key can skip that step.
        const NEEDS_FOLDING = 32;
    }
}

impl Spacing {
    /// What stands before a phrase's first word.
    pub const START: Self = Self::LEANS_RIGHT;

    #[inline]
    pub fn key_has_space_before(self, next: Self) -> bool {
        self.contains(Self::SOLID_END) && next.contains(Self::SOLID_START)
    }

    #[inline]
    pub fn text_has_space_before(self, next: Self) -> bool {
        self.key_has_space_before(next)
            || !self.contains(Self::LEANS_RIGHT) && !next.contains(Self::LEANS_LEFT)
    }
}

impl Tokenizer {
    /// The kind of a token. A verbatim one is judged by what it stands for: `&quot;` is
    /// punctuation.
    pub fn kind(&self, token: &str) -> Kind {
        if !self.verbatim {
            return kind(self.orthography, token);
        }
        let mut plain = String::new();
        chars::normalise(token, |c, _| plain.push(c));
        kind(self.orthography, &plain)
    }

    /// Whether a token is of a script that puts spaces between words.
    pub fn is_spaced(&self, token: &str) -> bool {
        !token.starts_with(chars::is_of_unspaced_script)
    }

    pub(super) fn spacing(&self, token: &str) -> Spacing {
        let mut spacing = Spacing::empty();
        spacing.set(Spacing::NEEDS_FOLDING, !self.is_folded(token));
        if self.verbatim {
            return spacing | Spacing::SOLID_START | Spacing::SOLID_END;
        }
        let (Some(first), Some(last)) = (token.chars().next(), token.chars().next_back()) else {
            return spacing;
        };
        let kind = kind(self.orthography, token);
        spacing
            .set(Spacing::SOLID_START, Class::of(first) == Class::Spaced && kind != Kind::Enclitic);
        spacing.set(Spacing::SOLID_END, Class::of(last) == Class::Spaced);
        spacing
            | match kind {
                Kind::Enclitic => Spacing::LEANS_LEFT,
                Kind::Proclitic => Spacing::LEANS_RIGHT,
                _ if chars::is_of_unspaced_script(first) => {
                    Spacing::LEANS_LEFT | Spacing::LEANS_RIGHT
                }
                Kind::Punctuation => leaning_of_symbol(self.orthography, first),
                Kind::Word | Kind::Number => Spacing::empty(),
            }
    }
}

fn kind(orthography: &Orthography, token: &str) -> Kind {
    let is_enclitic = token.strip_prefix('\'').is_some_and(|rest| orthography.is_enclitic(rest));
    if is_enclitic || orthography.is_split_negation(token) {
        Kind::Enclitic
    } else if token.strip_suffix('\'').is_some_and(|rest| orthography.is_proclitic(rest)) {
        Kind::Proclitic
    } else if token.contains(char::is_alphabetic) {
        Kind::Word
    } else if token.contains(char::is_numeric) {
        Kind::Number
    } else {
        Kind::Punctuation
    }
}

fn leaning_of_symbol(orthography: &Orthography, symbol: char) -> Spacing {
    match symbol {
        _ if orthography.spaced_marks.contains(symbol) => Spacing::empty(),
        '"' | '\'' | '«' | '»' | '‹' | '›' => Spacing::QUOTE,
        '.' | ',' | ';' | ':' | '!' | '?' | '%' | '‰' | '°' => Spacing::LEANS_LEFT,
        '،' | '؛' | '؟' | '۔' | '।' | '॥' | '։' | '።' | '፣' => Spacing::LEANS_LEFT,
        '¿' | '¡' | '#' => Spacing::LEANS_RIGHT,
        _ if orthography.prefixed_signs.contains(symbol) => Spacing::LEANS_RIGHT,
        '/' | '\\' => Spacing::LEANS_LEFT | Spacing::LEANS_RIGHT,
        _ => match chars::category(symbol) {
            GeneralCategory::OpenPunctuation => Spacing::LEANS_RIGHT,
            GeneralCategory::ClosePunctuation => Spacing::LEANS_LEFT,
            _ => Spacing::empty(),
        },
    }
}
