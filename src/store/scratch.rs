//! A job's memory budget, and the place for what exceeds it.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Error, Result};

/// One part in so many of a budget is for data that waits.
const HELD_PART: usize = 8;

/// Past this, the page cache holds data as fast as the heap does, and can give the memory back.
const MOST_HELD: usize = 512 << 20;

/// Splits a budget between the stage at work and the data that waits for later stages.
#[derive(Clone)]
pub(crate) struct Scratch(Arc<Budget>);

struct Budget {
    folder: PathBuf,
    working: usize,
    free_to_hold: AtomicUsize,
}

impl Scratch {
    pub fn new(memory: usize, folder: PathBuf) -> Self {
        let held = (memory / HELD_PART).min(MOST_HELD);
        Self(Arc::new(Budget { folder, working: memory - held, free_to_hold: held.into() }))
    }

    /// For jobs without a budget of their own.
    pub fn unlimited() -> Self {
        Self::new(usize::MAX, std::env::temp_dir())
    }

    /// The bytes that a stage may use on all its threads together, spools and shuffles aside.
    pub fn working_memory(&self) -> usize {
        self.0.working
    }

    /// The least budget that has this much working memory.
    pub fn memory_for(working: usize) -> usize {
        working + working.div_ceil(HELD_PART - 1).min(MOST_HELD)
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
        Error::io("keep temporary data (see --temp-dir) in", &self.0.folder)(cause)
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
