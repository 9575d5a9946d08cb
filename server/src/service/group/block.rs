//! A group's blocklist.

use turms_proto::*;

use crate::model::*;
use crate::service::check::{ensure, legal};
use crate::service::entity::some;
use crate::service::{Entity, Result, Tx};
use crate::store::Source;

impl Entity for GroupBlock {
    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        let Some(&Self { group_id, user_id, .. }) = new.or(old) else { return Ok(()) };
        if old.is_none() {
            tx.remove::<Member>((group_id, user_id)).await?;
        }
        tx.bump(List::OfGroup(group_id, GroupList::Blocks)).await
    }
}

impl Tx<'_> {
    /// Request 400.
    pub(in crate::service) async fn block_from_group(
        &mut self,
        me: UserId,
        request: &CreateGroupBlockedUserRequest,
    ) -> Result {
        let &CreateGroupBlockedUserRequest { group_id, user_id, .. } = request;
        legal(user_id != me, "a user cannot block themselves")?;
        let my_role = self.ensure_staff(group_id, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_ADD_BLOCKED_USER).await?;
        self.ensure_outranks(my_role, group_id, user_id).await?;
        ensure(!self.has::<GroupBlock>((group_id, user_id)).await?, Code::RECORD_CONTAINS_DUPLICATE_KEY)?;
        // A member whose user has been deleted can still be put out.
        if !self.has::<Member>((group_id, user_id)).await? {
            self.ensure_user(user_id).await?;
        }
        self.tell(|it| it.group_blocked_user_added, |it| it.party([user_id]).group([group_id]));
        self.save(&GroupBlock { group_id, user_id, requester_id: me, block_date: now() }).await.map(drop)
    }

    /// Request 401.
    pub(in crate::service) async fn unblock_from_group(
        &mut self,
        me: UserId,
        request: &DeleteGroupBlockedUserRequest,
    ) -> Result {
        let &DeleteGroupBlockedUserRequest { group_id, user_id, .. } = request;
        self.ensure_staff(group_id, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_REMOVE_BLOCKED_USER).await?;
        if self.remove::<GroupBlock>((group_id, user_id)).await? {
            self.tell(|it| it.group_blocked_user_removed, |it| it.party([user_id]).group([group_id]));
        }
        Ok(())
    }

    /// Request 402.
    pub(in crate::service) async fn query_blocked_ids(
        &mut self,
        me: UserId,
        request: &QueryGroupBlockedUserIdsRequest,
    ) -> Result<DataKind> {
        self.blocked(me, request.group_id, request.last_updated_date).await.map(DataKind::LongsWithVersion)
    }

    /// Request 403.
    pub(in crate::service) async fn query_blocked_users(
        &mut self,
        me: UserId,
        request: &QueryGroupBlockedUserInfosRequest,
    ) -> Result<DataKind> {
        let LongsWithVersion { longs, last_updated_date } =
            self.blocked(me, request.group_id, request.last_updated_date).await?;
        let user_infos = some(self.profiles(me, longs).await?)?;
        Ok(DataKind::UserInfosWithVersion(UserInfosWithVersion { user_infos, last_updated_date }))
    }

    async fn blocked(&mut self, me: UserId, group: GroupId, seen: Option<Millis>) -> Result<LongsWithVersion> {
        ensure(self.has::<Member>((group, me)).await?, Code::NOT_GROUP_MEMBER_TO_QUERY_GROUP_MEMBER_INFO)?;
        let last_updated_date = self.version(List::OfGroup(group, GroupList::Blocks), seen).await?;
        let blocks = self.store.list(Source::<GroupBlock>::families([group])).await?;
        Ok(LongsWithVersion { longs: some(blocks.iter().map(|it| it.user_id))?, last_updated_date })
    }
}
