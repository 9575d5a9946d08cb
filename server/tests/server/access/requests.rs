//! Every kind of client request. The codes are for a stranger, a blocked user, a member, a manager and the owner.

use turms_proto::*;

use super::row::{Ask, EMPTY, Given, OK, Row, SHOWN, UNANSWERED};
use super::scene::{BLOCKED, OWNER, SECRET, note};

const ATTACHMENT: StorageResourceType = StorageResourceType::MESSAGE_ATTACHMENT;
const GROUP_PICTURE: StorageResourceType = StorageResourceType::GROUP_PROFILE_PICTURE;

pub fn rows() -> Vec<Row> {
    [users(), contacts(), groups(), ways_into_a_group(), messages(), meetings(), files()]
        .into_iter()
        .flatten()
        .collect()
}

fn text(text: &str) -> ByteString {
    text.into()
}

fn users() -> Vec<Row> {
    let own_profile: Ask = |s| request!(QueryUserProfiles { user_ids: [s.owner] });
    let own_status: Ask = |s| request!(QueryUserOnlineStatuses { user_ids: [s.owner] });
    let own_settings: Ask = |_| request!(QueryUserSettings {});
    vec![
        row!(s, CreateSession { version: 1, user_id: s.owner, password: text("guess") } => [2103; 5])
            .without_session(2011),
        row!(_, DeleteSession {} => [500; 5]).without_session(UNANSWERED).sparing(own_status),
        row!(s, QueryUserProfiles { user_ids: [s.owner] } => [OK, OK, SHOWN, OK, SHOWN])
            .given(|s| s.profile(ProfileAccessStrategy::FRIENDS)),
        row!(s, QueryUserProfiles { user_ids: [s.owner] } => [SHOWN, OK, SHOWN, SHOWN, SHOWN])
            .given(|s| s.profile(ProfileAccessStrategy::ALL_EXCEPT_BLOCKED_USERS)),
        row!(_, QueryUserProfiles { name: text(SECRET), limit: 100 } => [OK, OK, SHOWN, OK, SHOWN])
            .given(|s| s.profile(ProfileAccessStrategy::FRIENDS)),
        row!(_, UpdateUser { name: text("new") } => [OK; 5]).sparing(own_profile),
        row!(s, QueryNearbyUsers { latitude: s.latitude() } => [SHOWN, OK, SHOWN, SHOWN, OK])
            .given(|s| s.located_profile()),
        row!(s, QueryNearbyUsers { latitude: s.latitude(), with_user_info: true } => [OK, OK, SHOWN, OK, OK])
            .given(|s| s.located_profile())
            .shown_by(SECRET),
        row!(_, UpdateUserLocation { latitude: 80.0_f32 } => [OK; 5]),
        row!(s, QueryUserOnlineStatuses { user_ids: [s.owner] } => [SHOWN, OK, SHOWN, SHOWN, SHOWN])
            .shown_by("DESKTOP"),
        row!(s, QueryUserOnlineStatuses { user_ids: [s.owner] } => [OK, OK, OK, OK, SHOWN])
            .given(|s| s.by(OWNER, request!(UpdateUserOnlineStatus { user_status: UserStatus::INVISIBLE })))
            .shown_by("DESKTOP"),
        row!(s, WatchPresence { user_ids: [s.owner] } => [SHOWN, OK, SHOWN, SHOWN, SHOWN]).shown_by("DESKTOP"),
        row!(_, UpdateUserOnlineStatus { user_status: UserStatus::BUSY } => [OK; 5]).sparing(own_status),
        row!(_, QueryUserSettings {} => [EMPTY, EMPTY, EMPTY, EMPTY, SHOWN]).given(|s| s.settings()).shown_by(SECRET),
        row!(_, UpdateUserSettings { settings: note("new") } => [OK; 5]).given(|s| s.settings()).sparing(own_settings),
        row!(_, DeleteUserSettings {} => [OK; 5]).given(|s| s.settings()).sparing(own_settings),
    ]
}

