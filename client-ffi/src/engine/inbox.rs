//! Merging pushes with pages of changes, so that each message is given out once and none overtakes an earlier one.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bytes::Bytes;
use foldhash::HashSet;
use turms_proto::{Message, MessagePage};

use super::output::{Output, bytes_of};
use crate::Event;

/// Pushes carry no cursor, so after this many it is moved by a catch-up.
const MAX_PUSHED: usize = 2048;
/// A push may trail the page with its message by this many messages at least.
const REMEMBERED_PAGED: usize = 16_384;
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Inbox {
    pub cursor: Option<Bytes>,
    /// What pushes have given out and a page may bring again: since the present catch-up began, and before that.
    pub pushed: [HashSet<i64>; 2],
    /// What the latest pages have brought.
    paged: [HashSet<i64>; 2],
    /// While earlier messages may be missing.
    held: Option<Held>,
    due: Option<Instant>,
    is_asking: bool,
    /// Whether a catch-up has begun and not reached its last page.
    is_in_round: bool,
    must_reset: bool,
    last_round: Option<Instant>,
}

/// Pushes that wait for a catch-up to end.
#[derive(Default)]
struct Held {
    messages: BTreeMap<i64, Message>,
    bytes: usize,
    /// Some were dropped since the last page was asked for, so that page cannot be the end.
    is_torn: bool,
}

impl Inbox {
    pub fn has_cursor(&self) -> bool {
        self.cursor.is_some()
    }

    pub fn is_behind(&self) -> bool {
        self.held.is_some()
    }

    pub fn due(&self) -> Option<Instant> {
        self.due.filter(|_| !self.is_asking)
    }

    /// Holds pushes back until all before them have been fetched.
    pub fn catch_up(&mut self, now: Instant) {
        (self.held, self.due) = (Some(Held { is_torn: true, ..Held::default() }), Some(now));
    }

    /// Fetches changes soon, while pushes go on.
    pub fn refresh(&mut self, now: Instant) {
        self.due.get_or_insert(self.last_round.map_or(now, |last| now.max(last + REFRESH_INTERVAL)));
    }

    pub fn interrupt(&mut self) {
        (self.held, self.due, self.is_asking) = Default::default();
    }

    pub fn discard_cursor(&mut self, now: Instant) {
        (self.cursor, self.must_reset, self.is_asking, self.due) = (None, true, false, Some(now));
    }

    /// Returns the cursor to ask with.
    pub fn ask_for_page(&mut self) -> Option<Bytes> {
        if !std::mem::replace(&mut self.is_in_round, true) {
            let [recent, earlier] = &mut self.pushed;
            earlier.extend(std::mem::take(recent));
        }
        (self.is_asking, self.due) = (true, None);
        self.held.iter_mut().for_each(|held| held.is_torn = false);
        self.cursor.clone()
    }

    pub fn handle_push(&mut self, now: Instant, id: i64, message: Message, output: &mut Output) {
        if self.paged.iter().any(|ids| ids.contains(&id)) {
            return;
        }
        match &mut self.held {
            None if !output.is_full() => self.give_out(now, id, message, output),
            Some(held) if held.bytes < output.capacity || self.cursor.is_none() => {
                held.bytes += bytes_of(&message);
                held.messages.insert(id, message);
            }
            // The server keeps them until the app has room.
            _ => self.catch_up(now),
        }
    }

    fn give_out(&mut self, now: Instant, id: i64, message: Message, output: &mut Output) {
        if !self.pushed[1].contains(&id) && self.pushed[0].insert(id) {
            output.push(Event::Message(message));
        }
        if self.pushed[0].len() >= MAX_PUSHED {
            self.refresh(now);
        }
    }

    pub fn handle_page(&mut self, now: Instant, page: MessagePage, output: &mut Output) {
        if std::mem::take(&mut self.must_reset) || page.reset {
            output.push(Event::Reset);
        }
        for (id, message) in page.messages.into_iter().filter_map(|message| Some((message.id?, message))) {
            let [recent, earlier] = &mut self.pushed;
            let was_pushed = earlier.remove(&id) || recent.remove(&id);
            if self.paged[0].len() >= REMEMBERED_PAGED {
                self.paged[1] = std::mem::take(&mut self.paged[0]);
            }
            let was_paged = self.paged[1].contains(&id) | !self.paged[0].insert(id);
            self.held.iter_mut().for_each(|held| _ = held.messages.remove(&id));
            if message.is_changed || !was_pushed && !was_paged {
                output.push(Event::Message(message));
            }
        }
        (self.cursor, self.is_asking) = (Some(Bytes::copy_from_slice(&page.cursor)), false);
        if page.has_more || self.held.as_ref().is_some_and(|held| held.is_torn) {
            self.due = Some(now);
            return;
        }
        // What was pushed before the round began lies before the cursor now.
        (self.pushed[1], self.is_in_round, self.last_round) = (HashSet::default(), false, Some(now));
        for (id, message) in self.held.take().unwrap_or_default().messages {
            self.give_out(now, id, message, output);
        }
    }
}
