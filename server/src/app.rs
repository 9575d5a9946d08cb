//! Wiring, and the order of start-up and shutdown.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::num::NonZero;
use std::sync::Arc;

use anyhow::{Context, Result};
use smol::future::block_on;

use crate::admin;
use crate::config::{Listener, Settings};
use crate::gateway::{Gateway, Listeners};
use crate::runtime::{self, Compute, Threads};
use crate::service::Service;
use crate::store::Store;

const ADMIN_BACKLOG: usize = 1024;

/// Where a server listens. `None` is a listener that is turned off.
#[derive(Clone, Copy, Debug)]
pub struct Addresses {
    pub tcp: Option<SocketAddr>,
    pub websocket: Option<SocketAddr>,
    pub admin: Option<SocketAddr>,
}

/// A running server. Dropping it stops its parts, in the order of these fields.
pub struct Server {
    pub addresses: Addresses,
    _admin: Option<Threads>,
    _gateway: Gateway,
    _service: Arc<Service>,
    _compute: Threads,
}

impl Server {
    /// `show_root_password` is called only when a new store's root admin gets a generated password.
    pub fn start(settings: Settings, show_root_password: impl FnOnce(&str)) -> Result<Self> {
        // Ports come first: if one is taken, the data folder stays untouched.
        let for_clients = |name, it: &Listener| listen(name, it.enabled, it.host, it.port, it.backlog.0);
        let tcp = for_clients("gateway.tcp", &settings.gateway.tcp)?;
        let websocket = for_clients("gateway.websocket", &settings.gateway.websocket)?;
        let api = &settings.admin_api;
        let admin = listen("service.admin-api.http", api.enabled, api.host, api.port, ADMIN_BACKLOG)?;
        let address = |listener: &Option<TcpListener>| listener.as_ref().map(TcpListener::local_addr).transpose();
        let addresses = Addresses { tcp: address(&tcp)?, websocket: address(&websocket)?, admin: address(&admin)? };

        let workers =
            NonZero::new(settings.runtime.worker_threads.0).map_or_else(std::thread::available_parallelism, Ok)?;
        let (compute, compute_threads) = Compute::start(settings.runtime.compute_threads.0)?;
        let store = Store::open(&settings.data_dir, settings.store_cache_bytes.0, compute.clone());
        let store = store.context("cannot open the store")?;
        let service = Arc::new(block_on(Service::new(Arc::new(settings), store, compute))?);
        if let Some(password) = block_on(service.ensure_root_admin())? {
            show_root_password(&password);
        }

        // The admin API comes last, so that `/health` answers only once clients are served.
        let gateway = Gateway::start(service.clone(), Listeners { tcp, websocket }, workers.get())?;
        let admin = admin.map(|listener| admin::start(service.clone(), listener)).transpose()?;
        Ok(Self { addresses, _admin: admin, _gateway: gateway, _service: service, _compute: compute_threads })
    }
}

fn listen(section: &str, is_enabled: bool, host: IpAddr, port: u16, backlog: usize) -> Result<Option<TcpListener>> {
    let address = SocketAddr::new(host, port);
    let listener = is_enabled.then(|| runtime::listen(address, backlog)).transpose();
    listener.with_context(|| format!("cannot listen on {address} (turms.{section}.host and .port)"))
}
