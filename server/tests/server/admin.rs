//! The admin API's frame and its writes.

use std::thread;

use serde_json::{Value, json};
use turms_server::testing::TestServer;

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
        "registrationDate": date, "lastUpdatedDate": date, "isActive": true,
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
        ("POST /users", r#"{"password": "p", "id": "x"}"#, (400, 1102), "id: invalid digit"),
        ("POST /users", r#"{"password": "p", "registrationDate": "2999-01-01"}"#, (400, 1102), "future"),
        ("POST /users", r#"{"password": "seventeen letters"}"#, (400, 1102), "longer than 16"),
        ("POST /users", &deep, (400, 1102), "recursion limit"),
        ("POST /users", &" ".repeat(5_000_000), (413, 1102), "larger than 100000"),
        ("POST /users/relationships", r#"{"ownerId": 1}"#, (400, 1102), "relatedUserId"),
        ("POST /groups", r#"{"creatorId": 1, "typeId": 9}"#, (403, 3101), "type does not exist"),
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
