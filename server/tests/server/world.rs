//! Many users and devices against a model, through lost answers, reconnects and `kill -9`.
//!
//! A device does what `docs/sync.md` tells a client to do, and nothing else. So all that it knows has come from its
//! first pages and its catch-ups.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use fastrand::Rng;
use serde_json::json;
use tempfile::TempDir;
use turms_proto::*;

use crate::client::*;
use crate::process::{Process, strs};

const DEVICES: [DeviceType; 2] = [DeviceType::DESKTOP, DeviceType::ANDROID];
/// It owns the groups, and does nothing.
const OWNER: i64 = 1000;
const LONG_RECALL: &str = "turms.service.message.available-recall-duration-seconds=100000";

/// A peer, or with `true` a group.
type With = (bool, i64);

struct Sent {
    id: i64,
    sender: i64,
    /// `None` once recalled.
    text: Option<String>,
}

#[derive(Default)]
struct Model {
    /// By conversation: a group, or the two users in order.
    talks: BTreeMap<(bool, i64, i64), Vec<Sent>>,
    /// The number of a conversation's messages that a user has read, or has joined after.
    covered: BTreeMap<(i64, With), usize>,
    members: BTreeSet<(i64, i64)>,
}

impl Model {
    fn talk(&mut self, user: i64, (is_group, other): With) -> &mut Vec<Sent> {
        self.talks
            .entry(if is_group { (true, other, 0) } else { (false, user.min(other), user.max(other)) })
            .or_default()
    }

    fn cover(&mut self, user: i64, with: With) {
        let count = self.talk(user, with).len();
        self.covered.insert((user, with), count);
    }
}

struct Device {
    user: i64,
    kind: DeviceType,
    /// Picks its server, and moves on with each connection.
    place: usize,
    client: Option<Client>,
    token: Option<Bytes>,
    cursor: Option<Bytes>,
    /// The texts of the visible messages, by id.
    known: BTreeMap<With, BTreeMap<i64, String>>,
    /// Groups whose membership has changed since the last catch-up, as a client learns from request 303.
    stale: BTreeSet<i64>,
}

fn page(data: Option<DataKind>) -> MessagePage {
    let Some(DataKind::MessagePage(page)) = data else { panic!("{data:?}") };
    assert!(!page.reset);
    page
}

impl Device {
    fn client(&mut self, servers: &[Process]) -> &mut Client {
        self.client.get_or_insert_with(|| {
            self.place += 1;
            let (mut client, mut login) =
                (Client::tcp(servers[self.place % servers.len()].tcp), login(self.user, self.kind));
            if let RequestKind::CreateSession(login) = &mut login {
                login.password.take_if(|_| self.token.is_some());
                (login.resume_token, login.wants_resume_token) = (self.token.clone(), true);
            }
            client.ok(login);
            let Some(DataKind::UserSession(session)) = client.next().unwrap().data.unwrap().kind else { panic!() };
            self.token = session.resume_token;
            client
        })
    }

    fn learn(&mut self, message: Message) {
        let (sender, recipient) = (message.sender_id.unwrap(), message.recipient_id.unwrap());
        let with =
            message.group_id.map_or((false, if sender == self.user { recipient } else { sender }), |it| (true, it));
        let known = self.known.entry(with).or_default();
        match message.text.filter(|_| message.recall_date.is_none()) {
            Some(text) => known.insert(message.id.unwrap(), text.to_string()),
            None => known.remove(&message.id.unwrap()),
        };
    }

    fn load_history(&mut self, servers: &[Process], (is_group, other): With) {
        let (mut cursor, mut last) = (Some(Bytes::new()), i64::MAX);
        while cursor.is_some() {
            let (user_id, group_id) = ((!is_group).then_some(other), is_group.then_some(other));
            let page =
                page(self.client(servers).ok(request!(QueryHistory { user_id, group_id, cursor, max_count: 300 })));
            for message in page.messages {
                assert!(std::mem::replace(&mut last, message.id.unwrap()) > last, "newest first, and none twice");
                self.learn(message);
            }
            cursor = page.has_more.then_some(page.cursor);
        }
    }

