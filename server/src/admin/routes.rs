//! Which handler serves which request, and who may call it.

use std::net::IpAddr;

use hyper::body::Incoming;
use hyper::header::{ACCESS_CONTROL_REQUEST_METHOD, ORIGIN};
use hyper::{Method, Request, StatusCode};
use serde_json::{Value, json};
use turms_proto::Code;

use super::blocklist::{self, Listed};
use super::call::Call;
use super::envelope::{self, Failure, Reply, Response};
use super::{groups, metrics, users};
use crate::model::UserId;
use crate::service::{Refusal, Service, network};

pub(super) async fn respond(service: &Service, peer: IpAddr, request: Request<Incoming>) -> Response {
    let has = |name| request.headers().contains_key(name);
    if request.method() == Method::OPTIONS && has(ORIGIN) && has(ACCESS_CONTROL_REQUEST_METHOD) {
        return envelope::preflight();
    }
    let mut call = Call::new(service, request);
    // A probe that is turned away would take a healthy node out of service.
    let is_probe = matches!(call.endpoint(), ("GET", "/health" | "/ready")) && !call.may_cost_a_hash();
    let result = if is_probe || service.guard.admins.take(network(peer)) {
        route(&mut call).await
    } else {
        Err(Refusal::new(Code::CLIENT_REQUESTS_TOO_FREQUENT, "too many requests").into())
    };
    call.discard_body().await;
    envelope::wrap(result)
}

async fn route(call: &mut Call<'_>) -> Result<Reply, Failure> {
    let service = call.service;
    Ok(Reply::Data(match call.endpoint() {
        ("GET", "/health") => {
            call.check_credentials_if_any().await?;
            match service.health.fault() {
                Some(fault) => return Err(Refusal::new(Code::SERVER_UNAVAILABLE, fault.reason()).into()),
                None => json!({"status": "UP"}),
            }
        }
        ("GET", "/ready") => {
            return Ok(match service.health.fault() {
                Some(fault) => Reply::Text(StatusCode::SERVICE_UNAVAILABLE, format!("{}\n", fault.reason())),
                None => Reply::Text(StatusCode::OK, "ready\n".into()),
            });
        }
        ("GET", "/metrics/prometheus") => {
            return Ok(call.authenticate().await.map(|()| Reply::Text(StatusCode::OK, metrics::render(service)))?);
        }
        ("HEAD", "/admins") => call.authenticate().await.map(|()| Value::Null)?,
        ("POST", "/users") => users::create(service, call.admins_body().await?).await?,
        ("POST", "/users/relationships") => users::create_relationship(service, call.admins_body().await?).await?,
        ("GET", "/users/online-infos/sessions") => users::sessions(service, call.admins_query().await?).await?,
        ("POST", "/groups") => groups::create(service, call.admins_body().await?).await?,
        ("POST", "/groups/members") => groups::add_member(service, call.admins_body().await?).await?,
        (_, "/blocked-clients/ips" | "/blocked-clients/ips/page") => return route_blocklist::<IpAddr>(call).await,
        (_, "/blocked-clients/users" | "/blocked-clients/users/page") => return route_blocklist::<UserId>(call).await,
        _ => return Err(no_endpoint()),
    }))
}

async fn route_blocklist<T: Listed>(call: &mut Call<'_>) -> Result<Reply, Failure> {
    let (service, (method, path)) = (call.service, call.endpoint());
    Ok(match (method, path.ends_with("/page")) {
        ("GET", true) => blocklist::page::<T>(service, &call.admins_query().await?)?,
        ("GET", false) => blocklist::find::<T>(service, &call.admins_query().await?)?,
        ("POST", false) => blocklist::add::<T>(service, call.admins_body().await?).await?,
        ("DELETE", false) => blocklist::remove::<T>(service, &call.admins_query().await?).await?,
        _ => return Err(no_endpoint()),
    })
}

fn no_endpoint() -> Failure {
    Refusal::illegal("no endpoint has that method and path").into()
}
