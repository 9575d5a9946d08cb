//! One ordered stream of news to another node, with no I/O.
//!
//! Redis may lose a frame, so each is numbered, and sent again until the peer has acted on it.

use std::collections::VecDeque;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{News, Seat};
use crate::model::{Millis, Node};

/// This process's own name for a peer's lease. It is not soon used again, so no push can stray to a successor.
pub type PeerId = u16;
pub const HERE: PeerId = 0;

const FRAME_BYTES: usize = 128 << 10;
/// Frames on their way to one peer, which keeps Redis' buffers small.
const WINDOW: usize = 16;
/// With more waiting for a peer, its pushes are dropped and it closes its sessions.
pub(super) const MAX_BACKLOG_BYTES: usize = 32 << 20;
/// Heartbeats without progress, after which frames are repeated.
const RESEND_AFTER: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Frame<'a> {
    /// The sender's token.
    pub from: i64,
    /// How many of the receiver's frames the sender has acted on.
    pub heard: u64,
    /// How many it has made itself. They hold what it had to say to those.
    pub made: u64,
    /// From 1. With 0 there is no news.
    pub number: u64,
    pub news: &'a [u8],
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
pub(super) struct Link {
    pub peer: Peer,
    /// Those that the peer has not confirmed. The last one grows until it is sent.
    frames: VecDeque<Vec<u8>>,
    pub bytes: usize,
    confirmed: u64,
    /// Those that are confirmed, and whose effects this node has heard of too.
    pub settled: u64,
    /// Each confirmation, after the count of the peer's frames that settles it.
    unsettled: VecDeque<(u64, u64)>,
    /// How many of `frames` are on their way, and how many ever were.
    sent: usize,
    sealed: usize,
    /// Since the last progress.
    idle_beats: u32,
    pub heard: u64,
    owes_word: bool,
    is_overrun: bool,
}

impl Frame<'_> {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        postcard::to_vec(self).unwrap_or_default()
    }
}

impl Link {
    pub(super) fn new(peer: Peer) -> Self {
        Self { peer, ..Self::default() }
    }

    pub(super) fn push(&mut self, seats: &[Seat], payload: &[u8]) {
        self.is_overrun |= self.bytes > MAX_BACKLOG_BYTES;
        if !self.is_overrun {
            self.add(&News::Push(seats.into(), payload));
        }
    }

    /// All news of the peer's next frame has been acted on.
    pub(super) fn note_heard(&mut self) {
        (self.heard, self.owes_word) = (self.heard + 1, true);
    }

    pub(super) fn settle(&mut self) {
        while let Some((_, confirmed)) = self.unsettled.pop_front_if(|(made, _)| *made <= self.heard) {
            self.settled = confirmed;
        }
    }

    /// The frames to send now. A beat sends at least one, and repeats what is overdue.
    pub(super) fn take_output(&mut self, from: i64, is_beat: bool, mut send: impl FnMut(Vec<u8>)) {
        self.idle_beats += u32::from(is_beat && self.sent > 0);
        if self.idle_beats == RESEND_AFTER {
            (self.sent, self.idle_beats) = (0, 0);
        }
        let due = self.sent..self.frames.len().min(WINDOW);
        let word = Frame { from, heard: self.heard, made: self.made(), ..Frame::default() };
        if (std::mem::take(&mut self.owes_word) || is_beat) && due.is_empty() {
            send(word.to_bytes());
        }
        (self.sent, self.sealed) = (due.end, self.sealed.max(due.end));
        for at in due {
            send(Frame { number: self.confirmed + at as u64 + 1, news: &self.frames[at], ..word }.to_bytes());
        }
    }

    pub(super) fn add(&mut self, news: &News<'_>) {
        if self.frames.len() == self.sealed || self.frames.back().is_some_and(|it| it.len() >= FRAME_BYTES) {
            self.frames.push_back(Vec::new());
        }
        let Some(frame) = self.frames.back_mut() else { return };
        let before = frame.len();
        postcard::serialize_with_flavor(news, &mut *frame).expect("news has known lengths");
        self.bytes += frame.len() - before;
        self.peer.stuck_since.get_or_insert_with(Instant::now);
    }

    pub(super) fn made(&self) -> u64 {
        self.confirmed + self.frames.len() as u64
    }

    pub(super) fn confirm(&mut self, heard: u64, made: u64) {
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
