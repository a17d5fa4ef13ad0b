//! Tables of byte strings, addressed by number.

use super::{Checked, Damaged, Section, Sections};

/// A table in three sections: the bytes, their bounds, and where those pass a multiple of 2³².
///
/// Bounds thus take four bytes each, and yet a table may be of any size.
#[derive(Clone)]
pub(crate) struct Records {
    pub(super) bytes: Section,
    pub(super) bounds: Section,
    pub(super) wraps: Vec<u64>,
}

impl Records {
    pub fn open(sections: &Sections, name: &str) -> Checked<Self> {
        Ok(Self {
            bytes: sections.get(name)?,
            bounds: sections.get(&format!("{name}.bounds"))?,
            wraps: sections.get(&format!("{name}.wraps"))?.all()?.to_vec(),
        })
    }

    pub fn len(&self) -> usize {
        self.bounds.count::<u32>().saturating_sub(1)
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Checked<&[u8]> {
        let &[start, end] = self.bounds.slice::<u32>(number..number.saturating_add(2))? else {
            return Err(Damaged);
        };
        let high = self.wraps.partition_point(|&bound| bound <= number as u64) as u64;
        let offset = (high << 32 | u64::from(start)) as usize;
        self.bytes.bytes(offset..offset + end.wrapping_sub(start) as usize)
    }

    /// Touches some records ahead of their use. With nothing else to wait for, the processor
    /// fetches them all at once.
    #[inline]
    pub fn warm(&self, numbers: impl Iterator<Item = usize>) {
        let first_bytes = numbers.filter_map(|number| self.get(number).ok()?.first());
        std::hint::black_box(first_bytes.fold(0, |sum, byte| sum ^ byte));
    }
}
