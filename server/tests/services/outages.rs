//! Three nodes under load, while nodes and back ends fail.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use bytes::Bytes;
use turms_proto::*;

use crate::back_ends::*;
use crate::client::*;
use crate::process::signal;

const USERS: i64 = 12;
const WINDOW: usize = 8;
const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Load {
    /// Of sending, and then of listening.
    is_over: [AtomicBool; 2],
    answered: [AtomicUsize; USERS as usize],
    deferred: AtomicUsize,
}

/// It moves to the next node with each connection.
struct Device<'a> {
    user: i64,
    kind: DeviceType,
    nodes: &'a [SocketAddr],
    turn: usize,
    client: Option<Client>,
    cursor: Bytes,
    /// Ids of the messages received.
    known: BTreeSet<i64>,
    load: &'a Load,
}

impl<'a> Device<'a> {
    fn new(user: i64, kind: DeviceType, nodes: &'a [SocketAddr], load: &'a Load) -> Self {
        let (client, cursor, known) = Default::default();
        Self { user, kind, nodes, turn: user as usize + kind.0 as usize, client, cursor, known, load }
    }

    /// The responses, unless the connection is lost.
    fn exchange(&mut self, requests: Vec<RequestKind>) -> Option<Vec<TurmsNotification>> {
        let (count, mut client) = (requests.len(), self.client.take()?);
        let mut responses = Vec::new();
        client.pipeline(requests).then_some(())?;
        while responses.len() < count {
            let notification = client.next().filter(|it| it.close_status.is_none())?;
            if let Some(TurmsRequest { kind: Some(RequestKind::CreateMessage(pushed)), .. }) =
                &notification.relayed_request
            {
                self.known.extend(pushed.message_id);
            }
            responses.extend(notification.request_id.map(|_| notification));
        }
        responses.sort_by_key(|it| it.request_id);
        self.load
            .deferred
            .fetch_add(responses.iter().filter(|it| code(it) == Code::SERVER_UNAVAILABLE).count(), Relaxed);
        self.client = Some(client);
        Some(responses)
    }

    fn catch_up(&mut self) -> Option<()> {
        loop {
            let response =
                self.exchange(vec![request!(SyncMessages { cursor: self.cursor.clone(), max_count: 50 })])?.pop()?;
            let Some(DataKind::MessagePage(page)) = response.data?.kind else { return None };
            assert!(!page.reset);
            self.known.extend(page.messages.iter().filter_map(|it| it.id));
            self.cursor = page.cursor;
            if !page.has_more {
                return Some(());
            }
        }
    }

    fn connect(&mut self, catches_up: bool) {
        while self.client.is_none() && !self.load.is_over[1].load(Relaxed) {
            self.turn += 1;
            self.client = TcpStream::connect(self.nodes[self.turn % self.nodes.len()]).ok().map(Client::over);
            let is_in = self.exchange(vec![login(self.user, self.kind)]).is_some_and(|it| code(&it[0]) == Code::OK);
            if !is_in || catches_up && self.catch_up().is_none() {
                self.client = None;
                sleep(SECOND / 10);
            }
        }
    }

    /// Repeats each send until it is answered. It catches up only after a login, so all else must be pushed.
    fn chat(mut self) -> (BTreeMap<String, i64>, BTreeSet<i64>) {
        let (mut answered, mut unanswered, peer) = (BTreeMap::new(), Vec::<String>::new(), self.user % USERS + 1);
        while !self.load.is_over[1].load(Relaxed) {
            self.connect(true);
            if unanswered.is_empty() && !self.load.is_over[0].load(Relaxed) {
                unanswered.extend((answered.len()..).take(WINDOW).map(|number| number.to_string()));
            }
            let send = |text: &String| {
                RequestKind::CreateMessage(CreateMessageRequest {
                    client_key: Some(text.clone().into()),
                    ..to_user(peer, text)
                })
            };
            let listen = request!(QueryUserOnlineStatuses { user_ids: [peer] });
            let responses = self.exchange(unanswered.iter().map(send).chain([listen]).collect()).unwrap_or_default();
            for (text, response) in
                unanswered.iter().zip(&responses).filter(|(_, it)| code(it) != Code::SERVER_UNAVAILABLE)
            {
                answered.insert(text.clone(), new_id(response));
                self.load.answered[self.user as usize - 1].fetch_add(1, Relaxed);
            }
            unanswered.retain(|text| !answered.contains_key(text));
            sleep(SECOND / 20);
        }
        (answered, self.known)
    }

    /// It ignores pushes, so all must come by its cursor.
    fn follow(mut self) -> BTreeSet<i64> {
        let mut found = BTreeSet::new();
        while !self.load.is_over[1].load(Relaxed) {
            self.connect(false);
            let page = self.exchange(vec![request!(SyncMessages { cursor: self.cursor.clone(), max_count: 20 })]);
            match page.and_then(|mut it| it.pop()?.data?.kind) {
                Some(DataKind::MessagePage(page)) => {
                    found.extend(page.messages.iter().filter_map(|it| it.id));
                    self.cursor = page.cursor;
                    sleep(if page.has_more { Duration::ZERO } else { SECOND / 50 });
                }
                _ => sleep(SECOND / 10),
            }
        }
        found
    }
}

