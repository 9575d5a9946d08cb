//! Every kind of record, with its table, id and indexes. The numbers are part of the stored format.

use super::{Index, Record};
use crate::model::*;

/// The last sequence id of each conversation. The driver keeps it, because it moves with the message.
pub(super) const SEQUENCE_TABLE: u8 = 0;

macro_rules! records {
    ($(
        $table:literal => $type:ident |$it:ident| -> $id_type:ty { $id:expr }
        $(, $index_table:literal => $index:ident: $value:expr)*;
    )*) => {
        $(
            impl Record for $type {
                const TABLE: u8 = $table;
                const INDEXES: &'static [Index<Self>] = &[$(Self::$index),*];
                type Id = $id_type;

                #[inline]
                fn id(&self) -> $id_type {
                    let $it = self;
                    $id
                }
            }

            impl $type {
                $(pub const $index: Index<Self> = Index { table: $index_table, value: |$it| $value };)*
            }
        )*

        #[test]
        fn no_table_number_is_used_twice() {
            let tables = [SEQUENCE_TABLE, $($table, $($index_table,)*)*];
            assert_eq!(std::collections::BTreeSet::from(tables).len(), tables.len());
        }
    };
}

records! {
    1 => Admin |it| -> i64 { it.id };
    2 => User |it| -> UserId { it.id };
    3 => UserRole |it| -> i64 { it.id };
    4 => Relationship |it| -> (UserId, UserId) { (it.owner_id, it.related_user_id) };
    5 => Group |it| -> GroupId { it.id };
    6 => GroupType |it| -> i64 { it.id };
    7 => Member |it| -> (GroupId, UserId) { (it.group_id, it.user_id) }, 8 => BY_USER: it.user_id;
    9 => GroupBlock |it| -> (GroupId, UserId) { (it.group_id, it.user_id) };
    10 => OwnedGroups |it| -> UserId { it.owner_id };
    11 => ReadMark |it| -> (UserId, Party) { (it.user_id, it.conversation) };
    12 => ClientBlock |it| -> (i64, Client) { (0, it.client) };
}
