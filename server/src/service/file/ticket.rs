//! The signed, expiring tokens in files' URLs.

use std::net::{IpAddr, SocketAddr};

use aws_lc_rs::hmac;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};
use turms_proto::Code;

use crate::config::BucketRules;
use crate::model::{Bucket, Millis, now};
use crate::service::{Refusal, Result, Service};

#[derive(Serialize, Deserialize)]
pub struct Ticket {
    is_for_upload: bool,
    pub bucket: Bucket,
    pub id: i64,
    pub media_type: Option<String>,
    end: Millis,
}

fn after(seconds: u32) -> Millis {
    now() + 1000 * Millis::from(seconds)
}

impl Ticket {
    pub(super) fn upload(bucket: Bucket, id: i64, media_type: Option<String>, rules: &BucketRules) -> Self {
        Self { is_for_upload: true, bucket, id, media_type, end: after(rules.upload_url_expire_after_seconds) }
    }

    pub(super) fn download(id: i64, rules: &BucketRules) -> Self {
        let end = after(rules.download_url_expire_after_seconds);
        Self { is_for_upload: false, bucket: Bucket::Attachment, id, media_type: None, end }
    }
}

impl Service {
    fn url_key(&self) -> hmac::Key {
        hmac::Key::new(hmac::HMAC_SHA256, &self.signing_keys.files)
    }

    pub(super) fn sign(&self, ticket: &Ticket) -> String {
        let bytes = postcard::to_vec(ticket).expect("its lengths are known");
        BASE64.encode([hmac::sign(&self.url_key(), &bytes).as_ref(), &bytes].concat())
    }

    pub(super) fn redeem(&self, token: &str, bucket: Bucket, is_for_upload: bool) -> Result<Ticket> {
        let genuine = BASE64.decode(token).ok().and_then(|bytes| {
            let (signature, bytes) = bytes.split_first_chunk::<32>()?;
            hmac::verify(&self.url_key(), bytes, signature).ok().and_then(|()| postcard::from_bytes(bytes).ok())
        });
        let fits = |it: &Ticket| it.bucket == bucket && it.is_for_upload == is_for_upload && now() < it.end;
        genuine.filter(fits).ok_or(Refusal::new(Code::UNAUTHORIZED, "the token is missing, wrong or has expired"))
    }

    pub(super) fn base_url(&self, here: Option<IpAddr>) -> Result<String> {
        let settings = self.settings();
        if let Some(url) = &settings.storage.public_url {
            return Ok(url.join(""));
        }
        let off = || Refusal::new(Code::STORAGE_NOT_IMPLEMENTED, "files need the WebSocket port, or storage.http.port");
        let (mut address, here): (SocketAddr, _) = self.file_address.get().copied().zip(here).ok_or_else(off)?;
        if address.ip().is_unspecified() {
            address.set_ip(here);
        }
        Ok(format!("http{}://{address}", if settings.gateway.websocket.ssl.enabled { "s" } else { "" }))
    }
}