#[test]
fn nothing_answered_is_lost_or_doubled_no_cursor_skips_and_nobody_blocked_gets_through() {
    let (mongo, mut redis, load) = (Mongo::replica_set(3), Redis::single(), &Load::default());
    let mut nodes =
        Nodes::start(3, [settings(&mongo, "chat", &redis), vec!["turms.cluster.lease-seconds=4".into()]].concat());
    let (blocker, pest, addresses) = (USERS + 1, USERS + 2, &Vec::from_iter(nodes.all.iter().map(|node| node.tcp)));
    (1..=pest).for_each(|user| nodes.all[0].admin.add_user(user));
    let resumes = |what: &str| {
        let (start, before) = (Instant::now(), load.answered.each_ref().map(|it| it.load(Relaxed)));
        eventually(|| load.answered.iter().zip(before).all(|(now, before)| now.load(Relaxed) > before + 2 * WINDOW));
        println!("{what}: every user is served again after {:.1?}", start.elapsed());
        sleep(SECOND);
    };
    let refuses_with_flat_memory = |nodes: &Nodes, what: &str| {
        sleep(6 * SECOND);
        let (deferred, memory) = (load.deferred.load(Relaxed), nodes.all[0].memory_kib("RssAnon"));
        sleep(6 * SECOND);
        let (deferred, later) = (load.deferred.load(Relaxed) - deferred, nodes.all[0].memory_kib("RssAnon"));
        println!("{what}: {deferred} requests got 1201 in 6 s, and {memory} KiB became {later}");
        assert!(deferred > 100 && later < memory + 2048);
    };

    let (chats, follows) = scope(|threads| {
        let device = |user, kind| Device::new(user, kind, addresses, load);
        let chats =
            Vec::from_iter((1..=USERS).map(|user| threads.spawn(move || device(user, DeviceType::DESKTOP).chat())));
        let follows = Vec::from_iter((1..=3).map(|user| threads.spawn(move || device(user, DeviceType::IOS).follow())));
        let _stop = load.is_over.each_ref().map(Stop);
        resumes("start");

        nodes.all[1].kill();
        resumes("a node killed");
        nodes.restart(1);

        let (mut sender, mut victim) =
            (Client::logged_in(addresses[2], pest), Client::logged_in(addresses[0], blocker));
        sender.send(to_user(blocker, "before"));
        signal(&nodes.all[2].child, "STOP");
        victim.ok(request!(CreateRelationship { user_id: pest, blocked: true }));
        sender.pipeline([RequestKind::CreateMessage(to_user(blocker, "after"))]);
        signal(&nodes.all[2].child, "CONT");
        assert!(sender.response().is_none_or(|it| code(&it) != Code::OK));
        resumes("a node paused");
        eventually(|| Client::tcp(addresses[2]).is_served());
        let refused = Client::logged_in(addresses[2], pest).try_send(to_user(blocker, "later"));
        assert_eq!(refused, Code::BLOCKED_USER_SEND_PRIVATE_MESSAGE);

        redis.restart();
        resumes("Redis restarted");
        mongo.step_down();
        resumes("the primary stepped down");

        redis.daemons.clear();
        refuses_with_flat_memory(&nodes, "Redis away");
        redis.restart();
        resumes("Redis back");
        mongo.daemons.iter().for_each(|it| signal(&it.0, "STOP"));
        refuses_with_flat_memory(&nodes, "MongoDB away");
        mongo.daemons.iter().for_each(|it| signal(&it.0, "CONT"));
        resumes("MongoDB back");

        load.is_over[0].store(true, Relaxed);
        sleep(5 * SECOND);
        load.is_over[1].store(true, Relaxed);
        (
            Vec::from_iter(chats.into_iter().map(|it| it.join().unwrap())),
            Vec::from_iter(follows.into_iter().map(|it| it.join().unwrap())),
        )
    });

    for (user, (answered, _)) in (1..).zip(&chats) {
        let (peer, ids) = (user % USERS + 1, BTreeSet::from_iter(answered.values().copied()));
        let (mut reader, mut stored, mut cursor) =
            (Client::logged_in(addresses[0], peer), Vec::new(), Some(Bytes::new()));
        while cursor.is_some() {
            let Some(DataKind::MessagePage(page)) =
                reader.ok(request!(QueryHistory { user_id: user, cursor, max_count: 1000 }))
            else {
                panic!()
            };
            stored.extend(page.messages.iter().map(|it| (it.text.as_ref().unwrap().to_string(), it.id.unwrap())));
            cursor = page.has_more.then_some(page.cursor);
        }
        assert_eq!(stored.len(), answered.len());
        assert!(
            stored
                .iter()
                .rev()
                .zip(0..)
                .all(|((text, id), number)| *text == number.to_string() && answered[text] == *id)
        );
        assert!(ids.is_subset(&chats[peer as usize - 1].1), "user {peer} has missed a push");
        assert!(follows.get(peer as usize - 1).is_none_or(|found| ids.is_subset(found)), "a cursor has skipped");
    }
    assert_eq!(Client::logged_in(addresses[0], blocker).query(private()).len(), 1);
    println!("{} messages were answered", chats.iter().map(|(answered, _)| answered.len()).sum::<usize>());
}
