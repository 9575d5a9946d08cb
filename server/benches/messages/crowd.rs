//! The users: one thread, which times each message and counts those that go missing.

use std::fmt::Write as _;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use bytes::BytesMut;
use hdrhistogram::Histogram;
use polling::{Events, Poller};

use crate::dialect::{Dialect, Heard};
use crate::loads::Load;
use crate::servers::Server;

const CONTACTS: usize = 4;
/// A body starts with the time of its sending.
const STAMP_DIGITS: usize = 12;
const LOGINS_AT_ONCE: usize = 100;
/// This long without news means that the rest is lost.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Figures {
    pub rate: f64,
    pub cpu_micros: f64,
    pub p50_millis: f64,
    pub p99_millis: f64,
    pub mib: usize,
    /// Refused, unanswered, undelivered or delivered twice.
    pub failures: u64,
}

trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

struct User {
    stream: Box<dyn Stream>,
    input: BytesMut,
    unsent: Vec<u8>,
    sends: u16,
}

#[derive(Default)]
struct Counts {
    awaited_welcomes: usize,
    sent: u64,
    accepted: u64,
    refused: u64,
    delivered: u64,
}

pub struct Crowd<'a> {
    server: &'a Server,
    load: &'a Load,
    poller: Poller,
    events: Events,
    users: Vec<User>,
    /// Those with something to write.
    waiting: Vec<usize>,
    room: Vec<u8>,
    body: String,
    start: Instant,
    /// Until then an answer brings the next send.
    refills_until: Instant,
    counts: Counts,
    latencies: Histogram<u64>,
}

fn connect(server: &Server, poller: &Poller, key: usize) -> Box<dyn Stream> {
    let mut socket = TcpStream::connect(server.address).unwrap();
    socket.set_nodelay(true).unwrap();
    crate::floor::watch(poller, &socket, key);
    if server.dialect == Dialect::TurmsOnWebSocket {
        tungstenite::client(format!("ws://{}", server.address), &socket).unwrap();
    }
    let open = |config| rustls::ClientConnection::new(config, server.address.ip().into()).unwrap();
    let mut tls = server.tls.clone().map(open);
    tls.iter_mut().for_each(|tls| _ = tls.complete_io(&mut socket).unwrap());
    socket.set_nonblocking(true).unwrap();
    match tls {
        Some(tls) => Box::new(rustls::StreamOwned::new(tls, socket)),
        None => Box::new(socket),
    }
}

impl<'a> Crowd<'a> {
    pub fn log_in(server: &'a Server, load: &'a Load) -> Self {
        let (poller, events, start) = (Poller::new().unwrap(), Events::new(), Instant::now());
        let (users, waiting, counts) = Default::default();
        let (room, latencies) = (vec![0; 256 << 10], Histogram::new(2).unwrap());
        let body = std::iter::repeat_with(fastrand::alphanumeric).take(load.bytes).collect();
        let mut crowd = Self {
            server,
            load,
            poller,
            events,
            users,
            waiting,
            room,
            body,
            start,
            refills_until: start,
            counts,
            latencies,
        };
        for index in 0..load.users {
            crowd.add_user(index);
            while crowd.counts.awaited_welcomes > if index + 1 < load.users { LOGINS_AT_ONCE } else { 0 } {
                assert!(crowd.turn(PATIENCE), "a login is not answered");
            }
        }
        crowd
    }

    fn add_user(&mut self, index: usize) {
        let stream = connect(self.server, &self.poller, index);
        let mut user = User { stream, input: BytesMut::new(), unsent: Vec::new(), sends: 0 };
        self.counts.awaited_welcomes +=
            self.server.dialect.log_in(&mut user.unsent, index as i64 + 1, self.group_of(index));
        self.users.push(user);
        self.waiting.push(index);
    }

    fn group_of(&self, index: usize) -> Option<i64> {
        self.load.group_size.map(|size| self.server.groups[index / size])
    }

