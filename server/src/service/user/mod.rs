//! Users and their profiles.

mod nearby;
mod search;
mod settings;
mod status;

use turms_proto::*;

pub(super) use self::search::Search;
use super::check::{MAX_NAME, assign, ensure, known, legal, max_length, set_of};
use super::contact::Regard;
use super::tx::Effect;
use super::{DEFAULT_ID, Entity, Result, Service, Tx, custom, password};
use crate::config::Settings;
use crate::model::{Departed, Folder, Party, PasswordHash, ProfileAccess, User, UserId, UserLedger, UserRole};
use crate::store::Source;

impl Entity for User {
    fn check(&self, settings: &Settings) -> Result {
        max_length("name", Some(&self.name), settings.user.max_name_length)?;
        max_length("intro", Some(&self.intro), settings.user.max_intro_length)?;
        max_length("profile picture", self.profile_picture.as_deref(), settings.user.max_profile_picture_length)
    }

    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        let Some(old) = old else { return tx.register(new).await };
        if old.is_live() && !new.is_some_and(User::is_live) || new.is_none() {
            tx.end_sessions(old.id, &[], CloseStatus::USER_IS_DELETED_OR_INACTIVATED).await?;
        } else if new.is_some_and(|new| new.password != old.password) {
            tx.revoke_tokens(old.id, DeviceType::ALL_KNOWN).await?;
        }
        if old.deletion_date.is_none() && new.is_none_or(|new| new.deletion_date.is_some()) {
            tx.then(Effect::Count(&tx.service.counters.deleted_users));
        }
        if new.is_none() {
            tx.records.put(&Departed(Party::User(old.id))).await?;
            tx.then(Effect::Sweep);
        }
        Ok(())
    }
}

impl Entity for UserRole {
    fn check(&self, _: &Settings) -> Result {
        max_length("name", self.name.as_deref(), MAX_NAME)
    }

    async fn follow(_: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        legal(new.is_some() || old.is_none_or(|old| old.id != DEFAULT_ID), "the default role cannot be deleted")
    }
}

impl Service {
    /// Checks a user's new password.
    pub fn check_new_password(&self, password: &str) -> Result {
        let rules = &self.settings().user;
        legal(password.encode_utf16().count() as i64 >= rules.min_password_length.into(), "the password is too short")?;
        max_length("password", Some(password), rules.max_password_length)
    }

    pub async fn hash_user_password(&self, password: &str) -> Result<PasswordHash> {
        let algorithm = self.settings().password.user_password_encoding_algorithm;
        password::hash(&self.compute, algorithm, password.into()).await
    }

    pub(super) async fn may_see(&self, me: UserId, user: &User) -> Result<bool> {
        Ok(match user.profile_access {
            _ if user.deletion_date.is_some() => false,
            ProfileAccess::All => true,
            _ if user.id == me => true,
            ProfileAccess::AllExceptBlockedUsers => !self.has_blocked(user.id, me).await?,
            ProfileAccess::Friends => self.regard(user.id, me).await? == Regard::Contact,
        })
    }
}

