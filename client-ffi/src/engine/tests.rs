//! The engine in virtual time, with the test as its server.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;

use turms_proto::*;

use super::*;
use crate::{Response, Target};

struct Rig {
    engine: Engine,
    start: Instant,
    now: Now,
}

fn message(id: i64) -> Message {
    Message { id: Some(id), ..Default::default() }
}

fn push(id: i64) -> TurmsNotification {
    let send = CreateMessageRequest { message_id: Some(id), recipient_id: Some(1), ..Default::default() };
    TurmsNotification::relay(0, 2, TurmsRequest::new(0, RequestKind::CreateMessage(send)))
}

fn response(call: CallId, code: Code, kind: Option<DataKind>) -> TurmsNotification {
    TurmsNotification { request_id: Some(call), code: Some(code.0), data: Some(Data { kind }), ..Default::default() }
}

impl Rig {
    fn new(seed: u64) -> Self {
        let now = Now::read();
        Self { engine: Engine::new(Config::default(), seed, now), start: now.instant, now }
    }

    fn online(has_sync: bool) -> Self {
        let mut rig = Self::new(1);
        let login = rig.submit(crate::client::login(1, Some("secret"), DeviceType::IOS));
        rig.accept(has_sync);
        if has_sync {
            assert!(rig.outcomes().is_empty(), "without a cursor, a message could be missed");
            rig.page([], false);
        }
        assert!(rig.outcomes()[&login].is_ok() && rig.engine.state() == State::Online);
        rig
    }

    fn submit(&mut self, kind: RequestKind) -> CallId {
        self.engine.submit(self.now, kind).unwrap()
    }

    fn send(&mut self) -> CallId {
        self.submit(Target::User(2).message("hi"))
    }

    fn sent(&mut self) -> Vec<TurmsRequest> {
        std::iter::from_fn(|| self.engine.poll_transmit(self.now)).map(|it| Proto::decode(&it).unwrap()).collect()
    }

    /// A heartbeat is 0.
    fn sent_ids(&mut self) -> Vec<CallId> {
        self.sent().iter().map(|request| request.request_id.unwrap_or(0)).collect()
    }

    fn receive(&mut self, notification: TurmsNotification) {
        self.engine.handle_input(self.now, self.engine.attempts, &[notification.to_bytes()], Ok(()));
    }

    fn answer(&mut self, call: CallId, code: Code) {
        self.receive(response(call, code, None));
    }

    fn accept(&mut self, has_sync: bool) -> CreateSessionRequest {
        let request = self.sent().remove(0);
        let Some(RequestKind::CreateSession(login)) = request.kind else { panic!("{request:?}") };
        let info = UserSession {
            has_sync,
            resume_token: Some("token".into()),
            resume_token_seconds: 1000,
            ..Default::default()
        };
        let data = has_sync.then_some(Data { kind: Some(DataKind::UserSession(info)) });
        self.receive(TurmsNotification { data, ..Default::default() });
        self.answer(request.request_id.unwrap(), Code::OK);
        login
    }

    /// Answers the catch-up, and returns the other requests that have left.
    fn page(&mut self, messages: impl IntoIterator<Item = Message>, has_more: bool) -> Vec<TurmsRequest> {
        let mut sent = self.sent();
        let place = sent.iter().position(|it| matches!(it.kind, Some(RequestKind::SyncMessages(_)))).unwrap();
        let page = MessagePage { messages: Vec::from_iter(messages), cursor: "cursor".into(), has_more, reset: false };
        self.receive(response(sent.remove(place).request_id.unwrap(), Code::OK, Some(DataKind::MessagePage(page))));
        sent
    }

    fn pass(&mut self, time: Duration) {
        self.now = Now { instant: self.now.instant + time, date: self.now.date + time.as_millis() as i64 };
        self.engine.handle_timeout(self.now);
    }

    /// Jumps to the next deadline, and returns how far that was.
    fn wait(&mut self) -> Duration {
        let time = self.engine.poll_timeout(true).unwrap().saturating_duration_since(self.now.instant);
        self.pass(time);
        time
    }

    fn cut(&mut self) {
        self.engine.handle_input(self.now, self.engine.attempts, &[], Err(Error::Timeout));
    }

    fn reconnect(&mut self, has_sync: bool) -> CreateSessionRequest {
        self.cut();
        self.wait();
        self.accept(has_sync)
    }

    fn outcomes(&mut self) -> BTreeMap<CallId, Result<Response>> {
        let (count, outcomes) =
            (self.engine.output.outcomes.len(), BTreeMap::from_iter(self.engine.output.outcomes.drain(..)));
        assert_eq!(outcomes.len(), count);
        outcomes
    }

