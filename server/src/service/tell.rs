//! Relaying a request to those whom its event's switches name. Each session gets it once.

use std::sync::Arc;

use turms_proto::{RequestKind, TurmsNotification, TurmsRequest};

use super::tx::Effect;
use super::{Caller, Result, Service, Tx};
use crate::config::{Notice, Notices};
use crate::model::{GroupId, Party, Relationship, Roster, UserId, now};

#[derive(Default)]
pub(super) struct Telling {
    notice: Notice,
    party: Vec<UserId>,
    groups: Vec<GroupId>,
    /// Whether only their own switch decides for the party, though they are members.
    is_party_apart: bool,
    former_members: Option<Arc<Roster>>,
    /// In place of the request's own.
    kind: Option<RequestKind>,
    reach: Reach,
}

/// Which of the requester's own sessions are told.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reach {
    /// The others, if the switch is on or the requester is in the audience.
    #[default]
    Usual,
    /// The others, if the switch is on.
    BySwitch,
    /// None, and nobody whom the requester has blocked.
    Unblocked,
    /// As usual, and the calling one too. It is for a request that the server makes up.
    WithCaller,
}

impl Telling {
    pub(super) fn of(notice: Notice) -> Self {
        Self { notice, ..Self::default() }
    }

    pub(super) fn party(mut self, users: impl IntoIterator<Item = UserId>) -> Self {
        self.party.extend(users);
        self
    }

    /// Its members are those after the write.
    pub(super) fn group(mut self, groups: impl IntoIterator<Item = GroupId>) -> Self {
        self.groups.extend(groups);
        self
    }

    pub(super) fn other_members(self, group: GroupId) -> Self {
        Self { is_party_apart: true, ..self.group([group]) }
    }

    pub(super) fn former_members(self, roster: Arc<Roster>) -> Self {
        Self { former_members: Some(roster), ..self }
    }

    /// The peer, or the group's members, under the switch for a message's recipients.
    pub(super) fn recipients(mut self, conversation: Party) -> Self {
        self.notice.members = self.notice.party;
        self.party(conversation.user()).group(conversation.group())
    }

    pub(super) fn saying(self, kind: RequestKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    pub(super) fn reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }
}

impl Tx<'_> {
    /// Once the write is stored.
    pub(super) fn tell(&mut self, event: fn(&Notices) -> Notice, audience: impl FnOnce(Telling) -> Telling) {
        self.then(Effect::Tell(audience(Telling::of(event(&self.settings.notices)))));
    }

    pub(super) fn tell_own(&mut self, event: fn(&Notices) -> Notice) {
        self.tell(event, |own| own);
    }
}

impl Service {
    pub(super) async fn tell(&self, me: Caller, request: &TurmsRequest, telling: Telling) -> Result {
        let Telling { notice, party, groups, is_party_apart, former_members, kind, reach } = telling;
        let (mut users, mut excluded, mut rosters) = (Vec::new(), Vec::new(), Vec::from_iter(former_members));
        if notice.party {
            users = party;
        } else if is_party_apart {
            excluded = party;
        }
        for group in groups.into_iter().filter(|_| notice.members || notice.staff) {
            rosters.push(self.store.roster(group).await?);
        }
        excluded.extend(matches!(reach, Reach::BySwitch | Reach::Unblocked).then_some(me.user));
        if reach == Reach::Unblocked {
            let relationships = self.store.cached::<Relationship>(me.user).await?;
            excluded.extend(relationships.iter().filter(|it| it.block_date.is_some()).map(|it| it.related_user_id));
        }
        excluded.sort_unstable();
        let crowd = self.presence.crowd();
        for roster in rosters {
            match notice {
                Notice { members: true, .. } => crowd.among(&roster, |user| users.push(user)),
                Notice { staff: true, .. } => users.extend(roster.staff()),
                _ => {}
            }
        }
        users.retain(|user| excluded.binary_search(user).is_err());
        users.extend(notice.own.then_some(me.user));
        users.sort_unstable();
        users.dedup();
        let seats = users.iter().flat_map(|user| crowd.seats(*user).iter().map(move |seat| (*user, *seat)));
        let is_told = |user, device| (user, device) != (me.user, me.device) || reach == Reach::WithCaller;
        let seats: Vec<_> = seats.filter(|(user, seat)| is_told(*user, seat.device)).map(|(_, seat)| seat).collect();
        drop(crowd);
        if !seats.is_empty() {
            let relayed = match kind {
                kind if reach == Reach::WithCaller => TurmsRequest { kind, ..Default::default() },
                None => request.clone(),
                kind => TurmsRequest { kind, ..request.clone() },
            };
            self.workers.push(seats, &TurmsNotification::relay(now(), me.user, relayed));
        }
        Ok(())
    }
}
