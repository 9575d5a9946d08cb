//! Asking the operator's HTTP service.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, anyhow};
use bytes::Bytes;
use hyper::header::CONTENT_TYPE;
use hyper::{HeaderMap, Request};
use serde_json::{Value, json};
use turms_proto::CreateSessionRequest;
use wildmatch::WildMatch;

use super::{Denial, has_fields, texts, vouch};
use crate::config::{Fields, HttpIdentity};
use crate::model::{Policy, drop_nulls};
use crate::outbound::{HttpClient, Outbound, header_map};

const REFUSED: &str = "the identity service has refused the login";

pub struct Authority {
    client: HttpClient,
    /// Without its body.
    request: Request<()>,
    statuses: Vec<WildMatch>,
    headers: HeaderMap,
    fields: Fields,
}

impl Authority {
    pub(super) fn new(settings: &HttpIdentity, outbound: &Outbound) -> anyhow::Result<Self> {
        let url = &settings.url.as_ref().context("it needs a request.url")?.0;
        let request = Request::builder().method(settings.http_method.name()).uri(url);
        let mut request = request.header(CONTENT_TYPE, "application/json").body(())?;
        request.headers_mut().extend(header_map(&settings.headers.0)?);
        Ok(Self {
            client: HttpClient::new(outbound, url, Duration::from_millis(settings.timeout_millis.0 as u64))?,
            request,
            statuses: settings.status_codes.iter().map(|pattern| WildMatch::new(pattern)).collect(),
            headers: header_map(&settings.expected_headers)?,
            fields: settings.body_fields.clone(),
        })
    }

    pub(super) async fn ask(&self, login: &CreateSessionRequest, address: IpAddr) -> Result<Policy, Denial> {
        let answer = self.client.call(self.request.clone().map(|()| question(login, address))).await?;
        vouch(self.statuses.iter().any(|pattern| pattern.matches(answer.status().as_str())), REFUSED)?;
        vouch(self.headers.iter().all(|(name, value)| answer.headers().get(name) == Some(value)), REFUSED)?;
        let body = serde_json::from_slice(answer.body()).ok().filter(Value::is_object);
        let body = body.context("its answer is not a JSON object")?;
        vouch(has_fields(&body, &self.fields), REFUSED)?;
        Policy::of(&body["statements"]).ok_or(anyhow!("its answer has no valid `statements`").into())
    }
}

fn question(login: &CreateSessionRequest, address: IpAddr) -> Bytes {
    let location = login.location.as_ref().map(|it| {
        json!({"longitude": it.longitude, "latitude": it.latitude, "timestamp": it.timestamp, "details": texts(&it.details)})
    });
    let mut question = json!({
        "version": login.version,
        "userId": login.user_id,
        "password": login.password.as_deref(),
        "loggingInDeviceType": login.device_type.name().unwrap_or("UNKNOWN"),
        "deviceDetails": texts(&login.device_details),
        "userStatus": login.user_status.and_then(|status| status.name()),
        "location": location,
        "ip": address,
    });
    drop_nulls(&mut question);
    question.to_string().into()
}
