//! One connection as payloads in and out, over TCP's framing or WebSocket's.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes, BytesMut};
use http::Uri;
use smol::future::poll_fn;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{HandshakeError, Message, WebSocket};
use turms_proto::{CloseStatus, framing};

use crate::endpoint::{Endpoint, Stream};
use crate::error::breach;
use crate::{Error, Result};

const READ_BYTES: usize = 32 << 10;
/// With this much that the socket has not taken, requests wait where they can still be cancelled.
const FULL_OUTPUT_BYTES: usize = 64 << 10;

pub struct Link {
    stream: Box<dyn Stream>,
    framing: Framing,
    max_frame_bytes: usize,
}

enum Framing {
    Tcp(Buffers),
    WebSocket(Box<WebSocket<Buffers>>),
}

/// Each is freed when it is empty, so that an idle client holds neither.
#[derive(Default)]
struct Buffers {
    input: BytesMut,
    output: Vec<u8>,
}

impl io::Read for Buffers {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if self.input.is_empty() {
            return Err(ErrorKind::WouldBlock.into());
        }
        (&mut self.input).reader().read(room)
    }
}

impl io::Write for Buffers {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Buffers {
    fn poll_read(&mut self, stream: &mut dyn Stream, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut room = [0; READ_BYTES];
        match ready!(Pin::new(stream).poll_read(context, &mut room))? {
            0 => return Poll::Ready(Err(io::Error::new(ErrorKind::UnexpectedEof, "the server hung up"))),
            length => self.input.extend_from_slice(&room[..length]),
        }
        Poll::Ready(Ok(()))
    }

    fn poll_write(&mut self, stream: &mut dyn Stream, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.output.is_empty() {
            match ready!(Pin::new(&mut *stream).poll_write(context, &self.output))? {
                0 => return Poll::Ready(Err(ErrorKind::WriteZero.into())),
                length => drop(self.output.drain(..length)),
            }
        }
        self.output = Vec::new();
        Pin::new(stream).poll_flush(context)
    }
}

impl Link {
    pub(crate) async fn open(endpoint: &Endpoint, max_frame_bytes: usize) -> io::Result<Self> {
        Self::over(endpoint.open().await?, endpoint.websocket.as_ref(), max_frame_bytes).await
    }

    pub async fn over(
        mut stream: Box<dyn Stream>,
        websocket: Option<&Uri>,
        max_frame_bytes: usize,
    ) -> io::Result<Self> {
        let Some(url) = websocket else {
            return Ok(Self { stream, framing: Framing::Tcp(Buffers::default()), max_frame_bytes });
        };
        let config = WebSocketConfig::default().read_buffer_size(2048).write_buffer_size(0);
        let config = config.max_message_size(Some(max_frame_bytes)).max_frame_size(Some(max_frame_bytes));
        let mut step = tungstenite::client::client_with_config(url, Buffers::default(), Some(config));
        loop {
            let mut handshake = match step {
                Ok((socket, _)) => {
                    return Ok(Self { stream, framing: Framing::WebSocket(socket.into()), max_frame_bytes });
                }
                Err(HandshakeError::Failure(error)) => return Err(io::Error::other(error)),
                Err(HandshakeError::Interrupted(handshake)) => handshake,
            };
            let buffers = handshake.get_mut().get_mut();
            poll_fn(|context| buffers.poll_write(&mut *stream, context)).await?;
            poll_fn(|context| buffers.poll_read(&mut *stream, context)).await?;
            step = handshake.handshake();
        }
    }

    fn parts(&mut self) -> (&mut Buffers, &mut dyn Stream) {
        match &mut self.framing {
            Framing::Tcp(buffers) => (buffers, &mut *self.stream),
            Framing::WebSocket(socket) => (socket.get_mut(), &mut *self.stream),
        }
    }

    /// Reads once. The payloads that came before an error are added too.
    pub fn poll_receive(&mut self, context: &mut Context<'_>, payloads: &mut Vec<Bytes>) -> Poll<Result> {
        let (buffers, stream) = self.parts();
        ready!(buffers.poll_read(stream, context)).map_err(|error| Error::ConnectionLost(error.into()))?;
        while let Some(payload) = self.next_payload()? {
            payloads.push(payload);
        }
        let (Buffers { input, .. }, _) = self.parts();
        if input.is_empty() {
            *input = BytesMut::new();
        }
        Poll::Ready(Ok(()))
    }

    fn next_payload(&mut self) -> Result<Option<Bytes>> {
        let socket = match &mut self.framing {
            Framing::Tcp(buffers) => {
                return framing::take_frame(&mut buffers.input, self.max_frame_bytes).map_err(breach);
            }
            Framing::WebSocket(socket) => socket,
        };
        loop {
            return match socket.read() {
                Ok(Message::Binary(payload)) => Ok(Some(payload)),
                Ok(Message::Close(Some(close))) if close.code == CloseCode::Size => {
                    Err(Error::SessionClosed { status: CloseStatus::ILLEGAL_REQUEST, reason: None })
                }
                Ok(Message::Close(_)) => Err(Error::ConnectionLost(io::Error::other("the server hung up").into())),
                Ok(Message::Text(_)) => Err(breach("a WebSocket message is text")),
                Ok(_) => continue,
                Err(tungstenite::Error::Io(_)) => Ok(None),
                Err(error) => Err(breach(error)),
            };
        }
    }

    pub fn has_room(&mut self) -> bool {
        self.parts().0.output.len() < FULL_OUTPUT_BYTES
    }

    pub fn send(&mut self, payload: &Bytes) {
        match &mut self.framing {
            Framing::Tcp(buffers) => framing::put_frame(&mut buffers.output, payload),
            // It fails only after a close, which reading has reported.
            Framing::WebSocket(socket) => drop(socket.write(Message::Binary(payload.clone()))),
        }
    }

    /// A failure is left for reading to report, after the messages and the close status that came before it.
    pub fn flush(&mut self, context: &mut Context<'_>) {
        let (buffers, stream) = self.parts();
        if let Poll::Ready(Err(_)) = buffers.poll_write(stream, context) {
            buffers.output = Vec::new();
        }
    }
}
