//! The clients' requests, one at a time, over TCP.

use std::collections::BTreeMap;
use std::time::Duration;

use turms_proto::*;

use crate::Times;
use crate::client::*;
use crate::fill::*;
use crate::process::Process;

pub const SETTINGS: &[&str] = &[
    "turms.gateway.session.close-idle-session-after-seconds=0",
    "turms.service.user.settings.allowed-settings=[{source-name: theme}]",
    "turms.service.conversation.settings.allowed-settings=[{source-name: theme}]",
    "turms.service.user.friend-request.allow-recall-pending-friend-request-by-sender=true",
    "turms.service.group.invitation.allow-recall-pending-invitation-by-sender=true",
    "turms.service.group.join-request.allow-recall-pending-join-request-by-sender=true",
];

fn id(data: Option<DataKind>) -> i64 {
    match data {
        Some(DataKind::Long(id)) => id,
        Some(DataKind::LongsWithVersion(ids)) => ids.longs[0],
        _ => panic!("{data:?}"),
    }
}

fn cursor(data: Option<DataKind>) -> bytes::Bytes {
    match data {
        Some(DataKind::MessagePage(page)) => page.cursor,
        Some(DataKind::ConversationList(list)) => list.cursor,
        _ => panic!("{data:?}"),
    }
}

fn text(text: &str) -> ByteString {
    text.into()
}

pub fn time_all(server: &Process, users: i64, times: &mut Times) {
    let [mut talker, mut joiner] = [TALKER, JOINER].map(|user| Client::logged_in(server.tcp, user));
    for user in PROBES.chain(PROBES).chain(PROBES) {
        // A new one each time, so that no list grows.
        let other_id = fastrand::i64(1000..users / 2);
        let [mut me, mut other] = [user, other_id].map(|user| Client::logged_in(server.tcp, user));
        reads(times, &mut me, user, users);
        profile(times, &mut me);
        contacts(times, (&mut me, user), (&mut other, other_id));
        groups(times, &mut me, (&mut other, other_id));
        messages(times, (&mut me, user), users);
        for (client, who) in [(&mut talker, "5,000 conversations"), (&mut joiner, "2,000 groups")] {
            let now = cursor(client.ok(request!(SyncMessages {})));
            times.ask(client, &format!("nothing new, {who}"), request!(SyncMessages { cursor: now }));
            times.ask(client, &format!("first 100, {who}"), request!(SyncMessages { cursor: bytes::Bytes::new() }));
            times.ask(client, &format!("50 of {who}"), request!(QueryConversationList { max_count: 50 }));
        }
    }
    let mut me = Client::logged_in(server.tcp, 1);
    times.ask(&mut me, "all of the huge group", request!(QueryGroupMembers { group_id: HUGE_GROUP }));
    let (now, before) = (cursor(me.ok(request!(SyncMessages {}))), cpu_time(server));
    (0..5000).for_each(|_| drop(me.ok(request!(SyncMessages { cursor: now.clone() }))));
    times.add("2000 nothing new: the server's CPU", (cpu_time(server) - before) / 5000);
}

fn cpu_time(server: &Process) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.child.id())).unwrap();
    let times = threads.map(|thread| std::fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap());
    times.map(|text| Duration::from_nanos(text.split(' ').next().unwrap().parse().unwrap())).sum()
}

