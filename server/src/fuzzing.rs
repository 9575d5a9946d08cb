//! What `fuzz/` needs of the private modules.

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;
use turms_proto::{Code, DataKind, DeviceType, RequestKind, TurmsRequest};

use crate::cluster::Seat;
pub use crate::collector::{Collector, Origin};
use crate::events::Sinks;
pub use crate::gateway::files::serve as serve_files;
use crate::model::UserId;
use crate::outbound::Outbound;
use crate::runtime::{Budget, Key, Threads, allow_waiting};
use crate::service::{Caller, Handled, Service};
pub use crate::transport::http::{Http, HttpEvent, with_head};
pub use crate::transport::proxy::{Preface, take_preface};
pub use crate::transport::{Event, Transport};

/// The rules and an empty store, without sockets.
pub struct Bench {
    pub service: Arc<Service>,
    _threads: Threads,
    _data_dir: TempDir,
}

impl Bench {
    pub fn new(settings: &[&str]) -> Result<Self> {
        let (_data_dir, budget) = (TempDir::new()?, Budget { limit_bytes: 1 << 30, workers: 1 });
        let (service, _, _threads) =
            crate::app::open_service(crate::testing::load(_data_dir.path(), settings), budget)?;
        allow_waiting();
        Ok(Self { service, _threads, _data_dir })
    }

    /// Not for a send.
    pub fn ask(&self, user: UserId, kind: RequestKind) -> Result<Option<DataKind>, Code> {
        let (device, address) = (DeviceType::DESKTOP, Ipv4Addr::LOCALHOST.into());
        let seat = Seat { node: Default::default(), worker: 0, key: Key::FIRST, device };
        let (settings, session) = (self.service.settings(), (Caller { user, device, address }, seat));
        let handled =
            smol::block_on(self.service.handle(&settings, session, TurmsRequest::new(1, kind), || None).end());
        Ok(if let Handled::Done(outcome) = handled.map_err(|refusal| refusal.code)? { outcome.data } else { None })
    }

    pub fn collector(&self) -> Result<Collector> {
        let settings = self.service.settings();
        let sinks = Sinks::new(&settings, &Outbound::new(self.service.compute.clone(), None))?;
        Collector::new(&settings.collector, sinks.collector.context("it is not enabled")?)
    }
}
