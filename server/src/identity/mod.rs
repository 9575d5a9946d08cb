//! Letting another system decide who logs in, and with which permissions.

mod http;
mod jwt;
mod keys;
#[cfg(feature = "ldap")]
mod ldap;

use std::collections::BTreeMap;
use std::net::IpAddr;

use anyhow::Context;
use serde_json::Value;
use turms_proto::{Code, CreateSessionRequest};

use crate::config::{self, Fields, IdentityKind};
use crate::model::Policy;
use crate::outbound::Outbound;

pub enum Provider {
    Jwt(jwt::Verifier),
    Http(Box<http::Authority>),
    #[cfg(feature = "ldap")]
    Ldap(ldap::Directory),
}

/// Why a login is not vouched for.
pub enum Denial {
    Refused(Code, &'static str),
    /// The provider has failed to say.
    Failed(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Denial {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

fn vouch(holds: bool, otherwise: &'static str) -> Result<(), Denial> {
    if holds { Ok(()) } else { Err(Denial::Refused(Code::LOGIN_AUTHENTICATION_FAILED, otherwise)) }
}

impl Provider {
    /// `None` if logins are checked by password, or not at all.
    pub fn new(settings: &config::Identity, outbound: &Outbound) -> anyhow::Result<Option<Self>> {
        let (name, provider) = match settings.kind {
            IdentityKind::Jwt => ("jwt", jwt::Verifier::new(&settings.jwt).map(Self::Jwt)),
            IdentityKind::Http => {
                ("http", http::Authority::new(&settings.http, outbound).map(|it| Self::Http(it.into())))
            }
            #[cfg(not(feature = "ldap"))]
            IdentityKind::Ldap => ("ldap", Err(config::left_out("ldap"))),
            #[cfg(feature = "ldap")]
            IdentityKind::Ldap => ("ldap", ldap::Directory::new(&settings.ldap, outbound).map(Self::Ldap)),
            IdentityKind::Password | IdentityKind::Noop => return Ok(None),
        };
        provider.map(Some).with_context(|| format!("turms.gateway.session.identity-access-management.{name}"))
    }

    pub async fn check(&self, login: &CreateSessionRequest, address: IpAddr) -> Result<Policy, Denial> {
        let password = login.password.as_deref().unwrap_or_default();
        match self {
            Self::Jwt(verifier) => verifier.check(login.user_id, password),
            Self::Http(authority) => authority.ask(login, address).await,
            #[cfg(feature = "ldap")]
            Self::Ldap(directory) => directory.check(login.user_id, password).await.map(|()| Policy::ALL),
        }
    }
}

/// Scalars are compared by their text, and a map may have more than is expected.
fn has_fields(given: &Value, expected: &Fields) -> bool {
    fn is_like(given: &Value, expected: &Value) -> bool {
        match (given, expected) {
            (_, Value::Object(fields)) => given.is_object() && has_fields(given, fields),
            (Value::Array(given), Value::Array(expected)) => {
                given.len() == expected.len() && given.iter().zip(expected).all(|(a, b)| is_like(a, b))
            }
            (Value::String(text), other @ (Value::Bool(_) | Value::Number(_)))
            | (other @ (Value::Bool(_) | Value::Number(_)), Value::String(text)) => {
                serde_json::to_string(other).is_ok_and(|it| it == *text)
            }
            _ => given == expected,
        }
    }
    expected.iter().all(|(name, expected)| is_like(&given[name], expected))
}

fn texts(details: &BTreeMap<turms_proto::ByteString, turms_proto::ByteString>) -> Value {
    details.iter().map(|(name, value)| (&**name, &**value)).collect()
}
