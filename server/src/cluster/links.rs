//! The links to all other nodes, and the writes that wait for them. A link lasts for as long as both leases do.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use smol::channel::{Receiver, Sender, bounded, unbounded};

use super::link::{Frame, Link};
use super::{Answer, HERE, News, Peer, PeerId, Question, Seat};
use crate::model::{Map, now};
use crate::runtime::{Busy, within};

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
        self.links.values_mut().for_each(Link::settle);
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
        state.links.insert(id, Link::new(Peer { id, token, number, heard_date: now(), ..Peer::default() }));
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
                state.links.entry(seats[0].node).and_modify(|link| link.push(seats, payload));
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
        let mut output = Vec::from_iter(is_beat.then(|| (from, Frame { from, ..Frame::default() }.to_bytes())));
        for link in self.state.lock().links.values_mut() {
            let token = link.peer.token;
            link.take_output(from, is_beat, |frame| output.push((token, frame)));
        }
        output
    }

    pub fn receive<'a>(&self, own_token: i64, frame: &'a [u8]) -> anyhow::Result<Arrival<'a>> {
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
                Arrival::News(peer, std::iter::from_fn(next).collect::<Result<_, _>>()?)
            }
        })
    }

    /// All news of the last frame has been acted on.
    pub fn confirm(&self, peer: PeerId) {
        self.change(|state| {
            state.links.entry(peer).and_modify(Link::note_heard);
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
    assert!(a.state.lock().links[&to_b].bytes < super::link::MAX_BACKLOG_BYTES + (2 << 20));
    let mut settled = Box::pin(a.settle());
    assert!(block_on(poll_once(&mut settled)).is_none());
    (0..500).for_each(|_| exchange(&mut heard, 0));
    assert!(heard.into_iter().eq((0..500).chain([-1])) && block_on(settled).is_ok());
}
