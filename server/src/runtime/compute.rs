//! The fixed pool for what would stall a worker.

use std::cell::Cell;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use smol::lock::Semaphore;
use smol::{Executor, Task};

use super::Threads;

/// Quick jobs that may wait or run at once. Each connection has at most one.
const MAX_JOBS: usize = 32_768;
/// Slow jobs that may wait or run at once: about as many as clients have the patience for.
const MAX_SLOW_JOBS: usize = 2048;

thread_local! {
    static MAY_WAIT: Cell<bool> = const { Cell::new(false) };
    static LAST_PAUSE: Cell<Instant> = Cell::new(Instant::now());
}

/// For long work between its steps. Yielding alone would keep the thread from its sockets, and the core from others.
pub async fn give_way() {
    if LAST_PAUSE.get().elapsed() < Duration::from_millis(1) {
        return smol::future::yield_now().await;
    }
    LAST_PAUSE.set(smol::Timer::after(Duration::from_micros(50)).await);
}

/// From now on, this thread runs its own jobs of [`Compute::run`].
pub fn allow_waiting() {
    MAY_WAIT.set(true);
}

/// The pool's queue is full.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("too much work is waiting")]
pub struct Busy;

#[derive(Clone)]
pub struct Compute(Arc<Shared>);

struct Shared {
    executor: Executor<'static>,
    places: Semaphore,
    slow_places: Semaphore,
    /// Fewer than the threads, so that slow jobs never hold them all.
    slow_turns: Arc<Semaphore>,
}

impl Compute {
    /// The pool works for as long as the returned threads live.
    pub fn start(size: usize, max_slow_at_once: usize) -> io::Result<(Self, Threads)> {
        let pool = Self(Arc::new(Shared {
            executor: Executor::new(),
            places: Semaphore::new(MAX_JOBS),
            slow_places: Semaphore::new(MAX_SLOW_JOBS),
            slow_turns: Arc::new(Semaphore::new(max_slow_at_once.clamp(1, size - 1))),
        }));
        let mut threads = Threads::default();
        for index in 0..size {
            let Self(shared) = pool.clone();
            let work = async move || {
                allow_waiting();
                shared.executor.run(std::future::pending()).await
            };
            threads.spawn_async(format!("turms-compute-{index}"), work)?;
        }
        Ok((pool, threads))
    }

    /// For a job that may wait for the disk.
    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Result<T, Busy> {
        if MAY_WAIT.get() { Ok(job()) } else { self.run_async(async { job() }).await }
    }

    /// For work with many such jobs, which then need no hand-over each.
    pub async fn run_async<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, Busy> {
        let _place = self.0.places.try_acquire().ok_or(Busy)?;
        Ok(self.0.executor.spawn(work).await)
    }

    /// For a job that is costly by design, such as a password hash.
    pub async fn run_slow<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Result<T, Busy> {
        let _place = self.0.slow_places.try_acquire().ok_or(Busy)?;
        let turn = self.0.slow_turns.acquire_arc().await;
        // The job holds the turn, since it runs on even if its caller gives up.
        Ok(self.spawn(move || (job(), turn).0).await)
    }

    /// For the server's own work, which is never refused. The caller bounds how many there are.
    pub fn spawn<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        self.spawn_async(async { job() })
    }

    pub fn spawn_async<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> Task<T> {
        self.0.executor.spawn(work)
    }
}

#[cfg(test)]
mod tests {
    use smol::future::{block_on, poll_once};

    use super::*;

    #[test]
    fn slow_jobs_leave_a_thread_free_and_are_refused_past_their_bound() {
        let (pool, _threads) = Compute::start(2, 8).unwrap();
        let (release, gate) = smol::channel::bounded::<()>(1);
        let slow = |gate: smol::channel::Receiver<()>| Box::pin(pool.run_slow(move || gate.recv_blocking().is_err()));
        let mut waiting: Vec<_> = (0..MAX_SLOW_JOBS).map(|_| slow(gate.clone())).collect();
        block_on(async {
            for job in &mut waiting {
                assert!(poll_once(job).await.is_none());
            }
            assert!(pool.run_slow(|| ()).await.is_err());
            assert_eq!(pool.run(|| 7).await.unwrap(), 7);
            release.close();
            assert!(waiting.remove(0).await.unwrap());
        });
    }
}