    fn conversations(&mut self, servers: &[Process], max_count: i32) -> Vec<(With, i64, usize)> {
        let (mut cursor, mut all) = (Some(Bytes::new()), Vec::new());
        while cursor.is_some() {
            let data = self.client(servers).ok(request!(QueryConversationList { cursor, max_count }));
            let Some(DataKind::ConversationList(list)) = data else { panic!() };
            all.extend(list.conversations.into_iter().map(|it| {
                let with = (it.group_id.is_some(), it.group_id.or(it.user_id).unwrap());
                (with, it.last_message.unwrap().id.unwrap(), it.unread_count as usize)
            }));
            cursor = list.has_more.then_some(list.cursor);
        }
        all
    }

    /// One page. Returns whether there are more.
    fn catch_up(&mut self, servers: &[Process], model: &Model, max_count: i32) -> bool {
        let (cursor, is_new) = (self.cursor.clone(), self.cursor.is_none());
        let page = page(self.client(servers).ok(request!(SyncMessages { cursor, max_count })));
        self.cursor = Some(page.cursor);
        page.messages.into_iter().for_each(|message| self.learn(message));
        let mut fresh =
            if is_new { self.conversations(servers, 7).iter().map(|it| it.0).collect() } else { Vec::new() };
        for group in std::mem::take(&mut self.stale) {
            self.known.remove(&(true, group));
            fresh.extend(model.members.contains(&(group, self.user)).then_some((true, group)));
        }
        fresh.into_iter().for_each(|with| self.load_history(servers, with));
        page.has_more
    }
}

pub struct World {
    folders: Vec<TempDir>,
    settings: Vec<String>,
    servers: Vec<Process>,
    random: Rng,
    users: i64,
    groups: Vec<i64>,
    devices: Vec<Device>,
    model: Model,
    step: u64,
}

impl World {
    pub fn new(users: i64, groups: usize, nodes: usize, settings: &[String]) -> Self {
        let folders = Vec::from_iter((0..nodes).map(|_| TempDir::new().unwrap()));
        let settings = [settings, &[LONG_RECALL.into()]].concat();
        let servers = Vec::from_iter(folders.iter().map(|folder| Process::start(folder.path(), &strs(&settings))));
        let server = &servers[0];
        (1..=users).chain([OWNER]).for_each(|user| server.admin.add_user(user));
        server.admin.call("PUT /groups/types?ids=0", &json!({"joinStrategy": "MEMBERSHIP_REQUEST"}).to_string());
        let groups = (0..groups).map(|_| server.admin.add_group(OWNER, &[])).collect();
        let device = |user, kind| {
            let (client, token, cursor, known, stale) = Default::default();
            Device { user, kind, place: user as usize + kind.0 as usize, client, token, cursor, known, stale }
        };
        let devices = (1..=users).flat_map(|user| DEVICES.map(|kind| device(user, kind))).collect();
        Self {
            folders,
            settings,
            servers,
            random: Rng::with_seed(1),
            users,
            groups,
            devices,
            model: Model::default(),
            step: 0,
        }
    }

    /// Now and then the answer is lost with the connection or the server, and the request is made again.
    fn insist(&mut self, device: usize, kind: RequestKind) -> Option<DataKind> {
        let kill_odds = 200.max(self.step / 20);
        if self.random.u8(..30) == 0 {
            self.devices[device].client(&self.servers).pipeline([kind.clone()]);
            if self.random.u64(..kill_odds) < 30 {
                std::thread::sleep(std::time::Duration::from_micros(self.random.u64(..1000)));
                let node = self.devices[device].place % self.servers.len();
                self.servers[node].kill();
                self.servers[node] = Process::start(self.folders[node].path(), &strs(&self.settings));
                self.devices.iter_mut().for_each(|device| device.client = None);
            } else if !matches!(kind, RequestKind::CreateMessage(_)) {
                // Only a send has a key, so nothing else may still be on its way when the next thing happens.
                self.devices[device].client(&self.servers).response();
            }
            self.devices[device].client = None;
        }
        let client = self.devices[device].client(&self.servers);
        let response = client.call(kind);
        client.forget_pushes();
        assert!([Code::OK, Code::RECORD_CONTAINS_DUPLICATE_KEY].contains(&code(&response)), "{response:?}");
        response.data.and_then(|data| data.kind)
    }

