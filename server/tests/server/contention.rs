//! Limits under races, and work that is too large for one write.

use std::thread;

use serde_json::{Value, json};
use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::*;

const UNCHECKED: &str = "turms.gateway.session.identity-access-management.type=NOOP";

fn open_group(server: &TestServer, size_limit: i32) -> i64 {
    let change =
        json!({"groupSizeLimit": size_limit, "joinStrategy": "MEMBERSHIP_REQUEST", "invitationStrategy": "ALL"});
    assert_eq!(server.call("PUT /groups/types?ids=0", &change.to_string()).0, 200);
    server.add_group(1, &[])
}

/// Has each client make its request at once, and returns how many succeed.
fn race(clients: impl Iterator<Item = (Client, RequestKind)>, refusal: Code) -> usize {
    let mut clients = Vec::from_iter(clients);
    assert!(clients.iter_mut().all(|(client, kind)| client.pipeline([kind.clone()])));
    let codes = Vec::from_iter(clients.iter_mut().map(|(client, _)| code(&client.response().unwrap())));
    assert!(codes.iter().all(|code| [Code::OK, refusal].contains(code)), "{codes:?}");
    codes.iter().filter(|code| **code == Code::OK).count()
}

fn total(server: &TestServer, path: &str) -> Value {
    server.call(&format!("GET {path}"), "").1["data"]["total"].clone()
}

#[test]
fn a_crowd_that_joins_at_once_fills_the_group_exactly() {
    let server = TestServer::start(&[UNCHECKED]);
    let group_id = open_group(&server, 301);
    let join =
        |user| (Client::logged_in(server.tcp(), user), request!(CreateGroupMembers { group_id, user_ids: [user] }));
    assert_eq!(race((2..400).map(join), Code::ADD_USER_TO_GROUP_WITH_SIZE_LIMIT_REACHED), 300);
    assert_eq!(total(&server, "/groups/members/page"), 301);
}

