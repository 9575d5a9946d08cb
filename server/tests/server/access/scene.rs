//! The users and the group that a request is tried on, and the things that it may be about.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use bytes::Bytes;
use serde_json::{Value as Json, json};
use turms_proto::*;
use turms_server::testing::TestServer;

use super::row::UNANSWERED;
use crate::client::*;
use crate::limits::upload;

pub const ASKERS: [&str; 6] = ["no session", "stranger", "blocked user", "member", "manager", "owner"];
pub const STRANGER: usize = 1;
pub const BLOCKED: usize = 2;
const MEMBER: usize = 3;
pub const OWNER: usize = 5;

/// A text that only some may see.
pub const SECRET: &str = "classified";

pub fn start() -> TestServer {
    let server = TestServer::start(&[
        // One worker sends a push before the answer to any later heartbeat.
        "turms.runtime.worker-threads=1",
        "turms.security.password.admin-password-encoding-algorithm=SALTED_SHA256",
        "turms.service.user.settings.allowed-settings=[{source-name: note}]",
        "turms.service.conversation.settings.allowed-settings=[{source-name: note}]",
        "turms.service.user.friend-request.allow-recall-pending-friend-request-by-sender=true",
        "turms.service.group.allow-group-owner-change-group-type=true",
        "turms.service.group.invitation.allow-recall-pending-invitation-by-owner-and-manager=true",
        "turms.service.group.join-request.allow-recall-pending-join-request-by-sender=true",
        "turms.service.conference.meeting.password.policy=USER_INPUT_OPTIONAL",
    ]);
    assert_eq!(server.call("PUT /groups/types?ids=0", r#"{"joinStrategy": "JOIN_REQUEST"}"#).0, 200);
    server
}

pub fn note(text: &str) -> [(ByteString, Value); 1] {
    [("note".into(), Value { kind: Some(ValueKind::StringValue(text.into())), list_value: Vec::new() })]
}

pub struct Scene<'a> {
    server: &'a TestServer,
    /// In the order of [`ASKERS`].
    clients: Vec<Client>,
    /// The user who is asking.
    pub me: i64,
    /// Has nothing to do with anyone.
    pub stranger: i64,
    /// By the owner, and from the group.
    pub blocked: i64,
    /// The owner's only friend.
    pub member: i64,
    pub manager: i64,
    pub owner: i64,
    /// One more member, who never asks.
    pub peer: i64,
    /// One more stranger, who never asks.
    pub outsider: i64,
    /// Users join it by request, and members invite.
    pub group: i64,
    /// What the request is about: the group, unless its row is given something else.
    pub it: i64,
}

impl<'a> Scene<'a> {
    pub fn new(server: &'a TestServer) -> Self {
        // Too long to turn up in an answer by chance.
        static NEXT_ID: AtomicI64 = AtomicI64::new(7_000_000_000_000_000);
        let users @ [stranger, blocked, member, manager, owner, peer, outsider] =
            [(); 7].map(|()| NEXT_ID.fetch_add(1, Relaxed));
        users.into_iter().for_each(|user| server.add_user(user));
        let group = server.add_group(owner, &[member, peer]);
        server.post("/groups/members", json!({"groupId": group, "userId": manager, "role": "MANAGER"}));
        let sessions = users[..5].iter().map(|user| Client::logged_in(server.tcp(), *user));
        let mut clients = Vec::from_iter([Client::tcp(server.tcp())].into_iter().chain(sessions));
        clients[OWNER].ok(request!(CreateGroupBlockedUser { group_id: group, user_id: blocked }));
        clients[OWNER].ok(request!(CreateRelationship { user_id: blocked, blocked: true }));
        clients[OWNER].ok(request!(CreateRelationship { user_id: member }));
        clients[MEMBER].ok(request!(CreateRelationship { user_id: owner }));
        Self { server, clients, me: 0, stranger, blocked, member, manager, owner, peer, outsider, group, it: group }
    }

    /// The code of the answer, or else the close status; and the answer's data and reason as text.
    pub fn ask(&mut self, asker: usize, kind: RequestKind) -> (i32, String) {
        let client = &mut self.clients[asker];
        client.pipeline([kind]);
        let mut notifications = std::iter::from_fn(|| client.next());
        let answer = notifications.find(|it| it.relayed_request.is_none()).unwrap();
        (answer.close_status.or(answer.code).unwrap(), format!("{:?} {:?}", answer.data, answer.reason))
    }

    /// Checks that the next thing answered is a later request.
    pub fn ask_in_vain(&mut self, asker: usize, kind: RequestKind) -> (i32, String) {
        self.clients[asker].pipeline([kind]);
        self.clients[asker].call(request!(QueryGroups {}));
        (UNANSWERED, String::new())
    }

    /// Whether a session has been sent anything since this was last asked.
    pub fn has_heard(&mut self, asker: usize) -> bool {
        let client = &mut self.clients[asker];
        client.write([Bytes::new()]);
        std::iter::from_fn(|| client.next()).take_while(|it| *it != TurmsNotification::default()).count() > 0
    }

    /// The id that it makes, or else the owner's.
    pub fn by(&mut self, asker: usize, kind: RequestKind) -> i64 {
        match self.clients[asker].ok(kind) {
            Some(DataKind::Long(id)) => id,
            _ => self.owner,
        }
    }

    fn post(&self, path: &str, body: Json) -> i64 {
        self.server.post(path, body)["id"].as_i64().unwrap()
    }

    /// Staff add members to such a group without asking them, and guests may speak in it.
    fn retype(&mut self, join_strategy: &str) -> i64 {
        let rules = json!({
            "name": "other", "groupSizeLimit": 9, "invitationStrategy": "OWNER_MANAGER", "joinStrategy": join_strategy,
            "groupInfoUpdateStrategy": "OWNER", "memberInfoUpdateStrategy": "OWNER", "guestSpeakable": true,
            "selfInfoUpdatable": false, "enableReadReceipt": true, "messageEditable": true,
        });
        let body = json!({"typeId": self.post("/groups/types", rules)}).to_string();
        assert_eq!(self.server.call(&format!("PUT /groups?ids={}", self.group), &body).0, 200);
        self.group
    }

    pub fn open_group(&mut self) -> i64 {
        self.retype("MEMBERSHIP_REQUEST")
    }

    pub fn question(&mut self) -> i64 {
        let group = self.retype("QUESTION");
        self.post("/groups/questions", json!({"groupId": group, "question": "?", "answers": SECRET, "score": 1}))
    }

    /// Of a group that none of the askers is in.
    pub fn foreign_question(&mut self) -> i64 {
        let group = self.server.add_group(self.outsider, &[]);
        self.post("/groups/questions", json!({"groupId": group, "question": "?", "answers": SECRET, "score": 1}))
    }

    pub fn invitation(&mut self, invitee: i64) -> i64 {
        self.post("/groups/invitations", json!({"groupId": self.group, "inviterId": self.member, "inviteeId": invitee}))
    }

    pub fn join_request(&mut self, sender: i64) -> i64 {
        self.post("/groups/join-requests", json!({"groupId": self.group, "requesterId": sender, "responderId": 0}))
    }

    /// From the owner to the manager.
    pub fn friend_request(&mut self) -> i64 {
        self.by(OWNER, request!(CreateFriendRequest { recipient_id: self.manager }))
    }

    /// The owner's.
    pub fn folder(&mut self) -> i64 {
        self.by(OWNER, request!(CreateRelationshipGroup { name: SECRET }))
    }

    /// From the member to the owner.
    pub fn private_message(&mut self) -> i64 {
        self.clients[MEMBER].send(to_user(self.owner, SECRET))
    }

    /// From the member.
    pub fn group_message(&mut self) -> i64 {
        self.clients[MEMBER].send(to_group(self.group, SECRET))
    }

    /// Of the member with the owner.
    pub fn private_meeting(&mut self) -> i64 {
        self.by(MEMBER, request!(CreateMeeting { user_id: self.owner }))
    }

    /// The member's.
    pub fn group_meeting(&mut self) -> i64 {
        self.by(MEMBER, request!(CreateMeeting { group_id: self.group }))
    }

    fn attachment(&mut self, id_num: i64) -> i64 {
        let ask = request!(QueryResourceUploadInfo { r#type: StorageResourceType::MESSAGE_ATTACHMENT, id_num });
        let Some(DataKind::StringsWithVersion(pairs)) = self.clients[MEMBER].ok(ask) else { panic!() };
        assert_eq!(upload(&pairs.strings[1], 0, 1), 204);
        pairs.strings[3].parse().unwrap()
    }

    /// From the member to the owner.
    pub fn private_file(&mut self) -> i64 {
        self.attachment(self.owner)
    }

    /// From the member.
    pub fn group_file(&mut self) -> i64 {
        self.attachment(-self.group)
    }

    /// The owner's.
    pub fn profile(&mut self, profile_access_strategy: ProfileAccessStrategy) -> i64 {
        self.by(OWNER, request!(UpdateUser { name: ByteString::from(SECRET), profile_access_strategy }))
    }

    /// Far from every other scene's.
    pub fn latitude(&self) -> f32 {
        (self.owner % 7000) as f32 / 7.0 * 0.12 - 60.0
    }

    /// The owner's, which only friends may see. The owner and the member are at the scene's latitude.
    pub fn located_profile(&mut self) -> i64 {
        for asker in [MEMBER, OWNER] {
            self.by(asker, request!(UpdateUserLocation { latitude: self.latitude() }));
        }
        self.profile(ProfileAccessStrategy::FRIENDS)
    }

    /// The owner's own, and those for the group.
    pub fn settings(&mut self) -> i64 {
        self.by(OWNER, request!(UpdateConversationSettings { group_id: self.group, settings: note(SECRET) }));
        self.by(OWNER, request!(UpdateUserSettings { settings: note(SECRET) }))
    }
}
