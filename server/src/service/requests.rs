//! Which handler serves which request, and where it runs.

use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use turms_proto::{RequestKind as Kind, TurmsRequest};

use super::{Caller, Handled, Outcome, Refusal, Result, Service, Tx};
use crate::cluster::Seat;
use crate::config::Shape;

pub type Handler<'a> = Pin<Box<dyn Future<Output = Result<Handled>> + Send + 'a>>;

/// Of a send that has one.
#[inline]
pub fn client_key(request: &TurmsRequest) -> Option<&Bytes> {
    let Some(Kind::CreateMessage(send)) = &request.kind else { return None };
    send.client_key.as_ref().filter(|key| !key.is_empty())
}

impl Service {
    /// A send needs only caches, and runs where it is polled. All else reads the store, and moves to the pool once.
    #[inline]
    pub fn handle(self: &Arc<Self>, shape: Shape, caller: Caller, seat: Seat, request: TurmsRequest) -> Handler<'_> {
        if matches!(request.kind, Some(Kind::CreateMessage(_))) && shape != Shape::ThreadPool {
            return Box::pin(self.create_message(caller, request));
        }
        let (service, key) = (self.clone(), client_key(&request).cloned());
        let served = self.compute.run_async(async move { service.serve(caller, seat, request).await });
        Box::pin(async move { served.await.unwrap_or_else(|busy| Handled::refuse_send(key, busy.into())) })
    }

    async fn serve(&self, caller: Caller, seat: Seat, request: TurmsRequest) -> Result<Handled> {
        match &request.kind {
            Some(Kind::CreateMessage(_)) => return self.create_message(caller, request).await,
            Some(Kind::WatchPresence(watch)) => return self.watch_presence(caller.user, seat, watch).await,
            _ => {}
        }
        let mut tx = Tx::new(self, Some((caller, &request)));
        loop {
            match route(&mut tx, caller, &request).await {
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
    request: &'a TurmsRequest,
) -> Pin<Box<dyn Future<Output = Result<Outcome>> + Send + 'a>> {
    macro_rules! routes {
        ($($kind:ident => $handler:ident($asker:expr),)*) => {
            match &request.kind {
                $(Some(Kind::$kind(it)) => Box::pin(async move { tx.$handler($asker, it).await.map(Into::into) }),)*
                #[cfg(test)]
                Some(Kind::DeleteMeeting(_)) => Box::pin(async { panic!("a fault for tests") }),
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
    }
}