impl Tx<'_> {
    async fn register(&mut self, user: Option<&User>) -> Result {
        let Some(&User { id, registration_date, .. }) = user else { return Ok(()) };
        legal(id != 0, "0 is not a user id")?;
        ensure(!self.has::<Departed>((0, Party::User(id))).await?, Code::RECORD_CONTAINS_DUPLICATE_KEY)?;
        let is_known = self.has::<UserLedger>(id).await?;
        if !self.has::<Folder>((id, 0)).await? {
            self.save(&Folder { owner_id: id, creation_date: registration_date, ..Folder::default() }).await?;
        }
        if !is_known {
            let ledger = self.user_ledger(id).await?;
            self.records.put(&UserLedger { stamps: [registration_date; _], ..ledger }).await?;
        }
        self.then(Effect::Count(&self.service.counters.registered_users));
        Ok(())
    }

    /// Where users must have a record, a request can name only those who do.
    pub(super) async fn ensure_user(&mut self, id: UserId) -> Result {
        legal(self.is_user(id).await?, "the user does not exist")
    }

    pub(super) async fn is_user(&mut self, id: UserId) -> Result<bool> {
        Ok(!self.settings.gateway.session.checks_passwords()
            || self.get::<User>(id).await?.is_some_and(|user| user.deletion_date.is_none()))
    }

    /// Those of the users whom I may see.
    pub(super) async fn profiles(&self, me: UserId, ids: impl IntoIterator<Item = UserId>) -> Result<Vec<UserInfo>> {
        let mut infos = Vec::new();
        for user in self.store.list(Source::<User>::ids(ids)).await? {
            infos.extend(self.service.may_see(me, &user).await?.then(|| self.profile(user)));
        }
        Ok(infos)
    }

    fn profile(&self, user: User) -> UserInfo {
        UserInfo {
            id: Some(user.id),
            user_defined_attributes: custom::to_wire(&self.settings.user.attributes.declared, &user.attributes, &[]),
            name: Some(user.name.into()),
            intro: Some(user.intro.into()),
            profile_picture: user.profile_picture.map(Into::into),
            profile_access_strategy: Some(ProfileAccessStrategy(user.profile_access as i32)),
            registration_date: Some(user.registration_date),
            last_updated_date: Some(user.last_updated_date.max(user.registration_date)),
            active: Some(user.is_active),
            ..Default::default()
        }
    }

    /// Request 100.
    pub(super) async fn query_profiles(&mut self, me: UserId, request: &QueryUserProfilesRequest) -> Result<DataKind> {
        let (ids, mut user_infos) = (set_of(&request.user_ids)?, Vec::new());
        if let Some(text) = Search::text(&request.name) {
            ensure(self.settings.searches_users, Code::SEARCHING_USER_IS_DISABLED)?;
            let mut search = Search::new(text, request.skip, request.limit, &request.fields_to_highlight)?;
            let mut scan = search.scan(self.store, User::BY_NAME, ids).await?;
            while let Some(users) = search.next(&mut scan).await? {
                for user in users {
                    if search.matches(&user.name) && self.service.may_see(me, &user).await? && search.takes() {
                        user_infos.push(self.profile(User { name: search.marked(&user.name), ..user }));
                    }
                }
            }
        } else {
            user_infos = self.profiles(me, ids).await?;
            user_infos.retain(|info| info.last_updated_date > request.last_updated_date);
        }
        let last_updated_date = user_infos.iter().filter_map(|info| info.last_updated_date).max();
        Ok(DataKind::UserInfosWithVersion(UserInfosWithVersion { user_infos, last_updated_date }))
    }

    /// Request 105.
    pub(super) async fn update_profile(&mut self, me: UserId, request: &UpdateUserRequest) -> Result {
        let settings = self.settings.clone();
        let edit = |user: &mut User| {
            custom::merge_attributes(
                &settings.user.attributes,
                &request.user_defined_attributes,
                &mut user.attributes,
            )?;
            assign(&mut user.name, &request.name);
            assign(&mut user.intro, &request.intro);
            assign(&mut user.profile_picture, &request.profile_picture);
            if let Some(access) = request.profile_access_strategy {
                user.profile_access = known(ProfileAccess::from_number(access.0))?;
            }
            Result::Ok(())
        };
        let mut given = User::default();
        edit(&mut given).and_then(|()| given.check(&settings))?;
        let mut password = None;
        if let Some(text) = &request.password {
            self.service.check_new_password(text)?;
            password = Some(self.service.hash_user_password(text).await?);
        }

        let Some(mut user) = self.get::<User>(me).await? else { return Ok(()) };
        edit(&mut user)?;
        user.password = password.or(user.password);
        self.advance(&mut user.last_updated_date);
        self.save(&user).await?;

        let is_public = [&request.name, &request.intro, &request.profile_picture].iter().any(|it| it.is_some())
            || !request.user_defined_attributes.is_empty();
        let contacts =
            if is_public && settings.notices.user_info_updated.party { self.contacts(me).await? } else { Vec::new() };
        let relayed = RequestKind::UpdateUser(UpdateUserRequest { password: None, ..request.clone() });
        self.tell(|it| it.user_info_updated, |it| it.party(contacts).saying(relayed));
        Ok(())
    }
}
