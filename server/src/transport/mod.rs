//! Bytes to payloads and back, for TCP, WebSocket and HTTP. These are state machines without I/O.

mod handshake;
pub mod http;
pub mod jws;
pub mod proxy;
pub mod tls;
pub mod websocket;

use std::net::IpAddr;

use bytes::{Bytes, BytesMut};
use turms_proto::framing;

pub use self::handshake::refusal;
use self::http::{Http, HttpEvent};
use self::websocket::WebSocket;

pub enum Transport {
    Tcp,
    /// A WebSocket before its upgrade.
    Handshake,
    WebSocket(WebSocket),
    Http(Http),
}

#[derive(Debug, PartialEq)]
pub enum Event {
    /// A request, or a heartbeat if it is empty.
    Payload(Bytes),
    /// Bytes that the transport itself answers with.
    Reply(Vec<u8>),
    /// The request to open a WebSocket is in order, and `accept` says so.
    Upgrade {
        accept: Vec<u8>,
        /// Whom proxies say that it came through, the client first. `None` is an entry that is no address.
        hops: Vec<Option<IpAddr>>,
    },
    Http(HttpEvent),
    /// The request is for a file. These are all the bytes so far.
    File(BytesMut),
    /// As `Close`, after the peer has broken a rule of the framing.
    Breach(Vec<u8>),
    /// The connection is over. These bytes are the last to send.
    Close(Vec<u8>),
    /// The stream cannot be followed, and the transport has no way of its own to say so.
    Corrupt(framing::FrameError),
}

impl Transport {
    /// Takes the next event off `input`. `None` asks for more bytes. `limit` bounds a payload.
    #[inline]
    pub fn next(&mut self, input: &mut BytesMut, limit: usize) -> Option<Event> {
        match self {
            Self::Tcp => {
                framing::take_frame(input, limit).transpose().map(|it| it.map_or_else(Event::Corrupt, Event::Payload))
            }
            Self::WebSocket(socket) => socket.next(input, limit),
            Self::Http(http) => http.next(input, limit),
            Self::Handshake => {
                let event = handshake::answer(input)?;
                if matches!(event, Event::Upgrade { .. }) {
                    *self = Self::WebSocket(WebSocket::default());
                }
                Some(event)
            }
        }
    }

    #[inline]
    pub fn frame(&self, payload: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Tcp => framing::put_frame(out, payload),
            Self::WebSocket(_) => websocket::put_binary(payload, out),
            // The peer would take it for part of the HTTP response.
            Self::Handshake | Self::Http(_) => {}
        }
    }

    pub fn carries_payloads(&self) -> bool {
        matches!(self, Self::Tcp | Self::WebSocket(_))
    }

    /// What to send last when hanging up in good order.
    pub fn goodbye(&self) -> Vec<u8> {
        match self {
            Self::WebSocket(_) => websocket::normal_close(),
            _ => Vec::new(),
        }
    }
}
