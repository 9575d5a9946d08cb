//! Which handler serves which request, and who may call it.

use hyper::body::Incoming;
use hyper::header::{ACCESS_CONTROL_REQUEST_METHOD, ORIGIN};
use hyper::{Method, Request};
use serde_json::{Value, json};

use super::call::Call;
use super::envelope::{self, Failure, Response};
use super::{groups, users};
use crate::service::{Refusal, Service};

pub(super) async fn respond(service: &Service, request: Request<Incoming>) -> Response {
    let has = |name| request.headers().contains_key(name);
    if request.method() == Method::OPTIONS && has(ORIGIN) && has(ACCESS_CONTROL_REQUEST_METHOD) {
        return envelope::preflight();
    }
    let mut call = Call::new(service, request);
    let result = route(&mut call).await;
    call.discard_body().await;
    envelope::wrap(result)
}

/// The envelope's `data`, which is left out if null.
async fn route(call: &mut Call<'_>) -> Result<Value, Failure> {
    let service = call.service;
    Ok(match call.endpoint() {
        ("GET", "/health") => call.check_credentials_if_any().await.map(|()| json!({"status": "UP"}))?,
        ("HEAD", "/admins") => call.authenticate().await.map(|()| Value::Null)?,
        ("POST", "/users") => users::create(service, call.admins_body().await?).await?,
        ("POST", "/users/relationships") => users::create_relationship(service, call.admins_body().await?).await?,
        ("POST", "/groups") => groups::create(service, call.admins_body().await?).await?,
        ("POST", "/groups/members") => groups::add_member(service, call.admins_body().await?).await?,
        _ => return Err(Refusal::illegal("no endpoint has that method and path").into()),
    })
}
