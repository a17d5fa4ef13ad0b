//! The numbers in the graph's records.
//!
//! Most counts are 1, and most lists are short, so these codes count in bits and not in bytes.
//! Format version 1 has the same fields in the same order, as varints.

use std::hint::select_unpredictable;

use super::EdgeWeight;
use crate::store::bits::{BitReader, MAX_WIDTH, lowest};
use crate::store::varint::Reader;
use crate::store::{Checked, Damaged, Records};

/// A step is stored as this much more, so that no edge fits in the padding of a last byte.
pub(super) const STEP_BIAS: u64 = 4;
pub(super) const STEP_PREFIX_WIDTH: u32 = 5;
pub(super) const QUALITY_WIDTH: u32 = 4;

/// The commonest weight, a count of 1 and a quality of 0, takes one bit. These six bits would be
/// its long form, and say instead that a quality and an `f32` follow.
pub(super) const ESCAPE: u64 = 0b100001;

/// The most digits of a gamma code that is read at once.
pub(super) const MAX_DIGITS: u32 = (MAX_WIDTH - 1) / 2;

/// Takes values off the front of a record.
#[derive(Clone, Copy, Default)]
pub(super) struct Fields<'a> {
    bits: BitReader<'a>,
    end: usize,
    is_version_1: bool,
}

impl<'a> Fields<'a> {
    /// Of a record that has just been written.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bits: BitReader { bytes, position: 0 }, end: 8 * bytes.len(), is_version_1: false }
    }

    #[inline(always)]
    pub fn of(table: &'a Records, number: u32) -> Checked<Self> {
        let (bits, end) = table.bits(number as usize)?;
        Ok(Self { bits, end, is_version_1: table.is_version_1() })
    }

    /// Lets `read` take whole bytes, from the next one on.
    #[inline(always)]
    pub fn bytes<T>(&mut self, read: impl FnOnce(&mut Reader<'a>) -> Checked<T>) -> Checked<T> {
        let rest = self.bits.bytes.get(self.bits.position.div_ceil(8)..self.end / 8);
        let mut rest = Reader(rest.ok_or(Damaged)?);
        let value = read(&mut rest)?;
        self.bits.position = self.end - 8 * rest.0.len();
        Ok(value)
    }

    /// Takes a string that holds fields of its own.
    #[inline]
    pub fn nested(&mut self) -> Checked<Self> {
        let len = self.bytes(Reader::bytes)?.len();
        let mut nested = Self { end: self.bits.position, ..*self };
        nested.bits.position -= 8 * len;
        Ok(nested)
    }

    /// Moves on by the offset that a skip holds.
    #[inline]
    pub fn skip(&mut self, offset: u32) {
        self.bits.position += offset as usize * if self.is_version_1 { 8 } else { 1 };
    }

    #[inline(always)]
    pub fn number(&mut self) -> Checked<u64> {
        if self.is_version_1 {
            return self.bytes(Reader::number);
        }
        let (value, width) = gamma(self.bits.peek());
        self.bits.position += width as usize;
        Ok(value - 1)
    }

    /// A count that has no quality, such as a total.
    #[inline(always)]
    pub fn count(&mut self) -> Checked<f32> {
        if self.is_version_1 {
            return Ok(self.bytes(EdgeWeight::read)?.count);
        }
        Ok(match self.number()? {
            0 => self.float(),
            whole => whole as u32 as f32,
        })
    }

    /// The step to the next edge's target, and its weight. `None` at the end.
    #[inline(always)]
    pub fn edge(&mut self) -> Option<(u32, EdgeWeight)> {
        if self.bits.position + 8 > self.end {
            return None;
        }
        if self.is_version_1 {
            return self.bytes(|it| Ok((it.number()? as u32, EdgeWeight::read(it)?))).ok();
        }
        let bits = self.bits.peek();
        let step_width = lowest(bits, STEP_PREFIX_WIDTH) as u32 + STEP_BIAS.ilog2();
        let step = (1 << step_width | lowest(bits >> STEP_PREFIX_WIDTH, step_width)) - STEP_BIAS;

        // Whether a weight is the commonest can't be predicted, so nothing branches on that.
        let bits = bits >> (STEP_PREFIX_WIDTH + step_width);
        let is_long = bits & 1 == 1;
        let long = select_unpredictable(is_long, bits >> 1, 1 << QUALITY_WIDTH);
        let (count, count_width) = gamma(long >> QUALITY_WIDTH);
        let long_width = select_unpredictable(is_long, QUALITY_WIDTH + count_width, 0);
        self.bits.position += (STEP_PREFIX_WIDTH + step_width + 1 + long_width) as usize;

        let (mut count, mut quality) = (count as u32 as f32, lowest(long, QUALITY_WIDTH));
        if lowest(bits, QUALITY_WIDTH + 2) == ESCAPE {
            (quality, count) = (self.bits.take(QUALITY_WIDTH), self.float());
        }
        Some((step as u32, EdgeWeight { count, quality: quality as u8 }))
    }

    #[inline(always)]
    fn float(&mut self) -> f32 {
        f32::from_bits(self.bits.take(u32::BITS) as u32)
    }
}

/// Elias' gamma code at the start of `bits`, and its width: n zeros, a one, and n more digits.
#[inline(always)]
fn gamma(bits: u64) -> (u64, u32) {
    let digits = (bits | 1 << MAX_DIGITS).trailing_zeros();
    (1 << digits | lowest(bits >> (digits + 1), digits), 2 * digits + 1)
}
