//! TLS on rustls' unbuffered API, with which an idle connection keeps its keys and no buffer.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use bytes::{Buf, BytesMut};
use parking_lot::{Mutex, RwLock};
use rustls::ServerConfig;
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert, UnbufferedServerConnection};
use rustls::sign::CertifiedKey;
use rustls::unbuffered::{ConnectionState, EncodeError, EncodeTlsData, EncryptError, UnbufferedStatus};

/// Above the largest handshake message that rustls takes.
const MAX_UNPROCESSED_BYTES: usize = 80 << 10;

pub fn provider() -> CryptoProvider {
    aws_lc_rs::default_provider()
}

/// A certificate and its key, from files that may be replaced while the server runs.
#[derive(Debug)]
pub struct Identity {
    paths: [PathBuf; 2],
    /// What the files held at the last look, so that a bad pair is reported once.
    seen: Mutex<[String; 2]>,
    current: RwLock<Arc<CertifiedKey>>,
}

impl Identity {
    pub fn load(certificate: &Path, key: &Path) -> io::Result<Arc<Self>> {
        let paths = [certificate.to_owned(), key.to_owned()];
        let files = read(&paths)?;
        let current = RwLock::new(parse(&paths, &files)?);
        Ok(Arc::new(Self { paths, seen: Mutex::new(files), current }))
    }

    /// Returns whether there is a new pair. After an error the old one stays in use.
    pub fn reload(&self) -> io::Result<bool> {
        let files = read(&self.paths);
        let now_seen = files.as_ref().cloned().unwrap_or_default();
        if std::mem::replace(&mut *self.seen.lock(), now_seen.clone()) == now_seen {
            return Ok(false);
        }
        *self.current.write() = parse(&self.paths, &files?)?;
        Ok(true)
    }

    pub fn server_config(self: Arc<Self>) -> Arc<ServerConfig> {
        let builder = ServerConfig::builder_with_provider(provider().into());
        let builder = builder.with_safe_default_protocol_versions().expect("it has both versions");
        Arc::new(builder.with_no_client_auth().with_cert_resolver(self))
    }
}

impl ResolvesServerCert for Identity {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.current.read().clone())
    }
}

fn fault(path: &Path, why: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("{}: {why}", path.display()))
}

fn read_pem(path: &Path) -> io::Result<String> {
    fs::read_to_string(path).map(|text| text.replace('\u{feff}', "")).map_err(|error| fault(path, error))
}

fn read([certificate, key]: &[PathBuf; 2]) -> io::Result<[String; 2]> {
    Ok([read_pem(certificate)?, read_pem(key)?])
}

pub fn read_certificates(path: &Path) -> io::Result<Vec<CertificateDer<'static>>> {
    certificates(path, &read_pem(path)?)
}

fn certificates(path: &Path, pem: &str) -> io::Result<Vec<CertificateDer<'static>>> {
    let all = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>();
    all.ok().filter(|all| !all.is_empty()).ok_or_else(|| fault(path, "it holds no PEM certificate"))
}

fn parse(paths: &[PathBuf; 2], [chain, key]: &[String; 2]) -> io::Result<Arc<CertifiedKey>> {
    let (chain, key) = (certificates(&paths[0], chain)?, key.as_bytes());
    let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| fault(&paths[1], "it holds no unencrypted PEM key"))?;
    let pair = CertifiedKey::from_der(chain, key, &provider());
    pair.map(Arc::new).map_err(|error| fault(&paths[1], format_args!("it is not the certificate's key: {error}")))
}

pub struct Tls {
    connection: UnbufferedServerConnection,
    /// Part of a record or of a handshake message.
    incoming: BytesMut,
    /// Records of TLS itself, which go out before the next data.
    outgoing: Vec<u8>,
    has_failed: bool,
}

impl Tls {
    pub fn new(config: Arc<ServerConfig>) -> io::Result<Self> {
        let connection = UnbufferedServerConnection::new(config).map_err(io::Error::other)?;
        Ok(Self { connection, incoming: BytesMut::new(), outgoing: Vec::new(), has_failed: false })
    }

