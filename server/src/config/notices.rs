//! Who is told of each event.

use super::declare::{Entry, Node, join};

/// A switch that an event lacks is off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notice {
    /// The requester's other devices.
    pub own: bool,
    /// The users that the request is about.
    pub party: bool,
    /// The group's owner and managers.
    pub staff: bool,
    pub members: bool,
}

macro_rules! notices {
    ($($event:ident $((own: $own:literal))? { $($switch:ident $name:literal: $default:literal),* })*) => {
        #[derive(Clone, Debug)]
        pub struct Notices {
            $(pub $event: Notice,)*
            pub group_member_online_status_updated: bool,
        }

        impl Default for Notices {
            #[expect(clippy::needless_update, reason = "only some events name every switch")]
            fn default() -> Self {
                Self {
                    $($event: Notice { own: true $(&& $own)?, $($switch: $default,)* ..Notice::default() },)*
                    group_member_online_status_updated: false,
                }
            }
        }

        impl Node for Notices {
            fn collect<'a>(&'a mut self, path: String, _: &'static str, entries: &mut Vec<Entry<'a>>) {
                let mut add = |event: &str, whom: &str, value| {
                    let path = join(&path, &format!("{}.notify-{whom}", event.replace('_', "-")));
                    entries.push(Entry { path, description: "Whether they get the request relayed.", value });
                };
                $(
                    add(stringify!($event), "requester-other-online-sessions", &mut self.$event.own);
                    $(add(stringify!($event), $name, &mut self.$event.$switch);)*
                )*
                add("group_member_online_status_updated", "group-members", &mut self.group_member_online_status_updated);
            }
        }
    };
}

notices! {
    message_created { party "message-recipients": true }
    message_updated { party "message-recipients": true }
    private_conversation_read_date_updated { party "contact": false }
    group_conversation_read_date_updated { members "other-group-members": false }
    private_conversation_setting_updated {}
    private_conversation_setting_deleted {}
    group_conversation_setting_updated {}
    group_conversation_setting_deleted {}

    user_online_status_updated { party "non-blocked-related-users": false }
    user_info_updated { party "non-blocked-related-users": false }
    user_setting_updated {}
    user_setting_deleted {}
    friend_request_created { party "friend-request-recipient": true }
    friend_request_recalled { party "friend-request-recipient": true }
    friend_request_replied { party "friend-request-sender": true }
    one_sided_relationship_updated { party "related-user": false }
    one_sided_relationship_group_updated { party "relationship-group-members": false }
    one_sided_relationship_group_deleted { party "relationship-group-members": false }
    one_sided_relationship_group_member_added { party "new-relationship-group-member": false }
    one_sided_relationship_group_member_removed { party "removed-relationship-group-member": false }

    group_created {}
    group_deleted { members "group-members": true }
    group_updated { members "group-members": true }
    group_member_added { party "added-group-member": true, members "other-group-members": true }
    group_member_removed { party "removed-group-member": true, members "other-group-members": true }
    group_member_info_updated { party "updated-group-member": false, members "other-group-members": false }
    group_blocked_user_added { party "blocked-user": false, members "group-members": false }
    group_blocked_user_removed { party "unblocked-user": false, members "group-members": false }
    group_invitation_added { party "invitee": true, staff "group-owner-and-managers": true, members "group-members": false }
    group_invitation_recalled {
        party "invitee": true, staff "group-owner-and-managers": true, members "group-members": false
    }
    group_invitation_replied {
        party "group-invitation-inviter": true, staff "group-owner-and-managers": true, members "group-members": false
    }
    group_join_request_created { staff "group-owner-and-managers": true, members "group-members": false }
    group_join_request_recalled { staff "group-owner-and-managers": true, members "group-members": false }
    group_join_request_replied {
        party "group-join-request-sender": true, staff "group-owner-and-managers": true, members "group-members": false
    }

    meeting_canceled (own: false) { party "meeting-participants": false }
    meeting_updated (own: false) { party "meeting-participants": false }
    meeting_invitation_updated { party "meeting-participants": true }
}
