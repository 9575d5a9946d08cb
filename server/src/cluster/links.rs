//! One ordered stream of news to each other node, with no I/O.
//!
//! Redis may lose a frame, so each is numbered, and sent again until the peer has acted on it. A link lasts for as long
//! as both leases do.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use smol::channel::{Receiver, Sender, bounded, unbounded};

use super::{Answer, News, Question, Seat};
use crate::model::{Map, Millis, Node, now};
use crate::runtime::{Busy, within};

/// This process's own name for a peer's lease. It is not soon used again, so no push can stray to a successor.
pub type PeerId = u16;
pub const HERE: PeerId = 0;

const FRAME_BYTES: usize = 128 << 10;
/// Frames on their way to one peer, which keeps Redis' buffers small.
const WINDOW: usize = 16;
/// With more waiting for a peer, its pushes are dropped and it closes its sessions.
const MAX_BACKLOG_BYTES: usize = 32 << 20;
/// Heartbeats without progress, after which frames are repeated.
const RESEND_AFTER: u32 = 3;

#[derive(Serialize, Deserialize)]
struct Frame<'a> {
    /// The sender's token.
    from: i64,
    /// How many of the receiver's frames the sender has acted on.
    heard: u64,
    /// How many it has made itself. They hold what it had to say to those.
    made: u64,
    /// From 1. With 0 there is no news.
    number: u64,
    news: &'a [u8],
}

#[derive(Clone, Default)]
pub struct Peer {
    pub id: PeerId,
    pub token: i64,
    /// Of its lease.
    pub number: i32,
    /// `None` until it has told of all its sessions.
    pub profile: Option<Node>,
    pub heard_date: Millis,
    pub has_said_farewell: bool,
    /// Since when it has left frames unconfirmed.
    pub stuck_since: Option<Instant>,
}

#[derive(Default)]
struct Link {
    peer: Peer,
    /// Those that the peer has not confirmed. The last one grows until it is sent.
    frames: VecDeque<Vec<u8>>,
    bytes: usize,
    confirmed: u64,
    /// Those that are confirmed, and whose effects this node has heard of too.
    settled: u64,
    /// Each confirmation, after the count of the peer's frames that settles it.
    unsettled: VecDeque<(u64, u64)>,
    /// How many of `frames` are on their way, and how many ever were.
    sent: usize,
    sealed: usize,
    /// Since the last progress.
    idle_beats: u32,
    heard: u64,
    owes_word: bool,
    is_overrun: bool,
}

impl Link {
    fn add(&mut self, news: &News<'_>) {
        if self.frames.len() == self.sealed || self.frames.back().is_some_and(|it| it.len() >= FRAME_BYTES) {
            self.frames.push_back(Vec::new());
        }
        let Some(frame) = self.frames.back_mut() else { return };
        let before = frame.len();
        postcard::to_io(news, &mut *frame).expect("news has known lengths, and a Vec takes every write");
        self.bytes += frame.len() - before;
        self.peer.stuck_since.get_or_insert_with(Instant::now);
    }

    fn made(&self) -> u64 {
        self.confirmed + self.frames.len() as u64
    }

    fn confirm(&mut self, heard: u64, made: u64) {
        let count @ 1.. = (heard.saturating_sub(self.confirmed) as usize).min(self.sealed) else { return };
        self.bytes -= self.frames.drain(..count).map(|frame| frame.len()).sum::<usize>();
        (self.confirmed, self.sent, self.sealed) =
            (self.confirmed + count as u64, self.sent.saturating_sub(count), self.sealed - count);
        (self.idle_beats, self.peer.stuck_since) = (0, (!self.frames.is_empty()).then(Instant::now));
        self.unsettled.push_back((made, self.confirmed));
        if self.is_overrun && self.bytes < MAX_BACKLOG_BYTES / 2 {
            self.is_overrun = false;
            self.add(&News::Overrun);
        }
    }
}

/// A peer, and one of its frames.
type Due = (PeerId, u64);

#[derive(Default)]
struct State {
    links: BTreeMap<PeerId, Link>,
    last_id: PeerId,
    /// From the loss of a lease until the links are open again. Meanwhile news reaches nobody.
    is_adrift: bool,
    /// Each with the frame that every peer must confirm. Those rise, so the first is due first.
    waiters: VecDeque<(Vec<Due>, Sender<()>)>,
    askers: Map<u64, Sender<Answer>>,
}

impl State {
    fn wake_waiters(&mut self) {
        for link in self.links.values_mut() {
            while let Some((_, confirmed)) = link.unsettled.pop_front_if(|(made, _)| *made <= link.heard) {
                link.settled = confirmed;
            }
        }
        let is_met = |(peer, frame): &Due| self.links.get(peer).is_none_or(|link| link.settled >= *frame);
        while let Some((_, waiter)) =
            self.waiters.pop_front_if(|(due, waiter)| waiter.is_closed() || due.iter().all(is_met))
        {
            let _ = waiter.try_send(());
        }
    }
}

