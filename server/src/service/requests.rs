//! Which handler serves which request, and where it runs.

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use turms_proto::{Code, RequestKind as Kind, TurmsRequest};

use super::{Caller, Handled, Outcome, Refusal, Result, Service, Tx};
use crate::cluster::Seat;
use crate::config::{Settings, Shape};
use crate::health::Fault;

#[expect(clippy::large_enum_variant, reason = "the largest is a send, which should not allocate")]
pub enum Handling<'a> {
    Done(Result<Handled>),
    Waiting(Pin<Box<dyn Future<Output = Result<Handled>> + Send + 'a>>),
}

impl Handling<'_> {
    pub async fn end(self) -> Result<Handled> {
        match self {
            Self::Done(handled) => handled,
            Self::Waiting(handler) => handler.await,
        }
    }
}

/// Of a send that has one.
#[inline]
pub fn client_key(request: &TurmsRequest) -> Option<&Bytes> {
    let Some(Kind::CreateMessage(send)) = &request.kind else { return None };
    send.client_key.as_ref().filter(|key| !key.is_empty())
}

impl Service {
    /// A send needs only caches, and runs where it is polled. All else reads the store, and moves to the pool once.
    ///
    /// `here` finds the address that the client has connected to.
    #[inline]
    pub fn handle(
        self: &Arc<Self>,
        settings: &Settings,
        (caller, seat): (Caller, Seat),
        mut request: TurmsRequest,
        here: impl FnOnce() -> Option<IpAddr>,
    ) -> Handling<'_> {
        if let Some(early) = self.before_handling(settings, &mut request) {
            return Handling::Done(early);
        }
        let here = match request.kind {
            Some(Kind::CreateMessage(_)) if settings.runtime.shape != Shape::ThreadPool => {
                return self.start_send(settings, caller, request);
            }
            Some(Kind::QueryResourceUploadInfo(_) | Kind::QueryResourceDownloadInfo(_)) => here(),
            _ => None,
        };
        let (service, key) = (self.clone(), client_key(&request).cloned());
        let served = self.compute.run_async(async move { service.serve(caller, seat, here, request).await });
        Handling::Waiting(Box::pin(async move {
            served.await.unwrap_or_else(|busy| Handled::refuse_send(key, busy.into()))
        }))
    }

    /// `None` lets the request go on, perhaps with words masked.
    #[inline]
    fn before_handling(&self, settings: &Settings, request: &mut TurmsRequest) -> Option<Result<Handled>> {
        let kind = request.kind.as_mut()?;
        if settings.disabled_endpoints.has(kind) {
            return Some(Err(Refusal::illegal("that kind of request is disabled")));
        }
        let screened = self.screen(&settings.antispam, kind).transpose()?;
        Some(screened.map(Handled::Done).or_else(|refusal| Handled::refuse_send(client_key(request).cloned(), refusal)))
    }

    async fn serve(&self, caller: Caller, seat: Seat, here: Option<IpAddr>, request: TurmsRequest) -> Result<Handled> {
        match &request.kind {
            Some(Kind::CreateMessage(_)) => return self.create_message(caller, request).await,
            Some(Kind::WatchPresence(watch)) => return self.watch_presence(caller.user, seat, watch).await,
            _ => {}
        }
        let mut tx = Tx::new(self, Some((caller, &request)));
        loop {
            match route(&mut tx, caller, here, &request).await {
                // A logout must go through, or its resume token would live on.
                Ok(_)
                    if self.health.has(Fault::Disk)
                        && tx.records.has_writes()
                        && !matches!(request.kind, Some(Kind::DeleteSession(_))) =>
                {
                    return Err(Refusal::new(Code::SERVER_UNAVAILABLE, Fault::Disk.reason()));
                }
                Ok(outcome) if tx.commit().await? => return Ok(Handled::Done(outcome)),
                Ok(_) => {}
                Err(early) if early.code.is_success() => {
                    return Ok(Handled::Done(Outcome { code: early.code, data: None }));
                }
                Err(refusal) => return Err(refusal),
            }
        }
    }
}

