//! The codec against prost-reflect, an implementation that shares only the .proto files with it.

use bytes::Bytes;
use fastrand::Rng;
use prost_reflect::prost::Message as _;
use prost_reflect::{DescriptorPool, DynamicMessage, Kind, MessageDescriptor, Value as Dynamic};

use crate::messages::with_all_messages;
use crate::*;

/// Decodes and encodes again.
type Recode = fn(&Bytes) -> Result<Bytes, DecodeError>;

fn all_messages() -> Vec<(MessageDescriptor, Recode)> {
    let files = protox::compile(["turms.proto", "file.proto"], ["schema"]).unwrap();
    let pool = DescriptorPool::from_file_descriptor_set(files).unwrap();
    macro_rules! list {
        ($(($name:literal, $type:ty))*) => {
            vec![$((pool.get_message_by_name($name).unwrap(), |bytes| Ok(<$type>::decode(bytes)?.to_bytes()))),*]
        };
    }
    with_all_messages!(list)
}

fn random_value(random: &mut Rng, kind: &Kind, depth: u32) -> Dynamic {
    // Shifting makes zeros and every width of varint common.
    let number = random.i64(..) >> random.u32(..64);
    let length = [0, 3, 200][random.usize(..3)];
    match kind {
        Kind::Int32 => Dynamic::I32(number as i32),
        Kind::Int64 => Dynamic::I64(number),
        Kind::Float => Dynamic::F32(number as f32 / 7.0),
        Kind::Double => Dynamic::F64(number as f64 / 7.0),
        Kind::Bool => Dynamic::Bool(random.bool()),
        Kind::String => Dynamic::String((0..length / 3).map(|_| random.char(..)).collect()),
        Kind::Bytes => Dynamic::Bytes((0..length).map(|_| random.u8(..)).collect()),
        Kind::Enum(_) => Dynamic::EnumNumber(random.i32(-1..9)),
        Kind::Message(descriptor) => Dynamic::Message(random_message(random, descriptor, depth + 1)),
        other => panic!("{other:?} is not in the schema"),
    }
}

fn random_message(random: &mut Rng, descriptor: &MessageDescriptor, depth: u32) -> DynamicMessage {
    let mut message = DynamicMessage::new(descriptor.clone());
    let mut fields: Vec<_> = descriptor.fields().collect();
    random.shuffle(&mut fields);
    for field in fields.iter().take(if depth < 4 { random.usize(..=12 >> depth) } else { 0 }) {
        let count = random.usize(..3);
        let mut next = |kind: Kind| random_value(random, &kind, depth);
        let value = match field.kind() {
            Kind::Message(entry) if field.is_map() => {
                let [key, value] = [entry.map_entry_key_field(), entry.map_entry_value_field()];
                Dynamic::Map(
                    (0..count).map(|_| (next(key.kind()).into_map_key().unwrap(), next(value.kind()))).collect(),
                )
            }
            kind if field.is_list() => Dynamic::List((0..count).map(|_| next(kind.clone())).collect()),
            kind => next(kind),
        };
        message.set_field(field, value);
    }
    message
}

/// What the other implementation reads, in a form where equal meanings compare equal.
fn meaning(descriptor: &MessageDescriptor, bytes: &[u8]) -> Option<DynamicMessage> {
    let read = DynamicMessage::decode(descriptor.clone(), bytes).ok()?;
    DynamicMessage::decode(descriptor.clone(), &read.encode_to_vec()[..]).ok()
}

#[test]
fn every_message_means_the_same_after_passing_through() {
    let mut random = Rng::with_seed(1);
    for (descriptor, recode) in all_messages() {
        for _ in 0..20 + 2 * descriptor.fields().len() {
            let bytes = random_message(&mut random, &descriptor, 0).encode_to_vec().into();
            let ours = recode(&bytes).unwrap();
            assert_eq!(meaning(&descriptor, &ours).unwrap(), meaning(&descriptor, &bytes).unwrap());
        }
    }
}

