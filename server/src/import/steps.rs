//! What each of Turms' collections becomes. Rows go through the rules, which keep ledgers and indexes in step.

use std::collections::BTreeSet;

use anyhow::Result;

use super::records::*;
use super::row::Row;
use super::turms::Options;
use super::{count, count_messages};
use crate::model::*;
use crate::service::Tx;
use crate::store::Store;

macro_rules! steps {
    ($($step:ident: $($collection:literal)|*,)*) => {
        /// In an order in which each finds what it refers to.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub(super) enum Step { $($step,)* }

        impl Step {
            pub(super) const ALL: &[Self] = &[$(Self::$step),*];

            /// The present name first.
            pub(super) fn collections(self) -> &'static [&'static str] {
                match self { $(Self::$step => &[$($collection),*],)* }
            }
        }
    };
}

steps! {
    AdminRoles: "adminRole",
    Admins: "admin",
    UserRoles: "userRole" | "userPermissionGroup",
    Users: "user",
    UserSettings: "userSettings",
    Folders: "userRelationshipGroup",
    Relationships: "userRelationship",
    FolderMembers: "userRelationshipGroupMember",
    FriendRequests: "userFriendRequest",
    GroupTypes: "groupType",
    Groups: "group",
    Members: "groupMember",
    GroupBlocks: "groupBlockedUser",
    Invitations: "groupInvitation",
    JoinRequests: "groupJoinRequest",
    Questions: "groupJoinQuestion",
    Meetings: "meeting",
    ConversationSettings: "conversationSettings",
    PrivateReads: "privateConversation",
    GroupReads: "groupConversation",
    Messages: "message",
}

impl Step {
    /// Of what the store has. `None` where a row is no record of its own.
    pub(super) async fn count(self, store: &Store) -> Result<Option<u64>> {
        Ok(Some(match self {
            Self::AdminRoles => count::<AdminRole>(store).await?,
            Self::Admins => count::<Admin>(store).await?,
            Self::UserRoles => count::<UserRole>(store).await?,
            Self::Users => count::<User>(store).await?,
            Self::UserSettings => count::<UserSettings>(store).await?,
            Self::Folders => count::<Folder>(store).await?,
            Self::Relationships => count::<Relationship>(store).await?,
            Self::FriendRequests => count::<FriendRequest>(store).await?,
            Self::GroupTypes => count::<GroupType>(store).await?,
            Self::Groups => count::<Group>(store).await?,
            Self::Members => count::<Member>(store).await?,
            Self::GroupBlocks => count::<GroupBlock>(store).await?,
            Self::Invitations => count::<Invitation>(store).await?,
            Self::JoinRequests => count::<JoinRequest>(store).await?,
            Self::Questions => count::<Question>(store).await?,
            Self::Meetings => count::<Meeting>(store).await?,
            Self::ConversationSettings => count::<ConversationSettings>(store).await?,
            Self::PrivateReads => count::<PrivateRead>(store).await?,
            Self::Messages => count_messages(store).await?,
            Self::FolderMembers | Self::GroupReads => return Ok(None),
        }))
    }

