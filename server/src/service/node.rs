//! The server as a whole: its place in the cluster, and the settings that admins change.

use std::collections::BTreeMap;
use std::sync::Arc;

use turms_proto::Code;

use super::check::ensure;
use super::{Entity, Refusal, Result, Service};
use crate::config::Settings;
use crate::health::Fault;
use crate::model::{Node, NodeKind, SettingChanges, now};
use crate::store::Source;

impl Entity for Node {}

impl Service {
    /// `addresses` has only the host, the port and the listeners' addresses.
    pub fn join_cluster(&self, addresses: Node) {
        let settings = &self.settings().cluster;
        let or = |given: &str, default: &str| if given.is_empty() { default } else { given }.to_owned();
        let id = or(&settings.node_id, "main");
        self.update_this_node(|node| {
            *node = Node {
                name: or(&settings.node_name, &id),
                id,
                zone: settings.zone.clone(),
                kind: NodeKind::Service,
                version: env!("CARGO_PKG_VERSION").into(),
                is_leader_eligible: settings.leader_eligible,
                registration_date: now(),
                priority: settings.priority,
                is_active: settings.active_by_default,
                ..addresses
            }
        });
    }

    pub fn this_node(&self) -> Node {
        let is_healthy = self.health.fault().is_none_or(|fault| fault == Fault::Inactive);
        Node { is_healthy, ..self.this_node.lock().clone() }
    }

    /// The change lasts until a restart.
    pub fn update_this_node<T>(&self, change: impl FnOnce(&mut Node) -> T) -> T {
        let mut node = self.this_node.lock();
        let result = change(&mut node);
        self.health.set(Fault::Inactive, !node.is_active);
        result
    }

    /// This one, and those that admins have registered.
    pub async fn nodes(&self) -> Result<Vec<Node>> {
        let (this, mut nodes) = (self.this_node(), self.store.list(Source::<Node>::all()).await?);
        nodes.retain(|node| node.id != this.id);
        nodes.insert(0, this);
        Ok(nodes)
    }

    /// Only this node runs, so only it can lead.
    pub fn leader(&self) -> Option<Node> {
        Some(self.this_node()).filter(|node| node.is_leader_eligible && node.is_active)
    }

    pub async fn elect(&self, id: Option<String>) -> Result<Node> {
        let Some(id) = id else { return Ok(self.leader().ok_or(Code::NO_QUALIFIED_MEMBER_TO_BE_LEADER)?) };
        ensure(self.nodes().await?.iter().any(|node| node.id == id), Code::NONEXISTENT_MEMBER_TO_BE_LEADER)?;
        Ok(self.leader().filter(|node| node.id == id).ok_or(Code::NOT_QUALIFIED_MEMBER_TO_BE_LEADER)?)
    }

    /// The cluster's, and this node's own on top of them.
    async fn stored_changes(&self) -> Result<[SettingChanges; 2]> {
        let (shared, local) = (self.store.get(0).await?, self.store.get(1).await?);
        Ok([shared.unwrap_or_default(), local.unwrap_or(SettingChanges { is_local: true, values: BTreeMap::new() })])
    }

    pub(super) async fn restore_settings(&self) -> Result {
        let (given, stored) = (self.given_settings.lock().await, self.stored_changes().await?);
        let paths = Vec::from_iter(stored.iter().flat_map(|it| it.values.keys().cloned()));
        if !paths.is_empty() {
            tracing::info!("these settings are as the admin API last set them: {}", paths.join(", "));
        }
        self.put_in_force(changed(&given, &stored)?);
        Ok(())
    }

    /// Merges the values into those that are stored. With none, it resets to the built-in defaults.
    pub async fn change_settings(&self, values: Option<BTreeMap<String, String>>, is_local: bool) -> Result {
        let (given, mut stored) = (self.given_settings.lock().await, self.stored_changes().await?);
        if values.is_none() {
            stored.iter_mut().for_each(|it| it.values.clear());
        }
        for (path, value) in values.unwrap_or_else(|| given.changes_to_defaults()) {
            // Or the local value would hide the new one.
            stored[1].values.remove(&path);
            stored[usize::from(is_local)].values.insert(path, value);
        }
        let settings = changed(&given, &stored)?;
        self.transact(async |tx| Ok((tx.records.put(&stored[0]).await?, tx.records.put(&stored[1]).await?))).await?;
        self.put_in_force(settings);
        Ok(())
    }

    fn put_in_force(&self, settings: Settings) {
        self.presence.hide_invisible(settings.user.respond_offline_if_invisible);
        self.settings.store(Arc::new(settings));
    }
}

fn changed(given: &Settings, stored: &[SettingChanges]) -> Result<Settings> {
    let mut settings = given.clone();
    stored.iter().try_for_each(|changes| settings.apply(&changes.values)).map_err(Refusal::illegal)?;
    Ok(settings)
}
