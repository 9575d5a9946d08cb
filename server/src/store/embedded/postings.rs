//! Postings, the entries of every message index. They are stored in runs, since a key for each would cost more
//! than all the rest of a send.

use fjall::Slice;

use crate::model::{Millis, Party, Position, UserId};
use crate::store::record::encode;
use crate::store::{Error, Result};

/// A reader decodes a whole run to use any of it.
const RUN_LENGTH: usize = 256;

/// Who a message was to the owner of the index, and what it is. A message to oneself is both sent and received.
pub(super) mod flag {
    pub const SENT: u8 = 1;
    pub const RECEIVED: u8 = 2;
    pub const SYSTEM: u8 = 4;
    /// For its sender.
    pub const MARKS_READ: u8 = 8;
    pub(super) const PEER_IS_GROUP: u8 = 16;
    pub const NOTICE: u8 = 32;
    /// It stands for a revision, not for a sending.
    pub const CHANGE: u8 = 64;
    pub(super) const BITS: u32 = 7;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Posting {
    pub position: Position,
    /// The offset at which the message was sent.
    pub subject: u64,
    /// Never after `position.time`.
    pub delivery_date: Millis,
    /// In a user's index the other side; in a group's, the sender.
    pub peer: Party,
    pub flags: u8,
}

impl Posting {
    /// Whether it has any of the flags.
    pub(super) fn is(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    /// In a user's index, the private conversation whose message this is.
    pub(super) fn private_peer(&self) -> Option<UserId> {
        self.peer.user().filter(|_| !self.is(flag::CHANGE))
    }
}

/// Enough of a series' last posting to tell whether it is a visible message.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Latest {
    pub position: Position,
    pub flags: u8,
}

impl Latest {
    pub(super) fn of(posting: &Posting) -> Self {
        Self { position: posting.position, flags: posting.flags }
    }

    pub(super) fn posting(self) -> Posting {
        let Self { position, flags } = self;
        Posting { position, subject: position.offset, delivery_date: position.time, peer: Party::User(0), flags }
    }
}

/// A posting as steps from the one before: offset, time with flags, and peer. Then how far back its date lies, or for
/// a change its subject.
type Steps = (u64, u64, i64, u64);

#[derive(Clone)]
pub(super) struct Run {
    pub last: Position,
    pub bytes: Slice,
}

#[derive(Default)]
struct RunWriter {
    bytes: Vec<u8>,
    last: Position,
    last_peer: i64,
    last_flags: u8,
    count: u32,
}

impl RunWriter {
    #[inline]
    fn push(&mut self, posting: &Posting) -> usize {
        let Posting { position, subject, delivery_date, peer, flags } = *posting;
        let flags = flags | if matches!(peer, Party::Group(_)) { flag::PEER_IS_GROUP } else { 0 };
        let steps: Steps = (
            position.offset - self.last.offset,
            position.time.abs_diff(self.last.time) << flag::BITS | u64::from(flags),
            peer.id().wrapping_sub(self.last_peer),
            if posting.is(flag::CHANGE) { position.offset - subject } else { position.time.abs_diff(delivery_date) },
        );
        let before = self.bytes.len();
        encode(&steps, &mut self.bytes);
        (self.last, self.last_peer, self.last_flags) = (position, peer.id(), posting.flags);
        self.count += 1;
        self.bytes.len() - before
    }

    fn run(&self) -> Run {
        Run { last: self.last, bytes: self.bytes[..].into() }
    }
}

/// Postings in the order of their positions, cut into runs.
#[derive(Default)]
pub(super) struct RunSeries {
    full: Vec<Run>,
    /// Never empty after the first push.
    open: RunWriter,
}

impl RunSeries {
    /// Returns the bytes that it added.
    #[inline]
    pub(super) fn push(&mut self, posting: &Posting) -> usize {
        if self.open.count as usize == RUN_LENGTH {
            self.full.push(self.open.run());
            self.open.bytes.clear();
            self.open = RunWriter { bytes: std::mem::take(&mut self.open.bytes), ..RunWriter::default() };
        }
        self.open.push(posting)
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = Run> {
        self.runs_from(Millis::MIN)
    }

    /// Those that end at the time or later.
    pub(super) fn runs_from(&self, time: Millis) -> impl Iterator<Item = Run> {
        let full = &self.full[self.full.partition_point(|run| run.last.time < time)..];
        full.iter().cloned().chain((self.open.last.time >= time).then(|| self.open.run()))
    }

    pub(super) fn latest(&self) -> Latest {
        Latest { position: self.open.last, flags: self.open.last_flags }
    }

    pub(super) fn count(&self) -> usize {
        self.full.len() * RUN_LENGTH + self.open.count as usize
    }
}

pub(super) fn encode_run(postings: &[Posting]) -> Run {
    let mut writer = RunWriter::default();
    for posting in postings {
        writer.push(posting);
    }
    writer.run()
}

pub(super) fn decode_run(mut bytes: &[u8]) -> Result<Vec<Posting>> {
    let (mut postings, mut position, mut peer_id) = (Vec::with_capacity(bytes.len() / 5), Position::default(), 0_i64);
    while !bytes.is_empty() {
        let (offset, time_and_flags, peer, lag): Steps;
        ((offset, time_and_flags, peer, lag), bytes) =
            postcard::take_from_bytes(bytes).map_err(|_| Error::Damaged("a message index is unreadable".into()))?;
        let flags = time_and_flags as u8 & ((1 << flag::BITS) - 1);
        position.offset = position.offset.wrapping_add(offset);
        position.time = position.time.wrapping_add_unsigned(time_and_flags >> flag::BITS);
        peer_id = peer_id.wrapping_add(peer);
        let (back, lag) = if flags & flag::CHANGE == 0 { (0, lag) } else { (lag, 0) };
        postings.push(Posting {
            position,
            subject: position.offset.wrapping_sub(back),
            delivery_date: position.time.wrapping_sub_unsigned(lag),
            peer: if flags & flag::PEER_IS_GROUP == 0 { Party::User(peer_id) } else { Party::Group(peer_id) },
            flags: flags & !flag::PEER_IS_GROUP,
        });
    }
    Ok(postings)
}
