//! The store: for each ten users a group of ten and a hundred messages. The probes, whose requests are timed, have the
//! same in a store of any size.

use std::ops::RangeInclusive;

use fastrand::Rng;
use turms_server::model::*;
use turms_server::store::Batch;
use turms_server::testing::{PASSWORD, Service, Tx};

/// Each has 100 contacts, 20 groups, and 500 conversations, of which one is long.
pub const PROBES: RangeInclusive<i64> = 1..=100;
/// With 5,000 conversations.
pub const TALKER: i64 = 101;
/// In 2,000 groups.
pub const JOINER: i64 = 102;
/// The last tenth of the users are its members, and so are the probes.
pub const HUGE_GROUP: i64 = -1;
const FIRST_PLAIN: i64 = 1000;

/// By [`JoinStrategy`].
pub const TYPES: [i64; 4] = [10, 11, 12, 13];

pub fn name(id: i64) -> String {
    let (mut random, mut name) = (Rng::with_seed(id as u64), String::new());
    for syllable in 0..random.usize(4..7) {
        let consonant = char::from(*random.choice(b"bcdfghjklmnprstvwz").unwrap());
        name.extend((syllable == 2).then_some(' '));
        name.push(if [0, 2].contains(&syllable) { consonant.to_ascii_uppercase() } else { consonant });
        name.push(char::from(*random.choice(b"aeiou").unwrap()));
    }
    name
}

/// A user's nth contact.
pub fn contact(user: i64, number: i64, users: i64) -> i64 {
    FIRST_PLAIN + (user * 7919 + (number + 1) * 104_729) % (users - FIRST_PLAIN)
}

/// The nth group of a probe.
pub fn group_of(probe: i64, number: i64) -> i64 {
    probe * 20 + number
}

async fn each(service: &Service, what: &str, range: RangeInclusive<i64>, step: impl AsyncFn(&mut Tx<'_>, i64)) {
    eprintln!("{what}: {}", range.end() - range.start() + 1);
    let step = async |tx: &mut Tx<'_>, number: &i64| {
        step(tx, *number).await;
        Ok(())
    };
    service.in_steps(&Vec::from_iter(range), step).await.unwrap();
}

async fn join(tx: &mut Tx<'_>, group_id: GroupId, user_id: UserId) {
    if !tx.has::<Member>((group_id, user_id)).await.unwrap() {
        tx.save(&Member { group_id, user_id, role: MemberRole::Member, join_date: now(), ..Member::default() })
            .await
            .unwrap();
    }
}

async fn relate(tx: &mut Tx<'_>, owner_id: UserId, related_user_id: UserId) {
    let relationship = Relationship { owner_id, related_user_id, group_indexes: [0].into(), ..Relationship::default() };
    if owner_id != related_user_id {
        tx.save(&relationship).await.unwrap();
    }
}

pub async fn fill(service: &Service, users: i64) {
    let (password, groups) = (Some(service.hash_user_password(PASSWORD).await.unwrap()), users / 10);
    each(service, "types", 0..=3, async |tx, number| {
        let (id, join) = (TYPES[number as usize], JoinStrategy::from_number(number as i32).unwrap());
        let invitation = if number == 0 { InvitationStrategy::Anyone } else { InvitationStrategy::MembersWithApproval };
        tx.save(&GroupType { id, join, invitation, size_limit: 200_000, ..GroupType::default() }).await.unwrap();
        let mut role = tx.get::<UserRole>(0).await.unwrap().unwrap();
        role.creatable_group_type_ids.insert(id);
        tx.save(&role).await.unwrap();
    })
    .await;
    each(service, "users", 1..=users, async |tx, id| {
        let (password, name, intro) = (password.clone(), name(id), "Hello there".into());
        let user = User { id, password, name, intro, registration_date: now(), is_active: true, ..User::default() };
        tx.save(&user).await.unwrap();
        for number in 0..if PROBES.contains(&id) { 100 } else { 1 } {
            relate(tx, id, contact(id, number, users)).await;
        }
    })
    .await;
    each(service, "groups", HUGE_GROUP..=groups - 2, async |tx, id| {
        let (owner_id, name) = (contact(id + 1, 50, users), Some(name(-id)));
        let group =
            Group { id, type_id: TYPES[0], creator_id: owner_id, owner_id, name, is_active: true, ..Group::default() };
        tx.save(&group).await.unwrap();
        let probe = Some(id / 20).filter(|probe| PROBES.contains(probe));
        let joiner = (5000..7000).contains(&id).then_some(JOINER);
        for user in (51..60).map(|number| contact(id + 1, number, users)).chain(probe).chain(joiner) {
            join(tx, id, user).await;
        }
        let (sender_id, receiver_id) = (probe.unwrap_or(owner_id), Some(contact(id + 1, 61, users)));
        let (id, creation_date) = (id + 2, now());
        tx.save(&FriendRequest { id, sender_id, receiver_id, creation_date, ..Default::default() }).await.unwrap();
        tx.save(&Invitation {
            id,
            sender_id,
            receiver_id,
            creation_date,
            group_id: Some(id - 2),
            ..Default::default()
        })
        .await
        .unwrap();
    })
    .await;
    each(service, "members", users - groups + 101..=users, async |tx, user| join(tx, HUGE_GROUP, user).await).await;
    each(service, "probes", PROBES, async |tx, user| join(tx, HUGE_GROUP, user).await).await;
    send_messages(service, users).await;
}

async fn send_messages(service: &Service, users: i64) {
    let (mut random, rounds) = (Rng::with_seed(1), 1000);
    let body = MessageBody { text: Some("x".repeat(100).into()), ..MessageBody::default() };
    let send = |sender_id, target| {
        let (kind, body) = (MessageKind::User, body.clone());
        Batch::Message(Draft {
            id: None,
            sender_id,
            target,
            delivery_date: None,
            kind,
            marks_read: true,
            is_numbered: false,
            body,
        })
    };
    let exchange =
        |user, peer, is_sent| if is_sent { send(user, Party::User(peer)) } else { send(peer, Party::User(user)) };
    eprintln!("messages: {}", 10 * users);
    for round in 0..rounds {
        let mut batches = Vec::new();
        for probe in PROBES {
            batches.push(exchange(probe, contact(probe, round % 500, users), random.u8(..3) == 0));
            batches.push(exchange(probe, contact(probe, 0, users), random.bool()));
            batches.push(send(
                contact(probe, 70, users),
                Party::Group(group_of(probe, if round % 2 == 0 { 0 } else { round / 2 % 20 })),
            ));
        }
        batches.extend(
            (0..10).map(|number| exchange(TALKER, contact(TALKER, (10 * round + number) % 5000, users), random.bool())),
        );
        while batches.len() < (10 * users / rounds) as usize {
            let (user, group) = (random.i64(FIRST_PLAIN..users), random.i64(2100..users / 10 - 1));
            batches.push(match random.u8(..5) {
                0 => send(contact(group + 1, random.i64(50..60), users), Party::Group(group)),
                _ => exchange(user, contact(user, random.i64(0..4), users), random.bool()),
            });
        }
        assert!(service.store.commit_all(batches).await.iter().all(Result::is_ok));
    }
}
