//! What a connection is made of.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, Shutdown, TcpStream};

use polling::{Event, PollMode, Poller};

pub enum Stream {
    Tcp(TcpStream),
    /// Counts writes and keeps the last. A test can have far more of these than of descriptors.
    #[cfg(test)]
    Memory(std::sync::Arc<parking_lot::Mutex<(usize, Vec<u8>)>>),
}

impl Stream {
    fn with_socket<T: Default>(&self, act: impl FnOnce(&TcpStream) -> io::Result<T>) -> io::Result<T> {
        match self {
            Self::Tcp(socket) => act(socket),
            #[cfg(test)]
            Self::Memory(_) => Ok(T::default()),
        }
    }

    pub(super) fn into_socket(self) -> Option<TcpStream> {
        match self {
            Self::Tcp(socket) => Some(socket),
            #[cfg(test)]
            Self::Memory(_) => None,
        }
    }

    pub(super) fn local_address(&self) -> Option<IpAddr> {
        self.with_socket(|socket| Ok(Some(socket.local_addr()?.ip().to_canonical()))).ok()?
    }

    #[expect(unsafe_code)]
    pub(super) fn watch(&self, poller: &Poller, interest: Event) -> io::Result<()> {
        // SAFETY: this is `epoll_ctl`. The socket must leave the poller before it closes, which the reactor sees to.
        self.with_socket(|socket| unsafe { poller.add_with_mode(socket, interest, PollMode::Level) })
    }

    pub(super) fn rewatch(&self, poller: &Poller, interest: Event) -> io::Result<()> {
        self.with_socket(|socket| poller.modify_with_mode(socket, interest, PollMode::Level))
    }

    pub(super) fn unwatch(&self, poller: &Poller) {
        // It fails only for a socket that is not watched.
        let _ = self.with_socket(|socket| poller.delete(socket));
    }

    pub(super) fn read(&self, room: &mut [u8]) -> io::Result<usize> {
        self.with_socket(|mut socket| socket.read(room))
    }

    /// Writes what the kernel takes now, which may be nothing.
    pub(super) fn write_some(&self, bytes: &[u8]) -> io::Result<usize> {
        #[cfg(test)]
        if let Self::Memory(sink) = self {
            let (writes, last) = &mut *sink.lock();
            *writes += 1;
            bytes.clone_into(last);
            return Ok(bytes.len());
        }
        self.with_socket(|mut socket| match socket.write(bytes) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
            written => written,
        })
    }

    pub(super) fn end_writing(&self) -> io::Result<()> {
        self.with_socket(|socket| socket.shutdown(Shutdown::Write))
    }
}
