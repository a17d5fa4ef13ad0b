//! What gettext's two formats share: a header, and messages with contexts and plurals.

use super::entry::{Entry, MALFORMED, UNSTATED, UNTRANSLATED};
use super::plural_forms::singular_and_plural;
use crate::corpus::file::Emit;
use crate::lang::{code_of_name, is_listed};

const CREDITS: &str = "credits";

/// The originals and contexts under which GNOME's and KDE's translators sign their work.
const CREDIT_MARKS: [&str; 3] = ["translator-credits", "translator_credits", " OF TRANSLATORS"];

/// In KDE, what follows this is a script that inflects the translation.
const SCRIPT_MARK: &str = "|/|";

/// What a template has in the place of a language.
const NO_LANGUAGE: &str = "ll xx und";

#[derive(Default)]
pub(super) struct Message {
    /// In a compiled catalogue, its number.
    pub line: u64,
    pub context: String,
    pub singular: String,
    pub plural: Option<String>,
    /// One for each plural form of the language.
    pub translations: Vec<String>,
    pub skip: Option<&'static str>,
}

/// Turns messages into entries, as the header among them directs.
pub(super) struct Header {
    languages: [String; 2],
    /// Which translations are the singular and the plural.
    forms: [usize; 2],
}

impl Default for Header {
    fn default() -> Self {
        Self { languages: UNSTATED.map(str::to_owned), forms: [0, 1] }
    }
}

impl Header {
    /// Emits the singular and any plural, unless `message` is the header.
    pub fn emit(&mut self, message: Message, emit: Emit<Entry>) -> bool {
        let Message { line, context, singular, plural, mut translations, skip } = message;
        if singular.is_empty() && skip != Some(MALFORMED) {
            translations.iter().flat_map(|text| text.lines()).for_each(|line| self.read(line));
            return true;
        }
        let is_credit = |mark: &&str| singular.contains(mark) || context.ends_with(mark);
        let skip = skip.or(CREDIT_MARKS.iter().any(is_credit).then_some(CREDITS));
        let forms = if plural.is_some() && translations.len() > 1 { self.forms } else { [0, 0] };
        // Where one form serves both, the singular has taken it.
        let [first, second] =
            forms.map(|form| translations.get_mut(form).map(std::mem::take).unwrap_or_default());
        let mut emit_form = |context: String, original: String, mut translation: String| {
            translation.truncate(translation.find(SCRIPT_MARK).unwrap_or(translation.len()));
            let skip = skip.or(translation.is_empty().then_some(UNTRANSLATED));
            let mut entry = Entry { line, context, skip, ..Entry::default() };
            entry.add(&self.languages[0], original);
            entry.add(&self.languages[1], translation);
            emit(entry)
        };
        let plural =
            plural.filter(|_| !second.is_empty()).map(|it| (format!("{context}\0{singular}"), it));
        emit_form(context, singular, first)
            && plural.is_none_or(|(context, plural)| emit_form(context, plural, second))
    }

    fn read(&mut self, line: &str) {
        let Some((name, value)) = line.split_once(':') else { return };
        let value = value.trim();
        let side = match name.trim().to_ascii_lowercase().as_str() {
            "x-source-language" => 0,
            "language" => 1,
            "plural-forms" => return self.forms = singular_and_plural(value).unwrap_or(self.forms),
            _ => return,
        };
        let code = code_of_name(value).unwrap_or(value);
        let language = code.split(['_', '-', '@', '.']).next().unwrap_or(code);
        if matches!(language.len(), 2 | 3)
            && !is_listed(NO_LANGUAGE, language)
            && !code.contains(' ')
        {
            self.languages[side] = code.to_owned();
        }
    }
}

pub(super) fn declared_encoding(header: &str) -> Option<&str> {
    let (_, rest) = header.split_once("Content-Type:")?.1.split_once("charset=")?;
    rest.split(['\\', '"', ' ', ';', '\n']).next()
}