fn reads(times: &mut Times, me: &mut Client, user: i64, users: i64) {
    let (peer, group_id) = (contact(user, 0, users), group_of(user, 0));
    let some = || Vec::from_iter((0..20).map(|number| contact(user, number, users)));
    let (anyone, any_group) = (name(fastrand::i64(1..users / 10)), name(-fastrand::i64(1..users / 100)));
    let newest = |is_group: bool, from_ids: Vec<i64>| {
        request!(QueryMessages { are_group_messages: is_group, from_ids, max_count: 100, descending: true })
    };
    for (remark, kind) in [
        ("of 20 users", request!(QueryConversations { user_ids: some() })),
        ("of a group", request!(QueryConversations { group_ids: [group_id] })),
        ("100 of the inbox", newest(false, vec![])),
        ("100 from a peer", newest(false, vec![peer])),
        ("100 of a group", newest(true, vec![group_id])),
        ("100 of all groups", newest(true, vec![])),
        (
            "totals of 20 peers",
            request!(QueryMessages { are_group_messages: false, from_ids: some(), with_total: true }),
        ),
        ("", request!(QueryGroupMembers { group_id, with_status: true })),
        ("20 by id", request!(QueryUserProfiles { user_ids: some() })),
        ("by a whole name", request!(QueryUserProfiles { name: text(&anyone) })),
        ("by 4 letters", request!(QueryUserProfiles { name: text(&anyone[..4]) })),
        ("by 2 letters", request!(QueryUserProfiles { name: text(&anyone[..2]) })),
        (
            "20 with profiles",
            request!(QueryNearbyUsers { latitude: 52.5_f32, longitude: 13.4_f32, with_user_info: true }),
        ),
        ("of 20", request!(QueryUserOnlineStatuses { user_ids: some() })),
        ("", request!(QueryFriendRequests { are_sent_by_me: true })),
        ("100", request!(QueryRelatedUserIds {})),
        ("", request!(QueryRelationshipGroups {})),
        ("100", request!(QueryRelationships {})),
        ("by id", request!(QueryGroups { group_ids: [group_id] })),
        ("by a whole name", request!(QueryGroups { name: text(&any_group) })),
        ("by 3 letters", request!(QueryGroups { name: text(&any_group[..3]) })),
        ("", request!(QueryJoinedGroupIds {})),
        ("", request!(QueryJoinedGroupInfos {})),
        ("", request!(QueryGroupInvitations { are_sent_by_me: true })),
        ("first 100", request!(SyncMessages { cursor: bytes::Bytes::new() })),
        ("50 of 500", request!(QueryConversationList { max_count: 50 })),
        ("100 with a peer", request!(QueryHistory { user_id: peer })),
        ("100 of a group", request!(QueryHistory { group_id })),
        ("20", request!(WatchPresence { user_ids: some() })),
    ] {
        times.ask(me, remark, kind);
    }
    let later = cursor(me.ok(request!(QueryConversationList { max_count: 400 })));
    times.ask(me, "a late 50 of 500", request!(QueryConversationList { max_count: 50, cursor: later }));
    let now = cursor(me.ok(request!(SyncMessages {})));
    times.ask(me, "nothing new", request!(SyncMessages { cursor: now }));
}

fn theme() -> BTreeMap<ByteString, Value> {
    [(text("theme"), Value { kind: Some(ValueKind::Int32Value(fastrand::i32(..))), list_value: Vec::new() })].into()
}

fn profile(times: &mut Times, me: &mut Client) {
    for kind in [
        request!(UpdateUserLocation { latitude: 1.0_f32 }),
        request!(UpdateUserOnlineStatus { user_status: UserStatus::BUSY }),
        request!(UpdateUser { name: text(&name(fastrand::i64(..))) }),
        request!(UpdateUserSettings { settings: theme() }),
        request!(QueryUserSettings {}),
        request!(DeleteUserSettings {}),
    ] {
        times.ask(me, "", kind);
    }
}

fn contacts(times: &mut Times, (me, my_id): (&mut Client, i64), (other, user_id): (&mut Client, i64)) {
    let ask = request!(CreateFriendRequest { recipient_id: my_id });
    let request_id = id(times.ask(other, "", ask.clone()));
    times.ask(other, "", request!(DeleteFriendRequest { request_id }));
    let request_id = id(other.ok(ask));
    times.ask(me, "accept", request!(UpdateFriendRequest { request_id }));
    times.ask(me, "", request!(UpdateTypingStatus { to_id: user_id }));
    times.ask(me, "", request!(DeleteRelationship { user_id }));
    let group_index = id(times.ask(me, "", request!(CreateRelationshipGroup {}))) as i32;
    for kind in [
        request!(CreateRelationship { user_id, group_index }),
        request!(UpdateRelationship { user_id, blocked: true }),
        request!(UpdateRelationshipGroup { group_index, new_name: text("work") }),
        request!(DeleteRelationshipGroup { group_index }),
        request!(DeleteRelationship { user_id }),
    ] {
        times.ask(me, "", kind);
    }
}

