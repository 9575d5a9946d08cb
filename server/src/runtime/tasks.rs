//! A worker's executor, for the few handlers that have to wait.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Waker};

use smol::{LocalExecutor, Task};

use super::Alarm;

pub struct Tasks<'a, T> {
    executor: Rc<LocalExecutor<'a>>,
    /// Runs the executor for ever. It is polled with `waker`, so a task that wakes also wakes the poller.
    driver: Pin<Box<dyn Future<Output = ()> + 'a>>,
    waker: Waker,
    finished: Rc<RefCell<Vec<T>>>,
}

impl<'a, T: 'a> Tasks<'a, T> {
    pub fn new(alarm: Arc<Alarm>) -> Self {
        let executor = Rc::new(LocalExecutor::new());
        let driven = executor.clone();
        let driver = Box::pin(async move { driven.run(std::future::pending()).await });
        Self { executor, driver, waker: alarm.into(), finished: Rc::default() }
    }

    /// The result comes from [`Self::run`]. Dropping the task cancels it.
    pub fn spawn(&self, work: impl Future<Output = T> + 'a) -> Task<()> {
        let finished = self.finished.clone();
        self.executor.spawn(async move {
            let result = work.await;
            finished.borrow_mut().push(result);
        })
    }

    /// For work with no result.
    pub fn spawn_quiet(&self, work: impl Future<Output = ()> + 'a) -> Task<()> {
        self.executor.spawn(work)
    }

    /// Runs the tasks that can go on, and returns the results of those that ended.
    pub fn run(&mut self) -> Vec<T> {
        let _ = self.driver.as_mut().poll(&mut Context::from_waker(&self.waker));
        self.finished.take()
    }
}
