use std::time::Duration;

use turms_proto::{CreateMessageRequest, HEARTBEAT_FAILURE_ID};

use super::*;
use crate::{Content, Fault, Target};

/// A connection in virtual time, with the test as its server. Tokens are names.
struct Rig {
    connection: Connection<&'static str>,
    start: Instant,
    now: Instant,
}

impl Rig {
    fn connected(config: Config) -> Self {
        let now = Instant::now();
        Self { connection: Connection::new(config, now), start: now, now }
    }

    fn logged_in(config: Config) -> Self {
        let mut rig = Self::connected(config);
        rig.request(RequestKind::CreateSession(Default::default()), "login").unwrap();
        let id = rig.sent_ids()[0];
        rig.receive(&response(id, Code::OK));
        assert!(matches!(rig.answers()[..], [("login", Ok(_))]));
        rig
    }

    fn request(&mut self, kind: RequestKind, token: &'static str) -> Result {
        self.connection.handle_request(self.now, kind, token)
    }

    fn send(&mut self, text: &'static str) -> Result {
        self.request(RequestKind::CreateMessage(Content::text(text).into_request(Target::User(2))), text)
    }

    fn sent_frames(&mut self) -> Vec<Bytes> {
        let mut wire = BytesMut::from(self.connection.poll_output());
        self.connection.handle_written(wire.len());
        std::iter::from_fn(|| framing::take_frame(&mut wire, usize::MAX).unwrap()).collect()
    }

    fn sent_ids(&mut self) -> Vec<i64> {
        self.sent_frames().iter().map(|frame| TurmsRequest::decode(frame).unwrap().request_id.unwrap()).collect()
    }

    /// A byte at a time, so that every test also covers frames that arrive in pieces.
    fn receive(&mut self, notification: &TurmsNotification) {
        let mut wire = Vec::new();
        framing::put_frame(&mut wire, &notification.to_bytes());
        wire.chunks(1).for_each(|byte| self.connection.handle_input(byte));
    }

    /// Jumps to the next deadline, and returns the seconds since the start.
    fn wait(&mut self) -> u64 {
        self.now = self.connection.poll_timeout().unwrap();
        self.connection.handle_timeout(self.now);
        (self.now - self.start).as_secs()
    }

    fn answers(&mut self) -> Vec<(&'static str, Result<Response>)> {
        std::iter::from_fn(|| self.connection.poll_answer()).collect()
    }

    fn events(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| self.connection.poll_event()).collect()
    }
}

fn response(id: i64, code: Code) -> TurmsNotification {
    TurmsNotification { request_id: Some(id), code: Some(code.0), ..Default::default() }
}

fn relay(message: CreateMessageRequest) -> TurmsNotification {
    let relayed_request = Some(TurmsRequest::new(1, RequestKind::CreateMessage(message)));
    TurmsNotification { timestamp: 99, requester_id: Some(7), relayed_request, ..Default::default() }
}

fn push() -> TurmsNotification {
    relay(Content::text("hi").into_request(Target::Group(5)))
}

fn closing(status: CloseStatus) -> TurmsNotification {
    TurmsNotification { close_status: Some(status.0), ..Default::default() }
}

#[test]
fn only_a_login_may_come_first_and_a_refused_one_may_be_repeated() {
    let mut rig = Rig::connected(Config::default());
    for code in [Code::LOGIN_AUTHENTICATION_FAILED, Code::OK] {
        assert!(matches!(rig.send("early"), Err(Error::NotLoggedIn)));
        rig.request(RequestKind::CreateSession(Default::default()), "login").unwrap();
        let id = rig.sent_ids()[0];
        rig.receive(&response(id, code));
    }
    assert!(matches!(rig.answers()[..], [(_, Err(Error::Refused { code: Code(2011), .. })), (_, Ok(_))]));
    rig.send("now").unwrap();
}

#[test]
fn answers_find_their_requests_in_any_order() {
    let mut rig = Rig::logged_in(Config::default());
    rig.send("a").unwrap();
    rig.send("b").unwrap();
    let ids = rig.sent_ids();
    rig.receive(&response(ids[1], Code::SERVER_UNAVAILABLE));
    rig.receive(&response(ids[0], Code::NO_CONTENT));
    let answers = rig.answers();
    assert!(matches!(&answers[..], [("b", Err(error)), ("a", Ok(_))] if error.fault() == Fault::Server));
}

#[test]
fn a_relay_is_a_message_even_with_a_request_id() {
    let mut rig = Rig::logged_in(Config::default());
    rig.send("a").unwrap();
    let request_id = Some(rig.sent_ids()[0]);
    rig.receive(&TurmsNotification { request_id, ..push() });
    let content = Content::text("hi");
    let expected =
        Message { id: None, sender_id: 7, target: Target::Group(5), delivery_date: 99, is_system: false, content };
    assert!(matches!(&rig.events()[..], [Event::Message(message)] if *message == expected));
    assert!(rig.answers().is_empty());
}

#[test]
fn a_request_times_out_once_and_the_session_goes_on() {
    let mut rig = Rig::logged_in(Config::default());
    rig.send("slow").unwrap();
    let id = rig.sent_ids()[0];
    assert_eq!(rig.wait(), 60);
    rig.receive(&response(id, Code::OK));
    assert!(matches!(rig.answers()[..], [("slow", Err(Error::Timeout))]));
    rig.send("next").unwrap();
}

