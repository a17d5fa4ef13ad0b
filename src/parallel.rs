//! How threads share a job. Results arrive in order, so that output never depends on the thread
//! count, and all threads stop soon after the job is cancelled.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use crate::{Error, Progress, Result};

/// The sentences that a thread takes at a time.
pub(crate) const ROWS_PER_TASK: usize = 4096;

/// Results that may wait for an earlier one, per thread.
const BACKLOG: usize = 2;

/// How often the caller of a job is asked whether to stop it.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

thread_local! {
    /// Whether the job that this thread works for is cancelled.
    static IS_CANCELLED: RefCell<Arc<AtomicBool>> = RefCell::default();
}

/// Runs `job` on as many threads as the current rayon pool has, while this thread watches
/// `progress`. Once that cancels, long calls in `job` end with [`Error::Cancelled`].
///
/// It is the way to stop those that take no `progress`, such as [`crate::Index::query_many`].
pub fn cancellable<T: Send>(
    progress: &dyn Progress,
    job: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let (threads, is_cancelled) = (rayon::current_num_threads(), Arc::<AtomicBool>::default());
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let runner = scope.spawn(|| {
            let _running = running;
            IS_CANCELLED.set(is_cancelled.clone());
            with_threads(threads, job)
        });
        while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            is_cancelled.fetch_or(progress.is_cancelled(), Relaxed);
        }
        let outcome = runner.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        // A reader or a writer can pass the cancellation on only as an error of its own kind.
        outcome.map_err(|error| if is_cancelled.load(Relaxed) { Error::Cancelled } else { error })
    })
}

/// Runs a part of the current job in a rayon pool of its own.
pub(crate) fn with_threads<T: Send>(
    threads: usize,
    part: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let is_cancelled = IS_CANCELLED.with_borrow(Arc::clone);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .start_handler(move |_| IS_CANCELLED.set(is_cancelled.clone()))
        .build()
        .map_err(|cause| Error::Limit(format!("cannot start {threads} threads: {cause}")))?;
    pool.install(part)
}

/// Fails if the current [`cancellable`] job is cancelled. [`map_in_order`] calls this before each
/// task, and so must any other loop that can take seconds.
pub(crate) fn checkpoint() -> Result<()> {
    if IS_CANCELLED.with_borrow(|it| it.load(Relaxed)) { Err(Error::Cancelled) } else { Ok(()) }
}

/// Maps `tasks` through `work` on as many threads as the current rayon pool has, and hands the
/// results to `sink` in the order of the tasks. Each thread has its own state from `init`.
///
/// Tasks are drawn as they are needed and only a few results wait at a time, so memory is bounded.
/// The error returned is that of the earliest task that failed.
pub(crate) fn map_in_order<T, U: Send, S>(
    tasks: impl Iterator<Item = T> + Send,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> Result<U> + Sync,
    sink: impl FnMut(U) -> Result<()> + Send,
) -> Result<()> {
    try_map_in_order(tasks, || Ok(init()), work, sink)
}

/// As [`map_in_order`], for an `init` that can fail. `init` first runs on the calling thread,
/// before any task is taken. So its error is returned even if there are no tasks.
pub(crate) fn try_map_in_order<T, U: Send, S>(
    tasks: impl Iterator<Item = T> + Send,
    init: impl Fn() -> Result<S> + Sync,
    work: impl Fn(&mut S, T) -> Result<U> + Sync,
    sink: impl FnMut(U) -> Result<()> + Send,
) -> Result<()> {
    let own_state = init()?;
    let threads = rayon::current_num_threads();
    let tasks = Mutex::new(tasks.fuse().enumerate());
    let queue = Queue::new(threads * BACKLOG);
    let sink = Mutex::new(sink);
    let run = |mut state, on_task: &dyn Fn(usize)| {
        let _guard = StopOnPanic(&queue);
        while queue.wait_for_room() {
            let Some((number, task)) = lock(&tasks).next() else { break };
            on_task(number);
            let result = checkpoint().and_then(|()| work(&mut state, task));
            queue.deliver(number, result, |result| lock(&sink)(result));
        }
    };
    let is_cancelled = IS_CANCELLED.with_borrow(Arc::clone);
    let help = |on_task: &dyn Fn(usize)| {
        IS_CANCELLED.set(is_cancelled.clone());
        match init() {
            Ok(state) => run(state, on_task),
            Err(error) => queue.stop(Err(error)),
        }
    };
    // These threads block, which a rayon worker must not do.
    thread::scope(|scope| {
        // Thousands of small files are a task each, so most threads start only for a second task.
        let start_the_rest = |number| {
            for _ in (2..threads).filter(|_| number == 1) {
                scope.spawn(|| help(&drop));
            }
        };
        if threads > 1 {
            scope.spawn(move || help(&start_the_rest));
        }
        run(own_state, &start_the_rest);
    });
    lock(&queue.state).outcome.take().unwrap_or(Ok(()))
}

