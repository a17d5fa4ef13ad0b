//! What file names say: a corpus's name, its languages, and the part that a file plays.

use std::ops::Range;

use itertools::{Itertools, iproduct};

use crate::corpus::language::{Languages, are_akin, canonical, is_same_pair};
use crate::lang::{is_listed, subtags};

const COMPRESSION_SUFFIXES: &str = "gz xz zst zstd bz2";

/// Suffixes that may follow a file's language.
const PROCESSING_SUFFIXES: &str = "tok lc tc true clean bpe norm raw utf8";

/// Languages whose codes are far more often the extensions of programs.
const PROGRAM_EXTENSIONS: &str = "sh ts so mk";

const LINK_SUFFIXES: &str = "align aligned alignment alignments links pharaoh gdfa sym \
    grow-diag-final-and grow-diag-final grow-diag grow intersect intersection union";
const DIRECTION_WORDS: &str = "forward reverse backward fwd rev bwd s2t t2s srctotgt tgttosrc";

/// A file name without its language, role and compression.
#[derive(Clone, Debug, Default)]
pub(super) struct Stem {
    pub text: String,
    /// Two languages that it names, in order.
    pub pair: Option<[String; 2]>,
    /// The rest of it, spelled alike for every form of one corpus.
    pub key: String,
}

/// The kind of link file that a name suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LinkName {
    Plain,
    /// `aligned.grow-diag-final-and`
    Moses,
    /// Moses' name for another heuristic.
    MosesOther,
    /// One of two, as `train.forward` is.
    Directional,
    Giza,
}

impl Stem {
    pub fn new(text: &str, wanted: &Languages) -> Self {
        let plain = text.replace("-to-", "-").replace("_to_", "_");
        let found = language_pair(&plain, wanted);
        let rest = match &found {
            Some([first, second]) => format!("{}.{}", &plain[..first.start], &plain[second.end..]),
            None => plain.clone(),
        };
        Self {
            text: text.to_owned(),
            pair: found.map(|ranges| ranges.map(|range| canonical(&plain[range]))),
            key: words(&rest).map(|range| rest[range].to_lowercase()).join("."),
        }
    }

    /// Whether any languages that it names are these two.
    pub fn allows(&self, languages: &[String; 2]) -> bool {
        self.pair.as_ref().is_none_or(|pair| is_same_pair(pair, languages, are_akin))
    }
}

/// Splits at the last dot. The extension is in lower case, and empty if there is none.
pub(super) fn split_extension(name: &str) -> (&str, String) {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem, extension.to_ascii_lowercase())
}

pub(super) fn strip_compression(name: &str) -> &str {
    strip_extension(name, COMPRESSION_SUFFIXES)
}

pub(super) fn strip_extension<'a>(name: &'a str, list: &str) -> &'a str {
    let (stem, extension) = split_extension(name);
    if is_listed(list, &extension) { stem } else { name }
}

/// The stem and kind of a link file.
pub(super) fn link_file(name: &str) -> Option<(String, LinkName)> {
    let lower = name.to_ascii_lowercase();
    if let Some(at) = lower.find("a3.final") {
        return Some((name[..at].trim_end_matches('.').to_owned(), LinkName::Giza));
    }
    let is_role = |part: &str| is_listed(LINK_SUFFIXES, part) || is_listed(DIRECTION_WORDS, part);
    if !lower.rsplit('.').next().is_some_and(is_role) {
        return None;
    }
    let kind = match lower.strip_prefix("aligned.") {
        _ if lower.split('.').any(|part| is_listed(DIRECTION_WORDS, part)) => LinkName::Directional,
        Some(rest) if rest.ends_with("grow-diag-final-and") => LinkName::Moses,
        Some(rest) if !rest.ends_with("align") => LinkName::MosesOther,
        _ => LinkName::Plain,
    };
    let mut stem = name.split('.').collect_vec();
    let is_moses = matches!(kind, LinkName::Moses | LinkName::MosesOther);
    while stem.pop_if(|part| is_moses || is_role(part)).is_some() {}
    Some((stem.join("."), kind))
}

