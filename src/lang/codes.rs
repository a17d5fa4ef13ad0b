//! Language codes: their parts, which match, and the other ways to write one.

use std::borrow::Cow;

use icu_locale::{Locale, LocaleCanonicalizer};
use itertools::Itertools;

/// Two-letter codes that are used in place of the usual one.
const ALIASES: [(&str, &str); 3] = [("cz", "cs"), ("iw", "he"), ("tl", "fil")];

/// The modifiers by which gettext's locales name a script, as in `sr@latin`.
const SCRIPT_MODIFIERS: [(&str, &str); 5] = [
    ("latin", "latn"),
    ("iqtelif", "latn"),
    ("cyrillic", "cyrl"),
    ("devanagari", "deva"),
    ("arabic", "arab"),
];

/// The parts of a code such as `zh-Hant_TW` or `sr@latin`. The first is the language.
pub(crate) fn subtags(code: &str) -> impl Iterator<Item = &str> {
    code.split(['-', '_', '@'])
}

/// One spelling for all the ways to write a code: `de_at` for `deu-AT` and `de_AT.UTF-8`, and
/// `sr_latn_rs` for `sr_RS@latin`.
pub(crate) fn standard_code(code: &str) -> String {
    let code = code.trim().to_ascii_lowercase();
    if code.len() == 2 {
        return usual_language(&code).into_owned();
    }
    let (locale, modifier) = code.split_once('@').unwrap_or((&code, ""));
    let mut parts = subtags(locale.split('.').next().unwrap_or(locale)).collect_vec();
    match SCRIPT_MODIFIERS.iter().find(|(name, _)| modifier.ends_with(name)) {
        Some((_, script)) => parts.insert(1, script),
        None => parts.extend(Some(modifier).filter(|it| !it.is_empty())),
    }
    let language = usual_language(parts[0]);
    parts[0] = &language;
    parts.join("_")
}

/// Whether the language `found` is the one `requested`, or a variety of it, however each is
/// written.
pub(crate) fn language_matches(requested: &str, found: &str) -> bool {
    let [one, other] = [requested, found].map(|code| usual_language(first_subtag(code)));
    one.eq_ignore_ascii_case(&other) && {
        let [requested, found] = [requested, found].map(standard_code);
        found.strip_prefix(&requested).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    }
}

pub(super) fn first_subtag(code: &str) -> &str {
    subtags(code).next().unwrap_or(code)
}

/// `de` for `deu` and `ger`, and `zh` for `cmn`.
pub(super) fn usual_language(language: &str) -> Cow<'_, str> {
    if language.len() == 3
        && let Ok(mut locale) = language.parse::<Locale>()
    {
        LocaleCanonicalizer::new_common().canonicalize(&mut locale);
        // An alias that needs a region or script, as Dari's `fa-AF` does, would lose it.
        if locale.id.region.is_none() && locale.id.script.is_none() {
            return locale.id.language.as_str().to_owned().into();
        }
    }
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(language));
    alias.map_or(language, |(_, usual)| usual).into()
}

/// Whether `word` is among the space-separated words of `list`, ASCII case aside.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_matches_its_varieties() {
        assert!(language_matches("de", "de-AT") && language_matches("zh_tw", "zh-TW"));
        assert!(!language_matches("zh_tw", "zh") && !language_matches("de", "del"));
    }

    #[test]
    fn a_code_has_one_standard_spelling() {
        let codes =
            ["deu-AT", "de_AT.UTF-8", "sr_RS@latin", "ca@valencia", "cmn_Hans", "IW", "prs"];
        let expected = ["de_at", "de_at", "sr_latn_rs", "ca_valencia", "zh_hans", "he", "prs"];
        assert_eq!(codes.map(standard_code), expected);
        let long = ["fre", "cze", "chi", "dut", "gre", "per", "may", "nob", "nor", "srp", "tur"];
        let short = ["fr", "cs", "zh", "nl", "el", "fa", "ms", "nb", "no", "sr", "tr"];
        assert_eq!(long.map(standard_code), short);
    }
}
