//! Where the server is, and opening a stream to it.

use std::io;
use std::sync::{Arc, OnceLock};

use async_net::TcpStream;
use futures_rustls::TlsConnector;
use futures_rustls::pki_types::pem::PemObject;
use futures_rustls::pki_types::{CertificateDer, ServerName};
use futures_rustls::rustls::crypto::ring;
use futures_rustls::rustls::{ClientConfig, RootCertStore};
use http::Uri;
use smol::io::{AsyncRead, AsyncWrite};

use crate::error::breach;
use crate::{Error, Result};

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub(crate) struct Endpoint {
    host: String,
    port: u16,
    tls: Option<(TlsConnector, ServerName<'static>)>,
    pub websocket: Option<Uri>,
}

impl Endpoint {
    pub fn new(url: &str, trusted_roots: Option<&str>) -> Result<Self> {
        let invalid = || Error::InvalidArgument("the URL is not like tcp://, tls://, ws:// or wss://host:port");
        let url: Uri = url.trim().parse().map_err(|_| invalid())?;
        let scheme = url.scheme_str().unwrap_or_default().to_ascii_lowercase();
        let (is_secure, is_websocket, default_port) = match scheme.as_str() {
            "tcp" => (false, false, 11510),
            "tls" => (true, false, 11510),
            "ws" => (false, true, 80),
            "wss" => (true, true, 443),
            _ => return Err(invalid()),
        };
        let connector = is_secure.then(|| connector(trusted_roots)).transpose()?;
        let (endpoint, authority) = Self::at(&url, default_port, connector).zip(url.authority()).ok_or_else(invalid)?;
        let path = url.path_and_query().map_or("/", |path| path.as_str());
        let websocket = is_websocket.then(|| format!("{scheme}://{authority}{path}").parse().map_err(|_| invalid()));
        Ok(Self { websocket: websocket.transpose()?, ..endpoint })
    }

    /// For a URL that the server has given.
    pub fn of_file(url: &Uri, trusted_roots: Option<&str>) -> Result<Self> {
        let endpoint = match url.scheme_str() {
            Some("http") => Self::at(url, 80, None),
            Some("https") => Self::at(url, 443, Some(connector(trusted_roots)?)),
            _ => None,
        };
        endpoint.ok_or_else(|| breach("a file's URL is not like http:// or https://host:port/path"))
    }

    fn at(url: &Uri, default_port: u16, connector: Option<TlsConnector>) -> Option<Self> {
        let host = url.host().filter(|it| !it.is_empty())?;
        let port = if url.authority()? == host { default_port } else { url.port_u16()? };
        let host = host.trim_matches(['[', ']']).to_owned();
        let tls = connector.map(|connector| host.clone().try_into().map(|name| (connector, name)));
        Some(Self { tls: tls.transpose().ok()?, host, port, websocket: None })
    }

    pub async fn open(&self) -> io::Result<Box<dyn Stream>> {
        let socket = match self.host.parse::<std::net::IpAddr>() {
            Ok(address) => TcpStream::connect((address, self.port)).await?,
            Err(_) => TcpStream::connect((self.host.as_str(), self.port)).await?,
        };
        socket.set_nodelay(true)?;
        Ok(match &self.tls {
            Some((connector, name)) => Box::new(connector.connect(name.clone(), socket).await?),
            None => Box::new(socket),
        })
    }
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but is far smaller than aws-lc")]
fn connector(trusted_roots: Option<&str>) -> Result<TlsConnector> {
    static DEFAULT: OnceLock<TlsConnector> = OnceLock::new();
    let trusting = |roots| {
        // Named, because an app's other crates may bring a second provider.
        let config = ClientConfig::builder_with_provider(ring::default_provider().into());
        let config = config.with_safe_default_protocol_versions().expect("ring has both versions");
        Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
    };
    let Some(pem) = trusted_roots else {
        let mozilla = || trusting(RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.into() });
        return Ok(DEFAULT.get_or_init(mozilla).clone());
    };
    let mut roots = RootCertStore::empty();
    let mut certificates = CertificateDer::pem_slice_iter(pem.trim_start_matches('\u{feff}').as_bytes());
    if !certificates.all(|it| it.is_ok_and(|it| roots.add(it).is_ok())) || roots.is_empty() {
        return Err(Error::InvalidArgument("the trusted roots are not certificates in PEM"));
    }
    Ok(trusting(roots))
}

#[test]
fn a_url_gives_its_host_and_port_or_is_refused() {
    let parse = |url| Endpoint::new(url, None).ok().map(|it| (it.host, it.port, it.tls.is_some()));
    assert_eq!(parse(" TCP://localhost\n"), Some(("localhost".into(), 11510, false)));
    assert_eq!(parse("wss://[::1]/chat"), Some(("::1".into(), 443, true)));
    assert_eq!(parse("tls://127.0.0.1:7"), Some(("127.0.0.1".into(), 7, true)));
    for url in ["", "localhost:1", "http://localhost", "tcp://", "tcp://:1", "tcp://localhost:65536", "ws://a b"] {
        assert_eq!(parse(url), None, "{url}");
    }
}