    pub fn run(&mut self, duration: Duration) -> Figures {
        let (load, start, cpu) = (self.load, Instant::now(), self.server.cpu());
        self.counts = Counts::default();
        self.latencies.reset();
        match load.rate {
            Some(rate) => {
                while start.elapsed() < duration {
                    match Duration::from_secs_f64(self.counts.sent as f64 / rate).checked_sub(start.elapsed()) {
                        Some(wait) => _ = self.turn(wait),
                        None => self.send(fastrand::usize(..load.senders)),
                    }
                }
            }
            None => {
                self.refills_until = start + duration;
                (0..load.senders * load.window).for_each(|count| self.send(count % load.senders));
            }
        }
        let missing = |&Counts { sent, accepted, refused, delivered, .. }: &Counts| {
            sent - accepted - refused + delivered.abs_diff(accepted * load.group_size.map_or(1, |size| size as u64 - 1))
        };
        while missing(&self.counts) > 0 && self.turn(PATIENCE) {}
        let delivered = self.counts.delivered as f64;
        let [p50_millis, p99_millis] = [0.5, 0.99].map(|it| self.latencies.value_at_quantile(it) as f64 / 1e3);
        Figures {
            rate: delivered / start.elapsed().as_secs_f64(),
            cpu_micros: (self.server.cpu() - cpu).as_secs_f64() * 1e6 / delivered,
            p50_millis,
            p99_millis,
            mib: self.server.resident_mib(),
            failures: missing(&self.counts) + self.counts.refused,
        }
    }

    fn send(&mut self, index: usize) {
        let users = self.load.users;
        let contact = || (index + 1 + fastrand::usize(..CONTACTS.min(users - 1)) * (users / 7).max(1)) % users;
        let target = self.group_of(index).map_or_else(|| (contact() as i64 + 1, false), |group| (group, true));
        let mut stamp = String::with_capacity(STAMP_DIGITS);
        write!(stamp, "{:0STAMP_DIGITS$}", self.start.elapsed().as_micros() as u64).unwrap();
        self.body.replace_range(..STAMP_DIGITS, &stamp);
        let user = &mut self.users[index];
        self.waiting.extend(user.unsent.is_empty().then_some(index));
        user.sends = user.sends.wrapping_add(1);
        self.server.dialect.send(&mut user.unsent, (index as i64 + 1, user.sends), target, &self.body);
        self.counts.sent += 1;
    }

    /// Writes, and then reads. False if it has waited all that time for nothing.
    fn turn(&mut self, patience: Duration) -> bool {
        self.waiting.retain(|&index| {
            let User { stream, unsent, .. } = &mut self.users[index];
            match stream.write(unsent) {
                Ok(length) => drop(unsent.drain(..length)),
                Err(error) => assert_eq!(error.kind(), ErrorKind::WouldBlock),
            }
            !unsent.is_empty()
        });
        self.events.clear();
        let is_stuck = !self.waiting.is_empty();
        self.poller.wait(&mut self.events, Some(if is_stuck { Duration::from_millis(1) } else { patience })).unwrap();
        let ready = Vec::from_iter(self.events.iter().map(|event| event.key));
        ready.iter().for_each(|index| self.read(*index));
        is_stuck || !ready.is_empty()
    }

    fn read(&mut self, index: usize) {
        let User { stream, input, .. } = &mut self.users[index];
        match stream.read(&mut self.room) {
            Ok(0) => panic!("the server has closed a connection"),
            Ok(length) => input.extend_from_slice(&self.room[..length]),
            Err(error) => assert_eq!(error.kind(), ErrorKind::WouldBlock),
        }
        let now = Instant::now();
        while let Some(heard) = self.server.dialect.next(&mut self.users[index].input) {
            match heard {
                Heard::Welcome => self.counts.awaited_welcomes -= 1,
                Heard::Answer { is_success } => {
                    *if is_success { &mut self.counts.accepted } else { &mut self.counts.refused } += 1;
                    if now < self.refills_until {
                        self.send(index);
                    }
                }
                Heard::Message(body) => {
                    let sent: u64 = str::from_utf8(&body[..STAMP_DIGITS]).unwrap().parse().unwrap();
                    self.latencies.record((now - self.start).as_micros() as u64 - sent).unwrap();
                    self.counts.delivered += 1;
                }
                Heard::Other => {}
            }
        }
    }
}
