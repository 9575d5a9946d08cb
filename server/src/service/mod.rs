//! The rules, one submodule a domain, for the gateway and the admin API alike.
//!
//! A handler makes its checks in order, and returns what to answer and whom to tell. It touches no socket.

mod admin;
mod check;
mod group;
mod guard;
mod history;
mod login;
mod message;
mod outcome;
mod password;
mod throttle;
mod user;

use std::pin::Pin;
use std::sync::Arc;

use turms_proto::{Code, RequestKind, TurmsRequest};

pub use self::group::{NewGroup, NewMember};
pub use self::guard::Offence;
pub use self::login::Admission;
pub use self::outcome::*;
pub use self::throttle::{Bucket, network};
pub use self::user::{NewRelationship, NewUser};
use crate::cluster::{Presence, Workers};
use crate::config::Settings;
use crate::health::Health;
use crate::model::ClientBlock;
use crate::runtime::Compute;
use crate::store::{self, Batch, Receipt, Store};

/// In each round of a race one writer wins, so this many writers can meet at one record.
const MAX_ATTEMPTS: usize = 256;

pub struct Service {
    pub settings: Arc<Settings>,
    pub presence: Presence,
    pub workers: Workers,
    pub health: Health,
    pub guard: guard::Guard,
    pub compute: Compute,
    store: Store,
    admin_logins: admin::Logins,
}

pub type Handler<'a> = Pin<Box<dyn Future<Output = Result<Handled>> + Send + 'a>>;

impl Service {
    /// Adds the records that every store must have, but for the root admin.
    pub async fn new(settings: Arc<Settings>, store: Store, compute: Compute, workers: Workers) -> Result<Self> {
        let guard = guard::Guard::new(&settings, &store.cached::<ClientBlock>(0).await?);
        let (presence, health, admin_logins) = Default::default();
        let service = Self { settings, presence, workers, health, guard, compute, store, admin_logins };
        service.ensure_defaults().await.map(|()| service)
    }

    /// The handler of a request from a session.
    pub fn handle(&self, caller: Caller, request: TurmsRequest) -> Handler<'_> {
        let TurmsRequest { request_id, custom_attributes, kind } = request;
        let envelope = Envelope { request_id, custom_attributes };
        match kind {
            Some(RequestKind::CreateMessage(request)) => Box::pin(self.create_message(caller, envelope, request)),
            Some(RequestKind::QueryMessages(request)) => Box::pin(self.query_messages(caller, request)),
            Some(RequestKind::QueryUserOnlineStatuses(request)) => Box::pin(self.query_statuses(caller, request)),
            #[cfg(test)]
            Some(RequestKind::DeleteMeeting(_)) => Box::pin(async { panic!("a fault for tests") }),
            _ => Box::pin(async { Err(Refusal::illegal("this server does not serve that kind of request")) }),
        }
    }

    pub fn store_meters(&self) -> &store::Meters {
        &self.store.meters
    }

    /// Gives back what memory it can.
    pub async fn tidy(&self) {
        self.presence.trim();
        self.store.tidy().await;
    }

    /// Stores the messages of [`Handled::Unstored`], in order.
    pub async fn store_messages(&self, drafts: Vec<Batch>) -> Vec<Receipt> {
        self.store.commit_all(drafts).await
    }

    /// Makes checks and their write atomic: `attempt` runs again if a record that it builds on changes meanwhile.
    async fn transact<T, F: Future<Output = Result<(Batch, T)>>>(&self, attempt: impl Fn() -> F) -> Result<T> {
        for _ in 0..MAX_ATTEMPTS {
            let (batch, value) = attempt().await?;
            match self.store.commit(batch).await {
                Err(store::Error::Conflict) => {}
                committed => return Ok(committed.map(|_| value)?),
            }
        }
        Err(Refusal::new(Code::SERVER_UNAVAILABLE, "too many writes to one record at once"))
    }
}
