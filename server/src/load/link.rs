//! The load tool's connections, to a gateway and to the admin API.

use std::io::{self, Cursor};
use std::ops::Range;
use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::{Buf, Bytes, BytesMut};
use futures_rustls::TlsConnector;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{Request, StatusCode, Uri};
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use smol::prelude::*;
use smol_hyper::rt::FuturesIo;
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use turms_proto::{Proto, TurmsNotification, framing};

use crate::transport::tls;
use crate::transport::websocket::unmask;

const MAX_FRAME_BYTES: usize = 16 << 20;

trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

pub(super) struct Dialer(Option<TlsConnector>);

impl Dialer {
    pub(super) fn new(trusted: Option<&Path>) -> Result<Self> {
        let Some(path) = trusted else { return Ok(Self(None)) };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(tls::read_certificates(path)?);
        let builder = ClientConfig::builder_with_provider(tls::provider().into());
        let config = builder.with_safe_default_protocol_versions()?.with_root_certificates(roots).with_no_client_auth();
        Ok(Self(Some(Arc::new(config).into())))
    }

    async fn dial(&self, url: &Uri) -> Result<Box<dyn Duplex>> {
        let (host, port) = url.host().zip(url.port_u16()).context("the URL needs a host and a port")?;
        let host = host.trim_matches(['[', ']']);
        let is_secure = match url.scheme_str() {
            Some("tcp" | "ws" | "http") => false,
            Some("tls" | "wss" | "https") => true,
            _ => bail!("the URL needs a scheme, such as tcp://"),
        };
        let stream = async_net::TcpStream::connect((host, port)).await?;
        stream.set_nodelay(true)?;
        // Or the kernel would queue minutes of sends for an overloaded server, and hide that it is not reading.
        socket2::SockRef::from(&stream).set_send_buffer_size(64 << 10)?;
        if !is_secure {
            return Ok(Box::new(stream));
        }
        let connector = self.0.as_ref().context("TLS needs --ca, the certificates to trust")?;
        Ok(Box::new(connector.connect(ServerName::try_from(host.to_owned())?, stream).await?))
    }
}

pub(super) async fn create_users(
    dialer: &Dialer,
    url: &Uri,
    root_password: &str,
    ids: Range<i64>,
    password: &str,
) -> Result<()> {
    let stream = dialer.dial(url).await.with_context(|| format!("the admin API at {url}"))?;
    let (mut http, connection) = hyper::client::conn::http1::handshake(FuturesIo::new(stream)).await?;
    let authorization = format!("Basic {}", BASE64_STANDARD.encode(format!("turms:{root_password}")));
    let create = async {
        let mut id = ids.start;
        while id < ids.end {
            let body = serde_json::json!({"id": id, "password": password}).to_string();
            let request = Request::post("/users").header("host", url.authority().map_or("", |it| it.as_str()));
            let request = request.header("authorization", &authorization).header("content-type", "application/json");
            http.ready().await?;
            let (head, body) = http.send_request(request.body(Full::<Bytes>::from(body))?).await?.into_parts();
            let body = Limited::new(body, 1 << 16).collect().await.map_err(anyhow::Error::from_boxed)?.to_bytes();
            match head.status {
                StatusCode::OK | StatusCode::CONFLICT => id += 1,
                StatusCode::TOO_MANY_REQUESTS => _ = smol::Timer::after(Duration::from_millis(100)).await,
                status => bail!("cannot create user {id}: {status}: {}", body.escape_ascii()),
            }
        }
        Ok(())
    };
    // Its end shows as the failure of the next request.
    create.or(async { (connection.await, std::future::pending().await).1 }).await
}

pub(super) struct Link {
    stream: Box<dyn Duplex>,
    is_websocket: bool,
    input: BytesMut,
    output: Vec<u8>,
}

impl Link {
    pub(super) async fn open(dialer: &Dialer, url: &Uri) -> Result<Self> {
        let (mut stream, is_websocket) = (dialer.dial(url).await?, matches!(url.scheme_str(), Some("ws" | "wss")));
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
