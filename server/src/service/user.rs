//! Users, their relationships and their online status.

use turms_proto::{Code, DataKind, QueryUserOnlineStatusesRequest, UserOnlineStatus, UserOnlineStatuses, UserStatus};

use super::check::{ensure, legal, max_length, not_future};
use super::{Caller, Handled, Result, Service, password};
use crate::model::{Millis, ProfileAccess, Relationship, User, UserId, now};
use crate::store::Batch;

const MAX_RELATIONSHIP_NAME: i32 = 100;

pub struct NewUser {
    pub id: Option<UserId>,
    pub password: Option<String>,
    pub name: Option<String>,
    pub intro: Option<String>,
    pub profile_picture: Option<String>,
    pub profile_access: Option<ProfileAccess>,
    pub role_id: Option<i64>,
    pub registration_date: Option<Millis>,
    pub is_active: Option<bool>,
}

pub struct NewRelationship {
    pub owner_id: UserId,
    pub related_user_id: UserId,
    pub name: Option<String>,
    pub block_date: Option<Millis>,
    pub establishment_date: Option<Millis>,
}

impl Service {
    pub async fn create_user(&self, new: NewUser) -> Result<User> {
        let settings = &self.settings.user;
        legal(new.id != Some(0), "0 is not a user id")?;
        legal(new.password.is_some() || settings.min_password_length == 0, "a password is required")?;
        let text = new.password.unwrap_or_default();
        legal(text.encode_utf16().count() as i64 >= settings.min_password_length.into(), "the password is too short")?;
        max_length("password", Some(&text), settings.max_password_length)?;
        max_length("name", new.name.as_deref(), settings.max_name_length)?;
        max_length("intro", new.intro.as_deref(), settings.max_intro_length)?;
        max_length("profile picture", new.profile_picture.as_deref(), settings.max_profile_picture_length)?;
        let registration_date = not_future("registration date", new.registration_date)?.unwrap_or_else(now);
        let algorithm = self.settings.password.user_password_encoding_algorithm;
        let user = User {
            id: 0,
            password: if text.is_empty() { None } else { Some(password::hash(&self.compute, algorithm, text).await?) },
            name: new.name.unwrap_or_default(),
            intro: new.intro.unwrap_or_default(),
            profile_picture: new.profile_picture,
            profile_access: new.profile_access.unwrap_or_default(),
            role_id: new.role_id.unwrap_or_default(),
            registration_date,
            last_updated_date: registration_date,
            deletion_date: None,
            is_active: new.is_active.unwrap_or(settings.activate_user_when_added),
        };
        self.transact(|| async {
            if let Some(id) = new.id {
                let is_free = self.store.get::<User>(id).await?.is_none();
                ensure(is_free, Code::RECORD_CONTAINS_DUPLICATE_KEY, "a user with that id exists")?;
            }
            let user = User { id: new.id.unwrap_or_else(|| self.store.new_id()), ..user.clone() };
            Ok((Batch::default().insert(&user), user))
        })
        .await
    }

    /// A deleted one does not count.
    pub async fn has_user(&self, id: UserId) -> Result<bool> {
        Ok(self.store.get::<User>(id).await?.is_some_and(|user| user.record.deletion_date.is_none()))
    }

    pub async fn create_relationship(&self, new: NewRelationship) -> Result {
        legal(new.owner_id != new.related_user_id, "a user cannot be related to themselves")?;
        max_length("name", new.name.as_deref(), MAX_RELATIONSHIP_NAME)?;
        let relationship = Relationship {
            owner_id: new.owner_id,
            related_user_id: new.related_user_id,
            name: new.name,
            block_date: not_future("block date", new.block_date)?,
            establishment_date: not_future("establishment date", new.establishment_date)?.unwrap_or_else(now),
            group_indexes: vec![0],
        };
        self.transact(|| async {
            let is_new = self.store.get::<Relationship>((new.owner_id, new.related_user_id)).await?.is_none();
            ensure(is_new, Code::CREATE_EXISTING_RELATIONSHIP, "the relationship exists")?;
            Ok((Batch::default().insert(&relationship), ()))
        })
        .await
    }

    #[inline]
    pub(super) async fn regard(&self, owner: UserId, other: UserId) -> Result<Regard> {
        Ok(match self.store.cached::<Relationship>(owner).await?.by_id((owner, other)) {
            None => Regard::Stranger,
            Some(Relationship { block_date: None, .. }) => Regard::Contact,
            Some(_) => Regard::Blocked,
        })
    }

    /// Request 102.
    pub(super) async fn query_statuses(&self, me: Caller, request: QueryUserOnlineStatusesRequest) -> Result<Handled> {
        if request.user_ids.is_empty() {
            return Ok(Handled::no_content());
        }
        let mut statuses = Vec::with_capacity(request.user_ids.len());
        for user_id in request.user_ids {
            let mut status = UserOnlineStatus { user_id, user_status: UserStatus::OFFLINE, ..Default::default() };
            let online = self.presence.users().get(&user_id).map(|online| (online.status, online.seats.clone()));
            if let Some((user_status, seats)) = online
                && (user_id == me.user || self.shows_status(user_id, user_status, me.user).await?)
            {
                (status.user_status, status.device_types) = (user_status, seats.iter().map(|it| it.device).collect());
            }
            statuses.push(status);
        }
        Ok(Handled::data(DataKind::UserOnlineStatuses(UserOnlineStatuses { statuses })))
    }

    async fn shows_status(&self, user: UserId, status: UserStatus, viewer: UserId) -> Result<bool> {
        let is_hidden = status == UserStatus::INVISIBLE && self.settings.user.respond_offline_if_invisible;
        Ok(!is_hidden && self.regard(user, viewer).await? != Regard::Blocked)
    }
}

/// What one user is to another.
#[derive(PartialEq)]
pub(super) enum Regard {
    Stranger,
    Contact,
    Blocked,
}
