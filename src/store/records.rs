//! Tables of byte strings, addressed by number.

use super::{Checked, Damaged, Scratch, Section, Sections, Spool};
use crate::Result;

/// A table in three sections: the bytes, their bounds, and where those pass a multiple of 2³².
///
/// Bounds thus take four bytes each, and yet a table may be of any size.
#[derive(Clone)]
pub(crate) struct Records {
    bytes: Section,
    bounds: Section,
    wraps: Vec<u64>,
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

/// Consecutive records on the heap, as one worker makes them.
#[derive(Clone, Default)]
pub(crate) struct RecordBatch {
    /// The open record is appended here.
    pub bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl RecordBatch {
    /// Closes the open record.
    #[inline]
    pub fn end_record(&mut self) {
        self.ends.push(self.bytes.len());
    }

    /// Appends a whole record.
    #[inline]
    pub fn push(&mut self, record: &[u8]) {
        self.bytes.extend_from_slice(record);
        self.end_record();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u8] {
        &self.bytes[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|number| self.get(number))
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

/// Writes [`Records`] within the budget.
pub(crate) struct RecordsSpool {
    bytes: Spool<u8>,
    bounds: Spool<u32>,
    wraps: Vec<u64>,
}

impl RecordsSpool {
    pub fn new(scratch: &Scratch) -> Result<Self> {
        let mut bounds = Spool::new(scratch);
        bounds.push(0)?;
        Ok(Self { bytes: Spool::new(scratch), bounds, wraps: Vec::new() })
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn push(&mut self, record: &[u8]) -> Result<()> {
        self.bytes.extend(record)?;
        self.push_bound(self.bytes.len())
    }

    pub fn append(&mut self, batch: &RecordBatch) -> Result<()> {
        let start = self.bytes.len();
        self.bytes.extend(&batch.bytes)?;
        batch.ends.iter().try_for_each(|end| self.push_bound(start + end))
    }

    pub fn finish(self, sections: &mut Sections, name: &str) -> Result<()> {
        sections.insert(name, self.bytes.finish()?);
        sections.insert(format!("{name}.bounds"), self.bounds.finish()?);
        sections.insert(format!("{name}.wraps"), self.wraps);
        Ok(())
    }

    /// For a table that goes into no index.
    pub fn into_records(self) -> Result<Records> {
        let (bytes, bounds) = (self.bytes.finish()?.into(), self.bounds.finish()?.into());
        Ok(Records { bytes, bounds, wraps: self.wraps })
    }

    #[inline]
    fn push_bound(&mut self, bound: usize) -> Result<()> {
        if bound as u64 >> 32 > self.wraps.len() as u64 {
            self.wraps.push(self.bounds.len() as u64);
        }
        self.bounds.push(bound as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_come_back_by_number() {
        let mut spool = RecordsSpool::new(&Scratch::unlimited()).unwrap();
        let mut batch = RecordBatch::default();
        batch.end_record();
        batch.push(b"two");
        spool.push(b"zero").unwrap();
        spool.append(&batch).unwrap();
        let mut sections = Sections::default();
        spool.finish(&mut sections, "words").unwrap();

        let records = Records::open(&sections, "words").unwrap();
        assert_eq!(records.len(), 3);
        assert_eq!(
            [0, 1, 2, 3].map(|n| records.get(n)),
            [Ok(&b"zero"[..]), Ok(b""), Ok(b"two"), Err(Damaged)]
        );
    }
}
