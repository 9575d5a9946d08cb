//! The admin API: HTTP/1.1 on a thread of its own, so that it answers when the workers are busy. That thread also does
//! its own reading, so no scan of an admin's takes the pool from clients.
//!
//! Each endpoint is declared once, in `api`. Routing, parsing, permissions and the OpenAPI document follow from that.

#[macro_use]
mod field;

mod api;
mod args;
mod endpoint;
mod envelope;
mod kind;
mod openapi;
mod page;
mod resource;
mod routes;
mod webhook;

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, TcpListener, TcpStream};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures_rustls::TlsAcceptor;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use rustls::ServerConfig;
use smol::lock::Semaphore;
use smol::{Async, LocalExecutor};
use smol_hyper::rt::{FuturesIo, SmolTimer};

use self::envelope::Response;
use self::routes::Router;
use crate::runtime::{self, Acceptor, Threads};
use crate::service::Service;

/// Further ones wait in the listener's backlog.
const MAX_CONNECTIONS: usize = 512;
/// Left to the store's files.
const RESERVED_DESCRIPTORS: u64 = 256;
/// It bounds a request's head, and so the lists in its query.
const MAX_BUFFER_BYTES: usize = 64 << 10;

pub struct Listeners {
    pub api: Option<(TcpListener, Option<Arc<ServerConfig>>)>,
    /// For LiveKit.
    pub webhook: Option<TcpListener>,
}

/// Serves until the returned thread is dropped.
pub fn start(service: Arc<Service>, Listeners { api, webhook }: Listeners) -> io::Result<Threads> {
    let (api, tls) = api.map_or((None, None), |(listener, tls)| (Some(listener), tls.map(TlsAcceptor::from)));
    let [api, webhook] = [api, webhook].map(|it| it.map(|it| Acceptor::new(it, RESERVED_DESCRIPTORS)).transpose());
    let (api, webhook, mut thread) = (api?, webhook?, Threads::default());
    if api.is_none() && webhook.is_none() {
        return Ok(thread);
    }
    thread.spawn_async("turms-admin".into(), async move || {
        runtime::allow_waiting();
        let writes = Rc::new(LocalExecutor::new());
        let router = Router::new(service.clone(), writes.clone());
        let api = serve_all(api, async |stream, peer| {
            let idle_limit = Duration::from_millis(service.settings().admin_api.idle_timeout_millis.0 as u64);
            serve(stream, tls.as_ref(), idle_limit, |request| router.respond(peer, request)).await
        });
        let webhook = serve_all(webhook, async |stream, _| {
            serve(stream, None, webhook::PATIENCE, |request| webhook::respond(&service, request)).await
        });
        writes.run(smol::future::zip(api, webhook)).await;
    })?;
    Ok(thread)
}

async fn serve_all(acceptor: Option<Acceptor>, serve: impl AsyncFn(TcpStream, IpAddr) -> Option<()>) {
    let (places, serve) = (Semaphore::new(MAX_CONNECTIONS), &serve);
    let connections = LocalExecutor::new();
    let accept = async {
        while let Some(acceptor) = &acceptor {
            let place = places.acquire().await;
            let (stream, peer) = acceptor.next().await;
            connections.spawn(async move { (serve(stream, peer).await, place).0 }).detach();
        }
    };
    connections.run(accept).await;
}

/// A failure is the client's: it has gone, timed out, or has been told that it speaks neither TLS nor HTTP.
async fn serve<F: Future<Output = Response>>(
    stream: TcpStream,
    tls: Option<&TlsAcceptor>,
    idle_limit: Duration,
    respond: impl Fn(Request<Incoming>) -> F,
) -> Option<()> {
    let respond = service_fn(|request| async { Ok::<_, Infallible>(respond(request).await) });
    let mut http = http1::Builder::new();
    http.timer(SmolTimer::new()).header_read_timeout(idle_limit).max_buf_size(MAX_BUFFER_BYTES).half_close(true);
    let stream = Async::new(stream).ok()?;
    let Some(tls) = tls else { return http.serve_connection(FuturesIo::new(stream), respond).await.ok() };
    let stream = runtime::within(idle_limit, tls.accept(stream)).await?.ok()?;
    http.serve_connection(FuturesIo::new(stream), respond).await.ok()
}
