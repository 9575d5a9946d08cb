//! The load tool's connections, to a gateway and to the admin API.

use std::io::{self, Cursor};
use std::ops::Range;
use std::path::PathBuf;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::{Buf, Bytes, BytesMut};
use hyper::{Request, StatusCode, Uri};
use smol::Timer;
use smol::future::poll_fn;
use smol::prelude::*;
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use turms_proto::{Code, CreateSessionRequest, Proto, RequestKind, TurmsNotification, TurmsRequest, framing};

use crate::outbound::{Duplex, HttpClient, Outbound};
use crate::runtime::within;
use crate::runtime::{Compute, Threads};
use crate::transport::websocket::unmask;

const MAX_FRAME_BYTES: usize = 16 << 20;
/// For a login, or a call to the admin API.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct Dialer {
    outbound: Outbound,
    _lookups: Threads,
}

impl Dialer {
    pub(super) fn new(trusted: Option<PathBuf>) -> Result<Self> {
        let (compute, _lookups) = Compute::start(2, 1)?;
        Ok(Self { outbound: Outbound::new(compute, trusted), _lookups })
    }
}

pub(super) async fn create_users(
    dialer: &Dialer,
    url: &Uri,
    root_password: &str,
    ids: Range<i64>,
    password: &str,
) -> Result<()> {
    let (http, mut id) = (HttpClient::new(&dialer.outbound, url, PATIENCE)?, ids.start);
    let authorization = format!("Basic {}", BASE64_STANDARD.encode(format!("turms:{root_password}")));
    while id < ids.end {
        let request =
            Request::post("/users").header("authorization", &authorization).header("content-type", "application/json");
        let request = request.body(serde_json::json!({"id": id, "password": password}).to_string().into())?;
        let answer = http.call(request).await.with_context(|| format!("the admin API at {url}"))?;
        match answer.status() {
            StatusCode::OK | StatusCode::CONFLICT => id += 1,
            StatusCode::TOO_MANY_REQUESTS => _ = Timer::after(Duration::from_millis(100)).await,
            status => bail!("cannot create user {id}: {status}: {}", answer.body().escape_ascii()),
        }
    }
    Ok(())
}

pub(super) struct Link {
    stream: Box<dyn Duplex>,
    is_websocket: bool,
    input: BytesMut,
    output: Vec<u8>,
}

impl Link {
    pub(super) async fn log_in(dialer: &Dialer, server: &Uri, user_id: i64, password: &str) -> Result<Self> {
        let login = async {
            let mut link = Self::open(dialer, server).await?;
            let login =
                CreateSessionRequest { version: 1, user_id, password: Some(password.into()), ..Default::default() };
            link.send(&TurmsRequest::new(1, RequestKind::CreateSession(login)).to_bytes());
            loop {
                match poll_fn(|context| link.poll_next(context)).await?.code.map(Code) {
                    Some(Code::OK) => return Ok(link),
                    Some(Code::LOGGING_IN_USER_NOT_ACTIVE) => {
                        bail!("it is unknown or blocked; --admin-password creates users")
                    }
                    Some(code) => bail!("the login was refused with {code:?}"),
                    None => {}
                }
            }
        };
        within(PATIENCE, login).await.context("no answer to the login")?
    }

    async fn open(dialer: &Dialer, url: &Uri) -> Result<Self> {
        // Or the kernel would queue minutes of sends for an overloaded server, and hide that it is not reading.
        let mut stream =
            dialer.outbound.destination(url)?.connect(|socket| socket.set_send_buffer_size(64 << 10)).await?;
        let is_websocket = matches!(url.scheme_str(), Some("ws" | "wss"));
        if is_websocket {
            let (request, _) = tungstenite::handshake::client::generate_request(
                tungstenite::client::IntoClientRequest::into_client_request(url.to_string())?,
            )?;
            stream.write_all(&request).await?;
            stream.flush().await?;
            // The server says nothing more until it is spoken to, so this reads no further than the head.
            let mut head = Vec::new();
            while !head.ends_with(b"\r\n\r\n") {
                let mut piece = [0; 1024];
                let count = stream.read(&mut piece).await?;
                ensure!(count > 0 && head.len() < 1 << 16, "the WebSocket handshake was cut short");
                head.extend_from_slice(&piece[..count]);
            }
            ensure!(head.starts_with(b"HTTP/1.1 101"), "the WebSocket handshake was refused");
        }
        Ok(Self { stream, is_websocket, input: BytesMut::new(), output: Vec::new() })
    }

    pub(super) fn unsent(&self) -> usize {
        self.output.len()
    }

    pub(super) fn send(&mut self, payload: &[u8]) {
        if self.is_websocket {
            self.send_masked(OpCode::Data(Data::Binary), payload);
        } else {
            framing::put_frame(&mut self.output, payload);
        }
    }

    fn send_masked(&mut self, opcode: OpCode, payload: &[u8]) {
        let mask = fastrand::u32(..).to_ne_bytes();
        let header = FrameHeader { opcode, mask: Some(mask), ..FrameHeader::default() };
        header.format(payload.len() as u64, &mut self.output).expect("a Vec takes every write");
        let start = self.output.len();
        self.output.extend_from_slice(payload);
        unmask(&mut self.output[start..], mask);
    }

    /// Writes what the socket takes now.
    pub(super) fn poll_write(&mut self, context: &mut Context<'_>) -> io::Result<()> {
        while !self.output.is_empty() {
            let Poll::Ready(count) = Pin::new(&mut self.stream).poll_write(context, &self.output)? else {
                return Ok(());
            };
            self.output.drain(..count);
        }
        let _ = Pin::new(&mut self.stream).poll_flush(context)?;
        Ok(())
    }

    pub(super) fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Result<TurmsNotification>> {
        loop {
            if let Some(payload) = self.take_payload()? {
                return Poll::Ready(Ok(TurmsNotification::decode(&payload)?));
            }
            self.poll_write(context)?;
            let mut piece = [0; 8 << 10];
            match ready!(Pin::new(&mut self.stream).poll_read(context, &mut piece))? {
                0 => return Poll::Ready(Err(anyhow::anyhow!("the server closed the connection"))),
                count => self.input.extend_from_slice(&piece[..count]),
            }
        }
    }

    fn take_payload(&mut self) -> Result<Option<Bytes>> {
        if !self.is_websocket {
            return Ok(framing::take_frame(&mut self.input, MAX_FRAME_BYTES)?);
        }
        loop {
            let mut cursor = Cursor::new(&self.input[..]);
            let Some((header, length)) = FrameHeader::parse(&mut cursor)? else { return Ok(None) };
            ensure!(header.is_final && length <= MAX_FRAME_BYTES as u64, "a frame is fragmented or too large");
            let (start, length) = (cursor.position() as usize, length as usize);
            if self.input.len() < start + length {
                return Ok(None);
            }
            self.input.advance(start);
            let payload = self.input.split_to(length).freeze();
            match header.opcode {
                OpCode::Data(Data::Binary) => return Ok(Some(payload)),
                OpCode::Control(Control::Ping) => self.send_masked(OpCode::Control(Control::Pong), &payload),
                OpCode::Control(Control::Close) => bail!("the server closed the WebSocket"),
                _ => {}
            }
        }
    }
}
