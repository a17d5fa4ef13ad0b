//! The FST from a phrase's key to its number.
//!
//! `fst` builds on one thread, so the keys are split by range into parts that build side by side.
//! A look-up then also checks and touches only its own part.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;
use fst::Map;

use super::PhraseId;
use crate::store::{Checked, Damaged, Scratch, Section, Sections, Spool};
use crate::{Error, Result};

const FST: &str = "keys";
const PARTS: &str = "keys.parts";

/// The first bytes of a key, as a number that sorts as keys do.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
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

/// Where a part's keys begin, and where its bytes end.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PartBounds {
    first: KeyPrefix,
    start: u64,
    end: u64,
}

/// One part under construction.
pub(crate) struct KeyPart {
    first: Option<KeyPrefix>,
    builder: fst::MapBuilder<Vec<u8>>,
}

impl KeyPart {
    pub fn new() -> Self {
        Self { first: None, builder: fst::MapBuilder::memory() }
    }

    /// Keys ascend, and those with one [`KeyPrefix`] all go into one part.
    pub fn insert(&mut self, key: &[u8], phrase: PhraseId) -> Result<()> {
        self.first.get_or_insert_with(|| KeyPrefix::of(key));
        self.builder
            .insert(key, phrase.into())
            .map_err(|cause| Error::Request(format!("cannot index a phrase: {cause}")))
    }
}

/// Joins parts, in order, into [`Keys`].
pub(crate) struct KeysSpool {
    bytes: Spool<u8>,
    parts: Vec<PartBounds>,
}

impl KeysSpool {
    pub fn new(scratch: &Scratch) -> Self {
        Self { bytes: Spool::new(scratch), parts: Vec::new() }
    }

    pub fn append(&mut self, part: KeyPart) -> Result<()> {
        let Some(first) = part.first else { return Ok(()) };
        let start = self.bytes.len() as u64;
        self.bytes.extend(part.builder.into_map().as_fst().as_bytes())?;
        self.parts.push(PartBounds { first, start, end: self.bytes.len() as u64 });
        Ok(())
    }

    pub fn finish(self, sections: &mut Sections) -> Result<()> {
        sections.insert(FST, self.bytes.finish()?);
        sections.insert(PARTS, self.parts);
        Ok(())
    }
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

    /// The part in which `key` lies, or would.
    #[inline]
    pub fn part_for(&self, key: &str) -> Checked<Option<&Map<Bytes>>> {
        let prefix = KeyPrefix::of(key.as_bytes());
        let number = self.parts.partition_point(|part| part.first <= prefix).saturating_sub(1);
        let Some(part) = self.parts.get(number) else { return Ok(None) };
        let open = || {
            Map::new(self.bytes.shared(part.start as usize..part.end as usize)?)
                .map_err(|_| Damaged)
        };
        self.opened[number].get_or_init(open).as_ref().map(Some).map_err(|_| Damaged)
    }
}
