//! The settings of users, groups, messages and conversations.

use super::declare::{Entry, Node, Value, join};
use super::settings::Count;
use super::{Cron, Declaration, Within};

sections! {
    pub struct User {
        /// Whether a new user is active unless the admin says otherwise.
        activate_user_when_added: bool = true,
        /// Whether deleting a user only sets a date, unless the admin says otherwise.
        delete_user_logically: bool = true,
        /// Whether deleting a relationship deletes the other side's too, unless that is a block.
        delete_two_sided_relationships: bool = false,
        /// Whether others see an invisible user as offline.
        respond_offline_if_invisible: bool = true,
        /// The shortest password. At -1 a new user's password must be given, but may be empty.
        [in "info"] min_password_length: i32 = -1,
        /// The longest password. Lengths count UTF-16 units, and a maximum of 0 or less means none.
        [in "info"] max_password_length: i32 = 16,
        /// The longest name.
        [in "info"] max_name_length: i32 = 20,
        /// The longest introduction.
        [in "info"] max_intro_length: i32 = 100,
        /// The longest reference to a profile picture.
        [in "info"] max_profile_picture_length: i32 = 100,
        [as "info.user-defined-attributes"] attributes: CustomAttributes,
        settings: CustomSettings,
        friend_request: FriendRequests,
    }

    pub struct Message {
        /// The longest text, in UTF-16 units. 0 means no limit.
        max_text_limit: u32 = 500,
        /// The largest sum of a message's records. Negative means no limit.
        max_records_size_bytes: i32 = 15_728_640,
        /// Whose clock dates a message.
        time_type: TimeType = TimeType::Server,
        /// If false, messages are only relayed, and have no id.
        persist_message: bool = true,
        /// Whether records are stored. They are relayed either way.
        persist_record: bool = true,
        /// Whether `pre_message_id` is stored. It is relayed either way.
        persist_pre_message_id: bool = false,
        /// Whether the sender's address is stored. Clients never see it.
        persist_sender_ip: bool = false,
        /// Whether users may write to themselves.
        allow_send_messages_to_oneself: bool = false,
        /// If false, the recipient must have the sender as a contact.
        allow_send_messages_to_stranger: bool = true,
        /// Whether a send needs its recipient or group to be active.
        check_if_target_active_and_not_deleted: bool = true,
        /// Whether senders may edit.
        allow_edit_message_by_sender: bool = true,
        /// Whether senders may recall.
        allow_recall_message: bool = true,
        /// For how long after the delivery date.
        available_recall_duration_seconds: u32 = 300,
        /// Whether request 9 returns recalled messages, with their content.
        recalled_message_visible: bool = false,
        /// Whether deleting a message only sets a date, unless the admin says otherwise.
        delete_message_logically_by_default: bool = true,
        /// Messages stored longer ago are erased. 0 keeps them.
        message_retention_period_hours: u32 = 0,
        /// When that is done, in the host's time zone.
        expired_messages_cleanup_cron: Cron = Cron::daily(2, 45),
        /// Messages in the answer to a query that gives no count.
        default_available_messages_number_without_total: Count = Within(1000),
        /// The most messages in the answer to a query.
        max_available_messages_number_without_total: Count = Within(1000),
        /// Messages per conversation in the answer to a query with totals that gives no count.
        default_available_messages_number_with_total: Count = Within(1),
        /// The most messages in the answer to a query with totals.
        max_available_messages_number_with_total: Count = Within(1000),
        /// Whether a private query with `from_ids` also returns what the user sent.
        use_conversation_id: bool = false,
        /// Whether each group numbers its messages from 1.
        [in "sequence-id"] use_sequence_id_for_group_conversation: bool = false,
        /// Whether each pair of users numbers its messages from 1.
        [in "sequence-id"] use_sequence_id_for_private_conversation: bool = false,
    }

    pub struct Group {
        /// Whether a new group is active unless its creator says otherwise.
        activate_group_when_created: bool = true,
        /// Whether an owner may change the group's type.
        allow_group_owner_change_group_type: bool = false,
        /// Whether deleting a group only sets a date, unless an admin says otherwise.
        delete_group_logically_by_default: bool = true,
        [as "info.user-defined-attributes"] attributes: CustomAttributes,
        invitation: Invitations,
        join_request: JoinRequests,
        /// The longest question. 0 means no limit.
        [in "question"] question_content_limit: u32 = 200,
        /// The longest answer.
        [in "question"] answer_content_limit: u32 = 50,
        /// The most answers to a question.
        [in "question"] max_answer_count: u32 = 10,
    }

    pub struct FriendRequests {
        /// The longest content. 0 means no limit.
        max_content_length: u32 = 200,
        /// The longest reason in an answer.
        max_response_reason_length: u32 = 200,
        /// How long one stays pending. 0 or less means for ever.
        [as "friend-request-expire-after-seconds"] expire_after_seconds: i32 = 2_592_000,
        /// Whether its sender may recall it.
        [as "allow-recall-pending-friend-request-by-sender"] sender_may_recall: bool = false,
        /// Whether one that was declined or ignored allows another. One that has expired always does.
        [as "allow-send-request-after-declined-or-ignored-or-expired"] may_ask_again: bool = false,
        /// Whether those that have expired are deleted.
        [as "delete-expired-requests-when-cron-triggered"] deletes_expired: bool = false,
        /// When that is done, in the host's time zone.
        [as "expired-user-friend-requests-cleanup-cron"] cleanup_cron: Cron = Cron::daily(2, 0),
    }

    pub struct Invitations {
        /// The longest content. 0 means no limit.
        max_content_length: u32 = 200,
        /// The longest reason in an answer.
        max_response_reason_length: u32 = 200,
        /// How long one stays pending. 0 or less means for ever.
        expire_after_seconds: i32 = 2_592_000,
        /// Whether its sender may recall it.
        [as "allow-recall-pending-invitation-by-sender"] sender_may_recall: bool = false,
        /// Whether the group's owner and managers may.
        [as "allow-recall-pending-invitation-by-owner-and-manager"] staff_may_recall: bool = false,
        /// Whether those that have expired are deleted.
        [as "delete-expired-invitations-when-cron-triggered"] deletes_expired: bool = false,
        /// When that is done, in the host's time zone.
        [as "expired-invitations-cleanup-cron"] cleanup_cron: Cron = Cron::daily(2, 15),
    }

    pub struct JoinRequests {
        /// The longest content. 0 means no limit.
        max_content_length: u32 = 200,
        /// The longest reason in an answer.
        max_response_reason_length: u32 = 200,
        /// How long one stays pending. 0 or less means for ever.
        expire_after_seconds: i32 = 2_592_000,
        /// Whether its sender may recall it.
        [as "allow-recall-pending-join-request-by-sender"] sender_may_recall: bool = false,
        /// Whether those that have expired are deleted.
        [as "delete-expired-join-requests-when-cron-triggered"] deletes_expired: bool = false,
        /// When that is done, in the host's time zone.
        [as "expired-join-requests-cleanup-cron"] cleanup_cron: Cron = Cron::daily(2, 30),
    }

    pub struct CustomSettings {
        /// The [declarations](protocol.md#custom-values) of what can be stored.
        [as "allowed-settings"] declared: Vec<Declaration>,
        /// Whether a write skips other names, in place of failing.
        ignore_unknown_settings_on_upsert: bool = false,
        /// The same for a deletion.
        ignore_unknown_settings_on_delete: bool = false,
    }

    pub struct CustomAttributes {
        /// The [declarations](protocol.md#custom-values) of what can be stored.
        [as "allowed-attributes"] declared: Vec<Declaration>,
        /// Whether a write skips other names, in place of failing.
        ignore_unknown_attributes_on_upsert: bool = false,
    }

    pub struct Conversation {
        /// Whether clients may set their read dates.
        [as "read-receipt.enabled"] has_receipts: bool = true,
        /// Whether the server's clock gives that date.
        [in "read-receipt"] use_server_time: bool = true,
        /// Despite its name: whether a read date may move back.
        [as "read-receipt.allow-move-read-date-forward"] read_date_may_fall: bool = false,
        /// Whether sending marks the conversation as read.
        [in "read-receipt"] update_read_date_after_message_sent: bool = true,
        /// Whether a query marks the conversations that it returns as read.
        [in "read-receipt"] update_read_date_when_user_querying_message: bool = false,
        /// Whether typing is relayed.
        [as "typing-status.enabled"] has_typing: bool = true,
        settings: CustomSettings,
    }

    pub struct Location {
        /// Whether locations are kept. They are in memory, and end with a session.
        enabled: bool = true,
        /// Whether each device has its own.
        [as "treat-user-id-and-device-type-as-unique-user"] is_per_device: bool = false,
        /// How many nearby users a query without a count gets.
        [in "nearby-user-request"] default_max_nearby_user_count: Within<1, 32_767> = Within(20),
        /// The most that it may ask for.
        [in "nearby-user-request"] max_nearby_user_count: Within<1, 32_767> = Within(100),
        /// How far a query without a distance looks.
        [in "nearby-user-request"] default_max_distance_meters: Count = Within(10_000),
        /// The most that it may ask for.
        [in "nearby-user-request"] max_distance_meters: Count = Within(10_000),
    }
}

choices! {
    pub enum TimeType {
        Client = "CLIENT_TIME",
        Server = "LOCAL_SERVER_TIME",
    }
}
