//! From events to Kafka's record batches, by partition.

use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use bytes::{BufMut, Bytes, BytesMut};
use kafka_protocol::records::{self, Record, RecordBatchEncoder, RecordEncodeOptions, TimestampType};
use lz4_flex::frame::{BlockSize, FrameEncoder, FrameInfo};

use super::Leaders;
use crate::config::Compression;
use crate::events::Batch;
use crate::model::now;

/// The most that a record takes beside its key and value.
const RECORD_BYTES: usize = 32;

/// What a partition is still to get.
pub(super) struct Unsent {
    pub topic: Arc<str>,
    pub partition: usize,
    pub batches: VecDeque<Bytes>,
}

/// As the Java producer chooses it.
fn partition(key: &[u8], count: usize) -> usize {
    (murmur2::murmur2(key, murmur2::KAFKA_SEED) & i32::MAX as u32) as usize % count
}

/// A topic's events without a key all go to one partition, which has a leader if any has.
pub(super) async fn encode(
    batch: &Batch,
    leaders: &BTreeMap<&Arc<str>, Leaders>,
    (compression, max_bytes): (Compression, usize),
) -> Result<Vec<Unsent>> {
    let mut unsent = Vec::new();
    for lines in batch.topics() {
        let leaders = &leaders[&lines.topic];
        let led = Vec::from_iter((0..leaders.len()).filter(|number| leaders[*number].is_some()));
        let (anywhere, mut partitions) = (fastrand::choice(led).unwrap_or(0), vec![Vec::new(); leaders.len()]);
        for event @ (key, _) in lines.events() {
            partitions[if key.is_empty() { anywhere } else { partition(key, leaders.len()) }].push(event);
        }
        for (partition, events) in partitions.iter().enumerate().filter(|(_, events)| !events.is_empty()) {
            let (mut rest, mut batches) = (&events[..], VecDeque::new());
            while !rest.is_empty() {
                let mut size = 0;
                let fits = |(key, json): &&(&[u8], &[u8])| {
                    (size += RECORD_BYTES + key.len() + json.len(), size <= max_bytes).1
                };
                let some;
                (some, rest) = rest.split_at(rest.iter().take_while(fits).count().max(1));
                batches.push_back(encode_batch(some, compression)?);
                smol::future::yield_now().await;
            }
            unsent.push(Unsent { topic: lines.topic.clone(), partition, batches });
        }
    }
    Ok(unsent)
}

fn encode_batch(events: &[(&[u8], &[u8])], compression: Compression) -> Result<Bytes> {
    // One copy for all, which the records are slices of.
    let mut all = Bytes::from(Vec::from_iter(events.iter().flat_map(|(key, json)| [*key, *json])).concat());
    let blank = Record {
        transactional: false,
        control: false,
        delete_horizon: false,
        partition_leader_epoch: records::NO_PARTITION_LEADER_EPOCH,
        producer_id: records::NO_PRODUCER_ID,
        producer_epoch: records::NO_PRODUCER_EPOCH,
        timestamp_type: TimestampType::Creation,
        offset: 0,
        sequence: 0,
        timestamp: now(),
        key: None,
        value: None,
        headers: Default::default(),
    };
    let records = Vec::from_iter(events.iter().zip(0..).map(|((key, json), offset)| Record {
        offset: offset.into(),
        // The encoder starts a new batch unless it rises with the offset.
        sequence: records::NO_SEQUENCE + offset,
        key: (!key.is_empty()).then(|| all.split_to(key.len())),
        value: Some(all.split_to(json.len())),
        ..blank.clone()
    }));
    let compression = match compression {
        Compression::None => records::Compression::None,
        Compression::Gzip => records::Compression::Gzip,
        Compression::Lz4 => records::Compression::Lz4,
        Compression::Snappy => records::Compression::Snappy,
        Compression::Zstd => records::Compression::Zstd,
    };
    // The codec's own LZ4 is the slow kind.
    let lz4 = (compression == records::Compression::Lz4).then_some(|plain: &mut BytesMut, out: &mut BytesMut, _| {
        let mut frame = FrameEncoder::with_frame_info(FrameInfo::new().block_size(BlockSize::Max64KB), out.writer());
        Ok(frame.write_all(plain).and_then(|()| Ok(frame.try_finish()?))?)
    });
    let mut out = BytesMut::new();
    RecordBatchEncoder::encode_with_custom_compression(
        &mut out,
        &records,
        &RecordEncodeOptions { version: 2, compression },
        lz4,
    )?;
    Ok(out.freeze())
}
