//! The collector's connections. When its sink is slow they alone wait, and chat goes on.

use std::time::{Duration, Instant};

use hyper::StatusCode;

use super::connection::{Connection, Phase};
use super::intake::Waiting;
use super::posts::SINK_AWAY;
use super::worker::Worker;
use crate::collector::{Answer, Origin, Verdict};
use crate::runtime::Key;
use crate::transport::Transport;
use crate::transport::http::{Head, HttpEvent, with_head};

/// For a worker's requests that have not all come, when memory is ample.
const MAX_HELD_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Collecting {
    /// Requests whose answers wait for the sink.
    unanswered: u32,
    /// Of the request that has not all come.
    pub held_bytes: u32,
    turn: Turn,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Turn {
    #[default]
    Reading,
    Paused,
    /// It has waited too long, so its next request is answered even if there is no room.
    Late,
    /// It ends with its last answer.
    Ending,
}

impl Connection {
    fn collecting(&mut self) -> Option<&mut Collecting> {
        if let Phase::Collecting(state) = &mut self.phase { Some(state) } else { None }
    }
}

impl Worker<'_> {
    fn collecting(&mut self, key: Key) -> Option<&mut Collecting> {
        self.reactor.state(key)?.collecting()
    }

    /// Whether a connection's next request may be read. If not, it is put in line.
    #[inline]
    pub(super) fn may_post(&mut self, key: Key) -> bool {
        let Some(posts) = &mut self.posts else { return true };
        let Some(state) = self.reactor.state(key).and_then(Connection::collecting) else { return true };
        if state.turn == Turn::Reading && posts.is_full() {
            state.turn = Turn::Paused;
            posts.paused.push_back((key, Instant::now() + posts.patience()));
        }
        matches!(state.turn, Turn::Reading | Turn::Late)
    }

    /// Sends the answers that are due, and reads the connections that have waited longest.
    pub(super) fn finish_posts(&mut self) {
        for (key, answer) in self.posts.as_mut().map(|posts| posts.poll()).unwrap_or_default() {
            self.collecting(key).into_iter().for_each(|state| state.unanswered -= 1);
            self.send_answer(key, answer);
        }
        self.posts.iter_mut().filter(|posts| posts.is_full()).for_each(|posts| posts.submit());
        for _ in 0..self.posts.as_ref().map_or(0, |posts| posts.paused.len()) {
            let (has_room, Some(posts)) = (self.has_room(), &mut self.posts) else { return };
            let is_full = posts.is_full();
            let is_due = |(_, end): &mut (Key, Instant)| has_room && (!is_full || *end <= Instant::now());
            let Some((key, _)) = posts.paused.pop_front_if(is_due) else { return };
            if let Some(state) = self.collecting(key).filter(|state| state.turn == Turn::Paused) {
                state.turn = if is_full { Turn::Late } else { Turn::Reading };
                self.serve_now(key);
            }
        }
    }

    pub(super) fn on_http(&mut self, key: Key, event: HttpEvent) {
        let answer = match event {
            HttpEvent::Continue => Some(Answer { verdict: Verdict::Continue, is_last: false, has_body: false }),
            HttpEvent::Fault(StatusCode::PAYLOAD_TOO_LARGE) => {
                let limit = self.settings.collector.max_body_size_bytes.0;
                Some(Answer::last(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over {limit} bytes")))
            }
            HttpEvent::Fault(status) => {
                Some(Answer::last(status, "the request's head or framing is malformed or too large"))
            }
            HttpEvent::Request { head, body } => {
                with_head(&head, |head, _| self.on_post(key, head, &body)).ok().flatten().flatten()
            }
        };
        answer.into_iter().for_each(|answer| self.answer_in_turn(key, answer));
    }

    fn on_post(&mut self, key: Key, head: &Head<'_, '_>, body: &[u8]) -> Option<Answer> {
        let (posts, connection, gateway) = (self.posts.as_mut()?, self.reactor.state(key)?, &self.settings.gateway);
        // A proxy sends many clients' requests over one connection.
        let hops = gateway.trusts(connection.address).then(|| head.hops()).flatten().unwrap_or_default();
        let origin = Origin {
            address: gateway.client(connection.address, &hops).unwrap_or(connection.address),
            date: self.clock.date,
        };
        let state = connection.collecting()?;
        // Its time starts again with the next request.
        posts.held_bytes -= std::mem::take(&mut state.held_bytes) as usize;
        state.turn = Turn::Reading;
        let hindrance = self.service.health.fault().map(|fault| fault.reason());
        let room = hindrance
            .or((posts.is_stalled() || posts.is_full()).then_some(SINK_AWAY))
            .map_or(Ok(&mut posts.batch), Err);
        Some(posts.collector.serve(head, body, origin, room))
    }

    fn answer_in_turn(&mut self, key: Key, answer: Answer) {
        let (Some(posts), Some(state)) = (&mut self.posts, self.reactor.state(key).and_then(Connection::collecting))
        else {
            return;
        };
        if answer.is_last {
            state.turn = Turn::Ending;
        }
        if state.unanswered == 0 && answer.verdict.accepted() == 0 {
            return self.send_answer(key, answer);
        }
        state.unanswered += 1;
        posts.push(key, answer);
    }

    fn send_answer(&mut self, key: Key, answer: Answer) {
        match &answer.verdict {
            Verdict::Taken { accepted, refused } => {
                self.meters.stored_events.add((*accepted).into());
                self.meters.refused_events.add(refused.len() as u64);
            }
            Verdict::Refusal(StatusCode::SERVICE_UNAVAILABLE, _) => self.meters.deferred_posts.add(1),
            Verdict::Refusal(..) => self.meters.refused_posts.add(1),
            _ => {}
        }
        let payload = self.reactor.payload(|out| answer.write(out));
        self.reactor.send_if(key, payload.raw(), |connection| connection.phase != Phase::HungUp);
        self.end_if_due(key);
    }

    fn end_if_due(&mut self, key: Key) {
        if self.collecting(key).is_some_and(|state| state.turn == Turn::Ending && state.unanswered == 0) {
            self.hang_up(key, &[]);
            self.line.push_back(Waiting::ToResume(key));
        }
    }

    /// The client has sent its last byte. False if it is owed nothing.
    pub(super) fn await_answers(&mut self, key: Key) -> bool {
        self.collecting(key).filter(|state| state.unanswered > 0).map(|state| state.turn = Turn::Ending).is_some()
    }

    /// After each read: counts what is held of an unfinished request, and gives that its time.
    pub(super) fn note_held(&mut self, key: Key) {
        let (Some(posts), Some(connection)) = (&mut self.posts, self.reactor.state(key)) else { return };
        let in_body = if let Transport::Http(http) = &connection.transport { http.held_bytes() } else { 0 };
        let in_tls = connection.tls.as_ref().map_or(0, |tls| tls.unprocessed_bytes());
        let held = in_body + in_tls + connection.unread.as_ref().map_or(0, |unread| unread.len());
        let Some(state) = connection.collecting() else { return };
        let (before, turn) = (std::mem::replace(&mut state.held_bytes, held as u32) as usize, state.turn);
        posts.held_bytes = posts.held_bytes + held - before;
        let most = self.shared.budget.scale(MAX_HELD_BYTES).max(2 * self.settings.collector.max_body_size_bytes.0);
        if held > before && posts.held_bytes > most && turn != Turn::Ending {
            self.give_up(key, StatusCode::SERVICE_UNAVAILABLE, "too many requests are arriving");
        } else if before == 0 || held == 0 {
            self.restart_timer(key);
        }
    }

    fn give_up(&mut self, key: Key, status: StatusCode, reason: &str) {
        self.reactor.state(key).into_iter().for_each(Connection::forget_input);
        self.answer_in_turn(key, Answer::last(status, reason));
    }

    pub(super) fn expire_post(&mut self, key: Key, state: Collecting) {
        match state.turn {
            _ if state.unanswered > 0 => self.restart_timer(key),
            Turn::Paused => self.restart_timer(key),
            _ if state.held_bytes == 0 => self.hang_up(key, &[]),
            _ => self.give_up(key, StatusCode::REQUEST_TIMEOUT, "the request did not arrive in time"),
        }
    }
}

impl Collecting {
    pub(super) fn time_limit(self, settings: &crate::config::Collector) -> Duration {
        let limit =
            if self.held_bytes > 0 { settings.request_read_timeout_millis } else { settings.idle_timeout_millis };
        Duration::from_millis(limit.0 as u64)
    }
}
