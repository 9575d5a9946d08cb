//! Several nodes as one server.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use mongodb::bson::{Document, doc};
use serde_json::{Value, json};
use tempfile::TempDir;
use turms_proto::*;

use crate::back_ends::*;
use crate::client::*;
use crate::process::{Process, refusal, strs};
use crate::world::World;

fn data(node: &Process, endpoint: &str, body: &str) -> Value {
    let (status, mut envelope) = node.admin.call(endpoint, body);
    assert!(matches!(status, 200 | 204), "{endpoint}: {envelope}");
    envelope.get_mut("data").map(Value::take).unwrap_or_default()
}

fn close_status(client: &mut Client) -> CloseStatus {
    CloseStatus(std::iter::from_fn(|| client.next()).find_map(|it| it.close_status).unwrap())
}

fn status_told(client: &mut Client) -> UserStatus {
    let Some(RequestKind::UpdateUserOnlineStatus(told)) = client.next().unwrap().relayed_request.unwrap().kind else {
        panic!()
    };
    told.user_status
}

/// Each user gets what the one before has sent from another node.
fn pass_round(nodes: &Nodes, first_user: i64) {
    let users = Vec::from_iter((first_user..).take(nodes.all.len()));
    users.iter().for_each(|user| nodes.all[0].admin.add_user(*user));
    let mut clients =
        Vec::from_iter(users.iter().zip(&nodes.all).map(|(user, node)| Client::logged_in(node.tcp, *user)));
    for (from, to) in (0..users.len()).map(|it| (it, (it + 1) % users.len())) {
        let id = clients[from].send(to_user(users[to], "hello"));
        assert_eq!(clients[to].pushed().message_id, Some(id));
    }
}

#[test]
fn three_nodes_follow_the_sync_model_through_kills() {
    let (mongo, redis) = (Mongo::replica_set(1), Redis::single());
    World::new(5, 3, 3, &settings(&mongo, "chat", &redis)).run(3000);
}

#[test]
fn and_so_through_mongos_with_both_shards_in_use_and_a_redis_cluster() {
    let (mongo, redis) = (Mongo::sharded(), Redis::cluster());
    World::new(8, 3, 3, &settings(&mongo, "chat", &redis)).run(700);
    for collection in ["messages", "records", "keys"] {
        let stats =
            with_database(&mongo.uri("chat"), async |it| it.run_command(doc! {"collStats": collection}).await.unwrap());
        let counts = stats
            .get_document("shards")
            .unwrap()
            .values()
            .map(|it| it.as_document().unwrap().get_i32("count").unwrap());
        assert_eq!(counts.filter(|count| *count > 0).count(), 2, "{collection}");
    }
}

