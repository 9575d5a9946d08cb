//! The threads that all clients share. Each starts when it is first needed, and lasts as long as the process.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use smol::{Executor, future};

thread_local! {
    pub(crate) static IS_DRIVER_THREAD: Cell<bool> = const { Cell::new(false) };
}

pub(crate) static CHAT: Thread = Thread::new("turms-client", |executor| {
    IS_DRIVER_THREAD.set(true);
    smol::block_on(executor.run(future::pending()))
});

/// It may wait for the disk, so it takes no turns at the reactor, as it would in `smol::block_on`.
pub(crate) static FILES: Thread =
    Thread::new("turms-files", |executor| future::block_on(executor.run(future::pending())));

pub(crate) struct Thread {
    name: &'static str,
    run: fn(&Executor<'static>),
    executor: Executor<'static>,
    is_started: Mutex<bool>,
}

impl Thread {
    const fn new(name: &'static str, run: fn(&Executor<'static>)) -> Self {
        Self { name, run, executor: Executor::new(), is_started: Mutex::new(false) }
    }

    pub fn executor(&'static self) -> io::Result<&'static Executor<'static>> {
        let mut is_started = self.is_started.lock().unwrap_or_else(PoisonError::into_inner);
        if !*is_started {
            thread::Builder::new().name(self.name.into()).spawn(|| (self.run)(&self.executor))?;
            *is_started = true;
        }
        Ok(&self.executor)
    }
}
