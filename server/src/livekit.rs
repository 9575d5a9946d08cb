//! LiveKit, the media server behind meetings: its tokens, its rooms and its webhook.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use aws_lc_rs::hmac;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::header::{AUTHORIZATION, CONTENT_TYPE};
use hyper::{Request, StatusCode};
use quick_protobuf::Writer;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::config::{self, Url};
use crate::model::{Party, UserId, now};
use crate::outbound::{HttpClient, Outbound};
use crate::transport::jws::{self, Key};

const TIMEOUT: Duration = Duration::from_secs(10);
/// After this long empty, LiveKit closes a room.
const EMPTY_SECONDS: u32 = 3600;
/// LiveKit dates its tokens from now, by a clock that may be ahead of ours.
const CLOCK_LEEWAY_MILLIS: i64 = 60_000;

pub struct LiveKit {
    pub key: hmac::Key,
    api_key: String,
    url: Url,
    client: HttpClient,
}

pub fn join_token(settings: &config::LiveKit, key: &hmac::Key, meeting: i64, user: UserId) -> String {
    let grant = json!({"room": meeting.to_string(), "roomJoin": true, "canPublish": true, "canSubscribe": true});
    let end = now() / 1000 + settings.ttl_seconds.0 as i64;
    jws::sign(&json!({"iss": settings.api_key, "sub": user.to_string(), "exp": end, "video": grant}), key)
}

impl LiveKit {
    pub fn new(settings: &config::LiveKit, outbound: &Outbound) -> Result<Self> {
        let url =
            settings.url.clone().filter(|_| !settings.api_key.is_empty()).context("it needs a url and an api-key")?;
        let key = hmac::Key::new(hmac::HMAC_SHA256, settings.secret_key.0.as_bytes());
        Ok(Self { key, api_key: settings.api_key.clone(), client: HttpClient::new(outbound, &url.0, TIMEOUT)?, url })
    }

    pub async fn open_room(&self, meeting: i64, invited: Party) -> Result<()> {
        let seats = if invited.user().is_some() { 2 } else { 100 };
        self.call("CreateRoom", meeting, &[(2, EMPTY_SECONDS), (3, seats)], StatusCode::OK).await
    }

    pub async fn close_room(&self, meeting: i64) -> Result<()> {
        self.call("DeleteRoom", meeting, &[], StatusCode::NOT_FOUND).await
    }

    /// The protobuf has the room's name as field 1, and then the numbers.
    async fn call(&self, method: &str, meeting: i64, numbers: &[(u32, u32)], harmless: StatusCode) -> Result<()> {
        let mut body = Vec::new();
        let mut writer = Writer::new(&mut body);
        writer.write_with_tag(1 << 3 | 2, |out| out.write_string(&meeting.to_string()))?;
        numbers
            .iter()
            .try_for_each(|(field, number)| writer.write_with_tag(field << 3, |out| out.write_uint32(*number)))?;
        let claims = json!({"iss": self.api_key, "exp": now() / 1000 + 600, "video": {"roomCreate": true}});
        let request = Request::post(self.url.join(&format!("/twirp/livekit.RoomService/{method}")))
            .header(AUTHORIZATION, format!("Bearer {}", jws::sign(&claims, &self.key)))
            .header(CONTENT_TYPE, "application/protobuf");
        let answer = self.client.call(request.body(body.into())?).await?;
        let (status, start) = (answer.status(), &answer.body()[..answer.body().len().min(200)]);
        ensure!(status == StatusCode::OK || status == harmless, "{method} got {status}: {}", start.escape_ascii());
        Ok(())
    }

    /// The meeting whose room has closed, if that is the event. It fails unless LiveKit has signed the body.
    pub fn read_webhook(&self, authorization: &str, body: &[u8]) -> Result<Option<i64>> {
        let keys = [("HS256", Key::Hmac(self.key.clone().into()))];
        let claims = jws::verify(authorization.trim_start_matches("Bearer "), &keys).unwrap_or_default();
        let is_in_force = [0, CLOCK_LEEWAY_MILLIS].iter().any(|ahead| jws::is_in_force(&claims, now() + ahead));
        let is_for_body = claims["sha256"] == BASE64_STANDARD.encode(Sha256::digest(body));
        ensure!(claims["iss"] == self.api_key && is_in_force && is_for_body, "the signature is wrong");
        let event: Value = serde_json::from_slice(body)?;
        Ok(event["room"]["name"].as_str().filter(|_| event["event"] == "room_finished").and_then(|it| it.parse().ok()))
    }
}
