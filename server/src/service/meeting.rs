//! Meetings, their invitations and their tokens. The sound and pictures are another server's to carry.

use std::collections::BTreeSet;

use aws_lc_rs::hmac;
use subtle::ConstantTimeEq;
use turms_proto::{self as proto, *};

use super::check::{assign, ensure, legal, set_of};
use super::{Entity, Post, Refusal, Result, Service, Tx, password};
use crate::config::{Lengths, MeetingIdType, Meetings, Notice, Notices, PasswordPolicy, PasswordType};
use crate::livekit;
use crate::model::{Meeting, *};
use crate::store::Source;

/// How long a meeting lasts after its start or its last ACCEPT, unless LiveKit says when it ends.
const LIFETIME: Millis = 3_600_000;

impl Entity for Meeting {}

fn check_length(name: &str, text: &Option<ByteString>, &Lengths { min_length, max_length }: &Lengths) -> Result {
    let fits = |text: &ByteString| (min_length.into()..=max_length.into()).contains(&text.encode_utf16().count());
    let unfit = || Refusal::illegal(format!("the {name} must have {min_length} to {max_length} UTF-16 units"));
    text.as_ref().is_none_or(fits).then_some(()).ok_or_else(unfit)
}

fn generate_password(rules: &Meetings) -> Result<String> {
    let all = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let letters = match rules.password_type {
        PasswordType::Numeric => &all[..10],
        PasswordType::Alphabetic => &all[10..],
        PasswordType::Alphanumeric => all,
    };
    let below = |end: usize| password::random_id().map(|number| number as usize % end);
    let [least, most] = [rules.password.min_length, rules.password.max_length].map(usize::from);
    let length = least + below(most.saturating_sub(least) + 1)?;
    (0..length).map(|_| below(letters.len()).map(|place| char::from(letters[place]))).collect()
}

fn shown(meeting: Meeting) -> proto::Meeting {
    proto::Meeting {
        end_date: meeting.end_date.filter(|_| meeting.has_ended(now())),
        id: meeting.id,
        user_id: meeting.invited.user(),
        group_id: meeting.invited.group(),
        creator_id: meeting.creator_id,
        name: meeting.name.map(Into::into),
        intro: meeting.intro.map(Into::into),
        password: meeting.password.map(Into::into),
        start_date: meeting.start_date,
        cancel_date: meeting.cancel_date,
        ..Default::default()
    }
}

fn livekit_failure(error: anyhow::Error) -> Refusal {
    Refusal::failed("LiveKit", error)
}