/// What has come from Redis.
pub enum Arrival<'a> {
    /// This node's own heartbeat.
    Echo,
    /// From a lease that is not known, or not yet.
    Stranger,
    /// [`Links::confirm`] must follow.
    News(PeerId, Vec<News<'a>>),
    Nothing,
}

pub struct Links {
    /// How long a write waits for the other nodes. `None` outside a cluster.
    patience: Option<Duration>,
    state: Mutex<State>,
    has_output: (Sender<()>, Receiver<()>),
}

impl Links {
    pub fn new(patience: Option<Duration>) -> Self {
        Self { patience, state: Mutex::default(), has_output: bounded(1) }
    }

    #[inline]
    pub fn are_on(&self) -> bool {
        self.patience.is_some()
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        let _ = self.has_output.0.try_send(());
        result
    }

    pub fn open(&self, token: i64, number: i32) -> PeerId {
        let state = &mut *self.state.lock();
        let id = loop {
            state.last_id = state.last_id.wrapping_add(1);
            if state.last_id != HERE && !state.links.contains_key(&state.last_id) {
                break state.last_id;
            }
        };
        state.links.insert(
            id,
            Link { peer: Peer { id, token, number, heard_date: now(), ..Peer::default() }, ..Link::default() },
        );
        id
    }

    /// The peer has lost its lease.
    pub fn close(&self, peer: PeerId) {
        let state = &mut *self.state.lock();
        state.links.remove(&peer);
        state.wake_waiters();
    }

    /// This node has lost its own, so whoever waits does so in vain.
    pub fn close_all(&self) {
        let state = &mut *self.state.lock();
        *state = State { last_id: state.last_id, is_adrift: true, ..State::default() };
    }

    /// Every other node has its link. Those may have missed news if this one was adrift.
    pub fn complete(&self) {
        if std::mem::take(&mut self.state.lock().is_adrift) {
            self.tell_all(|_| News::Reload);
        }
    }

    pub fn peers(&self) -> Vec<Peer> {
        self.state.lock().links.values().map(|link| link.peer.clone()).collect()
    }

    pub fn update<T>(&self, peer: PeerId, change: impl FnOnce(&mut Peer) -> T) -> Option<T> {
        self.state.lock().links.get_mut(&peer).map(|link| change(&mut link.peer))
    }

    pub fn tell(&self, peer: PeerId, news: &News<'_>) {
        self.change(|state| state.links.get_mut(&peer).map(|link| link.add(news)));
    }

