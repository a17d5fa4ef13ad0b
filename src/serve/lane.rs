//! Bounds the work that runs and waits. Work of unlike cost has lanes of its own, so that slow
//! requests wait only for each other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use pivot::Progress;
use tokio::sync::Semaphore;

use super::failure::Failure;

/// Work this short delays no other request, even if the system pauses its thread once.
const BRIEF: Duration = Duration::from_millis(10);

/// After so many brief jobs in a row, the next is expected to be brief too.
const TRUSTED_STREAK: u32 = 256;

pub(super) struct Lane {
    threads: Arc<Semaphore>,
    /// One for each request that runs or waits.
    places: Semaphore,
    time_limit: Duration,
}

impl Lane {
    pub fn new(threads: usize, queue: usize, time_limit: Duration) -> Self {
        let places = Semaphore::new(threads + queue);
        Self { threads: Arc::new(Semaphore::new(threads)), places, time_limit }
    }

    /// Runs `work` on a thread that may block. Its [`Progress`] is cancelled when the time is up or
    /// the client has left. Work that goes on regardless keeps its thread, so it cannot pile up.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Progress) -> pivot::Result<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let _place = self.places.try_acquire().map_err(|_| {
            let problem = "too many requests of this kind are waiting; try again in a moment";
            Failure::new(StatusCode::SERVICE_UNAVAILABLE, problem)
        })?;
        let waiter = Waiter::default();
        let abandoned = Arc::clone(&waiter.0);
        let job = async {
            let thread = Arc::clone(&self.threads).acquire_owned().await;
            tokio::task::spawn_blocking(move || {
                let _thread = thread;
                work(&*abandoned)
            })
            .await
        };
        match tokio::time::timeout(self.time_limit, job).await {
            Ok(Ok(result)) => Ok(result?),
            Ok(Err(bug)) => Err(Failure::new(StatusCode::INTERNAL_SERVER_ERROR, bug.to_string())),
            Err(_) => {
                let limit = self.time_limit;
                let problem = format!("there was no answer within {limit:?}; ask for less");
                Err(Failure::new(StatusCode::GATEWAY_TIMEOUT, problem))
            }
        }
    }
}

/// A lane for look-ups. Handing one to another thread takes longer than answering it, so they run
/// in place for as long as all are brief. They are slow if the disk is cold or the index has no
/// finished lists, and then go through the lane.
pub(super) struct ExpressLane {
    lane: Lane,
    streak: Arc<AtomicU32>,
}

impl ExpressLane {
    pub fn new(lane: Lane) -> Self {
        Self { lane, streak: Arc::default() }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> pivot::Result<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let streak = Arc::clone(&self.streak);
        let is_trusted = streak.load(Ordering::Relaxed) >= TRUSTED_STREAK;
        let timed = move || {
            let start = Instant::now();
            let result = work();
            if start.elapsed() > BRIEF {
                streak.store(0, Ordering::Relaxed);
            } else if !is_trusted {
                streak.fetch_add(1, Ordering::Relaxed);
            }
            result
        };
        if is_trusted { Ok(timed()?) } else { self.lane.run(|_| timed()).await }
    }
}

/// Whether nobody waits for the work any more.
#[derive(Default)]
struct Abandoned(AtomicBool);

impl Progress for Abandoned {
    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Abandons its work when it is dropped.
#[derive(Default)]
struct Waiter(Arc<Abandoned>);

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use tokio::task::yield_now;

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[tokio::test]
    async fn a_full_lane_refuses_at_once_and_holds_up_no_other() {
        let (slow, quick) = (Arc::new(Lane::new(1, 1, HOUR)), Lane::new(1, 0, HOUR));
        let held = [(); 2].map(|()| {
            let ((release, released), slow) = (mpsc::channel::<()>(), Arc::clone(&slow));
            (release, tokio::spawn(async move { slow.run(move |_| Ok(released.recv())).await }))
        });
        while slow.places.available_permits() > 0 {
            yield_now().await;
        }
        assert_eq!(slow.run(|_| Ok(())).await.unwrap_err().status, StatusCode::SERVICE_UNAVAILABLE);
        assert_eq!(quick.run(|_| Ok(1)).await.unwrap(), 1);

        for request in held.map(|(_, request)| request) {
            assert!(request.await.unwrap().is_ok());
        }
        assert_eq!(slow.run(|_| Ok(2)).await.unwrap(), 2);
    }

    #[tokio::test]
    async fn look_ups_run_in_place_only_until_one_is_slow() {
        let (lane, here) = (ExpressLane::new(Lane::new(1, 0, HOUR)), thread::current().id());
        let runs_in_place = async |time| {
            let work = move || {
                thread::sleep(time);
                Ok(thread::current().id() == here)
            };
            lane.run(work).await.unwrap()
        };
        assert!(!runs_in_place(Duration::ZERO).await);
        lane.streak.store(TRUSTED_STREAK, Ordering::Relaxed);
        assert!(runs_in_place(2 * BRIEF).await);
        assert!(!runs_in_place(Duration::ZERO).await);
    }

    #[tokio::test]
    async fn late_work_is_cancelled_and_keeps_its_thread_until_it_ends() {
        let lane = Lane::new(1, 1, Duration::from_millis(1));
        let ((release, released), (report, reported)) = (mpsc::channel(), mpsc::channel());
        let late = lane.run(move |progress| {
            Ok(released.recv().map(|()| report.send(progress.is_cancelled())))
        });
        assert_eq!(late.await.unwrap_err().status, StatusCode::GATEWAY_TIMEOUT);
        assert_eq!(lane.run(|_| Ok(())).await.unwrap_err().status, StatusCode::GATEWAY_TIMEOUT);

        release.send(()).unwrap();
        assert!(reported.recv().unwrap());
        assert!(lane.threads.acquire().await.is_ok());
    }
}