fn contacts() -> Vec<Row> {
    let own_contacts: Ask = |_| request!(QueryRelationships {});
    let own_folders: Ask = |_| request!(QueryRelationshipGroups {});
    vec![
        row!(s, CreateFriendRequest { recipient_id: s.owner } => [OK, 2601, OK, OK, 1102]),
        row!(s, DeleteFriendRequest { request_id: s.it } => [2604, 2604, 2604, 2604, OK]).given(|s| s.friend_request()),
        row!(s, UpdateFriendRequest { request_id: s.it } => [2606, 2606, 2606, OK, 2606]).given(|s| s.friend_request()),
        row!(_, QueryFriendRequests {} => [EMPTY, EMPTY, EMPTY, SHOWN, EMPTY]).given(|s| s.friend_request()),
        row!(_, QueryFriendRequests { are_sent_by_me: true } => [EMPTY, EMPTY, EMPTY, EMPTY, SHOWN])
            .given(|s| s.friend_request()),
        row!(s, CreateRelationship { user_id: s.owner } => [OK, OK, 2501, OK, 1102]).sparing(own_contacts),
        row!(s, UpdateRelationship { user_id: s.owner, blocked: false } => [OK, OK, OK, OK, 1102])
            .sparing(own_contacts),
        row!(s, DeleteRelationship { user_id: s.owner } => [OK; 5]).sparing(own_contacts),
        row!(_, QueryRelatedUserIds {} => [EMPTY, EMPTY, OK, EMPTY, SHOWN]).given(|s| s.blocked),
        row!(_, QueryRelationships {} => [EMPTY, EMPTY, OK, EMPTY, SHOWN]).given(|s| s.blocked),
        row!(_, CreateRelationshipGroup { name: "new" } => [OK; 5]).sparing(own_folders),
        row!(s, UpdateRelationshipGroup { group_index: s.it as i32, new_name: "new" } => [OK; 5])
            .given(|s| s.folder())
            .sparing(own_folders),
        row!(s, DeleteRelationshipGroup { group_index: s.it as i32 } => [OK; 5])
            .given(|s| s.folder())
            .sparing(own_folders),
        row!(_, QueryRelationshipGroups {} => [OK, OK, OK, OK, SHOWN]).given(|s| s.folder()).shown_by(SECRET),
    ]
}