    #[inline]
    pub fn tell_all<'a>(&self, news: impl Fn(PeerId) -> News<'a>) {
        if self.are_on() {
            self.change(|state| state.links.iter_mut().for_each(|(peer, link)| link.add(&news(*peer))));
        }
    }

    /// Once for each node. It empties `seats`.
    pub fn push(&self, seats: &mut Vec<Seat>, payload: &[u8]) {
        seats.sort_unstable_by_key(|seat| seat.node);
        self.change(|state| {
            for seats in seats.chunk_by(|a, b| a.node == b.node) {
                let Some(link) = state.links.get_mut(&seats[0].node) else { continue };
                link.is_overrun |= link.bytes > MAX_BACKLOG_BYTES;
                if !link.is_overrun {
                    link.add(&News::Push(seats.into(), payload));
                }
            }
        });
        seats.clear();
    }

    /// Returns once every other node has acted on all that it was told so far, or has lost its lease.
    pub async fn settle(&self) -> Result<(), Busy> {
        let Some(patience) = self.patience else { return Ok(()) };
        let (waiter, settled) = bounded(1);
        {
            let state = &mut *self.state.lock();
            if state.is_adrift {
                return Err(Busy);
            }
            let due = state.links.iter().map(|(peer, link)| (*peer, link.made()));
            state.waiters.push_back((due.collect(), waiter));
            state.wake_waiters();
        }
        within(patience, settled.recv()).await.and_then(Result::ok).ok_or(Busy)
    }

    /// One peer, or else all. A question is not settled before its reply has come.
    pub async fn ask(&self, whom: Option<PeerId>, question: Question) -> Result<Vec<Answer>, Busy> {
        let (id, (asker, answers)) = (fastrand::u64(..), unbounded());
        self.change(|state| {
            state.askers.retain(|_, asker| !asker.is_closed());
            state.askers.insert(id, asker);
            let asked = state.links.iter_mut().filter(|(peer, _)| whom.is_none_or(|it| it == **peer));
            asked.for_each(|(_, link)| link.add(&News::Ask(id, question.clone())));
        });
        self.settle().await.map(|()| std::iter::from_fn(|| answers.try_recv().ok()).collect())
    }

    pub fn pass_on(&self, id: u64, answer: Answer) {
        if let Some(asker) = self.state.lock().askers.get(&id) {
            let _ = asker.try_send(answer);
        }
    }

    pub async fn output(&self) {
        let _ = self.has_output.1.recv().await;
    }

    /// Each frame with its receiver's token. A beat adds one for every node, this one too, and repeats what is overdue.
    pub fn take_output(&self, from: i64, is_beat: bool) -> Vec<(i64, Vec<u8>)> {
        let encode = |(heard, made), number, news: &[u8]| {
            postcard::to_stdvec(&Frame { from, heard, made, number, news }).unwrap_or_default()
        };
        let mut output = Vec::from_iter(is_beat.then(|| (from, encode((0, 0), 0, &[]))));
        for link in self.state.lock().links.values_mut() {
            link.idle_beats += u32::from(is_beat && link.sent > 0);
            if link.idle_beats == RESEND_AFTER {
                (link.sent, link.idle_beats) = (0, 0);
            }
            let (due, counts) = (link.sent..link.frames.len().min(WINDOW), (link.heard, link.made()));
            if (std::mem::take(&mut link.owes_word) || is_beat) && due.is_empty() {
                output.push((link.peer.token, encode(counts, 0, &[])));
            }
            (link.sent, link.sealed) = (due.end, link.sealed.max(due.end));
            output.extend(
                due.map(|at| (link.peer.token, encode(counts, link.confirmed + at as u64 + 1, &link.frames[at]))),
            );
        }
        output
    }

    pub fn receive<'a>(&self, own_token: i64, frame: &'a [u8]) -> postcard::Result<Arrival<'a>> {
        let Frame { from, heard, made, number, mut news } = postcard::from_bytes(frame)?;
        let peer = self.change(|state| {
            let link = state.links.values_mut().find(|link| link.peer.token == from)?;
            link.confirm(heard, made);
            link.peer.heard_date = now();
            let found = (link.peer.id, number == link.heard + 1);
            state.wake_waiters();
            Some(found)
        });
        Ok(match peer {
            None if from == own_token => Arrival::Echo,
            None => Arrival::Stranger,
            Some((_, false)) => Arrival::Nothing,
            Some((peer, true)) => {
                let next = || {
                    (!news.is_empty()).then(|| postcard::take_from_bytes(news).map(|(it, rest)| (news = rest, it).1))
                };
                Arrival::News(peer, std::iter::from_fn(next).collect::<postcard::Result<_>>()?)
            }
        })
    }

    /// All news of the last frame has been acted on.
    pub fn confirm(&self, peer: PeerId) {
        self.change(|state| {
            state.links.entry(peer).and_modify(|link| (link.heard, link.owes_word) = (link.heard + 1, true));
            state.wake_waiters();
        });
    }
}

#[test]
fn news_comes_once_and_in_order_whatever_is_lost_and_a_backlog_is_bounded() {
    use smol::future::{block_on, poll_once};
    let [a, b] = [(); 2].map(|()| Links::new(Some(Duration::from_secs(60))));
    let (to_b, _, mut random, mut heard) = (a.open(2, 2), b.open(1, 1), fastrand::Rng::with_seed(1), Vec::new());
    let mut exchange = |heard: &mut Vec<i64>, losses: u8| {
        for (_, frame) in
            a.take_output(1, random.bool()).into_iter().filter(|(to, _)| *to == 2 && random.u8(..) >= losses)
        {
            let Arrival::News(peer, news) = b.receive(2, &frame).unwrap() else { continue };
            heard.extend(news.iter().filter_map(|it| match it {
                News::Regard(number, _) => Some(*number),
                News::Overrun => Some(-1),
                _ => None,
            }));
            b.confirm(peer);
        }
        b.take_output(2, true).iter().filter(|_| random.u8(..) >= losses).for_each(|(_, it)| drop(a.receive(1, it)));
    };
    for number in 0..500 {
        a.tell(to_b, &News::Regard(number, 0));
        exchange(&mut heard, 100);
    }
    let (seat, payload) = (Seat { node: to_b, ..Seat::FIRST }, vec![0; 1 << 20]);
    (0..100).for_each(|_| a.push(&mut vec![seat], &payload));
    assert!(a.state.lock().links[&to_b].bytes < MAX_BACKLOG_BYTES + (2 << 20));
    let mut settled = Box::pin(a.settle());
    assert!(block_on(poll_once(&mut settled)).is_none());
    (0..500).for_each(|_| exchange(&mut heard, 0));
    assert!(heard.into_iter().eq((0..500).chain([-1])) && block_on(settled).is_ok());
}