    fn act(&mut self) {
        self.step += 1;
        let (device, random) = (self.random.usize(..self.devices.len()), &mut self.random);
        let (user, group_id, text) =
            (self.devices[device].user, self.groups[random.usize(..self.groups.len())], self.step.to_string());
        let is_member = self.model.members.contains(&(group_id, user));
        let peer = (user + random.i64(0..self.users - 1)) % self.users + 1;
        let with @ (is_group, other) = if is_member && random.bool() { (true, group_id) } else { (false, peer) };
        let (user_id, group) = ((!is_group).then_some(other), is_group.then_some(other));
        let talk = self.model.talk(user, with);
        let back = random.usize(..=talk.len()) >> random.u8(..8);
        let mine = talk[..talk.len() - back].iter().rposition(|it| it.sender == user && it.text.is_some());
        match (random.u8(..100), mine) {
            (0..50, _) => {
                let uuid = u128::from(self.step) << 80 | 0x7000_8000 << 48;
                let client_key = Bytes::from(if random.bool() { uuid } else { random.u128(..) }.to_be_bytes().to_vec());
                let send = request!(CreateMessage {
                    recipient_id: user_id,
                    group_id: group,
                    text: ByteString::from(&*text),
                    client_key
                });
                let Some(DataKind::Long(id)) = self.insist(device, send) else { panic!() };
                self.model.talk(user, with).push(Sent { id, sender: user, text: Some(text) });
                self.model.cover(user, with);
            }
            (action @ 50..66, Some(place)) => {
                let (message_id, text) = (talk[place].id, (action < 58).then_some(text));
                talk[place].text.clone_from(&text);
                let recall_date = text.is_none().then_some(1);
                self.insist(
                    device,
                    request!(UpdateMessage { message_id, text: text.map(ByteString::from), recall_date }),
                );
            }
            (66..76, _) => {
                self.insist(device, request!(UpdateConversation { user_id, group_id: group }));
                self.model.cover(user, with);
            }
            (76, _) => self.change_membership(device, group_id, is_member),
            (77..80, _) => self.devices[device].client = None,
            (80, _) if random.u64(..=self.step / 2000) == 0 => {
                (self.devices[device].cursor, self.devices[device].known) = Default::default()
            }
            (81, _) if random.u64(..=self.step / 2000) == 0 => self.check(device),
            _ => _ = self.devices[device].catch_up(&self.servers, &self.model, random.i32(1..60)),
        }
    }

    fn change_membership(&mut self, device: usize, group_id: i64, is_member: bool) {
        let user = self.devices[device].user;
        if is_member {
            self.insist(device, request!(DeleteGroupMembers { group_id, member_ids: [user] }));
            self.model.members.remove(&(group_id, user));
        } else {
            self.insist(device, request!(CreateGroupMembers { group_id, user_ids: [user] }));
            self.model.members.insert((group_id, user));
            self.model.cover(user, (true, group_id));
        }
        self.devices.iter_mut().filter(|it| it.user == user).for_each(|it| _ = it.stale.insert(group_id));
    }

    fn check(&mut self, device: usize) {
        let (device, model) = (&mut self.devices[device], &mut self.model);
        while device.catch_up(&self.servers, model, 0) {}
        let (user, mut listed) = (device.user, Vec::new());
        let groups =
            Vec::from_iter(self.groups.iter().filter(|it| model.members.contains(&(**it, user))).map(|it| (true, *it)));
        for with in (1..=self.users).map(|peer| (false, peer)).chain(groups.iter().copied()) {
            let covered = model.covered.get(&(user, with)).copied().unwrap_or(0);
            let talk = model.talk(user, with);
            let visible = Vec::from_iter(talk.iter().filter_map(|it| Some((&it.id, it.text.as_ref()?))));
            assert!(
                device.known.entry(with).or_default().iter().eq(visible.iter().copied()),
                "step {}: {with:?}",
                self.step
            );
            let unread = talk[covered..].iter().filter(|it| it.sender != user && it.text.is_some()).count();
            listed.extend(visible.last().map(|(id, _)| (with, **id, unread.min(1000))));
        }
        assert!(device.known.iter().all(|(with, known)| !with.0 || groups.contains(with) || known.is_empty()));
        listed.sort_by_key(|(_, id, _)| -id);
        assert_eq!(device.conversations(&self.servers, self.random.i32(1..20)), listed, "step {}", self.step);
    }

    pub fn run(mut self, steps: u64) {
        (0..steps).for_each(|_| self.act());
        (0..self.devices.len()).for_each(|device| self.check(device));
    }
}
