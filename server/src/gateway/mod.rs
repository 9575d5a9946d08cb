//! The clients' way in: an acceptor that deals connections to workers, and the workers that serve them.
//!
//! `worker` is the loop, `intake` reads, `dispatch` answers, `relay` tells, and `session` opens and closes.
//! `collect` does the same for the collector.

mod clock;
mod collect;
mod connection;
mod defence;
mod dispatch;
pub mod files;
mod intake;
mod origin;
mod pace;
mod posts;
mod relay;
mod sends;
mod session;
mod stalls;
#[cfg(test)]
mod tests;
mod udp;
mod worker;

use std::cell::Cell;
use std::io;
use std::net::{TcpListener, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use self::worker::Worker;
use crate::cluster::{Entrance, Mail};
use crate::collector::Collector;
use crate::config::Shape;
use crate::model::Client;
use crate::runtime::{Acceptor, Budget, Stream, Threads};
use crate::service::Service;

/// How soon to look again when a queue is full.
const RETRY_WHEN_FULL: Duration = Duration::from_millis(1);
/// In each window a listener takes one connection for each so many bytes of the memory limit. A socket costs kernel
/// memory at once, and the health check must get to see it.
const BYTES_PER_ACCEPT: usize = 256 << 10;
const ACCEPT_WINDOW: Duration = Duration::from_millis(100);
/// Left to the store's files and to the admin API.
const RESERVED_DESCRIPTORS: u64 = 384;

pub struct Listeners {
    pub streams: Vec<(TcpListener, Entrance)>,
    pub udp: Option<UdpSocket>,
}

/// Dropping it answers the requests in hand, closes the sessions and ends its threads.
pub struct Gateway {
    shared: Arc<Shared>,
    threads: Threads,
}

struct Shared {
    service: Arc<Service>,
    budget: Budget,
    /// How many workers have a commit whose pushes they have yet to hand over.
    committing: AtomicUsize,
    /// How many workers may still make pushes. At a shutdown, sessions stay open until none can.
    producing: AtomicUsize,
    transfers: files::Transfers,
    collector: Option<Collector>,
}

impl Shared {
    fn new(service: Arc<Service>, budget: Budget) -> anyhow::Result<Self> {
        let collector =
            service.parts.sinks.collector.clone().map(|sink| Collector::new(&service.settings().collector, sink));
        let (committing, producing) = (AtomicUsize::new(0), AtomicUsize::new(budget.workers));
        Ok(Self {
            service,
            budget,
            committing,
            producing,
            transfers: Default::default(),
            collector: collector.transpose()?,
        })
    }
}

struct Doors {
    streams: Vec<(Acceptor, Entrance)>,
    udp: Option<async_net::UdpSocket>,
}

impl Gateway {
    pub fn start(service: Arc<Service>, listeners: Listeners, budget: Budget) -> anyhow::Result<Self> {
        let open = |(listener, entrance)| io::Result::Ok((Acceptor::new(listener, RESERVED_DESCRIPTORS)?, entrance));
        let streams = listeners.streams.into_iter().map(open).collect::<io::Result<_>>()?;
        let mut doors = Some(Doors { streams, udp: listeners.udp.map(TryInto::try_into).transpose()? });
        let has_acceptor = service.settings().runtime.shape == Shape::SubReactors;
        let shared = Arc::new(Shared::new(service, budget)?);
        let mut gateway = Self { shared: shared.clone(), threads: Threads::default() };
        for index in 0..budget.workers as u16 {
            // Without a main reactor, accepting is a task of the only worker.
            let (shared, doors) = (shared.clone(), doors.take_if(|_| !has_acceptor));
            gateway.threads.spawn(format!("turms-worker-{index}"), move || {
                let mut worker = Worker::new(index, &shared);
                let _accepting = doors.map(|doors| worker.tasks.spawn_quiet(doors.serve(&shared)));
                worker.run();
            })?;
        }
        if let Some(doors) = doors {
            gateway.threads.spawn_async("turms-acceptor".into(), async move || doors.serve(&shared).await)?;
        }
        Ok(gateway)
    }
}

impl Doors {
    async fn serve(self, shared: &Shared) {
        let turn = Cell::new(0);
        let doors = smol::LocalExecutor::new();
        self.streams.into_iter().for_each(|door| doors.spawn(deal(shared, door, &turn)).detach());
        self.udp.iter().for_each(|socket| doors.spawn(udp::serve(&shared.service, socket)).detach());
        doors.run(std::future::pending()).await
    }
}

/// Gives the listener's connections to the workers in turn.
async fn deal(Shared { service, budget, .. }: &Shared, door: (Acceptor, Entrance), turn: &Cell<usize>) {
    let ((acceptor, entrance), mailboxes) = (door, &service.workers.mailboxes);
    let (mut window_end, mut accepted) = (Instant::now(), 0);
    loop {
        let (stream, peer) = acceptor.next().await;
        if service.health.grave_fault().is_some() || service.block_of(Client::Address(peer)).is_some() {
            continue;
        }
        accepted += 1;
        if accepted > budget.part(BYTES_PER_ACCEPT) {
            smol::Timer::at(window_end).await;
            (window_end, accepted) = (Instant::now() + ACCEPT_WINDOW, 0);
        }
        let mailbox = &mailboxes[turn.replace(turn.get().wrapping_add(1)) % mailboxes.len()];
        while mailbox.is_full() {
            smol::Timer::after(RETRY_WHEN_FULL).await;
        }
        mailbox.post(Mail::Connection(Stream::Tcp(stream), peer, entrance.clone()), 0);
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.shared.service.workers.post_to_all(|| Mail::Stop);
        self.threads = Threads::default();
        self.shared.transfers.cancel();
    }
}