fn groups() -> Vec<Row> {
    const MANAGER: GroupMemberRole = GroupMemberRole::MANAGER;
    vec![
        row!(_, CreateGroup { name: "new" } => [OK; 5]),
        row!(s, DeleteGroup { group_id: s.group } => [3202, 3202, 3202, 3202, OK]),
        row!(s, QueryGroups { group_ids: [s.group] } => [SHOWN; 5]),
        row!(_, QueryJoinedGroupIds {} => [EMPTY, EMPTY, SHOWN, SHOWN, SHOWN]),
        row!(_, QueryJoinedGroupInfos {} => [EMPTY, EMPTY, SHOWN, SHOWN, SHOWN]),
        row!(s, UpdateGroup { group_id: s.group, name: text("new") } => [3002, 3002, 3002, OK, OK]),
        row!(s, UpdateGroup { group_id: s.group, name: text("new") } => [3001, 3001, 3001, 3001, OK])
            .given(|s| s.open_group()),
        row!(s, UpdateGroup { group_id: s.group, type_id: 0 } => [3103, 3103, 3103, 3103, OK]),
        row!(s, UpdateGroup { group_id: s.group, successor_id: s.me } => [3201, 3201, 3201, 3201, OK]),
        row!(s, UpdateGroup { group_id: s.group, successor_id: s.peer } => [3201, 3201, 3201, 3201, OK]),
        row!(s, CreateGroupMembers { group_id: s.group, user_ids: [s.me] } => [3424; 5]),
        row!(s, CreateGroupMembers { group_id: s.group, user_ids: [s.outsider] } => [3400; 5]),
        row!(s, CreateGroupMembers { group_id: s.group, user_ids: [s.me] } => [OK, 3404, 1103, 1103, 1103])
            .given(|s| s.open_group()),
        row!(s, CreateGroupMembers { group_id: s.group, user_ids: [s.me], role: MANAGER } => [1102; 5])
            .given(|s| s.open_group()),
        row!(s, CreateGroupMembers { group_id: s.group, user_ids: [s.outsider] } => [3406, 3406, 3406, OK, OK])
            .given(|s| s.open_group()),
        row!(s, CreateGroupMembers { group_id: s.group, user_ids: [s.outsider], role: MANAGER }
            => [3402, 3402, 3402, 3402, OK])
        .given(|s| s.open_group()),
        row!(s, DeleteGroupMembers { group_id: s.group, member_ids: [s.peer] } => [3408, 3408, 3408, OK, OK]),
        row!(s, DeleteGroupMembers { group_id: s.group, member_ids: [s.owner] } => [3408, 3408, 3408, 3409, 3204]),
        row!(s, DeleteGroupMembers { group_id: s.group, successor_id: s.peer } => [3201, 3201, 3201, 3201, OK]),
        row!(s, QueryGroupMembers { group_id: s.group } => [3421, 3421, SHOWN, SHOWN, SHOWN]),
        row!(s, UpdateGroupMember { group_id: s.group, member_id: s.member, role: MANAGER }
            => [3410, 3410, 3410, 3410, OK]),
        row!(s, UpdateGroupMember { group_id: s.group, member_id: s.peer, name: text("new") }
            => [3413, 3413, 3413, OK, OK]),
        row!(s, UpdateGroupMember { group_id: s.group, member_id: s.peer, mute_end_date: 1_i64 << 42 }
            => [3417, 3417, 3417, OK, OK]),
        row!(s, UpdateGroupMember { group_id: s.group, member_id: s.owner, mute_end_date: 1_i64 << 42 }
            => [3417, 3417, 3417, 3418, 1102]),
        row!(s, CreateGroupBlockedUser { group_id: s.group, user_id: s.peer } => [3500, 3500, 3500, OK, OK]),
        row!(s, CreateGroupBlockedUser { group_id: s.group, user_id: s.owner } => [3500, 3500, 3500, 3409, 1102]),
        row!(s, DeleteGroupBlockedUser { group_id: s.group, user_id: s.blocked } => [3501, 3501, 3501, OK, OK]),
        row!(s, QueryGroupBlockedUserIds { group_id: s.group } => [3421, 3421, SHOWN, SHOWN, SHOWN])
            .given(|s| s.blocked),
        row!(s, QueryGroupBlockedUserInfos { group_id: s.group } => [3421, 3421, SHOWN, SHOWN, SHOWN])
            .given(|s| s.blocked),
        row!(s, QueryGroupBlockedUserInfos { group_id: s.group } => [3421, 3421, EMPTY, EMPTY, EMPTY])
            .given(|s| s.by(BLOCKED, request!(UpdateUser { profile_access_strategy: ProfileAccessStrategy::FRIENDS }))),
    ]
}

