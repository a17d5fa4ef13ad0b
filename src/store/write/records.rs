//! Writes a table of byte strings.

use super::{Scratch, Spool};
use crate::Result;
use crate::store::{Records, Rows, Sections};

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

    pub fn append(&mut self, batch: &Rows<u8>) -> Result<()> {
        let start = self.bytes.len();
        self.bytes.extend(&batch.items)?;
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
    use crate::store::Damaged;

    #[test]
    fn records_come_back_by_number() {
        let mut spool = RecordsSpool::new(&Scratch::unlimited()).unwrap();
        let mut batch = Rows::default();
        batch.end_row();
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
