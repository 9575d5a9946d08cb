//! One worker's sockets and their poller. An idle connection is one slab entry: no task, buffer or timer.
//!
//! The poller is level-triggered. `polling` does not ask for `EPOLLRDHUP`, so by edges a hang-up that arrives with
//! data shows only on a second read, and that read costs more than the kernel's second look.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::{Buf, BytesMut};
use polling::{Event, Events, Poller};
use slab::Slab;

use super::outbox::{Outbox, Payload, Queue};
use super::{Alarm, Stream};

/// A connection of one worker. The key of a closed connection finds nothing, even once its place is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Key {
    index: u32,
    generation: u32,
}

impl Key {
    pub const FIRST: Self = Self { index: 0, generation: 0 };
}

/// The state of a connection, as far as the reactor needs it.
pub trait Framing {
    fn frame(&self, payload: &[u8], out: &mut Vec<u8>);

    /// The last step before the socket, such as encryption.
    fn seal(&mut self, bytes: &mut Vec<u8>, is_last: bool) -> io::Result<()>;
}

#[derive(Clone, Copy)]
pub struct Readiness {
    pub key: Key,
    pub is_readable: bool,
    pub is_writable: bool,
    /// Nothing can be written any more. The poller says so even of a connection that is not being read.
    pub is_broken: bool,
}

struct Socket<S> {
    stream: Stream,
    generation: u32,
    is_reading: bool,
    /// Whether to shut the writing side once all is sent.
    is_finishing: bool,
    queue: Queue,
    backlog: Option<Box<Backlog>>,
    state: S,
}

/// What the kernel would not take yet.
struct Backlog {
    bytes: BytesMut,
    /// The first write that did not fit, plus the allowance. So one large answer never counts as falling behind.
    limit: usize,
}

pub struct Reactor<S> {
    alarm: Arc<Alarm>,
    events: Events,
    sockets: Slab<Socket<S>>,
    last_generation: u32,
    outbox: Outbox,
    /// One connection's frames, joined for a single write.
    gathered: Vec<u8>,
    unsent: Unsent,
}

/// The bounds on backlogs.
struct Unsent {
    max_each: usize,
    /// Past this sum, each has only `SCARCE_BYTES`.
    max_total: usize,
    total: usize,
}

const SCARCE_BYTES: usize = 16 << 10;

impl<S: Framing> Reactor<S> {
    pub fn new(alarm: Arc<Alarm>, max_unsent_each: usize, max_unsent_total: usize) -> Self {
        let unsent = Unsent { max_each: max_unsent_each, max_total: max_unsent_total, total: 0 };
        let (events, sockets, outbox) = (Events::new(), Slab::new(), Outbox::default());
        Self { alarm, events, sockets, last_generation: 0, outbox, gathered: Vec::new(), unsent }
    }

    /// `stream` must be non-blocking.
    pub fn add(&mut self, stream: Stream, state: S) -> io::Result<Key> {
        let place = self.sockets.vacant_entry();
        self.last_generation = self.last_generation.wrapping_add(1);
        let key = Key { index: place.key() as u32, generation: self.last_generation };
        stream.watch(&self.alarm.poller, Event::readable(place.key()))?;
        let (generation, queue) = (key.generation, Queue::EMPTY);
        place.insert(Socket { stream, generation, is_reading: true, is_finishing: false, queue, backlog: None, state });
        Ok(key)
    }

    #[inline]
    pub fn state(&mut self, key: Key) -> Option<&mut S> {
        find(&mut self.sockets, key).map(|socket| &mut socket.state)
    }

    pub fn len(&self) -> usize {
        self.sockets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.sockets.is_empty()
    }

    /// The sum of what peers have yet to take.
    pub fn unsent_bytes(&self) -> usize {
        self.unsent.total
    }

    pub fn keys_where(&self, is_wanted: impl Fn(&S) -> bool) -> Vec<Key> {
        self.sockets
            .iter()
            .filter(|(_, socket)| is_wanted(&socket.state))
            .map(|(index, socket)| Key { index: index as u32, generation: socket.generation })
            .collect()
    }

    /// Sleeps until a socket is ready, the alarm rings or the deadline comes.
    pub fn wait(&mut self, deadline: Instant, ready: &mut Vec<Readiness>) -> io::Result<()> {
        self.events.clear();
        let waited = self.alarm.poll(&mut self.events, deadline);
        ready.extend(self.events.iter().filter_map(|event| {
            let key = Key { index: event.key as u32, generation: self.sockets.get(event.key)?.generation };
            let is_broken = event.is_interrupt() || event.is_err() == Some(true);
            Some(Readiness { key, is_readable: event.readable, is_writable: event.writable, is_broken })
        }));
        waited
    }

    /// Sleeps without looking at the sockets.
    pub fn wait_for_alarm(&self, at_most: Duration) {
        self.alarm.park(at_most);
    }

    pub fn read(&mut self, key: Key, room: &mut [u8]) -> io::Result<usize> {
        find(&mut self.sockets, key).ok_or(ErrorKind::NotConnected)?.stream.read(room)
    }

    /// While a socket is not read, TCP slows its sender down.
    pub fn set_reading(&mut self, key: Key, is_reading: bool) -> io::Result<()> {
        match find(&mut self.sockets, key) {
            Some(socket) if socket.is_reading != is_reading => {
                socket.is_reading = is_reading;
                socket.declare_interest(key, &self.alarm.poller)
            }
            _ => Ok(()),
        }
    }

    /// Whether the peer has yet to take what was written to it.
    pub fn is_behind(&mut self, key: Key) -> bool {
        find(&mut self.sockets, key).is_some_and(|socket| socket.backlog.is_some())
    }

