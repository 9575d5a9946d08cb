//! The thread that sends the chat events. It does its own reading, so a backlog takes nothing from clients.

use std::sync::Arc;

use anyhow::Result;
use smol::future::{block_on, zip};

use crate::events::Sink;
use crate::runtime::{Threads, allow_waiting};
use crate::service::Service;

pub(super) struct Reporter {
    service: Arc<Service>,
    thread: Threads,
}

impl Reporter {
    pub(super) fn start(service: Arc<Service>, sink: Arc<Sink>) -> Result<Self> {
        block_on(service.begin_reporting())?;
        let mut reporter = Self { service: service.clone(), thread: Threads::default() };
        reporter.thread.spawn_async("turms-events".into(), async move || {
            allow_waiting();
            zip(service.keep_reporting(&sink), service.keep_noting_presence()).await;
        })?;
        Ok(reporter)
    }
}

impl Drop for Reporter {
    /// The sessions that a shutdown has closed are reported after the next start.
    fn drop(&mut self) {
        self.thread = Threads::default();
        let _ = block_on(self.service.note_presence());
    }
}