impl Tx<'_> {
    /// It refuses one that I may not view.
    async fn meeting(&mut self, me: UserId, id: Option<i64>, otherwise: Code) -> Result<Meeting> {
        let meeting = self.get::<Meeting>(id.ok_or(otherwise)?).await?.ok_or(otherwise)?;
        let is_invited = match meeting.invited {
            Party::User(user) => user == me,
            Party::Group(group) => self.role(group, me).await?.is_some(),
        };
        ensure(is_invited || meeting.creator_id == me, otherwise).map(|()| meeting)
    }

    /// The switch for participants covers the requester's other devices too.
    fn tell_participants(&mut self, event: fn(&Notices) -> Notice, meeting: &Meeting, kind: RequestKind) {
        let &Meeting { creator_id, invited, .. } = meeting;
        self.tell(event, |all| all.recipients(invited).party([creator_id]).saying(kind));
    }

    /// Request 900.
    pub(super) async fn create_meeting(&mut self, me: UserId, request: &CreateMeetingRequest) -> Result<DataKind> {
        let (settings, creation_date) = (self.settings.clone(), now());
        let rules = &settings.meeting;
        check_length("name", &request.name, &rules.name)?;
        check_length("intro", &request.intro, &rules.intro)?;
        let password = match (rules.password_policy, &request.password) {
            (PasswordPolicy::Generated, _) | (PasswordPolicy::GivenOrGenerated, None) => {
                Some(generate_password(rules)?)
            }
            (PasswordPolicy::Prohibited, Some(_)) => return Err(Refusal::illegal("meetings cannot have a password")),
            (PasswordPolicy::Required, None) => return Err(Refusal::illegal("a meeting needs a password")),
            (_, given) => {
                check_length("password", given, &rules.password).map(|()| given.as_deref().map(Into::into))?
            }
        };
        let start_date = request.start_date.unwrap_or(creation_date).max(creation_date);
        let latest = creation_date + 1000 * Millis::from(rules.max_allowed_start_date_offset_seconds);
        legal(start_date <= latest, "start_date is too far ahead")?;
        let invited = match (request.user_id, request.group_id) {
            (Some(user), None) => Party::User(user),
            (None, Some(group)) => Party::Group(group),
            _ => return Err(Refusal::illegal("a meeting needs a user_id or a group_id, and not both")),
        };
        self.service.check_permission(&settings, me, invited).await?;
        let ids = if rules.id_type == MeetingIdType::Digit9 { 1_000_000_000 } else { 10_000_000_000 };
        let id = loop {
            let id = 1 + password::random_id()? % (ids - 1);
            if !self.has::<Meeting>(id).await? {
                break id;
            }
        };
        self.count_against_quota(me, id).await?;

        let mut end_date = Some(start_date + LIFETIME);
        if let Some(livekit) = self.service.parts.livekit.as_ref().filter(|_| start_date == creation_date) {
            // Before the write, so that a failure invites nobody. A room that is never used closes by itself.
            livekit.open_room(id, invited).await.map_err(livekit_failure)?;
            end_date = None;
        }
        let [name, intro] = [&request.name, &request.intro].map(|text| text.as_deref().map(Into::into));
        let meeting = Meeting {
            id,
            creator_id: me,
            invited,
            name,
            intro,
            password,
            creation_date,
            start_date,
            end_date,
            cancel_date: None,
        };
        self.save(&meeting).await?;
        let records =
            vec![vec![system_record::MEETING].into(), proto::Meeting { user_id: None, ..shown(meeting) }.to_bytes()];
        let (kind, body) = (MessageKind::System, MessageBody { records, ..MessageBody::default() });
        self.post(Post {
            id: None,
            sender_id: me,
            target: invited,
            kind,
            body,
            is_sent: true,
            sender_device: self.device(),
        });
        Ok(DataKind::Long(id))
    }

    async fn count_against_quota(&mut self, creator_id: UserId, new: i64) -> Result {
        let quota @ 1.. = self.settings.meeting.max_active_meeting_count_per_user else { return Ok(()) };
        let mut ids = vec![new];
        for id in self.get::<OpenMeetings>(creator_id).await?.map(|open| open.ids).unwrap_or_default() {
            let is_open =
                self.get::<Meeting>(id).await?.is_some_and(|it| it.cancel_date.is_none() && !it.has_ended(now()));
            ids.extend(is_open.then_some(id));
        }
        ensure(ids.len() <= quota as usize, Code::CREATE_MEETING_EXCEEDING_MAX_ACTIVE_MEETING_COUNT)?;
        Ok(self.records.put(&OpenMeetings { creator_id, ids }).await?)
    }

    /// Request 901.
    pub(super) async fn cancel_meeting(&mut self, me: UserId, request: &DeleteMeetingRequest) -> Result {
        ensure(self.settings.meeting.allow_cancel, Code::CANCELING_MEETING_IS_DISABLED)?;
        let meeting = self.meeting(me, request.id, Code::CANCEL_NONEXISTENT_MEETING).await?;
        ensure(meeting.creator_id == me, Code::NOT_CREATOR_TO_CANCEL_MEETING)?;
        if meeting.cancel_date.is_some() {
            return Ok(());
        }
        if let Some(livekit) = &self.service.parts.livekit {
            livekit.close_room(meeting.id).await.map_err(livekit_failure)?;
        }
        self.tell_participants(|it| it.meeting_canceled, &meeting, RequestKind::DeleteMeeting(request.clone()));
        self.save(&Meeting { cancel_date: Some(now()), ..meeting }).await.map(drop)
    }

    /// Request 902.
    pub(super) async fn query_meetings(&mut self, me: UserId, request: &QueryMeetingsRequest) -> Result<DataKind> {
        let [skip, limit] = [request.skip, request.limit].map(|count| usize::try_from(count.unwrap_or(0)).ok());
        let (skip, limit) = skip.zip(limit).ok_or(Refusal::illegal("skip or limit is negative"))?;
        let (ids, creators) = (set_of(&request.ids)?, set_of(&request.creator_ids)?);
        let (users, groups) = (set_of(&request.user_ids)?, set_of(&request.group_ids)?);
        let joined = self.store.cached::<Membership>(me).await?;
        let mine = BTreeSet::from_iter(joined.iter().map(|it| Party::Group(it.group_id)).chain([Party::User(me)]));
        let source = match ids.is_empty() {
            true => Source::index(Meeting::BY_VIEWER, mine.iter().copied()),
            false => Source::ids(ids),
        };
        let dates =
            request.creation_date_start.unwrap_or(Millis::MIN)..request.creation_date_end.unwrap_or(Millis::MAX);
        let passes =
            |filter: &BTreeSet<i64>, id: Option<i64>| filter.is_empty() || id.is_some_and(|id| filter.contains(&id));
        let mut meetings = self.store.list(source).await?;
        meetings.retain(|it| {
            (it.creator_id == me || mine.contains(&it.invited))
                && dates.contains(&it.creation_date)
                && passes(&creators, Some(it.creator_id))
                && passes(&users, it.invited.user())
                && passes(&groups, it.invited.group())
        });
        meetings.sort_by_key(|meeting| meeting.creation_date);
        let page = meetings.into_iter().skip(skip).take(if limit == 0 { usize::MAX } else { limit });
        Ok(DataKind::Meetings(proto::Meetings { meetings: page.map(shown).collect() }))
    }

    /// Request 903.
    pub(super) async fn update_meeting(&mut self, me: UserId, request: &UpdateMeetingRequest) -> Result {
        let (rules, UpdateMeetingRequest { name, intro, password, .. }) = (&self.settings.meeting, request);
        check_length("name", name, &rules.name)?;
        check_length("intro", intro, &rules.intro)?;
        check_length("password", password, &rules.password)?;
        let is_fixed = matches!(rules.password_policy, PasswordPolicy::Prohibited | PasswordPolicy::Generated);
        legal(password.is_none() || !is_fixed, "users cannot choose a meeting's password")?;
        if [name, intro, password].iter().all(|field| field.is_none()) {
            return Ok(());
        }
        let mut meeting = self.meeting(me, request.id, Code::UPDATE_INFO_OF_NONEXISTENT_MEETING).await?;
        ensure(password.is_none() || meeting.creator_id == me, Code::NOT_CREATOR_TO_UPDATE_MEETING_PASSWORD)?;
        assign(&mut meeting.name, name);
        assign(&mut meeting.intro, intro);
        assign(&mut meeting.password, password);
        if self.save(&meeting).await? && (name.is_some() || intro.is_some()) {
            let relayed = RequestKind::UpdateMeeting(UpdateMeetingRequest { password: None, ..request.clone() });
            self.tell_participants(|it| it.meeting_updated, &meeting, relayed);
        }
        Ok(())
    }

    /// Request 904.
    pub(super) async fn answer_meeting(
        &mut self,
        me: UserId,
        request: &UpdateMeetingInvitationRequest,
    ) -> Result<super::Outcome> {
        let (action, date) = (request.response_action, now());
        if action != ResponseAction::ACCEPT && action != ResponseAction::DECLINE {
            return Ok(().into());
        }
        let meeting = self.meeting(me, Some(request.meeting_id), Code::ACCEPT_NONEXISTENT_MEETING_INVITATION).await?;
        let [stored, given] = [meeting.password.as_deref(), request.password.as_deref()].map(Option::unwrap_or_default);
        ensure(stored.as_bytes().ct_eq(given.as_bytes()).into(), Code::ACCEPT_MEETING_INVITATION_WITH_WRONG_PASSWORD)?;
        let relayed = UpdateMeetingInvitationRequest { password: None, ..request.clone() };
        self.tell_participants(
            |it| it.meeting_invitation_updated,
            &meeting,
            RequestKind::UpdateMeetingInvitation(relayed),
        );
        if action == ResponseAction::DECLINE {
            return Ok(().into());
        }
        ensure(meeting.cancel_date.is_none(), Code::ACCEPT_MEETING_INVITATION_OF_CANCELED_MEETING)?;
        ensure(meeting.start_date <= date, Code::ACCEPT_MEETING_INVITATION_OF_PENDING_MEETING)?;
        ensure(!meeting.has_ended(date), Code::ACCEPT_MEETING_INVITATION_OF_ENDED_MEETING)?;
        let (id, mut end_date) = (meeting.id, Some(date + LIFETIME));
        let own_key = hmac::Key::new(hmac::HMAC_SHA256, &self.service.signing_keys.meetings);
        let livekit = self.service.parts.livekit.as_ref();
        if let Some(livekit) = livekit {
            if meeting.end_date.is_some() {
                livekit.open_room(id, meeting.invited).await.map_err(livekit_failure)?;
            }
            end_date = None;
        }
        self.save(&Meeting { end_date, ..meeting }).await?;
        let token = livekit::join_token(&self.settings.livekit, livekit.map_or(&own_key, |it| &it.key), id, me);
        Ok(DataKind::String(token.into()).into())
    }
}

impl Service {
    /// LiveKit has closed its room.
    pub async fn end_meeting(&self, id: i64) -> Result {
        let end = async |tx: &mut Tx<'_>| match tx.get::<Meeting>(id).await?.filter(|it| it.end_date.is_none()) {
            Some(meeting) => tx.save(&Meeting { end_date: Some(now()), ..meeting }).await.map(drop),
            None => Ok(()),
        };
        self.transact(end).await
    }
}
