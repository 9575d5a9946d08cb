//! Trying one request as each asker.

use std::collections::BTreeSet;

use turms_proto::{Code, RequestKind};
use turms_server::testing::TestServer;

use super::logged_bytes;
use super::scene::{ASKERS, BLOCKED, OWNER, STRANGER, Scene, start};

/// Success, with data that shows the thing asked about. No other answer may show it.
pub const SHOWN: i32 = 1;
pub const OK: i32 = 1000;
pub const EMPTY: i32 = 1001;
pub const UNANSWERED: i32 = 0;

pub type Ask = fn(&Scene) -> RequestKind;
/// Makes the thing that a request is about, and returns its id.
pub type Given = fn(&mut Scene) -> i64;

pub struct Row {
    ask: Ask,
    /// In the order of [`ASKERS`].
    expected: [i32; 6],
    given: Given,
    /// What shows the thing in an answer, if not its id.
    sign: Option<&'static str>,
    /// A query whose answer to the owner nobody else's request may change.
    spared: Option<Ask>,
}

/// `row!(scene, Kind { fields } => codes)`
macro_rules! row {
    ($scene:pat, $kind:ident $fields:tt => $codes:expr) => {
        Row::new(|$scene| request!($kind $fields), $codes)
    };
}

impl Row {
    pub fn new(ask: Ask, [stranger, blocked, member, manager, owner]: [i32; 5]) -> Self {
        let expected = [1105, stranger, blocked, member, manager, owner];
        Self { ask, expected, given: |scene| scene.group, sign: None, spared: None }
    }

    pub fn given(self, given: Given) -> Self {
        Self { given, ..self }
    }

    pub fn shown_by(self, sign: &'static str) -> Self {
        Self { sign: Some(sign), ..self }
    }

    pub fn sparing(self, query: Ask) -> Self {
        Self { spared: Some(query), ..self }
    }

    pub fn without_session(mut self, code: i32) -> Self {
        self.expected[0] = code;
        self
    }

    fn set<'a>(&self, server: &'a TestServer) -> Scene<'a> {
        let mut scene = Scene::new(server);
        scene.it = (self.given)(&mut scene);
        scene
    }

    /// Returns the request's number, and what went wrong.
    fn check(&self, server: &TestServer) -> (u32, Vec<String>) {
        let (mut scene, mut faults) = (self.set(server), Vec::new());
        // Refusals first, since they leave the scene fit for the next asker.
        let mut askers = Vec::from_iter(0..ASKERS.len());
        askers.sort_by_key(|asker| self.expected[*asker] < 1100);
        let mut is_spoilt = false;
        for asker in askers {
            if is_spoilt {
                scene = self.set(server);
            }
            scene.me = [scene.outsider, scene.stranger, scene.blocked, scene.member, scene.manager, scene.owner][asker];
            let (kind, spared) =
                ((self.ask)(&scene), self.spared.filter(|_| asker != OWNER).map(|query| query(&scene)));
            let owners_view = |scene: &mut Scene| spared.clone().map(|query| scene.ask(OWNER, query));
            let (view, logged) = (owners_view(&mut scene), logged_bytes(server));
            (STRANGER..=OWNER).for_each(|session| _ = scene.has_heard(session));

            let expected = self.expected[asker];
            let (code, shown) = match expected {
                UNANSWERED => scene.ask_in_vain(asker, kind.clone()),
                _ => scene.ask(asker, kind.clone()),
            };
            let is_shown = shown.contains(self.sign.unwrap_or(&scene.it.to_string()));
            let (is_refused, has_written) = (code >= 1100 || code == UNANSWERED, logged_bytes(server) != logged);
            let told = Vec::from_iter((STRANGER..=OWNER).filter(|it| *it != asker && scene.has_heard(*it)));
            let checks = [
                (code == if expected == SHOWN { OK } else { expected }, "the code is wrong"),
                (is_shown == (expected == SHOWN), "it shows too much or too little"),
                (!is_refused || !has_written && told.is_empty(), "the refusal has had an effect"),
                (!told.contains(&STRANGER) && !told.contains(&BLOCKED), "an outsider has been told"),
                (owners_view(&mut scene) == view, "it has changed what is the owner's"),
            ];
            for (_, fault) in checks.iter().filter(|(holds, _)| !holds) {
                faults.push(format!("{}: {fault}: {code} {shown}, for {kind:?}", ASKERS[asker]));
            }
            is_spoilt = has_written || !is_refused && !Code(code).is_success();
        }
        ((self.ask)(&scene).number(), faults)
    }
}

#[test]
fn every_request_is_served_to_those_who_may_make_it_and_to_nobody_else() {
    // Most of the time goes on waiting for the disk.
    const SERVERS: usize = 4;
    let rows = super::requests::rows();
    let check = |first| {
        let server = start();
        Vec::from_iter(rows.iter().skip(first).step_by(SERVERS).map(|row| row.check(&server)))
    };
    let (tried, faults): (BTreeSet<_>, Vec<_>) = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..SERVERS).map(|first| scope.spawn(move || check(first))));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).unzip()
    });
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n"));
    let untried = Vec::from_iter(RequestKind::NAMES.iter().filter(|(number, _)| !tried.contains(number)));
    assert!(untried.is_empty(), "these have no row: {untried:?}");
}
