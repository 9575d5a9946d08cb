//! Signed JSON Web Tokens (RFC 7515 and 7519).

use aws_lc_rs::hmac;
use aws_lc_rs::signature::UnparsedPublicKey;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde_json::Value;

use crate::model::Millis;

pub enum Key {
    Hmac(Box<hmac::Key>),
    Public(UnparsedPublicKey<Vec<u8>>),
}

/// With HS256.
pub fn sign(claims: &Value, key: &hmac::Key) -> String {
    let signed = [r#"{"alg":"HS256","typ":"JWT"}"#, &claims.to_string()].map(|part| BASE64.encode(part)).join(".");
    format!("{signed}.{}", BASE64.encode(hmac::sign(key, signed.as_bytes())))
}

/// The claims. Each key serves only the `alg` that it is listed under.
pub fn verify(token: &str, keys: &[(&str, Key)]) -> Option<Value> {
    let json = |part| serde_json::from_slice::<Value>(&BASE64.decode(part).ok()?).ok();
    let (signed, signature) = token.rsplit_once('.')?;
    let (header, claims) = signed.split_once('.')?;
    // No extension is understood.
    let header = json(header).filter(|header| header.get("crit").is_none())?;
    let (signed, signature) = (signed.as_bytes(), BASE64.decode(signature).ok()?);
    match &keys.iter().find(|(name, _)| header["alg"] == *name)?.1 {
        Key::Hmac(key) => hmac::verify(key, signed, &signature).ok()?,
        Key::Public(key) => key.verify(signed, &signature).ok()?,
    }
    json(claims)
}

/// By `exp` and `nbf`, where it has them.
pub fn is_in_force(claims: &Value, now: Millis) -> bool {
    let holds = |name, is_met: fn(f64, f64) -> bool| {
        claims.get(name).is_none_or(|date| date.as_f64().is_some_and(|date| is_met(date, now as f64 / 1e3)))
    };
    holds("exp", |end, now| now < end) && holds("nbf", |start, now| start <= now)
}
