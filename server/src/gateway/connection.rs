//! What the gateway keeps for each connection. Every byte here is paid once per idle client.

use std::io;
use std::net::IpAddr;

use bytes::BytesMut;
use smol::Task;
use turms_proto::DeviceType;

use super::collect::Collecting;
use crate::config::{Gateway, Listener};
use crate::model::{Millis, UserId};
use crate::runtime::{Framing, Timer};
use crate::service::Bucket;
use crate::transport::Transport;
use crate::transport::tls::Tls;

pub(super) struct Connection {
    pub transport: Transport,
    pub phase: Phase,
    /// The end of the phase.
    pub timer: Timer,
    /// The peer's, until a trusted proxy names the client.
    pub address: IpAddr,
    /// Whether a PROXY header may still come.
    pub is_at_start: bool,
    pub tls: Option<Box<Tls>>,
    pub tokens: Bucket,
    pub session_id: i32,
    pub login_date: Millis,
    /// Of the last request and the last heartbeat, in hundredths of a second since the login.
    pub last_heard: [u32; 2],
    /// The handler that has to wait. Later requests wait behind it, which keeps their order.
    pub handler: Option<Task<()>>,
    /// Bytes read but not yet handled, copied out so that they do not keep a pooled chunk.
    pub unread: Option<Box<BytesMut>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Anonymous,
    Open {
        user: UserId,
        device: DeviceType,
    },
    /// It posts events, and has no session.
    Collecting(Collecting),
    /// The client has its close status and should hang up. Its requests are ignored.
    Closing,
    /// All is said. Input is still read and dropped, since closing on unread input would reset the connection and
    /// could cost the client our last bytes.
    HungUp,
}

impl Connection {
    pub(super) fn new(transport: Transport, address: IpAddr, tls: Option<Box<Tls>>, tokens: Bucket) -> Self {
        let (timer, session_id, login_date, last_heard, handler, unread) = Default::default();
        Self {
            phase: if let Transport::Http(_) = transport {
                Phase::Collecting(Collecting::default())
            } else {
                Phase::Anonymous
            },
            transport,
            timer,
            address,
            is_at_start: true,
            tls,
            tokens,
            session_id,
            login_date,
            last_heard,
            handler,
            unread,
        }
    }

    pub(super) fn user(&self) -> Option<UserId> {
        if let Phase::Open { user, .. } = self.phase { Some(user) } else { None }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.phase, Phase::Open { .. })
    }

    pub(super) fn forget_input(&mut self) {
        self.unread = None;
        if let Transport::Http(http) = &mut self.transport {
            *http = Default::default();
        }
    }

    pub(super) fn listener<'a>(&self, settings: &'a Gateway) -> &'a Listener {
        if matches!(self.transport, Transport::Tcp) { &settings.tcp } else { &settings.websocket }
    }
}

impl Framing for Connection {
    #[inline]
    fn frame(&self, payload: &[u8], out: &mut Vec<u8>) {
        self.transport.frame(payload, out);
    }

    #[inline]
    fn seal(&mut self, bytes: &mut Vec<u8>, is_last: bool) -> io::Result<()> {
        self.tls.as_mut().map_or(Ok(()), |tls| tls.encrypt(bytes, is_last))
    }
}
