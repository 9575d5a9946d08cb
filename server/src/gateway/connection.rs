//! What the gateway keeps for each connection. Every byte here is paid once per idle client.

use std::net::IpAddr;

use bytes::BytesMut;
use smol::Task;
use turms_proto::DeviceType;

use crate::config::{Gateway, Listener};
use crate::model::UserId;
use crate::runtime::{Framing, Timer};
use crate::transport::Transport;

pub(super) struct Connection {
    pub transport: Transport,
    pub phase: Phase,
    /// The end of the phase.
    pub timer: Timer,
    pub address: IpAddr,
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
    /// The client has its close status and should hang up. Its requests are ignored.
    Closing,
    /// All is said. Input is still read and dropped, since closing on unread input would reset the connection and
    /// could cost the client our last bytes.
    HungUp,
}

impl Connection {
    pub(super) fn new(transport: Transport, address: IpAddr) -> Self {
        let timer = Timer::default();
        Self { transport, phase: Phase::Anonymous, timer, address, handler: None, unread: None }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.phase, Phase::Open { .. })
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
}