    fn messages(&mut self) -> Vec<i64> {
        let events = std::iter::from_fn(|| self.engine.poll_event());
        events.filter_map(|event| if let Event::Message(message) = event { message.id } else { None }).collect()
    }
}

#[test]
fn an_idle_client_wakes_only_for_heartbeats_until_one_goes_unanswered() {
    let mut rig = Rig::online(true);
    for answer in [Default::default(), response(HEARTBEAT_FAILURE_ID, Code::SERVER_UNAVAILABLE, None)] {
        assert_eq!((rig.wait().as_secs(), rig.sent_ids()), (120, vec![0]));
        rig.receive(answer);
    }
    assert_eq!((rig.wait().as_secs(), rig.sent_ids(), rig.wait().as_secs()), (120, vec![0], 15));
    assert_eq!((rig.engine.state(), (rig.now.instant - rig.start).as_secs()), (State::Offline, 375));
}

#[test]
fn the_backoff_doubles_with_jitter_and_heeds_hints() {
    let mut rig = Rig::online(true);
    for longest in [250, 500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000] {
        rig.cut();
        assert!((longest / 2..longest).contains(&rig.wait().as_millis()));
    }
    rig.engine.handle_hint(rig.now, Hint::Background);
    rig.cut();
    rig.pass(Duration::from_secs(60));
    assert_eq!(rig.engine.state(), State::Offline);
    rig.engine.handle_hint(rig.now, Hint::Foreground);
    rig.accept(true);
    rig.page([], false);
    rig.engine.handle_hint(rig.now, Hint::NetworkChanged);
    assert_eq!((rig.sent_ids(), rig.wait().as_secs(), rig.engine.state()), (vec![0], 5, State::Offline));
}

#[test]
fn a_displacement_is_doubted_once_for_each_login_that_was_abandoned() {
    let displace = |rig: &mut Rig| {
        let close_status = Some(CloseStatus::DISCONNECTED_BY_OTHER_DEVICE.0);
        rig.receive(TurmsNotification { close_status, ..Default::default() });
        rig.engine.state()
    };
    let mut rig = Rig::online(true);
    rig.cut();
    rig.wait();
    assert_eq!(rig.sent().len(), 1);
    rig.engine.handle_hint(rig.now, Hint::NetworkChanged);
    assert_eq!(rig.sent().len(), 1);
    rig.reconnect(true);
    for _ in 0..2 {
        assert_eq!(displace(&mut rig), State::Offline);
        // Though the token has expired, the password must not take the place back.
        rig.pass(Duration::from_secs(1000));
        assert_eq!(rig.accept(true).password, None);
    }
    assert_eq!(displace(&mut rig), State::LoggedOut);
}

#[test]
fn the_token_replaces_the_password_until_it_expires() {
    let mut rig = Rig::online(true);
    let login = rig.reconnect(true);
    assert!(login.password.is_none() && login.resume_token.is_some());
    rig.now.date += 1_000_000;
    let login = rig.reconnect(true);
    assert!(login.password.is_some() && login.resume_token.is_none());
}

#[test]
fn after_a_cut_sends_and_queries_are_repeated_and_writes_are_not() {
    let mut rig = Rig::online(true);
    let (_, query, write) =
        (rig.send(), rig.submit(Target::User(2).history(Bytes::new(), 0)), rig.submit(Target::User(2).mark_read()));
    let mut first = rig.sent();
    rig.reconnect(true);
    assert!(rig.outcomes().into_keys().eq([write]) && rig.engine.is_pending(query));
    first.retain(|request| request.request_id != Some(write));
    assert_eq!(rig.page([], false), first);
}

#[test]
fn a_send_is_never_repeated_without_sync_or_after_a_day() {
    for has_sync in [false, true] {
        let mut rig = Rig::online(has_sync);
        let first = rig.send();
        assert_eq!(rig.sent_ids(), [first]);
        let second = rig.send();
        rig.now.date += if has_sync { 24 * 3_600_000 } else { 0 };
        assert!(has_sync || rig.sent_ids().is_empty());
        rig.reconnect(has_sync);
        assert!(matches!(rig.outcomes()[&first], Err(Error::Unconfirmed)));
        assert!(matches!(rig.sent_ids()[..], [last] | [_, last] if last == second));
    }
}

