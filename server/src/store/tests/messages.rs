use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;

const USERS: std::ops::Range<i64> = -2..5;

fn random_draft(random: &mut Rng, is_backdated: bool) -> Draft {
    // Skewed, so that some conversations fill many runs while others stay short.
    let mut user = || if random.bool() { random.i64(1..3) } else { random.i64(USERS) };
    let (sender, other) = (user(), user());
    let target = if random.u8(..4) == 0 { Party::Group(other) } else { Party::User(other) };
    let length = if random.u8(..) == 0 { 10_000 } else { random.usize(..40) };
    Draft {
        delivery_date: (is_backdated && random.bool()).then(|| now() - random.i64(-10..300)),
        is_system: random.u8(..10) == 0,
        marks_read: random.u8(..10) > 0,
        is_numbered: true,
        ..draft(sender, target, &"x".repeat(length))
    }
}

fn random_query(random: &mut Rng, model: &[Message]) -> MessageQuery {
    let ids: BTreeSet<_> = (0..random.usize(1..4)).map(|_| random.i64(USERS)).collect();
    let scope = match random.u8(..3) {
        0 => Scope::Inbox,
        1 => Scope::Peers { ids, both_ways: random.bool() },
        _ => Scope::Groups(ids),
    };
    let mut date = |or| if random.bool() { model[random.usize(..model.len())].head.delivery_date } else { or };
    MessageQuery {
        dates: date(Millis::MIN)..date(Millis::MAX),
        is_system: (random.u8(..4) == 0).then(|| random.bool()),
        newest_first: random.bool(),
        limit: [1, 7, 300][random.usize(..3)],
        limit_each: random.bool().then(|| random.usize(1..5)),
        ..everything(random.i64(USERS), scope)
    }
}

async fn check_conversations(store: &Store, model: &[Message], user: UserId) {
    let heads = model.iter().rev().map(|message| message.head);
    let mine: Vec<_> = heads
        .filter(|head| match head.target {
            Party::User(recipient) => recipient == user || head.sender_id == user,
            Party::Group(_) => head.sender_id == user && head.marks_read,
        })
        .collect();
    let mut seen = BTreeSet::new();
    let expected = mine.iter().filter(|head| seen.insert(head.conversation(user))).map(|latest| {
        let party = latest.conversation(user);
        let read = mine.iter().find(|it| it.conversation(user) == party && it.sender_id == user && it.marks_read);
        (party, id::time(latest.id), read.map(|read| (id::time(read.id), read == latest)))
    });
    let conversations = store.conversations(user).await.unwrap().into_iter();
    let found = conversations
        .map(|it| (it.party, it.latest.time, it.read_by_sending.map(|read| (read.time, read == it.latest))));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

fn follow_a_model(limits: Limits, is_backdated: bool) {
    let (fixture, mut random) = (Fixture::new(limits), Rng::with_seed(1));
    let (mut model, mut sequences) = (Vec::<Message>::new(), Map::<_, i32>::default());
    for round in 0..4 {
        if round == 3 {
            std::fs::remove_dir_all(fixture.path("tables")).unwrap();
        }
        let store = fixture.open().unwrap();
        block_on(async {
            for _ in 0..25 {
                let drafts: Vec<_> =
                    (0..random.usize(1..100)).map(|_| random_draft(&mut random, is_backdated)).collect();
                let receipts = store.commit_all(drafts.iter().cloned().map(Batch::from).collect()).await;
                for (draft, receipt) in drafts.into_iter().zip(receipts) {
                    let head = receipt.unwrap().unwrap();
                    let sides = match head.target {
                        Party::User(_) => BTreeSet::from([head.target, Party::User(head.sender_id)]),
                        group => BTreeSet::from([group]),
                    };
                    let sequence = sequences.entry(sides).or_default();
                    *sequence += 1;
                    assert_eq!(head.sequence_id, Some(*sequence));
                    assert!(model.last().is_none_or(|last| last.head.id < head.id));
                    model.push(Message { head, body: draft.body });
                }
                for _ in 0..8 {
                    let query = random_query(&mut random, &model);
                    assert_eq!(store.search(query.clone()).await.unwrap(), query.among(model.clone()), "{query:?}");
                }
                check_conversations(&store, &model, random.i64(USERS)).await;
            }
            let sample: Vec<_> = model.iter().step_by(7).cloned().collect();
            let ids = sample.iter().flat_map(|it| [it.head.id, it.head.id + 1]).chain([i64::MIN, 0, i64::MAX]);
            assert_eq!(store.messages(ids.collect()).await.unwrap(), sample);
        });
    }
}

#[test]
fn queries_follow_a_model_through_checkpoints_restarts_and_a_rebuild() {
    follow_a_model(TINY, false);
}

#[test]
fn and_so_with_long_runs_and_dates_that_senders_chose() {
    follow_a_model(Limits { tail_log_bytes: 100_000, regroup_postings: 1500, ..TINY }, true);
}
