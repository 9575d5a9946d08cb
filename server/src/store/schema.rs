//! Every kind of record, with its table, id and indexes. The numbers are part of the stored format.

use super::check::Digest;
use super::names::terms;
use super::record::{FIRST_INDEX_TABLE, Key};
use super::{Index, Record, Result, Store};
use crate::model::*;

/// Tables that a driver may use for its own records.
pub(super) const DRIVER_TABLES: std::ops::Range<u8> = 120..FIRST_INDEX_TABLE - 1;

/// An index takes any number of terms: an array, an option or a list.
macro_rules! records {
    ($(
        $table:literal => $type:ident $(<$kind:ident in $count:tt>)? |$it:ident| -> $id_type:ty { $id:expr }
        $indexes:tt;
    )*) => {
        $(records! { @one $table, [$(const $kind: usize)?] $type $(<$kind>)?, [$($kind)?] $it, $id_type, $id, $indexes })*

        pub(super) async fn digest_every_kind(store: &Store) -> Result<(u64, Digest)> {
            let mut digest = Default::default();
            $(records! { @digest store, digest, $type $($count)? })*
            Ok(digest)
        }

        #[test]
        fn no_table_number_is_used_twice() {
            let mut tables = Vec::from_iter(DRIVER_TABLES);
            $(for kind in 0..1 $(* $count)? {
                tables.push($table + kind);
                tables.extend(records!(@tables $indexes).map(|index: u8| index + kind));
                assert!($table < FIRST_INDEX_TABLE);
                assert!(records!(@tables $indexes).iter().all(|index: &u8| *index >= FIRST_INDEX_TABLE));
            })*
            assert_eq!(std::collections::BTreeSet::from_iter(&tables).len(), tables.len());
        }
    };
    (@digest $store:ident, $digest:ident, $type:ident) => { $store.digest::<$type>(&mut $digest).await?; };
    (@digest $store:ident, $digest:ident, $type:ident 3) => {
        $store.digest::<$type<0>>(&mut $digest).await?;
        $store.digest::<$type<1>>(&mut $digest).await?;
        $store.digest::<$type<2>>(&mut $digest).await?;
    };
    (@tables [$($table:literal => $index:ident: $terms:expr),*]) => { [$($table),*] };
    (
        @one $table:literal, [$($generics:tt)*] $type:ty, [$($kind:ident)?] $it:ident, $id_type:ty, $id:expr,
        [$($index_table:literal => $index:ident: $terms:expr),*]
    ) => {
        impl<$($generics)*> Record for $type {
            const TABLE: u8 = $table $(+ $kind as u8)?;
            const INDEXES: &'static [Index<Self>] = &[$(Self::$index),*];
            type Id = $id_type;

            #[inline]
            fn id(&self) -> $id_type {
                let $it = self;
                $id
            }
        }

        impl<$($generics)*> $type {$(
            pub const $index: Index<Self> = Index {
                table: $index_table + (Self::TABLE - $table),
                terms: |$it, table| $terms.into_iter().map(|term| Key::new(table, term)).collect(),
            };
        )*}
    };
}

records! {
    0 => Sequence |it| -> (i64, Party) { it.id } [];
    1 => Admin |it| -> i64 { it.id } [];
    2 => AdminRole |it| -> i64 { it.id } [];
    3 => ClientBlock |it| -> (i64, Client) { (0, it.client) } [];
    4 => SettingChanges |it| -> (i64, String) { (0, it.node.clone()) } [];
    5 => Node |it| -> (i64, String) { (0, it.id.clone()) } [];
    6 => AdminName |it| -> (i64, String) { (0, it.login_name.clone()) } [];
    7 => Departed |it| -> (i64, Party) { (0, it.0) } [];
    8 => SigningKeys |_it| -> i64 { 0 } [];
    9 => Reported |_it| -> i64 { 0 } [];

    10 => User |it| -> UserId { it.id } [130 => BY_NAME: terms(it.deletion_date.is_none().then_some(&it.name))];
    11 => UserLedger |it| -> UserId { it.user_id } [];
    12 => UserRole |it| -> i64 { it.id } [];
    13 => UserSettings |it| -> UserId { it.user_id } [];
    14 => ResumeToken |it| -> (UserId, i32) { (it.user_id, it.device) } [];
    15 => Relationship |it| -> (UserId, UserId) { (it.owner_id, it.related_user_id) }
        [131 => BY_RELATED_USER: [it.related_user_id]];
    16 => Folder |it| -> (UserId, i32) { (it.owner_id, it.index) } [];

    20 => Group |it| -> GroupId { it.id } [
        140 => BY_NAME: terms(it.name.as_ref().filter(|_| it.deletion_date.is_none())),
        141 => BY_OWNER: [it.owner_id],
        142 => BY_CREATOR: [it.creator_id]
    ];
    21 => GroupLedger |it| -> GroupId { it.group_id } [];
    22 => GroupType |it| -> i64 { it.id } [];
    23 => Member |it| -> (GroupId, UserId) { (it.group_id, it.user_id) } [];
    24 => Membership |it| -> (UserId, GroupId) { (it.user_id, it.group_id) } [];
    25 => GroupBlock |it| -> (GroupId, UserId) { (it.group_id, it.user_id) } [143 => BY_USER: [it.user_id]];
    26 => Question |it| -> i64 { it.id } [144 => BY_GROUP: [it.group_id]];

    30 => Petition<KIND in 3> |it| -> i64 { it.id } [
        150 => BY_SENDER: [it.sender_id],
        153 => BY_RECEIVER: it.receiver_id,
        156 => BY_GROUP: it.group_id,
        159 => BY_SUBJECT: [it.subject()]
    ];

    40 => PrivateRead |it| -> (UserId, UserId) { (it.owner_id, it.peer_id) } [];
    41 => GroupRead |it| -> (GroupId, UserId) { (it.group_id, it.user_id) } [];
    42 => ConversationSettings |it| -> (UserId, Party) { (it.user_id, it.conversation) } [];
    43 => Reaction |it| -> (MessageId, UserId) { (it.message_id, it.user_id) } [];

    50 => StoredFile |it| -> (i64, u8) { (it.id, it.bucket as u8) } [
        170 => BY_UPLOADER: it.sharing.iter().map(|it| it.uploader_id),
        171 => BY_PAIR: it.sharing.iter().flat_map(|it| it.users.iter().map(|user| (it.uploader_id, *user))),
        172 => BY_GROUP: it.sharing.iter().flat_map(|it| it.groups.iter().copied()),
        173 => AWAITED: it.blob.is_none().then_some(0_u8)
    ];
    51 => Litter |it| -> i64 { it.blob_id } [];
    52 => Meeting |it| -> i64 { it.id } [174 => BY_VIEWER: [Party::User(it.creator_id), it.invited]];
    53 => OpenMeetings |it| -> UserId { it.creator_id } [];

    60 => Importing |_it| -> i64 { 0 } [];
}
