//! A job's memory budget, and the place for what exceeds it.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytesize::{ByteSize, MB};

use crate::{Error, Result};

/// The budget divided by this is the heap that spools and shuffles may hold.
const HELD_PART: usize = 8;

/// Past this, the page cache holds data as fast as the heap does, and can give the memory back.
const MAX_HELD: usize = 512 << 20;

/// What every job needs, whatever its input.
const FIXED_NEED: usize = 64 << 20;

/// The budgets that a refusal suggests are multiples of this many megabytes.
const ADVICE_STEP: usize = 50;

/// Splits a budget between the stage at work and the data that waits for later stages.
#[derive(Clone)]
pub(crate) struct Scratch(Arc<Budget>);

struct Budget {
    folder: PathBuf,
    memory: usize,
    working: usize,
    /// The part of `working` that stays in use until the job ends.
    reserved: AtomicUsize,
    free_to_hold: AtomicUsize,
}

impl Scratch {
    pub fn new(memory: usize, folder: PathBuf) -> Self {
        Self::split(memory, (memory / HELD_PART).min(MAX_HELD), folder)
    }

    /// For jobs without a budget of their own.
    pub fn unlimited() -> Self {
        Self::holding(MAX_HELD)
    }

    /// As [`Self::unlimited`], but data past `held` bytes waits on the disk.
    pub fn holding(held: usize) -> Self {
        Self::split(usize::MAX, held, std::env::temp_dir())
    }

    fn split(memory: usize, held: usize, folder: PathBuf) -> Self {
        let (working, reserved, free_to_hold) = (memory - held, 0.into(), held.into());
        Self(Arc::new(Budget { folder, memory, working, reserved, free_to_hold }))
    }

    /// The bytes that a stage may use on all its threads together, spools and shuffles aside.
    pub fn working_memory(&self) -> usize {
        self.0.working.saturating_sub(self.0.reserved.load(Relaxed))
    }

    /// The most that [`Self::require`] grants.
    pub fn available(&self) -> usize {
        self.working_memory().saturating_sub(FIXED_NEED)
    }

    /// Takes `bytes` out of the working memory until the job ends. A second call replaces the first.
    pub fn reserve(&self, bytes: usize) {
        self.0.reserved.store(bytes, Relaxed);
    }

    /// Refuses to go on if a stage needs more `bytes` than the budget has.
    pub fn require(&self, bytes: usize) -> Result<()> {
        if bytes <= self.available() { Ok(()) } else { Err(self.refusal(bytes)) }
    }

    /// Names a budget that has room for a stage of so many `bytes`.
    pub fn refusal(&self, bytes: usize) -> Error {
        let need = FIXED_NEED + self.0.reserved.load(Relaxed) + bytes;
        // A larger budget feeds more threads, and each adds a little to the need.
        let working = need + need / 32;
        let enough = working + working.div_ceil(HELD_PART - 1).min(MAX_HELD);
        Error::Memory(format!(
            "{} of memory is too little for this build; it needs `memory: {}M` or more",
            ByteSize(self.0.memory as u64).display().si(),
            enough.div_ceil(MB as usize).next_multiple_of(ADVICE_STEP),
        ))
    }

    /// Fails if nothing could be spilled.
    pub fn check_folder(&self) -> Result<()> {
        self.spill_file().map(drop)
    }

    pub(super) fn lease(&self) -> Lease {
        Lease { budget: Arc::clone(&self.0), bytes: 0 }
    }

    /// A file without a name, so that nothing is left however the process ends.
    pub(super) fn spill_file(&self) -> Result<File> {
        tempfile::tempfile_in(&self.0.folder).map_err(|cause| self.spill_error(cause))
    }

    pub(super) fn spill_error(&self, cause: io::Error) -> Error {
        Error::io("keep temporary data (see `temp_dir`) in", &self.0.folder)(cause)
    }
}

/// The right to hold some bytes on the heap. Dropping it gives them back.
pub(super) struct Lease {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Lease {
    /// Takes `more` bytes, if the budget has them.
    pub fn grow(&mut self, more: usize) -> bool {
        let take = |free: usize| free.checked_sub(more);
        let granted = self.budget.free_to_hold.fetch_update(Relaxed, Relaxed, take).is_ok();
        if granted {
            self.bytes += more;
        }
        granted
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.free_to_hold.fetch_add(self.bytes, Relaxed);
    }
}
