//! The thread for client libraries that need tokio.

use std::io;
use std::sync::Arc;

use tokio::runtime::{Builder, Handle};

use super::Threads;

pub struct Backend {
    handle: Handle,
    /// Never sent on: dropping it ends the thread.
    _stop: smol::channel::Sender<()>,
    _thread: Threads,
}

impl Backend {
    pub fn start() -> io::Result<Self> {
        // Name lookups get a thread, which ends when it is idle.
        let runtime =
            Builder::new_current_thread().enable_all().max_blocking_threads(1).thread_name("turms-lookup").build()?;
        let (handle, (stop, stopped), mut thread) =
            (runtime.handle().clone(), smol::channel::bounded(1), Threads::default());
        thread.spawn("turms-backend".into(), move || {
            let _ = runtime.block_on(stopped.recv());
            runtime.shutdown_background();
        })?;
        Ok(Self { handle, _stop: stop, _thread: thread })
    }

    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.handle.spawn(work);
    }

    /// The work goes on even if its caller gives up. `None` if it has panicked.
    pub async fn run<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> Option<T> {
        self.handle.spawn(work).await.ok()
    }
}

/// A library's handle, which needs tokio even to be dropped.
pub struct Hosted<T> {
    value: Option<T>,
    pub backend: Arc<Backend>,
}

impl<T> Hosted<T> {
    pub fn new(backend: Arc<Backend>, value: T) -> Self {
        Self { value: Some(value), backend }
    }
}

impl<T> std::ops::Deref for Hosted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("only `drop` takes it")
    }
}

impl<T> Drop for Hosted<T> {
    fn drop(&mut self) {
        let _context = self.backend.handle.enter();
        self.value = None;
    }
}