fn ways_into_a_group() -> Vec<Row> {
    fn question() -> GroupJoinQuestion {
        GroupJoinQuestion { answers: vec!["yes".into()], ..Default::default() }
    }
    vec![
        row!(s, CreateGroupInvitation { group_id: s.group, invitee_id: s.outsider } => [3705, 3705, OK, OK, OK]),
        row!(s, CreateGroupInvitation { group_id: s.group, invitee_id: s.blocked } => [3705, 3705, 3701, 3701, 3701]),
        row!(s, DeleteGroupInvitation { invitation_id: s.it } => [3707, 3707, 3707, OK, OK])
            .given(|s| s.invitation(s.outsider)),
        row!(s, UpdateGroupInvitation { invitation_id: s.it } => [OK, 3711, 3711, 3711, 3711])
            .given(|s| s.invitation(s.stranger)),
        row!(s, UpdateGroupInvitation { invitation_id: s.it } => [3711, 3404, 3711, 3711, 3711])
            .given(|s| s.invitation(s.blocked)),
        row!(s, QueryGroupInvitations { group_id: s.group } => [3712, 3712, 3712, SHOWN, SHOWN])
            .given(|s| s.invitation(s.stranger)),
        row!(_, QueryGroupInvitations {} => [SHOWN, EMPTY, EMPTY, EMPTY, EMPTY]).given(|s| s.invitation(s.stranger)),
        row!(_, QueryGroupInvitations { are_sent_by_me: true } => [EMPTY, EMPTY, SHOWN, EMPTY, EMPTY])
            .given(|s| s.invitation(s.stranger)),
        row!(s, CreateGroupJoinRequest { group_id: s.group } => [OK, 3600, 3601, 3601, 3601]),
        row!(s, DeleteGroupJoinRequest { request_id: s.it } => [OK, 3602, 3602, 3602, 3602])
            .given(|s| s.join_request(s.stranger)),
        row!(s, UpdateGroupJoinRequest { request_id: s.it } => [3611, 3611, 3611, OK, OK])
            .given(|s| s.join_request(s.outsider)),
        row!(s, UpdateGroupJoinRequest { request_id: s.it } => [3611, 3611, 3611, 3404, 3404])
            .given(|s| s.join_request(s.blocked)),
        row!(s, QueryGroupJoinRequests { group_id: s.group } => [3603, 3603, 3603, SHOWN, SHOWN])
            .given(|s| s.join_request(s.stranger)),
        row!(_, QueryGroupJoinRequests {} => [SHOWN, EMPTY, EMPTY, EMPTY, EMPTY]).given(|s| s.join_request(s.stranger)),
        row!(s, CreateGroupJoinQuestions { group_id: s.group, questions: [question()] } => [3300, 3300, 3300, OK, OK])
            .given(|s| s.question()),
        row!(s, UpdateGroupJoinQuestion { question_id: s.it, score: 5 } => [3302, 3302, 3302, OK, OK])
            .given(|s| s.question()),
        row!(s, UpdateGroupJoinQuestion { question_id: s.it, score: 5 } => [3302; 5]).given(|s| s.foreign_question()),
        row!(s, DeleteGroupJoinQuestions { group_id: s.group, question_ids: [s.it] } => [3301, 3301, 3301, OK, OK])
            .given(|s| s.question()),
        row!(s, QueryGroupJoinQuestions { group_id: s.group } => [OK; 5]).given(|s| s.question()).shown_by(SECRET),
        row!(s, QueryGroupJoinQuestions { group_id: s.group, with_answers: true } => [3303, 3303, 3303, SHOWN, SHOWN])
            .given(|s| s.question())
            .shown_by(SECRET),
        row!(s, CheckGroupJoinQuestionsAnswers { question_id_to_answer: [(s.it, text(SECRET))] }
            => [SHOWN, 3308, 3309, 3309, 3309])
        .given(|s| s.question()),
    ]
}

