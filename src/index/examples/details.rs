//! What is kept of a sentence pair besides its words.

use std::io::Read;
use std::ops::Range;

use flate2::bufread::DeflateDecoder;

use crate::store::varint::{self, Reader};
use crate::store::{Checked, Damaged};

/// A link's step in the source sentence shares a number with its step in the translation, unless
/// it is this long.
const LONG_STEP: u64 = 3;

/// Where a pair came from, how it is linked, and how it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Details {
    /// The number of its file.
    pub file: usize,
    pub line: u64,
    /// The key or context of its unit, or nothing.
    pub key: String,
    /// Positions in the source and in the translation, in ascending order.
    pub links: Vec<[u16; 2]>,
    /// The [`Edit`](super::Edit)s of each side.
    pub edits: [Vec<u8>; 2],
}

impl Details {
    /// Whether a link joins the two spans, and no link leaves them.
    pub(super) fn are_linked(&self, spans: &[Range<usize>; 2]) -> bool {
        let is_inside =
            |link: &[u16; 2]| [0, 1].map(|side| spans[side].contains(&link[side].into()));
        let ends = || self.links.iter().map(is_inside);
        ends().any(|[source, _]| source) && ends().all(|[source, pivot]| source == pivot)
    }

    /// The details of pair number `row` of an inflated block.
    pub(super) fn read(block: &[u8], row: usize) -> Checked<Self> {
        let (mut block, mut line, mut record) = (Reader(block), 0_u64, Reader::default());
        for _ in 0..=row {
            (line, record) = (line.wrapping_add(unzigzag(block.number()?)), Reader(block.bytes()?));
        }
        let file = record.number()? as usize;
        let key = String::from_utf8(record.bytes()?.to_vec()).map_err(|_| Damaged)?;
        let edits = [record.bytes()?.to_vec(), record.bytes()?.to_vec()];
        let (mut links, [mut source, mut pivot]) = (Vec::new(), [0_u16; 2]);
        while !record.is_empty() {
            let steps = record.number()?;
            let step = if steps % 4 == LONG_STEP { record.number()? } else { steps % 4 };
            source = source.wrapping_add(step as u16);
            pivot = pivot.wrapping_add(unzigzag(steps / 4) as u16);
            links.push([source, pivot]);
        }
        Ok(Self { file, line, key, links, edits })
    }

    /// Appends them to a block whose last pair was on `line_before`. `record` is a buffer.
    pub fn write(&self, line_before: u64, record: &mut Vec<u8>, block: &mut Vec<u8>) {
        record.clear();
        varint::put(record, self.file as u64);
        for bytes in [self.key.as_bytes(), &self.edits[0], &self.edits[1]] {
            varint::put_bytes(record, bytes);
        }
        let mut before = [0; 2];
        for link in &self.links {
            let link = link.map(u64::from);
            let [step, pivot_step] = [0, 1].map(|side| link[side].wrapping_sub(before[side]));
            varint::put(record, 4 * zigzag(pivot_step) + step.min(LONG_STEP));
            if step >= LONG_STEP {
                varint::put(record, step);
            }
            before = link;
        }
        varint::put(block, zigzag(self.line.wrapping_sub(line_before)));
        varint::put_bytes(block, record);
    }
}

pub(super) fn inflate(deflated: &[u8]) -> Checked<Vec<u8>> {
    let mut block = Vec::with_capacity(4 * deflated.len());
    DeflateDecoder::new(deflated).read_to_end(&mut block).map_err(|_| Damaged)?;
    Ok(block)
}

/// Makes a small number of a small difference, whether that is positive or has wrapped.
fn zigzag(difference: u64) -> u64 {
    difference << 1 ^ (difference as i64 >> 63) as u64
}

fn unzigzag(number: u64) -> u64 {
    number >> 1 ^ (number & 1).wrapping_neg()
}
