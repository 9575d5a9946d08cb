//! Folders of contacts, which the protocol calls relationship groups.

use turms_proto::*;

use crate::config::Settings;
use crate::model::{Folder, List, Relationship, UserId, UserList, now};
use crate::service::check::{MAX_NAME, legal, max_length};
use crate::service::entity::step;
use crate::service::{Entity, Result, Tx};
use crate::store::{Record, Source};

const MAX_FOLDERS: i32 = 100;

impl Entity for Folder {
    fn check(&self, _: &Settings) -> Result {
        max_length("name", Some(&self.name), MAX_NAME)
    }

    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        let Some(&Self { owner_id, .. }) = new.or(old) else { return Ok(()) };
        let mut ledger = tx.user_ledger(owner_id).await?;
        ledger.folders += step(old, new, |_| true);
        legal(
            old.is_some() || tx.is_import || ledger.folders <= MAX_FOLDERS,
            "a user has at most 100 relationship groups",
        )?;
        tx.records.put(&ledger).await?;
        tx.bump(List::OfUser(owner_id, UserList::Folders)).await
    }
}

impl Tx<'_> {
    async fn new_folder_index(&mut self, owner: UserId) -> Result<i32> {
        loop {
            let index = fastrand::i32(1..);
            if !self.has::<Folder>((owner, index)).await? {
                return Ok(index);
            }
        }
    }

    /// Request 201.
    pub(in crate::service) async fn create_folder(
        &mut self,
        me: UserId,
        request: &CreateRelationshipGroupRequest,
    ) -> Result<DataKind> {
        let index = self.new_folder_index(me).await?;
        let folder = Folder { owner_id: me, index, name: request.name.to_string(), creation_date: now() };
        folder.check(&self.settings)?;
        self.save(&folder).await.map(|_| DataKind::Long(index.into()))
    }

    /// Request 211.
    pub(in crate::service) async fn rename_folder(
        &mut self,
        me: UserId,
        request: &UpdateRelationshipGroupRequest,
    ) -> Result {
        max_length("name", Some(&request.new_name), MAX_NAME)?;
        let Some(folder) = self.get::<Folder>((me, request.group_index)).await? else { return Ok(()) };
        if self.save(&Folder { name: request.new_name.to_string(), ..folder }).await? {
            let is_wanted = self.settings.notices.one_sided_relationship_group_updated.party;
            let members = if is_wanted { self.in_folder(me, request.group_index).await? } else { Vec::new() };
            self.tell(|it| it.one_sided_relationship_group_updated, |it| it.party(members));
        }
        Ok(())
    }

    /// Request 204.
    pub(in crate::service) async fn delete_folder(
        &mut self,
        me: UserId,
        request: &DeleteRelationshipGroupRequest,
    ) -> Result {
        let (from, to, mut members) = (request.group_index, request.target_group_index.unwrap_or(0), Vec::new());
        legal(from != 0, "the default relationship group cannot be deleted")?;
        if from != to && self.remove::<Folder>((me, from)).await? {
            members = self.in_folder(me, from).await?;
        }
        for &member in &members {
            let Some(mut relationship) = self.get::<Relationship>((me, member)).await? else { continue };
            relationship.group_indexes.remove(&from);
            relationship.group_indexes.insert(to);
            self.save(&relationship).await?;
        }
        let relayed = DeleteRelationshipGroupRequest { target_group_index: Some(to), ..request.clone() };
        let relayed = RequestKind::DeleteRelationshipGroup(relayed);
        self.tell(|it| it.one_sided_relationship_group_deleted, |it| it.party(members).saying(relayed));
        Ok(())
    }

    async fn in_folder(&self, me: UserId, index: i32) -> Result<Vec<UserId>> {
        let all = self.store.list(Source::<Relationship>::families([me])).await?;
        Ok(all.iter().filter(|it| it.group_indexes.contains(&index)).map(|it| it.id().1).collect())
    }

    /// Request 208.
    pub(in crate::service) async fn query_folders(
        &mut self,
        me: UserId,
        request: &QueryRelationshipGroupsRequest,
    ) -> Result<DataKind> {
        let last_updated_date = self.version(List::OfUser(me, UserList::Folders), request.last_updated_date).await?;
        let folders = self.store.list(Source::<Folder>::families([me])).await?.into_iter();
        let to_wire =
            |it: Folder| UserRelationshipGroup { index: it.index, name: it.name.into(), ..Default::default() };
        let user_relationship_groups = folders.map(to_wire).collect();
        let list = UserRelationshipGroupsWithVersion { user_relationship_groups, last_updated_date };
        Ok(DataKind::UserRelationshipGroupsWithVersion(list))
    }
}
