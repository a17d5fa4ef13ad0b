//! What differs between languages: the case of I, letters with two codes, and what an apostrophe does.

use icu_casemap::CaseMapper;

use super::base_language;

/// The languages with rules of their own. An index stores the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Other = 0,
    English = 1,
    French = 2,
    Italian = 3,
    Catalan = 4,
    Turkic = 5,
    Romanian = 6,
    Persian = 7,
}

const ENGLISH_ENCLITICS: &[&str] = &["s", "re", "ve", "ll", "d", "m"];
const CATALAN_ENCLITICS: &[&str] = &["l", "ls", "m", "n", "ns", "s", "t"];

const FRENCH_PROCLITICS: &[&str] =
    &["l", "d", "qu", "n", "s", "c", "j", "m", "t", "jusqu", "lorsqu", "puisqu", "quoiqu"];
const CATALAN_PROCLITICS: &[&str] = &["l", "d", "s", "n", "m", "t"];
#[rustfmt::skip]
const ITALIAN_PROCLITICS: &[&str] = &[
    "l", "dell", "all", "un", "d", "nell", "dall", "sull", "c", "quest", "quell", "coll", "s", "m",
    "t", "v", "n", "ch", "gl", "anch", "tutt", "senz", "cos", "com", "dov", "quand", "quant",
    "nessun", "ciascun", "alcun", "qualcun", "qualcos", "nient", "mezz", "sant", "bell", "buon",
    "grand", "vent", "trent", "quarant", "cinquant", "sessant", "settant", "ottant", "cent",
    "dev", "poc", "tant", "null", "prim", "sott", "ott", "altr", "ultim", "brav", "foss", "quattr",
];

impl Language {
    /// From a code such as `en`, `fr-CA` or `tur_Latn`.
    pub fn from_code(code: &str) -> Self {
        match base_language(code).as_str() {
            "en" => Self::English,
            "fr" => Self::French,
            "it" => Self::Italian,
            "ca" => Self::Catalan,
            "tr" | "az" | "crh" => Self::Turkic,
            "ro" | "mo" => Self::Romanian,
            "fa" => Self::Persian,
            _ => Self::Other,
        }
    }

    pub fn from_number(number: u8) -> Option<Self> {
        use Language::*;
        [Other, English, French, Italian, Catalan, Turkic, Romanian, Persian]
            .into_iter()
            .find(|language| *language as u8 == number)
    }

    /// The language's own letter for one that older keyboards and encodings had in its place.
    #[inline]
    pub fn respell(self, c: char) -> char {
        match (self, c) {
            // A cedilla for the comma below.
            (Self::Romanian, 'ş') => 'ș',
            (Self::Romanian, 'Ş') => 'Ș',
            (Self::Romanian, 'ţ') => 'ț',
            (Self::Romanian, 'Ţ') => 'Ț',
            // The Arabic yeh and kaf.
            (Self::Persian, '\u{64a}' | '\u{649}') => '\u{6cc}',
            (Self::Persian, '\u{643}') => '\u{6a9}',
            _ => c,
        }
    }

    /// Simple folding, a character for a character: it keeps "Maße" and "Masse" apart.
    #[inline]
    pub fn fold(self, c: char) -> char {
        match c {
            'I' if self == Self::Turkic => 'ı',
            'İ' => 'i',
            _ if c.is_ascii() => c.to_ascii_lowercase(),
            _ => CaseMapper::new().simple_fold(c),
        }
    }

    /// Whether an apostrophe and `letters` are a word that leans on the one before: `'s`.
    pub fn is_enclitic(self, letters: &str) -> bool {
        match self {
            Self::English => is_among(letters, ENGLISH_ENCLITICS),
            Self::Catalan => is_among(letters, CATALAN_ENCLITICS),
            _ => false,
        }
    }

    /// Whether `letters` and an apostrophe are a word that leans on the next: `l'`.
    pub fn is_proclitic(self, letters: &str) -> bool {
        match self {
            Self::French => is_among(letters, FRENCH_PROCLITICS),
            Self::Italian => is_among(letters, ITALIAN_PROCLITICS),
            Self::Catalan => is_among(letters, CATALAN_PROCLITICS),
            _ => false,
        }
    }

    /// Whether `letters` and an apostrophe are a whole word: `po'`, or `E'` typed for `È`.
    pub fn is_clipped(self, letters: &str) -> bool {
        self == Self::Italian && (letters == "E" || letters.eq_ignore_ascii_case("po"))
    }

    /// Whether `letters` and an apostrophe only ever begin a longer word: `o'clock`.
    pub fn is_unfinished(self, letters: &str) -> bool {
        match self {
            Self::English => is_among(letters, &["o", "d", "l", "ma"]),
            Self::French => is_among(letters, &["aujourd", "quelqu", "presqu", "prud"]),
            _ => false,
        }
    }

    /// Whether `text` begins with the `n't` that treebanks split from its verb.
    pub fn is_split_negation(self, text: &str) -> bool {
        self == Self::English
            && text.split_at_checked(3).is_some_and(|(head, rest)| {
                head.eq_ignore_ascii_case("n't") && !rest.starts_with(char::is_alphanumeric)
            })
    }
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}
