//! What one node tells another. A seat is the receiver's own, but in `Seated` and `Left`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use turms_proto::{CloseStatus, DeviceType, UserStatus};

use super::{Point, Seat, SessionInfo};
use crate::model::{Client, Node, StaleKeys, UserId};

/// Raise it with any change to these types, or to those that they hold.
pub(super) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(remote = "DeviceType")]
pub(super) struct Device(i32);

#[derive(Serialize, Deserialize)]
#[serde(remote = "UserStatus")]
struct Status(i32);

#[derive(Serialize, Deserialize)]
#[serde(remote = "CloseStatus")]
struct Why(i32);

#[derive(Serialize, Deserialize)]
pub enum News<'a> {
    Push(Cow<'a, [Seat]>, &'a [u8]),
    /// Pushes were dropped, because the receiver was too far behind.
    Overrun,
    Close(Seat, #[serde(with = "Why")] CloseStatus),
    KeepAlive(Seat),
    /// With its turn, which is above that of every seat that the sender knew of.
    Seated(UserId, Seat, Stamped, u64),
    Left(UserId, Seat),
    Status(UserId, Stamped),
    /// The user's sessions on those device types end.
    End(UserId, Vec<i32>, #[serde(with = "Why")] CloseStatus),
    Placed(UserId, #[serde(with = "Device")] DeviceType, Point),
    /// The first user has blocked or unblocked the second.
    Regard(UserId, UserId),
    Stale(StaleKeys),
    /// These entries of the blocklists have changed in the store.
    Blocks(Vec<Client>),
    Settings,
    /// Anything may have.
    Reload,
    /// The sender's. The first one follows the last of its sessions.
    Profile(Node),
    /// The receiver's, as an admin has changed it.
    Amended(Node),
    Ask(u64, Question),
    Reply(u64, Answer),
    /// All is said, and the sender's lease is about to end.
    Farewell,
}

/// Of two statuses that cross on their way, every node keeps the greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamped {
    pub seconds: u32,
    #[serde(with = "Status")]
    pub status: UserStatus,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Question {
    Describe(Seat),
    SessionsAt(BTreeSet<IpAddr>),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Session(SessionInfo),
    /// Users, with device types.
    Sessions(Vec<(UserId, i32)>),
}
