//! A JSON Web Token in place of the password.

use anyhow::ensure;

use super::{Denial, has_fields, keys, vouch};
use crate::config::Jwt;
use crate::model::{Policy, UserId, now};
use crate::transport::jws::{self, Key};

pub struct Verifier {
    /// By `alg`.
    keys: Vec<(&'static str, Key)>,
    settings: Box<Jwt>,
}

impl Verifier {
    pub(super) fn new(settings: &Jwt) -> anyhow::Result<Self> {
        let keys = keys::load(settings)?;
        ensure!(!keys.is_empty(), "it needs a key under `algorithm`");
        Ok(Self { keys, settings: settings.clone().into() })
    }

    pub(super) fn check(&self, user: UserId, token: &str) -> Result<Policy, Denial> {
        let claims = jws::verify(token, &self.keys).unwrap_or_default();
        vouch(claims.is_object(), "the token is malformed, or not signed with a known key")?;
        let Jwt { issuer, audience, verified_claims, expected_claims, .. } = &*self.settings;
        vouch(issuer.is_empty() || claims["iss"] == *issuer, "the token has another issuer")?;
        let audiences = claims["aud"].as_array().map_or(std::slice::from_ref(&claims["aud"]), Vec::as_slice);
        vouch(audience.is_empty() || audiences.iter().any(|it| it == audience), "the token has another audience")?;
        vouch(
            claims["sub"].as_str() == Some(&user.to_string()) || claims["sub"] == user,
            "the token is another user's",
        )?;
        vouch(jws::is_in_force(&claims, now()), "the token has expired, or is not yet valid")?;
        let is_as_expected = has_fields(&claims, verified_claims) && has_fields(&claims, expected_claims);
        vouch(is_as_expected, "the token lacks an expected claim")?;
        let policy = Policy::of(&claims["statements"]);
        vouch(policy.is_some(), "the token has no valid `statements`").map(|()| policy.unwrap_or_default())
    }
}
