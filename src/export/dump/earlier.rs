//! Tells an earlier dump, which a new one may replace, from any other file.
//!
//! An index keeps no paths, and most formats have no room for a mark, so the content must decide.

use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;

use super::{parquet, ppdb, solr};
use crate::corpus::LineReader;
use crate::{Index, Result};

/// A file is judged by about so much of its text.
const SAMPLE_BYTES: usize = 2 << 20;

/// A dump is nearly sorted: at most one phrase in this many sorts before the one above it. In an
/// unsorted file, half do.
const MIN_PHRASES_PER_STEP_BACK: usize = 8;

/// Whether the file is empty, or just as a dump of any index in any format would have written it.
pub(super) fn is_dump(path: &Path, index: &Index) -> Result<bool> {
    if parquet::is_dump(path) {
        return Ok(true);
    }
    let Some(sample) = first_lines(path) else { return Ok(false) };
    let lines = || sample.lines();
    if let Some(pairs) = lines().map(tsv_pair).collect::<Option<Vec<_>>>() {
        return Ok(are_in_order(&pairs) && !are_translations(&pairs, index)?);
    }
    let mut meteor_entries = lines().tuples().peekable();
    Ok([is_json_entry, ppdb::is_rule, solr::is_rule].iter().any(|fits| lines().all(fits))
        || meteor_entries.peek().is_some() && meteor_entries.all(is_meteor_entry))
}

/// `None` if they can't be read as text.
fn first_lines(path: &Path) -> Option<String> {
    let (mut reader, mut sample) = (LineReader::open(path, None).ok()?, String::new());
    for block in reader.blocks() {
        for (_, line) in block.ok()?.lines() {
            sample.extend([line.ok()?, "\n"]);
        }
        if sample.len() >= SAMPLE_BYTES {
            break;
        }
    }
    Some(sample)
}

/// Whether `text` is a number with the very digits that a dump gives it: not `1` or `0.50`.
fn is_number(text: &str) -> bool {
    text.parse::<f32>().is_ok_and(|number| zmij::Buffer::new().format(number) == text)
}

fn tsv_pair(line: &str) -> Option<[&str; 2]> {
    let (phrase, paraphrase, score, probability) = line.split('\t').collect_tuple()?;
    (is_number(score) && is_number(probability)).then_some([phrase, paraphrase])
}

fn is_meteor_entry((probability, phrase, paraphrase): (&str, &str, &str)) -> bool {
    is_number(probability) && !(is_number(phrase) && is_number(paraphrase))
}

/// Whether the phrases follow the alphabet. Keys are spelt a little differently, so a few may not.
fn are_in_order(pairs: &[[&str; 2]]) -> bool {
    let phrases = pairs.iter().map(|[phrase, _]| phrase.to_lowercase()).dedup().collect_vec();
    let steps_back = phrases.iter().tuple_windows().filter(|(one, next)| one > next).count();
    MIN_PHRASES_PER_STEP_BACK * steps_back <= phrases.len()
}

/// A corpus with two columns of scores has a dump's shape, but the index knows only one of its sides.
fn are_translations(pairs: &[[&str; 2]], index: &Index) -> Result<bool> {
    let mut known = [0_usize; 2];
    for (side, text) in pairs.iter().flat_map(|pair| pair.iter().enumerate()) {
        known[side] += usize::from(index.knows_words(text)?);
    }
    Ok(2 * known[0].abs_diff(known[1]) > pairs.len())
}

#[expect(dead_code, reason = "only the shape matters")]
fn is_json_entry(line: &str) -> bool {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Entry {
        phrase: String,
        paraphrases: Vec<Row>,
    }

    #[derive(Deserialize)]
    struct Row {
        text: String,
        score: f32,
        probability: f32,
    }

    serde_json::from_str::<Entry>(line).is_ok()
}
