//! A user's own settings, and those for each conversation.

use std::collections::BTreeSet;

use turms_proto::{self as proto, *};

use crate::config::Notice;
use crate::model::{ConversationSettings, Member, Party, Relationship, UserId, UserSettings};
use crate::service::check::{ensure, legal, set_of};
use crate::service::conversation::user_or_group;
use crate::service::tell::Telling;
use crate::service::tx::Effect;
use crate::service::{Result, Tx, custom};
use crate::store::{Record, Source};

impl Tx<'_> {
    /// Request 106.
    pub(in crate::service) async fn update_user_settings(
        &mut self,
        me: UserId,
        request: &UpdateUserSettingsRequest,
    ) -> Result {
        let old = self.get::<UserSettings>(me).await?.map(|it| it.preferences);
        if let Some(preferences) = custom::merge_settings(&self.settings.user.settings, &request.settings, old)? {
            self.records.put(&UserSettings { user_id: me, preferences }).await?;
            self.tell_own(|it| it.user_setting_updated);
        }
        Ok(())
    }

    /// Request 107.
    pub(in crate::service) async fn delete_user_settings(
        &mut self,
        me: UserId,
        request: &DeleteUserSettingsRequest,
    ) -> Result {
        let names = custom::doomed_names(&self.settings.user.settings, &request.names)?;
        if let Some(mut record) = self.get::<UserSettings>(me).await?.filter(|_| !names.is_empty()) {
            record.preferences.delete(&names);
            self.records.put(&record).await?;
            self.tell_own(|it| it.user_setting_deleted);
        }
        Ok(())
    }

    /// Request 108.
    pub(in crate::service) async fn query_user_settings(
        &mut self,
        me: UserId,
        request: &QueryUserSettingsRequest,
    ) -> Result<DataKind> {
        set_of(&request.names)?;
        let found = self.get::<UserSettings>(me).await?.map(|it| it.preferences);
        let found =
            found.filter(|it| Some(it.last_updated_date) >= request.last_updated_date_start).ok_or(Code::NO_CONTENT)?;
        Ok(DataKind::UserSettings(proto::UserSettings {
            settings: custom::to_wire(&self.settings.user.settings.declared, &found.values, &request.names),
            last_updated_date: Some(found.last_updated_date),
            ..Default::default()
        }))
    }

    /// Request 1102.
    pub(in crate::service) async fn update_conversation_settings(
        &mut self,
        me: UserId,
        request: &UpdateConversationSettingsRequest,
    ) -> Result {
        let conversation = user_or_group(request.user_id, request.group_id)?;
        match conversation {
            _ if request.settings.is_empty() => return Ok(()),
            Party::User(peer) => {
                legal(peer != me, "a user has no conversation settings for themselves")?;
                let is_related = self.has::<Relationship>((me, peer)).await?;
                ensure(is_related, Code::NOT_RELATED_USER_TO_UPDATE_PRIVATE_CONVERSATION_SETTING)?;
            }
            Party::Group(group) => {
                ensure(
                    self.has::<Member>((group, me)).await?,
                    Code::NOT_GROUP_MEMBER_TO_UPDATE_GROUP_CONVERSATION_SETTING,
                )?;
            }
        }
        let old = self.get::<ConversationSettings>((me, conversation)).await?.map(|it| it.preferences);
        if let Some(preferences) = custom::merge_settings(&self.settings.conversation.settings, &request.settings, old)?
        {
            self.records.put(&ConversationSettings { user_id: me, conversation, preferences }).await?;
            self.tell_own(match conversation {
                Party::User(_) => |it| it.private_conversation_setting_updated,
                Party::Group(_) => |it| it.group_conversation_setting_updated,
            });
        }
        Ok(())
    }

    /// Request 1100.
    pub(in crate::service) async fn delete_conversation_settings(
        &mut self,
        me: UserId,
        request: &DeleteConversationSettingsRequest,
    ) -> Result {
        let names = custom::doomed_names(&self.settings.conversation.settings, &request.names)?;
        let (found, mut own) = (self.conversation_settings(me, &request.user_ids, &request.group_ids).await?, false);
        for id in found.iter().filter(|_| !names.is_empty()).map(Record::id) {
            let Some(mut record) = self.get::<ConversationSettings>(id).await? else { continue };
            record.preferences.delete(&names);
            self.records.put(&record).await?;
            own |= match record.conversation {
                Party::User(_) => self.settings.notices.private_conversation_setting_deleted.own,
                Party::Group(_) => self.settings.notices.group_conversation_setting_deleted.own,
            };
        }
        self.then(Effect::Tell(Telling::of(Notice { own, ..Notice::default() })));
        Ok(())
    }

    /// Request 1101.
    pub(in crate::service) async fn query_conversation_settings(
        &mut self,
        me: UserId,
        request: &QueryConversationSettingsRequest,
    ) -> Result<DataKind> {
        set_of(&request.names)?;
        let mut found = self.conversation_settings(me, &request.user_ids, &request.group_ids).await?;
        found.retain(|it| Some(it.preferences.last_updated_date) >= request.last_updated_date_start);
        let declared = &self.settings.conversation.settings.declared;
        let to_wire = |ConversationSettings { conversation, preferences, .. }| proto::ConversationSettings {
            user_id: conversation.user(),
            group_id: conversation.group(),
            settings: custom::to_wire(declared, &preferences.values, &request.names),
            last_updated_date: Some(preferences.last_updated_date),
            ..Default::default()
        };
        let conversation_settings_list = found.into_iter().map(to_wire).collect();
        Ok(DataKind::ConversationSettingsList(ConversationSettingsList { conversation_settings_list }))
    }

    /// For those conversations, or with none listed for all.
    async fn conversation_settings(
        &self,
        me: UserId,
        users: &[i64],
        groups: &[i64],
    ) -> Result<Vec<ConversationSettings>> {
        let (users, groups) =
            (set_of(users)?.into_iter().map(Party::User), set_of(groups)?.into_iter().map(Party::Group));
        let ids = BTreeSet::from_iter(users.chain(groups).map(|party| (me, party)));
        Ok(self.store.list(if ids.is_empty() { Source::families([me]) } else { Source::ids(ids) }).await?)
    }
}
