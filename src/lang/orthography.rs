//! The tokeniser's rules that differ between languages: letters, apostrophes and spacing.

use icu_casemap::CaseMapper;

use super::codes::is_listed;

/// How a language is written. Lists are words with spaces between them.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Orthography {
    /// An index stores this number in place of the rules, so it must never be reused.
    pub(super) id: u8,
    /// Letters that older keyboards and encodings had, each with the letter that it stood for.
    pub(super) respellings: &'static [(char, char)],
    /// Whether `I` is the capital of `ı`.
    pub(super) has_dotless_i: bool,
    /// What follows an apostrophe in a word that leans on the one before: the `s` of `'s`.
    pub(super) enclitics: &'static str,
    /// What precedes an apostrophe in a word that leans on the next: the `l` of `l'`.
    pub(super) proclitics: &'static str,
    /// What precedes an apostrophe in a whole word, such as `po'`. A capital here must match.
    pub(super) clipped_words: &'static str,
    /// What precedes an apostrophe only inside a longer word: the `o` of `o'clock`.
    pub(super) word_beginnings: &'static str,
    /// Whether an apostrophe joins a suffix to a name, as in `İzmir'de`.
    pub(super) has_apostrophe_suffixes: bool,
    /// Whether `n't` is part of the verb before it.
    pub(super) contracts_negation: bool,
    /// Punctuation marks that have a space on both sides.
    pub(super) spaced_marks: &'static str,
    /// Signs that stand directly before their number.
    pub(super) prefixed_signs: &'static str,
}

impl Orthography {
    /// For a language with no rules of its own.
    pub(super) const GENERAL: Self = Self {
        id: 0,
        respellings: &[],
        has_dotless_i: false,
        enclitics: "",
        proclitics: "",
        clipped_words: "",
        word_beginnings: "",
        has_apostrophe_suffixes: false,
        contracts_negation: false,
        spaced_marks: "",
        prefixed_signs: "",
    };

    /// The language's own letter for `c`.
    #[inline]
    pub(super) fn respell(&self, c: char) -> char {
        self.respellings.iter().find(|&&(old, _)| old == c).map_or(c, |&(_, new)| new)
    }

    /// Simple case folding, one character for another, which keeps "Maße" and "Masse" apart.
    #[inline]
    pub(super) fn fold(&self, c: char) -> char {
        match c {
            'I' if self.has_dotless_i => 'ı',
            'İ' => 'i',
            _ if c.is_ascii() => c.to_ascii_lowercase(),
            _ => CaseMapper::new().simple_fold(c),
        }
    }

    /// Whether `letters` and an apostrophe are a whole word.
    pub(super) fn is_clipped(&self, letters: &str) -> bool {
        let is_word = |word| word == letters || word == letters.to_ascii_lowercase();
        self.clipped_words.split_ascii_whitespace().any(is_word)
    }

    pub(super) fn is_enclitic(&self, letters: &str) -> bool {
        is_listed(self.enclitics, letters)
    }

    pub(super) fn is_proclitic(&self, letters: &str) -> bool {
        is_listed(self.proclitics, letters)
    }

    /// Whether `text` begins with the `n't` that treebanks split from its verb.
    pub(super) fn is_split_negation(&self, text: &str) -> bool {
        self.contracts_negation
            && text.split_at_checked(3).is_some_and(|(head, rest)| {
                head.eq_ignore_ascii_case("n't") && !rest.starts_with(char::is_alphanumeric)
            })
    }
}
