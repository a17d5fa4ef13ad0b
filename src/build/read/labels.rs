//! What tables hold in place of a translation: markers, labels and codes.
//!
//! As a pivot, one such text would make paraphrases of all that it stands beside.

use hashbrown::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::filter::length;
use crate::lang::{Tokens, is_listed};

pub(super) const MISSING: &str = "marked as missing";
pub(super) const LABEL: &str = "with a label or code for text";

/// The TED corpora write this marker even for a part of a sentence.
const TED_MARKER: &str = "__NULL__";

/// What databases, spreadsheets and data frames write for an empty cell.
const MARKERS: [&str; 8] = ["NULL", "NaN", "nan", "\\N", "<NA>", "#N/A", "#VALUE!", "#REF!"];

/// Markers that are also words.
const AMBIGUOUS_MARKERS: &str = "none null nil na n/a undefined todo tbd";

/// The most tokens of a marker or label, and the most words of a label that is a term.
const MAX_TOKENS: usize = 8;
const MAX_LABEL_WORDS: usize = 2;

/// The words that make a sentence with a final mark, and without one.
const MIN_WORDS_WITH_MARK: usize = 3;
const MIN_WORDS_WITHOUT_MARK: usize = 6;

/// Labels are counted over at least this many pairs in a row, whichever files they are in.
const WINDOW: usize = 1024;

/// A label must be in this many pairs of a window, and in this share of them: one in 50.
const MIN_USES: usize = 8;
const MAX_PAIRS_PER_USE: usize = 50;

/// This many labels or codes are enough if they are in most pairs.
const MIN_COLUMN_LEN: usize = 4;

pub(super) fn is_marked_missing([source, pivot]: [&Tokens; 2]) -> bool {
    let is_marker = |text: &str| MARKERS.contains(&text) || text.contains(TED_MARKER);
    // As a source, `N/A` is a label of many programs.
    [(source, pivot), (pivot, source)].iter().any(|(own, other)| {
        let text = own.end_to_end();
        is_marker(text) || own.len() <= MAX_TOKENS && may_be_marker(text) && is_sentence(other)
    }) || pivot.end_to_end() == "N/A"
}

/// Whether it is a marker if it stands beside a sentence: `None`, `<empty>` or `__MISSING__`.
fn may_be_marker(text: &str) -> bool {
    let is_within = |(open, close)| text.starts_with(open) && text.ends_with(close);
    is_listed(AMBIGUOUS_MARKERS, text)
        || [('<', '>'), ('_', '_')].into_iter().any(is_within) && text.contains(char::is_alphabetic)
}

/// Signs that a side is a label or code. They count only if other pairs show them too.
#[derive(Clone, Copy, Default)]
pub(super) struct LabelClues {
    /// The hash of each side that is short enough to be a label.
    texts: [Option<u64>; 2],
    /// The hash of an ambiguous marker, or of a side that is much shorter than the sentence beside it.
    label: Option<u64>,
    /// A number, key or address stands beside words.
    has_code: bool,
}

impl LabelClues {
    #[inline]
    pub fn of([source, pivot]: [&Tokens; 2]) -> Self {
        let sides = [(pivot, source), (source, pivot)];
        let texts = sides.map(|(own, _)| {
            (own.len() <= MAX_TOKENS).then(|| xxh3_64(own.end_to_end().as_bytes()))
        });
        let mut candidates = sides.iter().zip(texts);
        Self {
            texts,
            label: candidates
                .find_map(|((own, other), text)| text.filter(|_| is_label(own, other))),
            has_code: sides.iter().any(|(own, other)| is_code(own) && is_prose(other)),
        }
    }
}

/// Finds the labels and codes among one language's pairs.
#[derive(Default)]
pub(super) struct LabelFilter {
    labels: HashSet<u64>,
    /// Whether the last batch had mostly codes.
    has_code_column: bool,
    window: Window,
}

#[derive(Default)]
struct Window {
    pairs: usize,
    codes: usize,
    label_uses: HashMap<u64, usize>,
}

impl LabelFilter {
    /// Learns from the next batch of distinct pairs.
    pub fn observe(&mut self, batch: impl ExactSizeIterator<Item = LabelClues>) {
        if self.window.pairs >= WINDOW {
            self.window = Window::default();
        }
        let (window, pairs, mut codes) = (&mut self.window, batch.len(), 0);
        window.pairs += pairs;
        for LabelClues { label, has_code, .. } in batch {
            codes += usize::from(has_code);
            let Some(label) = label else { continue };
            let uses = window.label_uses.entry(label).or_default();
            *uses += 1;
            if *uses >= MIN_USES.max(window.pairs / MAX_PAIRS_PER_USE) {
                self.labels.insert(label);
            }
        }
        window.codes += codes;
        self.has_code_column = 2 * codes > pairs && window.codes >= MIN_COLUMN_LEN;

        let recurring = || window.label_uses.iter().filter(|&(_, &uses)| uses > 1);
        let labelled: usize = recurring().map(|(_, uses)| uses).sum();
        if 2 * labelled > window.pairs && labelled >= MIN_COLUMN_LEN {
            self.labels.extend(recurring().map(|(label, _)| label));
        }
    }

    /// Whether a pair of the last batch has a label or code for one side.
    pub fn rejects(&self, LabelClues { texts, has_code, .. }: LabelClues) -> bool {
        has_code && self.has_code_column
            || texts.iter().flatten().any(|it| self.labels.contains(it))
    }
}

fn is_label(own: &Tokens, other: &Tokens) -> bool {
    let is_term = words(own) <= MAX_LABEL_WORDS && !has_final_mark(own);
    let is_much_shorter = length(other.end_to_end()) > 2 * length(own.end_to_end());
    is_listed(AMBIGUOUS_MARKERS, own.end_to_end())
        || (is_term || is_much_shorter) && is_sentence(other)
}

/// Whether it is only numbers, or one field such as `doc_17` or `menu.open`.
#[inline]
fn is_code(tokens: &Tokens) -> bool {
    let text = tokens.end_to_end();
    if !text.contains(char::is_alphabetic) {
        return text.contains(char::is_numeric);
    }
    tokens.get(tokens.len() - 1).fields.end == 1
        && text.is_ascii()
        && text.trim_end_matches('.').contains(|c| matches!(c, '0'..='9' | '_' | '.'))
}

fn is_prose(tokens: &Tokens) -> bool {
    words(tokens) > 1 && !is_code(tokens)
}

fn is_sentence(tokens: &Tokens) -> bool {
    words(tokens)
        >= if has_final_mark(tokens) { MIN_WORDS_WITH_MARK } else { MIN_WORDS_WITHOUT_MARK }
}

fn has_final_mark(tokens: &Tokens) -> bool {
    tokens.end_to_end().ends_with(['.', '!', '?', '。', '！', '？', '؟', '।'])
}

fn words(tokens: &Tokens) -> usize {
    let is_word =
        |text: &&str| text.contains(char::is_alphabetic) && !text.contains(char::is_numeric);
    tokens.texts().filter(is_word).count()
}
