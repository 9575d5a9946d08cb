//! The admin API: HTTP/1.1 on a thread of its own, so that it answers when the workers are busy.

mod call;
mod envelope;
mod groups;
mod json;
mod routes;
mod users;

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use smol::lock::Semaphore;
use smol::{Async, LocalExecutor};
use smol_hyper::rt::{FuturesIo, SmolTimer};

use crate::runtime::{self, Threads};
use crate::service::Service;

/// Further ones wait in the listener's backlog.
const MAX_CONNECTIONS: usize = 512;
/// It bounds a request's head.
const MAX_BUFFER_BYTES: usize = 64 << 10;

/// Serves until the returned thread is dropped.
pub fn start(service: Arc<Service>, listener: TcpListener) -> io::Result<Threads> {
    let listener = async_net::TcpListener::try_from(listener)?;
    let mut thread = Threads::default();
    thread.spawn_async("turms-admin".into(), async move || {
        let places = Semaphore::new(MAX_CONNECTIONS);
        let (service, executor) = (&*service, LocalExecutor::new());
        let accept = async {
            loop {
                let place = places.acquire().await;
                let (stream, _) = runtime::accept(&listener).await;
                executor.spawn(async move { (serve(service, stream).await, place).0 }).detach();
            }
        };
        executor.run(accept).await
    })?;
    Ok(thread)
}

async fn serve(service: &Service, stream: std::net::TcpStream) -> Option<()> {
    let idle_limit = Duration::from_millis(service.settings.admin_api.idle_timeout_millis.0 as u64);
    let respond = service_fn(|request| async move { Ok::<_, Infallible>(routes::respond(service, request).await) });
    let mut http = http1::Builder::new();
    http.timer(SmolTimer::new()).header_read_timeout(idle_limit).max_buf_size(MAX_BUFFER_BYTES).half_close(true);
    // An error here is the client's: it has gone, timed out, or has been told that its request is not HTTP.
    http.serve_connection(FuturesIo::new(Async::new(stream).ok()?), respond).await.ok()
}
