//! Relationships: contacts and blocks.

mod folder;
mod friend_request;

use std::collections::BTreeSet;

use turms_proto::*;

use super::check::{MAX_NAME, assign, ensure, legal, max_length, set_of};
use super::entity::{some, step};
use super::tx::Effect;
use super::{Entity, Result, Service, Tx};
use crate::config::Settings;
use crate::model::{Folder, Happening, List, Millis, Relationship, Step, UserId, UserList, now};
use crate::store::Source;

const MAX_RELATIONSHIPS: i32 = 10_000;

/// What one user is to another.
#[derive(PartialEq)]
pub(super) enum Regard {
    Stranger,
    Contact,
    Blocked,
}

impl Regard {
    pub(super) fn of(relationship: Option<&Relationship>) -> Self {
        match relationship {
            None => Self::Stranger,
            Some(Relationship { block_date: None, .. }) => Self::Contact,
            Some(_) => Self::Blocked,
        }
    }
}

impl Entity for Relationship {
    fn check(&self, _: &Settings) -> Result {
        max_length("name", self.name.as_deref(), MAX_NAME)
    }

    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        let Some(&Self { owner_id, related_user_id, .. }) = new.or(old) else { return Ok(()) };
        legal(owner_id != related_user_id, "a user cannot be related to themselves")?;
        tx.report(|| Step::of(old, new).map(|(step, it)| Happening::Relationship(step, it)));
        let (mut ledger, blocked) = (tx.user_ledger(owner_id).await?, step(old, new, |it| it.block_date.is_some()));
        ledger.relationships += step(old, new, |_| true);
        ledger.blocks += blocked;
        legal(
            old.is_some() || tx.is_import || ledger.relationships <= MAX_RELATIONSHIPS,
            "a user has at most 10000 relationships",
        )?;
        tx.records.put(&ledger).await?;
        tx.bump(List::OfUser(owner_id, UserList::Relationships)).await?;
        if blocked != 0 {
            tx.then(Effect::Block(owner_id, related_user_id));
        }
        let indexes = |it: Option<&Self>| it.map(|it| it.group_indexes.clone()).unwrap_or_default();
        for index in &indexes(new) - &indexes(old) {
            if !tx.has::<Folder>((owner_id, index)).await? {
                tx.save(&Folder { owner_id, index, name: String::new(), creation_date: now() }).await?;
            }
            tx.bump(List::OfUser(owner_id, UserList::Folders)).await?;
        }
        Ok(())
    }
}

impl Service {
    pub(super) async fn regard(&self, owner: UserId, other: UserId) -> Result<Regard> {
        Ok(Regard::of(self.store.get((owner, other)).await?.as_ref()))
    }

    pub(super) async fn has_blocked(&self, owner: UserId, other: UserId) -> Result<bool> {
        Ok(self.store.reach(owner).await?.has_blocks && self.regard(owner, other).await? == Regard::Blocked)
    }
}

fn new_relationship(owner_id: UserId, related_user_id: UserId) -> Relationship {
    Relationship { owner_id, related_user_id, establishment_date: now(), ..Relationship::default() }
}

