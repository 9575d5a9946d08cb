use bytes::Bytes;

use super::*;

/// Rising and falling UUIDs of version 7, and keys of any other form.
fn random_key(random: &mut fastrand::Rng, step: u64) -> Bytes {
    let uuid = |time: u64| (u128::from(time) << 80 | 0x7000_8000 << 48).to_be_bytes().to_vec();
    match random.u8(..8) {
        0 => uuid(random.u64(..=step)),
        1 => vec![random.u8(..4); random.usize(1..=32)],
        2 => random.u128(..).to_be_bytes().to_vec(),
        _ => uuid(step),
    }
    .into()
}

#[test]
fn a_key_stores_one_message_through_races_checkpoints_and_restarts() {
    let (fixture, mut random) = (Fixture::new(TINY), fastrand::Rng::with_seed(1));
    let (mut model, mut used, mut step) = (Map::<(UserId, Bytes), MessageId>::default(), Vec::new(), 0);
    for _ in 0..6 {
        let store = fixture.open().unwrap();
        for _ in 0..30 {
            let sends = Vec::from_iter((0..random.usize(1..60)).map(|_| {
                step += 1;
                used.push((random.i64(-1..2), random_key(&mut random, step)));
                let back = if random.u8(..3) == 0 { random.usize(..used.len()) >> random.u8(..10) } else { 0 };
                (used[used.len() - 1 - back].clone(), random.u8(..10) == 0)
            }));
            let batches = sends.iter().cloned().map(|((sender, key), is_probe)| {
                let mut draft = draft(sender, Party::User(9), "hello");
                draft.body.client_key = Some(key.clone());
                if is_probe { Batch::KeyProbe(sender, key) } else { Batch::Message(draft) }
            });
            for ((key, is_probe), receipt) in sends.iter().zip(block_on(store.commit_all(batches.collect()))) {
                match (model.get(key), receipt.unwrap()) {
                    (Some(first), receipt) => assert_eq!(receipt, Committed::Before(*first)),
                    (None, Committed::Message(head)) if !is_probe => _ = model.insert(key.clone(), head.id),
                    (None, receipt) => assert!(*is_probe && receipt == Committed::Other(Vec::new()), "{receipt:?}"),
                }
            }
        }
        assert_eq!(block_on(store.search(everything(9, Scope::Inbox))).unwrap().messages.len(), model.len());
    }
}