    pub fn wants_write(&self) -> bool {
        !self.outgoing.is_empty()
    }

    pub fn unprocessed_bytes(&self) -> usize {
        self.incoming.len()
    }

    /// Returns the data in the records that are now whole.
    pub fn decrypt(&mut self, bytes: &[u8]) -> io::Result<BytesMut> {
        self.incoming.extend_from_slice(bytes);
        let mut plain = BytesMut::new();
        let advanced = self.advance(&mut plain, None);
        if advanced.is_err() || self.incoming.len() > MAX_UNPROCESSED_BYTES {
            // The alert that says why comes out before any input is looked at again.
            while self.connection.wants_write()
                && let Ok(ConnectionState::EncodeTlsData(data)) =
                    self.connection.process_tls_records(&mut self.incoming).state
            {
                encode(data, &mut self.outgoing)?;
            }
            self.has_failed = true;
            return Err(advanced.err().unwrap_or(io::ErrorKind::InvalidData.into()));
        }
        if self.incoming.is_empty() {
            self.incoming = BytesMut::new();
        }
        Ok(plain)
    }

    /// Replaces data by its records. Before the handshake has ended, or after a failure, the data is dropped.
    pub fn encrypt(&mut self, bytes: &mut Vec<u8>, is_last: bool) -> io::Result<()> {
        if !self.has_failed {
            self.advance(&mut BytesMut::new(), Some((bytes, is_last)))?;
        }
        bytes.clear();
        bytes.extend_from_slice(&std::mem::take(&mut self.outgoing));
        Ok(())
    }

    fn advance(&mut self, plain: &mut BytesMut, to_send: Option<(&[u8], bool)>) -> io::Result<()> {
        loop {
            let UnbufferedStatus { discard, state } = self.connection.process_tls_records(&mut self.incoming);
            let mut is_blocked = false;
            match state.map_err(io::Error::other)? {
                ConnectionState::ReadTraffic(mut records) => {
                    while let Some(record) = records.next_record() {
                        plain.extend_from_slice(record.map_err(io::Error::other)?.payload);
                    }
                }
                ConnectionState::EncodeTlsData(data) => encode(data, &mut self.outgoing)?,
                ConnectionState::TransmitTlsData(data) => data.done(),
                ConnectionState::PeerClosed => {}
                ConnectionState::WriteTraffic(mut traffic) => {
                    let sized = |encrypted| match encrypted {
                        Err(EncryptError::InsufficientSize(size)) => Ok(Err(size.required_size)),
                        encrypted => encrypted.map(Ok).map_err(io::Error::other),
                    };
                    if let Some((data, is_last)) = to_send {
                        append(&mut self.outgoing, data.len() + 64, |room| sized(traffic.encrypt(data, room)))?;
                        if is_last {
                            append(&mut self.outgoing, 64, |room| sized(traffic.queue_close_notify(room)))?;
                        }
                    }
                    is_blocked = true;
                }
                _ => is_blocked = true,
            }
            self.incoming.advance(discard);
            if is_blocked {
                return Ok(());
            }
        }
    }
}

fn encode<D>(mut data: EncodeTlsData<'_, D>, out: &mut Vec<u8>) -> io::Result<()> {
    append(out, 0, |room| match data.encode(room) {
        Err(EncodeError::InsufficientSize(size)) => Ok(Err(size.required_size)),
        encoded => encoded.map(Ok).map_err(io::Error::other),
    })
}

/// `write` gives the bytes that it wrote, or else the room that it needs.
fn append(
    out: &mut Vec<u8>,
    mut room: usize,
    mut write: impl FnMut(&mut [u8]) -> io::Result<Result<usize, usize>>,
) -> io::Result<()> {
    let start = out.len();
    loop {
        out.resize(start + room, 0);
        match write(&mut out[start..])? {
            Ok(written) => break out.truncate(start + written),
            Err(needed) => room = needed,
        }
    }
    Ok(())
}
