//! Turms' documents as our records.

use std::net::{IpAddr, Ipv4Addr};

use anyhow::{Result, ensure};
use bytes::Bytes;

use super::row::Row;
use super::turms::Algorithm;
use crate::model::*;

pub(super) fn password(row: &Row, algorithm: Algorithm, option: &str) -> Result<Option<PasswordHash>> {
    let Some(hash) = row.find::<Bytes>("pw")?.map(Vec::from) else { return Ok(None) };
    let (fits, hash) = match algorithm {
        Algorithm::Bcrypt => (matches!(hash.len(), 40 | 41), PasswordHash::TurmsBcrypt(hash)),
        Algorithm::SaltedSha256 => (hash.len() == 40, PasswordHash::TurmsSaltedSha256(hash)),
        Algorithm::Noop => (true, PasswordHash::TurmsClear(hash)),
    };
    ensure!(fits, "its password was hashed by another algorithm; see {option}");
    Ok(Some(hash))
}

pub(super) fn preferences(row: &Row) -> Result<Preferences> {
    Ok(Preferences { values: row.or_default("s")?, last_updated_date: row.or_default("lud")? })
}

pub(super) fn user(row: &Row, algorithm: Algorithm) -> Result<User> {
    Ok(User {
        id: row.get("_id")?,
        password: password(row, algorithm, "--user-passwords")?,
        name: row.or_default("n")?,
        intro: row.or_default("intro")?,
        profile_picture: row.find("pp")?,
        profile_access: row.choice("pas", ProfileAccess::from_number)?,
        role_id: row.or_default("pgid")?,
        registration_date: row.or_default("rd")?,
        last_updated_date: row.or_default("lud")?,
        deletion_date: row.find("dd")?,
        is_active: row.get("act")?,
        attributes: row.attributes()?,
    })
}

pub(super) fn user_role(row: &Row) -> Result<UserRole> {
    Ok(UserRole {
        id: row.get("_id")?,
        name: row.find("n")?,
        creatable_group_type_ids: row.or_default("cgtid")?,
        owned_group_limit: row.get("ogl")?,
        owned_group_limit_for_each_type: row.get("oglegt")?,
        group_type_limits: row.or_default::<Map<_, _>>("gtl")?.into_iter().collect(),
    })
}

pub(super) fn petition<const KIND: usize>(
    row: &Row,
    [sender, receiver, response_date]: [&str; 3],
) -> Result<Petition<KIND>> {
    Ok(Petition {
        id: row.get("_id")?,
        sender_id: row.get(sender)?,
        receiver_id: row.find(receiver)?,
        group_id: row.find("gid")?,
        content: row.or_default("cnt")?,
        status: row.choice("stat", PetitionStatus::from_number)?,
        reason: row.find("rsn")?,
        creation_date: row.get("cd")?,
        response_date: row.find(response_date)?,
    })
}

pub(super) fn group_type(row: &Row) -> Result<GroupType> {
    // Turms numbers the four that need approval first.
    let invitation =
        |it| (0..8).contains(&it).then(|| InvitationStrategy::from_number(it % 4 * 2 + i32::from(it < 4)))?;
    Ok(GroupType {
        id: row.get("_id")?,
        name: row.get("n")?,
        size_limit: row.get("gsl")?,
        invitation: row.choice("is", invitation)?,
        join: row.choice("js", JoinStrategy::from_number)?,
        group_editors: row.choice("gius", Circle::from_number)?,
        member_editors: row.choice("mius", Circle::from_number)?,
        guest_speakable: row.get("gs")?,
        self_info_updatable: row.get("siu")?,
        enable_read_receipt: row.get("err")?,
        message_editable: row.get("me")?,
    })
}

pub(super) fn group(row: &Row) -> Result<Group> {
    Ok(Group {
        id: row.get("_id")?,
        type_id: row.or_default("tid")?,
        creator_id: row.get("cid")?,
        owner_id: row.get("oid")?,
        name: row.find("n")?,
        intro: row.find("intro")?,
        announcement: row.find("annt")?,
        minimum_score: row.or_default("ms")?,
        creation_date: row.or_default("cd")?,
        last_updated_date: row.or_default("lud")?,
        deletion_date: row.find("dd")?,
        mute_end_date: row.find("med")?,
        is_active: row.get("ac")?,
        attributes: row.attributes()?,
    })
}

pub(super) fn meeting(row: &Row) -> Result<Meeting> {
    let (creator_id, creation_date) = (row.get("cid")?, row.get("cd")?);
    Ok(Meeting {
        id: row.get("_id")?,
        creator_id,
        invited: row.find("gid")?.map(Party::Group).unwrap_or(Party::User(row.find("uid")?.unwrap_or(creator_id))),
        name: row.find("n")?,
        intro: row.find("intro")?,
        password: row.find("pw")?,
        creation_date,
        start_date: row.find("sd")?.unwrap_or(creation_date),
        end_date: row.find("ed")?,
        cancel_date: row.find("ccd")?,
    })
}

pub(super) fn message(row: &Row) -> Result<Message> {
    let mut records: Vec<Bytes> = row.or_default("rec")?;
    let kind = match (row.or_default("sm")?, &mut records[..]) {
        (true, [marker, id]) if **marker == [turms_proto::system_record::RECALL] && id.len() == 8 => {
            // Ours is big-endian.
            *id = id.iter().rev().copied().collect();
            MessageKind::RecallNotice
        }
        (true, _) => MessageKind::System,
        (false, _) => MessageKind::User,
    };
    let head = MessageHead {
        id: row.get("_id")?,
        delivery_date: row.get("dyd")?,
        sender_id: row.or_default("sid")?,
        target: row.get("tid").map(if row.get("gm")? { Party::Group } else { Party::User })?,
        kind,
        // The read dates come as rows of their own.
        marks_read: false,
        sequence_id: row.find("sqid")?,
    };
    let short = row.find::<i32>("sip")?.map(|it| Ipv4Addr::from((it ^ i32::MIN) as u32).into());
    let long = row.find::<Bytes>("sip6")?.and_then(|it| <[u8; 16]>::try_from(&it[..]).ok()).map(IpAddr::from);
    let body = MessageBody {
        client_key: None,
        text: row.find::<String>("txt")?.map(Into::into),
        records,
        burn_after: row.find("bf")?,
        pre_message_id: row.find("pmid")?,
        reference_id: row.find("rid")?,
        sender_ip: short.or(long),
    };
    let (modification_date, recall_date, deletion_date) = (row.find("md")?, row.find("rd")?, row.find("dd")?);
    Ok(Message { head, body, changes: Changes { modification_date, recall_date, deletion_date, ..Changes::default() } })
}
