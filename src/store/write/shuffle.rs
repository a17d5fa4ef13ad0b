//! Regroups records by shard, so that a job of any size can be finished one shard at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use super::Scratch;
use super::scratch::Lease;
use crate::Result;
use crate::parallel::lock;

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
        Run { bounds, storage: Storage::Heap(bytes) }
    }
}

/// The records of one task, grouped by shard.
pub(crate) struct Run {
    bounds: Vec<usize>,
    storage: Storage,
}

enum Storage {
    Heap(Vec<u8>),
    Disk { offset: u64 },
}

/// Runs in the order they were added, on the heap while the budget allows.
pub(crate) struct Shuffle {
    scratch: Scratch,
    lease: Lease,
    runs: Vec<Run>,
    file: Mutex<File>,
}

impl Shuffle {
    pub fn new(scratch: &Scratch) -> Result<Self> {
        let file = Mutex::new(scratch.spill_file()?);
        Ok(Self { scratch: scratch.clone(), lease: scratch.lease(), runs: Vec::new(), file })
    }

    pub fn push(&mut self, mut run: Run) -> Result<()> {
        if let Storage::Heap(bytes) = &run.storage
            && !self.lease.grow(bytes.len())
        {
            let offset = self.spill(bytes).map_err(|cause| self.scratch.spill_error(cause))?;
            run.storage = Storage::Disk { offset };
        }
        self.runs.push(run);
        Ok(())
    }

    /// Visits the records of `shard` in the order they were added, a run's worth at a time.
    pub fn visit(&self, shard: usize, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut buffer = Vec::new();
        for run in &self.runs {
            let span = run.bounds[shard]..run.bounds[shard + 1];
            match run.storage {
                _ if span.is_empty() => {}
                Storage::Heap(ref bytes) => visit(&bytes[span])?,
                Storage::Disk { offset } => {
                    buffer.resize(span.len(), 0);
                    let read = self.unspill(offset + span.start as u64, &mut buffer);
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

    fn spill(&self, bytes: &[u8]) -> io::Result<u64> {
        let mut file = lock(&self.file);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(offset)
    }

    fn unspill(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(bytes)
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
