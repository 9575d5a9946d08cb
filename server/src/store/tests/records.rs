use super::*;

fn member(group_id: GroupId, user_id: UserId, join_date: Millis) -> Member {
    Member { group_id, user_id, name: None, role: MemberRole::Member, join_date, mute_end_date: None }
}

#[test]
fn reads_indexes_and_the_cache_follow_a_model_through_checkpoints_and_restarts() {
    let (fixture, mut random) = (Fixture::new(TINY), fastrand::Rng::with_seed(1));
    let mut model = std::collections::BTreeMap::new();
    for _ in 0..5 {
        let store = fixture.open().unwrap();
        block_on(async {
            for step in 0..200 {
                let (group, user) = (random.i64(-3..3), random.i64(-5..5));
                let old = store.get::<Member>((group, user)).await.unwrap();
                assert_eq!(old.as_ref().map(|old| &old.record), model.get(&(group, user)));
                let batch = match old {
                    Some(old) if random.bool() => {
                        model.remove(&(group, user)).map(|_| Batch::default().delete(&old)).unwrap()
                    }
                    old => {
                        model.insert((group, user), member(group, user, step));
                        Batch::default().replace(old.as_ref(), &member(group, user, step))
                    }
                };
                store.commit(batch).await.unwrap();

                let cached = store.cached::<Member>(group).await.unwrap();
                assert!(cached.iter().eq(model.values().filter(|it| it.group_id == group)));
                assert_eq!(cached.by_id((group, user)), model.get(&(group, user)));
                let found = store.find(&Member::BY_USER, user).await.unwrap();
                assert!(found.iter().map(|it| &it.record).eq(model.values().filter(|it| it.user_id == user)));
            }
        });
    }
}

#[test]
fn a_batch_in_conflict_writes_nothing_and_spares_its_neighbours() {
    let fixture = Fixture::new(TINY);
    let store = fixture.open().unwrap();
    block_on(async {
        let with_message = |text| Batch::from(draft(1, Party::User(2), text));
        let receipts = store
            .commit_all(vec![
                Batch::default().insert(&member(1, 1, 10)),
                with_message("lost").insert(&member(1, 2, 20)).insert(&member(1, 1, 20)),
                with_message("kept").insert(&member(1, 3, 30)),
            ])
            .await;
        assert_eq!(receipts.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
        assert_eq!(*store.cached::<Member>(1).await.unwrap(), [member(1, 1, 10), member(1, 3, 30)]);
        let [message] = &store.search(everything(2, Scope::Inbox)).await.unwrap().messages[..] else { panic!() };
        assert_eq!(message.body.text.as_deref(), Some("kept"));

        let old = store.get::<Member>((1, 1)).await.unwrap();
        let update = || Batch::default().replace(old.as_ref(), &member(1, 1, 10));
        assert_eq!(store.commit(update()).await, Ok(None));
        assert_eq!(store.commit(update()).await, Err(Error::Conflict), "the same value, but another version");
    });
}