pub(super) fn is_table_file(name: &str) -> bool {
    name.to_ascii_lowercase().replace(['-', '_'], "").contains("phrasetable")
}

/// The stem and language of one side of a text: `train.de`, `train.de.tok`, or, where
/// `within_words` allows it, `train_de` and `de`.
pub(super) fn side_file(
    name: &str,
    within_words: bool,
    wanted: &Languages,
) -> Option<(String, String)> {
    let mut core = name;
    while let (stem, suffix) = split_extension(core)
        && is_listed(PROCESSING_SUFFIXES, &suffix)
        && !wanted.is_requested(&suffix)
    {
        core = stem;
    }
    let last_part = core.rfind('.').map_or(0, |dot| dot + 1);
    let may_start = |start: usize| match within_words {
        true => start == last_part || start > last_part && !is_doubled(&core[start..]),
        false => start == last_part && start > 0,
    };
    let mut starts = words(core).map(|word| word.start).filter(|&start| may_start(start));
    let start = starts.find(|&start| is_side_language(&core[start..], &core[..start], wanted))?;
    let stem = format!("{}{}", &core[..start.saturating_sub(1)], &name[core.len()..]);
    Some((stem, canonical(&core[start..])))
}

/// `de-de` may be a locale, but in `train-en-de-de` it is the end of a pair and then a side.
fn is_doubled(code: &str) -> bool {
    subtags(code).collect_tuple().is_some_and(|(language, region)| language == region)
}

fn is_side_language(code: &str, stem: &str, wanted: &Languages) -> bool {
    let (stem, lower) = (stem.to_ascii_lowercase(), code.to_ascii_lowercase());
    let is_in_pair = matches!(code.len(), 2 | 3)
        && code.bytes().all(|byte| byte.is_ascii_alphabetic())
        && (stem.contains(&format!("-{lower}.")) || stem.contains(&format!(".{lower}-")));
    let is_program = is_listed(PROGRAM_EXTENSIONS, code) && !wanted.is_requested(code);
    is_in_pair || wanted.is_code(code) && !is_program
}

/// The two adjacent codes that best fit what was asked for.
fn language_pair(stem: &str, wanted: &Languages) -> Option<[Range<usize>; 2]> {
    const MAX_SUBTAGS: usize = 3;
    let words = words(stem).collect_vec();
    let span =
        |start: usize, len: usize| Some(words.get(start)?.start..words.get(start + len - 1)?.end);
    let readings = iproduct!(0..words.len(), 1..=MAX_SUBTAGS, 1..=MAX_SUBTAGS);
    let scored = readings.filter_map(|(start, first_len, second_len)| {
        let ranges = [span(start, first_len)?, span(start + first_len, second_len)?];
        let [first, second] = ranges.clone().map(|range| &stem[range]);
        if !wanted.is_code(first) || !wanted.is_code(second) {
            return None;
        }
        let requested = [first, second].iter().filter(|code| wanted.is_requested(code)).count();
        let joined = match &stem[ranges[0].end..ranges[1].start] {
            "-" => true,
            "_" => requested > 0,
            _ => requested == 2,
        };
        let is_locale = first.bytes().all(|byte| byte.is_ascii_lowercase())
            && second.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_pair = joined && !is_locale && canonical(first) != canonical(second);
        is_pair.then_some(((requested, first_len + second_len), ranges))
    });
    scored.max_by_key(|(score, _)| *score).map(|(_, ranges)| ranges)
}

pub(super) fn words(name: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let ranges = name.split(['.', '-', '_', ' ']).map(move |word| {
        let range = start..start + word.len();
        start = range.end + 1;
        range
    });
    ranges.filter(|range| !range.is_empty())
}
