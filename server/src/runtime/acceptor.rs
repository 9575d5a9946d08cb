//! Listening, and taking connections off a listener.

use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use smol::Async;
use socket2::{Domain, Socket, Type};

/// How long to rest after a failed accept. The usual cause, a lack of descriptors, does not pass by trying harder.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub fn listen(address: SocketAddr, backlog: usize) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_reuse_address(true)?;
    if address.is_ipv6() {
        // So that `::` takes IPv4 too, whatever the system's default.
        socket.set_only_v6(false)?;
    }
    // Accepted sockets inherit it.
    socket.set_tcp_nodelay(true)?;
    socket.bind(&address.into())?;
    socket.listen(backlog.try_into().unwrap_or(i32::MAX))?;
    Ok(socket.into())
}

pub struct Acceptor {
    /// async-net's own `accept` would register each socket with smol's reactor, only for a worker to take it out.
    listener: Arc<Async<TcpListener>>,
    /// Descriptors from here on are kept for the store's files.
    first_reserved: u64,
}

impl Acceptor {
    /// `reserve` is how many descriptors to leave to others, and at most half of all.
    pub fn new(listener: TcpListener, reserve: u64) -> io::Result<Self> {
        let limit = super::raise_open_file_limit()?;
        let listener = async_net::TcpListener::try_from(listener)?.into();
        Ok(Self { listener, first_reserved: limit - reserve.min(limit / 2) })
    }

    /// The next connection, in non-blocking mode. Trouble is logged once in a row.
    pub async fn next(&self) -> (TcpStream, IpAddr) {
        let mut is_reported = false;
        let mut report = |why: &dyn fmt::Display| {
            if !std::mem::replace(&mut is_reported, true) {
                tracing::warn!("refusing connections: {why}");
            }
        };
        loop {
            // A flood must not shut out the other work of this thread.
            smol::future::yield_now().await;
            let accepted = self.listener.read_with(TcpListener::accept).await;
            match accepted.and_then(|(stream, peer)| stream.set_nonblocking(true).map(|()| (stream, peer))) {
                // The kernel gives the lowest free number, so this one says that all below it are in use.
                Ok((stream, _)) if stream.as_raw_fd() as u64 >= self.first_reserved => report(&"too many open files"),
                Ok((stream, peer)) => return (stream, peer.ip().to_canonical()),
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    report(&error);
                    smol::Timer::after(PAUSE_AFTER_ERROR).await;
                }
            }
        }
    }
}
