//! Calling the operator's other services.

mod http;

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use anyhow::{Context, Result, ensure};
use async_net::TcpStream;
use futures_rustls::TlsConnector;
use hyper::Uri;
use parking_lot::Mutex;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use smol::io::{AsyncRead, AsyncWrite};

pub use self::http::{HttpClient, header_map};
#[cfg(feature = "tokio")]
use crate::runtime::Backend;
use crate::runtime::{Compute, within};
use crate::transport::tls;

/// For an address of a host that has another.
const ADDRESS_PATIENCE: Duration = Duration::from_secs(1);

pub trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

/// What the callers share. Each part is made when it is first asked for, so a server that calls nobody pays nothing.
pub struct Outbound {
    pub compute: Compute,
    /// `None` trusts what the system does.
    trusted: Option<PathBuf>,
    tls: Mutex<Option<Arc<ClientConfig>>>,
    #[cfg(feature = "tokio")]
    backend: Mutex<Option<Arc<Backend>>>,
}

/// A host and port to connect to.
pub struct Destination {
    compute: Compute,
    host: String,
    port: u16,
    tls: Option<TlsConnector>,
}

fn once<T>(place: &Mutex<Option<Arc<T>>>, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
    let mut place = place.lock();
    let made = place.take().map_or_else(|| make().map(Arc::new), Ok)?;
    Ok(place.insert(made).clone())
}

impl Outbound {
    pub fn new(compute: Compute, trusted: Option<PathBuf>) -> Self {
        Self {
            compute,
            trusted,
            tls: Mutex::default(),
            #[cfg(feature = "tokio")]
            backend: Mutex::default(),
        }
    }

    pub fn tls(&self) -> Result<Arc<ClientConfig>> {
        once(&self.tls, || {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(match &self.trusted {
                Some(path) => tls::read_certificates(path)?,
                None => rustls_native_certs::load_native_certs().certs,
            });
            ensure!(!roots.is_empty(), "there is no certificate to trust");
            let builder = ClientConfig::builder_with_provider(tls::provider().into());
            Ok(builder.with_safe_default_protocol_versions()?.with_root_certificates(roots).with_no_client_auth())
        })
    }

    #[cfg(feature = "tokio")]
    pub fn backend(&self) -> Result<Arc<Backend>> {
        once(&self.backend, || Ok(Backend::start()?))
    }

    pub fn destination(&self, url: &Uri) -> Result<Destination> {
        let (is_secure, usual_port) = match url.scheme_str().context("the URL needs a scheme, such as tcp://")? {
            "tcp" => (false, 11510),
            "tls" => (true, 11510),
            "ws" | "http" => (false, 80),
            "wss" | "https" => (true, 443),
            other => anyhow::bail!("{other}:// is not spoken"),
        };
        let (host, tls) = (url.host().context("the URL needs a host")?, is_secure.then(|| self.tls()).transpose()?);
        let (host, port) = (host.trim_matches(['[', ']']).into(), url.port_u16().unwrap_or(usual_port));
        Ok(Destination { compute: self.compute.clone(), host, port, tls: tls.map(Into::into) })
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

impl Destination {
    /// Another, with the same TLS.
    pub fn at(&self, host: &str, port: u16) -> Self {
        Self { compute: self.compute.clone(), host: host.into(), port, tls: self.tls.clone() }
    }

    /// `tune` sees the socket before any byte is sent.
    pub async fn connect(&self, tune: fn(socket2::SockRef<'_>) -> io::Result<()>) -> Result<Box<dyn Duplex>> {
        let (host, port) = (self.host.clone(), self.port);
        let addresses: Vec<_> = match host.parse::<IpAddr>() {
            Ok(address) => vec![SocketAddr::new(address, port)],
            // async-net would look it up on a pool of threads that grows.
            Err(_) => self.compute.run_slow(move || (host, port).to_socket_addrs()).await??.collect(),
        };
        let mut stream = Err(io::ErrorKind::NotFound.into());
        for (address, left) in addresses.iter().zip((0..addresses.len()).rev()) {
            let connected =
                within(if left > 0 { ADDRESS_PATIENCE } else { Duration::MAX }, TcpStream::connect(address));
            stream = connected.await.unwrap_or(Err(io::ErrorKind::TimedOut.into()));
            if stream.is_ok() {
                break;
            }
        }
        let stream = stream?;
        stream.set_nodelay(true).and_then(|()| tune((&stream).into()))?;
        Ok(match &self.tls {
            Some(tls) => Box::new(tls.connect(ServerName::try_from(self.host.clone())?, stream).await?),
            None => Box::new(stream),
        })
    }
}
