//! What waits for the app: events, and the outcomes of its calls.

use std::collections::VecDeque;

use turms_proto::{Message, Proto};

use super::CallId;
use crate::{Event, Response, Result};

const MAX_STATES: usize = 16;

pub struct Output {
    pub outcomes: Vec<(CallId, Result<Response>)>,
    pub has_new_event: bool,
    pub(super) capacity: usize,
    /// Each with its size.
    events: VecDeque<(Event, usize)>,
    bytes: usize,
    /// The notifications' share.
    other_bytes: usize,
}

pub(super) fn bytes_of(message: &Message) -> usize {
    let records: usize = message.records.iter().map(|record| size_of_val(record) + record.len()).sum();
    size_of::<Event>() + message.text.as_ref().map_or(0, |text| text.len()) + records
}

impl Output {
    pub(super) fn new(capacity: usize) -> Self {
        let (outcomes, has_new_event, events, bytes, other_bytes) = Default::default();
        Self { outcomes, has_new_event, capacity, events, bytes, other_bytes }
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes >= self.capacity
    }

    /// When this changes, the engine may be able to go on.
    pub fn limits_reached(&self) -> [bool; 2] {
        [true, false].map(|has_sync| self.is_overflowing(has_sync))
    }

    pub(super) fn is_overflowing(&self, has_sync: bool) -> bool {
        if has_sync { self.other_bytes >= self.capacity } else { self.is_full() }
    }

    pub(super) fn finish(&mut self, call: CallId, outcome: Result<Response>) {
        self.outcomes.push((call, outcome));
    }

    pub(super) fn push(&mut self, event: Event) {
        let size = match &event {
            Event::Message(message) | Event::Resent(message, _) => bytes_of(message),
            Event::Notification(relay) => size_of::<Event>() + size_of_val(&**relay) + relay.to_bytes().len(),
            // In a long queue only the last of a row is kept, so they need no room.
            _ => 0,
        };
        if matches!((&event, self.events.back()), (Event::State(..), Some((Event::State(..), _))))
            && self.events.len() >= MAX_STATES
        {
            self.events.pop_back();
        }
        self.bytes += size;
        self.other_bytes += if matches!(event, Event::Notification(_)) { size } else { 0 };
        self.events.push_back((event, size));
        self.has_new_event = true;
    }

    pub(super) fn take_event(&mut self) -> Option<Event> {
        let (event, size) = self.events.pop_front()?;
        self.bytes -= size;
        self.other_bytes -= if matches!(event, Event::Notification(_)) { size } else { 0 };
        if self.events.is_empty() {
            self.events.shrink_to(4);
        }
        Some(event)
    }

    pub(super) fn events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().map(|(event, _)| event)
    }

    /// Another user's must not be shown to the next, nor saved with that one's state.
    pub(super) fn forget_messages(&mut self) {
        let states = std::mem::take(&mut self.events).into_iter().filter(|(it, _)| matches!(it, Event::State(..)));
        (self.events, self.bytes, self.other_bytes) = (states.collect(), 0, 0);
    }
}