#[test]
fn sessions_statuses_and_permissions_are_the_same_on_every_node() {
    let (mongo, redis) = (Mongo::replica_set(1), Redis::single());
    let nodes = Nodes::start(3, settings(&mongo, "chat", &redis));
    let [a, b, c] = &nodes.all[..] else { panic!() };
    (1..=3).for_each(|user| a.admin.add_user(user));
    let (mut watcher, mut first) = (Client::logged_in(c.tcp, 3), Client::logged_in(a.tcp, 1));
    watcher.ok(request!(WatchPresence { user_ids: [1] }));

    // The same device type displaces, with no gap for watchers. Another stays, and gets its user's own sends.
    let (mut desktop, mut phone) = (Client::logged_in(b.tcp, 1), Client::tcp(a.tcp).on(1, DeviceType::IOS));
    assert_eq!(close_status(&mut first), CloseStatus::DISCONNECTED_BY_OTHER_DEVICE);
    let id = desktop.send(to_user(2, "hi"));
    assert_eq!(phone.pushed().message_id, Some(id));
    desktop.ok(request!(UpdateUserOnlineStatus { user_status: UserStatus::BUSY }));
    assert_eq!(status_told(&mut watcher), UserStatus::BUSY);
    let statuses = data(c, "GET /users/online-infos/statuses?ids=1", "");
    let devices = &statuses[0]["deviceTypeToSessionInfo"];
    assert_eq!([&devices["DESKTOP"]["nodeId"], &devices["IOS"]["nodeId"]], ["n1", "n0"]);
    let counts = data(a, "GET /users/online-infos/count?countByNodes=true", "");
    assert_eq!(counts, json!({"total": 2, "nodeIdToUserCount": {"n0": 1, "n1": 1, "n2": 1}}));
    desktop.ok(request!(UpdateUserLocation { latitude: 10.0_f32, longitude: 20.0_f32 }));
    let Some(DataKind::NearbyUsers(near)) =
        watcher.ok(request!(QueryNearbyUsers { latitude: 10.0_f32, longitude: 20.0_f32 }))
    else {
        panic!()
    };
    assert_eq!(near.nearby_users[0].user_id, 1);

    // Of logins that race, exactly one stays.
    for _ in 0..20 {
        let mut racers = [a, b, c].map(|node| Client::tcp(node.tcp));
        racers.iter_mut().for_each(|racer| assert!(racer.pipeline([login(2, DeviceType::ANDROID)])));
        let codes = racers.each_mut().map(|racer| code(&racer.response().unwrap()));
        let admitted = racers.iter_mut().zip(codes).filter(|(_, code)| *code == Code::OK);
        assert_eq!(admitted.map(|(racer, _)| racer.is_served()).filter(|it| *it).count(), 1);
    }

    // A warm cache on one node never outlives a write that another has answered.
    let group = a.admin.add_group(3, &[]);
    for _ in 0..20 {
        watcher.ok(request!(CreateRelationship { user_id: 1, blocked: true }));
        assert_eq!(desktop.try_send(to_user(3, "x")), Code::BLOCKED_USER_SEND_PRIVATE_MESSAGE);
        watcher.ok(request!(DeleteRelationship { user_id: 1 }));
        assert_eq!(desktop.try_send(to_user(3, "x")), Code::OK);
        a.admin.post("/groups/members", json!({"groupId": group, "userId": 1, "role": "MEMBER"}));
        assert_eq!(desktop.try_send(to_group(group, "x")), Code::OK);
        watcher.ok(request!(DeleteGroupMembers { group_id: group, member_ids: [1] }));
        assert_eq!(desktop.try_send(to_group(group, "x")), Code::NOT_SPEAKABLE_GROUP_GUEST_TO_SEND_MESSAGE);
    }

    data(a, "PUT /cluster/settings", r#"{"service": {"message": {"maxTextLimit": 3}}}"#);
    data(c, "PUT /cluster/settings?updateLocalSettings=true", r#"{"service": {"message": {"maxTextLimit": 9}}}"#);
    assert_eq!(
        [desktop.try_send(to_user(2, "long")), watcher.try_send(to_user(2, "long"))],
        [Code::ILLEGAL_ARGUMENT, Code::OK]
    );

    data(c, "POST /blocked-clients/users", r#"{"ids": [1], "blockDurationMillis": 60000}"#);
    assert_eq!([&mut desktop, &mut phone].map(close_status), [CloseStatus::USER_IS_BLOCKED; 2]);
    assert_eq!(code(&Client::tcp(b.tcp).call(login(1, DeviceType::DESKTOP))), Code::LOGGING_IN_USER_NOT_ACTIVE);
    data(a, "DELETE /blocked-clients/users?ids=1", "");
    let mut back = Client::logged_in(b.tcp, 1);
    data(a, "DELETE /sessions?ips=127.0.0.1", "");
    assert_eq!([&mut back, &mut watcher].map(close_status), [CloseStatus::DISCONNECTED_BY_ADMIN; 2]);
}

#[test]
fn members_show_their_health_and_one_leader_reports_each_event_in_order() {
    let (mongo, redis) = (Mongo::replica_set(1), Redis::single());
    let mut nodes =
        Nodes::start(3, [settings(&mongo, "chat", &redis), vec!["turms.events.enabled=true".into()]].concat());
    let leaders = |nodes: &[Process]| {
        Vec::from_iter(nodes.iter().map(|it| data(it, "GET /cluster/members/leader", "")["key"]["nodeId"].clone()))
    };
    let members = |node: &Process| {
        Vec::from_iter(data(node, "GET /cluster/members", "").as_array().unwrap().iter().map(|it| it["status"].clone()))
    };
    eventually(|| {
        members(&nodes.all[0]).iter().filter(|it| it["isHealthy"] == true && it["hasJoinedCluster"] == true).count()
            == 3
    });
    assert_eq!(leaders(&nodes.all), ["n0"; 3]);
    let reported = |nodes: &Nodes, node: usize| {
        let files = std::fs::read_dir(nodes.folders[node].path().join("data/events/chat")).into_iter().flatten();
        let text: String = files.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        let events = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        Vec::from_iter(events.filter_map(|it| it["messageId"].as_str()?.parse::<i64>().ok()))
    };
    (1..=2).for_each(|user| nodes.all[0].admin.add_user(user));
    let mut clients = [1, 2].map(|user| Client::logged_in(nodes.all[user].tcp, user as i64));
    let mut talk = || Vec::from_iter((0..40).map(|turn| clients[turn % 2].send(to_user(2 - turn as i64 % 2, "x"))));
    let sent = talk();
    eventually(|| reported(&nodes, 0) == sent);

    data(&nodes.all[1], "PUT /cluster/members?id=n0", r#"{"isActive": false}"#);
    assert!(!Client::tcp(nodes.all[0].tcp).is_served());
    eventually(|| leaders(&nodes.all) == ["n1"; 3]);
    let refusal = nodes.all[1].admin.call("POST /cluster/members/leader?id=n0", "").1;
    assert_eq!(refusal["code"], Code::NOT_QUALIFIED_MEMBER_TO_BE_LEADER.0);
    data(&nodes.all[0], "POST /cluster/members/leader?id=n2", "");
    eventually(|| leaders(&nodes.all) == ["n2"; 3]);
    std::thread::sleep(std::time::Duration::from_millis(500));
    let sent = talk();
    eventually(|| reported(&nodes, 2).ends_with(&sent));
    assert!([0, 1].iter().all(|node| !reported(&nodes, *node).contains(&sent[39])));

    // A node that stops in order costs the others no session.
    nodes.all[2].terminate();
    eventually(|| members(&nodes.all[1]).len() == 2);
    clients[0].send(to_user(2, "still here"));
}

#[test]
fn redis_may_have_tls_and_a_password_or_fail_over_under_a_sentinel() {
    let (mongo, secure, mut watched) = (Mongo::replica_set(1), Redis::with_tls(), Redis::sentinel());
    let (given, folder) = (settings(&mongo, "secure", &secure), TempDir::new().unwrap());
    let trust =
        format!("turms.security.trusted-certificates={}", secure.folder.path().join("certificate.pem").display());
    let wrong = [given[0].clone(), given[1].replace("s%40cret", "hush"), trust.clone()];
    for settings in [&given[..], &wrong] {
        let refusal = refusal(folder.path(), &strs(settings));
        assert!(refusal.contains("cannot reach Redis") && !refusal.contains("hush"), "{refusal}");
    }
    pass_round(&Nodes::start(2, [given, vec![trust]].concat()), 1);

    let nodes = Nodes::start(2, settings(&mongo, "watched", &watched));
    pass_round(&nodes, 1);
    watched.daemons.remove(0);
    eventually(|| {
        nodes.all[0].admin.call("POST /users", r#"{"id": 9}"#).0 == 200
            || nodes.all[0].admin.call("PUT /users?ids=9", r#"{"name": "x"}"#).0 == 200
    });
    eventually(|| nodes.all.iter().all(|node| Client::tcp(node.tcp).is_served()));
    pass_round(&nodes, 10);
}

#[test]
fn a_set_up_that_cannot_keep_the_promises_is_refused_untouched() {
    let (mongo, redis, folder) = (Mongo::replica_set(1), Redis::single(), TempDir::new().unwrap());
    let refused = |settings: Vec<String>| refusal(folder.path(), &strs(&settings));
    assert!(refused(settings(&Mongo::lone(), "chat", &redis)).contains("make it a replica set"));

    let malformed = refused(vec![
        "turms.mongo.uri=mongodb://app:hush?x=1@127.0.0.1:1".into(),
        format!("turms.redis.uri={}", redis.uri),
    ]);
    assert!(malformed.contains("percent-encoded") && !malformed.contains("hush"), "{malformed}");

    with_database(&mongo.uri("turms"), async |it| it.collection("user").insert_one(doc! {"_id": 1}).await.unwrap());
    assert!(refused(settings(&mongo, "turms", &redis)).contains("`turms-server import`"));
    assert_eq!(with_database(&mongo.uri("turms"), async |it| it.list_collection_names().await.unwrap()), ["user"]);

    let nodes =
        Nodes::start(1, [settings(&mongo, "chat", &redis), vec!["turms.cluster.lease-seconds=4".into()]].concat());
    nodes.all[0].admin.add_user(1);
    let mut client = Client::logged_in(nodes.all[0].tcp, 1);
    let astray = [settings(&mongo, "chat", &Redis::single()), vec!["turms.cluster.lease-seconds=4".into()]];
    assert!(refused(astray.concat()).contains("cannot reach Redis"));
    let other = Redis::single();
    assert!(refused([settings(&mongo, "chat", &other), astray[1].clone()].concat()).contains("the same Redis"));
    assert!(client.is_served());

    let newer = async |it: mongodb::Database| {
        it.collection::<Document>("format").update_one(doc! {}, doc! {"$set": {"version": 2}}).await
    };
    with_database(&mongo.uri("chat"), newer).unwrap();
    assert!(refused(settings(&mongo, "chat", &redis)).contains("has format 2"));
}

#[test]
fn a_session_that_begins_after_a_nodes_death_is_not_closed_for_it() {
    let (mongo, redis) = (Mongo::replica_set(1), Redis::single());
    let mut old = Nodes::start(1, settings(&mongo, "chat", &redis));
    (1..=2).for_each(|user| old.all[0].admin.add_user(user));
    // So many that the search for their recipients is still on when the next node begins to serve.
    let mut sender = Client::logged_in(old.all[0].tcp, 1);
    for _ in 0..20 {
        assert!(sender.pipeline((0..500).map(|_| RequestKind::CreateMessage(to_user(2, "x")))));
        (0..500).for_each(|_| assert_eq!(code(&sender.response().unwrap()), Code::OK));
    }
    old.all[0].kill();
    let new = Nodes::start(1, settings(&mongo, "chat", &redis));
    let mut reader = Client::logged_in(new.all[0].tcp, 2);
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(reader.is_served());
}

#[test]
fn writers_at_one_group_take_turns_and_a_slow_one_gets_its_own() {
    let (mongo, redis) = (Mongo::replica_set(1), Redis::single());
    let nodes = Nodes::start(1, settings(&mongo, "chat", &redis));
    let (node, next, is_over) = (&nodes.all[0], AtomicI64::new(1000), AtomicBool::new(false));
    data(node, "PUT /groups/types?ids=0", r#"{"groupSizeLimit": 100000, "invitationStrategy": "ALL"}"#);
    (1..=101).for_each(|user| node.admin.add_user(user));
    let group_id = node.admin.add_group(1, &[]);
    std::thread::scope(|threads| {
        for _ in 0..16 {
            threads.spawn(|| {
                while !is_over.load(Relaxed) {
                    let user = next.fetch_add(1, Relaxed);
                    node.admin.add_user(user);
                    node.admin.post("/groups/members", json!({"groupId": group_id, "userId": user, "role": "MEMBER"}));
                }
            });
        }
        let _stop = Stop(&is_over);
        eventually(|| next.load(Relaxed) > 1050);
        let (mut owner, before) = (Client::logged_in(node.tcp, 1), next.load(Relaxed));
        let answer = owner.call(request!(CreateGroupMembers { group_id, user_ids: Vec::from_iter(2..=101) }));
        let passed_by = next.load(Relaxed) - before;
        assert!(code(&answer) == Code::OK && passed_by < 200, "{answer:?} after {passed_by} others");
    });
    assert_eq!(data(node, "GET /groups/members/page", "")["total"], next.into_inner() - 1000 + 101);
}
