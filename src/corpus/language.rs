//! The languages that were asked for, and which words of a name or a header are languages at all.

use std::cmp::Reverse;

use icu_locale::{LanguageIdentifier, LocaleExpander};
use itertools::Itertools;

use super::links::LinkOrder;
pub(super) use crate::lang::standard_code as canonical;
use crate::lang::{base_language, code_of_name, is_listed, language_matches, subtags};
use crate::{Error, Result};

const ISO_639_1: &str = "\
    aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv \
    cy da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr \
    ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw \
    ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv \
    ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr \
    ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi \
    yo za zh zu";

const SCRIPTS: &str = "arab armn beng cyrl deva ethi geor grek gujr guru hang hans hant hebr jpan \
    khmr knda kore laoo latn mlym mong mymr orya sinh taml telu tfng thai tibt";

/// The one region that is commonly written as a number, in `es-419`.
const LATIN_AMERICA: &str = "419";

/// Codes of three letters that are far more often extensions or words.
const SELDOM_LANGUAGES: &str = "arg arm bak div geo her ice lat mac may mon nav ori per run sun \
    tel ton vol";

/// Whether the language `found` serves for the one `requested`: as a variety of it, or because the
/// script and region that it leaves unsaid are the requested ones, as `de` is `de_DE`.
pub(super) fn covers(requested: &str, found: &str) -> bool {
    let implies = || {
        let [requested, found] = [requested, found].map(identifier);
        let (requested, mut found) = (requested?, found?);
        // Beside `pt_BR`, plain `pt` is Portugal's, though Brazil has more speakers.
        if found.language.as_str() == "pt" {
            found.region = found.region.or("PT".parse().ok());
        }
        LocaleExpander::new_common().maximize(&mut found);
        Some(
            requested.language == found.language
                && requested.variants.is_empty()
                && requested.script.is_none_or(|it| Some(it) == found.script)
                && requested.region.is_none_or(|it| Some(it) == found.region),
        )
    };
    language_matches(requested, found)
        || subtags(requested).nth(1).is_some() && implies() == Some(true)
}

/// The language of a code, with its script unless that is the usual one. Varieties that share
/// this make one pivot language. So `de_AT` is `de`, but `zh_TW` is `zh_hant`.
pub(super) fn written_language(code: &str) -> String {
    let script = |code: &str| maximized(code)?.script;
    let language = base_language(code);
    match script(code).filter(|own| Some(*own) != script(&language)) {
        Some(script) => canonical(&format!("{language}_{script}")),
        None => language,
    }
}

/// With the likeliest script and region: `zh-Hant-TW` for `zh_tw`.
pub(super) fn maximized(code: &str) -> Option<LanguageIdentifier> {
    let mut identifier = identifier(code)?;
    LocaleExpander::new_common().maximize(&mut identifier);
    Some(identifier)
}

fn identifier(code: &str) -> Option<LanguageIdentifier> {
    canonical(code).replace('_', "-").parse().ok()
}

/// Whether a word is written as a locale is, such as `ast`, `zh-Hant-TW` or `sr@latin`.
pub(super) fn has_shape_of_code(word: &str) -> bool {
    let locale = word.split_once('@').map_or(word, |(locale, _)| locale);
    let is_letters =
        |part: &str, len| part.len() == len && part.bytes().all(|it| it.is_ascii_alphabetic());
    let mut parts = subtags(locale).peekable();
    let has_language = parts.next().is_some_and(|it| is_letters(it, 2) || is_letters(it, 3));
    parts.next_if(|part| is_listed(SCRIPTS, part));
    parts.next_if(|part| is_letters(part, 2) || *part == LATIN_AMERICA);
    has_language && parts.next().is_none()
}

/// Whether a word is the three-letter code of a language that has a two-letter one.
fn is_long_code(word: &str) -> bool {
    word.len() == 3 && is_listed(ISO_639_1, &canonical(word)) && !is_listed(SELDOM_LANGUAGES, word)
}

