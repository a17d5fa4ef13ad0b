//! The FST from a phrase's key to its number.
//!
//! `fst` builds on one thread, so the keys are split by range into parts that build side by side.
//! A look-up then also checks and touches only its own part.

use std::iter;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;
use fst::{IntoStreamer, Map, Streamer};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::PhraseId;
use crate::store::{Checked, Damaged, Section, Sections};

pub(super) const FST: &str = "keys";
pub(super) const PARTS: &str = "keys.parts";

/// The first bytes of a key, as a number that sorts as keys do.
#[repr(transparent)]
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
pub(crate) struct KeyPrefix(u128);

impl KeyPrefix {
    pub const LEN: usize = 16;

    #[inline]
    pub fn of(key: &[u8]) -> Self {
        let bytes = key.first_chunk().copied().unwrap_or_else(|| {
            let mut bytes = [0; Self::LEN];
            bytes[..key.len()].copy_from_slice(key);
            bytes
        });
        Self(u128::from_be_bytes(bytes))
    }
}

/// A part's first key prefix, and the range of its bytes in the section.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct PartBounds {
    pub first: KeyPrefix,
    pub start: u64,
    pub end: u64,
}

/// Maps each key to the first phrase that has it.
pub(crate) struct Keys {
    bytes: Section,
    parts: Vec<PartBounds>,
    opened: Vec<OnceLock<Checked<Map<Bytes>>>>,
}

impl Keys {
    pub fn open(sections: &Sections) -> Checked<Self> {
        let parts = sections.get(PARTS)?.all::<PartBounds>()?.to_vec();
        let opened = parts.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { bytes: sections.get(FST)?, parts, opened })
    }

    #[inline]
    pub fn find(&self, key: &str) -> Checked<Option<PhraseId>> {
        Ok(self.part_for(key)?.and_then(|part| part.get(key)).map(|phrase| phrase as PhraseId))
    }

    /// The keys that begin with `prefix`, in order, each with the first phrase that has it.
    pub fn starting_with<'a>(
        &'a self,
        prefix: &'a str,
    ) -> impl Iterator<Item = Checked<(String, PhraseId)>> + 'a {
        // No text has this byte, so every key that begins with the prefix sorts before `end`.
        let end = [prefix.as_bytes(), &[u8::MAX]].concat();
        let numbers = self.part_number(prefix.as_bytes())..=self.part_number(&end);
        let entries = move |part: &'a Map<Bytes>| {
            let mut stream = part.range().ge(prefix).lt(&end).into_stream();
            iter::from_fn(move || {
                let (key, phrase) = stream.next()?;
                Some((String::from_utf8_lossy(key).into_owned(), phrase as PhraseId))
            })
        };
        numbers.filter_map(|number| self.part(number).transpose()).map_ok(entries).flatten_ok()
    }

    /// The part in which `key` lies, or would.
    #[inline]
    pub fn part_for(&self, key: &str) -> Checked<Option<&Map<Bytes>>> {
        self.part(self.part_number(key.as_bytes()))
    }

    #[inline]
    fn part_number(&self, key: &[u8]) -> usize {
        let prefix = KeyPrefix::of(key);
        self.parts.partition_point(|part| part.first <= prefix).saturating_sub(1)
    }

    /// `None` if the index has no keys.
    #[inline]
    fn part(&self, number: usize) -> Checked<Option<&Map<Bytes>>> {
        let Some(&PartBounds { start, end, .. }) = self.parts.get(number) else { return Ok(None) };
        let open =
            || Map::new(self.bytes.shared(start as usize..end as usize)?).map_err(|_| Damaged);
        self.opened[number].get_or_init(open).as_ref().map(Some).map_err(|_| Damaged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::graph::{KeyPart, KeysSpool};
    use crate::store::Scratch;

    #[test]
    fn completing_equals_filtering() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            |len| (0..random.usize(..len)).map(|_| ['a', 'ж'][random.usize(..2)]).join("");
        let all = (0..300).map(|_| text(14)).sorted().dedup().zip(0..).collect_vec();
        let (mut spool, mut sections) =
            (KeysSpool::new(&Scratch::unlimited()), Sections::default());
        for same_prefix in
            all.chunk_by(|a, b| KeyPrefix::of(a.0.as_bytes()) == KeyPrefix::of(b.0.as_bytes()))
        {
            let mut part = KeyPart::new();
            same_prefix.iter().for_each(|(key, id)| part.insert(key.as_bytes(), *id).unwrap());
            spool.append(part).unwrap();
        }
        spool.finish(&mut sections).unwrap();
        let keys = Keys::open(&sections).unwrap();
        for prefix in (0..100).map(|_| text(14)) {
            let expected = all.iter().filter(|(key, _)| key.starts_with(&prefix)).cloned();
            assert!(keys.starting_with(&prefix).eq(expected.map(Ok)), "{prefix}");
        }
    }
}
