//! Listening, and taking connections off a listener.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use socket2::{Domain, Socket, Type};

/// How long to rest after a failed accept. The usual cause, a lack of descriptors, does not pass by trying harder.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub fn listen(address: SocketAddr, backlog: usize) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_reuse_address(true)?;
    // Accepted sockets inherit it.
    socket.set_tcp_nodelay(true)?;
    socket.bind(&address.into())?;
    socket.listen(backlog.try_into().unwrap_or(i32::MAX))?;
    Ok(socket.into())
}

/// The next connection, in non-blocking mode. Errors are logged once in a row, and waited out.
pub async fn accept(listener: &async_net::TcpListener) -> (std::net::TcpStream, SocketAddr) {
    // async-net would register each new socket with smol's reactor, only for a worker to take it out again.
    let listener: std::sync::Arc<smol::Async<TcpListener>> = listener.clone().into();
    let mut is_reported = false;
    loop {
        let accepted = listener.read_with(TcpListener::accept).await;
        match accepted.and_then(|(stream, peer)| stream.set_nonblocking(true).map(|()| (stream, peer))) {
            Ok(accepted) => return accepted,
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                if !std::mem::replace(&mut is_reported, true) {
                    tracing::warn!("cannot accept connections: {error}");
                }
                smol::Timer::after(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}