#[test]
fn a_login_that_times_out_closes_the_connection() {
    let mut rig = Rig::connected(Config::default());
    rig.request(RequestKind::CreateSession(Default::default()), "login").unwrap();
    assert_eq!(rig.wait(), 60);
    assert!(matches!(rig.answers()[..], [("login", Err(Error::Timeout))]));
    assert!(matches!(rig.events()[..], [Event::Closed(Error::Timeout)]));
}

#[test]
fn an_idle_client_wakes_only_for_heartbeats_until_one_goes_unanswered() {
    let mut rig = Rig::logged_in(Config::default());
    for (second, answer) in [(120, Default::default()), (240, response(HEARTBEAT_FAILURE_ID, Code(1201)))] {
        assert_eq!(rig.wait(), second);
        assert_eq!(rig.sent_frames(), [Bytes::new()]);
        rig.receive(&answer);
    }
    assert_eq!([rig.wait(), rig.wait()], [360, 420]);
    assert!(matches!(rig.events()[..], [Event::Closed(Error::Timeout)]));
    assert_eq!(rig.connection.poll_timeout(), None);
}

#[test]
fn a_request_puts_the_heartbeat_off() {
    let mut rig = Rig::logged_in(Config::default());
    rig.now += Duration::from_secs(100);
    rig.send("a").unwrap();
    let id = rig.sent_ids()[0];
    rig.receive(&response(id, Code::OK));
    assert_eq!(rig.wait(), 220);
}

#[test]
fn requests_over_a_limit_are_refused_unsent() {
    let mut rig = Rig::logged_in(Config { max_pending_requests: 1, max_request_bytes: 16, ..Config::default() });
    assert!(matches!(rig.send("far too long to be sent"), Err(Error::RequestTooLarge { limit: 16, .. })));
    rig.send("a").unwrap();
    assert!(matches!(rig.send("b"), Err(Error::Busy)));
    assert_eq!(rig.sent_ids().len(), 1);

    let mut rig = Rig::logged_in(Config { max_unsent_bytes: 1, ..Config::default() });
    rig.send("a").unwrap();
    assert!(matches!(rig.send("b"), Err(Error::Busy)));
    assert_eq!(rig.sent_ids().len(), 1);
    rig.send("b").unwrap();
}

#[test]
fn a_full_event_queue_pauses_reading_and_keeps_the_session() {
    let mut rig = Rig::logged_in(Config { max_event_bytes: 1, ..Config::default() });
    rig.receive(&push());
    assert!(!rig.connection.wants_input());
    rig.send("stuck").unwrap();
    rig.sent_frames();
    assert_eq!(rig.wait(), 60);
    assert!(matches!(rig.answers()[..], [("stuck", Err(Error::EventsNotTaken))]));
    for second in [120, 240, 360] {
        assert_eq!(rig.wait(), second);
        assert_eq!(rig.sent_frames(), [Bytes::new()]);
    }
    assert!(matches!(rig.events()[..], [Event::Message(_)]));
    assert!(rig.connection.wants_input());
}

#[test]
fn a_close_status_answers_a_logout_fails_the_rest_and_comes_last() {
    let mut rig = Rig::logged_in(Config::default());
    rig.send("a").unwrap();
    rig.request(RequestKind::DeleteSession(Default::default()), "logout").unwrap();
    for notification in [push(), closing(CloseStatus::DISCONNECTED_BY_CLIENT), push()] {
        rig.receive(&notification);
    }
    rig.connection.handle_end_of_input();
    assert!(matches!(rig.answers()[..], [("a", Err(Error::SessionClosed { .. })), ("logout", Ok(_))]));
    assert!(matches!(rig.events()[..], [Event::Message(_), Event::Closed(Error::SessionClosed { .. })]));
    assert!(matches!(rig.send("b"), Err(Error::SessionClosed { status: CloseStatus(500), .. })));
}

#[test]
fn a_notification_that_makes_no_sense_closes_the_connection() {
    let no_code = TurmsNotification { request_id: Some(2), ..Default::default() };
    for nonsense in [no_code, response(2, Code(0)), relay(Default::default())] {
        let mut rig = Rig::logged_in(Config::default());
        rig.send("a").unwrap();
        rig.receive(&nonsense);
        assert!(matches!(rig.answers()[..], [("a", Err(Error::Protocol(_)))]));
        assert!(matches!(rig.events()[..], [Event::Closed(Error::Protocol(_))]));
    }
}

#[test]
fn a_request_completes_exactly_once_whichever_byte_is_damaged() {
    let mut wire = Vec::new();
    for notification in [push(), response(2, Code::OK), closing(CloseStatus::SERVER_CLOSED)] {
        framing::put_frame(&mut wire, &notification.to_bytes());
    }
    for (index, byte) in (0..wire.len()).flat_map(|index| (0..=u8::MAX).map(move |byte| (index, byte))) {
        let mut damaged = wire.clone();
        damaged[index] = byte;
        let mut rig = Rig::logged_in(Config::default());
        rig.send("a").unwrap();
        rig.connection.handle_input(&damaged);
        rig.connection.handle_end_of_input();
        assert_eq!(rig.answers().len(), 1);
        assert!(matches!(rig.events().last(), Some(Event::Closed(_))));
    }
}
