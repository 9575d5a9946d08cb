//! Wiring, and the order of start-up and shutdown.

mod jobs;
mod logger;

use std::net::{IpAddr, SocketAddr, TcpListener, UdpSocket};
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustls::ServerConfig;
use smol::future::block_on;

pub use self::logger::Logger;
use crate::admin;
use crate::cluster::{Entrance, Workers};
use crate::config::{Listener, Settings, Shape, Ssl};
use crate::gateway::{Gateway, Listeners};
use crate::health::{Fault, Probe};
use crate::model::Node;
use crate::runtime::{self, Budget, Compute, Threads};
use crate::service::Service;
use crate::store::Store;
use crate::transport::tls::Identity;

const ADMIN_BACKLOG: usize = 1024;
/// A password hash takes 19 MiB, and one more may run for each such part of the memory limit.
const BYTES_PER_HASH: u64 = 128 << 20;

/// Where a server listens. `None` is a listener that is turned off.
#[derive(Clone, Copy, Debug)]
pub struct Addresses {
    pub tcp: Option<SocketAddr>,
    pub websocket: Option<SocketAddr>,
    pub udp: Option<SocketAddr>,
    pub admin: Option<SocketAddr>,
}

/// A running server. Dropping it refuses new work, and then stops its parts in the order of these fields.
pub struct Server {
    pub addresses: Addresses,
    _gateway: Gateway,
    _admin: Option<Threads>,
    _jobs: Threads,
    service: Arc<Service>,
    _compute: Threads,
}

impl Server {
    /// `show_root_password` is called only when a new store's root admin gets a generated password.
    pub fn start(settings: Settings, show_root_password: impl FnOnce(&str)) -> Result<Self> {
        // Ports and certificates come first: if one is at fault, the data folder stays untouched.
        let mut identities = Vec::new();
        let (listeners, admin, addresses) = bind(&settings, &mut identities)?;
        let probe = Probe::new();
        let workers = match (settings.runtime.shape, NonZero::new(settings.runtime.worker_threads.0)) {
            (Shape::SubReactors, count) => count.map_or_else(std::thread::available_parallelism, Ok)?.get(),
            _ => 1,
        };
        let limit_bytes =
            NonZero::new(settings.health_check.memory_limit_bytes).map_or(probe.memory_limit_bytes, u64::from);
        let budget = Budget { limit_bytes, workers };

        let (service, compute) = open_service(settings, budget)?;
        if let Some(password) = block_on(service.ensure_root_admin())? {
            show_root_password(&password);
        }
        service.join_cluster(node(&service.settings(), addresses));
        let jobs = jobs::start(service.clone(), probe, budget, identities)?;
        // The admin API comes last, so that `/health` answers only once clients are served.
        let gateway = Gateway::start(service.clone(), listeners, budget)?;
        let admin = admin.map(|(listener, tls)| admin::start(service.clone(), listener, tls)).transpose()?;
        Ok(Self { addresses, _gateway: gateway, _admin: admin, _jobs: jobs, service, _compute: compute })
    }

    /// Returns once an admin has asked for a shutdown.
    pub async fn shutdown_request(&self) {
        let _ = self.service.shutdown.1.recv().await;
        // For the answer to go out.
        smol::Timer::after(Duration::from_millis(100)).await;
    }
}

/// This node's addresses, as the admin API lists them.
fn node(settings: &Settings, Addresses { tcp, websocket, udp, admin }: Addresses) -> Node {
    let url =
        |scheme, ssl: &Ssl, address: SocketAddr| format!("{scheme}{}://{address}", if ssl.enabled { "s" } else { "" });
    Node {
        host: admin.map(|it| it.ip().to_string()).unwrap_or_default(),
        port: admin.map_or(0, |it| it.port().into()),
        admin_address: admin.map(|it| url("http", &settings.admin_api.ssl, it)).unwrap_or_default(),
        websocket_address: websocket.map(|it| url("ws", &settings.gateway.websocket.ssl, it)),
        tcp_address: tcp.map(|it| it.to_string()),
        udp_address: udp.map(|it| it.to_string()),
        ..Node::default()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.service.health.set(Fault::Stopping, true);
    }
}

/// The service must be dropped before the threads.
pub(crate) fn open_service(settings: Settings, budget: Budget) -> Result<(Arc<Service>, Threads)> {
    let hashes = (budget.limit_bytes / BYTES_PER_HASH) as usize;
    let (compute, threads) = Compute::start(settings.runtime.compute_threads.0, hashes)?;
    let store = Store::open(&settings.data_dir, settings.store_cache_bytes.0, budget, compute.clone());
    let service = Service::new(settings, store.context("cannot open the store")?, compute, Workers::new(budget)?);
    Ok((Arc::new(block_on(service)?), threads))
}

type Bound = (TcpListener, Option<Arc<ServerConfig>>);

fn bind(settings: &Settings, identities: &mut Vec<Arc<Identity>>) -> Result<(Listeners, Option<Bound>, Addresses)> {
    let mut listen = |section: &str, host: IpAddr, port, backlog, ssl: &Ssl| -> Result<Bound> {
        let address = SocketAddr::new(host, port);
        let listener = runtime::listen(address, backlog).with_context(|| cannot_listen(section, address))?;
        let identity = ssl.enabled.then(|| load_identity(section, ssl)).transpose()?;
        identities.extend(identity.clone());
        Ok((listener, identity.map(Identity::server_config)))
    };
    let mut for_clients =
        |section, it: &Listener| it.enabled.then(|| listen(section, it.host, it.port, it.backlog.0, &it.ssl));
    let (gateway, api) = (&settings.gateway, &settings.admin_api);
    let tcp = for_clients("gateway.tcp", &gateway.tcp).transpose()?;
    let websocket = for_clients("gateway.websocket", &gateway.websocket).transpose()?;
    let admin = api
        .enabled
        .then(|| listen("service.admin-api.http", api.host, api.port, ADMIN_BACKLOG, &api.ssl))
        .transpose()?;
    let address = SocketAddr::new(gateway.udp.host, gateway.udp.port);
    let udp = gateway.udp.enabled.then(|| UdpSocket::bind(address)).transpose();
    let udp = udp.with_context(|| cannot_listen("gateway.udp", address))?;

    let address = |bound: &Option<Bound>| bound.as_ref().map(|(listener, _)| listener.local_addr()).transpose();
    let addresses = Addresses {
        tcp: address(&tcp)?,
        websocket: address(&websocket)?,
        udp: udp.as_ref().map(UdpSocket::local_addr).transpose()?,
        admin: address(&admin)?,
    };
    let entrance = |is_websocket| move |(listener, tls)| (listener, Entrance { is_websocket, tls });
    Ok((Listeners { tcp: tcp.map(entrance(false)), websocket: websocket.map(entrance(true)), udp }, admin, addresses))
}

fn cannot_listen(section: &str, address: SocketAddr) -> String {
    format!("cannot listen on {address} (turms.{section}.host and .port)")
}

fn load_identity(section: &str, ssl: &Ssl) -> Result<Arc<Identity>> {
    ensure!(
        [&ssl.certificate, &ssl.certificate_private_key].iter().all(|path| !path.as_os_str().is_empty()),
        "turms.{section}.ssl needs `certificate` and `certificate-private-key` as PEM files; key stores are not read"
    );
    Identity::load(&ssl.certificate, &ssl.certificate_private_key).with_context(|| format!("turms.{section}.ssl"))
}
