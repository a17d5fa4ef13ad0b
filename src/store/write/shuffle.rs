//! Regroups records by shard, so that a job of any size can be finished one shard at a time.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Scratch;
use crate::Result;
use crate::parallel::checkpoint;
use crate::store::Array;

/// One thread's records, by shard. Reuse it: sealing keeps the buffers.
pub(crate) struct Buckets {
    shards: Vec<Vec<u8>>,
    scratch: Scratch,
    /// Each thread spills to its own, since writes to one file would wait for each other.
    file: Option<Arc<File>>,
}

impl Buckets {
    /// Its runs stay on the heap while the budget of `scratch` allows.
    pub fn new(shards: usize, scratch: &Scratch) -> Self {
        Self { shards: vec![Vec::new(); shards], scratch: scratch.clone(), file: None }
    }

    /// The buffer to which a record for `shard` is appended.
    #[inline]
    pub fn shard(&mut self, shard: usize) -> &mut Vec<u8> {
        &mut self.shards[shard]
    }

    /// Moves everything gathered so far into a run.
    pub fn seal(&mut self) -> Result<Run> {
        let mut bytes = Vec::with_capacity(self.shards.iter().map(Vec::len).sum());
        let mut bounds = vec![0];
        for bucket in &mut self.shards {
            bytes.extend_from_slice(bucket);
            bounds.push(bytes.len());
            // A shard that was busy once must not keep its room for ever.
            bucket.shrink_to(2 * bucket.len());
            bucket.clear();
        }
        let (bounds, mut lease) = (bounds.into(), self.scratch.lease());
        Ok(if lease.grow(bytes.len()) {
            Run { bounds, bytes: Array::held(bytes, lease), spilled: None }
        } else {
            Run { bounds, bytes: Vec::new().into(), spilled: Some(self.spill(&bytes)?) }
        })
    }

    fn spill(&mut self, bytes: &[u8]) -> Result<(Arc<File>, u64)> {
        let file = self.file.take().map_or_else(|| self.scratch.spill_file().map(Arc::new), Ok)?;
        let file = self.file.insert(file);
        let offset = file.stream_position().and_then(|at| file.write_all(bytes).map(|()| at));
        Ok((Arc::clone(file), offset.map_err(|cause| self.scratch.spill_error(cause))?))
    }
}

/// The records of one task, grouped by shard.
#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    bounds: Array<usize>,
    bytes: Array<u8>,
    /// The file and the offset of a run that has no `bytes` of its own. It can't be saved.
    #[serde(skip)]
    spilled: Option<(Arc<File>, u64)>,
}

/// Runs in the order they were added.
pub(crate) struct Shuffle {
    scratch: Scratch,
    runs: Vec<Run>,
}

impl Shuffle {
    pub fn new(scratch: &Scratch) -> Self {
        Self { scratch: scratch.clone(), runs: Vec::new() }
    }

    /// It never fails, and returns a result so that it can be a sink.
    pub fn push(&mut self, run: Run) -> Result<()> {
        self.runs.push(run);
        Ok(())
    }

    /// Visits the records of `shard` in the order they were added, a run's worth at a time. All
    /// runs must be in by then.
    pub fn visit(&self, shard: usize, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut buffer = Vec::new();
        for run in &self.runs {
            let span = run.bounds[shard]..run.bounds[shard + 1];
            checkpoint()?;
            match &run.spilled {
                _ if span.is_empty() => {}
                None => visit(&run.bytes[span])?,
                Some((file, offset)) => {
                    buffer.resize(span.len(), 0);
                    let read = read_at(file, offset + span.start as u64, &mut buffer);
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
            let scratch = Scratch::new(memory, std::env::temp_dir());
            let (mut shuffle, mut buckets) = (Shuffle::new(&scratch), Buckets::new(3, &scratch));
            for byte in 0..250 {
                buckets.shard(usize::from(byte % 3)).push(byte);
                if byte % 50 == 49 {
                    shuffle.push(buckets.seal().unwrap()).unwrap();
                }
            }
            let mut records = Vec::new();
            shuffle.read(1, &mut records).unwrap();
            assert!(records.into_iter().eq((1..250).step_by(3)));
        }
    }
}
