//! Runs long work without the GIL, while the calling thread reports progress and sees to Ctrl-C.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pivot::{Error, Progress, Stage};
use pyo3::prelude::*;

use crate::convert::exception;

const POLL: Duration = Duration::from_millis(100);

/// How to run a job: Python's tuple of a number of threads, 0 for all, and a callback for progress.
#[derive(FromPyObject)]
pub struct Job(usize, Option<Py<PyAny>>);

/// The stages that the callback has not seen end, each with its steps so far and in all.
type Stages = Vec<(String, u64, Option<u64>)>;

#[derive(Default)]
struct Watcher {
    stages: Mutex<Stages>,
    is_cancelled: AtomicBool,
}

impl Job {
    /// If a signal handler or the callback raises, this cancels `work` and raises the same.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&dyn Progress) -> pivot::Result<T> + Send,
    ) -> PyResult<T> {
        let &Self(threads, ref callback) = self;
        // The threads of rayon's global pool would not survive a `fork`.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool
            .map_err(|cause| exception(Error::Limit(format!("cannot start threads: {cause}"))))?;
        let (watcher, (sender, receiver)) = (&Watcher::default(), mpsc::channel());
        let wait = move || loop {
            let outcome = receiver.recv_timeout(POLL);
            Python::attach(|py| {
                py.check_signals().and_then(|()| watcher.report(py, callback.as_ref()))
            })
            .inspect_err(|_| watcher.is_cancelled.store(true, Relaxed))?;
            if !matches!(outcome, Err(RecvTimeoutError::Timeout)) {
                return PyResult::Ok(outcome.ok());
            }
        };
        let outcome = py.detach(move || {
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(work(watcher))));
                wait()
            })
        })?;
        outcome.expect("the scope passes a panic on").map_err(exception)
    }
}

impl Watcher {
    fn stages(&self) -> MutexGuard<'_, Stages> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, py: Python, callback: Option<&Py<PyAny>>) -> PyResult<()> {
        let Some(callback) = callback else { return Ok(()) };
        let mut stages = self.stages();
        let current = Vec::from_iter(stages.last().cloned());
        let unreported = std::mem::replace(&mut *stages, current);
        drop(stages);
        unreported.into_iter().try_for_each(|stage| callback.call1(py, stage).map(drop))
    }
}

impl Progress for Watcher {
    fn stage(&self, stage: Stage, steps: Option<u64>) {
        self.stages().push((stage.to_string(), 0, steps));
    }

    fn advance(&self, steps: u64) {
        if let Some((_, done, _)) = self.stages().last_mut() {
            *done += steps;
        }
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}
