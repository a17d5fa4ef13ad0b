//! The languages that were asked for, and which words of a name or a header are languages at all.

use itertools::Itertools;

use super::LinkOrder;
use crate::text::{code_of_name, is_listed, language_matches, subtags};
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

/// One spelling for codes that differ only in case and punctuation.
pub(super) fn canonical(code: &str) -> String {
    code.trim().to_ascii_lowercase().replace('-', "_")
}

/// Whether two codes are the same, or one is a variety of the other.
pub(super) fn are_akin(a: &str, b: &str) -> bool {
    language_matches(a, b) || language_matches(b, a)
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
pub(super) struct Wanted<'a> {
    pub source: &'a str,
    /// Empty for any.
    pub pivots: &'a [String],
}

impl<'a> Wanted<'a> {
    pub fn new(source: &'a str, pivots: &'a [String]) -> Result<Self> {
        let is_subtag = |it: &str| !it.is_empty() && it.bytes().all(|b| b.is_ascii_alphanumeric());
        let wanted = Self { source, pivots };
        if let Some(code) = wanted.codes().find(|code| !subtags(code).all(is_subtag)) {
            return Err(Error::Request(format!(
                "`{code}` is no language code, such as de or pt-BR"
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
        let matching = self.codes().filter(|code| language_matches(code, found));
        matching.min_by_key(|code| std::cmp::Reverse(code.len()))
    }

    pub fn is_requested(&self, found: &str) -> bool {
        self.best_match(found).is_some()
    }

    pub fn is_source(&self, found: &str) -> bool {
        self.best_match(found) == Some(self.source)
    }

    /// If two languages are the source and a wanted pivot: their order, and the pivot's code.
    pub fn place(&self, [first, second]: [&str; 2]) -> Option<(LinkOrder, String)> {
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
        if self.codes().any(|code| canonical(code) == canonical(word)) {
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
            || self.is_requested(parts[0])
            || has_script && parts[0].len() == 3;
        known && rest.len() <= 1 && rest.iter().all(|part| is_region(part))
    }

    /// The language that a word names, by its code or written out.
    pub fn named_by(&self, word: &str) -> Option<String> {
        self.is_code(word).then_some(word).or_else(|| code_of_name(word)).map(canonical)
    }
}
