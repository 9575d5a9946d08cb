use std::collections::BTreeMap;

use super::*;

fn member(group_id: GroupId, user_id: UserId, join_date: Millis) -> Member {
    let mute_end_date = (join_date % 3 == 0).then_some(join_date);
    Member { group_id, user_id, name: None, role: MemberRole::Member, join_date, mute_end_date }
}

async fn write<R: Record>(store: &Store, changes: impl IntoIterator<Item = (R::Id, Option<R>)>) {
    let mut tx = Transaction::new(store);
    for (id, record) in changes {
        tx.set(id, record.as_ref()).await.unwrap();
    }
    tx.commit().await.unwrap();
}

#[test]
fn reads_and_caches_follow_a_model_through_checkpoints_and_restarts() {
    let (fixture, mut random) = (Fixture::new(TINY), fastrand::Rng::with_seed(1));
    let mut model = BTreeMap::new();
    for _ in 0..5 {
        let store = fixture.open().unwrap();
        block_on(async {
            for step in 0..100 {
                let (group, user) = (random.i64(-3..3), random.i64(-20..20));
                let changes = Vec::from_iter(
                    (user..user + random.i64(1..8))
                        .map(|it| ((group, it), random.bool().then(|| member(group, it, step)))),
                );
                for (id, record) in changes.clone() {
                    model.remove(&id);
                    model.extend(record.map(|record| (id, record)));
                }
                write(&store, changes).await;

                let members = Vec::from_iter(model.values().filter(|it| it.group_id == group).cloned());
                assert_eq!(store.get((group, user)).await.unwrap().as_ref(), model.get(&(group, user)));
                assert_eq!(*store.cached::<Member>(group).await.unwrap(), members);
                let roster = store.roster(group).await.unwrap();
                let listed = roster.users.iter().map(|user| (*user, roster.standing(*user).unwrap().mute_end_date));
                assert!(listed.eq(members.iter().map(|it| (it.user_id, it.mute_end_date))));
                let (mut scan, mut all) = (store.scan(Source::<Member>::all()), Vec::new());
                while let Some(mut chunk) = scan.next().await.unwrap() {
                    all.append(&mut chunk);
                }
                assert!(all.iter().eq(model.values()));
            }
        });
    }
}

#[test]
fn indexes_and_the_search_by_name_follow_a_model() {
    let (fixture, mut random) = (Fixture::new(Limits { tail_log_bytes: 100_000, ..TINY }), fastrand::Rng::with_seed(2));
    let (store, mut model) = (fixture.open().unwrap(), BTreeMap::new());
    let word = |random: &mut fastrand::Rng, most| {
        String::from_iter((0..random.usize(1..most)).map(|_| ['a', 'A', 'a', 'É'][random.usize(..4)]))
    };
    block_on(async {
        for _ in 0..12 {
            let changes = Vec::from_iter((0..300).map(|_| {
                let group = Group {
                    id: random.i64(-1000..1000),
                    owner_id: random.i64(0..9),
                    name: Some(word(&mut random, 16)),
                    ..Group::default()
                };
                (group.id, (random.u8(..5) > 0).then_some(group))
            }));
            model.extend(changes.clone());
            write(&store, changes).await;

            let (mut scan, mut owned) = (store.scan(Source::index(Group::BY_OWNER, [5_i64, 2, 7])), Vec::new());
            while let Some(mut chunk) = scan.next().await.unwrap() {
                owned.append(&mut chunk);
            }
            assert!(owned.iter().eq(model.values().flatten().filter(|it| [2, 5, 7].contains(&it.owner_id))));
            for text in Vec::from_iter((0..6).map(|_| word(&mut random, 14).to_lowercase())) {
                let has_it = |it: &&Group| it.name.as_ref().unwrap().to_lowercase().contains(&text);
                let found = store.list(store.named(Group::BY_NAME, &text).await.unwrap()).await.unwrap();
                assert!(found.iter().filter(has_it).eq(model.values().flatten().filter(has_it)), "{text}");
            }
        }
    });
}

#[test]
fn a_transaction_in_conflict_writes_nothing_whether_or_not_a_checkpoint_came_between() {
    let fixture = Fixture::new(TINY);
    let store = fixture.open().unwrap();
    block_on(async {
        for (user, filler) in [(1, 0), (2, 500)] {
            let (mut late, mut unrelated) = (Transaction::new(&store), Transaction::new(&store));
            assert_eq!(late.get::<Member>((1, user)).await, Ok(None));
            late.put(&member(2, user, 1)).await.unwrap();
            late.send(draft(1, Party::User(2), "lost"));
            unrelated.put(&member(3, user, 1)).await.unwrap();

            write(&store, [((1, user), Some(member(1, user, 1)))]).await;
            for _ in 0..filler {
                send(&store, draft(1, Party::User(3), "filler")).await;
            }
            assert!(matches!(late.commit().await, Err(Error::Conflict(_))));
            assert_eq!(unrelated.commit().await, Ok(Vec::new()));
        }
        assert_eq!(store.list(Source::<Member>::families([2])).await, Ok(Vec::new()));
        assert_eq!(store.search(everything(2, Scope::Inbox)).await.unwrap().messages, []);
    });
}
