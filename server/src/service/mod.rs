//! The rules, one submodule a domain, for the gateway and the admin API alike.
//!
//! A handler makes its checks in order, writes through its [`Tx`], and says whom to tell. It touches no socket.

mod admin;
mod check;
mod cleanup;
mod contact;
mod conversation;
mod custom;
mod entity;
mod file;
mod group;
mod guard;
mod login;
mod meeting;
mod message;
mod node;
mod outcome;
mod parts;
mod password;
mod peers;
mod petition;
mod report;
mod requests;
mod resume;
mod screen;
mod seats;
mod tell;
mod throttle;
mod turns;
mod tx;
mod user;

use std::net::SocketAddr;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

use arc_swap::ArcSwap;
use smol::channel::{Receiver, Sender};
use smol::lock::Mutex;

pub use self::admin::{Operator, expand_permissions, permissions, root_role};
pub use self::check::{MAX_LIST, legal, not_future};
pub use self::custom::shown as custom_values;
pub use self::entity::Entity;
pub use self::guard::Offence;
pub use self::login::Admission;
pub use self::message::{MessageEdit, Post};
pub use self::outcome::*;
pub use self::parts::Parts;
pub use self::requests::{Handling, client_key};
pub use self::seats::Claim;
pub use self::throttle::{Bucket, network};
pub use self::tx::Tx;
use crate::cluster::{Locations, Presence, Workers};
use crate::config::Settings;
use crate::health::Health;
use crate::model::{GroupType, Node, SigningKeys, UserRole};
use crate::runtime::Compute;
use crate::store::{self, Store, Transaction};

/// Of the group type and the user role that always exist.
const DEFAULT_ID: i64 = 0;

pub struct Service {
    pub presence: Presence,
    pub locations: Locations,
    pub workers: Arc<Workers>,
    pub health: Health,
    pub guard: guard::Guard,
    pub compute: Compute,
    /// For reading. Writes go through a [`Tx`].
    pub store: Store,
    pub counters: Counters,
    pub parts: Parts,
    /// Where files are served, if they are.
    pub file_address: OnceLock<SocketAddr>,
    /// Closed when an admin asks for a shutdown.
    pub shutdown: (Sender<()>, Receiver<()>),
    settings: ArcSwap<Settings>,
    /// As they were given at start. Locked while an admin changes them.
    given_settings: Mutex<Settings>,
    this_node: parking_lot::Mutex<Node>,
    signing_keys: SigningKeys,
    admin_logins: admin::Logins,
    shut_outs: seats::ShutOuts,
    turns: turns::Turns,
    sweeping: Mutex<()>,
}

/// Since the start.
#[derive(Default)]
pub struct Counters {
    pub registered_users: AtomicU64,
    pub deleted_users: AtomicU64,
    pub created_groups: AtomicU64,
    pub deleted_groups: AtomicU64,
    /// Those that no worker has counted.
    pub messages: AtomicU64,
    pub hook_failures: AtomicU64,
    /// How far the chat events are behind, just now.
    pub unreported_bytes: AtomicU64,
}

impl Service {
    /// Adds the records that every store must have, but for the root admin.
    pub async fn new(
        settings: Settings,
        store: Store,
        compute: Compute,
        workers: Arc<Workers>,
        parts: Parts,
    ) -> Result<Self> {
        let service = Self {
            presence: Presence::new(workers.clone()),
            locations: Locations::default(),
            workers,
            health: Health::default(),
            guard: guard::Guard::new(),
            signing_keys: signing_keys(&store).await?,
            compute,
            store,
            parts,
            file_address: OnceLock::new(),
            counters: Counters::default(),
            shutdown: smol::channel::bounded(1),
            settings: ArcSwap::from_pointee(settings.clone()),
            this_node: node::profile(&settings).into(),
            given_settings: Mutex::new(settings),
            admin_logins: Default::default(),
            shut_outs: Default::default(),
            turns: Default::default(),
            sweeping: Mutex::new(()),
        };
        service.reload().await?;
        service.transact(async |tx| tx.add_defaults().await).await.map(|()| service)
    }

    /// As of now. A request keeps to one reading of them.
    #[inline]
    pub fn settings(&self) -> arc_swap::Guard<Arc<Settings>> {
        self.settings.load()
    }

    /// Gives back what memory it can.
    pub async fn tidy(&self) {
        self.presence.trim();
        self.store.tidy().await;
    }
}

async fn signing_keys(store: &Store) -> Result<SigningKeys> {
    loop {
        let (mut records, new) =
            (Transaction::new(store), SigningKeys { files: password::random()?, meetings: password::random()? });
        let keys = records.get(0).await?.unwrap_or(new);
        records.put(&keys).await?;
        match records.commit().await {
            // Another node has started beside this one.
            Err(store::Error::Conflict(_)) => {}
            stored => return Ok(stored.map(|_| keys)?),
        }
    }
}

impl Tx<'_> {
    async fn add_defaults(&mut self) -> Result {
        if self.get::<GroupType>(DEFAULT_ID).await?.is_some() {
            return Ok(());
        }
        self.save(&GroupType::default()).await?;
        let role = UserRole {
            name: Some("default".into()),
            creatable_group_type_ids: [DEFAULT_ID].into(),
            owned_group_limit: i32::MAX,
            owned_group_limit_for_each_type: i32::MAX,
            ..UserRole::default()
        };
        self.save(&role).await.map(drop)
    }
}
