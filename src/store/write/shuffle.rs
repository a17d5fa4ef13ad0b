//! Regroups records by shard, so that a job of any size can be finished one shard at a time.

use std::fs::File;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Scratch;
use super::scratch::Lease;
use crate::Result;
use crate::parallel::checkpoint;
use crate::store::Array;

/// One worker's records, by shard. Reuse it: sealing keeps the buffers.
pub(crate) struct Buckets(Vec<Vec<u8>>);

impl Buckets {
    pub fn new(shards: usize) -> Self {
        Self(vec![Vec::new(); shards])
    }

    /// The buffer to which a record for `shard` is appended.
    #[inline]
    pub fn shard(&mut self, shard: usize) -> &mut Vec<u8> {
        &mut self.0[shard]
    }

    /// Moves everything gathered so far into a run.
    pub fn seal(&mut self) -> Run {
        let mut bytes = Vec::with_capacity(self.0.iter().map(Vec::len).sum());
        let mut bounds = vec![0];
        for bucket in &mut self.0 {
            bytes.extend_from_slice(bucket);
            bounds.push(bytes.len());
            // A shard that was busy once must not keep its room for ever.
            bucket.shrink_to(2 * bucket.len());
            bucket.clear();
        }
        Run { bounds: bounds.into(), bytes: bytes.into(), is_on_heap: true }
    }
}

/// The records of one task, grouped by shard.
#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    bounds: Array<usize>,
    bytes: Array<u8>,
    /// One that comes from a snapshot is mapped, and takes nothing from the budget.
    #[serde(skip)]
    is_on_heap: bool,
}

/// Runs in the order they were added, on the heap while the budget allows.
pub(crate) struct Shuffle {
    scratch: Scratch,
    lease: Lease,
    /// A run that was spilled has no bytes of its own, but an offset in the file.
    runs: Vec<(Run, Option<u64>)>,
    file: File,
    file_len: u64,
}

impl Shuffle {
    pub fn new(scratch: &Scratch) -> Result<Self> {
        let (lease, file) = (scratch.lease(), scratch.spill_file()?);
        Ok(Self { scratch: scratch.clone(), lease, runs: Vec::new(), file, file_len: 0 })
    }

    pub fn push(&mut self, mut run: Run) -> Result<()> {
        let mut offset = None;
        if run.is_on_heap && !self.lease.grow(run.bytes.len()) {
            self.file.write_all(&run.bytes).map_err(|cause| self.scratch.spill_error(cause))?;
            offset = Some(self.file_len);
            self.file_len += run.bytes.len() as u64;
            run.bytes = Vec::new().into();
        }
        self.runs.push((run, offset));
        Ok(())
    }

    /// Visits the records of `shard` in the order they were added, a run's worth at a time. All
    /// runs must be in by then.
    pub fn visit(&self, shard: usize, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut buffer = Vec::new();
        for (run, offset) in &self.runs {
            let span = run.bounds[shard]..run.bounds[shard + 1];
            checkpoint()?;
            match offset {
                _ if span.is_empty() => {}
                None => visit(&run.bytes[span])?,
                Some(offset) => {
                    buffer.resize(span.len(), 0);
                    let read = read_at(&self.file, offset + span.start as u64, &mut buffer);
                    read.map_err(|cause| self.scratch.spill_error(cause))?;
                    visit(&buffer)?;
                }
            }
        }
        Ok(())
    }

    /// Replaces the contents of `records` with all those of `shard`.
    pub fn read(&self, shard: usize, records: &mut Vec<u8>) -> Result<()> {
        records.clear();
        self.visit(shard, |run| {
            records.extend_from_slice(run);
            Ok(())
        })
    }
}

/// Fills `bytes` without a lock, so that all threads can read at once.
#[cfg(unix)]
fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    match std::os::windows::fs::FileExt::seek_read(file, bytes, offset)? {
        len if len == bytes.len() => Ok(()),
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        len => read_at(file, offset + len as u64, &mut bytes[len..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_keeps_its_order_on_heap_and_disk() {
        for memory in [0, 800, usize::MAX] {
            let mut shuffle = Shuffle::new(&Scratch::new(memory, std::env::temp_dir())).unwrap();
            let mut buckets = Buckets::new(3);
            for byte in 0..250 {
                buckets.shard(usize::from(byte % 3)).push(byte);
                if byte % 50 == 49 {
                    shuffle.push(buckets.seal()).unwrap();
                }
            }
            let mut records = Vec::new();
            shuffle.read(1, &mut records).unwrap();
            assert!(records.into_iter().eq((1..250).step_by(3)));
        }
    }
}
