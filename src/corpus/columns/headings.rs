//! What the header and the cells of a corpus say about its languages and its two sides.

use std::cmp::Reverse;

use itertools::Itertools;

use super::chooser::{Chooser, Kind};
use crate::corpus::file::mostly;
use crate::corpus::language::{Languages, canonical, has_shape_of_code};
use crate::lang::{code_of_name, is_listed, language_matches};

/// How the names of the source's and the target's columns begin, the surest first.
const SIDE_WORDS: [&str; 2] = ["source src orig input", "target tgt trg translat ref output"];

/// Words of a header that are no languages.
const COLUMN_WORDS: &str = "source target src tgt trg text texts sentence sentences word words \
    segment string translation translations translated original input output ref reference id key \
    index idx lang language score value content message";

/// The names of a column that makes a table a program's messages.
const KEY_NAMES: [&str; 5] = ["key", "keys", "msgid", "string id", "string_id"];

/// Enough for `eng_Latn-deu_Latn`.
const MAX_CODE_BYTES: usize = 24;

/// Whether a row names languages or columns.
pub(crate) fn is_header(chooser: &Chooser, wanted: &Languages) -> bool {
    let languages = languages(chooser, wanted);
    // `It` and `Es` are language codes too, so one must be a language that was asked for.
    if languages.len() > 1 && languages.iter().any(|(_, it)| wanted.is_requested(it)) {
        return true;
    }
    let first_two = || chooser.names().iter().take(2).flat_map(|name| words(name));
    let is_generic = first_two()
        .all(|word| is_column_word(word) || wanted.named_by(word).is_some())
        && first_two().any(|word| word.len() > 1 && is_column_word(word));
    let is_name = |name: &String| words(name).count() <= 3;
    let names_sides = chooser.names().iter().all(is_name)
        && [0, 1].iter().all(|&it| {
            chooser.names().iter().any(|name| side_of(name).is_some_and(|(side, _)| side == it))
        });
    chooser.names().len() > 1 && (names_sides || is_generic && chooser.has_header_on_top())
}

/// The columns whose names are languages, one for each language.
pub(crate) fn languages(chooser: &Chooser, wanted: &Languages) -> Vec<(usize, String)> {
    let named = chooser.names().iter().enumerate();
    // Alone, `id` is Indonesian only above sentences.
    let is_indonesian = |at, name| name == "id" && mostly(chooser.cells(at), |it| it.contains(' '));
    let named = named.filter_map(|(at, name)| {
        let language =
            language_of(name, wanted).or_else(|| is_indonesian(at, name).then(|| name.clone()));
        Some((at, language?, chooser.kind(at)))
    });
    let mut named = named.collect_vec();
    if named.is_empty() {
        return Vec::new();
    }
    // Beside `en` there may be `en_id`, and `no` or `ts` need not be languages at all.
    let has_text = named.iter().any(|&(.., kind)| kind == Kind::Text);
    let codes = code_columns(chooser, |cell| wanted.named_by(cell).is_some());
    named.retain(|(at, _, kind)| {
        *kind != Kind::Data && !(has_text && *kind == Kind::Keys) && !codes.contains(at)
    });
    named.sort_by_key(|&(at, _, kind)| (Reverse(kind), words(&chooser.names()[at]).count()));
    let best = named.into_iter().map(|(at, language, _)| (at, language));
    best.unique_by(|(_, language)| language.clone()).sorted().collect()
}

/// The column of keys, if the rows are a program's messages.
pub(crate) fn key_column(chooser: &Chooser) -> Option<usize> {
    chooser.named(KEY_NAMES)
}