#[test]
fn damaged_input_is_read_whenever_the_other_reads_it_and_always_encodes_validly() {
    let mut random = Rng::with_seed(2);
    let (mut read, mut refused) = (0, 0);
    for (descriptor, recode) in all_messages() {
        for _ in 0..100 {
            let mut bytes = random_message(&mut random, &descriptor, 0).encode_to_vec();
            bytes.push(0);
            let place = random.usize(..bytes.len());
            bytes[place] = random.u8(..);
            bytes.truncate(if random.bool() { bytes.len() - 1 } else { random.usize(..bytes.len()) });
            match recode(&bytes.clone().into()) {
                Ok(ours) => {
                    assert!(meaning(&descriptor, &ours).is_some(), "{bytes:02x?}");
                    read += 1;
                }
                Err(error) => {
                    assert_eq!(meaning(&descriptor, &bytes), None, "{error}: {bytes:02x?}");
                    refused += 1;
                }
            }
        }
    }
    assert!(read > 1000 && refused > 1000, "{read} read, {refused} refused");
}

#[test]
fn lengths_that_lie_are_refused() {
    let lies: [&[u8]; 4] = [
        b"\x12\x01\x7a\xf5\xff\xff\xff\xff\xff\xff\xff\xff\x01",
        b"\x12\x01\x42\x00\x7a\xf3\xff\xff\xff\xff\xff\xff\xff\xff\x01",
        b"\x42\xff\xff\xff\xff\x07\x00",
        b"\x42\x80\x80\x80\x80\x10",
    ];
    for lie in lies {
        assert_eq!(TurmsRequest::decode(&Bytes::from_static(lie)), Err(DecodeError::Malformed));
    }
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| (0..depth).fold(Value::default(), |inner, _| Value { list_value: vec![inner], kind: None });
    assert_eq!(Value::decode(&nested(MAX_DEPTH).to_bytes()), Ok(nested(MAX_DEPTH)));
    assert_eq!(Value::decode(&nested(MAX_DEPTH + 1).to_bytes()), Err(DecodeError::TooDeep));
}

#[test]
fn a_request_is_taken_only_if_it_can_be_read_when_relayed() {
    for (depth, error) in [(MAX_DEPTH - 1, None), (MAX_DEPTH, Some(DecodeError::TooDeep))] {
        let value = (1..depth).fold(Value::default(), |inner, _| Value { list_value: vec![inner], kind: None });
        let request = TurmsRequest { custom_attributes: vec![value], ..Default::default() };
        let relay = TurmsNotification::relay(1, 2, request.clone());
        assert_eq!(TurmsNotification::decode(&relay.to_bytes()).err(), error);
        assert_eq!(TurmsRequest::decode(&request.to_bytes()).err(), error);
    }
}

#[test]
fn numbers_are_read_packed_unpacked_and_in_pieces() {
    let bytes = Bytes::from_static(b"\x08\x01\x0a\x02\x02\x03\x0a\x01\x04\x08\x05");
    assert_eq!(WatchPresenceRequest::decode(&bytes).unwrap().user_ids, [1, 2, 3, 4, 5]);
}

#[test]
fn a_message_in_pieces_is_merged_and_the_last_kind_wins() {
    let pieces = TurmsRequest::decode(&Bytes::from_static(b"\x22\x00\x42\x02\x18\x07\x42\x02\x20\x09")).unwrap();
    let whole = CreateMessageRequest { group_id: Some(7), recipient_id: Some(9), ..Default::default() };
    assert_eq!(pieces.kind, Some(RequestKind::CreateMessage(whole)));
}

#[test]
fn an_unknown_field_in_a_map_entry_is_skipped() {
    let bytes = Bytes::from_static(b"\x12\x06\x08\x01\x18\x09\x10\x02");
    assert_eq!(GroupConversation::decode(&bytes).unwrap().member_id_to_read_date, [(1, 2)].into());
}

#[test]
fn the_request_id_outlives_a_bad_body_but_is_never_made_up() {
    for (bytes, id, error) in [
        (&b"\x08\x63\x42\x04\x32\x02\xff\xfe"[..], Some(99), DecodeError::NotUtf8),
        (b"\x08\xff", None, DecodeError::Malformed),
    ] {
        let mut request = TurmsRequest::default();
        assert_eq!(request.merge(&Bytes::from_static(bytes)), Err(error));
        assert_eq!(request.request_id, id);
    }
}