/// Whether two codes are the same, or one is a variety of the other.
pub(super) fn are_akin(a: &str, b: &str) -> bool {
    covers(a, b) || covers(b, a)
}

/// Whether two pairs of codes are the `same` in either order.
pub(super) fn is_same_pair(
    [a, b]: &[String; 2],
    [c, d]: &[String; 2],
    same: fn(&str, &str) -> bool,
) -> bool {
    same(a, c) && same(b, d) || same(a, d) && same(b, c)
}

/// The languages that were asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Languages<'a> {
    pub source: &'a str,
    /// Empty for any.
    pub pivots: &'a [String],
}

impl<'a> Languages<'a> {
    pub fn new(source: &'a str, pivots: &'a [String]) -> Result<Self> {
        let is_subtag = |it: &str| !it.is_empty() && it.bytes().all(|b| b.is_ascii_alphanumeric());
        let wanted = Self { source, pivots };
        if let Some(code) = wanted.codes().find(|code| !subtags(code).all(is_subtag)) {
            return Err(Error::Request(format!(
                "\"{code}\" is no language code, such as de or pt-BR"
            )));
        }
        if pivots.iter().any(|pivot| canonical(pivot) == canonical(source)) {
            return Err(Error::Request(format!("{source} cannot be both the source and a pivot")));
        }
        Ok(wanted)
    }

    fn codes(&self) -> impl Iterator<Item = &'a str> {
        std::iter::once(self.source).chain(self.pivots.iter().map(String::as_str))
    }

    /// The most specific of the requested codes that `found` matches.
    pub fn best_match(&self, found: &str) -> Option<&'a str> {
        let matching = self.codes().filter(|code| covers(code, found));
        matching.min_by_key(|code| (!language_matches(code, found), Reverse(subtags(code).count())))
    }

    pub fn is_requested(&self, found: &str) -> bool {
        self.best_match(found).is_some()
    }

    pub fn is_source(&self, found: &str) -> bool {
        self.best_match(found) == Some(self.source)
    }

    /// If two languages are the source and a wanted pivot: their order, and the pivot's code.
    pub fn orient(&self, [first, second]: [&str; 2]) -> Option<(LinkOrder, String)> {
        let (order, other) = match (self.is_source(first), self.is_source(second)) {
            (true, false) => (LinkOrder::SourceFirst, second),
            (false, true) => (LinkOrder::PivotFirst, first),
            _ => return None,
        };
        let unasked = || self.pivots.is_empty().then(|| canonical(other));
        Some((order, self.best_match(other).map(str::to_owned).or_else(unasked)?))
    }

    /// Whether a word is a language code, with any script and region.
    pub fn is_code(&self, word: &str) -> bool {
        let is_same = |code| language_matches(code, word) && language_matches(word, code);
        if !word.contains(['.', ' ']) && self.codes().any(is_same) {
            return true;
        }
        let parts = subtags(word).collect_vec();
        let (has_script, rest) = match &parts[1..] {
            [script, rest @ ..] if is_listed(SCRIPTS, script) => (true, rest),
            rest => (false, rest),
        };
        let is_region = |part: &str| match part.as_bytes() {
            [b'A'..=b'Z', b'A'..=b'Z'] if parts[0].bytes().all(|b| b.is_ascii_lowercase()) => true,
            // `de-en` is two languages, but `de-de` is one.
            [_, _] if part.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                !self.is_requested(part) || part.eq_ignore_ascii_case(parts[0])
            }
            _ => part == LATIN_AMERICA,
        };
        let known = is_listed(ISO_639_1, parts[0])
            || is_long_code(parts[0])
            || self.is_requested(parts[0])
            || has_script && parts[0].len() == 3;
        known && rest.len() <= 1 && rest.iter().all(|part| is_region(part))
    }

    /// The language that a word names, by its code or written out.
    pub fn named_by(&self, word: &str) -> Option<String> {
        self.is_code(word).then_some(word).or_else(|| code_of_name(word)).map(canonical)
    }
}
