//! What must hold of a record and follow from its change, whoever makes that: a client's request or an admin's call.

use turms_proto::Code;

use super::{Refusal, Result, Tx};
use crate::config::Settings;
use crate::model::*;
use crate::store::Record;

pub trait Entity: Record {
    /// The bounds on its fields. It is given a blank record with what a request sets, so that a value which was
    /// stored under a laxer setting bars no other change.
    fn check(&self, _: &Settings) -> Result {
        Ok(())
    }

    /// Keeps ledgers and dependent records in step. `None` is no record.
    fn follow(_: &mut Tx<'_>, _old: Option<&Self>, _new: Option<&Self>) -> impl Future<Output = Result> + Send {
        async { Ok(()) }
    }
}

/// 1 if it comes to hold, and -1 if it ceases to.
pub(super) fn step<R>(old: Option<&R>, new: Option<&R>, holds: impl Fn(&R) -> bool) -> i32 {
    i32::from(new.is_some_and(&holds)) - i32::from(old.is_some_and(&holds))
}

impl Tx<'_> {
    /// Returns whether anything changed.
    pub async fn save<R: Entity>(&mut self, record: &R) -> Result<bool> {
        self.set(record.id(), Some(record)).await
    }

    /// Returns whether it was there.
    pub async fn remove<R: Entity>(&mut self, id: R::Id) -> Result<bool> {
        self.set::<R>(id, None).await
    }

    async fn set<R: Entity>(&mut self, id: R::Id, new: Option<&R>) -> Result<bool> {
        let old = self.records.set(id, new).await?;
        if old.as_ref() == new {
            return Ok(false);
        }
        R::follow(self, old.as_ref(), new).await.map(|()| true)
    }

    /// A user who has no record gets one with the first write.
    pub(super) async fn user_ledger(&mut self, user_id: UserId) -> Result<UserLedger> {
        let first = || UserLedger { user_id, stamps: [now() - 1; _], ..UserLedger::default() };
        Ok(self.get(user_id).await?.unwrap_or_else(first))
    }

    /// Moves the list's stamp, once however many of its records change.
    pub(super) async fn bump(&mut self, list: List) -> Result {
        match list {
            List::OfUser(user, list) if self.bumped.insert((Party::User(user), list as usize)) => {
                let mut ledger = self.user_ledger(user).await?;
                bump(&mut ledger.stamps[list as usize]);
                self.records.put(&ledger).await?;
            }
            List::OfGroup(group, list) if self.bumped.insert((Party::Group(group), list as usize)) => {
                let Some(mut ledger) = self.get::<GroupLedger>(group).await? else { return Ok(()) };
                bump(&mut ledger.stamps[list as usize]);
                self.records.put(&ledger).await?;
            }
            _ => {}
        }
        Ok(())
    }

    /// `None` for a user without a ledger, whose lists no client can have. A group without one has no lists.
    pub(super) async fn stamp(&mut self, list: List) -> Result<Option<Millis>> {
        Ok(match list {
            List::OfUser(user, list) => self.get::<UserLedger>(user).await?.map(|it| it.stamps[list as usize]),
            List::OfGroup(group, list) => {
                Some(self.get::<GroupLedger>(group).await?.ok_or(Refusal::UP_TO_DATE)?.stamps[list as usize])
            }
        })
    }

    /// The list's stamp, unless the client has seen it. Read the list after this, so that it is no older.
    pub(super) async fn version(&mut self, list: List, seen: Option<Millis>) -> Result<Option<Millis>> {
        unseen(self.stamp(list).await?, seen)
    }
}

pub(super) fn unseen(stamp: Option<Millis>, seen: Option<Millis>) -> Result<Option<Millis>> {
    if stamp.is_some() && seen >= stamp { Err(Refusal::UP_TO_DATE) } else { Ok(stamp) }
}

/// Ends a query that has found nothing.
pub(super) fn some<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty()).ok_or(Refusal::new(Code::NO_CONTENT, ""))
}
