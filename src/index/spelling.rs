//! Near matches for a misspelt word or phrase, by walking an FST within an edit distance.

use std::collections::BTreeMap;

use bytes::Bytes;
use fst::automaton::Str;
use fst::{Automaton, IntoStreamer, Map, Streamer};
use itertools::Itertools;

use crate::lang::{Vocabulary, WordId};
use crate::store::{Checked, Damaged, Section, Sections};
use crate::{Error, Result};

const SECTION: &str = "spelling";

/// Enough words for any likely correction, and few enough to search in a moment.
const COMMON_WORDS: usize = 50_000;

/// Text with more characters gets no corrections: each of its prefixes needs a bit of a `u64`.
const MAX_LEN: usize = 63;

/// Stores an FST from the key of each common word to its number.
pub(crate) fn write_spelling(vocabulary: &Vocabulary, sections: &mut Sections) -> Result<()> {
    let mut words = BTreeMap::new();
    for id in vocabulary.ids().take(COMMON_WORDS) {
        let mut key = String::new();
        vocabulary.key([id], &mut key)?;
        words.entry(key).or_insert(u64::from(id.rank()));
    }
    let map = Map::from_iter(words)
        .map_err(|cause| Error::Request(format!("cannot index a word: {cause}")))?;
    sections.insert(SECTION, map.into_fst().into_inner());
    Ok(())
}

/// The common words, for corrections and completions.
pub(crate) struct Spelling(Section);

impl Spelling {
    pub fn open(sections: &Sections) -> Checked<Self> {
        sections.get(SECTION).map(Self)
    }

    /// The words near `key`: the nearest first, then the most frequent.
    pub fn corrections(&self, key: &str) -> Checked<Vec<WordId>> {
        Ok(near(&self.map()?, key).into_iter().map(|(_, rank)| WordId::with_rank(rank)).collect())
    }

    /// The `limit` most frequent words whose keys begin with `prefix`.
    pub fn completions(&self, prefix: &str, limit: usize) -> Checked<Vec<WordId>> {
        let ranks = self.map()?.search(Str::new(prefix).starts_with()).into_stream().into_values();
        Ok(ranks.into_iter().k_smallest(limit).map(|rank| WordId::with_rank(rank as u32)).collect())
    }

    fn map(&self) -> Checked<Map<Bytes>> {
        Map::new(self.0.shared(0..self.0.len())?).map_err(|_| Damaged)
    }
}

/// The distances and values of the keys near `key`, in ascending order.
pub(crate) fn near(map: &Map<Bytes>, key: &str) -> Vec<(usize, u32)> {
    let limit = match key.chars().count() {
        3 => 1,
        4..=MAX_LEN => 2,
        _ => return Vec::new(),
    };
    let chars = key.chars().map(|c| c.encode_utf8(&mut [0; 4]).bytes().fold(0, push_byte));
    let mut stream = map.search(WithinDistance { key: chars.collect(), limit }).into_stream();
    let mut found = Vec::new();
    while let Some((other, value)) = stream.next() {
        found.push((strsim::osa_distance(key, &String::from_utf8_lossy(other)), value as u32));
    }
    found.sort_unstable();
    found
}

/// A character's UTF-8 bytes as one number, which spares decoding them.
type Packed = u32;

fn push_byte(packed: Packed, byte: u8) -> Packed {
    packed << 8 | Packed::from(byte)
}

/// Levenshtein distance in characters, bit-parallel as in Wu and Manber's agrep.
struct WithinDistance {
    key: Vec<Packed>,
    limit: usize,
}

struct Walk {
    /// For 0, 1 and 2 edits, a bit for each prefix of the key that the input so far can become.
    prefixes: [u64; 3],
    /// The character that has begun, and the bytes that it still lacks.
    begun: Packed,
    lacking: u32,
}

impl Automaton for WithinDistance {
    type State = Walk;

    fn start(&self) -> Walk {
        Walk { prefixes: [0b1, 0b11, 0b111], begun: 0, lacking: 0 }
    }

    fn is_match(&self, walk: &Walk) -> bool {
        walk.prefixes[self.limit] >> self.key.len() & 1 == 1
    }

    fn can_match(&self, walk: &Walk) -> bool {
        walk.prefixes[self.limit] << (MAX_LEN - self.key.len()) != 0
    }

    fn accept(&self, &Walk { prefixes, begun, lacking }: &Walk, byte: u8) -> Walk {
        let begun = push_byte(begun, byte);
        // A first byte has a leading 1 for each byte of its character, unless that is ASCII.
        let lacking = if lacking > 0 { lacking } else { byte.leading_ones().max(1) } - 1;
        if lacking > 0 {
            return Walk { prefixes, begun, lacking };
        }
        let equal = self.key.iter().rev().fold(0, |equal, &c| equal << 1 | u64::from(c == begun));
        let mut next = prefixes.map(|prefixes| (prefixes & equal) << 1);
        for edits in 1..next.len() {
            next[edits] |= prefixes[edits - 1] | (prefixes[edits - 1] | next[edits - 1]) << 1;
        }
        Walk { prefixes: next, begun: 0, lacking: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walk_equals_comparing_every_key() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut word = || {
            (0..random.usize(4..8)).map(|_| ['a', 'ж', 'क'][random.usize(..3)]).collect::<String>()
        };
        let keys: BTreeMap<_, _> = (0..300).map(|value| (word(), value)).collect();
        let map = Map::from_iter(keys.iter().map(|(key, &value)| (key, value))).unwrap();
        let map = map.map_data(Bytes::from).unwrap();
        for key in (0..30).map(|_| word()) {
            let mut found: Vec<_> =
                near(&map, &key).into_iter().map(|(_, value)| u64::from(value)).collect();
            let within = keys.iter().filter(|(other, _)| strsim::levenshtein(&key, other) <= 2);
            let mut expected: Vec<_> = within.map(|(_, &value)| value).collect();
            found.sort_unstable();
            expected.sort_unstable();
            assert_eq!(found, expected);
        }
    }
}