fn messages() -> Vec<Row> {
    let (private, of_group): (Given, Given) = (|s| s.private_message(), |s| s.group_message());
    let own_settings: Ask = |_| request!(QueryConversationSettings {});
    vec![
        row!(s, CreateMessage { recipient_id: s.owner, text: text("hi") } => [OK, 5002, OK, OK, 5007]),
        row!(s, CreateMessage { group_id: s.group, text: text("hi") } => [5009, 5009, OK, OK, OK]),
        row!(s, CreateMessage { group_id: s.group, text: text("hi") } => [OK, 5003, OK, OK, OK])
            .given(|s| s.open_group()),
        row!(s, CreateMessage { group_id: s.group, text: text("hi"), is_system_message: true } => [1102; 5]),
        row!(s, CreateMessage { recipient_id: s.peer, message_id: s.it } => [5011, 5011, OK, 5011, OK]).given(private),
        row!(s, CreateMessage { recipient_id: s.peer, message_id: s.it } => [5011, 5011, OK, OK, OK]).given(of_group),
        row!(s, UpdateMessage { message_id: s.it, text: text("new") } => [5101, 5101, OK, 5101, 5101]).given(of_group),
        row!(s, UpdateMessage { message_id: s.it, recall_date: 1 } => [5202, 5202, OK, 5202, 5202]).given(of_group),
        row!(s, CreateMessageReactions { message_id: s.it, reaction_types: [1] } => [5011, 5011, OK, 5011, OK])
            .given(private),
        row!(s, DeleteMessageReactions { message_id: s.it, reaction_types: [1] } => [5011, 5011, OK, OK, OK])
            .given(of_group),
        row!(s, QueryMessages { are_group_messages: false, ids: [s.it] } => [EMPTY, EMPTY, EMPTY, EMPTY, SHOWN])
            .given(private),
        row!(s, QueryMessages { are_group_messages: false, from_ids: [s.member], with_total: true }
            => [EMPTY, EMPTY, EMPTY, EMPTY, SHOWN])
        .given(private),
        row!(s, QueryMessages { are_group_messages: true, ids: [s.it] } => [EMPTY, EMPTY, SHOWN, SHOWN, SHOWN])
            .given(of_group),
        row!(_, QueryMessages { are_group_messages: true } => [EMPTY, EMPTY, SHOWN, SHOWN, SHOWN]).given(of_group),
        row!(s, QueryMessages { are_group_messages: true, from_ids: [s.group] } => [5300, 5300, SHOWN, SHOWN, SHOWN])
            .given(of_group),
        row!(_, SyncMessages { cursor: bytes::Bytes::new() } => [OK, OK, SHOWN, OK, SHOWN]).given(private),
        row!(_, SyncMessages { cursor: bytes::Bytes::new() } => [OK, OK, SHOWN, SHOWN, SHOWN]).given(of_group),
        row!(_, QueryConversationList {} => [OK, OK, SHOWN, OK, SHOWN]).given(private),
        row!(_, QueryConversationList {} => [OK, OK, SHOWN, SHOWN, SHOWN]).given(of_group),
        row!(s, QueryHistory { user_id: s.member } => [OK, OK, OK, OK, SHOWN]).given(private),
        row!(s, QueryHistory { group_id: s.group } => [5300, 5300, SHOWN, SHOWN, SHOWN]).given(of_group),
        // A send moves its sender's read date.
        row!(s, QueryConversations { user_ids: [s.member] } => [OK, OK, OK, OK, SHOWN])
            .given(private)
            .shown_by("read_date"),
        row!(s, QueryConversations { group_ids: [s.group] } => [OK, OK, SHOWN, SHOWN, SHOWN])
            .given(of_group)
            .shown_by("read_date"),
        row!(s, UpdateConversation { group_id: s.group } => [4003, 4003, OK, OK, OK]),
        row!(s, UpdateTypingStatus { to_id: s.owner } => [4102, 4102, OK, 4102, 4102]),
        row!(s, UpdateTypingStatus { is_group_message: true, to_id: s.group } => [4101, 4101, OK, OK, OK]),
        row!(s, UpdateConversationSettings { user_id: s.owner, settings: note("new") } => [4200, 4200, OK, 4200, 1102]),
        row!(s, UpdateConversationSettings { group_id: s.group, settings: note("new") } => [4201, 4201, OK, OK, OK])
            .given(|s| s.settings())
            .sparing(own_settings),
        row!(s, DeleteConversationSettings { group_ids: [s.group] } => [OK; 5])
            .given(|s| s.settings())
            .sparing(own_settings),
        row!(s, QueryConversationSettings { group_ids: [s.group] } => [OK, OK, OK, OK, SHOWN])
            .given(|s| s.settings())
            .shown_by(SECRET),
    ]
}

