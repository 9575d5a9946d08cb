//! The clients' way in: an acceptor that deals connections to workers, and the workers that serve them.
//!
//! `worker` is the loop, `intake` reads, `dispatch` answers and tells, and `session` opens and closes.

mod connection;
mod dispatch;
mod intake;
mod pace;
mod sends;
mod session;
mod worker;

use std::cell::Cell;
use std::io;
use std::net::{IpAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use turms_proto::CloseStatus;

use self::worker::Worker;
use crate::runtime::{self, Alarm, Key, Mailbox, Parcel, Threads};
use crate::service::Service;
use crate::transport::Transport;

/// How soon to look again when a queue is full.
const RETRY_WHEN_FULL: Duration = Duration::from_millis(1);

#[derive(Default)]
pub struct Listeners {
    pub tcp: Option<TcpListener>,
    pub websocket: Option<TcpListener>,
}

/// Dropping it answers the sends in flight, closes the sessions and ends its threads.
pub struct Gateway {
    shared: Arc<Shared>,
    acceptor: Threads,
    workers: Threads,
}

struct Shared {
    service: Arc<Service>,
    /// One for each worker.
    mailboxes: Vec<Mailbox<Mail>>,
    /// How many workers have a commit whose pushes they have yet to hand over.
    committing: AtomicUsize,
}

enum Mail {
    Connection(TcpStream, IpAddr, Transport),
    Pushes(Parcel),
    Close(Key, CloseStatus),
    Stop,
}

impl Gateway {
    pub fn start(service: Arc<Service>, listeners: Listeners, workers: usize) -> io::Result<Self> {
        let alarms = (0..workers).map(|_| Alarm::new()).collect::<io::Result<Vec<_>>>()?;
        let mailboxes = alarms.iter().cloned().map(Mailbox::new).collect();
        let shared = Arc::new(Shared { service, mailboxes, committing: AtomicUsize::new(0) });
        let mut gateway = Self { shared: shared.clone(), acceptor: Threads::default(), workers: Threads::default() };
        for (index, alarm) in (0..).zip(alarms) {
            let shared = shared.clone();
            gateway.workers.spawn(format!("turms-worker-{index}"), move || Worker::new(index, &shared, alarm).run())?;
        }
        let tcp = listeners.tcp.map(async_net::TcpListener::try_from).transpose()?;
        let websocket = listeners.websocket.map(async_net::TcpListener::try_from).transpose()?;
        gateway.acceptor.spawn_async("turms-acceptor".into(), async move || {
            let turn = Cell::new(0);
            let tcp = shared.deal(tcp, || Transport::Tcp, &turn);
            smol::future::zip(tcp, shared.deal(websocket, || Transport::Handshake, &turn)).await;
        })?;
        Ok(gateway)
    }
}

impl Shared {
    /// Gives the listener's connections to the workers in turn.
    async fn deal(&self, listener: Option<async_net::TcpListener>, transport: fn() -> Transport, turn: &Cell<usize>) {
        let Some(listener) = listener else { return };
        loop {
            let (stream, peer) = runtime::accept(&listener).await;
            let mailbox = &self.mailboxes[turn.replace((turn.get() + 1) % self.mailboxes.len())];
            while mailbox.is_full() {
                smol::Timer::after(RETRY_WHEN_FULL).await;
            }
            mailbox.post(Mail::Connection(stream, peer.ip().to_canonical(), transport()), 0);
            // A flood on one listener must not shut out the other.
            smol::future::yield_now().await;
        }
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.acceptor = Threads::default();
        self.shared.mailboxes.iter().for_each(|mailbox| mailbox.post(Mail::Stop, 0));
    }
}
