//! POSTs that are signed as Standard Webhooks (standardwebhooks.com) has it.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use aws_lc_rs::hmac;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use hyper::header::CONTENT_TYPE;
use hyper::{Request, Uri};
use xxhash_rust::xxh3::xxh3_128;

use super::Batch;
use crate::config;
use crate::model::now;
use crate::outbound::{HttpClient, Outbound};

pub struct Webhook {
    url: Uri,
    key: hmac::Key,
    client: HttpClient,
}

impl Webhook {
    pub fn new(settings: &config::Webhook, outbound: &Outbound) -> Result<Self> {
        let (url, secret) = (settings.url.clone().context("it needs a url")?.0, &settings.secret.0);
        let key = secret.strip_prefix("whsec_").map_or(Ok(secret.as_bytes().into()), |it| BASE64_STANDARD.decode(it));
        let key = key.ok().filter(|key| !key.is_empty()).context("it needs a secret, with base64 after any whsec_")?;
        let client = HttpClient::new(outbound, &url, Duration::from_millis(settings.timeout_millis.0 as u64))?;
        Ok(Self { url, key: hmac::Key::new(hmac::HMAC_SHA256, &key), client })
    }

    /// Returns the body of a 2xx answer. The same body always has the same id.
    pub async fn post(&self, body: Vec<u8>) -> Result<Bytes> {
        let (id, date) = (format!("msg_{:032x}", xxh3_128(&body)), now() / 1000);
        let mut signing = hmac::Context::with_key(&self.key);
        [format!("{id}.{date}.").as_bytes(), &body].into_iter().for_each(|part| signing.update(part));
        let request = Request::post(&self.url)
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", date)
            .header("webhook-signature", format!("v1,{}", BASE64_STANDARD.encode(signing.sign())));
        let answer = self.client.call(request.body(body.into())?).await?;
        ensure!(answer.status().is_success(), "it has answered {}", answer.status());
        Ok(answer.into_body())
    }

    pub(super) async fn write(&self, batch: &Batch, batch_bytes: usize) -> Result<()> {
        let mut events =
            Vec::from_iter(batch.topics().flat_map(|lines| lines.events().map(|(_, json)| json))).into_iter();
        while let Some(first) = events.next() {
            let mut body = [br#"{"events":["#, first].concat();
            while body.len() < batch_bytes
                && let Some(json) = events.next()
            {
                body.push(b',');
                body.extend_from_slice(json);
            }
            body.extend_from_slice(b"]}");
            self.post(body).await?;
        }
        Ok(())
    }
}
