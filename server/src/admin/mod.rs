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
mod resource;
mod routes;

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, TcpListener, TcpStream};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures_rustls::TlsAcceptor;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use rustls::ServerConfig;
use smol::lock::Semaphore;
use smol::{Async, LocalExecutor};
use smol_hyper::rt::{FuturesIo, SmolTimer};

use self::routes::Router;
use crate::runtime::{self, Acceptor, Threads};
use crate::service::Service;

/// Further ones wait in the listener's backlog.
const MAX_CONNECTIONS: usize = 512;
/// Left to the store's files.
const RESERVED_DESCRIPTORS: u64 = 256;
/// It bounds a request's head, and so the lists in its query.
const MAX_BUFFER_BYTES: usize = 64 << 10;

/// Serves until the returned thread is dropped.
pub fn start(service: Arc<Service>, listener: TcpListener, tls: Option<Arc<ServerConfig>>) -> io::Result<Threads> {
    let (acceptor, tls) = (Acceptor::new(listener, RESERVED_DESCRIPTORS)?, tls.map(TlsAcceptor::from));
    let mut thread = Threads::default();
    thread.spawn_async("turms-admin".into(), async move || {
        runtime::allow_waiting();
        let (places, writes) = (Semaphore::new(MAX_CONNECTIONS), Rc::new(LocalExecutor::new()));
        let router = Router::new(service, writes.clone());
        let (router, tls, connections) = (&router, tls.as_ref(), LocalExecutor::new());
        let accept = async {
            loop {
                let place = places.acquire().await;
                let (stream, peer) = acceptor.next().await;
                connections.spawn(async move { (serve(router, stream, peer, tls).await, place).0 }).detach();
            }
        };
        writes.run(connections.run(accept)).await
    })?;
    Ok(thread)
}

/// A failure is the client's: it has gone, timed out, or has been told that it speaks neither TLS nor HTTP.
async fn serve(router: &Router, stream: TcpStream, peer: IpAddr, tls: Option<&TlsAcceptor>) -> Option<()> {
    let idle_limit = Duration::from_millis(router.service.settings().admin_api.idle_timeout_millis.0 as u64);
    let respond = service_fn(|request| async move { Ok::<_, Infallible>(router.respond(peer, request).await) });
    let mut http = http1::Builder::new();
    http.timer(SmolTimer::new()).header_read_timeout(idle_limit).max_buf_size(MAX_BUFFER_BYTES).half_close(true);
    let stream = Async::new(stream).ok()?;
    let Some(tls) = tls else { return http.serve_connection(FuturesIo::new(stream), respond).await.ok() };
    let late = async { (smol::Timer::after(idle_limit).await, None).1 };
    let stream = smol::future::or(async { tls.accept(stream).await.ok() }, late).await?;
    http.serve_connection(FuturesIo::new(stream), respond).await.ok()
}
