//! Requests to one broker. Each has a connection to itself, which is kept only if it ends well.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytes::{BufMut, Bytes, BytesMut};
use kafka_protocol::messages::{RequestHeader, ResponseHeader, SaslAuthenticateRequest, SaslHandshakeRequest};
use kafka_protocol::protocol::{Decodable, Encodable, HeaderVersion, Request, StrBytes};
use parking_lot::Mutex;
use rsasl::prelude::{Mechname, SASLClient, SASLConfig};
use smol::io::{AsyncReadExt, AsyncWriteExt};

use super::check;
use crate::config::{KafkaSink, Sasl};
use crate::outbound::{Destination, Duplex};

const MAX_ANSWER_BYTES: usize = 16 << 20;

pub(super) struct Broker {
    destination: Destination,
    settings: Arc<KafkaSink>,
    idle: Mutex<Vec<Connection>>,
}

struct Connection {
    stream: Box<dyn Duplex>,
    last_id: i32,
}

impl Broker {
    pub(super) fn new(destination: Destination, settings: Arc<KafkaSink>) -> Self {
        Self { destination, settings, idle: Mutex::default() }
    }

    /// Another one of the same cluster.
    pub(super) fn at(&self, host: &str, port: u16) -> Self {
        Self::new(self.destination.at(host, port), self.settings.clone())
    }

    pub(super) async fn call<R: Request>(&self, request: &R, version: i16) -> Result<R::Response> {
        let call = async {
            let kept = self.idle.lock().pop();
            let mut connection = if let Some(kept) = kept { kept } else { self.connect().await? };
            let answer = connection.call(request, version).await?;
            self.idle.lock().push(connection);
            anyhow::Ok(answer)
        };
        call.await.inspect_err(|_| self.idle.lock().clear()).with_context(|| self.destination.to_string())
    }

    async fn connect(&self) -> Result<Connection> {
        let mut connection = Connection { stream: self.destination.connect(|_| Ok(())).await?, last_id: 0 };
        let mechanism = match self.settings.mechanism {
            Sasl::None => return Ok(connection),
            Sasl::Plain => "PLAIN",
            Sasl::ScramSha256 => "SCRAM-SHA-256",
            Sasl::ScramSha512 => "SCRAM-SHA-512",
        };
        check(connection.call(&SaslHandshakeRequest::default().with_mechanism(mechanism.into()), 1).await?.error_code)?;
        let config =
            SASLConfig::with_credentials(None, self.settings.username.clone(), self.settings.password.0.clone())?;
        let mut session = SASLClient::new(config).start_suggested(&[Mechname::parse(mechanism.as_bytes())?])?;
        let mut heard = None::<Bytes>;
        loop {
            let mut said = Vec::new();
            let state = session.step(heard.as_deref(), &mut said)?;
            if state.has_sent_message() {
                let answer =
                    connection.call(&SaslAuthenticateRequest::default().with_auth_bytes(said.into()), 0).await?;
                heard = check(answer.error_code).map(|()| Some(answer.auth_bytes))?;
            }
            if state.is_finished() {
                return Ok(connection);
            }
        }
    }
}

impl Connection {
    async fn call<R: Request>(&mut self, request: &R, version: i16) -> Result<R::Response> {
        self.last_id = self.last_id.wrapping_add(1);
        let header = RequestHeader::default().with_request_api_key(R::KEY).with_request_api_version(version);
        let header = header.with_correlation_id(self.last_id).with_client_id(Some(StrBytes::from("turms")));
        let length = header.compute_size(R::header_version(version))? + request.compute_size(version)?;
        let mut frame = BytesMut::with_capacity(4 + length);
        frame.put_i32(length.try_into()?);
        header.encode(&mut frame, R::header_version(version)).and_then(|()| request.encode(&mut frame, version))?;
        self.stream.write_all(&frame).await?;
        self.stream.flush().await?;
        drop(frame);

        let mut length = [0; 4];
        self.stream.read_exact(&mut length).await.context("it has hung up; it may need TLS or SASL")?;
        let length = u32::from_be_bytes(length) as usize;
        ensure!(length <= MAX_ANSWER_BYTES, "its answer is not Kafka's; it may need TLS");
        let mut answer = vec![0; length];
        self.stream.read_exact(&mut answer).await?;
        let mut answer = Bytes::from(answer);
        let header = ResponseHeader::decode(&mut answer, R::Response::header_version(version))?;
        ensure!(header.correlation_id == self.last_id, "its answer is to another request");
        R::Response::decode(&mut answer, version)
    }
}
