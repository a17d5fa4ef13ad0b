//! Tables of byte strings, addressed by number.
//!
//! Records lie end to end in groups. After each group come its *bounds*: how far back each record
//! starts and ends, in as few bits as that group needs.

use std::ops::Range;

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
    /// `u64`s: the number of records, then for each group 256 × its bounds' offset + their width.
    Grouped(Section),
    /// Format version 1 has the low 32 bits of each offset, and says where the high bits rise.
    Flat { offsets: Section, wraps: Vec<u64> },
}

impl Records {
    pub fn open(sections: &Sections, name: &str) -> Checked<Self> {
        let part = |suffix| sections.get(&format!("{name}.{suffix}"));
        let (bounds, len) = if let Ok(groups) = part("groups") {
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

    /// Touches some records ahead of their use. With nothing else to wait for, the processor
    /// fetches them all at once.
    #[inline]
    pub fn warm(&self, numbers: impl Iterator<Item = usize>) {
        let first_bytes = numbers.filter_map(|number| self.get(number).ok()?.first());
        std::hint::black_box(first_bytes.fold(0, |sum, byte| sum ^ byte));
    }

    #[inline(always)]
    fn span(&self, number: usize) -> Checked<Range<usize>> {
        match &self.bounds {
            _ if number >= self.len => Err(Damaged),
            Bounds::Grouped(groups) => {
                let group: u64 = groups.item(1 + number / GROUP_LEN)?;
                let (offset, width) = ((group >> 8) as usize, group as usize % 64);
                let first_bit = 8 * offset + number % GROUP_LEN * width;
                let mut bits = self.bytes.bits(first_bit..first_bit + 2 * width)?;
                let mut bound = || offset.wrapping_sub(bits.take(width as u32) as usize);
                Ok(bound()..bound())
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
