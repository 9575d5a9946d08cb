//! 15,000 users who are online throughout, all in one city, and who come back after a restart.

use bytes::Bytes;
use turms_proto::*;

use crate::Times;
use crate::client::*;
use crate::process::Process;

const SIZE: i64 = 15_000;
/// Of them, in the huge group.
const MEMBERS: i64 = 100;
const AT_ONCE: usize = 500;

pub struct Crowd {
    /// Each with a token and a cursor.
    users: Vec<(i64, Bytes, Bytes)>,
    _clients: Vec<Client>,
}

fn log_in(server: &Process, user: i64, resume_token: Option<Bytes>, cursor: Option<Bytes>) -> Client {
    let (mut client, mut login) = (Client::tcp(server.tcp), login(user, DeviceType::IOS));
    if let RequestKind::CreateSession(login) = &mut login {
        let [latitude, longitude] = [52.4, 13.3].map(|corner| corner + fastrand::f32() / 5.0);
        login.location = Some(UserLocation { latitude, longitude, ..Default::default() });
        (login.resume_token, login.wants_resume_token) = (resume_token, true);
    }
    assert!(client.pipeline([login, request!(SyncMessages { cursor })]));
    client
}

fn token_and_cursor(client: &mut Client) -> (Bytes, Bytes) {
    let mut next = || client.next().unwrap().data.and_then(|data| data.kind);
    let (Some(DataKind::UserSession(session)), None, Some(DataKind::MessagePage(page))) = (next(), next(), next())
    else {
        panic!()
    };
    assert!(!page.has_more && !page.reset);
    (session.resume_token.unwrap(), page.cursor)
}

impl Crowd {
    pub fn log_in(server: &Process, users: i64) -> Self {
        let ids =
            (1..=SIZE - MEMBERS).map(|number| 1000 + number * (users / 20_000)).chain(users - MEMBERS + 1..=users);
        let (mut users, mut clients) = (Vec::new(), Vec::new());
        for ids in Vec::from_iter(ids).chunks(AT_ONCE) {
            for (user, mut client) in Vec::from_iter(ids.iter().map(|user| (*user, log_in(server, *user, None, None))))
            {
                let (token, cursor) = token_and_cursor(&mut client);
                users.push((user, token, cursor));
                clients.push(client);
            }
        }
        Self { users, _clients: clients }
    }

    pub fn come_back(self, server: &Process, times: &mut Times) {
        drop(self._clients);
        let mut online = Vec::new();
        times.time("15,000 resume and catch up", || {
            for users in self.users.chunks(AT_ONCE) {
                let resume = |(user, token, cursor): &(i64, Bytes, Bytes)| {
                    log_in(server, *user, Some(token.clone()), Some(cursor.clone()))
                };
                for mut client in Vec::from_iter(users.iter().map(resume)) {
                    assert!([client.response(), client.response()].iter().flatten().map(code).eq([Code::OK; 2]));
                    online.push(client);
                }
            }
        });
    }
}
