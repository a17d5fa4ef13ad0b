//! Which sentence pairs would teach nothing, or the wrong thing.

use hashbrown::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::lang::{Tokenizer, Tokens};

pub(super) const UNTRANSLATED: &str = "untranslated";
pub(super) const UNEVEN: &str = "absurd length ratio";
pub(super) const REPEATED: &str = "repeated";

/// A side is absurdly long beyond this many times the other's length, and this many letters more.
const LENGTH_RATIO: usize = 3;
const LENGTH_SLACK: usize = 40;

/// How many pairs that differ only in their numbers are used.
const MAX_TEMPLATE_USES: u64 = 3;

/// Identifies a pair however it was spaced, cased or tokenised.
#[derive(Clone, Copy)]
pub(super) struct Fingerprint {
    text: u64,
    /// The hash of the text without its digits, if it has any.
    template: Option<u64>,
}

/// Judges a pair by its own text. It keeps its buffers from one pair to the next.
#[derive(Default)]
pub(super) struct PairFilter {
    folded: String,
    template: Vec<u8>,
}

impl PairFilter {
    /// The fingerprint of a pair that is worth using, or else the reason to skip it.
    pub fn admit(
        &mut self,
        tokenizers: [Tokenizer; 2],
        sides: [&Tokens; 2],
    ) -> Result<Fingerprint, &'static str> {
        let [source, pivot] = sides.map(Tokens::end_to_end);
        let (one, other) = (length(source), length(pivot));
        if one.max(other) > LENGTH_RATIO * one.min(other) + LENGTH_SLACK {
            return Err(UNEVEN);
        }
        if tokenizers.iter().any(|tokenizer| tokenizer.same_but_for_case(source, pivot)) {
            return Err(UNTRANSLATED);
        }
        self.folded.clear();
        for (tokenizer, text) in tokenizers.iter().zip([source, pivot]) {
            tokenizer.fold(text, &mut self.folded);
            self.folded.push('\n');
        }
        let text = self.folded.as_bytes();
        // Without an early exit, the search is vectorised.
        let has_digits = text.iter().fold(false, |found, byte| found | byte.is_ascii_digit());
        let template = has_digits.then(|| {
            self.template.clear();
            self.template.extend(text.iter().filter(|byte| !byte.is_ascii_digit()));
            xxh3_64(&self.template)
        });
        Ok(Fingerprint { text: xxh3_64(text), template })
    }
}

/// The length in letters. A character of Chinese, Japanese or Korean says about as much as two or three.
pub(super) fn length(text: &str) -> usize {
    // By the first byte of each character in UTF-8: 0xe3 to 0xed begin U+3000 to U+D7FF.
    let half_letters = |byte: u8| match byte {
        0x80..=0xbf => 0,
        0xe3..=0xed => 5,
        _ => 2,
    };
    if text.is_ascii() { text.len() } else { text.bytes().map(half_letters).sum::<usize>() / 2 }
}

/// The pairs of one pivot language that have been used.
#[derive(Default)]
pub(super) struct Repeats(HashSet<u64>);

impl Repeats {
    pub fn peak_bytes(&self) -> usize {
        peak_bytes(&self.0)
    }

    /// Whether to use a pair, which then counts as used.
    pub fn admit(&mut self, pair: Fingerprint) -> bool {
        // The nth use of a template is recorded as its hash plus n.
        let uses = |template: u64| (1..=MAX_TEMPLATE_USES).map(move |n| template.wrapping_add(n));
        self.0.insert(pair.text)
            && pair.template.is_none_or(|it| uses(it).any(|it| self.0.insert(it)))
    }
}

/// The most memory that a set of hashes may soon take. While it grows, it holds two tables.
pub(super) fn peak_bytes(hashes: &HashSet<u64>) -> usize {
    let is_nearly_full = hashes.len() > hashes.capacity() / 8 * 7;
    hashes.allocation_size() * if is_nearly_full { 3 } else { 1 }
}
