//! Near matches for a misspelt word or phrase, by walking an FST within an edit distance.

use std::collections::BTreeMap;

use bytes::Bytes;
use fst::{Automaton, IntoStreamer, Map, Streamer};

use crate::store::{Checked, Damaged, Section, Sections};
use crate::text::{Vocabulary, WordId};
use crate::{Error, Result};

const SECTION: &str = "spelling";

/// Enough words for any likely correction, and few enough to search in a moment.
const COMMON_WORDS: usize = 50_000;

/// Longer text gets no corrections.
const LONGEST: usize = 63;

/// Stores an FST from the key of each common word to its number.
pub(crate) fn write_spelling(vocabulary: &Vocabulary, sections: &mut Sections) -> Result<()> {
    let mut words = BTreeMap::new();
    for id in 0..vocabulary.len().min(COMMON_WORDS) as WordId {
        let mut key = String::new();
        vocabulary.key([id], &mut key)?;
        words.entry(key).or_insert(u64::from(id));
    }
    let map = Map::from_iter(words)
        .map_err(|cause| Error::Request(format!("cannot index a word: {cause}")))?;
    sections.insert(SECTION, map.into_fst().into_inner());
    Ok(())
}

/// The common words, for corrections.
pub(crate) struct Spelling(Section);

impl Spelling {
    pub fn open(sections: &Sections) -> Checked<Self> {
        sections.get(SECTION).map(Self)
    }

    /// The words near `key`: the nearest first, then the most frequent.
    pub fn corrections(&self, key: &str) -> Checked<Vec<WordId>> {
        let words = Map::new(self.0.shared(0..self.0.len())?).map_err(|_| Damaged)?;
        Ok(near(&words, key).into_iter().map(|(_, word)| word).collect())
    }
}

/// The distances and values of the keys near `key`, in ascending order.
pub(crate) fn near(map: &Map<Bytes>, key: &str) -> Vec<(usize, u32)> {
    let limit = match key.chars().count() {
        ..=2 => return Vec::new(),
        3 => 1,
        _ => 2,
    };
    let mut found = Vec::new();
    if key.len() <= LONGEST {
        let mut stream = map.search(WithinDistance { key: key.as_bytes(), limit }).into_stream();
        while let Some((other, value)) = stream.next() {
            found.push((strsim::osa_distance(key, &String::from_utf8_lossy(other)), value as u32));
        }
    }
    found.sort_unstable();
    found
}

/// Levenshtein distance in bytes, bit-parallel as in Wu and Manber's agrep.
struct WithinDistance<'a> {
    key: &'a [u8],
    limit: usize,
}

impl Automaton for WithinDistance<'_> {
    /// For 0, 1 and 2 edits, a bit for each prefix of the key that the input so far can become.
    type State = [u64; 3];

    fn start(&self) -> Self::State {
        [0b1, 0b11, 0b111]
    }

    fn is_match(&self, state: &Self::State) -> bool {
        state[self.limit] >> self.key.len() & 1 == 1
    }

    fn can_match(&self, state: &Self::State) -> bool {
        state[self.limit] << (LONGEST - self.key.len()) != 0
    }

    fn accept(&self, state: &Self::State, byte: u8) -> Self::State {
        let equal =
            self.key.iter().rev().fold(0, |equal, &other| equal << 1 | u64::from(other == byte));
        let mut next = state.map(|prefixes| (prefixes & equal) << 1);
        for edits in 1..next.len() {
            next[edits] |= state[edits - 1] | (state[edits - 1] | next[edits - 1]) << 1;
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walk_equals_comparing_every_key() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut word =
            || (0..random.usize(4..8)).map(|_| random.char('a'..='c')).collect::<String>();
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