impl Tx<'_> {
    /// The users whom I hold unblocked.
    pub(super) async fn contacts(&self, me: UserId) -> Result<Vec<UserId>> {
        let all = self.store.list(Source::<Relationship>::families([me])).await?;
        Ok(all.iter().filter(|it| it.block_date.is_none()).map(|it| it.related_user_id).collect())
    }

    /// Request 202.
    pub(super) async fn create_relationship(&mut self, me: UserId, request: &CreateRelationshipRequest) -> Result {
        let (other, index) = (request.user_id, request.group_index.unwrap_or(0));
        legal(other != me, "a user cannot be related to themselves")?;
        let mut new = new_relationship(me, other);
        assign(&mut new.name, &request.name);
        (new.block_date, new.group_indexes) = (request.blocked.then(now), [index].into());
        new.check(&self.settings)?;
        ensure(!self.has::<Relationship>((me, other)).await?, Code::CREATE_EXISTING_RELATIONSHIP)?;
        self.ensure_user(other).await?;
        self.save(&new).await?;
        let relayed =
            RequestKind::CreateRelationship(CreateRelationshipRequest { group_index: Some(index), ..request.clone() });
        self.tell(|it| it.one_sided_relationship_group_member_added, |it| it.party([other]).saying(relayed));
        Ok(())
    }

    /// Request 212.
    pub(super) async fn update_relationship(&mut self, me: UserId, request: &UpdateRelationshipRequest) -> Result {
        let &UpdateRelationshipRequest { user_id: other, new_group_index: to, delete_group_index: from, .. } = request;
        legal(other != me, "a user cannot be related to themselves")?;
        legal(to.is_none() || to != from, "the two group indexes are equal")?;
        max_length("name", request.name.as_deref(), MAX_NAME)?;
        let mut relationship = match self.get((me, other)).await? {
            Some(relationship) => relationship,
            None => self.ensure_user(other).await.map(|()| new_relationship(me, other))?,
        };
        assign(&mut relationship.name, &request.name);
        if let Some(is_blocked) = request.blocked {
            relationship.block_date = is_blocked.then(|| relationship.block_date.unwrap_or_else(now));
        }
        let indexes = &mut relationship.group_indexes;
        if let Some(to) = to.or((indexes.is_empty() || from.is_some_and(|from| from != 0)).then_some(0)) {
            indexes.retain(|index| Some(*index) != from);
            indexes.insert(to);
        }
        self.save(&relationship).await?;
        self.tell(|it| it.one_sided_relationship_updated, |it| it.party([other]));
        Ok(())
    }

    /// Request 205.
    pub(super) async fn delete_relationship(&mut self, me: UserId, request: &DeleteRelationshipRequest) -> Result {
        let (other, index) = (request.user_id, request.group_index);
        let mine = self.get::<Relationship>((me, other)).await?;
        let was_related = mine.is_some();
        if self.take_out(mine, index).await? && self.settings.user.delete_two_sided_relationships {
            let theirs = self.get::<Relationship>((other, me)).await?.filter(|it| it.block_date.is_none());
            self.take_out(theirs, index).await?;
        }
        self.tell(|it| it.one_sided_relationship_group_member_removed, |it| it.party(was_related.then_some(other)));
        Ok(())
    }

    /// Out of one folder, or of all. Returns whether that was the end of the relationship.
    async fn take_out(&mut self, relationship: Option<Relationship>, index: Option<i32>) -> Result<bool> {
        let Some(mut relationship) = relationship else { return Ok(false) };
        relationship.group_indexes.retain(|it| index.is_some_and(|index| *it != index));
        if relationship.group_indexes.is_empty() {
            return self.remove::<Relationship>((relationship.owner_id, relationship.related_user_id)).await;
        }
        self.save(&relationship).await.map(|_| false)
    }

    /// Request 207.
    pub(super) async fn query_related_user_ids(
        &mut self,
        me: UserId,
        request: &QueryRelatedUserIdsRequest,
    ) -> Result<DataKind> {
        let filter = Filter { users: &[], is_blocked: request.blocked, indexes: &request.group_indexes };
        let (found, last_updated_date) = self.relationships(me, filter, request.last_updated_date).await?;
        let longs = found.iter().map(|it| it.related_user_id).collect();
        Ok(DataKind::LongsWithVersion(LongsWithVersion { longs, last_updated_date }))
    }

    /// Request 209.
    pub(super) async fn query_relationships(
        &mut self,
        me: UserId,
        request: &QueryRelationshipsRequest,
    ) -> Result<DataKind> {
        let filter = Filter { users: &request.user_ids, is_blocked: request.blocked, indexes: &request.group_indexes };
        let (found, last_updated_date) = self.relationships(me, filter, request.last_updated_date).await?;
        let to_wire = |it: Relationship| UserRelationship {
            owner_id: Some(it.owner_id),
            related_user_id: Some(it.related_user_id),
            block_date: it.block_date,
            establishment_date: Some(it.establishment_date),
            name: it.name.map(Into::into),
            ..Default::default()
        };
        let user_relationships = found.into_iter().map(to_wire).collect();
        Ok(DataKind::UserRelationshipsWithVersion(UserRelationshipsWithVersion {
            user_relationships,
            last_updated_date,
        }))
    }

    async fn relationships(
        &mut self,
        me: UserId,
        filter: Filter<'_>,
        seen: Option<Millis>,
    ) -> Result<(Vec<Relationship>, Option<Millis>)> {
        let (users, indexes): (_, BTreeSet<_>) = (set_of(filter.users)?, set_of(filter.indexes)?);
        let version = self.version(List::OfUser(me, UserList::Relationships), seen).await?;
        let source =
            if users.is_empty() { Source::families([me]) } else { Source::ids(users.iter().map(|it| (me, *it))) };
        let found = self.store.list::<Relationship>(source).await?.into_iter().filter(|it| {
            filter.is_blocked.is_none_or(|wanted| wanted == it.block_date.is_some())
                && (indexes.is_empty() || !indexes.is_disjoint(&it.group_indexes))
        });
        Ok((some(found)?, version))
    }
}

/// An empty list means any.
struct Filter<'a> {
    users: &'a [UserId],
    is_blocked: Option<bool>,
    indexes: &'a [i32],
}
