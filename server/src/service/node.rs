//! The server as a whole: its place in the cluster, and the settings that admins change.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use turms_proto::Code;

use super::check::ensure;
use super::{Entity, Refusal, Result, Service, Tx};
use crate::cluster::{HERE, News, PeerId};
use crate::config::Settings;
use crate::health::Fault;
use crate::model::{Millis, Node, NodeKind, SettingChanges, now};
use crate::store::Source;

impl Entity for Node {}

/// Without its addresses.
pub(super) fn profile(settings: &Settings) -> Node {
    let (given, or) =
        (&settings.cluster, |given: &str, default: &str| if given.is_empty() { default } else { given }.to_owned());
    // The same after a restart, so that the node finds its own settings again.
    let place =
        || (std::fs::read_to_string("/proc/sys/kernel/hostname").ok(), std::path::absolute(&settings.data_dir).ok());
    let made_up = || format!("node_{:08x}", xxhash_rust::xxh3::xxh3_64(format!("{:?}", place()).as_bytes()) as u32);
    let id = or(&given.node_id, &if settings.is_clustered() { made_up() } else { "main".into() });
    Node {
        name: or(&given.node_name, &id),
        id,
        zone: given.zone.clone(),
        kind: NodeKind::Service,
        version: env!("CARGO_PKG_VERSION").into(),
        is_leader_eligible: given.leader_eligible,
        registration_date: now(),
        priority: given.priority,
        is_active: given.active_by_default,
        ..Node::default()
    }
}

impl Service {
    pub fn this_node(&self) -> Node {
        let is_healthy = self.health.fault().is_none_or(|fault| fault == Fault::Inactive);
        Node { is_healthy, ..self.this_node.lock().clone() }
    }

    /// The change lasts until a restart.
    pub fn update_this_node<T>(&self, change: impl FnOnce(&mut Node) -> T) -> T {
        let mut node = self.this_node.lock();
        let result = change(&mut node);
        self.health.set(Fault::Inactive, !node.is_active);
        drop(node);
        self.announce_this_node();
        result
    }

    pub fn announce_this_node(&self) {
        let node = self.this_node();
        self.workers.links.tell_all(|_| News::Profile(node.clone()));
    }

    /// `None` if no such node runs.
    pub async fn update_running_node(&self, id: &str, change: impl FnOnce(&mut Node) -> Result) -> Result<Option<()>> {
        match self.running_nodes().into_iter().find(|(_, node, _)| node.id == id) {
            None => return Ok(None),
            Some((HERE, ..)) => self.update_this_node(change)?,
            Some((peer, mut node, _)) => {
                change(&mut node).map(|()| self.workers.links.tell(peer, &News::Amended(node)))?
            }
        }
        self.settle().await.map(Some)
    }

    /// This one first, and each with its last heartbeat. One that has fallen silent is not healthy.
    pub fn running_nodes(&self) -> Vec<(PeerId, Node, Millis)> {
        let (now, silence) = (now(), self.settings().cluster.lease().as_millis() as Millis / 2);
        let others = self.workers.links.peers().into_iter().filter_map(|peer| {
            let node = peer.profile?;
            Some((
                peer.id,
                Node { is_healthy: node.is_healthy && now - peer.heard_date < silence, ..node },
                peer.heard_date,
            ))
        });
        [(HERE, self.this_node(), now)].into_iter().chain(others).collect()
    }

    /// Those that run, and those that admins have registered.
    pub async fn nodes(&self) -> Result<Vec<Node>> {
        let (running, mut registered) = (self.running_nodes(), self.store.list(Source::<Node>::all()).await?);
        registered.retain(|node| running.iter().all(|(_, other, _)| other.id != node.id));
        Ok(running.into_iter().map(|(_, node, _)| node).chain(registered).collect())
    }

    fn may_lead(&self, node: &Node) -> bool {
        node.is_leader_eligible && node.is_active && (node.is_healthy || !self.workers.links.are_on())
    }

