//! What a worker has to write in this turn. A payload is kept once, however many connections it is for.

use std::ops::Range;

use super::Key;

const NONE: u32 = u32::MAX;
/// Buffers above this size are freed by a trim.
const RESTING_BYTES: usize = 64 << 10;

/// Bytes in the outbox. It is valid until the next flush.
#[derive(Clone, Copy)]
pub struct Payload {
    start: u32,
    end: u32,
    /// Whether it goes out as it is, without the transport's framing.
    pub(super) is_raw: bool,
}

impl Payload {
    pub fn raw(self) -> Self {
        Self { is_raw: true, ..self }
    }
}

/// One connection's payloads, as a list linked through the outbox, so that a connection owns no buffer.
#[derive(Clone, Copy)]
pub(super) struct Queue {
    first: u32,
    last: u32,
}

impl Queue {
    pub(super) const EMPTY: Self = Self { first: NONE, last: NONE };

    pub(super) fn is_empty(self) -> bool {
        self.last == NONE
    }
}

#[derive(Default)]
pub(super) struct Outbox {
    bytes: Vec<u8>,
    /// A payload, and the link after it in the same queue.
    links: Vec<(Payload, u32)>,
    /// The connections whose queues are not empty.
    pub(super) waiting: Vec<Key>,
}

impl Outbox {
    #[inline]
    pub(super) fn add(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Payload {
        let start = self.bytes.len() as u32;
        write(&mut self.bytes);
        Payload { start, end: self.bytes.len() as u32, is_raw: false }
    }

    #[inline]
    pub(super) fn bytes(&self, payload: Payload) -> &[u8] {
        &self.bytes[payload.start as usize..payload.end as usize]
    }

    #[inline]
    pub(super) fn enqueue(&mut self, key: Key, queue: &mut Queue, payload: Payload) {
        let link = self.links.len() as u32;
        self.links.push((payload, NONE));
        if queue.is_empty() {
            queue.first = link;
            self.waiting.push(key);
        } else {
            self.links[queue.last as usize].1 = link;
        }
        queue.last = link;
    }

    pub(super) fn payloads(&self, queue: Queue) -> impl Iterator<Item = Payload> {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(queue.first), move |(_, next)| link(*next)).map(|(payload, _)| *payload)
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.links[..])
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.links.clear();
        self.waiting.clear();
    }

    pub(super) fn trim(&mut self) {
        self.bytes.shrink_to(RESTING_BYTES);
        self.links.shrink_to(RESTING_BYTES / size_of::<(Payload, u32)>());
    }
}

/// Payloads for the connections of another worker, which crosses over whole.
#[derive(Default)]
pub struct Parcel {
    bytes: Vec<u8>,
    keys: Vec<Key>,
    /// For each payload, its part of `bytes` and of `keys`.
    items: Vec<(Range<usize>, Range<usize>)>,
}

impl Parcel {
    /// Addresses the payload that the next [`Self::pack`] brings.
    #[inline]
    pub fn address(&mut self, key: Key) {
        self.keys.push(key);
    }

    /// Does nothing if no connection was addressed since the last call.
    #[inline]
    pub fn pack(&mut self, payload: &[u8]) {
        let keys = self.items.last().map_or(0, |(_, keys)| keys.end)..self.keys.len();
        if !keys.is_empty() {
            self.items.push((self.bytes.len()..self.bytes.len() + payload.len(), keys));
            self.bytes.extend_from_slice(payload);
        }
    }

    /// Leaves an empty parcel with room for as much again.
    pub fn take(&mut self) -> Self {
        let (bytes, keys) = (Vec::with_capacity(self.bytes.len()), Vec::with_capacity(self.keys.len()));
        let items = Vec::with_capacity(self.items.len());
        std::mem::replace(self, Self { bytes, keys, items })
    }

    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.keys[..]) + size_of_val(&self.items[..])
    }

    pub fn items(&self) -> impl Iterator<Item = (&[u8], &[Key])> {
        self.items.iter().map(|(bytes, keys)| (&self.bytes[bytes.clone()], &self.keys[keys.clone()]))
    }
}
