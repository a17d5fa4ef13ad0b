//! Writes a table of byte strings.

use std::ops::Deref;

use super::{Scratch, Spool};
use crate::Result;
use crate::store::Sections;
use crate::store::bits::{BitWriter, width_of};
use crate::store::ragged::RaggedIn;
use crate::store::records::GROUP_LEN;

/// Writes [`Records`](crate::store::Records) within the budget.
pub(crate) struct RecordsSpool {
    bytes: Spool<u8>,
    groups: Vec<u64>,
    /// The offset of each record of the open group.
    starts: Vec<usize>,
}

impl RecordsSpool {
    pub fn new(scratch: &Scratch) -> Self {
        Self { bytes: Spool::new(scratch), groups: Vec::new(), starts: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.groups.len() * GROUP_LEN + self.starts.len()
    }

    #[inline]
    pub fn push(&mut self, record: &[u8]) -> Result<()> {
        self.starts.push(self.bytes.len());
        self.bytes.extend(record)?;
        if self.starts.len() == GROUP_LEN { self.end_group() } else { Ok(()) }
    }

    /// Pushes each of the `records`, with one copy for each group.
    pub fn append(
        &mut self,
        records: &RaggedIn<impl Deref<Target = [u8]>, impl Deref<Target = [usize]>>,
    ) -> Result<()> {
        let mut copied = 0;
        for span in (0..records.len()).map(|record| records.span(record)) {
            self.starts.push(self.bytes.len() + span.start - copied);
            if self.starts.len() == GROUP_LEN {
                self.bytes.extend(&records.items[copied..span.end])?;
                self.end_group()?;
                copied = span.end;
            }
        }
        self.bytes.extend(&records.items[copied..])
    }

    pub fn finish(mut self, sections: &mut Sections, name: &str) -> Result<()> {
        let len = self.len() as u64;
        self.end_group()?;
        self.groups.insert(0, len);
        sections.insert(name, self.bytes.finish()?);
        sections.insert(format!("{name}.offsets"), self.groups);
        Ok(())
    }

    fn end_group(&mut self) -> Result<()> {
        let (end, mut bounds) = (self.bytes.len(), BitWriter::default());
        let width = width_of(self.starts.first().map_or(0, |start| end - start) as u64);
        bounds.bytes.reserve(4 * GROUP_LEN);
        self.starts.drain(..).chain([end]).for_each(|it| bounds.put((end - it) as u64, width));
        self.groups.push((end as u64) << 8 | u64::from(width));
        self.bytes.extend(&bounds.finish())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Damaged, Records, Rows};

    #[test]
    fn records_come_back_by_number() {
        let mut random = fastrand::Rng::with_seed(1);
        for (count, max_len) in [(0, 0), (1, 5), (64, 0), (128, 3), (500, 40), (70, 70_000)] {
            let all: Vec<_> =
                (0..count).map(|_| vec![random.u8(..); random.usize(..=max_len)]).collect();
            let mut spool = RecordsSpool::new(&Scratch::unlimited());
            for part in all.chunks(random.usize(1..200)) {
                let mut rows = Rows::<u8>::default();
                part[1..].iter().for_each(|record| rows.push(record));
                spool.push(&part[0]).and_then(|()| spool.append(&rows)).unwrap();
            }
            let mut sections = Sections::default();
            spool.finish(&mut sections, "table").unwrap();
            let records = Records::open(&sections, "table").unwrap();
            assert!((0..records.len()).map(|at| records.get(at).unwrap()).eq(&all));
            assert_eq!(records.get(count), Err(Damaged));
        }
    }
}
