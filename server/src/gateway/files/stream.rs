//! A connection that has left its worker, with its TLS state and what had been read of it.

use std::io::{self, Read};
use std::net::TcpStream;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use bytes::{Buf, BytesMut};
use smol::future::FutureExt;
use smol::io::{AsyncRead, AsyncWrite};
use smol::{Async, Timer};

use crate::transport::tls::Tls;

/// With no byte moved for this long, the connection fails.
const STALL_LIMIT: Duration = Duration::from_secs(30);
const MAX_SEALED_BYTES: usize = 64 << 10;

pub(super) struct Handover {
    socket: Async<TcpStream>,
    tls: Option<Box<Tls>>,
    unread: BytesMut,
    /// TLS records that the socket has yet to take.
    unsent: Vec<u8>,
    last_moved: Instant,
    stall: Timer,
}

impl Handover {
    pub(super) fn new(socket: TcpStream, tls: Option<Box<Tls>>, unread: BytesMut) -> io::Result<Self> {
        let (socket, last_moved) = (Async::new_nonblocking(socket)?, Instant::now());
        Ok(Self { socket, tls, unread, unsent: Vec::new(), last_moved, stall: Timer::at(last_moved + STALL_LIMIT) })
    }

    fn timed(&mut self, context: &mut Context<'_>, moved: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if moved.is_ready() {
            self.last_moved = Instant::now();
        }
        while moved.is_pending() && self.stall.poll(context).is_ready() {
            if self.last_moved.elapsed() >= STALL_LIMIT {
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
            self.stall.set_at(self.last_moved + STALL_LIMIT);
        }
        moved
    }

    fn poll_unsent(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.unsent.is_empty() {
            let written = Pin::new(&mut self.socket).poll_write(context, &self.unsent);
            let count = ready!(self.timed(context, written))?;
            self.unsent.drain(..count);
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncRead for Handover {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context<'_>, room: &mut [u8]) -> Poll<io::Result<usize>> {
        while self.unread.is_empty() {
            let read = Pin::new(&mut self.socket).poll_read(context, room);
            match (ready!(self.timed(context, read))?, &mut self.tls) {
                (count @ 1.., Some(tls)) => self.unread = tls.decrypt(&room[..count])?,
                (count, _) => return Poll::Ready(Ok(count)),
            }
        }
        Poll::Ready((&mut self.unread).reader().read(room))
    }
}

impl AsyncWrite for Handover {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let this = self.get_mut();
        ready!(this.poll_unsent(context))?;
        let Some(tls) = &mut this.tls else {
            let written = Pin::new(&mut this.socket).poll_write(context, bytes);
            return this.timed(context, written);
        };
        let count = bytes.len().min(MAX_SEALED_BYTES);
        this.unsent.extend_from_slice(&bytes[..count]);
        Poll::Ready(tls.encrypt(&mut this.unsent, false).map(|()| count))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_unsent(context)
    }

    fn poll_close(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        ready!(this.poll_unsent(context))?;
        this.tls.take().map_or(Ok(()), |mut tls| tls.encrypt(&mut this.unsent, true))?;
        this.poll_unsent(context)
    }
}
