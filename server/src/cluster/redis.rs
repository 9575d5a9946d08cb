//! Frames between nodes, over one sharded channel for each lease.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use fred::prelude::{Builder, Client, ClientLike, Config, EventInterface, PubsubInterface};
use fred::types::Message;
use futures_util::future::try_join_all;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio::task::AbortHandle;

use super::news::VERSION;
use crate::outbound::Outbound;
use crate::runtime::{Backend, within};

const PATIENCE: Duration = Duration::from_secs(2);
/// Past this the oldest are dropped, and their senders repeat them.
const MAX_UNREAD_FRAMES: usize = 256;

pub struct Redis {
    config: Config,
    backend: Arc<Backend>,
}

/// It does not reconnect. After any failure a new one finds the present server, master or slot.
pub struct Wire {
    publisher: Client,
    _subscriber: Client,
    backend: Arc<Backend>,
    _connections: Vec<Connection>,
}

struct Connection(AbortHandle);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub struct Inbox(Receiver<Message>);

/// Nodes that would misread each other never meet, and so the later one does not start.
fn channel(token: i64) -> String {
    format!("turms:{VERSION}:{token:016x}")
}

impl Redis {
    pub fn new(uri: &str, outbound: &Outbound) -> Result<Self> {
        let (scheme, rest) = uri.trim().split_once("://").context("it must start with redis://")?;
        let (name, kind) = scheme.split_at(scheme.find('-').unwrap_or(scheme.len()));
        let is_known = ["redis", "rediss"].contains(&name) && ["", "-sentinel", "-cluster"].contains(&kind);
        anyhow::ensure!(is_known, "its scheme must be redis or rediss, alone or with -sentinel or -cluster");
        // Without the s, or fred would look for the system's certificates itself.
        let mut config = Config::from_url(&format!("redis{kind}://{rest}"))?;
        if name == "rediss" {
            config.tls = Some(rustls::ClientConfig::clone(&*outbound.tls()?).into());
        }
        Ok(Self { config, backend: outbound.backend()? })
    }

    pub async fn connect(&self, token: i64) -> Result<(Wire, Inbox)> {
        let mut builder = Builder::from_config(self.config.clone());
        builder.with_connection_config(|it| {
            (it.connection_timeout, it.internal_command_timeout, it.tcp.nodelay) = (PATIENCE, PATIENCE, Some(true));
        });
        builder.with_performance_config(|it| it.broadcast_channel_capacity = MAX_UNREAD_FRAMES);
        let connect = async move {
            let (clients, mut connections) = ([builder.build()?, builder.build()?], Vec::new());
            for client in &clients {
                connections.push(Connection(client.connect().abort_handle()));
                client.wait_for_connect().await?;
            }
            let inbox = Inbox(clients[1].message_rx());
            clients[1].ssubscribe(channel(token)).await?;
            Ok((clients, connections, inbox))
        };
        let ([publisher, _subscriber], _connections, inbox) = run(&self.backend, 2 * PATIENCE, connect).await?;
        Ok((Wire { publisher, _subscriber, backend: self.backend.clone(), _connections }, inbox))
    }
}

async fn run<T: Send + 'static>(
    backend: &Backend,
    patience: Duration,
    work: impl Future<Output = Result<T, fred::error::Error>> + Send + 'static,
) -> Result<T> {
    let timed = backend.run(async move { tokio::time::timeout(patience, work).await }).await;
    Ok(timed.context("the client has failed")?.map_err(|_| anyhow!("no answer in time"))??)
}

impl Wire {
    /// In order.
    pub async fn publish(&self, frames: Vec<(i64, Vec<u8>)>) -> Result<()> {
        let client = self.publisher.clone();
        let publish = async move {
            try_join_all(
                frames.into_iter().map(|(to, frame)| client.spublish::<(), _, _>(channel(to), Bytes::from(frame))),
            )
            .await
        };
        run(&self.backend, PATIENCE, publish).await.map(drop)
    }
}

impl Inbox {
    /// Silence is a failure, since a node hears its own heartbeats.
    pub async fn next(&mut self) -> Result<Bytes> {
        let next = async {
            loop {
                match self.0.recv().await {
                    Ok(message) => return Ok(message.value.into_bytes().unwrap_or_default()),
                    Err(RecvError::Lagged(_)) => {}
                    Err(closed) => return Err(closed.into()),
                }
            }
        };
        within(PATIENCE, next).await.context("it is silent")?
    }
}