/// Boxed one by one, or each request would pay for the largest future.
fn route<'a>(
    tx: &'a mut Tx<'_>,
    caller: Caller,
    here: Option<IpAddr>,
    request: &'a TurmsRequest,
) -> Pin<Box<dyn Future<Output = Result<Outcome>> + Send + 'a>> {
    macro_rules! routes {
        ($($kind:ident => $handler:ident($asker:expr),)*) => {
            match &request.kind {
                #[cfg(test)]
                Some(Kind::DeleteMeeting(it)) if it.id.is_none() => Box::pin(async { panic!("a fault for tests") }),
                $(Some(Kind::$kind(it)) => Box::pin(async move { tx.$handler($asker, it).await.map(Into::into) }),)*
                _ => Box::pin(async { Err(Refusal::illegal("this server does not serve that kind of request")) }),
            }
        };
    }
    let me = caller.user;
    routes! {
        DeleteSession => log_out(caller),

        QueryMessages => query_messages(me),
        UpdateMessage => update_message(caller),
        CreateMessageReactions => add_reactions(me),
        DeleteMessageReactions => remove_reactions(me),
        SyncMessages => sync_messages(me),
        QueryConversationList => query_conversation_list(me),
        QueryHistory => query_history(me),

        QueryConversations => query_read_dates(me),
        UpdateConversation => update_read_date(me),
        UpdateTypingStatus => relay_typing(me),
        UpdateConversationSettings => update_conversation_settings(me),
        DeleteConversationSettings => delete_conversation_settings(me),
        QueryConversationSettings => query_conversation_settings(me),

        QueryUserProfiles => query_profiles(me),
        UpdateUser => update_profile(me),
        QueryNearbyUsers => query_nearby_users(caller),
        UpdateUserLocation => update_location(caller),
        QueryUserOnlineStatuses => query_statuses(me),
        UpdateUserOnlineStatus => update_status(me),
        UpdateUserSettings => update_user_settings(me),
        DeleteUserSettings => delete_user_settings(me),
        QueryUserSettings => query_user_settings(me),

        CreateFriendRequest => create_friend_request(me),
        DeleteFriendRequest => recall_friend_request(me),
        UpdateFriendRequest => answer_friend_request(me),
        QueryFriendRequests => query_friend_requests(me),
        CreateRelationship => create_relationship(me),
        UpdateRelationship => update_relationship(me),
        DeleteRelationship => delete_relationship(me),
        QueryRelatedUserIds => query_related_user_ids(me),
        QueryRelationships => query_relationships(me),
        CreateRelationshipGroup => create_folder(me),
        UpdateRelationshipGroup => rename_folder(me),
        DeleteRelationshipGroup => delete_folder(me),
        QueryRelationshipGroups => query_folders(me),

        CreateGroup => create_group(me),
        UpdateGroup => update_group(me),
        DeleteGroup => delete_group(me),
        QueryGroups => query_groups(()),
        QueryJoinedGroupIds => query_joined_group_ids(me),
        QueryJoinedGroupInfos => query_joined_groups(me),
        CreateGroupMembers => add_members(me),
        UpdateGroupMember => update_member(me),
        DeleteGroupMembers => remove_members(me),
        QueryGroupMembers => query_members(me),
        CreateGroupBlockedUser => block_from_group(me),
        DeleteGroupBlockedUser => unblock_from_group(me),
        QueryGroupBlockedUserIds => query_blocked_ids(me),
        QueryGroupBlockedUserInfos => query_blocked_users(me),
        CreateGroupInvitation => create_invitation(me),
        DeleteGroupInvitation => recall_invitation(me),
        UpdateGroupInvitation => answer_invitation(me),
        QueryGroupInvitations => query_invitations(me),
        CreateGroupJoinRequest => create_join_request(me),
        DeleteGroupJoinRequest => recall_join_request(me),
        UpdateGroupJoinRequest => answer_join_request(me),
        QueryGroupJoinRequests => query_join_requests(me),
        CreateGroupJoinQuestions => create_questions(me),
        UpdateGroupJoinQuestion => update_question(me),
        DeleteGroupJoinQuestions => delete_questions(me),
        QueryGroupJoinQuestions => query_questions(me),
        CheckGroupJoinQuestionsAnswers => check_answers(me),

        CreateMeeting => create_meeting(me),
        DeleteMeeting => cancel_meeting(me),
        QueryMeetings => query_meetings(me),
        UpdateMeeting => update_meeting(me),
        UpdateMeetingInvitation => answer_meeting(me),

        QueryResourceUploadInfo => query_upload((me, here)),
        QueryResourceDownloadInfo => query_download((me, here)),
        DeleteResource => delete_file(me),
        QueryMessageAttachmentInfos => query_attachments(me),
        UpdateMessageAttachmentInfo => update_sharing(me),
    }
}
