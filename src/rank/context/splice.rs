//! A candidate as it would be written in its sentence.

use std::ops::Range;

use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;

use super::fit::Fit;
use super::slot::Slot;
use crate::store::Checked;

impl Slot<'_, '_> {
    /// The bytes of the sentence to replace, and the text for them: the candidate in the sentence's
    /// case, after the word before if that has to change.
    pub fn splice(&self, fit: &Fit) -> Checked<(Range<usize>, String)> {
        let Self { tables, occurrence: found, sentence, span, .. } = self;
        let (mut bytes, mut first, mut text) = (found.bytes(), span.start, String::new());
        if let Some(form) = fit.word_before {
            first -= 1;
            let word = sentence.tokens.get(first).span;
            bytes.start = word.start;
            let gap = match found.before.get(word.end..).unwrap_or_default() {
                _ if form.ends_with('\'') => "",
                "" => " ",
                gap => gap,
            };
            text.extend([form, gap]);
        }
        tables.phrasebook.spell(fit.row.phrase, &mut text)?;

        let has_capital = sentence.tokens.get(first).text.starts_with(char::is_uppercase);
        let capitals = match text.chars().next() {
            _ if sentence.is_shouted => text.len(),
            Some(initial) if has_capital && sentence.starts_at(first) => initial.len_utf8(),
            _ => 0,
        };
        if capitals > 0 {
            let language =
                tables.phrasebook.language.parse().unwrap_or(LanguageIdentifier::UNKNOWN);
            let upper = CaseMapper::new().uppercase_to_string(&text[..capitals], &language);
            text = format!("{upper}{}", &text[capitals..]);
        }
        if sentence.has_curly_apostrophes {
            text = text.replace('\'', "’");
        }
        Ok((bytes, text))
    }
}
