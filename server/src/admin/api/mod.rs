//! Every endpoint.

mod admins;
mod blocklist;
mod cluster;
mod conversations;
mod groups;
mod messages;
mod metrics;
mod online;
mod petitions;
mod statistics;
mod system;
mod users;
mod words;

use super::endpoint::Endpoint;
use super::resource;
use crate::model::*;

/// What the declarations are made of.
mod prelude {
    pub(super) use serde_json::{Value, json};
    pub(super) use turms_proto::Code;

    pub(super) use crate::admin::args::{Param, param, required};
    pub(super) use crate::admin::endpoint::{Access, Call, Endpoint, endpoint};
    pub(super) use crate::admin::envelope::Reply;
    pub(super) use crate::admin::field::Field;
    pub(super) use crate::admin::kind::Kind::{self, Bool, Choice, Date, Int, Long, Text};
    pub(super) use crate::admin::kind::{IDS, TEXTS, date};
    pub(super) use crate::admin::resource::Resource;
    pub(super) use crate::config::Settings;
    pub(super) use crate::model::*;
    pub(super) use crate::service::{Refusal, Result, Tx, legal};
    pub(super) use crate::store::Source;
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let all = [
        resource::endpoints::<User>(),
        resource::endpoints::<UserRole>(),
        resource::endpoints::<Relationship>(),
        resource::endpoints::<Folder>(),
        resource::endpoints::<FriendRequest>(),
        online::endpoints(),
        resource::endpoints::<Group>(),
        resource::endpoints::<GroupType>(),
        resource::endpoints::<Member>(),
        resource::endpoints::<GroupBlock>(),
        resource::endpoints::<Invitation>(),
        resource::endpoints::<JoinRequest>(),
        resource::endpoints::<Question>(),
        messages::endpoints(),
        conversations::endpoints(),
        statistics::endpoints(),
        blocklist::endpoints(),
        resource::endpoints::<Admin>(),
        resource::endpoints::<AdminRole>(),
        admins::endpoints(),
        cluster::endpoints(),
        metrics::endpoints(),
        words::endpoints(),
        system::endpoints(),
    ];
    all.into_iter().flatten().collect()
}