/// Maps `items` through `work`, up to `size` at a time, and joins the results in order.
pub(crate) fn map_chunks<T: Sync, U: Send, S>(
    items: &[T],
    size: usize,
    init: impl Fn() -> Result<S> + Sync,
    work: impl Fn(&mut S, &[T]) -> Result<Vec<U>> + Sync,
) -> Result<Vec<U>> {
    if items.len() <= size {
        return work(&mut init()?, items);
    }
    let mut results = Vec::with_capacity(items.len());
    try_map_in_order(items.chunks(size), init, work, |more| {
        results.extend(more);
        Ok(())
    })?;
    Ok(results)
}

/// Cuts `0..len` into consecutive ranges of at most `size`.
pub(crate) fn chunks(
    len: usize,
    size: usize,
) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    chunks_of(0..len, size)
}

/// Cuts `range` into consecutive ranges of at most `size`.
pub(crate) fn chunks_of(
    range: Range<usize>,
    size: usize,
) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    let end = range.end;
    range.step_by(size).map(move |start| start..end.min(start + size))
}

/// Locks through poison: the panic behind it reaches the caller anyway.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Results that wait for their turn.
struct Queue<U> {
    state: Mutex<State<U>>,
    changed: Condvar,
    capacity: usize,
}

struct State<U> {
    waiting: BTreeMap<usize, Result<U>>,
    /// The task whose result is sunk next.
    next: usize,
    /// Set when the work ends early.
    outcome: Option<Result<()>>,
}

impl<U> Queue<U> {
    fn new(capacity: usize) -> Self {
        let state = State { waiting: BTreeMap::new(), next: 0, outcome: None };
        Self { state: Mutex::new(state), changed: Condvar::new(), capacity }
    }

    /// Returns whether to go on.
    fn wait_for_room(&self) -> bool {
        let full =
            |state: &mut State<U>| state.outcome.is_none() && state.waiting.len() >= self.capacity;
        let state = self.changed.wait_while(lock(&self.state), full);
        state.is_ok_and(|state| state.outcome.is_none())
    }

    fn stop(&self, outcome: Result<()>) {
        lock(&self.state).outcome.get_or_insert(outcome);
        self.changed.notify_all();
    }

    /// Files a result, then sinks every result whose turn has come.
    fn deliver(&self, number: usize, result: Result<U>, sink: impl Fn(U) -> Result<()>) {
        let mut state = lock(&self.state);
        state.waiting.insert(number, result);
        while state.outcome.is_none() {
            let turn = state.next;
            let Some(result) = state.waiting.remove(&turn) else { break };
            drop(state);
            let outcome = result.and_then(&sink);
            state = lock(&self.state);
            state.next += 1;
            if outcome.is_err() {
                state.outcome = Some(outcome);
            }
            self.changed.notify_all();
        }
    }
}

/// Releases the threads that would wait for ever on a panicked one's result.
struct StopOnPanic<'a, U>(&'a Queue<U>);

impl<U> Drop for StopOnPanic<'_, U> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop(Ok(()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(work: impl Fn(u32) -> Result<u32> + Sync + Send) -> (Vec<u32>, Result<()>) {
        let mut seen = Vec::new();
        let sink = |n| {
            seen.push(n);
            Ok(())
        };
        let outcome = with_threads(5, || map_in_order(0..500, || (), |(), n| work(n), sink));
        (seen, outcome)
    }

    #[test]
    fn results_keep_their_order() {
        let (seen, outcome) = run(|n| Ok(n * 2));
        assert!(outcome.is_ok());
        assert!(seen.into_iter().eq((0..500).map(|n| n * 2)));
    }

    #[test]
    fn the_earliest_error_wins() {
        let (seen, outcome) =
            run(|n| if n < 70 { Ok(n) } else { Err(Error::Request(n.to_string())) });
        assert_eq!(seen.len(), 70);
        assert_eq!(outcome.unwrap_err().to_string(), "70");
    }

    #[test]
    fn a_failed_start_is_an_error_even_without_tasks() {
        let init = || Err::<(), _>(Error::Request("no state".into()));
        assert!(try_map_in_order(0..0, init, |(), n| Ok(n), |_| Ok(())).is_err());
    }

    #[test]
    fn cancelling_ends_endless_work_in_any_pool() {
        struct Cancel;
        impl Progress for Cancel {
            fn is_cancelled(&self) -> bool {
                true
            }
        }
        let endless = || map_in_order(std::iter::repeat(()), || (), |(), ()| Ok(()), Ok);
        let outcome = cancellable(&Cancel, || with_threads(3, endless));
        assert!(matches!(outcome, Err(Error::Cancelled)) && checkpoint().is_ok());
    }

    #[test]
    #[should_panic]
    fn a_panic_does_not_hang_the_rest() {
        let _ = run(|n| if n == 9 { panic!("in a task") } else { Ok(n) });
    }
}
