//! Named threads that end with their owner.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{Builder, JoinHandle};

use smol::channel::{Receiver, Sender, bounded};

/// Dropping it tells the threads to stop, and waits for them.
pub struct Threads {
    /// Never sent on: closing it is the signal.
    stop: (Sender<()>, Receiver<()>),
    handles: Vec<JoinHandle<()>>,
}

impl Default for Threads {
    fn default() -> Self {
        Self { stop: bounded(1), handles: Vec::new() }
    }
}

impl Threads {
    /// The owner must have its own way to make `work` return.
    pub fn spawn(&mut self, name: String, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
        // With a thread missing the server would look alive and leave clients waiting. A restart loses nothing.
        let work_or_abort = || catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| std::process::abort());
        self.handles.push(Builder::new().name(name).spawn(work_or_abort)?);
        Ok(())
    }

    /// Runs the future until it ends or the threads are dropped.
    pub fn spawn_async(&mut self, name: String, work: impl AsyncFnOnce() + Send + 'static) -> io::Result<()> {
        let stop = self.stop.1.clone();
        let stopped = async move { stop.recv().await.unwrap_or_default() };
        self.spawn(name, || smol::future::block_on(smol::future::or(stopped, work())))
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.stop.0.close();
        for handle in self.handles.drain(..) {
            let _ = handle.join();
        }
    }
}
