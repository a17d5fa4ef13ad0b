//! Writes the graph's records and keys. `docs/index-format.md` draws their layout.

use super::keys::{FST, PARTS, PartBounds};
use super::neighbours::{CLASSES, TOP_WEIGHT};
use super::pivot::Skip;
use super::{
    Code, Edge, EdgeList, EdgeWeight, KeyPrefix, LanguageId, NeighbourClass, Phrase, PhraseId,
    Pivot,
};
use crate::lang::WordId;
use crate::store::{Scratch, Sections, Spool, varint};
use crate::{Error, Result};

/// The most translations of a short list, and the number of leaders of a long one.
const LEADERS: usize = 32;

/// The edges from one skip to the next.
const STRIDE: usize = 16;

/// The classes that a record keeps for each side.
const KEPT: usize = 96;

impl Code<'_> {
    #[inline]
    pub fn push(out: &mut Vec<u8>, words: &[WordId]) {
        words.iter().for_each(|&word| varint::put(out, word.rank().into()));
    }
}

impl EdgeWeight {
    /// A count that has no quality, such as a total.
    pub fn bare(count: f32) -> Self {
        Self { count, quality: 0 }
    }

    /// Takes one byte for counts up to 7. Only phrase tables have fractions, which follow a zero.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>) {
        let whole = self.count as u32;
        let exact = whole > 0 && whole as f32 == self.count;
        varint::put(out, u64::from(if exact { whole } else { 0 }) << 4 | u64::from(self.quality));
        if !exact {
            out.extend_from_slice(&self.count.to_le_bytes());
        }
    }
}

impl EdgeList<'_> {
    /// `edges` ascend from `previous`, which is 0 at the start of a list.
    pub fn write(out: &mut Vec<u8>, mut previous: u32, edges: impl IntoIterator<Item = Edge>) {
        for edge in edges {
            varint::put(out, (edge.to - previous).into());
            edge.weight.write(out);
            previous = edge.to;
        }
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
        varint::put(out, translations as u64);
        let mut totals = totals.peekable();
        while let Some((language, total)) = totals.next() {
            let more = u64::from(totals.peek().is_some());
            varint::put(out, u64::from(language) << 1 | more);
            EdgeWeight::bare(total).write(out);
        }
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
            let kept = &self.seen[..self.seen.len().min(KEPT)];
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
        EdgeWeight::bare(total).write(out);
        if is_long {
            write_long(out, translations)
        } else {
            EdgeList::write(out, 0, translations.iter().copied())
        }
    }
}

fn write_long(out: &mut Vec<u8>, translations: &[Edge]) {
    let mut ranked = translations.to_vec();
    let by_count =
        |a: &Edge, b: &Edge| b.weight.count.total_cmp(&a.weight.count).then(a.to.cmp(&b.to));
    let (leaders, runner_up, _) = ranked.select_nth_unstable_by(LEADERS, by_count);
    EdgeWeight::bare(runner_up.weight.count).write(out);

    let mut bytes = Vec::new();
    leaders.sort_unstable_by_key(|edge| edge.to);
    EdgeList::write(&mut bytes, 0, leaders.iter().copied());
    varint::put_bytes(out, &bytes);

    bytes.clear();
    let mut skips: Vec<Skip> = Vec::new();
    let mut previous = 0;
    for stride in translations.chunks(STRIDE) {
        if !bytes.is_empty() {
            skips.push([previous, bytes.len() as u32].map(u32::to_le_bytes));
        }
        EdgeList::write(&mut bytes, previous, stride.iter().copied());
        previous = stride[stride.len() - 1].to;
    }
    varint::put_bytes(out, bytemuck::cast_slice(&skips));
    out.extend_from_slice(&bytes);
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