/// The columns whose cells pass `is_code`, if two others have words. The source's is first.
pub(crate) fn code_columns(chooser: &Chooser, is_code: impl Fn(&str) -> bool) -> Vec<usize> {
    let holds_codes = |&at: &usize| {
        let cells = chooser.cells(at);
        cells.clone().count() > (chooser.rows() / 2).max(1)
            && mostly(cells, |cell| cell.len() <= MAX_CODE_BYTES && is_code(cell))
    };
    let (mut codes, others): (Vec<_>, Vec<_>) = chooser.columns().partition(holds_codes);
    if codes.is_empty() || chooser.by_likeness(others.into_iter()).len() < 2 {
        return Vec::new();
    }
    codes.sort_by_key(|&at| side(chooser, at).map_or(2, |(side, _)| side));
    codes
}

/// The columns of the two sentences: those named as source and target, else the two most like text.
pub(crate) fn sentences(chooser: &Chooser, codes: &[usize]) -> Option<[usize; 2]> {
    let ranked = chooser.by_likeness(chooser.columns().filter(|at| !codes.contains(at)));
    // Beside two texts, a column named `source` says where they are from.
    let least = ranked.get(1)?.1;
    let likely = || ranked.iter().filter(|&&(_, kind)| kind >= least).map(|&(at, _)| at);
    let named = |wanted| {
        let sides = likely().filter_map(|at| Some((at, side(chooser, at)?)));
        let fitting = sides.filter(|&(_, (side, _))| side == wanted);
        fitting.min_by_key(|&(_, (_, rank))| rank).map(|(at, _)| at)
    };
    let other_than = |taken| likely().find(|&at| at != taken);
    Some(match [0, 1].map(named) {
        [Some(source), Some(target)] => [source, target],
        [None, Some(target)] => [other_than(target)?, target],
        _ => likely().take(2).sorted().next_array()?,
    })
}

/// The language of a column named `de`, `German`, `text_de`, `translation.de` or `Source (de-AT)`.
pub(crate) fn language_of(name: &str, wanted: &Languages) -> Option<String> {
    let bare = name.trim_matches(['#', '"', ' ']);
    // Alone, `id` is far more often a number than Indonesian.
    let is_plain_word = is_column_word(bare) && !wanted.is_requested(bare);
    let innermost = bare
        .rsplit_once('.')
        .map(|(_, key)| key)
        .filter(|key| !is_column_word(key) || bare.starts_with("translation."));
    let rest = words(name)
        .map(|word| word.strip_suffix("Text").unwrap_or(word))
        .filter(|word| !is_column_word(word))
        .join("-");
    let spellings = [Some(bare), innermost, Some(&rest)].into_iter().flatten();
    let plain = spellings.filter(|_| !is_plain_word).find_map(|word| wanted.named_by(word));
    // Hugging Face has nothing but languages there, the rarest too.
    let rare = || {
        bare.strip_prefix("translation.").filter(|it| has_shape_of_code(it) && !is_column_word(it))
    };
    plain.or_else(|| with_brackets(bare, wanted)).or_else(|| rare().map(canonical))
}

/// The language of `German [de-AT]` or `German (Austria)`.
fn with_brackets(name: &str, wanted: &Languages) -> Option<String> {
    let (outside, inside) = name.strip_suffix([')', ']'])?.split_once(['(', '['])?;
    let language = code_of_name(outside.trim())?;
    let variety = match inside.to_lowercase().as_str() {
        "traditional" if language == "zh" => Some("zh_hant".into()),
        _ => wanted.named_by(inside).filter(|code| language_matches(language, code)),
    };
    variety.or_else(|| Some(language.into()))
}

fn side(chooser: &Chooser, column: usize) -> Option<(usize, usize)> {
    side_of(chooser.names().get(column)?)
}

/// 0 for a name like `src_text` and 1 for one like `targetString`, and the rank of its word.
fn side_of(name: &str) -> Option<(usize, usize)> {
    let name = name.rsplit('.').next()?.to_lowercase();
    let rank =
        |list: &str| list.split(' ').position(|start| words(&name).any(|it| it.starts_with(start)));
    (0..2).find_map(|side| Some((side, rank(SIDE_WORDS[side])?)))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_column_word(word: &str) -> bool {
    let word = word.trim_end_matches(['1', '2']);
    word.is_empty() || is_listed(COLUMN_WORDS, word)
}
