//! Sync cursors with a valid checksum, against an embedded store.

#![no_main]

use bytes::Bytes;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use smol::future::block_on;
use turms_fuzz::server::BENCH;
use turms_proto::{
    Code, DataKind, QueryConversationListRequest, QueryHistoryRequest, RequestKind, SyncMessagesRequest,
};
use turms_server::model::{Draft, Group, Member, MessageBody, MessageKind, Party};
use turms_server::store::Batch;
use xxhash_rust::xxh3::xxh3_64;

/// Some messages end up in tables, and some stay in memory.
fn fill() {
    let service = &BENCH.service;
    block_on(service.transact(async |tx| {
        tx.save(&Group { id: 1, is_active: true, ..Group::default() }).await?;
        tx.save(&Member { group_id: 1, user_id: 1, ..Member::default() }).await
    }))
    .unwrap();
    for count in [300, 300, 10] {
        block_on(service.store.tidy());
        let send = |number: usize| {
            let (sender_id, target) = [(1, Party::User(2)), (3, Party::User(1)), (2, Party::Group(1))][number % 3];
            let (kind, body) = (MessageKind::User, MessageBody { text: Some("hi".into()), ..MessageBody::default() });
            let (id, delivery_date) = (None, None);
            Batch::Message(Draft {
                id,
                sender_id,
                target,
                delivery_date,
                kind,
                marks_read: true,
                is_numbered: false,
                body,
            })
        };
        assert!(block_on(service.store.commit_all((0..count).map(send).collect())).iter().all(|it| it.is_ok()));
    }
}

fn checked(body: &[u8]) -> Bytes {
    [body, &(xxh3_64(body) as u32).to_le_bytes()].concat().into()
}

/// The kind, time, offset, lineage and next page.
type Fields = (u8, i64, u64, u64, Option<i64>);

fn near(real: u64, input: &mut Unstructured<'_>) -> Result<u64> {
    let base = *input.choose(&[real, 0, 1 << 63])?;
    Ok(base.wrapping_add_signed(input.arbitrary::<i64>()? >> input.int_in_range(0..=63)?))
}

fn run(mut input: Unstructured<'_>, (_, time, offset, lineage, _): Fields) -> Result<()> {
    let (kind, max_count) = (input.int_in_range(0..=3_u8)?, Some(input.int_in_range(1..=4)?));
    let cursor = Some(match input.int_in_range(0..=7)? {
        6 => Bytes::copy_from_slice(input.take_rest()),
        7 => checked(input.take_rest()),
        _ => {
            let (time, offset) = (near(time as u64, &mut input)? as i64, near(offset, &mut input)?);
            let fields: Fields = (kind.min(2), time, offset, near(lineage, &mut input)?, input.arbitrary()?);
            checked(&postcard::to_vec(&fields).unwrap())
        }
    });
    let request = match kind {
        0 => RequestKind::SyncMessages(SyncMessagesRequest { cursor, max_count }),
        1 => RequestKind::QueryConversationList(QueryConversationListRequest { cursor, max_count }),
        2 => RequestKind::QueryHistory(QueryHistoryRequest { user_id: Some(2), group_id: None, cursor, max_count }),
        _ => RequestKind::QueryHistory(QueryHistoryRequest { user_id: None, group_id: Some(1), cursor, max_count }),
    };
    let answer = BENCH.ask(1, request);
    assert!(matches!(answer, Ok(Some(_)) | Err(Code::ILLEGAL_ARGUMENT)), "{answer:?}");
    Ok(())
}

/// Of a real cursor, since the store's lineage cannot be guessed.
static REAL: std::sync::LazyLock<Fields> = std::sync::LazyLock::new(|| {
    fill();
    let Ok(Some(DataKind::MessagePage(page))) = BENCH.ask(1, RequestKind::SyncMessages(Default::default())) else {
        panic!()
    };
    let fields = postcard::from_bytes(&page.cursor).unwrap();
    assert_eq!(checked(&postcard::to_vec(&fields).unwrap()), page.cursor, "the format has changed");
    fields
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = run(Unstructured::new(input), *REAL);
});
