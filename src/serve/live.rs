//! The index that is at a path now, with what is worth keeping between requests.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use pivot::{Error, Index, Progress, QueryOptions, Result, Searcher, TermGroup, TermOptions};

/// The searchers that are kept for later requests. The least recently used goes first.
const IDLE_SEARCHERS: usize = 32;

/// A searcher's caches only grow, so it is dropped after so many requests.
const MAX_USES: u32 = 10_000;

type OnChange = Box<dyn Fn(Result<&Index, &Error>) + Send + Sync>;

/// Follows a path from one index to the next.
pub(super) struct LiveIndex {
    path: PathBuf,
    state: Mutex<State>,
    on_change: OnChange,
}

struct State {
    served: Arc<Served>,
    /// What was at the path when that was opened.
    opened: Option<Stamp>,
    /// What was last seen there. It differs while the file is missing or broken.
    seen: Option<Stamp>,
}

impl LiveIndex {
    pub fn open(path: &Path, on_change: OnChange) -> Result<Self> {
        let stamp = Stamp::of(path);
        let state = State { served: Served::open(path)?, opened: stamp, seen: stamp };
        Ok(Self { path: path.to_owned(), state: Mutex::new(state), on_change })
    }

    /// Runs `work` on the newest sound index.
    pub fn with<T>(&self, work: impl FnOnce(&Served) -> Result<T>) -> Result<T> {
        let served = self.current()?;
        let result = work(&served);
        served.index.check_unchanged().and(result)
    }

    fn current(&self) -> Result<Arc<Served>> {
        let stamp = Stamp::of(&self.path);
        let mut state = lock(&self.state);
        let is_news = std::mem::replace(&mut state.seen, stamp) != stamp;
        if stamp != state.opened {
            match Served::open(&self.path) {
                Ok(served) => {
                    (self.on_change)(Ok(&served.index));
                    (state.served, state.opened) = (served, stamp);
                }
                Err(error) => {
                    if is_news {
                        (self.on_change)(Err(&error));
                    }
                    // The old index still serves, unless its own bytes were overwritten.
                    state.served.index.check_unchanged().map_err(|_| error)?;
                }
            }
        }
        Ok(Arc::clone(&state.served))
    }
}

/// Tells one file at a path from the next.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    /// A copy may keep the time of its original, but not its number or its time of change.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        path.metadata().ok().map(|file| Self {
            len: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: (file.ino(), file.ctime(), file.ctime_nsec()),
        })
    }
}

/// One open index.
pub(super) struct Served {
    pub index: Index,
    /// Each with the number of its uses.
    searchers: Mutex<Vec<(Searcher, u32)>>,
    last_terms: Mutex<Option<(TermOptions, Arc<[TermGroup]>)>>,
}

impl Served {
    fn open(path: &Path) -> Result<Arc<Self>> {
        let (searchers, last_terms) = Default::default();
        Ok(Arc::new(Self { index: Index::open(path)?, searchers, last_terms }))
    }

    /// Lends `work` a searcher with these options.
    pub fn search<T>(
        &self,
        options: &QueryOptions,
        work: impl FnOnce(&mut Searcher) -> Result<T>,
    ) -> Result<T> {
        let (mut searcher, uses) = match self.take_idle(options) {
            Some(idle) => idle,
            None => (self.index.searcher(options)?, 0),
        };
        let result = work(&mut searcher);
        if uses < MAX_USES {
            let mut idle = lock(&self.searchers);
            idle.push((searcher, uses + 1));
            if idle.len() > IDLE_SEARCHERS {
                idle.remove(0);
            }
        }
        result
    }

    /// As [`Index::terms`], which reads the whole table, unless it was just asked the same.
    pub fn terms(&self, options: TermOptions, progress: &dyn Progress) -> Result<Arc<[TermGroup]>> {
        if let Some((_, groups)) = lock(&self.last_terms).as_ref().filter(|it| it.0 == options) {
            return Ok(Arc::clone(groups));
        }
        let groups = Arc::from(self.index.terms(&options, progress)?);
        *lock(&self.last_terms) = Some((options, Arc::clone(&groups)));
        Ok(groups)
    }

    fn take_idle(&self, options: &QueryOptions) -> Option<(Searcher, u32)> {
        let mut idle = lock(&self.searchers);
        let at = idle.iter().rposition(|(searcher, _)| searcher.options() == options)?;
        Some(idle.remove(at))
    }
}

/// A panic in one request must not fail all later ones.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