#[test]
fn devices_that_race_pass_no_limit_of_their_user() {
    let server = TestServer::start(&[UNCHECKED]);
    server.call("PUT /users/roles?ids=0", r#"{"ownedGroupLimit": 2}"#);
    let devices = |kind: RequestKind| {
        Vec::from_iter(DeviceType::ALL_KNOWN.iter().map(|it| (Client::tcp(server.tcp()).on(1, *it), kind.clone())))
            .into_iter()
    };
    assert_eq!(race(devices(request!(CreateGroup { name: "g" })), Code::MAX_OWNED_GROUPS_REACHED), 2);
    assert_eq!(
        race(devices(request!(CreateFriendRequest { recipient_id: 2 })), Code::CREATE_EXISTING_FRIEND_REQUEST),
        1
    );
    let mut me = Client::logged_in(server.tcp(), 1);
    (0..97).for_each(|_| drop(me.ok(request!(CreateRelationshipGroup {}))));
    assert_eq!(race(devices(request!(CreateRelationshipGroup {})), Code::ILLEGAL_ARGUMENT), 3);
}

#[test]
fn a_large_group_reaches_whoever_comes_online_counts_all_reactions_and_goes_whole() {
    let server = TestServer::start(&[UNCHECKED]);
    let (group_id, mut owner) = (open_group(&server, 5000), Client::logged_in(server.tcp(), 1));
    for first in (2..2002).step_by(100) {
        owner.ok(request!(CreateGroupMembers { group_id, user_ids: Vec::from_iter(first..first + 100) }));
    }
    let message_id = owner.send(to_group(group_id, "first"));
    let mut members = Vec::from_iter((2..122).map(|user| Client::logged_in(server.tcp(), user)));
    let second = owner.send(to_group(group_id, "second"));
    assert!(members.iter_mut().all(|member| member.pushed().message_id == Some(second)));

    thread::scope(|scope| {
        for member in &mut members {
            scope.spawn(|| member.ok(request!(CreateMessageReactions { message_id, reaction_types: [7] })));
        }
    });
    for (member, user) in members.iter_mut().zip(2..) {
        let found =
            member.query(QueryMessagesRequest { ids: vec![message_id], are_group_messages: Some(true), ..private() });
        let reactions = &found[0].reaction_groups[0];
        assert_eq!((reactions.reaction_count, reactions.user_infos.len()), (120, 100));
        assert!(reactions.user_infos.iter().any(|info| info.id == Some(user)));
    }

    owner.ok(request!(DeleteGroup { group_id }));
    assert_eq!(total(&server, "/groups/members/page"), Value::Null);
    assert_eq!(members[0].ok(request!(QueryJoinedGroupIds {})), None);
}

#[test]
fn others_hear_of_a_write_whose_sender_has_left() {
    let server = TestServer::start(&[UNCHECKED]);
    let mut bob = Client::logged_in(server.tcp(), 2);
    for user in 10..30 {
        let mut client = Client::logged_in(server.tcp(), user);
        client.pipeline([request!(CreateFriendRequest { recipient_id: 2 })]);
        drop(client);
        assert_eq!(bob.next().unwrap().requester_id, Some(user));
    }
}

#[test]
fn a_list_past_its_limit_is_refused() {
    let server = TestServer::start(&[UNCHECKED]);
    let mut me = Client::logged_in(server.tcp(), 1);
    for (count, is_served) in [(1000, true), (1001, false)] {
        let ids = || Vec::from_iter(0..count);
        for kind in [
            request!(QueryUserProfiles { user_ids: ids() }),
            request!(QueryUserOnlineStatuses { user_ids: ids() }),
            request!(QueryGroups { group_ids: ids() }),
            request!(QueryRelationships { user_ids: ids() }),
            request!(QueryConversations { user_ids: ids() }),
            request!(QueryConversationSettings { group_ids: ids() }),
            request!(QueryMessages { ids: ids(), are_group_messages: false }),
        ] {
            let code = code(&me.call(kind));
            assert!(if is_served { code.is_success() } else { code == Code::ILLEGAL_ARGUMENT }, "{code:?}");
        }
    }
}

#[test]
fn a_date_that_is_bumped_past_the_clock_has_come_before_the_answer() {
    use turms_server::model::now;
    turms_server::testing::with_service(tempfile::tempdir().unwrap().path(), async |service| {
        let bump = async |tx: &mut turms_server::testing::Tx<'_>| {
            let mut date = now() + 3;
            tx.advance(&mut date);
            Ok(date)
        };
        assert!(service.transact(bump).await.unwrap() <= now());
    });
}

#[test]
fn a_slow_writer_is_not_starved_by_a_quick_one() {
    use std::cell::Cell;
    use turms_server::model::UserRole;
    use turms_server::testing::{Tx, with_service};
    with_service(tempfile::tempdir().unwrap().path(), async |service| {
        let (attempts, is_done) = (Cell::new(0), Cell::new(false));
        let raise = async |tx: &mut Tx<'_>| {
            let role = tx.get::<UserRole>(7).await?.unwrap_or(UserRole { id: 7, ..UserRole::default() });
            Ok(tx.records.put(&UserRole { owned_group_limit: role.owned_group_limit + 1, ..role }).await?)
        };
        let raise_slowly = async |tx: &mut Tx<'_>| {
            attempts.update(|count| count + 1);
            raise(tx).await?;
            smol::Timer::after(std::time::Duration::from_millis(50)).await;
            Ok(())
        };
        let slow = async {
            service.transact(raise_slowly).await.unwrap();
            is_done.set(true);
        };
        let quick = async {
            while !is_done.get() {
                service.transact(&raise).await.unwrap();
            }
        };
        smol::future::zip(slow, quick).await;
        // It may lose once more, to a commit that was under way when it took its place.
        assert!(attempts.get() <= 3, "{attempts:?}");
    });
}
