//! How much memory a build may use, and whether that can be enough.

use std::path::Path;

use bytesize::ByteSize;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::corpus::{Corpus, Found};
use crate::store::Scratch;
use crate::{Error, Result, align};

const MIB: usize = 1 << 20;

/// What every build needs, whatever its corpus.
const FIXED_NEED: usize = 64 * MIB;

/// What each thread needs for its shard, its buckets and its results that wait.
const NEED_PER_THREAD: usize = 96 * MIB;

/// A build's memory.
pub(super) struct Budget {
    bytes: usize,
    pub scratch: Scratch,
}

impl Budget {
    pub fn new(memory: Option<u64>, temp_dir: &Path) -> Result<Self> {
        let bytes = usize::try_from(memory.unwrap_or_else(default_memory)).unwrap_or(usize::MAX);
        let budget = Self { bytes, scratch: Scratch::new(bytes, temp_dir.to_owned()) };
        budget.scratch.check_folder()?;
        Ok(budget)
    }

    /// Refuses at once a budget that no corpus fits. The remedy is judged from the files' sizes.
    pub fn require_minimum(&self, found: &Found) -> Result<()> {
        self.require(0).or_else(|_| self.require(guess_need(found)))
    }

    /// Refuses to go on if the dearest stage needs more than the budget has.
    pub fn require(&self, stage_need: usize) -> Result<()> {
        let need = FIXED_NEED + stage_need.max(NEED_PER_THREAD);
        if need <= self.scratch.working_memory() {
            return Ok(());
        }
        Err(Error::Request(format!(
            "{} of memory is too little for this build; it works with --memory {}M or more",
            ByteSize(self.bytes as u64).display().si(),
            Scratch::memory_for(need).div_ceil(50_000_000) * 50,
        )))
    }

    /// As many threads as the current pool has, or as the budget can feed.
    pub fn threads(&self) -> Result<ThreadPool> {
        let affordable = self.scratch.working_memory().saturating_sub(FIXED_NEED) / NEED_PER_THREAD;
        let threads = rayon::current_num_threads().min(affordable).max(1);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|cause| Error::Request(format!("cannot start {threads} threads: {cause}")))
    }
}

/// What aligning needs, erring on the high side, before a word has been read.
fn guess_need(found: &Found) -> usize {
    const SAMPLE_WORDS: u64 = 20_000;
    let words_in = |file: &Path| {
        let is_packed = file.extension().is_some_and(|it| {
            ["gz", "tgz", "xz", "zst", "bz2", "zip"].iter().any(|packed| it == *packed)
        });
        file.metadata().map_or(0, |about| about.len()) / if is_packed { 1 } else { 5 }
    };
    let words =
        SAMPLE_WORDS + found.corpora.iter().flat_map(Corpus::files).map(words_in).sum::<u64>();
    align::memory_needed(words as usize, [50 * words.isqrt() as usize; 2])
}

/// Half of what the machine or the container has. The rest is for the page cache and for others.
fn default_memory() -> u64 {
    const IF_UNKNOWN: u64 = 4 << 30;
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    System::new_with_specifics(ram).map_or(IF_UNKNOWN, |system| {
        let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
        system.total_memory().min(container) / 2
    })
}
