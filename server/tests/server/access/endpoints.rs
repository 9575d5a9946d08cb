//! Every endpoint of the admin API.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use turms_server::testing::TestServer;

use super::logged_bytes;
use crate::client::Client;
use crate::http;

/// In place of a permission.
const OPEN: &str = "no credentials";
const ANY_ADMIN: &str = "any admin's credentials";

/// A call that succeeds, its body, and what it needs. `{id}` is that of the last record made, and `{group}` a group's.
type Row = (String, &'static str, String);

/// The path, the permissions' prefix, a record, the query that finds it, and a change to it.
const RESOURCES: &[[&str; 5]] = &[
    ["/users", "USER", r#"{"id": 9, "password": "p"}"#, "ids=9", r#"{"name": "new"}"#],
    [
        "/users/roles",
        "USER_ROLE",
        r#"{"ownedGroupLimit": 1, "ownedGroupLimitForEachGroupType": 1}"#,
        "ids={id}",
        r#"{"name": "new"}"#,
    ],
    [
        "/users/relationships",
        "USER_RELATIONSHIP",
        r#"{"ownerId": 1, "relatedUserId": 2}"#,
        "keys[0].ownerId=1&keys[0].relatedUserId=2",
        r#"{"name": "new"}"#,
    ],
    [
        "/users/relationships/groups",
        "USER_RELATIONSHIP_GROUP",
        r#"{"ownerId": 1, "index": 5, "name": "old"}"#,
        "keys[0].ownerId=1&keys[0].groupIndex=5",
        r#"{"name": "new"}"#,
    ],
    [
        "/users/relationships/friend-requests",
        "USER_FRIEND_REQUEST",
        r#"{"requesterId": 1, "recipientId": 2, "content": "old"}"#,
        "ids={id}",
        r#"{"content": "new"}"#,
    ],
    ["/groups", "GROUP", r#"{"creatorId": 2}"#, "ids={id}", r#"{"name": "new"}"#],
    [
        "/groups/types",
        "GROUP_TYPE",
        r#"{"name": "old", "groupSizeLimit": 9, "invitationStrategy": "ALL", "joinStrategy": "QUESTION",
            "groupInfoUpdateStrategy": "ALL", "memberInfoUpdateStrategy": "ALL", "guestSpeakable": true,
            "selfInfoUpdatable": true, "enableReadReceipt": true, "messageEditable": true}"#,
        "ids={id}",
        r#"{"name": "new"}"#,
    ],
    [
        "/groups/members",
        "GROUP_MEMBER",
        r#"{"groupId": {group}, "userId": 3, "role": "MEMBER"}"#,
        "keys[0].groupId={group}&keys[0].userId=3",
        r#"{"name": "new"}"#,
    ],
    [
        "/groups/blocked-users",
        "GROUP_BLOCKLIST",
        r#"{"groupId": {group}, "userId": 3, "requesterId": 2}"#,
        "keys[0].groupId={group}&keys[0].userId=3",
        r#"{"requesterId": 1}"#,
    ],
    [
        "/groups/invitations",
        "GROUP_INVITATION",
        r#"{"groupId": {group}, "inviterId": 2, "inviteeId": 3}"#,
        "ids={id}",
        r#"{"content": "new"}"#,
    ],
    [
        "/groups/join-requests",
        "GROUP_JOIN_REQUEST",
        r#"{"groupId": {group}, "requesterId": 3, "responderId": 2}"#,
        "ids={id}",
        r#"{"content": "new"}"#,
    ],
    [
        "/groups/questions",
        "GROUP_QUESTION",
        r#"{"groupId": {group}, "question": "?", "answers": "yes", "score": 1}"#,
        "ids={id}",
        r#"{"score": 2}"#,
    ],
    [
        "/messages",
        "MESSAGE",
        r#"{"id": 77, "isGroupMessage": false, "isSystemMessage": true, "targetId": 2, "text": "old"}"#,
        "ids=77",
        r#"{"text": "new"}"#,
    ],
    ["/admins", "ADMIN", r#"{"roleIds": 2}"#, "ids={id}", r#"{"displayName": "new"}"#],
    [
        "/admins/roles",
        "ADMIN_ROLE",
        r#"{"id": 9, "name": "old", "permissions": "CLIENT_REQUEST_CREATE", "rank": 0}"#,
        "ids=9",
        r#"{"name": "new"}"#,
    ],
];

const NODE: &str = r#"{"nodeId": "other", "nodeType": "GATEWAY", "version": "1.2.3", "registrationDate": 1,
    "memberHost": "127.0.0.1", "adminApiAddress": "127.0.0.1"}"#;

const OTHERS: &[(&str, &str, &str)] = &[
    ("GET /health", "", OPEN),
    ("GET /ready", "", OPEN),
    ("GET /infos", "", OPEN),
    ("GET /openapi/docs", "", OPEN),
    ("HEAD /admins", "", ANY_ADMIN),
    ("GET /admins?loginNames=deputy", "", ANY_ADMIN),
    ("GET /admins?loginNames=deputy,turms", "", "ADMIN_QUERY"),
    ("GET /admins/permissions", "", "ADMIN_PERMISSION_QUERY"),
    ("GET /metrics", "", ANY_ADMIN),
    ("GET /metrics/names", "", ANY_ADMIN),
    ("GET /metrics/csv?names=disk.free", "", ANY_ADMIN),
    ("GET /metrics/prometheus", "", ANY_ADMIN),
    ("GET /logs/paths", "", "LOG_QUERY"),
    ("GET /logs?path=turms.log", "", "LOG_QUERY"),
    ("GET /plugins", "", "PLUGIN_QUERY"),
    ("GET /flight-recordings", "", "FLIGHT_RECORDING_QUERY"),
    ("POST /content-moderation/text/tries", "bad", "PLUGIN_UPDATE"),
    ("GET /content-moderation/text?text=bad", "", ANY_ADMIN),
    ("GET /users/count", "", "USER_QUERY"),
    ("GET /groups/count", "", "GROUP_QUERY"),
    ("GET /messages/count", "", "MESSAGE_QUERY"),
    ("GET /users/online-infos/count", "", "STATISTICS_USER_QUERY"),
    ("GET /users/online-infos/sessions?ids=1", "", "USER_ONLINE_INFO_QUERY"),
    ("GET /users/online-infos/statuses?ids=1", "", "USER_ONLINE_INFO_QUERY"),
    ("GET /users/online-infos/locations?ids=1&deviceType=DESKTOP", "", "USER_ONLINE_INFO_QUERY"),
    ("GET /users/online-infos/nearby-users?userId=1&deviceType=DESKTOP", "", "USER_ONLINE_INFO_QUERY"),
    ("PUT /users/online-infos/statuses?ids=1", r#"{"onlineStatus": "BUSY"}"#, "USER_ONLINE_INFO_UPDATE"),
    ("DELETE /sessions?ids=1", "", "SESSION_DELETE"),
    (
        "PUT /conversations?privateConversationKeys[0].ownerId=1&privateConversationKeys[0].targetId=2",
        "{}",
        "CONVERSATION_UPDATE",
    ),
    ("GET /conversations?ownerIds=1", "", "CONVERSATION_QUERY"),
    ("DELETE /conversations?ownerIds=1", "", "CONVERSATION_DELETE"),
    ("POST /blocked-clients/ips", r#"{"ids": "192.0.2.1", "blockDurationMillis": 600000}"#, "CLIENT_BLOCKLIST_CREATE"),
    ("GET /blocked-clients/ips?ids=192.0.2.1", "", "CLIENT_BLOCKLIST_QUERY"),
    ("GET /blocked-clients/ips/page", "", "CLIENT_BLOCKLIST_QUERY"),
    ("DELETE /blocked-clients/ips?deleteAll=true", "", "CLIENT_BLOCKLIST_DELETE"),
    ("POST /blocked-clients/users", r#"{"ids": 3, "blockDurationMillis": 600000}"#, "CLIENT_BLOCKLIST_CREATE"),
    ("GET /blocked-clients/users?ids=3", "", "CLIENT_BLOCKLIST_QUERY"),
    ("GET /blocked-clients/users/page", "", "CLIENT_BLOCKLIST_QUERY"),
    ("DELETE /blocked-clients/users?deleteAll=true", "", "CLIENT_BLOCKLIST_DELETE"),
    ("POST /cluster/members", NODE, "CLUSTER_MEMBER_CREATE"),
    ("GET /cluster/members", "", "CLUSTER_MEMBER_QUERY"),
    ("PUT /cluster/members?id=other", r#"{"name": "new"}"#, "CLUSTER_MEMBER_UPDATE"),
    ("DELETE /cluster/members?ids=other", "", "CLUSTER_MEMBER_DELETE"),
    ("GET /cluster/members/leader", "", "CLUSTER_LEADER_QUERY"),
    ("POST /cluster/members/leader", "", "CLUSTER_LEADER_UPDATE"),
    ("GET /cluster/settings", "", "CLUSTER_SETTING_QUERY"),
    ("GET /cluster/settings/metadata?withValue=true", "", "CLUSTER_SETTING_QUERY"),
    ("PUT /cluster/settings", r#"{"service": {"message": {"maxTextLimit": 9}}}"#, "CLUSTER_SETTING_UPDATE"),
    ("PUT /shutdown", "", "SHUTDOWN"),
];

fn rows() -> Vec<Row> {
    let of_resources = RESOURCES.iter().flat_map(|[path, prefix, record, address, change]| {
        [
            (format!("POST {path}"), *record, format!("{prefix}_CREATE")),
            (format!("GET {path}"), "", format!("{prefix}_QUERY")),
            (format!("GET {path}/page"), "", format!("{prefix}_QUERY")),
            (format!("PUT {path}?{address}"), *change, format!("{prefix}_UPDATE")),
            (format!("DELETE {path}?{address}"), "", format!("{prefix}_DELETE")),
        ]
    });
    of_resources.chain(OTHERS.iter().map(|(call, body, need)| (call.to_string(), *body, need.to_string()))).collect()
}

/// What a call could change: the store, and what is only in memory.
fn state(server: &TestServer) -> (f64, [Value; 2]) {
    let queries = ["GET /users/online-infos/statuses?ids=1", "GET /content-moderation/text?text=bad"];
    let [mut statuses, words] = queries.map(|query| server.call(query, "").1["data"].take());
    (logged_bytes(server), [statuses[0]["userStatus"].take(), words])
}

#[test]
fn every_endpoint_needs_exactly_its_own_permission() {
    let server = TestServer::start(&[
        "turms.security.password.admin-password-encoding-algorithm=SALTED_SHA256",
        "turms.logging.file.enabled=true",
    ]);
    std::fs::create_dir_all(server.data_dir().join("log")).unwrap();
    std::fs::write(server.data_dir().join("log/turms.log"), "a line").unwrap();
    (1..=3).for_each(|user| server.add_user(user));
    let (_session, group, mut id) = (Client::logged_in(server.tcp(), 1), server.add_group(2, &[]), Value::Null);
    // No endpoint uses this permission.
    let idle = "CLIENT_REQUEST_CREATE";
    server.post("/admins/roles", json!({"id": 1, "name": "deputy", "permissions": idle, "rank": 5}));
    server.post("/admins/roles", json!({"id": 2, "name": "lesser", "permissions": idle, "rank": 0}));
    server.post("/admins", json!({"loginName": "deputy", "password": "right", "roleIds": 1}));
    let known = server.call("GET /admins/permissions", "").1["data"].take();
    let known = Vec::from_iter(known.as_array().unwrap().iter().map(|it| it["permission"].as_str().unwrap()));
    let grant = |keep: &dyn Fn(&str) -> bool| {
        let body = json!({"permissions": Vec::from_iter(known.iter().filter(|it| keep(it)))});
        assert_eq!(server.call("PUT /admins/roles?ids=1", &body.to_string()).0, 200);
    };

    let (rows, document) = (rows(), server.call("GET /openapi/docs", "").1);
    let listed = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    let tried = rows.iter().map(|(call, ..)| call.split('?').next().unwrap().to_owned());
    assert_eq!(BTreeSet::from_iter(tried), BTreeSet::from_iter(listed));

    for (call, body, need) in rows {
        let fill = |text: &str| text.replace("{id}", &id.to_string()).replace("{group}", &group.to_string());
        let (call, body) = (fill(&call), fill(body));
        grant(&|permission| permission != need);
        let before = state(&server);
        let anonymous =
            http::call(server.addresses().admin.unwrap(), &call, "Connection: close\r\n", body.as_bytes()).status();
        assert_eq!(anonymous, if need == OPEN { 200 } else { 401 }, "{call}");
        let weak = known.contains(&&*need).then_some("deputy:right");
        for credentials in ["turms:wrong", "deputy:secret", "nobody:right"].into_iter().chain(weak) {
            let (status, answer) = server.call_as(credentials, &call, &body);
            assert_eq!((status, &answer["data"]), (401, &Value::Null), "{call} as {credentials}");
        }
        assert_eq!(state(&server), before, "{call}");

        grant(&|permission| permission == need || permission == idle);
        let before = state(&server);
        let (status, mut answer) = server.call_as("deputy:right", &call, &body);
        assert!(status == 200 || status == 204, "{call}: {answer}");
        if call.starts_with("POST") && status == 200 {
            id = answer["data"]["id"].take();
        }
        // So the refused calls would have changed something too.
        let is_idle =
            ["GET", "HEAD", "POST /cluster/members/leader", "PUT /shutdown"].iter().any(|it| call.starts_with(it));
        assert!(is_idle || state(&server) != before, "{call}");
    }
}