    #[inline]
    pub fn payload(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Payload {
        self.outbox.add(write)
    }

    pub fn bytes(&self, payload: Payload) -> &[u8] {
        self.outbox.bytes(payload)
    }

    /// Queues the payload for the next flush, if the connection is there and `is_wanted` by its state.
    #[inline]
    pub fn send_if(&mut self, key: Key, payload: Payload, is_wanted: impl FnOnce(&S) -> bool) {
        if let Some(socket) = find(&mut self.sockets, key).filter(|socket| is_wanted(&socket.state)) {
            self.outbox.enqueue(key, &mut socket.queue, payload);
        }
    }

    /// Sends `last_words` unframed, and then the end of the stream.
    pub fn finish(&mut self, key: Key, last_words: &[u8]) {
        let payload = self.payload(|out| out.extend_from_slice(last_words)).raw();
        if let Some(socket) = find(&mut self.sockets, key) {
            socket.is_finishing = true;
            self.outbox.enqueue(key, &mut socket.queue, payload);
        }
    }

    /// The connections that the next flush writes to, and the memory that it frees.
    pub fn unflushed(&self) -> (usize, usize) {
        (self.outbox.waiting.len(), self.outbox.size())
    }

    /// Makes one write to each connection with queued payloads. Returns those that failed or fell too far behind.
    pub fn flush(&mut self) -> Vec<Key> {
        let mut failed = Vec::new();
        for &key in &self.outbox.waiting {
            let Some(socket) = find(&mut self.sockets, key) else { continue };
            self.gathered.clear();
            for payload in self.outbox.payloads(std::mem::replace(&mut socket.queue, Queue::EMPTY)) {
                if payload.is_raw {
                    self.gathered.extend_from_slice(self.outbox.bytes(payload));
                } else {
                    socket.state.frame(self.outbox.bytes(payload), &mut self.gathered);
                }
            }
            let sealed = socket.state.seal(&mut self.gathered, socket.is_finishing);
            if sealed.and_then(|()| socket.write(key, &self.gathered, &mut self.unsent, &self.alarm.poller)).is_err() {
                failed.push(key);
            }
        }
        self.outbox.clear();
        failed
    }

    /// Goes on writing to a socket that has become writable.
    pub fn write_backlog(&mut self, key: Key) -> io::Result<()> {
        let Some(socket) = find(&mut self.sockets, key) else { return Ok(()) };
        let Some(backlog) = &mut socket.backlog else { return Ok(()) };
        let written = socket.stream.write_some(&backlog.bytes)?;
        backlog.bytes.advance(written);
        self.unsent.total -= written;
        if !backlog.bytes.is_empty() {
            return Ok(());
        }
        socket.backlog = None;
        socket.declare_interest(key, &self.alarm.poller)?;
        socket.finish_if_due()
    }

    /// Gives back what a burst has left allocated.
    pub fn trim(&mut self) {
        self.outbox.trim();
        self.gathered = Vec::new();
        if self.sockets.len() < self.sockets.capacity() / 4 {
            self.sockets.shrink_to_fit();
        }
    }
}

impl<S> Reactor<S> {
    /// Closes the connection at once.
    pub fn remove(&mut self, key: Key) -> Option<S> {
        self.take(key).map(|(_, state)| state)
    }

    /// Gives the connection up, open. What is queued for it is lost.
    pub fn release(&mut self, key: Key) -> Option<(TcpStream, S)> {
        self.take(key).and_then(|(stream, state)| Some((stream.into_socket()?, state)))
    }

    /// The address that the peer has connected to.
    pub fn local_address(&mut self, key: Key) -> Option<IpAddr> {
        find(&mut self.sockets, key)?.stream.local_address()
    }

    fn take(&mut self, key: Key) -> Option<(Stream, S)> {
        find(&mut self.sockets, key)?;
        let socket = self.sockets.remove(key.index as usize);
        self.unsent.total -= socket.backlog.map_or(0, |backlog| backlog.bytes.len());
        socket.stream.unwatch(&self.alarm.poller);
        Some((socket.stream, socket.state))
    }
}

impl<S> Drop for Reactor<S> {
    fn drop(&mut self) {
        for socket in self.sockets.drain() {
            socket.stream.unwatch(&self.alarm.poller);
        }
    }
}

#[inline]
fn find<S>(sockets: &mut Slab<Socket<S>>, key: Key) -> Option<&mut Socket<S>> {
    sockets.get_mut(key.index as usize).filter(|socket| socket.generation == key.generation)
}

impl<S> Socket<S> {
    fn write(&mut self, key: Key, bytes: &[u8], unsent: &mut Unsent, poller: &Poller) -> io::Result<()> {
        if let Some(backlog) = &mut self.backlog {
            if backlog.bytes.len() > if unsent.total > unsent.max_total { SCARCE_BYTES } else { backlog.limit } {
                return Err(ErrorKind::QuotaExceeded.into());
            }
            backlog.bytes.extend_from_slice(bytes);
            unsent.total += bytes.len();
            return Ok(());
        }
        let rest = &bytes[self.stream.write_some(bytes)?..];
        if rest.is_empty() {
            return self.finish_if_due();
        }
        self.backlog = Some(Box::new(Backlog { bytes: rest.into(), limit: rest.len() + unsent.max_each }));
        unsent.total += rest.len();
        self.declare_interest(key, poller)
    }

    fn finish_if_due(&self) -> io::Result<()> {
        if self.is_finishing && self.queue.is_empty() { self.stream.end_writing() } else { Ok(()) }
    }

    fn declare_interest(&self, key: Key, poller: &Poller) -> io::Result<()> {
        let interest = Event::new(key.index as usize, self.is_reading, self.backlog.is_some());
        self.stream.rewatch(poller, interest)
    }
}
