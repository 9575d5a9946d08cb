//! The admin API's frame and its writes.

use std::thread;

use serde_json::{Value, json};
use turms_proto::Code;
use turms_server::testing::TestServer;

use crate::client::*;
use crate::process::Process;

fn outcome((status, envelope): (u16, Value)) -> (u16, i64) {
    (status, envelope["code"].as_i64().unwrap())
}

#[test]
fn wrong_credentials_change_nothing_even_after_right_ones() {
    let server = TestServer::start(&[]);
    server.add_user(1);
    for credentials in ["turms:wrong", "turms:", "TURMS:secret", "turms"] {
        assert_eq!(outcome(server.call_as(credentials, "POST /users", r#"{"id": 2, "password": ""}"#)), (401, 1300));
    }
    server.add_user(2);
    assert_eq!(server.call_as("none", "GET /health", "").1["data"], json!({"status": "UP"}));
    assert_eq!(outcome(server.call_as("turms:wrong", "GET /health", "")), (401, 1300));
}

#[test]
fn a_user_comes_back_with_its_defaults_and_without_its_password() {
    let server = TestServer::start(&[]);
    let (_, envelope) =
        server.call("POST /users", "\u{feff}{\"id\": \"7\",\r\n\"password\": 123456, \"registrationDate\": 0}");
    let date = "1970-01-01T00:00:00.000+00:00";
    let expected = json!({
        "id": 7, "name": "", "intro": "", "profileAccessStrategy": "ALL", "roleId": 0,
        "registrationDate": date, "lastUpdatedDate": envelope["data"]["lastUpdatedDate"], "isActive": true,
    });
    assert_eq!(envelope["data"], expected);
    assert!(server.post("/users", json!({"password": ""}))["id"].as_i64().unwrap() > 1 << 53);
}

#[test]
fn bad_requests_say_what_is_wrong() {
    let server = TestServer::start(&["turms.service.admin-api.http.max-request-body-size-bytes=100000"]);
    let deep = format!(r#"{{"password": "p", "name": {}{}}}"#, "[".repeat(40_000), "]".repeat(40_000));
    for (endpoint, body, expected, cause) in [
        ("POST /users/", "{}", (400, 1102), "no endpoint"),
        ("POST /users", "[]", (400, 1102), "JSON object"),
        ("POST /users", "{}", (400, 1102), "password is required"),
        ("POST /users", r#"{"password": "p"} x"#, (400, 1102), "trailing"),
        ("POST /users", r#"{"password": "p", "nick": 1}"#, (400, 1102), "nick"),
        ("POST /users", r#"{"password": "p", "id": "x"}"#, (400, 1102), "id must be a whole number"),
        ("POST /users", r#"{"password": "p", "registrationDate": "2999-01-01"}"#, (400, 1102), "future"),
        ("POST /users", r#"{"password": "seventeen letters"}"#, (400, 1102), "longer than 16"),
        ("POST /users", &deep, (400, 1102), "recursion limit"),
        ("POST /users", &" ".repeat(5_000_000), (413, 1102), "larger than 100000"),
        ("POST /users/relationships", r#"{"ownerId": 1}"#, (400, 1102), "relatedUserId"),
        ("POST /groups", r#"{"creatorId": 1, "typeId": 9}"#, (403, 3101), "nonexistent group type"),
    ] {
        let answer = server.call(endpoint, body);
        assert!(answer.1["reason"].as_str().unwrap().contains(cause), "{answer:?}");
        assert_eq!(outcome(answer), expected);
    }
}

#[test]
fn of_racing_writes_exactly_those_that_may_succeed_do() {
    let server = TestServer::start(&[]);
    for (endpoint, body, winners, loss) in [
        ("POST /users", r#"{"id": 1, "password": "p"}"#, 1, (409, 1103)),
        ("POST /users/relationships", r#"{"ownerId": 1, "relatedUserId": 2}"#, 1, (409, 2501)),
        ("POST /groups/members", r#"{"groupId": 1, "userId": 2, "role": 2}"#, 1, (409, 1103)),
        ("POST /groups", r#"{"creatorId": 1}"#, 16, (0, 0)),
    ] {
        let mut outcomes = thread::scope(|scope| {
            [(); 16].map(|()| scope.spawn(|| outcome(server.call(endpoint, body)))).map(|call| call.join().unwrap())
        });
        outcomes.sort();
        assert_eq!(outcomes, std::array::from_fn(|place| if place < winners { (200, 1000) } else { loss }));
    }
}

#[test]
fn every_endpoint_of_the_openapi_document_is_served_and_guarded() {
    let server = TestServer::start(&[]);
    server.post("/admins/roles", json!({"id": 1, "name": "none", "permissions": "CLIENT_REQUEST_CREATE", "rank": 0}));
    server.post("/admins", json!({"loginName": "weak", "password": "p", "roleIds": 1}));
    let document = server.call("GET /openapi/docs", "").1;
    let paths = document["paths"].as_object().unwrap();
    assert!(paths.len() > 50);
    assert_eq!(
        paths["/groups/members"]["post"]["requestBody"]["content"]["application/json"]["schema"]["required"],
        json!(["groupId", "userId", "role"])
    );
    for (path, methods) in paths {
        for (method, operation) in methods.as_object().unwrap() {
            let (status, answer) = server.call_as("weak:p", &format!("{} {path}", method.to_uppercase()), "{}");
            assert_eq!(status == 401, operation["description"].is_string(), "{method} {path}");
            assert!(!answer.to_string().contains("no endpoint"), "{method} {path}");
        }
    }
}

#[test]
fn changed_settings_outlast_a_restart_and_a_bad_change_leaves_all_as_it_was() {
    let folder = tempfile::TempDir::new().unwrap();
    let start = || Process::start(folder.path(), &["turms.service.message.max-text-limit=5"]);
    let limit = |server: &Process| {
        server.admin.call("GET /cluster/settings", "").1["data"]["settings"]["service"]["message"]["maxTextLimit"]
            .take()
    };
    let server = start();
    let change =
        |body: Value| server.admin.call("PUT /cluster/settings", &json!({"service": {"message": body}}).to_string()).0;
    assert_eq!(
        [change(json!({"maxTextLimit": 2})), change(json!({"maxTextLimit": 3, "timeType": "NOON"}))],
        [200, 400]
    );
    drop(server);
    let server = start();
    [1, 2].into_iter().for_each(|user| server.admin.add_user(user));
    assert_eq!(
        (limit(&server), Client::logged_in(server.tcp, 1).try_send(to_user(2, "abc"))),
        (json!(2), Code::ILLEGAL_ARGUMENT)
    );
    server.admin.call("PUT /cluster/settings?reset=true", "");
    assert_eq!(limit(&server), 500);
}

#[test]
fn only_the_log_and_its_copies_can_be_downloaded() {
    let folder = tempfile::TempDir::new().unwrap();
    let server =
        Process::start(folder.path(), &["turms.logging.file.enabled=true", "turms.logging.file.file-path=a.log"]);
    for name in ["a.log.1", "a.log.secret"] {
        std::fs::write(folder.path().join(name), "x".repeat(200_000)).unwrap();
    }
    assert_eq!(server.admin.call("GET /logs/paths", "").1["data"], json!(["a.log", "a.log.1"]));
    let (status, chunked) = server.admin.call("GET /logs?path=a.log.1", "");
    assert_eq!((status, chunked.as_str().unwrap().matches('x').count()), (200, 200_000));
    assert_eq!(server.admin.call("GET /logs?path=a.log.secret", "").0, 404);
}

#[test]
fn a_walk_over_large_and_small_messages_finds_each_once_in_either_direction() {
    let server = TestServer::start(&[]);
    server.add_user(1);
    for id in 1..=60 {
        // In Base64. The largest is more than a chunk of the walk.
        let record = "A".repeat([4, 12_000, 400_000, 1_600_000][if id % 20 == 0 { 3 } else { id % 3 }]);
        let message =
            json!({"id": id, "isGroupMessage": false, "isSystemMessage": true, "targetId": 1, "records": [record]});
        server.post("/messages?send=false", message);
    }
    for (order, first) in [("", 1), ("&ascending=true", 1), ("&ascending=false", 60)] {
        let page = server.call(&format!("GET /messages/page?size=1{order}"), "").1["data"].take();
        assert_eq!([&page["total"], &page["records"][0]["id"]], [60, first], "{order}");
    }
}

#[test]
fn the_total_of_all_messages_is_what_a_walk_over_them_finds() {
    let server = TestServer::start(&[]);
    (1..=2).for_each(|user| server.add_user(user));
    for id in 1..=9 {
        let to = json!({"id": id, "isGroupMessage": false, "isSystemMessage": id == 9, "senderId": 1, "targetId": 2, "text": "a"});
        server.post("/messages", to);
    }
    for deletion in ["ids=1,2&deleteLogically=false", "ids=3&deleteLogically=true"] {
        assert_eq!(server.call(&format!("DELETE /messages?{deletion}"), "").0, 200);
    }
    let data = |path: &str| server.call(&format!("GET /messages/{path}"), "").1["data"].take();
    for (filter, total) in [("", 7), ("areGroupMessages=false", 7), ("areSystemMessages=true", 1)] {
        assert_eq!(data(&format!("count?{filter}"))["sentMessages"], total);
        assert_eq!(data(&format!("page?size=2&{filter}"))["total"], total);
    }
    assert_eq!(data("page?size=2&page=1"), data("page?size=2&page=1&areGroupMessages=false"));
}
