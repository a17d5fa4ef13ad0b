//! Writes the graph's records and keys. `docs/index-format.md` draws their layout.

use serde::{Deserialize, Serialize};

use super::fields::{ESCAPE, MAX_DIGITS, QUALITY_WIDTH, STEP_BIAS, STEP_PREFIX_WIDTH};
use super::keys::{FST, PARTS, PartBounds};
use super::neighbours::{CLASSES, TOP_WEIGHT};
use super::pivot::Skip;
use super::{
    Code, Edge, EdgeList, EdgeWeight, KeyPrefix, LanguageId, NeighbourClass, Phrase, PhraseId,
    Pivot,
};
use crate::lang::WordId;
use crate::store::bits::{BitWriter, lowest};
use crate::store::{Array, Scratch, Sections, Spool, varint};
use crate::{Error, Result};

/// The most translations of a short list, and the number of leaders of a long one.
const LEADERS: usize = 32;

/// The edges from one skip to the next.
const STRIDE: usize = 16;

/// The classes that a record keeps for each side.
const MAX_NEIGHBOUR_CLASSES: usize = 96;

const MAX_NUMBER: u32 = (2 << MAX_DIGITS) - 2;

/// An edge with a count up to this is short enough to be read at once.
const MAX_SHORT_COUNT: u32 = 127;

impl Code<'_> {
    #[inline]
    pub fn push(out: &mut Vec<u8>, words: &[WordId]) {
        words.iter().for_each(|&word| varint::put(out, word.rank().into()));
    }
}

impl EdgeWeight {
    /// Its form in whole bytes. It takes one for counts up to 7. Only phrase tables have fractions, which follow a zero.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>) {
        let whole = whole_number(self.count, u32::MAX);
        varint::put(out, whole.unwrap_or(0) << 4 | u64::from(self.quality));
        if whole.is_none() {
            out.extend_from_slice(&self.count.to_le_bytes());
        }
    }
}

impl EdgeList<'_> {
    /// `edges` are in order of target.
    pub fn write(out: &mut Vec<u8>, edges: &[Edge]) {
        with_bits(out, |bits| put_edges(bits, 0, edges));
    }
}

impl Phrase<'_> {
    /// Writes a record up to its neighbours, which may follow.
    pub fn write(
        out: &mut Vec<u8>,
        words: Code,
        translations: usize,
        totals: impl Iterator<Item = (LanguageId, f32)>,
    ) {
        varint::put(out, (words.0.len() as u64) << 1);
        out.extend_from_slice(words.0);
        let mut totals = totals.peekable();
        with_bits(out, |bits| {
            put_number(bits, translations as u64);
            while let Some((language, total)) = totals.next() {
                put_number(bits, u64::from(language) << 1 | u64::from(totals.peek().is_some()));
                put_count(bits, total);
            }
        });
    }

    /// Sets [`Self::has_variant`] in a written record.
    pub fn mark_variant(record: &mut [u8]) {
        record[0] |= 1;
    }
}

/// Turns the neighbours of a phrase's occurrences into a record.
pub(crate) struct NeighbourCounter {
    counts: Vec<u32>,
    seen: Vec<u16>,
}

impl Default for NeighbourCounter {
    fn default() -> Self {
        Self { counts: vec![0; CLASSES], seen: Vec::new() }
    }
}

impl NeighbourCounter {
    /// Each occurrence has its left neighbour, then its right.
    pub fn write(&mut self, out: &mut Vec<u8>, occurrences: &[[NeighbourClass; 2]]) {
        for side in 0..2 {
            for NeighbourClass(class) in occurrences.iter().map(|pair| pair[side]) {
                let count = &mut self.counts[usize::from(class)];
                if *count == 0 {
                    self.seen.push(class);
                }
                *count += 1;
            }
            let count = |class: u16| self.counts[usize::from(class)];
            self.seen.sort_unstable_by_key(|&class| (std::cmp::Reverse(count(class)), class));
            let kept = &self.seen[..self.seen.len().min(MAX_NEIGHBOUR_CLASSES)];
            if side == 0 {
                varint::put(out, kept.len() as u64);
            }
            for &class in kept {
                // The square root keeps "the" and "of" from deciding everything.
                let weight =
                    (count(class) as f32 / count(kept[0]) as f32).sqrt() * f32::from(TOP_WEIGHT);
                out.extend_from_slice(&(class << 4 | (weight + 0.5) as u16).to_le_bytes());
            }
            self.seen.drain(..).for_each(|class| self.counts[usize::from(class)] = 0);
        }
    }
}

