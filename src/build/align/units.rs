//! The units in which words are counted.
//!
//! A frequent word is a unit of its own, apart from case and spelling. Rarer words pool their
//! evidence with those that begin alike, which needs no knowledge of the language.

use std::cmp::Reverse;

use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::EastAsianWidth;
use itertools::Itertools;
use rayon::prelude::*;

use super::Sides;
use crate::lang::{Tokenizer, WordId, is_mark};

/// A unit's number in its [`UnitMap`]. Frequent units come first.
pub(super) type UnitId = u32;

/// The unit of no word: it stands for the edges of a sentence.
pub(super) const EDGE: UnitId = 0;

/// The occurrences that let a word, or the rarer words with one beginning, be a unit.
const MIN_OCCURRENCES: u64 = 200;

/// The lengths of the beginnings that are tried in turn. The last takes every word that is left.
const PREFIXES: [usize; 4] = [usize::MAX, 8, 6, 4];

/// The units of one language.
pub(super) struct UnitMap {
    /// By word.
    units: Vec<UnitId>,
    /// By unit: the beginning that its words share.
    prefixes: Vec<String>,
}

impl UnitMap {
    /// The result does not depend on the order of the words.
    pub fn new(words: &[&str], frequencies: &[u64]) -> Self {
        let occurring = (0..words.len()).into_par_iter().filter(|&word| frequencies[word] > 0);
        let keys: Vec<_> = occurring.map(|word| (key(words[word]), word)).collect();
        let mut left: Vec<_> = keys.iter().map(|(key, word)| (key.as_str(), *word)).collect();
        left.par_sort_unstable();

        let mut groups = Vec::new();
        for len in PREFIXES {
            let mut rest = Vec::new();
            for group in left.chunk_by(|(a, _), (b, _)| prefix(a, len) == prefix(b, len)) {
                let frequency: u64 = group.iter().map(|&(_, word)| frequencies[word]).sum();
                if frequency >= MIN_OCCURRENCES || PREFIXES.ends_with(&[len]) {
                    groups.push((frequency, prefix(group[0].0, len), group.to_vec()));
                } else {
                    rest.extend_from_slice(group);
                }
            }
            left = rest;
        }
        groups.sort_by_key(|&(frequency, ..)| Reverse(frequency));

        let mut unit_map = Self { units: vec![EDGE; words.len()], prefixes: vec![String::new()] };
        for ((_, prefix, members), unit) in groups.into_iter().zip(EDGE + 1..) {
            members.into_iter().for_each(|(_, word)| unit_map.units[word] = unit);
            unit_map.prefixes.push(prefix.to_owned());
        }
        unit_map
    }

    /// The number of units, [`EDGE`] included.
    pub fn len(&self) -> usize {
        self.prefixes.len()
    }

    #[inline]
    pub fn units(&self, words: &[WordId]) -> impl ExactSizeIterator<Item = UnitId> {
        words.iter().map(|&word| self.units[word.index()])
    }

    /// Adds up the frequencies of each unit's words.
    pub fn sum_by_unit(&self, frequencies: &[u64]) -> Vec<f32> {
        let mut sums = vec![0; self.len()];
        self.units.iter().zip(frequencies).for_each(|(&unit, count)| sums[unit as usize] += count);
        sums.into_iter().map(|sum| sum as f32).collect()
    }

    fn spellings(&self) -> impl Iterator<Item = (String, UnitId)> {
        self.prefixes.iter().map(|prefix| without_accents(prefix)).zip(0..).skip(1)
    }
}

/// All that the aligner knows of a word's spelling.
pub(super) fn key(word: &str) -> String {
    let mut key = String::new();
    Tokenizer::GENERAL.key(word, &mut key);
    key
}

/// The pairs of units that are spelt alike but for accents: names, numbers, marks, many cognates.
pub(super) fn look_alikes([source, pivot]: &Sides<UnitMap>) -> Vec<Sides<UnitId>> {
    /// Where more units than this share a spelling, accents are what tells words apart.
    const MAX_VARIANTS: usize = 4;
    let by_spelling = pivot.spellings().into_group_map();
    let mut pairs = Vec::new();
    for (spelling, unit) in source.spellings() {
        let others = by_spelling.get(&spelling).filter(|others| others.len() <= MAX_VARIANTS);
        pairs.extend(others.into_iter().flatten().map(|&other| [unit, other]));
    }
    pairs
}

/// The first `len` letters of `word`, with their marks. A wide character is a syllable or a
/// morpheme, and counts as two. A number stays whole.
fn prefix(word: &str, len: usize) -> &str {
    if word.len() <= len || word.starts_with(char::is_numeric) {
        return word;
    }
    let mut letters = 0;
    for (at, character) in word.char_indices().filter(|&(_, character)| !is_mark(character)) {
        if letters >= len {
            return &word[..at];
        }
        let width = CodePointMapData::<EastAsianWidth>::new().get(character);
        letters += if width == EastAsianWidth::Wide { 2 } else { 1 };
    }
    word
}

fn without_accents(text: &str) -> String {
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(text.chars());
    decomposed.filter(|character| !('\u{300}'..='\u{36f}').contains(character)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_count_letters_in_any_script() {
        let cases = [
            ("größere", "größ"),
            ("правительство", "прав"),
            ("किताबघरों", "किताबघ"),
            ("食べました", "食べ"),
            ("정부는", "정부"),
            ("1999000", "1999000"),
        ];
        cases.iter().for_each(|(word, expected)| assert_eq!(prefix(word, 4), *expected));
    }

    #[test]
    fn words_share_a_unit_only_as_far_as_they_must() {
        let words = ["inter", "Inter", "interests", "interested", "intend", "integer", "unused"];
        let unit_map = UnitMap::new(&words, &[199, 1, 150, 150, 9, 9, 0]);
        let words_by_rank = [0, 1, 2, 3, 4, 5, 6].map(WordId::with_rank);
        let units = unit_map.units(&words_by_rank);
        let prefixes: Vec<_> = units.map(|unit| &unit_map.prefixes[unit as usize]).collect();
        assert_eq!(prefixes, ["inter", "inter", "interest", "interest", "inte", "inte", ""]);
    }

    #[test]
    fn accents_do_not_hide_a_cognate() {
        let unit_maps =
            [["economy", "zoo"], ["arbre", "économie"]].map(|words| UnitMap::new(&words, &[1, 1]));
        assert_eq!(look_alikes(&unit_maps), [[1, 2]]);
    }
}
