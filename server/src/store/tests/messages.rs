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
        kind: [MessageKind::System, MessageKind::RecallNotice]
            .get(random.usize(..20))
            .copied()
            .unwrap_or(MessageKind::User),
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
        with_recalled: random.bool(),
        newest_first: random.bool(),
        limit: [1, 7, 300][random.usize(..3)],
        limit_each: random.bool().then(|| random.usize(1..5)),
        ..everything(random.i64(USERS), scope)
    }
}

/// Every message ever stored, erased ones too, in the order of storing.
type Model = Vec<Message>;

fn is_in(message: &Message, user: UserId, with: Party) -> bool {
    let head = message.head;
    head.conversation(user) == with
        && (with.group().is_some() || head.sender_id == user || head.target == Party::User(user))
}

async fn check_exchanges(store: &Store, model: &Model, user: UserId) {
    let expected = USERS.filter_map(|peer| {
        let heads = Vec::from_iter(model.iter().filter(|it| is_in(it, user, Party::User(peer))).map(|it| it.head));
        let read = |by| heads.iter().filter(|it| it.sender_id == by && it.marks_read).map(|it| it.delivery_date).max();
        (!heads.is_empty()).then(|| (peer, heads.iter().any(|it| it.sender_id == peer), read(user), read(peer)))
    });
    let exchanges = store.exchanges(user, None).await.unwrap().into_iter();
    let found =
        exchanges.map(|it| (it.peer, it.has_peer_sent, it.own_read.map(|it| it.date), it.peer_read.map(|it| it.date)));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
}

async fn check_history(store: &Store, model: &Model, user: UserId, with: Party) {
    let (mut found, mut end) = (Vec::new(), Some(Position::END));
    while let Some(before) = end {
        let page = store.history(user, with, before, PageSize { entries: 70, bytes: 30_000 }).await.unwrap();
        end = page.entries.last().filter(|_| page.has_more).map(|it| it.position);
        found.extend(page.entries.into_iter().map(|it| it.message));
    }
    let is_visible = |it: &&Message| it.changes.fate() == Fate::Visible && it.head.kind != MessageKind::RecallNotice;
    assert!(found.iter().eq(model.iter().rev().filter(is_visible).filter(|it| is_in(it, user, with))));
}

async fn check_audit(store: &Store, model: &Model, random: &mut Rng) {
    let (id, newest_first, from) =
        (random.i64(USERS), random.bool(), model[random.usize(..model.len())].head.delivery_date);
    let (scope, is_in_scope): (_, &dyn Fn(&MessageHead) -> bool) = match random.u8(..3) {
        0 => (AuditScope::All, &|_| true),
        1 => (AuditScope::Senders(vec![id, 1 + id]), &|it| (id..=id + 1).contains(&it.sender_id)),
        _ => (AuditScope::Targets(vec![Party::User(id), Party::Group(id)]), &|it| it.target.id() == id),
    };
    let dates = if random.bool() { from..from + random.i64(..100).max(0) } else { Millis::MIN..Millis::MAX };
    let (mut audit, mut found) = (store.audit(scope, dates.clone(), newest_first), Vec::new());
    while let Some(chunk) = audit.next().await.unwrap() {
        found.extend(chunk.into_iter().map(|it| it.message).filter(|it| dates.contains(&it.head.delivery_date)));
    }
    if newest_first {
        found.reverse();
    }
    let expected = model
        .iter()
        .filter(|it| !it.changes.is_erased && is_in_scope(&it.head) && dates.contains(&it.head.delivery_date));
    assert!(found.iter().eq(expected));
    assert_eq!(store.message_total().await, Ok(model.iter().filter(|it| !it.changes.is_erased).count()));
}