fn groups(times: &mut Times, me: &mut Client, (other, user_id): (&mut Client, i64)) {
    let create = |type_id: i64| request!(CreateGroup { name: text(&name(fastrand::i64(..))), type_id });
    let [open, inviting, asking, requesting] = TYPES.map(|type_id| id(times.ask(me, "", create(type_id))));
    for kind in [
        request!(CreateGroupMembers { group_id: open, user_ids: [user_id] }),
        request!(UpdateGroupMember { group_id: open, member_id: user_id, name: text("n") }),
        request!(UpdateGroup { group_id: open, intro: text("intro") }),
        request!(DeleteGroupMembers { group_id: open, member_ids: [user_id] }),
        request!(CreateGroupBlockedUser { group_id: open, user_id }),
        request!(QueryGroupBlockedUserIds { group_id: open }),
        request!(QueryGroupBlockedUserInfos { group_id: open }),
        request!(DeleteGroupBlockedUser { group_id: open, user_id }),
    ] {
        times.ask(me, "", kind);
    }
    let invite = request!(CreateGroupInvitation { group_id: inviting, invitee_id: user_id });
    let invitation_id = id(times.ask(me, "", invite.clone()));
    times.ask(me, "", request!(DeleteGroupInvitation { invitation_id }));
    times.ask(other, "accept", request!(UpdateGroupInvitation { invitation_id: id(me.ok(invite)) }));

    let apply = request!(CreateGroupJoinRequest { group_id: requesting });
    let request_id = id(times.ask(other, "", apply.clone()));
    times.ask(other, "", request!(DeleteGroupJoinRequest { request_id }));
    times.ask(me, "accept", request!(UpdateGroupJoinRequest { request_id: id(other.ok(apply)) }));
    times.ask(me, "", request!(QueryGroupJoinRequests { group_id: requesting }));

    let question = GroupJoinQuestion { answers: vec![text("a")], ..Default::default() };
    let question_id =
        id(times.ask(me, "", request!(CreateGroupJoinQuestions { group_id: asking, questions: [question] })));
    times.ask(me, "", request!(UpdateGroupJoinQuestion { question_id, score: 1 }));
    times.ask(other, "", request!(QueryGroupJoinQuestions { group_id: asking }));
    times.ask(
        other,
        "",
        request!(CheckGroupJoinQuestionsAnswers { question_id_to_answer: [(question_id, text("a"))] }),
    );
    times.ask(me, "", request!(DeleteGroupJoinQuestions { group_id: asking, question_ids: [question_id] }));
    for group_id in [open, inviting, asking, requesting] {
        times.ask(me, "", request!(DeleteGroup { group_id }));
    }

    times.ask(other, "the huge group", request!(CreateGroupMembers { group_id: HUGE_GROUP, user_ids: [user_id] }));
    times.ask(other, "the huge group", request!(DeleteGroupMembers { group_id: HUGE_GROUP, member_ids: [user_id] }));
}

fn messages(times: &mut Times, (me, user): (&mut Client, i64), users: i64) {
    let (peer, group_id) = (contact(user, 0, users), group_of(user, 0));
    let message_id = id(times.ask(me, "to a user", RequestKind::CreateMessage(to_user(peer, "hello"))));
    times.ask(me, "to a group", RequestKind::CreateMessage(to_group(group_id, "hello")));
    times.ask(me, "to the huge group, 100 online", RequestKind::CreateMessage(to_group(HUGE_GROUP, "hello")));
    for (remark, kind) in [
        ("forward", request!(CreateMessage { message_id, group_id })),
        ("by id", request!(QueryMessages { ids: [message_id], are_group_messages: false })),
        ("edit", request!(UpdateMessage { message_id, text: text("edited") })),
        ("", request!(CreateMessageReactions { message_id, reaction_types: [1] })),
        ("", request!(DeleteMessageReactions { message_id, reaction_types: [1] })),
        ("recall", request!(UpdateMessage { message_id, recall_date: 1 })),
        ("a peer", request!(UpdateConversation { user_id: peer })),
        ("a group", request!(UpdateConversation { group_id })),
        ("", request!(UpdateConversationSettings { group_id, settings: theme() })),
        ("", request!(QueryConversationSettings {})),
        ("", request!(DeleteConversationSettings {})),
    ] {
        times.ask(me, remark, kind);
    }
}

/// Each probe's first reads, with nothing of the store in memory.
pub fn time_cold(server: &Process, users: i64, times: &mut Times) {
    for user in PROBES {
        let me = &mut times.time("login, cold", || Client::logged_in(server.tcp, user));
        times.ask(me, "100 with a peer, cold", request!(QueryHistory { user_id: contact(user, 0, users) }));
        times.ask(me, "100 of a group, cold", request!(QueryHistory { group_id: group_of(user, 0) }));
        times.ask(me, "50 of 500, cold", request!(QueryConversationList { max_count: 50 }));
        times.ask(me, "first 100, cold", request!(SyncMessages { cursor: bytes::Bytes::new() }));
    }
}
