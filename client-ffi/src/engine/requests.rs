//! Unfinished requests other than sends.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use bytes::Bytes;
use turms_proto::RequestKind;

use super::{CALL_BYTES, CallId};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The app's, and safe to repeat.
    Read,
    Write,
    Logout,
    CatchUp,
    Rewatch,
}

impl Purpose {
    pub fn of(kind: &RequestKind) -> Self {
        match kind.number() {
            5 | 9 | 13 | 100..=102 | 108 | 206..=209 | 302..=304 | 402 | 403 | 507..=509 => Self::Read,
            902 | 1001..=1003 | 1101 | 2000..=2002 => Self::Read,
            _ => Self::Write,
        }
    }

    fn is_for_app(self) -> bool {
        matches!(self, Self::Read | Self::Write)
    }
}

struct Request {
    payload: Bytes,
    purpose: Purpose,
    deadline: Instant,
}

#[derive(Default)]
pub(super) struct Requests {
    /// Ids rise and all have the same timeout, so the first has the earliest deadline.
    all: BTreeMap<CallId, Request>,
    unwritten: BTreeSet<CallId>,
    /// Those that were told to slow down. Sends wait for them, or would take every token.
    throttled: BTreeSet<CallId>,
    retry_at: Option<Instant>,
    pub bytes: usize,
}

impl Requests {
    pub fn push(&mut self, call: CallId, payload: Bytes, purpose: Purpose, deadline: Instant) {
        self.bytes += CALL_BYTES + payload.len();
        self.all.insert(call, Request { payload, purpose, deadline });
        self.unwritten.insert(call);
    }

    pub fn has_for_app(&self, call: CallId) -> bool {
        self.all.get(&call).is_some_and(|request| request.purpose.is_for_app())
    }

    pub fn remove(&mut self, call: CallId) -> Option<Purpose> {
        let request = self.all.remove(&call)?;
        self.bytes -= CALL_BYTES + request.payload.len();
        self.unwritten.remove(&call);
        self.throttled.remove(&call);
        Some(request.purpose)
    }

    pub fn next(&mut self, now: Instant) -> Option<Bytes> {
        self.retry_at.take_if(|time| *time <= now);
        let call = self.retry_at.is_none().then(|| self.unwritten.pop_first())??;
        self.all.get(&call).map(|request| request.payload.clone())
    }

    /// False for a write, which a later one may have overtaken.
    pub fn throttle(&mut self, call: CallId, retry_at: Instant) -> bool {
        let may_repeat = self.all.get(&call).is_some_and(|request| request.purpose != Purpose::Write);
        if may_repeat {
            self.unwritten.insert(call);
            self.throttled.insert(call);
            self.retry_at = Some(retry_at);
        }
        may_repeat
    }

    pub fn is_throttled(&self) -> bool {
        !self.throttled.is_empty()
    }

    pub fn is_waiting(&self) -> bool {
        self.all.len() > self.unwritten.len()
    }

    pub fn retry_at(&self) -> Option<Instant> {
        self.retry_at
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.all.first_key_value().map(|(_, request)| request.deadline)
    }

    pub fn remove_expired(&mut self, now: Instant) -> Option<(CallId, Purpose)> {
        let (&call, _) = self.all.first_key_value().filter(|(_, request)| request.deadline <= now)?;
        Some((call, self.remove(call)?))
    }

    /// For a new connection. Returns the writes that the server may have carried out.
    pub fn restart(&mut self) -> Vec<CallId> {
        let (old, mut in_doubt) = (std::mem::take(self), Vec::new());
        for (call, Request { payload, purpose, deadline }) in old.all {
            match purpose {
                Purpose::Write if !old.unwritten.contains(&call) => in_doubt.push(call),
                Purpose::Read | Purpose::Write => self.push(call, payload, purpose, deadline),
                _ => {}
            }
        }
        in_doubt
    }

    /// Returns the app's calls.
    pub fn clear(&mut self) -> impl Iterator<Item = CallId> + use<> {
        std::mem::take(self).all.into_iter().filter(|(_, request)| request.purpose.is_for_app()).map(|(call, _)| call)
    }
}
