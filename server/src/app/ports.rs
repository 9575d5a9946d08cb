//! Binding the listeners, and loading their certificates.

use std::net::{IpAddr, SocketAddr, TcpListener, UdpSocket};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::cluster::{Entrance, Protocol};
use crate::config::{self, Settings, Ssl};
use crate::transport::tls::Identity;
use crate::{admin, gateway, runtime};

const ADMIN_BACKLOG: usize = 1024;

/// Where a server listens. `None` is a listener that is turned off.
#[derive(Clone, Copy, Debug)]
pub struct Addresses {
    pub tcp: Option<SocketAddr>,
    pub websocket: Option<SocketAddr>,
    /// The further port for files.
    pub files: Option<SocketAddr>,
    pub collector: Option<SocketAddr>,
    pub udp: Option<SocketAddr>,
    pub webhook: Option<SocketAddr>,
    pub admin: Option<SocketAddr>,
}

pub(super) struct Certificates {
    tcp: Option<Arc<Identity>>,
    websocket: Option<Arc<Identity>>,
    collector: Option<Arc<Identity>>,
    admin: Option<Arc<Identity>>,
}

impl Certificates {
    pub(super) fn load(settings: &Settings) -> Result<Self> {
        let load = |section, is_on: bool, ssl: &Ssl| (is_on && ssl.enabled).then(|| load(section, ssl)).transpose();
        let (gateway, api) = (&settings.gateway, &settings.admin_api);
        let serves_http = gateway.websocket.enabled || settings.storage.extra_port.is_some();
        Ok(Self {
            tcp: load("gateway.tcp", gateway.tcp.enabled, &gateway.tcp.ssl)?,
            websocket: load("gateway.websocket", serves_http, &gateway.websocket.ssl)?,
            collector: load("collector", settings.collector.enabled, &settings.collector.ssl)?,
            admin: load("service.admin-api.http", api.enabled, &api.ssl)?,
        })
    }

    pub(super) fn all(self) -> Vec<Arc<Identity>> {
        [self.tcp, self.websocket, self.collector, self.admin].into_iter().flatten().collect()
    }
}

fn load(section: &str, ssl: &Ssl) -> Result<Arc<Identity>> {
    let (certificate, key) = ssl.certificate.as_ref().zip(ssl.certificate_private_key.as_ref()).with_context(|| {
        format!("turms.{section}.ssl needs `certificate` and `certificate-private-key` as PEM files; key stores are not read")
    })?;
    Identity::load(certificate, key).with_context(|| format!("turms.{section}.ssl"))
}

pub(super) fn bind(
    settings: &Settings,
    tls: &Certificates,
) -> Result<(gateway::Listeners, admin::Listeners, Addresses)> {
    let (gateway, api, livekit) = (&settings.gateway, &settings.admin_api, &settings.livekit);
    let (tcp, web) = (&gateway.tcp, &gateway.websocket);
    let config = |identity: &Option<Arc<Identity>>| identity.clone().map(Identity::server_config);
    let mut streams = Vec::new();
    let mut for_clients = |section, host, port, backlog, protocol, identity| {
        let (listener, address) = listen(section, host, port, backlog)?.unzip();
        streams.extend(listener.map(|listener| (listener, Entrance { protocol, tls: config(identity) })));
        anyhow::Ok(address)
    };
    let tcp =
        for_clients("gateway.tcp", tcp.host, tcp.enabled.then_some(tcp.port), tcp.backlog.0, Protocol::Tcp, &tls.tcp)?;
    let mut for_web =
        |section, port| for_clients(section, web.host, port, web.backlog.0, Protocol::WebSocket, &tls.websocket);
    let websocket = for_web("gateway.websocket", web.enabled.then_some(web.port))?;
    let files = for_web("service.storage.http", settings.storage.extra_port)?;
    let &config::Collector { enabled, host, port, backlog, .. } = &settings.collector;
    let collector =
        for_clients("collector", host, enabled.then_some(port), backlog.0, Protocol::Collector, &tls.collector)?;

    let address = SocketAddr::new(gateway.udp.host, gateway.udp.port);
    let socket = gateway.udp.enabled.then(|| UdpSocket::bind(address)).transpose();
    let socket = socket.with_context(|| cannot_listen("gateway.udp", address))?;
    let udp = socket.as_ref().map(UdpSocket::local_addr).transpose()?;

    let (api, admin) =
        listen("service.admin-api.http", api.host, api.enabled.then_some(api.port), ADMIN_BACKLOG)?.unzip();
    let port = livekit.is_used().then_some(livekit.port);
    let (hook, webhook) = listen("plugin.livekit.webhook", livekit.host, port, ADMIN_BACKLOG)?.unzip();
    Ok((
        gateway::Listeners { streams, udp: socket },
        admin::Listeners { api: api.map(|api| (api, config(&tls.admin))), webhook: hook },
        Addresses { tcp, websocket, files, collector, udp, webhook, admin },
    ))
}

fn listen(section: &str, host: IpAddr, port: Option<u16>, backlog: usize) -> Result<Option<(TcpListener, SocketAddr)>> {
    let Some(address) = port.map(|port| SocketAddr::new(host, port)) else { return Ok(None) };
    let listener = runtime::listen(address, backlog).with_context(|| cannot_listen(section, address))?;
    Ok(Some(listener.local_addr().map(|address| (listener, address))?))
}

fn cannot_listen(section: &str, address: SocketAddr) -> String {
    format!("cannot listen on {address} (turms.{section}.host and .port)")
}
