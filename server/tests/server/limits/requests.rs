//! The limits on what a client's request holds, and on what requests add up to.

use serde_json::json;
use turms_proto::*;

use super::rig::{Attempt, CUT, Limit, Rig, cut_unless, limit};
use crate::client::*;

const ILLEGAL: i32 = 1102;
const ATTACHMENT: StorageResourceType = StorageResourceType::MESSAGE_ATTACHMENT;

/// Large requests get as far as their fields' limits.
fn start() -> Rig {
    Rig::start(&[
        "turms.gateway.client-api.max-request-size-bytes=4000000",
        "turms.service.message.max-records-size-bytes=100000",
        "turms.service.conference.meeting.password.policy=USER_INPUT_OPTIONAL",
        "turms.service.conference.meeting.quota.max-active-meeting-count-per-user=3",
        "turms.service.user.settings.allowed-settings=[{source-name: text}, {source-name: list, value: {type: ARRAY}}]",
        "turms.service.user.settings.ignore-unknown-settings-on-delete=true",
    ])
}

/// Two bytes to a unit, so that a limit that counted bytes would show.
fn text(units: usize) -> ByteString {
    "é".repeat(units).into()
}

fn ids(count: usize) -> Vec<i64> {
    (1000..).take(count).collect()
}

fn numbers(count: usize) -> Vec<i32> {
    (0..).take(count).collect()
}

fn names(count: usize) -> Vec<ByteString> {
    (0..count).map(|it| it.to_string().into()).collect()
}

fn question(question: ByteString, answers: Vec<ByteString>) -> GroupJoinQuestion {
    GroupJoinQuestion { question: Some(question), answers, ..Default::default() }
}

fn questions(count: usize) -> Vec<GroupJoinQuestion> {
    vec![question(text(1), names(1)); count]
}

fn string(text: ByteString) -> Value {
    Value { kind: Some(ValueKind::StringValue(text)), list_value: Vec::new() }
}

impl Rig {
    /// The user's, with these ways in.
    fn group(&mut self, invitation: &str, join: &str) -> i64 {
        let rules = json!({"invitationStrategy": invitation, "joinStrategy": join});
        assert_eq!(self.admin("PUT /groups/types?ids=0", &rules.to_string()), 200);
        self.make(request!(CreateGroup {}))
    }

    fn quiz(&mut self) -> i64 {
        self.group("OWNER", "QUESTION")
    }

    fn message(&mut self) -> i64 {
        self.make(RequestKind::CreateMessage(to_user(1, "hi")))
    }

    fn shared(&mut self, make: impl FnOnce(&mut Self) -> i64) -> i64 {
        let id = self.shared_id.unwrap_or_else(|| make(self));
        *self.shared_id.insert(id)
    }

    /// One for the user to answer.
    fn petition(&mut self, path: &str, body: serde_json::Value) -> i64 {
        self.shared(|rig| rig.server.admin.post(path, body)["id"].as_i64().unwrap())
    }
}

/// `sized!(rig, size, Kind { fields })`
macro_rules! sized {
    ($rig:ident, $size:ident, $kind:ident $fields:tt) => {
        (stringify!($kind $fields), |$rig, $size| {
            let kind = request!($kind $fields);
            $rig.ask(kind)
        })
    };
}

