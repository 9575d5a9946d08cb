//! The admin API, with a new connection for each call.

use serde_json::{Value, json};

use crate::Times;
use crate::client::*;
use crate::fill::*;
use crate::process::Process;

/// Each with a filter that something finds its records by.
const FILTERS: &[(&str, &str)] = &[
    ("/users", "ids=USER"),
    ("/users/relationships", "ownerIds=USER"),
    ("/users/relationships", "relatedUserIds=PEER"),
    ("/users/relationships/groups", "ownerIds=USER"),
    ("/users/relationships/friend-requests", "requesterIds=USER"),
    ("/groups", "memberIds=USER"),
    ("/groups", "ownerIds=PEER"),
    ("/groups/members", "groupIds=GROUP"),
    ("/groups/members", "userIds=USER"),
    ("/groups/blocked-users", "userIds=USER"),
    ("/groups/invitations", "groupIds=GROUP"),
    ("/groups/join-requests", "groupIds=GROUP"),
    ("/groups/questions", "groupIds=GROUP"),
    ("/messages", "senderIds=USER"),
    ("/messages", "targetIds=GROUP&ascending=false"),
];
const OTHER_READS: &[&str] = &[
    "/conversations?ownerIds=USER&groupIds=GROUP",
    "/users/online-infos/count",
    "/users/online-infos/sessions?ids=LAST",
    "/users/online-infos/statuses?ids=LAST",
    "/users/online-infos/locations?ids=LAST&deviceType=IOS",
    "/users/online-infos/nearby-users?userId=LAST&deviceType=IOS&withUserInfo=true",
    "/messages?ascending=false",
    "/admins",
    "/admins/roles",
    "/users/roles",
    "/groups/types",
    "/blocked-clients/users/page",
    "/cluster/members",
    "/cluster/settings",
    "/metrics/prometheus",
    "/health",
];
const SCANS: &[&str] = &[
    "/users/page",
    "/users/count",
    "/users/relationships/page",
    "/groups/page",
    "/groups/count",
    "/groups/members/page",
    "/messages/page",
    "/messages/count",
    "/messages/count?sentOnAverageStartDate=0",
];

struct Caller<'a> {
    server: &'a Process,
    times: &'a mut Times,
    values: [(&'static str, i64); 5],
}

impl Caller<'_> {
    /// Named before the values are put in.
    fn call(&mut self, endpoint: &str, body: &Value) -> Value {
        let target =
            self.values.iter().fold(endpoint.to_owned(), |text, (name, it)| text.replace(name, &it.to_string()));
        let (status, mut answer) = self.times.time(endpoint, || self.server.admin.call(&target, &body.to_string()));
        assert!(status < 300, "{target}: {answer}");
        answer.get_mut("data").map(Value::take).unwrap_or_default()
    }

    fn create_change_delete(&mut self, path: &str, address: &str, new: Value, change: Value) {
        self.values[4].1 = self.call(&format!("POST {path}"), &new)["id"].as_i64().unwrap_or(self.values[4].1);
        self.call(&format!("PUT {path}?{address}"), &change);
        self.call(&format!("DELETE {path}?{address}&deleteLogically=false"), &Value::Null);
    }
}

pub fn time_all(server: &Process, users: i64, times: &mut Times) {
    for user in PROBES {
        let (peer, group, new) = (contact(user, 0, users), group_of(user, 0), -fastrand::i64(1..));
        let values = [("USER", user), ("PEER", peer), ("GROUP", group), ("LAST", users), ("NEW", new)];
        let mut caller = Caller { server, times, values };
        let filtered = FILTERS.iter().flat_map(|(path, filter)| [path.to_string(), format!("{path}/page?{filter}")]);
        for target in filtered.chain(OTHER_READS.iter().map(ToString::to_string)) {
            caller.call(&format!("GET {target}"), &Value::Null);
        }
        let (pair, member) =
            ("keys[0].ownerId=USER&keys[0].relatedUserId=NEW", "keys[0].groupId=GROUP&keys[0].userId=NEW");
        let (named, asked) = (json!({"name": name(new)}), json!({"content": "c"}));
        let message =
            json!({"id": new, "isGroupMessage": false, "isSystemMessage": true, "targetId": peer, "text": "t"});
        for (path, address, new, change) in [
            ("/users/relationships", pair, json!({"ownerId": user, "relatedUserId": new}), &named),
            (
                "/users/relationships/groups",
                "keys[0].ownerId=USER&keys[0].groupIndex=7",
                json!({"ownerId": user, "index": 7, "name": ""}),
                &named,
            ),
            ("/groups/members", member, json!({"groupId": group, "userId": new, "role": "MEMBER"}), &named),
            (
                "/groups/blocked-users",
                member,
                json!({"groupId": group, "userId": new, "requesterId": 1}),
                &json!({"requesterId": 2}),
            ),
            ("/messages", "ids=NEW", message, &json!({"text": "u"})),
            ("/users", "ids=NEW", json!({"password": "p", "name": name(!new)}), &named),
            ("/groups", "ids=NEW", json!({"creatorId": user, "name": name(!new)}), &named),
            (
                "/users/relationships/friend-requests",
                "ids=NEW",
                json!({"requesterId": user, "recipientId": peer, "content": ""}),
                &asked,
            ),
            ("/groups/invitations", "ids=NEW", json!({"groupId": group, "inviterId": user, "inviteeId": peer}), &asked),
            (
                "/groups/join-requests",
                "ids=NEW",
                json!({"groupId": group, "requesterId": peer, "responderId": user}),
                &asked,
            ),
            (
                "/groups/questions",
                "ids=NEW",
                json!({"groupId": group, "question": "", "answers": "a", "score": 0}),
                &json!({"score": 1}),
            ),
        ] {
            caller.create_change_delete(path, address, new, change.clone());
        }
    }
    let (mut me, mut meanwhile) = (Client::logged_in(server.tcp, 1), Times::default());
    std::thread::scope(|scope| {
        let scans = scope.spawn(|| {
            let mut caller = Caller { server, times, values: [("NEW", 0); 5] };
            SCANS.iter().for_each(|target| drop(caller.call(&format!("GET {target}"), &Value::Null)));
        });
        while !scans.is_finished() {
            meanwhile.ask(&mut me, "while an admin scans", request!(QueryHistory { group_id: group_of(1, 0) }));
            meanwhile.time("GET /health, while an admin scans", || server.admin.call("GET /health", ""));
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    });
    times.0.append(&mut meanwhile.0);
}