    /// For the large collections, so that a row costs no round trip to MongoDB.
    pub(super) async fn prefetch(self, tx: &mut Tx<'_>, rows: &[Row]) -> Result<()> {
        let ids = |field| Vec::from_iter(rows.iter().filter_map(|row| row.get::<i64>(field).ok()));
        let pairs = |first, second| Vec::from_iter(ids(first).into_iter().zip(ids(second)));
        let (records, owners) = (&mut tx.records, ids("_id.oid"));
        match self {
            Self::Users => {
                records.prefetch::<User>(ids("_id")).await?;
                records.prefetch::<UserLedger>(ids("_id")).await?;
                records.prefetch::<Folder>(ids("_id").into_iter().map(|id| (id, 0))).await?;
                records.prefetch::<Departed>(ids("_id").into_iter().map(|id| (0, Party::User(id)))).await?;
            }
            Self::Folders | Self::Relationships | Self::FolderMembers => {
                records.prefetch::<UserLedger>(owners).await?;
                records
                    .prefetch::<Folder>(pairs("_id.oid", "_id.gidx").into_iter().map(|(id, it)| (id, it as i32)))
                    .await?;
                records
                    .prefetch::<Relationship>([pairs("_id.oid", "_id.rid"), pairs("_id.oid", "_id.ruid")].concat())
                    .await?;
            }
            Self::Members => {
                records.prefetch::<GroupLedger>(ids("_id.gid")).await?;
                records.prefetch::<UserLedger>(ids("_id.uid")).await?;
                records.prefetch::<Member>(pairs("_id.gid", "_id.uid")).await?;
                records.prefetch::<Membership>(pairs("_id.uid", "_id.gid")).await?;
            }
            Self::PrivateReads => records.prefetch::<PrivateRead>(pairs("_id.oid", "_id.tid")).await?,
            Self::Messages => {
                let heads =
                    rows.iter().filter_map(|row| Some(message(row).ok()?.head)).filter(|it| it.sequence_id.is_some());
                records.prefetch::<Sequence>(heads.map(|it| Sequence::id_of(it.sender_id, it.target))).await?;
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) struct Importer<'a> {
    pub options: &'a Options,
    /// Turms does not update a group's own field when the group changes hands.
    pub owners: Map<GroupId, UserId>,
}

impl Importer<'_> {
    /// False for a row that means nothing, such as a member of a group that is gone.
    pub(super) async fn take(&self, tx: &mut Tx<'_>, step: Step, row: &Row) -> Result<bool> {
        match step {
            Step::AdminRoles => {
                let (name, permissions, rank) = (row.get("n")?, row.or_default("perm")?, row.get("rank")?);
                tx.save(&AdminRole {
                    id: row.get("_id")?,
                    name,
                    permissions,
                    rank,
                    creation_date: row.or_default("cd")?,
                })
                .await?;
            }
            Step::Admins => {
                let (login_name, role_ids): (String, BTreeSet<_>) =
                    (row.get("ln").or(row.get("_id"))?, row.or_default("rid")?);
                // Old databases have the login name for an id.
                let id = row.get("_id").unwrap_or_else(|_| if role_ids.contains(&0) { 0 } else { tx.store.new_id() });
                let password = password(row, self.options.admin_passwords, "--admin-passwords")?;
                let (display_name, registration_date) = (row.or_default("n")?, row.or_default("rd")?);
                tx.save(&Admin { id, login_name, password, display_name, role_ids, registration_date }).await?;
            }
            Step::UserRoles => _ = tx.save(&user_role(row)?).await?,
            Step::Users if row.get::<i64>("_id")? == 0 => return Ok(false),
            Step::Users => _ = tx.save(&user(row, self.options.user_passwords)?).await?,
            Step::UserSettings => {
                tx.records.put(&UserSettings { user_id: row.get("_id")?, preferences: preferences(row)? }).await?
            }
            Step::Folders => {
                let (owner_id, index) = (row.get("_id.oid")?, row.get("_id.gidx")?);
                tx.save(&Folder { owner_id, index, name: row.or_default("n")?, creation_date: row.or_default("cd")? })
                    .await?;
            }
            Step::Relationships if row.get::<i64>("_id.oid")? == row.get::<i64>("_id.rid")? => return Ok(false),
            Step::Relationships => {
                let (owner_id, related_user_id, name) = (row.get("_id.oid")?, row.get("_id.rid")?, row.find("n")?);
                let (block_date, establishment_date, group_indexes) =
                    (row.find("bd")?, row.or_default("ed")?, BTreeSet::new());
                tx.save(&Relationship {
                    owner_id,
                    related_user_id,
                    name,
                    block_date,
                    establishment_date,
                    group_indexes,
                })
                .await?;
            }
            Step::FolderMembers => {
                let Some(mut relationship) =
                    tx.get::<Relationship>((row.get("_id.oid")?, row.get("_id.ruid")?)).await?
                else {
                    return Ok(false);
                };
                relationship.group_indexes.insert(row.get("_id.gidx")?);
                tx.save(&relationship).await?;
            }
            Step::FriendRequests if row.get::<i64>("rrid")? == row.get::<i64>("rtid")? => return Ok(false),
            Step::FriendRequests => _ = tx.save(&petition::<FRIEND_REQUEST>(row, ["rrid", "rtid", "adr"])?).await?,
            Step::Invitations => _ = tx.save(&petition::<INVITATION>(row, ["irid", "ieid", "rd"])?).await?,
            Step::JoinRequests => _ = tx.save(&petition::<JOIN_REQUEST>(row, ["rqid", "rpid", "rd"])?).await?,
            Step::GroupTypes => _ = tx.save(&group_type(row)?).await?,
            Step::Groups => {
                let group = group(row)?;
                let group = Group { owner_id: self.owners.get(&group.id).copied().unwrap_or(group.owner_id), ..group };
                tx.save(&group).await?;
                let since = Position::at(group.creation_date);
                if group.deletion_date.is_none() {
                    tx.records.put(&Membership { user_id: group.owner_id, group_id: group.id, since }).await?;
                }
            }
            Step::Members if !tx.has::<GroupLedger>(row.get("_id.gid")?).await? => return Ok(false),
            Step::Members => {
                let (group_id, user_id, join_date) = (row.get("_id.gid")?, row.get("_id.uid")?, row.or_default("jd")?);
                let (name, role, mute_end_date) =
                    (row.find("n")?, row.choice("role", MemberRole::from_number)?, row.find("med")?);
                tx.save(&Member { group_id, user_id, name, role, join_date, mute_end_date }).await?;
                tx.records.put(&Membership { user_id, group_id, since: Position::at(join_date) }).await?;
            }
            Step::GroupBlocks => {
                let (group_id, user_id) = (row.get("_id.gid")?, row.get("_id.uid")?);
                // Not by `save`, which would put a member out.
                tx.records
                    .put(&GroupBlock {
                        group_id,
                        user_id,
                        requester_id: row.or_default("rid")?,
                        block_date: row.or_default("bd")?,
                    })
                    .await?;
            }
            Step::Questions => {
                let (id, group_id, text) = (row.get("_id")?, row.get("gid")?, row.get("q")?);
                tx.save(&Question {
                    id,
                    group_id,
                    text,
                    answers: row.or_default("ans")?,
                    score: row.or_default("score")?,
                })
                .await?;
            }
            Step::Meetings => tx.records.put(&meeting(row)?).await?,
            Step::ConversationSettings => {
                let id: i64 = row.get("_id.tid")?;
                let conversation = if id < 0 { Party::Group(id.wrapping_neg()) } else { Party::User(id) };
                tx.records
                    .put(&ConversationSettings {
                        user_id: row.get("_id.oid")?,
                        conversation,
                        preferences: preferences(row)?,
                    })
                    .await?;
            }
            Step::PrivateReads => {
                let (owner_id, peer_id, read) =
                    (row.get("_id.oid")?, row.get("_id.tid")?, Read { date: row.get("rd")?, end: None });
                tx.records
                    .put(&PrivateRead { owner_id, peer_id, read: Some(read), set_at: Position::default() })
                    .await?;
            }
            Step::GroupReads => {
                let (group_id, dates): (_, Map<UserId, Millis>) = (row.get("_id")?, row.or_default("mr")?);
                tx.records.prefetch::<GroupRead>(dates.keys().map(|user| (group_id, *user))).await?;
                for (user_id, date) in dates {
                    tx.records.put(&GroupRead { group_id, user_id, read: Read { date, end: None } }).await?;
                }
            }
            Step::Messages => restore(tx, message(row)?).await?,
        }
        Ok(true)
    }
}

async fn restore(tx: &mut Tx<'_>, mut message: Message) -> Result<()> {
    let head = &mut message.head;
    if let Some(last) = head.sequence_id {
        // Turms keeps the counter in Redis alone.
        let id = Sequence::id_of(head.sender_id, head.target);
        let last = tx.get::<Sequence>(id).await?.map_or(last, |it| it.last.max(last));
        tx.records.put(&Sequence { id, last }).await?;
    }
    // No date lies after its storing.
    head.delivery_date = head.delivery_date.min(now());
    let time = head.delivery_date;
    tx.records.restore(message, time);
    Ok(())
}