/// Changes a few messages, and adds one with an id of its own.
async fn revise(store: &Store, model: &mut Model, random: &mut Rng) {
    let mut tx = Transaction::new(store);
    for place in BTreeSet::from_iter((0..10).map(|_| random.usize(..model.len()))) {
        let Some(mut message) = store.messages(vec![model[place].head.id]).await.unwrap().pop() else { continue };
        match random.u8(..6) {
            0 => message.changes.recall_date = Some(1),
            1 => message.changes.deletion_date = Some(2),
            2 => message.changes.is_erased = true,
            3 if message.head.kind == MessageKind::User => message.head.kind = MessageKind::System,
            _ => message.body.text = Some(random.u64(..).to_string().into()),
        }
        model[place] = message.message.clone();
        tx.revise(message);
    }
    let chosen = Draft { id: Some(random.i64(..) | 1), is_numbered: false, ..random_draft(random, false) };
    tx.send(chosen.clone());
    model.push(Message { head: tx.commit().await.unwrap()[0], body: chosen.body, changes: Changes::default() });
}

fn follow_a_model(limits: Limits, is_backdated: bool) {
    let (fixture, mut random) = (Fixture::new(limits), Rng::with_seed(1));
    let (mut model, mut sequences) = (Model::new(), Map::<_, i32>::default());
    for round in 0..4 {
        if round == 3 && Store::exists(fixture.data_dir.path()) {
            std::fs::remove_dir_all(fixture.path("tables")).unwrap();
        }
        let store = fixture.open_either();
        block_on(async {
            for _ in 0..20 {
                let drafts: Vec<_> =
                    (0..random.usize(1..100)).map(|_| random_draft(&mut random, is_backdated)).collect();
                let receipts = store.commit_all(drafts.iter().cloned().map(Batch::Message).collect()).await;
                for (draft, receipt) in drafts.into_iter().zip(receipts) {
                    let Ok(Committed::Message(head)) = receipt else { panic!("{receipt:?}") };
                    let sequence = sequences.entry(Sequence::id_of(head.sender_id, head.target)).or_default();
                    *sequence += 1;
                    assert_eq!(head.sequence_id, Some(*sequence));
                    model.push(Message { head, body: draft.body, changes: Changes::default() });
                }
                revise(&store, &mut model, &mut random).await;
                for _ in 0..8 {
                    let query = random_query(&mut random, &model);
                    assert_eq!(store.search(query.clone()).await.unwrap(), query.among(model.clone()), "{query:?}");
                }
                let (user, other) = (random.i64(USERS), random.i64(USERS));
                check_exchanges(&store, &model, user).await;
                check_history(
                    &store,
                    &model,
                    user,
                    if random.bool() { Party::User(other) } else { Party::Group(other) },
                )
                .await;
                check_audit(&store, &model, &mut random).await;
            }
            let sample: Vec<_> = model.iter().step_by(7).cloned().collect();
            let ids = sample.iter().flat_map(|it| [it.head.id, it.head.id ^ 2]).chain([i64::MIN, 0, i64::MAX]);
            let found = store.messages(ids.collect()).await.unwrap();
            assert!(found.iter().map(|it| &it.message).eq(sample.iter().filter(|it| !it.changes.is_erased)));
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

#[test]
fn a_chosen_id_is_taken_once_and_never_generated() {
    let fixture = Fixture::new(TINY);
    let post = async |store: &Store, id| {
        let mut tx = Transaction::new(store);
        tx.send(Draft { id: Some(id), ..draft(1, Party::User(2), "chosen") });
        tx.commit().await.map(drop)
    };
    let (store, soon) = (fixture.open().unwrap(), now() + 60_000);
    let Committed::Message(first) = block_on(send(&store, draft(1, Party::User(2), "first"))) else { panic!() };
    let ahead = id::next(id::first_at(soon), 0);
    assert_eq!(
        [first.id, ahead, ahead].map(|id| block_on(post(&store, id))),
        [Err(Error::Duplicate), Ok(()), Err(Error::Duplicate)]
    );
    // This takes the store's clock to just before it.
    block_on(store.expire_messages(soon)).unwrap();
    drop(store);
    let Committed::Message(next) = block_on(send(&fixture.open().unwrap(), draft(1, Party::User(2), "next"))) else {
        panic!()
    };
    assert_eq!(next.id, id::next(ahead, 0));
}

/// MongoDB counts 50,000 rows at a time.
#[test]
fn the_total_of_many_messages_is_exact() {
    let fixture = Fixture::new(Limits::default());
    let store = fixture.open_either();
    block_on(async {
        for (batches, total) in [(100, 50_000), (1, 50_500)] {
            for _ in 0..batches {
                let receipts =
                    store.commit_all((0..500).map(|_| Batch::Message(draft(1, Party::Group(2), ""))).collect());
                assert!(receipts.await.iter().all(Result::is_ok));
            }
            assert_eq!(store.message_total().await, Ok(total));
        }
    });
}

#[test]
fn retention_erases_exactly_the_older_messages_and_their_files_and_keeps_the_records() {
    let (fixture, role) = (Fixture::new(TINY), UserRole { id: 7, ..UserRole::default() });
    let files = || std::fs::read_dir(fixture.path("log")).unwrap().count();
    let fill = async |store: &Store, text: &str| {
        for _ in 0..30 {
            store.commit_all((0..50).map(|_| Batch::Message(draft(1, Party::User(2), text))).collect()).await;
        }
    };
    let check = async |store: &Store| {
        let all =
            store.changes(2, Bookmark::default(), PageSize { entries: 5000, bytes: 1 << 30 }).await.unwrap().unwrap();
        let (mut audit, mut audited) = (store.audit(AuditScope::All, Millis::MIN..Millis::MAX, true), 0);
        while let Some(chunk) = audit.next().await.unwrap() {
            audited += chunk.len();
        }
        let found = store.search(everything(2, Scope::Inbox)).await.unwrap().messages;
        assert_eq!([found.len(), all.page.entries.len(), audited, store.message_total().await.unwrap()], [1500; 4]);
        assert!(found.iter().all(|it| it.body.text.as_deref() == Some("new")));
        assert_eq!(store.get(7).await, Ok(Some(role.clone())));
    };
    let store = fixture.open().unwrap();
    block_on(async {
        let mut tx = Transaction::new(&store);
        tx.put(&role).await.unwrap();
        tx.commit().await.unwrap();
        fill(&store, "old").await;
        std::thread::sleep(std::time::Duration::from_millis(2));
        let (border, old) = (now(), store.search(everything(2, Scope::Inbox)).await.unwrap().messages);
        fill(&store, "new").await;
        let mut tx = Transaction::new(&store);
        // Once expired, they must not be taken off the total twice.
        for mut message in store.messages(vec![old[0].head.id, old[old.len() - 1].head.id]).await.unwrap() {
            message.changes.is_erased = true;
            tx.revise(message);
        }
        tx.commit().await.unwrap();
        let before = files();
        store.expire_messages(border).await.unwrap();
        assert!((before / 2..=before - 2).contains(&files()), "{before} files became {}", files());
        assert_eq!(store.messages(old.iter().map(|it| it.head.id).collect()).await, Ok(Vec::new()));
        check(&store).await;
    });
    drop(store);
    block_on(check(&fixture.open().unwrap()));
    std::fs::remove_dir_all(fixture.path("tables")).unwrap();
    assert!(matches!(fixture.open(), Err(Error::Damaged(_))), "the records cannot be rebuilt any more");
}

#[test]
fn a_bookmark_is_refused_by_a_restored_store_even_once_that_has_grown_past_it() {
    let (fixture, size) = (Fixture::new(Limits::default()), PageSize { entries: 100, bytes: 1 << 20 });
    let (log, hello) = (fixture.path("log/00000000000000000000.log"), || draft(1, Party::User(2), "hello"));
    let store = fixture.open().unwrap();
    block_on(send(&store, hello()));
    let (backup, kept) = (std::fs::read(&log).unwrap(), block_on(store.bookmark()).unwrap());
    block_on(send(&store, hello()));
    let lost = block_on(store.bookmark()).unwrap();
    drop(store);
    std::fs::write(&log, backup).unwrap();
    let store = fixture.open().unwrap();
    for sent in 0..4 {
        let count = |from| block_on(store.changes(2, from, size)).unwrap().map(|it| it.page.entries.len());
        assert_eq!([kept, lost].map(count), [Some(sent), None]);
        block_on(send(&store, hello()));
    }
}
