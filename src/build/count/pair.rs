//! The record that the second step sends to the third.

use super::occurrences::StatedCount;
use super::shards::SHARD_BITS;
use crate::index::graph::EdgeWeight;
use crate::store::Checked;
use crate::store::varint::{self, Reader};

/// A distinct pair on its way to its pivot's shard.
pub(super) struct Pair<'a> {
    /// The language, then the words.
    pub pivot: &'a [u8],
    /// The phrase's shard and its offset there, as a shard can't know how many phrases precede it.
    pub shard: usize,
    pub offset: u32,
    pub weight: EdgeWeight,
    /// The pivot's, if the pair is a row of a phrase table.
    pub stated: Option<StatedCount>,
}

impl<'a> Pair<'a> {
    /// One number holds the offset, the shard, and a bit for whether a stated count follows.
    #[inline]
    pub fn write(&self, out: &mut Vec<u8>) {
        let phrase = u64::from(self.offset) << SHARD_BITS | self.shard as u64;
        varint::put_bytes(out, self.pivot);
        varint::put(out, phrase << 1 | u64::from(self.stated.is_some()));
        self.weight.write(out);
        if let Some(stated) = &self.stated {
            out.extend_from_slice(bytemuck::bytes_of(stated));
        }
    }

    #[inline]
    pub fn read(reader: &mut Reader<'a>) -> Checked<Self> {
        let (pivot, packed, weight) =
            (reader.bytes()?, reader.number()?, EdgeWeight::read(reader)?);
        let (phrase, is_stated) = (packed >> 1, packed & 1 == 1);
        let (shard, offset) = (phrase as usize % (1 << SHARD_BITS), (phrase >> SHARD_BITS) as u32);
        let stated = if is_stated { Some(reader.value()?) } else { None };
        Ok(Self { pivot, shard, offset, weight, stated })
    }
}