fn length(most: usize, (what, attempt): (&'static str, Attempt)) -> Limit {
    limit(what, [most, 1_000_000], ILLEGAL, attempt)
}

fn count(most: usize, (what, attempt): (&'static str, Attempt)) -> Limit {
    limit(what, [most, 100_000], ILLEGAL, attempt)
}

#[test]
fn texts() {
    fn friend_request(rig: &mut Rig) -> i64 {
        rig.petition(
            "/users/relationships/friend-requests",
            json!({"requesterId": 1, "recipientId": rig.user, "content": ""}),
        )
    }
    fn invitation(rig: &mut Rig) -> i64 {
        let group = rig.quiz();
        rig.petition("/groups/invitations", json!({"groupId": group, "inviterId": 1, "inviteeId": rig.user}))
    }
    fn join_request(rig: &mut Rig) -> i64 {
        let group = rig.quiz();
        rig.petition("/groups/join-requests", json!({"groupId": group, "requesterId": 1, "responderId": 0}))
    }
    fn foreign_group(rig: &mut Rig) -> i64 {
        rig.group("OWNER", "JOIN_REQUEST");
        rig.server.admin.add_group(1, &[])
    }
    let rig = start();
    rig.server.admin.add_user(1);
    rig.try_all([
        length(500, sized!(r, n, CreateMessage { recipient_id: 1, text: text(n) })),
        length(500, sized!(r, n, UpdateMessage { message_id: r.message(), text: text(n) })),
        length(100_000, sized!(r, n, CreateMessage { recipient_id: 1, records: [vec![0; n].into()] })),
        length(100_000, sized!(r, n, UpdateMessage { message_id: r.message(), records: [vec![0; n].into()] })),
        length(32, sized!(r, n, CreateMessage { recipient_id: 1, text: text(1), client_key: Some(vec![0; n].into()) })),
        length(16, sized!(r, n, UpdateUser { password: text(n) })),
        length(20, sized!(r, n, UpdateUser { name: text(n) })),
        length(100, sized!(r, n, UpdateUser { intro: text(n) })),
        length(100, sized!(r, n, UpdateUser { profile_picture: text(n) })),
        length(100, sized!(r, n, UpdateUserSettings { settings: [("text".into(), string(text(n)))] })),
        length(200, sized!(r, n, CreateFriendRequest { recipient_id: 1, content: text(n) })),
        length(200, sized!(r, n, UpdateFriendRequest { request_id: friend_request(r), reason: text(n) })),
        length(100, sized!(r, n, CreateRelationship { user_id: 1, name: text(n) })),
        length(100, sized!(r, n, UpdateRelationship { user_id: 1, name: text(n) })),
        length(100, sized!(r, n, CreateRelationshipGroup { name: text(n) })),
        length(100, sized!(r, n, UpdateRelationshipGroup { new_name: text(n) })),
        length(100, sized!(r, n, CreateGroup { name: text(n) })),
        length(1000, sized!(r, n, CreateGroup { intro: text(n) })),
        length(2000, sized!(r, n, CreateGroup { announcement: text(n) })),
        length(100, sized!(r, n, UpdateGroup { group_id: r.quiz(), name: text(n) })),
        length(1000, sized!(r, n, UpdateGroup { group_id: r.quiz(), intro: text(n) })),
        length(2000, sized!(r, n, UpdateGroup { group_id: r.quiz(), announcement: text(n) })),
        length(100, sized!(r, n, CreateGroupMembers { group_id: r.quiz(), user_ids: [1], name: text(n) })),
        length(100, sized!(r, n, UpdateGroupMember { group_id: r.quiz(), member_id: r.user, name: text(n) })),
        length(
            200,
            sized!(
                r,
                n,
                CreateGroupInvitation {
                    group_id: r.group("OWNER_REQUIRING_APPROVAL", "INVITATION"),
                    invitee_id: 1,
                    content: text(n)
                }
            ),
        ),
        length(200, sized!(r, n, UpdateGroupInvitation { invitation_id: invitation(r), reason: text(n) })),
        length(200, sized!(r, n, CreateGroupJoinRequest { group_id: foreign_group(r), content: text(n) })),
        length(200, sized!(r, n, UpdateGroupJoinRequest { request_id: join_request(r), reason: text(n) })),
        length(
            200,
            sized!(r, n, CreateGroupJoinQuestions { group_id: r.quiz(), questions: [question(text(n), names(1))] }),
        ),
        length(
            50,
            sized!(
                r,
                n,
                CreateGroupJoinQuestions { group_id: r.quiz(), questions: [question(text(1), vec![text(n)])] }
            ),
        ),
        length(200, sized!(r, n, UpdateGroupJoinQuestion { question: text(n) })),
        length(50, sized!(r, n, UpdateGroupJoinQuestion { answers: [text(n)] })),
        length(20, sized!(r, n, CreateMeeting { user_id: 1, name: text(n) })),
        length(200, sized!(r, n, CreateMeeting { user_id: 1, intro: text(n) })),
        length(6, sized!(r, n, CreateMeeting { user_id: 1, password: text(n) })),
        length(20, sized!(r, n, UpdateMeeting { id: r.make(request!(CreateMeeting { user_id: 1 })), name: text(n) })),
        length(255, sized!(r, n, QueryResourceUploadInfo { r#type: ATTACHMENT, name: text(n) })),
        length(
            255,
            sized!(
                r,
                n,
                QueryResourceUploadInfo { media_type: ByteString::from("image/".to_owned() + &"x".repeat(n - 6)) }
            ),
        ),
    ]);
}

#[test]
fn lists() {
    fn groups(rig: &mut Rig, count: usize) -> Vec<i64> {
        let mine = Vec::from_iter((0..count).take_while(|_| count <= 1000).map(|_| rig.make(request!(CreateGroup {}))));
        if mine.is_empty() { ids(count) } else { mine }
    }
    fn answers(rig: &mut Rig, count: usize) -> std::collections::BTreeMap<i64, ByteString> {
        rig.quiz();
        let question =
            json!({"groupId": rig.server.admin.add_group(1, &[]), "question": "?", "answers": "yes", "score": 1});
        let known = rig.petition("/groups/questions", question);
        ids(count - 1).into_iter().chain([known]).map(|id| (id, text(1))).collect()
    }
    fn list(count: usize) -> Value {
        Value { kind: None, list_value: vec![string(text(1)); count] }
    }
    start().try_all([
        count(1000, sized!(r, n, QueryUserProfiles { user_ids: ids(n) })),
        count(1000, sized!(r, n, QueryUserOnlineStatuses { user_ids: ids(n) })),
        count(1000, sized!(r, n, WatchPresence { user_ids: ids(n) })),
        count(1000, sized!(r, n, QueryUserSettings { names: names(n) })),
        count(1000, sized!(r, n, DeleteUserSettings { names: names(n) })),
        count(10, sized!(r, n, UpdateUserSettings { settings: [("list".into(), list(n))] })),
        count(1000, sized!(r, n, QueryRelationships { user_ids: ids(n) })),
        count(1000, sized!(r, n, QueryRelatedUserIds { group_indexes: numbers(n) })),
        count(1000, sized!(r, n, QueryGroups { group_ids: ids(n) })),
        count(100, sized!(r, n, CreateGroupMembers { group_id: r.quiz(), user_ids: ids(n) })),
        count(100, sized!(r, n, DeleteGroupMembers { group_id: r.quiz(), member_ids: ids(n) })),
        count(1000, sized!(r, n, QueryGroupMembers { group_id: r.quiz(), member_ids: ids(n) })),
        count(1000, sized!(r, n, CreateGroupJoinQuestions { group_id: r.quiz(), questions: questions(n) })),
        count(
            10,
            sized!(r, n, CreateGroupJoinQuestions { group_id: r.quiz(), questions: [question(text(1), names(n))] }),
        ),
        count(10, sized!(r, n, UpdateGroupJoinQuestion { answers: names(n) })),
        count(1000, sized!(r, n, DeleteGroupJoinQuestions { group_id: r.quiz(), question_ids: ids(n) })),
        count(1000, sized!(r, n, CheckGroupJoinQuestionsAnswers { question_id_to_answer: answers(r, n) })),
        count(1000, sized!(r, n, QueryMessages { are_group_messages: false, ids: ids(n) })),
        count(1000, sized!(r, n, QueryMessages { are_group_messages: true, from_ids: groups(r, n) })),
        count(20, sized!(r, n, CreateMessageReactions { message_id: r.message(), reaction_types: numbers(n) })),
        count(1000, sized!(r, n, DeleteMessageReactions { message_id: r.message(), reaction_types: numbers(n) })),
        count(1000, sized!(r, n, QueryConversations { user_ids: ids(n) })),
        count(1000, sized!(r, n, QueryConversations { group_ids: ids(n) })),
        count(1000, sized!(r, n, QueryConversationSettings { user_ids: ids(n) })),
        count(1000, sized!(r, n, QueryConversationSettings { names: names(n) })),
        count(1000, sized!(r, n, DeleteConversationSettings { group_ids: ids(n) })),
        count(1000, sized!(r, n, QueryMeetings { ids: ids(n) })),
        count(1000, sized!(r, n, QueryMeetings { creator_ids: ids(n) })),
        count(1000, sized!(r, n, QueryMeetings { user_ids: ids(n) })),
        count(1000, sized!(r, n, QueryMeetings { group_ids: ids(n) })),
        count(1000, sized!(r, n, QueryMessageAttachmentInfos { group_ids: [r.quiz()], user_ids: ids(n) })),
        count(10_000, sized!(r, n, QueryUserProfiles { name: text(1), skip: n as i32 })),
        count(10_000, sized!(r, n, QueryGroups { name: text(1), skip: n as i32 })),
        count(100, sized!(r, n, QueryNearbyUsers { max_count: n as i32 })),
        count(10_000, sized!(r, n, QueryNearbyUsers { max_distance: n as i32 })),
    ]);
}

#[test]
fn totals() {
    const FAR: usize = 1_000_000;
    start().try_all([
        limit("relationships", [10_000, FAR], ILLEGAL, |rig, size| {
            rig.fill(size, |rig, at| rig.ask(request!(CreateRelationship { user_id: 1000 + at as i64 })))
        }),
        limit("relationship groups", [100, FAR], ILLEGAL, |rig, size| {
            rig.shared(|rig| (rig.server.admin.add_user(rig.user), 0).1);
            // Group 0 is there from the start.
            rig.fill(size - 1, |rig, _| rig.ask(request!(CreateRelationshipGroup {})))
        }),
        limit("members", [500, FAR], 3403, |rig, size| {
            let group_id = rig.shared(Rig::quiz);
            rig.fill(size - 1, |rig, at| {
                rig.ask(request!(CreateGroupMembers { group_id, user_ids: [1000 + at as i64] }))
            })
        }),
        limit("questions", [1000, FAR], ILLEGAL, |rig, size| {
            let group_id = rig.shared(Rig::quiz);
            let add = |at| {
                request!(CreateGroupJoinQuestions { group_id, questions: questions(if at == 0 { 999 } else { 1 }) })
            };
            rig.fill(size - 998, |rig, at| rig.ask(add(at)))
        }),
        limit("kinds of reaction", [20, FAR], ILLEGAL, |rig, size| {
            let message_id = rig.shared(Rig::message);
            rig.fill(size, |rig, at| {
                rig.ask(request!(CreateMessageReactions { message_id, reaction_types: [at as i32] }))
            })
        }),
        limit("owned groups", [3, FAR], 3205, |rig, size| {
            rig.shared(|rig| {
                let role =
                    json!({"creatableGroupTypeIds": 0, "ownedGroupLimit": 3, "ownedGroupLimitForEachGroupType": 9});
                let role = rig.server.admin.post("/users/roles", role)["id"].as_i64().unwrap();
                rig.server.admin.post("/users", json!({"id": rig.user, "password": "p", "roleId": role}));
                role
            });
            rig.fill(size, |rig, _| rig.ask(request!(CreateGroup {})))
        }),
        limit("meetings", [3, FAR], 8100, |rig, size| {
            rig.fill(size, |rig, _| rig.ask(request!(CreateMeeting { user_id: 1 })))
        }),
        limit("shares", [1000, FAR], ILLEGAL, |rig, size| {
            let attachment_id_num =
                rig.shared(|rig| match rig.data(request!(QueryResourceUploadInfo { r#type: ATTACHMENT })) {
                    DataKind::StringsWithVersion(pairs) => pairs.strings[3].parse().unwrap(),
                    other => panic!("{other:?}"),
                });
            rig.fill(size, |rig, _| {
                let group_id_to_share_with = rig.make(request!(CreateGroup {}));
                rig.ask(request!(UpdateMessageAttachmentInfo { attachment_id_num, group_id_to_share_with }))
            })
        }),
    ]);
}

#[test]
fn answers() {
    const FAR: usize = i32::MAX as usize;
    fn inbox(rig: &mut Rig) {
        rig.shared(|rig| {
            let mut sender = Client::logged_in(rig.server.tcp, 1);
            sender.pipeline(vec![RequestKind::CreateMessage(to_user(rig.user, "hi")); 1100]);
            (0..1100).map(|_| new_id(&sender.response().unwrap())).max().unwrap()
        });
    }
    fn has(data: DataKind, count: usize) -> i32 {
        cut_unless(
            count
                == match data {
                    DataKind::Messages(it) => it.messages.len(),
                    DataKind::MessagePage(it) => it.messages.len(),
                    DataKind::GroupsWithVersion(it) => it.groups.len(),
                    other => panic!("{other:?}"),
                },
        )
    }
    start().try_all([
        limit("a query", [1000, FAR], CUT, |rig, size| {
            inbox(rig);
            has(rig.data(request!(QueryMessages { are_group_messages: false, max_count: size as i32 })), size)
        }),
        limit("a page", [1000, FAR], CUT, |rig, size| {
            inbox(rig);
            has(rig.data(request!(QueryHistory { user_id: 1, max_count: size as i32 })), size)
        }),
        // It ends with the message that takes it to 1 MiB.
        limit("a page of large messages", [11, 1000], CUT, |rig, size| {
            rig.fill(60, |rig, _| {
                rig.ask(request!(CreateMessage { recipient_id: 1, records: [vec![0; 100_000].into()] }))
            });
            has(rig.data(request!(QueryHistory { user_id: 1, max_count: size as i32 })), size)
        }),
        limit("a search", [100, FAR], CUT, |rig, size| {
            rig.fill(110, |rig, _| rig.ask(request!(CreateGroup { name: text(3) })));
            has(rig.data(request!(QueryGroups { name: text(3), limit: size as i32 })), size)
        }),
        limit("users shown for a reaction", [100, 300], CUT, |rig, size| {
            let group = rig.shared(Rig::quiz);
            rig.fill(size, |rig, at| {
                rig.ask(request!(CreateGroupMembers { group_id: group, user_ids: [1000 + at as i64] }))
            });
            let message_id = rig.make(RequestKind::CreateMessage(to_group(group, "hi")));
            for user in ids(size) {
                Client::logged_in(rig.server.tcp, user)
                    .ok(request!(CreateMessageReactions { message_id, reaction_types: [1] }));
            }
            let query = request!(QueryMessages { are_group_messages: true, ids: [message_id] });
            let DataKind::Messages(found) = rig.data(query) else { panic!() };
            let reactors = &found.messages[0].reaction_groups[0];
            assert_eq!(reactors.reaction_count as usize, size);
            cut_unless(reactors.user_infos.len() == size)
        }),
        // A name and what it costs to keep an entry take the other 17 bytes.
        limit("device details", [1024 - 17, 1_000_000], CUT, |rig, size| {
            let device_details = [("a".into(), "x".repeat(size).into())];
            let mut client = Client::tcp(rig.server.tcp);
            client.ok(request!(CreateSession { version: 1, user_id: size as i64, device_details }));
            let sessions = rig.server.admin.call(&format!("GET /users/online-infos/sessions?ids={size}"), "").1;
            cut_unless(sessions["data"][0]["sessions"][0]["deviceDetails"]["a"].is_string())
        }),
    ]);
}

#[test]
fn a_search_for_more_than_any_name_holds_finds_nothing() {
    let mut rig = start();
    rig.make(request!(CreateGroup { name: text(100) }));
    let found = [100, 1_000_000].map(|units| match rig.data(request!(QueryGroups { name: text(units) })) {
        DataKind::GroupsWithVersion(found) => found.groups.len(),
        other => panic!("{other:?}"),
    });
    assert_eq!(found, [1, 0]);
}

#[test]
fn a_full_answer_of_the_largest_messages_arrives() {
    let mut rig = Rig::start(&[]);
    let mut sender = Client::logged_in(rig.server.tcp, 2);
    sender.pipeline(vec![request!(CreateMessage { recipient_id: 3, records: [vec![0; 16_000].into()] }); 1000]);
    assert!((0..1000).all(|_| code(&sender.response().unwrap()) == Code::OK));
    assert_eq!(Client::logged_in(rig.server.tcp, 3).query(private()).len(), 1000);
    assert_eq!(rig.ask(request!(QueryGroups {})), 1000);
}
