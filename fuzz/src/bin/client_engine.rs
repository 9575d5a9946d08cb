//! The client's engine, given a server's payloads between the app's calls. Each call ends exactly once.

#![no_main]

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use bytes::{Bytes, BytesMut};
use turms_client::fuzzing::{Engine, Now};
use turms_client::{Config, Error, Hint, Target};
use turms_fuzz::seed;
use turms_proto::*;

/// The input is TCP frames. One of a single byte is what the app or the network does, and any other is a payload.
fn seeds() -> [Vec<u8>; 2] {
    let answer = |request_id, kind| {
        TurmsNotification { request_id, code: Some(Code::OK.0), data: Some(Data { kind }), ..Default::default() }
            .to_bytes()
    };
    let relay = |kind| TurmsNotification::relay(1, 2, TurmsRequest::new(0, kind)).to_bytes();
    let session =
        UserSession { has_sync: true, resume_token: Some("t".into()), resume_token_seconds: 9, ..Default::default() };
    let messages = vec![Message { id: Some(7), client_key: Some(vec![0; 16].into()), ..Default::default() }];
    let page = MessagePage { messages, cursor: "c".into(), ..Default::default() };
    let push = CreateMessageRequest { message_id: Some(8), recipient_id: Some(1), ..Default::default() };
    let frames = [
        answer(None, Some(DataKind::UserSession(session))),
        answer(Some(-1), None),
        answer(Some(-1), Some(DataKind::MessagePage(page))),
        relay(RequestKind::CreateMessage(push)),
        relay(RequestKind::UpdateMessage(Default::default())),
        vec![1].into(),
        answer(Some(-1), Some(DataKind::Long(9))),
        vec![2].into(),
        TurmsNotification { close_status: Some(300), ..Default::default() }.to_bytes(),
        vec![0xf8].into(),
    ];
    [&frames[..], &frames[1..]].map(|frames| {
        let mut wire = Vec::new();
        frames.iter().for_each(|frame| framing::put_frame(&mut wire, frame));
        wire
    })
}

struct Rig {
    engine: Engine,
    now: Now,
    calls: BTreeSet<i64>,
    sent: Vec<i64>,
}

impl Rig {
    fn submit(&mut self, kind: RequestKind) {
        self.calls.extend(self.engine.submit(self.now, kind));
    }

    fn act(&mut self, action: u8) {
        let (now, amount) = (self.now, action >> 4);
        match action & 15 {
            0 => self.submit(RequestKind::CreateSession(Default::default())),
            1 => self.submit(Target::User(2).message("hi")),
            2 => self.submit(Target::User(2).history(Bytes::new(), 0)),
            3 => self.submit(RequestKind::UpdateUser(Default::default())),
            4 => self.submit(RequestKind::WatchPresence(Default::default())),
            5 => self.submit(RequestKind::DeleteSession(Default::default())),
            6 => self.calls.iter().nth(amount.into()).into_iter().for_each(|call| self.engine.cancel(*call)),
            7 => self.engine.handle_hint(now, [Hint::Background, Hint::Foreground][usize::from(amount % 2)]),
            8 => {
                let millis = 10 << amount;
                self.now = Now { instant: now.instant + Duration::from_millis(millis), date: now.date + millis as i64 };
                self.engine.handle_timeout(self.now);
            }
            9 => self.receive(&[], Err(Error::Timeout)),
            10 => {
                let Ok(saved) = self.engine.save(now) else { return };
                self.close();
                self.engine = Engine::new(self.engine.config.clone(), amount.into(), now);
                self.engine.resume(now, &saved, None).unwrap();
            }
            _ => while self.engine.poll_event().is_some() {},
        }
    }

    fn receive(&mut self, payloads: &[Bytes], standing: Result<(), Error>) {
        self.engine.handle_input(self.now, self.engine.attempt().unwrap_or(0), payloads, standing);
    }

    /// A negative id counts back from the last request, so that an answer survives a change before it.
    fn aim(&self, payload: Bytes) -> Bytes {
        let Ok(answer @ TurmsNotification { request_id: Some(back @ ..0), .. }) = Proto::decode(&payload) else {
            return payload;
        };
        TurmsNotification { request_id: self.sent.iter().nth_back(!back as usize % 8).copied(), ..answer }.to_bytes()
    }

    fn settle(&mut self) {
        while let Some(payload) = self.engine.poll_transmit(self.now) {
            self.sent.extend(TurmsRequest::decode(&payload).unwrap().request_id);
        }
        self.engine.poll_timeout(true);
        self.engine.output.outcomes.drain(..).for_each(|(call, _)| assert!(self.calls.remove(&call)));
    }

    fn close(&mut self) {
        self.engine.close();
        self.settle();
        assert_eq!(self.calls, [].into());
    }
}

fn check(wire: &[u8]) {
    let (now, mut input) = (Now { instant: Instant::now(), date: 1 << 40 }, BytesMut::from(wire));
    let engine = Engine::new(Config { max_event_bytes: 2000, ..Config::default() }, 1, now);
    let mut rig = Rig { engine, now, calls: BTreeSet::new(), sent: Vec::new() };
    rig.act(0);
    while let Ok(Some(frame)) = (rig.settle(), framing::take_frame(&mut input, wire.len())).1 {
        match frame[..] {
            [action] => rig.act(action),
            _ => rig.receive(&[rig.aim(frame)], Ok(())),
        }
    }
    rig.close();
}

libfuzzer_sys::fuzz_target!(init: seed("client_engine", seeds()), |wire: &[u8]| check(wire));
