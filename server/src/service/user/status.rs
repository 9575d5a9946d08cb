//! Online statuses: reading, setting and watching them.

use turms_proto::*;

use crate::cluster::{Crowd, Seat};
use crate::config::Notice;
use crate::model::{Membership, Relationship, UserId};
use crate::service::check::{MAX_LIST, known, max_count, set_of};
use crate::service::contact::Regard;
use crate::service::entity::some;
use crate::service::tell::{Reach, Telling};
use crate::service::tx::Effect;
use crate::service::{Handled, Result, Service, Tx};
use crate::store::Source;

fn describe(crowd: &Crowd, user_id: UserId, user_status: UserStatus) -> UserOnlineStatus {
    let seats = crowd.seats(user_id).iter().filter(|_| user_status != UserStatus::OFFLINE);
    UserOnlineStatus { user_id, user_status, device_types: seats.map(|it| it.device).collect(), ..Default::default() }
}

impl Service {
    pub(in crate::service) async fn status_for(&self, user: UserId, viewer: UserId) -> Result<UserOnlineStatus> {
        let is_online = !self.presence.seats(user).is_empty();
        let is_hidden = !is_online || self.has_blocked(user, viewer).await?;
        let crowd = self.presence.crowd();
        Ok(describe(&crowd, user, crowd.status_for(user, viewer, is_hidden)))
    }

    /// Request 2003.
    pub(in crate::service) async fn watch_presence(
        &self,
        me: UserId,
        seat: Seat,
        request: &WatchPresenceRequest,
    ) -> Result<Handled> {
        let ids = Vec::from_iter(set_of(&request.user_ids)?);
        self.presence.watch(me, seat, ids.clone());
        let mut blocks = self.store.list(Source::<Relationship>::ids(ids.iter().map(|user| (*user, me)))).await?;
        blocks.retain(|it| Regard::of(Some(it)) == Regard::Blocked);
        let has_blocked = |user| blocks.binary_search_by_key(&user, |it| it.owner_id).is_ok();
        Ok(Handled::Watching(ids.into_iter().map(|user| (user, has_blocked(user))).collect()))
    }

    pub fn start_watching(&self, seat: Seat, targets: &[(UserId, bool)]) -> DataKind {
        let mut statuses = Vec::new();
        self.presence.start_watching(seat, targets, |crowd, user, status| statuses.push(describe(crowd, user, status)));
        DataKind::UserOnlineStatuses(UserOnlineStatuses { statuses })
    }

    /// Until what it has shown still holds, so that two changes at once cannot leave the older one shown.
    pub(in crate::service) async fn show_block_to_watchers(&self, owner: UserId, other: UserId) -> Result {
        let mut shown = None;
        loop {
            let is_blocked = self.regard(owner, other).await? == Regard::Blocked;
            if shown.replace(is_blocked) == Some(is_blocked) {
                return Ok(());
            }
            self.presence.note_block(owner, other, is_blocked);
        }
    }
}

impl Tx<'_> {
    /// Request 102.
    pub(in crate::service) async fn query_statuses(
        &mut self,
        me: UserId,
        request: &QueryUserOnlineStatusesRequest,
    ) -> Result<DataKind> {
        max_count(request.user_ids.len(), MAX_LIST)?;
        let mut statuses = Vec::new();
        for user in some(request.user_ids.clone())? {
            statuses.push(self.service.status_for(user, me).await?);
        }
        Ok(DataKind::UserOnlineStatuses(UserOnlineStatuses { statuses }))
    }

    /// Request 104.
    pub(in crate::service) async fn update_status(
        &mut self,
        me: UserId,
        request: &UpdateUserOnlineStatusRequest,
    ) -> Result {
        let (status, devices) = (request.user_status, &request.device_types);
        known(status.name())?;
        let mut is_news = true;
        if status == UserStatus::OFFLINE {
            devices.iter().try_for_each(|device| known(device.name()).map(drop))?;
            is_news =
                devices.is_empty() || self.service.presence.seats(me).iter().all(|it| devices.contains(&it.device));
        }
        self.set_status(me, status, devices, CloseStatus::DISCONNECTED_BY_OTHER_DEVICE).await?;

        let notices = &self.settings.notices;
        let (notice, members) = (notices.user_online_status_updated, notices.group_member_online_status_updated);
        self.tell_own(|it| Notice { party: false, ..it.user_online_status_updated });
        if is_news && (notice.party || members) {
            let (contacts, groups) = (self.contacts(me).await?, self.store.cached::<Membership>(me).await?);
            let is_hidden = status == UserStatus::INVISIBLE && self.settings.user.respond_offline_if_invisible;
            let user_status = if is_hidden { UserStatus::OFFLINE } else { status };
            let told = UpdateUserOnlineStatusRequest { user_status, ..request.clone() };
            let others = Telling::of(Notice { own: false, members, ..notice }).party(contacts).reach(Reach::Unblocked);
            let others = others.group(groups.iter().map(|it| it.group_id));
            self.then(Effect::Tell(others.saying(RequestKind::UpdateUserOnlineStatus(told))));
        }
        Ok(())
    }

    /// OFFLINE ends the sessions of those devices, or with none listed all.
    pub async fn set_status(
        &mut self,
        user: UserId,
        status: UserStatus,
        devices: &[DeviceType],
        why: CloseStatus,
    ) -> Result {
        if status == UserStatus::OFFLINE {
            return self.end_sessions(user, devices, why).await;
        }
        self.then(Effect::SetStatus(user, status));
        Ok(())
    }
}