impl Pivot<'_> {
    /// `translations` are in order of phrase.
    pub fn write(
        out: &mut Vec<u8>,
        language: LanguageId,
        words: Code,
        total: f32,
        translations: &[Edge],
    ) {
        let is_long = translations.len() > LEADERS;
        varint::put(out, u64::from(language) << 1 | u64::from(is_long));
        varint::put_bytes(out, words.0);
        if is_long {
            return write_long(out, total, translations);
        }
        with_bits(out, |bits| {
            put_count(bits, total);
            put_edges(bits, 0, translations);
        });
    }
}

fn write_long(out: &mut Vec<u8>, total: f32, translations: &[Edge]) {
    let mut ranked = translations.to_vec();
    let (leaders, runner_up, _) = ranked.select_nth_unstable_by(LEADERS, Edge::by_count);
    with_bits(out, |bits| {
        put_count(bits, total);
        put_count(bits, runner_up.weight.count);
    });
    leaders.sort_unstable_by_key(|edge| edge.to);
    let mut bytes = Vec::new();
    EdgeList::write(&mut bytes, leaders);
    varint::put_bytes(out, &bytes);

    let (mut bits, mut skips, mut previous) = (BitWriter::default(), Vec::<Skip>::new(), 0);
    for stride in translations.chunks(STRIDE) {
        if let Ok(offset @ 1..) = u32::try_from(bits.position()) {
            skips.push([previous, offset].map(u32::to_le_bytes));
        }
        put_edges(&mut bits, previous, stride);
        previous = stride[stride.len() - 1].to;
    }
    varint::put_bytes(out, bytemuck::cast_slice(&skips));
    out.extend(bits.finish());
}

/// Lets `write` append bits, and pads them to a whole byte.
#[inline]
fn with_bits(out: &mut Vec<u8>, write: impl FnOnce(&mut BitWriter)) {
    let mut bits = BitWriter::default();
    bits.bytes = std::mem::take(out);
    write(&mut bits);
    *out = bits.finish();
}

/// `edges` ascend from `previous`, which is 0 at the start of a list.
#[inline]
fn put_edges(bits: &mut BitWriter, mut previous: u32, edges: &[Edge]) {
    for &Edge { to, weight: EdgeWeight { count, quality } } in edges {
        let step = u64::from(to - previous) + STEP_BIAS;
        let (width, quality) = (step.ilog2(), u64::from(quality));
        bits.put((width - STEP_BIAS.ilog2()).into(), STEP_PREFIX_WIDTH);
        bits.put(lowest(step, width), width);
        match whole_number(count, MAX_SHORT_COUNT) {
            Some(1) if quality == 0 => bits.put(0, 1),
            Some(count) => {
                bits.put(quality << 1 | 1, 1 + QUALITY_WIDTH);
                put_number(bits, count - 1);
            }
            None => {
                bits.put(ESCAPE, QUALITY_WIDTH + 2);
                bits.put(quality, QUALITY_WIDTH);
                bits.put(count.to_bits().into(), u32::BITS);
            }
        }
        previous = to;
    }
}

fn put_count(bits: &mut BitWriter, count: f32) {
    let whole = whole_number(count, MAX_NUMBER);
    put_number(bits, whole.unwrap_or(0));
    if whole.is_none() {
        bits.put(count.to_bits().into(), u32::BITS);
    }
}

/// Writes `number + 1` in Elias' gamma code, which has no 0. It clamps `number` to [`MAX_NUMBER`].
#[inline]
fn put_number(bits: &mut BitWriter, number: u64) {
    let value = number.min(MAX_NUMBER.into()) + 1;
    let digits = value.ilog2();
    bits.put((lowest(value, digits) << 1 | 1) << digits, 2 * digits + 1);
}

/// `count`, if it is a whole number from 1 to `max`.
#[inline]
fn whole_number(count: f32, max: u32) -> Option<u64> {
    let whole = count as u32;
    ((1..=max).contains(&whole) && whole as f32 == count).then_some(whole.into())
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
            .map_err(|cause| Error::Limit(format!("cannot index a phrase: {cause}")))
    }
}

/// A finished [`KeyPart`]: its first prefix, unless it is empty, and its FST.
#[derive(Serialize, Deserialize)]
pub(crate) struct PackedKeys(Option<KeyPrefix>, Array<u8>);

impl From<KeyPart> for PackedKeys {
    fn from(part: KeyPart) -> Self {
        Self(part.first, part.builder.into_map().into_fst().into_inner().into())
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

    pub fn append(&mut self, part: impl Into<PackedKeys>) -> Result<()> {
        let PackedKeys(Some(first), fst) = part.into() else { return Ok(()) };
        let start = self.bytes.len() as u64;
        self.bytes.extend(&fst)?;
        self.parts.push(PartBounds { first, start, end: self.bytes.len() as u64 });
        Ok(())
    }

    pub fn finish(self, sections: &mut Sections) -> Result<()> {
        sections.insert(FST, self.bytes.finish()?);
        sections.insert(PARTS, self.parts);
        Ok(())
    }
}
