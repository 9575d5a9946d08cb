//! The workers as other threads see them: a mailbox and some meters each.

use std::collections::BTreeSet;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;

use rustls::ServerConfig;
use smol::channel::{Sender, bounded};
use turms_proto::{CloseStatus, DeviceType, Proto, TurmsNotification};

use super::{Point, Seat};
use crate::model::{Millis, UserId};
use crate::runtime::{Alarm, Budget, Histogram, Key, Mailbox, Meter, Parcel, Stream};

const MAX_MAIL_BYTES: usize = 4 << 20;

pub enum Mail {
    Connection(Stream, IpAddr, Entrance),
    Pushes(Parcel),
    Close(Key, CloseStatus),
    /// A heartbeat that came by another way.
    KeepAlive(Key),
    /// There is no reply if the session has ended.
    Describe(Key, Sender<SessionInfo>),
    /// Asks for the sessions that have one of the addresses.
    Find(BTreeSet<IpAddr>, Sender<Vec<(UserId, DeviceType)>>),
    /// The blocklist has a new address.
    CheckAddresses,
    Stop,
}

/// The listener that a connection came through.
#[derive(Clone)]
pub struct Entrance {
    pub protocol: Protocol,
    pub tls: Option<Arc<ServerConfig>>,
}

#[derive(Clone, Copy)]
pub enum Protocol {
    Tcp,
    WebSocket,
    Collector,
}

pub struct SessionInfo {
    pub id: i32,
    pub device: DeviceType,
    pub address: IpAddr,
    pub login_date: Millis,
    pub last_request_date: Millis,
    pub last_heartbeat_date: Millis,
    pub details: LoginDetails,
}

/// What a client may say of itself at its login, for admins to see.
#[derive(Clone, Default, PartialEq)]
pub struct LoginDetails {
    pub device: Details,
    pub location: Option<(Point, Option<Millis>, Details)>,
}

/// Names with their values.
pub type Details = Vec<(String, String)>;

/// Aligned, so that no two workers write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct WorkerMeters {
    pub connections: Meter,
    pub logins: Meter,
    pub messages: Meter,
    pub successes: Meter,
    pub refusals: Meter,
    pub server_errors: Meter,
    /// From the turn that read a request to the turn that answered it.
    pub latency: Histogram,
    pub pool_lent_bytes: Meter,
    pub pool_idle_bytes: Meter,
    pub pool_ceiling_bytes: Meter,
    pub waiting_connections: Meter,
    /// The longest that a connection with input waited in the last few seconds.
    pub wait_millis: Meter,
    pub uncommitted_sends: Meter,
    pub unsent_bytes: Meter,
    pub stored_events: Meter,
    pub refused_events: Meter,
    /// The collector's requests that were refused whole, and those that got 503.
    pub refused_posts: Meter,
    pub deferred_posts: Meter,
    pub gathered_event_bytes: Meter,
    pub cut_off: Meter,
    pub panics: Meter,
}

pub struct Workers {
    pub mailboxes: Vec<Mailbox<Mail>>,
    pub meters: Vec<WorkerMeters>,
}

impl Workers {
    pub fn new(budget: Budget) -> io::Result<Self> {
        let mailbox = |_| Ok(Mailbox::new(Alarm::new()?, budget.scale(MAX_MAIL_BYTES)));
        let mailboxes = (0..budget.workers).map(mailbox).collect::<io::Result<_>>()?;
        Ok(Self { mailboxes, meters: (0..budget.workers).map(|_| WorkerMeters::default()).collect() })
    }

    pub fn post(&self, seat: Seat, mail: impl FnOnce(Key) -> Mail) {
        self.mailboxes[usize::from(seat.worker)].post(mail(seat.key), 0);
    }

    pub fn close(&self, seats: impl IntoIterator<Item = Seat>, status: CloseStatus) {
        seats.into_iter().for_each(|seat| self.post(seat, |key| Mail::Close(key, status)));
    }

    /// For a push that no worker makes.
    pub fn push(&self, seats: impl IntoIterator<Item = Seat>, notification: &TurmsNotification) {
        let mut parcels = Vec::from_iter(self.mailboxes.iter().map(|_| Parcel::default()));
        seats.into_iter().for_each(|seat| parcels[usize::from(seat.worker)].address(seat.key));
        let payload = notification.to_bytes();
        for (mut parcel, mailbox) in parcels.into_iter().zip(&self.mailboxes) {
            parcel.pack(&payload);
            if let size @ 1.. = parcel.size() {
                mailbox.post(Mail::Pushes(parcel), size);
            }
        }
    }

    pub fn post_to_all(&self, mail: impl Fn() -> Mail) {
        self.mailboxes.iter().for_each(|mailbox| mailbox.post(mail(), 0));
    }

    pub async fn describe(&self, seat: Seat) -> Option<SessionInfo> {
        let (reply, info) = bounded(1);
        self.post(seat, |key| Mail::Describe(key, reply));
        info.recv().await.ok()
    }

    pub async fn sessions_at(&self, addresses: BTreeSet<IpAddr>) -> Vec<(UserId, DeviceType)> {
        let ((reply, found), mut sessions) = (bounded(self.mailboxes.len()), Vec::new());
        if !addresses.is_empty() {
            self.post_to_all(|| Mail::Find(addresses.clone(), reply.clone()));
        }
        drop(reply);
        while let Ok(mut some) = found.recv().await {
            sessions.append(&mut some);
        }
        sessions
    }

    pub fn sum(&self, meter: impl Fn(&WorkerMeters) -> &Meter) -> u64 {
        self.meters.iter().map(|meters| meter(meters).get()).sum()
    }
}