fn meetings() -> Vec<Row> {
    vec![
        row!(s, CreateMeeting { user_id: s.owner } => [OK, 5002, OK, OK, 5007]),
        row!(s, CreateMeeting { group_id: s.group } => [5009, 5009, OK, OK, OK]),
        row!(s, DeleteMeeting { id: s.it } => [8103, 8103, OK, 8101, 8101]).given(|s| s.group_meeting()),
        row!(s, QueryMeetings { ids: [s.it] } => [OK, OK, SHOWN, OK, SHOWN]).given(|s| s.private_meeting()),
        row!(s, QueryMeetings { group_ids: [s.group] } => [OK, OK, SHOWN, SHOWN, SHOWN]).given(|s| s.group_meeting()),
        row!(s, UpdateMeeting { id: s.it, name: text("new") } => [8105, 8105, OK, 8105, OK])
            .given(|s| s.private_meeting()),
        row!(s, UpdateMeeting { id: s.it, password: text("123456") } => [8105, 8105, OK, 8104, 8104])
            .given(|s| s.group_meeting()),
        row!(s, UpdateMeetingInvitation { meeting_id: s.it } => [8205, 8205, OK, 8205, OK])
            .given(|s| s.private_meeting()),
        row!(s, UpdateMeetingInvitation { meeting_id: s.it } => [8205, 8205, OK, OK, OK]).given(|s| s.group_meeting()),
    ]
}

fn files() -> Vec<Row> {
    let (private, of_group): (Given, Given) = (|s| s.private_file(), |s| s.group_file());
    vec![
        row!(s, QueryResourceUploadInfo { id_num: s.owner } => [OK, OK, OK, OK, SHOWN]).given(|s| s.owner),
        row!(s, QueryResourceUploadInfo { r#type: GROUP_PICTURE, id_num: s.group } => [1300, 1300, 1300, SHOWN, SHOWN]),
        row!(s, QueryResourceUploadInfo { r#type: ATTACHMENT, id_num: s.owner } => [6100, 6100, OK, 6100, OK]),
        row!(s, QueryResourceUploadInfo { r#type: ATTACHMENT, id_num: -s.group } => [6101, 6101, OK, OK, OK]),
        row!(s, QueryResourceDownloadInfo { r#type: ATTACHMENT, id_num: s.it } => [6107, 6107, SHOWN, 6107, SHOWN])
            .given(private),
        row!(s, QueryResourceDownloadInfo { r#type: ATTACHMENT, id_num: s.it } => [6107, 6107, SHOWN, SHOWN, SHOWN])
            .given(of_group),
        row!(s, DeleteResource { r#type: GROUP_PICTURE, id_num: s.group } => [1300, 1300, 1300, OK, OK]),
        row!(s, DeleteResource { r#type: ATTACHMENT, id_num: s.it } => [6106, 6106, OK, 6106, 6106]).given(private),
        row!(s, DeleteResource { r#type: ATTACHMENT, id_num: s.it } => [6105, 6105, OK, OK, OK]).given(of_group),
        row!(_, QueryMessageAttachmentInfos {} => [OK, OK, SHOWN, OK, OK]).given(private),
        row!(s, QueryMessageAttachmentInfos { user_ids: [s.member] } => [6130, 6130, OK, 6130, SHOWN]).given(private),
        row!(s, QueryMessageAttachmentInfos { group_ids: [s.group] } => [6131, 6131, SHOWN, SHOWN, SHOWN])
            .given(of_group),
        row!(s, UpdateMessageAttachmentInfo { attachment_id_num: s.it, group_id_to_share_with: s.group }
            => [6102, 6102, OK, 6102, 6102])
        .given(private),
        row!(s, UpdateMessageAttachmentInfo { attachment_id_num: s.it, user_id_to_share_with: s.stranger }
            => [6102, 6102, 6100, 6102, 6102])
        .given(private),
        row!(s, UpdateMessageAttachmentInfo { attachment_id_num: s.it, user_id_to_unshare_with: s.owner }
            => [6104, 6104, OK, 6104, 6104])
        .given(private),
        row!(s, UpdateMessageAttachmentInfo { attachment_id_num: s.it, group_id_to_unshare_with: s.group }
            => [6103, 6103, OK, OK, OK])
        .given(of_group),
    ]
}
