//! Tables of byte strings, addressed by number.
//!
//! Records lie end to end in groups. After each group come its *bounds*: how far back each record
//! starts and ends, in as few bits as that group needs.

use std::ops::Range;

use super::bits::BitReader;
use super::{Checked, Damaged, Section, Sections};

/// The records in a group.
pub(super) const GROUP_LEN: usize = 64;

#[derive(Clone)]
pub(crate) struct Records {
    bytes: Section,
    bounds: Bounds,
    len: usize,
}

#[derive(Clone)]
enum Bounds {
    /// `u64`s: the number of records, then each [`Group`].
    Grouped(Section),
    /// Format version 1 has the low 32 bits of each offset, and says where the high bits rise.
    Flat { offsets: Section, wraps: Vec<u64> },
}

/// 256 × the offset of a group's bounds + their width.
#[derive(Clone, Copy)]
struct Group(u64);

impl Group {
    #[inline(always)]
    fn offset_and_width(self) -> (usize, usize) {
        ((self.0 >> 8) as usize, self.0 as usize % 64)
    }

    /// The bits that hold the start and the end of a record.
    #[inline(always)]
    fn bounds_of(self, number: usize) -> Range<usize> {
        let (offset, width) = self.offset_and_width();
        let first = 8 * offset + number % GROUP_LEN * width;
        first..first + 2 * width
    }

    #[inline(always)]
    fn take_bound(self, bits: &mut BitReader) -> usize {
        let (offset, width) = self.offset_and_width();
        offset.wrapping_sub(bits.take(width as u32) as usize)
    }
}

impl Records {
    pub fn open(sections: &Sections, name: &str) -> Checked<Self> {
        let part = |suffix| sections.get(&format!("{name}.{suffix}"));
        let (bounds, len) = if let Ok(groups) = part("offsets") {
            let len = groups.item::<u64>(0)? as usize;
            if groups.count::<u64>() != len / GROUP_LEN + 2 {
                return Err(Damaged);
            }
            (Bounds::Grouped(groups), len)
        } else {
            let (offsets, wraps) = (part("bounds")?, part("wraps")?.all()?.to_vec());
            let len = offsets.count::<u32>().saturating_sub(1);
            (Bounds::Flat { offsets, wraps }, len)
        };
        Ok(Self { bytes: sections.get(name)?, bounds, len })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Checked<&[u8]> {
        self.bytes.bytes(self.span(number)?)
    }

    /// A reader at the start of a record, and the position of its end.
    #[inline(always)]
    pub fn bits(&self, number: usize) -> Checked<(BitReader<'_>, usize)> {
        let Range { start, end } = self.span(number)?;
        let end = end.wrapping_mul(8);
        Ok((self.bytes.bits(start.wrapping_mul(8)..end)?, end))
    }

    /// Whether the table is as format version 1 wrote it.
    #[inline]
    pub fn is_version_1(&self) -> bool {
        matches!(self.bounds, Bounds::Flat { .. })
    }

    /// Brings records that are about to be read into the processor's cache. The loop is short and
    /// checks nothing, so that many of its loads wait for memory at once.
    #[inline]
    pub fn warm(&self, numbers: impl Iterator<Item = usize>) {
        let Bounds::Grouped(groups) = &self.bounds else {
            return touch(numbers.filter_map(|number| self.get(number).ok()?.first()));
        };
        let (bytes, groups) = (self.bytes.unchecked(), groups.unchecked().as_chunks().0);
        let first_byte = |number: usize| {
            let group = Group(u64::from_le_bytes(*groups.get(1 + number / GROUP_LEN)?));
            let mut bits = BitReader { bytes, position: group.bounds_of(number).start };
            bytes.get(group.take_bound(&mut bits))
        };
        touch(numbers.filter_map(first_byte));
    }

    #[inline(always)]
    fn span(&self, number: usize) -> Checked<Range<usize>> {
        match &self.bounds {
            _ if number >= self.len => Err(Damaged),
            Bounds::Grouped(groups) => {
                let group = Group(groups.item(1 + number / GROUP_LEN)?);
                let mut bits = self.bytes.bits(group.bounds_of(number))?;
                Ok(group.take_bound(&mut bits)..group.take_bound(&mut bits))
            }
            Bounds::Flat { offsets, wraps } => {
                let (start, end) = (offsets.item::<u32>(number)?, offsets.item::<u32>(number + 1)?);
                let high = wraps.partition_point(|&wrap| wrap <= number as u64) as u64;
                let offset = (high << 32 | u64::from(start)) as usize;
                Ok(offset..offset + end.wrapping_sub(start) as usize)
            }
        }
    }
}

#[inline]
fn touch<'a>(bytes: impl Iterator<Item = &'a u8>) {
    std::hint::black_box(bytes.fold(0, |sum, byte| sum ^ byte));
}
