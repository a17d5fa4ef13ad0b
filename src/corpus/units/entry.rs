//! What the parsers of all four formats produce.

use crate::corpus::file::Encoding;
use crate::corpus::language::covers;
use crate::lang::standard_code;

/// Stands for bytes that are not UTF-8. It is no character, so no good file has it.
pub(super) const INVALID: char = '\u{ffff}';

/// Stand for the source and the target language of a file that does not state them.
pub(crate) const UNSTATED: [&str; 2] = ["?source", "?target"];

pub(super) const UNTRANSLATED: &str = "untranslated";
pub(super) const FUZZY: &str = "fuzzy";
pub(super) const MALFORMED: &str = "a malformed entry";

/// A unit as a parser finds it.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub line: u64,
    /// Languages and their texts, markup and all. A catalogue has the original, then the translation.
    pub texts: Vec<(String, String)>,
    /// Tells apart messages that have the same original.
    pub context: String,
    /// Also tells messages apart, but need not be the same in each language's file.
    pub id: String,
    /// Why it is not to be used.
    pub skip: Option<&'static str>,
}

impl Entry {
    pub fn add(&mut self, language: &str, text: String) {
        self.texts.push((standard_code(language), text));
    }

    /// The number of the text in `language`, or else in a variety of it, unless that is `taken`.
    pub fn find(&self, language: &str, taken: Option<usize>) -> Option<usize> {
        let free = || (0..self.texts.len()).filter(|&at| Some(at) != taken);
        let exact = free().find(|&at| self.texts[at].0 == language);
        exact.or_else(|| free().find(|&at| covers(language, &self.texts[at].0)))
    }

    /// Whether it has exactly these languages, in either order.
    pub fn is_in(&self, [a, b]: &[String; 2]) -> bool {
        matches!(&self.texts[..], [(c, _), (d, _)] if (a, b) == (c, d) || (a, b) == (d, c))
    }
}

/// The encoding that a file declares, unless it is to be read as UTF-8. A declaration of UTF-16
/// that could be read as ASCII is out of date, and a file that says ASCII often has UTF-8 too.
pub(super) fn legacy_encoding(label: &str) -> Option<Encoding> {
    let label = label.to_ascii_lowercase();
    label.parse().ok().filter(|_| !label.starts_with("utf") && !label.ends_with("ascii"))
}

/// The text of `bytes`, with [`INVALID`] for those that have none.
pub(super) fn decode_marking_errors(bytes: &[u8], encoding: Option<Encoding>) -> String {
    let encoding = encoding.map_or(encoding_rs::UTF_8, |encoding| encoding.0);
    match encoding.decode_without_bom_handling(bytes) {
        (text, false) => text.into_owned(),
        (text, true) => text.replace(char::REPLACEMENT_CHARACTER, INVALID.encode_utf8(&mut [0; 4])),
    }
}
