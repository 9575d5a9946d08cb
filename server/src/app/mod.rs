//! Wiring, and the order of start-up and shutdown.

mod backup;
mod jobs;
mod logger;
#[cfg(feature = "cluster")]
mod membership;
mod ports;
mod reporter;
mod tools;

use std::net::SocketAddr;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use smol::future::block_on;

pub use self::backup::{backup, check_store, restore};
pub use self::logger::Logger;
#[cfg(feature = "cluster")]
use self::membership::Membership;
pub use self::ports::Addresses;
use self::ports::Certificates;
use self::reporter::Reporter;
pub use self::tools::reset_root_password;
#[cfg(feature = "cluster")]
pub use self::tools::{import, migrate};
use crate::admin;
use crate::cluster::{Links, Workers};
use crate::collector::Collector;
use crate::config::{self, Settings, Shape, Ssl};
use crate::gateway::Gateway;
use crate::health::{Fault, Probe};
use crate::model::{Importing, Node};
use crate::outbound::Outbound;
use crate::runtime::{Budget, Compute, Threads};
use crate::service::{Parts, Service};
use crate::store::Store;

/// A password hash takes 19 MiB, and one more may run for each such part of the memory limit.
const BYTES_PER_HASH: u64 = 128 << 20;

/// A running server. Dropping it refuses new work, and then stops its parts in the order of these fields.
pub struct Server {
    pub addresses: Addresses,
    _gateway: Gateway,
    _reporter: Option<Reporter>,
    _admin: Threads,
    _jobs: Threads,
    #[cfg(feature = "cluster")]
    _membership: Option<Membership>,
    pub(crate) service: Arc<Service>,
    _compute: Threads,
}

impl Server {
    /// `show_root_password` is called only when a new store's root admin gets a generated password.
    pub fn start(settings: Settings, show_root_password: impl FnOnce(&str)) -> Result<Self> {
        // Ports and certificates come first: if one is at fault, the data folder stays untouched.
        let certificates = Certificates::load(&settings)?;
        let (listeners, admin, addresses) = ports::bind(&settings, &certificates)?;
        let probe = Probe::new();
        let budget = budget(&settings, &probe)?;

        let (service, outbound, compute) = open_service(settings, budget)?;
        if let Some(Importing { origin, .. }) = block_on(service.store.get(0))? {
            anyhow::bail!("the copying of {origin} is unfinished; run that command again");
        }
        if let Some(password) = block_on(service.ensure_root_admin())? {
            show_root_password(&password);
        }
        service.update_this_node(|node| *node = with_addresses(node.clone(), &service.settings(), addresses));
        #[cfg(feature = "cluster")]
        let membership = Membership::start(service.clone(), &outbound)?;
        addresses.websocket.or(addresses.files).inspect(|address| _ = service.file_address.set(*address));
        service.parts.sinks.recover()?;
        let reporter =
            service.parts.sinks.chat.clone().map(|sink| Reporter::start(service.clone(), sink)).transpose()?;
        let jobs = jobs::start(service.clone(), probe, budget, certificates.all())?;
        // The admin API comes last, so that `/health` answers only once clients are served.
        let gateway = Gateway::start(service.clone(), listeners, budget)?;
        let admin = admin::start(service.clone(), admin)?;
        Ok(Self {
            addresses,
            _gateway: gateway,
            _reporter: reporter,
            _admin: admin,
            _jobs: jobs,
            #[cfg(feature = "cluster")]
            _membership: membership,
            service,
            _compute: compute,
        })
    }

    /// Returns once an admin has asked for a shutdown.
    pub async fn shutdown_request(&self) {
        let _ = self.service.shutdown.1.recv().await;
        // For the answer to go out.
        smol::Timer::after(Duration::from_millis(100)).await;
    }
}

/// As the admin API lists them.
fn with_addresses(node: Node, settings: &Settings, Addresses { tcp, websocket, udp, admin, .. }: Addresses) -> Node {
    let url =
        |scheme, ssl: &Ssl, address: SocketAddr| format!("{scheme}{}://{address}", if ssl.enabled { "s" } else { "" });
    Node {
        host: admin.map(|it| it.ip().to_string()).unwrap_or_default(),
        port: admin.map_or(0, |it| it.port().into()),
        admin_address: admin.map(|it| url("http", &settings.admin_api.ssl, it)).unwrap_or_default(),
        websocket_address: websocket.map(|it| url("ws", &settings.gateway.websocket.ssl, it)),
        tcp_address: tcp.map(|it| it.to_string()),
        udp_address: udp.map(|it| it.to_string()),
        ..node
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.service.health.set(Fault::Stopping, true);
    }
}

fn budget(settings: &Settings, probe: &Probe) -> Result<Budget> {
    let workers = match (settings.runtime.shape, NonZero::new(settings.runtime.worker_threads.0)) {
        (Shape::SubReactors, count) => count.map_or_else(std::thread::available_parallelism, Ok)?.get(),
        _ => 1,
    };
    let limit_bytes =
        NonZero::new(settings.health_check.memory_limit_bytes).map_or(probe.memory_limit_bytes, u64::from);
    Ok(Budget { limit_bytes, workers })
}

fn prepare(settings: &Settings, budget: Budget) -> Result<(Parts, Outbound, Threads)> {
    let hashes = (budget.limit_bytes / BYTES_PER_HASH) as usize;
    let (compute, threads) = Compute::start(settings.runtime.compute_threads.0, hashes)?;
    let outbound = Outbound::new(compute, settings.trusted_certificates.clone());
    let parts = Parts::new(settings, &outbound)?;
    #[cfg(feature = "cluster")]
    membership::redis(settings, &outbound)?;
    anyhow::ensure!(cfg!(feature = "cluster") || !settings.is_clustered(), config::left_out("cluster"));
    parts
        .sinks
        .collector
        .clone()
        .map(|sink| Collector::new(&settings.collector, sink))
        .transpose()
        .context("turms.collector")?;
    Ok((parts, outbound, threads))
}

fn open_store(settings: &Settings, budget: Budget, outbound: &Outbound, workers: &Arc<Workers>) -> Result<Store> {
    #[cfg(feature = "cluster")]
    if settings.is_clustered() {
        return block_on(membership::open_store(settings, Store::cache_bytes(settings, budget), outbound, workers));
    }
    Ok(Store::open(settings, budget, outbound.compute.clone())?)
}

/// The service must be dropped before the threads.
pub(crate) fn open_service(settings: Settings, budget: Budget) -> Result<(Arc<Service>, Outbound, Threads)> {
    let (parts, outbound, threads) = prepare(&settings, budget)?;
    let links = Links::new(settings.is_clustered().then(|| 2 * settings.cluster.lease()));
    let workers = Arc::new(Workers::new(budget, links)?);
    let store = open_store(&settings, budget, &outbound, &workers).context("cannot open the store")?;
    Ok((
        Arc::new(block_on(Service::new(settings, store, outbound.compute.clone(), workers, parts))?),
        outbound,
        threads,
    ))
}

/// All that a start checks but for the ports and the store.
pub fn check(settings: &Settings) -> Result<()> {
    Certificates::load(settings)?;
    prepare(settings, budget(settings, &Probe::new())?).map(drop)
}
