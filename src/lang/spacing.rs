//! What kind of token a word is, and where spaces go around it.

use icu_properties::props::GeneralCategory;

use super::Tokenizer;
use super::chars::{self, Class};
use super::language::Language;

/// What a token is. An index stores the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// It has a letter.
    Word = 0,
    /// It has a digit and no letter.
    Number = 1,
    /// It has neither.
    Punctuation = 2,
    /// It leans on the word to its left: `'s`.
    Enclitic = 3,
    /// It leans on the word to its right: `l'`.
    Proclitic = 4,
}

impl Kind {
    pub(super) fn from_number(number: u8) -> Option<Self> {
        const ALL: [Kind; 5] =
            [Kind::Word, Kind::Number, Kind::Punctuation, Kind::Enclitic, Kind::Proclitic];
        ALL.get(usize::from(number)).copied()
    }
}

/// How a word meets its neighbours, as bits. An index stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spacing(pub u8);

impl Spacing {
    /// It begins with a letter or digit of a spaced script.
    const SOLID_START: u8 = 1;
    /// It ends with one. Two solid edges always have a space between them.
    const SOLID_END: u8 = 2;
    const LEANS_LEFT: u8 = 4;
    const LEANS_RIGHT: u8 = 8;
    /// A quotation mark, which leans one way or the other by its place.
    const QUOTE: u8 = 16;
    /// Folding its case changes it. Most words spare a key that step.
    const NEEDS_FOLDING: u8 = 32;

    /// What stands before a phrase's first word.
    pub const START: Self = Self(Self::LEANS_RIGHT);

    pub fn is_quote(self) -> bool {
        self.has(Self::QUOTE)
    }

    pub fn needs_folding(self) -> bool {
        self.has(Self::NEEDS_FOLDING)
    }

    pub fn leaning(self, left: bool) -> Self {
        Self(self.0 | if left { Self::LEANS_LEFT } else { Self::LEANS_RIGHT })
    }

    #[inline]
    pub fn key_has_space_before(self, next: Self) -> bool {
        self.has(Self::SOLID_END) && next.has(Self::SOLID_START)
    }

    #[inline]
    pub fn text_has_space_before(self, next: Self) -> bool {
        self.key_has_space_before(next)
            || !self.has(Self::LEANS_RIGHT) && !next.has(Self::LEANS_LEFT)
    }

    #[inline]
    fn has(self, bit: u8) -> bool {
        self.0 & bit != 0
    }
}

impl Tokenizer {
    /// The kind of a token. A verbatim one is judged by what it stands for: `&quot;` is punctuation.
    pub fn kind(&self, token: &str) -> Kind {
        if !self.verbatim {
            return kind(self.language, token);
        }
        let mut plain = String::new();
        chars::normalise(token, |c, _| plain.push(c));
        kind(self.language, &plain)
    }

    /// Whether a token is of a script that puts spaces between words.
    pub fn is_spaced(&self, token: &str) -> bool {
        !token.starts_with(chars::is_of_unspaced_script)
    }

    pub(super) fn spacing(&self, token: &str) -> Spacing {
        let bit = |is_set: bool, bit: u8| if is_set { bit } else { 0 };
        let case = bit(!self.is_folded(token), Spacing::NEEDS_FOLDING);
        if self.verbatim {
            return Spacing(case | Spacing::SOLID_START | Spacing::SOLID_END);
        }
        let (Some(first), Some(last)) = (token.chars().next(), token.chars().next_back()) else {
            return Spacing(0);
        };
        let kind = kind(self.language, token);
        let solid_start = Class::of(first) == Class::Spaced && kind != Kind::Enclitic;
        let leaning = match kind {
            Kind::Enclitic => Spacing::LEANS_LEFT,
            Kind::Proclitic => Spacing::LEANS_RIGHT,
            _ if chars::is_of_unspaced_script(first) => Spacing::LEANS_LEFT | Spacing::LEANS_RIGHT,
            Kind::Punctuation => leaning_of_symbol(self.language, first),
            Kind::Word | Kind::Number => 0,
        };
        let solid_end = Class::of(last) == Class::Spaced;
        Spacing(
            case | leaning
                | bit(solid_start, Spacing::SOLID_START)
                | bit(solid_end, Spacing::SOLID_END),
        )
    }
}

fn kind(language: Language, token: &str) -> Kind {
    let is_enclitic = token.strip_prefix('\'').is_some_and(|rest| language.is_enclitic(rest));
    if is_enclitic || language.is_split_negation(token) {
        Kind::Enclitic
    } else if token.strip_suffix('\'').is_some_and(|rest| language.is_proclitic(rest)) {
        Kind::Proclitic
    } else if token.contains(char::is_alphabetic) {
        Kind::Word
    } else if token.contains(char::is_numeric) {
        Kind::Number
    } else {
        Kind::Punctuation
    }
}

fn leaning_of_symbol(language: Language, symbol: char) -> u8 {
    match symbol {
        ';' | ':' | '!' | '?' | '%' | '«' | '»' if language == Language::French => 0,
        '"' | '\'' | '«' | '»' | '‹' | '›' => Spacing::QUOTE,
        '.' | ',' | ';' | ':' | '!' | '?' | '%' | '‰' | '°' => Spacing::LEANS_LEFT,
        '،' | '؛' | '؟' | '۔' | '।' | '॥' | '։' | '።' | '፣' => Spacing::LEANS_LEFT,
        '¿' | '¡' | '#' => Spacing::LEANS_RIGHT,
        '$' | '£' | '€' | '¥' if language == Language::English => Spacing::LEANS_RIGHT,
        '/' | '\\' => Spacing::LEANS_LEFT | Spacing::LEANS_RIGHT,
        _ => match chars::category(symbol) {
            GeneralCategory::OpenPunctuation => Spacing::LEANS_RIGHT,
            GeneralCategory::ClosePunctuation => Spacing::LEANS_LEFT,
            _ => 0,
        },
    }
}
