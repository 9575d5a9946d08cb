//! The workers as other threads see them: a mailbox and some meters each. What is for another node goes to its link.

use std::collections::BTreeSet;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;

use rustls::ServerConfig;
use serde::{Deserialize, Serialize};
use smol::channel::{Sender, bounded};
use turms_proto::{CloseStatus, DeviceType, Proto, TurmsNotification};

use super::{Answer, HERE, Links, News, Point, Question, Seat};
use crate::model::{Millis, UserId};
use crate::runtime::{Alarm, Budget, Busy, Histogram, Key, Mailbox, Meter, Parcel, Stream};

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

#[derive(Serialize, Deserialize)]
pub struct SessionInfo {
    pub id: i32,
    #[serde(with = "super::news::Device")]
    pub device: DeviceType,
    pub address: IpAddr,
    pub login_date: Millis,
    pub last_request_date: Millis,
    pub last_heartbeat_date: Millis,
    pub details: LoginDetails,
}

/// What a client may say of itself at its login, for admins to see.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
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
    pub links: Links,
}

impl Workers {
    pub fn new(budget: Budget, links: Links) -> io::Result<Self> {
        let mailbox = |_| Ok(Mailbox::new(Alarm::new()?, budget.scale(MAX_MAIL_BYTES)));
        let mailboxes = (0..budget.workers).map(mailbox).collect::<io::Result<_>>()?;
        Ok(Self { mailboxes, meters: (0..budget.workers).map(|_| WorkerMeters::default()).collect(), links })
    }

    fn post(&self, seat: Seat, mail: impl FnOnce(Key) -> Mail) {
        self.mailboxes.get(usize::from(seat.worker)).inspect(|mailbox| mailbox.post(mail(seat.key), 0));
    }

    pub fn close(&self, seats: impl IntoIterator<Item = Seat>, status: CloseStatus) {
        seats.into_iter().for_each(|seat| match seat.node {
            HERE => self.post(seat, |key| Mail::Close(key, status)),
            peer => self.links.tell(peer, &News::Close(seat, status)),
        });
    }

    pub fn keep_alive(&self, seat: Seat) {
        match seat.node {
            HERE => self.post(seat, Mail::KeepAlive),
            peer => self.links.tell(peer, &News::KeepAlive(seat)),
        }
    }

    /// For a push that no worker makes.
    pub fn push(&self, seats: impl IntoIterator<Item = Seat>, notification: &TurmsNotification) {
        let ((near, mut far), payload): ((Vec<_>, Vec<_>), _) =
            (seats.into_iter().partition(|seat| seat.node == HERE), notification.to_bytes());
        self.deliver([(&near[..], &payload[..])]);
        if !far.is_empty() {
            self.links.push(&mut far, &payload);
        }
    }

    /// To seats on this node.
    pub fn deliver<'a>(&self, pushes: impl IntoIterator<Item = (&'a [Seat], &'a [u8])>) {
        let mut parcels = Vec::from_iter(self.mailboxes.iter().map(|_| Parcel::default()));
        for (seats, payload) in pushes {
            seats.iter().for_each(|seat| _ = parcels.get_mut(usize::from(seat.worker)).map(|it| it.address(seat.key)));
            parcels.iter_mut().for_each(|parcel| parcel.pack(payload));
        }
        for (parcel, mailbox) in parcels.into_iter().zip(&self.mailboxes) {
            if let size @ 1.. = parcel.size() {
                mailbox.post(Mail::Pushes(parcel), size);
            }
        }
    }

    /// Workers stop reading when they are behind, and so must every other way in.
    pub async fn room(&self) {
        while self.mailboxes.iter().any(Mailbox::is_full) {
            smol::Timer::after(std::time::Duration::from_millis(1)).await;
        }
    }

    pub fn post_to_all(&self, mail: impl Fn() -> Mail) {
        self.mailboxes.iter().for_each(|mailbox| mailbox.post(mail(), 0));
    }

    /// `None` if the session has ended.
    pub async fn describe(&self, seat: Seat) -> Result<Option<SessionInfo>, Busy> {
        let answer = match seat.node {
            HERE => self.answer(Question::Describe(seat)).await,
            peer => self.links.ask(Some(peer), Question::Describe(seat)).await?.pop(),
        };
        Ok(if let Some(Answer::Session(info)) = answer { Some(info) } else { None })
    }

    pub async fn sessions_at(&self, addresses: BTreeSet<IpAddr>) -> Result<Vec<(UserId, DeviceType)>, Busy> {
        if addresses.is_empty() {
            return Ok(Vec::new());
        }
        let question = Question::SessionsAt(addresses);
        let answers = self.links.ask(None, question.clone()).await?.into_iter().chain(self.answer(question).await);
        let found = answers.flat_map(|answer| if let Answer::Sessions(some) = answer { some } else { Vec::new() });
        Ok(found.map(|(user, device)| (user, DeviceType(device))).collect())
    }

    /// For this node.
    pub async fn answer(&self, question: Question) -> Option<Answer> {
        match question {
            Question::Describe(seat) => {
                let (reply, info) = bounded(1);
                self.post(seat, |key| Mail::Describe(key, reply));
                info.recv().await.ok().map(Answer::Session)
            }
            Question::SessionsAt(addresses) => {
                let ((reply, found), mut sessions) = (bounded(self.mailboxes.len()), Vec::new());
                self.post_to_all(|| Mail::Find(addresses.clone(), reply.clone()));
                drop(reply);
                while let Ok(some) = found.recv().await {
                    sessions.extend(some.into_iter().map(|(user, device)| (user, device.0)));
                }
                Some(Answer::Sessions(sessions))
            }
        }
    }

    pub fn sum(&self, meter: impl Fn(&WorkerMeters) -> &Meter) -> u64 {
        self.meters.iter().map(|meters| meter(meters).get()).sum()
    }
}