#[test]
fn a_refusal_to_slow_down_restarts_the_outbox_from_its_front() {
    for (has_sync, code) in [(true, Code::SERVER_UNAVAILABLE), (false, Code::CLIENT_REQUESTS_TOO_FREQUENT)] {
        let mut rig = Rig::online(has_sync);
        let sends = [rig.send(), rig.send()];
        let first = rig.sent_ids();
        first.iter().for_each(|call| rig.answer(*call, code));
        assert_eq!((rig.sent_ids(), rig.wait().as_secs(), rig.sent_ids()), (vec![], 1, first));
        for send in sends {
            rig.answer(send, Code::OK);
            rig.sent();
        }
        assert!(rig.outcomes().into_keys().eq(sends));
    }
}

#[test]
fn requests_time_out_and_are_cancelled_but_a_send_only_before_it_leaves() {
    let mut rig = Rig::online(true);
    let (left, _, queued) = (rig.send(), rig.sent(), rig.send());
    let [cancelled, slow] = [(); 2].map(|()| rig.submit(Target::User(2).mark_read()));
    [left, queued, cancelled, cancelled].into_iter().for_each(|call| rig.engine.cancel(call));
    rig.cut();
    rig.pass(Duration::from_secs(60));
    let outcomes = rig.outcomes();
    assert!(outcomes.keys().eq(&[queued, cancelled, slow]) && matches!(outcomes[&slow], Err(Error::Timeout)));
    assert!(rig.engine.is_pending(left));
}

#[test]
fn pushes_wait_for_the_catch_up_and_nothing_comes_twice() {
    let mut rig = Rig::online(true);
    rig.receive(push(1));
    rig.reconnect(true);
    [3, 5].into_iter().for_each(|id| rig.receive(push(id)));
    rig.page([1, 2].map(message), true);
    rig.page([message(3), message(4), Message { is_changed: true, ..message(1) }], false);
    [4, 6].into_iter().for_each(|id| rig.receive(push(id)));
    rig.reconnect(true);
    rig.page([5, 6, 7].map(message), false);
    assert_eq!(rig.messages(), [1, 2, 3, 4, 1, 5, 6, 7]);
}

#[test]
fn a_saved_state_holds_what_was_not_taken_or_not_answered() {
    let mut rig = Rig::online(true);
    rig.receive(push(1));
    assert_eq!(rig.messages(), [1]);
    rig.receive(push(2));
    rig.send();
    let saved = rig.engine.save(rig.now).unwrap();
    let Some(RequestKind::CreateMessage(send)) = rig.sent().remove(0).kind else { panic!() };

    let mut rig = Rig::new(2);
    (0..saved.len()).for_each(|length| assert!(rig.engine.resume(rig.now, &saved[..length], None).is_err()));
    rig.engine.resume(rig.now, &saved, None).unwrap();
    assert!(rig.accept(true).resume_token.is_some());
    let own = Message { client_key: send.client_key.clone(), ..message(3) };
    let resend = rig.page([message(1), message(2), own, message(4)], false).remove(0);
    assert_eq!((resend.kind, rig.messages()), (Some(RequestKind::CreateMessage(send)), vec![2, 4]));
    rig.receive(response(resend.request_id.unwrap(), Code::OK, Some(DataKind::Long(3))));
    assert!(matches!(rig.engine.poll_event(), Some(Event::Resent(Message { id: Some(3), .. }, Ok(())))));
}

#[test]
fn calls_over_a_limit_are_refused_unsent() {
    let mut rig = Rig::online(true);
    (rig.engine.config.max_request_bytes, rig.engine.config.max_queued_bytes) = (40, 1);
    let mut send = |text| rig.engine.submit(rig.now, Target::User(2).message(text));
    assert!(matches!(send("far too long to be sent"), Err(Error::RequestTooLarge { limit: 40, .. })));
    assert!(matches!([send("a"), send("b")], [Ok(_), Err(Error::Busy)]));
    assert_eq!(rig.sent().len(), 1);
}

#[test]
fn a_call_finishes_exactly_once_whichever_byte_is_damaged() {
    let call = Rig::online(true).send();
    let closing = TurmsNotification { close_status: Some(201), ..Default::default() };
    let payloads = [push(1), response(call, Code::OK, Some(DataKind::Long(1))), closing].map(|it| it.to_bytes());
    for (which, payload) in payloads.iter().enumerate() {
        for (index, byte) in (0..payload.len()).flat_map(|index| (0..=u8::MAX).map(move |byte| (index, byte))) {
            let (mut rig, mut damaged, mut bytes) = (Rig::online(true), payloads.clone(), payload.to_vec());
            bytes[index] = byte;
            damaged[which] = bytes.into();
            let _ = (rig.send(), rig.sent());
            rig.engine.handle_input(rig.now, rig.engine.attempts, &damaged, Ok(()));
            rig.engine.close();
            assert!(rig.outcomes().into_keys().eq([call]));
        }
    }
}