    /// Every node works it out alike: the one last picked, or else of the highest priority, or else the oldest.
    pub fn leader(&self) -> Option<Node> {
        let candidates = self.running_nodes().into_iter().map(|(_, node, _)| node).filter(|node| self.may_lead(node));
        candidates.max_by_key(|it| (it.election_date, it.priority, Reverse(it.registration_date), it.id.clone()))
    }

    /// Whether scheduled work and the chat events are this node's.
    pub fn runs_jobs(&self) -> bool {
        !self.workers.links.are_on() || self.leader().is_some_and(|leader| leader.id == self.this_node.lock().id)
    }

    pub async fn elect(&self, id: Option<String>) -> Result<Node> {
        if let Some(id) = id {
            ensure(self.nodes().await?.iter().any(|node| node.id == id), Code::NONEXISTENT_MEMBER_TO_BE_LEADER)?;
            let date = now().max(self.leader().map_or(0, |leader| leader.election_date + 1));
            let is_up = self.running_nodes().iter().any(|(_, node, _)| node.id == id && self.may_lead(node));
            ensure(is_up, Code::NOT_QUALIFIED_MEMBER_TO_BE_LEADER)?;
            let pick = |node: &mut Node| {
                node.election_date = date;
                Ok(())
            };
            self.update_running_node(&id, pick).await?.ok_or(Code::NOT_QUALIFIED_MEMBER_TO_BE_LEADER)?;
        }
        Ok(self.leader().ok_or(Code::NO_QUALIFIED_MEMBER_TO_BE_LEADER)?)
    }

    pub(super) async fn restore_settings(&self) -> Result {
        let (given, stored) = (self.given_settings.lock().await, Tx::new(self, None).setting_changes().await?);
        let paths = Vec::from_iter(stored.iter().flat_map(|it| it.values.keys().cloned()));
        if !paths.is_empty() {
            tracing::info!("these settings are as the admin API last set them: {}", paths.join(", "));
        }
        self.put_in_force(changed(&given, &stored)?);
        Ok(())
    }

    /// Merges the values into those that are stored. With none, it resets to the built-in defaults.
    pub async fn change_settings(&self, values: Option<BTreeMap<String, String>>, is_local: bool) -> Result {
        let given = self.given_settings.lock().await;
        let change = async |tx: &mut Tx<'_>| {
            let mut stored = tx.setting_changes().await?;
            if values.is_none() {
                stored.iter_mut().for_each(|it| it.values.clear());
            }
            for (path, value) in values.clone().unwrap_or_else(|| given.changes_to_defaults()) {
                // Or the local value would hide the new one.
                stored[1].values.remove(&path);
                stored[usize::from(is_local)].values.insert(path, value);
            }
            tx.records.put(&stored[0]).await?;
            tx.records.put(&stored[1]).await?;
            changed(&given, &stored)
        };
        self.put_in_force(self.transact(change).await?);
        drop(given);
        self.workers.links.tell_all(|_| News::Settings);
        self.settle().await
    }

    fn put_in_force(&self, settings: Settings) {
        self.presence.hide_invisible(settings.user.respond_offline_if_invisible);
        self.settings.store(Arc::new(settings));
    }
}

impl Tx<'_> {
    /// The cluster's, and this node's own on top of them.
    async fn setting_changes(&mut self) -> Result<[SettingChanges; 2]> {
        let own = self.service.this_node().id;
        let mut of = async |node: String| {
            Result::Ok(self.get((0, node.clone())).await?.unwrap_or(SettingChanges { node, values: BTreeMap::new() }))
        };
        Ok([of(String::new()).await?, of(own).await?])
    }
}

fn changed(given: &Settings, stored: &[SettingChanges]) -> Result<Settings> {
    let mut settings = given.clone();
    stored.iter().try_for_each(|changes| settings.apply(&changes.values)).map_err(Refusal::illegal)?;
    Ok(settings)
}
