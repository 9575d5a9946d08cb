//! Logging in, sending and receiving in each server's protocol.

use std::io::Write;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Data, OpCode};
use turms_proto::framing::{put_frame, take_frame};
use turms_proto::*;

use crate::floor;

/// A body above this size goes to our server as a record.
const MAX_TEXT_BYTES: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Floor,
    Turms,
    TurmsOnWebSocket,
    Nats,
    JetStream,
    Mqtt,
}

pub enum Heard {
    /// One for the user, and for the floor and MQTT one more for a group.
    Welcome,
    Answer {
        is_success: bool,
    },
    Message(Bytes),
    Other,
}

impl Dialect {
    /// Returns how many welcomes will come. Ids of users and of groups must differ.
    pub fn log_in(self, out: &mut Vec<u8>, user: i64, group: Option<i64>) -> usize {
        let ids = Vec::from_iter([user].into_iter().chain(group));
        match self {
            Self::Floor => ids.iter().for_each(|id| put_frame(out, &[&[floor::JOIN][..], &id.to_be_bytes()].concat())),
            Self::Turms | Self::TurmsOnWebSocket => {
                let password = Some(turms_server::testing::PASSWORD.into());
                let login = CreateSessionRequest { version: 1, user_id: user, password, ..Default::default() };
                self.request(out, TurmsRequest::new(1, RequestKind::CreateSession(login)));
            }
            Self::Nats | Self::JetStream => {
                let is_verbose = self == Self::Nats;
                write!(out, "CONNECT {{\"verbose\":{is_verbose},\"echo\":false}}\r\nSUB a.{user} 0\r\n").unwrap();
                ids.iter().for_each(|id| write!(out, "SUB m.{id} {id}\r\n").unwrap());
                out.extend(b"PING\r\n");
            }
            Self::Mqtt => {
                // Version 5, for the option that keeps a group's messages from their sender.
                mqtt(out, 0x10, &[b"\0\x04MQTT\x05\x02\0\0\0", &topic(user)]);
                ids.iter().for_each(|id| mqtt(out, 0x82, &[b"\0\x01\0", &topic(*id), b"\x04"]));
            }
        }
        if matches!(self, Self::Floor | Self::Mqtt) { ids.len() } else { 1 }
    }

    /// `number` differs among a user's unanswered sends.
    pub fn send(self, out: &mut Vec<u8>, (user, number): (i64, u16), (target, is_group): (i64, bool), body: &str) {
        match self {
            Self::Floor => put_frame(out, &[&[floor::SEND][..], &target.to_be_bytes(), body.as_bytes()].concat()),
            Self::Turms | Self::TurmsOnWebSocket => {
                let mut send = CreateMessageRequest::default();
                *if is_group { &mut send.group_id } else { &mut send.recipient_id } = Some(target);
                match body.len() {
                    ..=MAX_TEXT_BYTES => send.text = Some(body.into()),
                    _ => send.records.push(body.to_owned().into()),
                }
                self.request(out, TurmsRequest::new(2 + i64::from(number), RequestKind::CreateMessage(send)));
            }
            Self::Nats => write!(out, "PUB m.{target} {}\r\n{body}\r\n", body.len()).unwrap(),
            Self::JetStream => write!(out, "PUB m.{target} a.{user} {}\r\n{body}\r\n", body.len()).unwrap(),
            Self::Mqtt => mqtt(out, 0x32, &[&topic(target), &(number | 0x8000).to_be_bytes(), b"\0", body.as_bytes()]),
        }
    }

    fn request(self, out: &mut Vec<u8>, request: TurmsRequest) {
        let mut bytes = request.to_bytes().to_vec();
        if self == Self::Turms {
            return put_frame(out, &bytes);
        }
        let mask = fastrand::u32(..).to_le_bytes();
        let header = FrameHeader { opcode: OpCode::Data(Data::Binary), mask: Some(mask), ..FrameHeader::default() };
        header.format(bytes.len() as u64, out).unwrap();
        bytes.iter_mut().enumerate().for_each(|(at, byte)| *byte ^= mask[at % 4]);
        out.extend(bytes);
    }

    /// `None` if it has not all come yet.
    pub fn next(self, input: &mut BytesMut) -> Option<Heard> {
        match self {
            Self::Floor => take_frame(input, usize::MAX).unwrap().map(|frame| match frame[0] {
                floor::JOIN => Heard::Welcome,
                floor::ANSWER => Heard::Answer { is_success: true },
                _ => Heard::Message(frame.slice(9..)),
            }),
            Self::Turms => take_frame(input, usize::MAX).unwrap().map(notification),
            Self::TurmsOnWebSocket => {
                let mut cursor = std::io::Cursor::new(&input[..]);
                let (_, length) = FrameHeader::parse(&mut cursor).unwrap()?;
                let start = cursor.position() as usize;
                take(input, start, length as usize).map(notification)
            }
            Self::Nats | Self::JetStream => next_of_nats(input),
            Self::Mqtt => next_of_mqtt(input),
        }
    }
}

fn take(input: &mut BytesMut, start: usize, length: usize) -> Option<Bytes> {
    (input.len() >= start + length).then(|| input.split_to(start + length).freeze().slice(start..))
}

fn notification(frame: Bytes) -> Heard {
    let TurmsNotification { request_id, code, relayed_request, .. } = TurmsNotification::decode(&frame).unwrap();
    match (relayed_request.and_then(|request| request.kind), code.map(|code| Code(code).is_success())) {
        (Some(RequestKind::CreateMessage(mut send)), _) => {
            Heard::Message(send.text.map_or_else(|| send.records.remove(0), ByteString::into_bytes))
        }
        (_, Some(is_success)) if request_id != Some(1) => Heard::Answer { is_success },
        (_, Some(true)) => Heard::Welcome,
        (_, Some(false)) => panic!("a login has failed with {code:?}"),
        _ => Heard::Other,
    }
}

fn next_of_nats(input: &mut BytesMut) -> Option<Heard> {
    let line = str::from_utf8(&input[..=input.iter().position(|byte| *byte == b'\n')?]).unwrap();
    let length = line.len();
    let heard = match line.trim_end() {
        "+OK" => Heard::Answer { is_success: true },
        "PONG" => Heard::Welcome,
        head if head.starts_with("MSG ") => {
            let (is_answer, size) = (head.starts_with("MSG a."), head.rsplit(' ').next()?.parse::<usize>().unwrap());
            let body = take(input, length, size + 2)?;
            return Some(if is_answer {
                Heard::Answer { is_success: !body.starts_with(b"{\"error") }
            } else {
                Heard::Message(body)
            });
        }
        _ => Heard::Other,
    };
    input.advance(length);
    Some(heard)
}

fn topic(id: i64) -> Vec<u8> {
    let name = id.to_string();
    [&(name.len() as u16).to_be_bytes(), name.as_bytes()].concat()
}

/// After its first byte, a packet is framed as ours are.
fn mqtt(out: &mut Vec<u8>, kind: u8, parts: &[&[u8]]) {
    out.put_u8(kind);
    put_frame(out, &parts.concat());
}

fn next_of_mqtt(input: &mut BytesMut) -> Option<Heard> {
    let (kind, digits) = (input.first()? >> 4, 1 + input[1..].iter().position(|byte| *byte < 0x80)?);
    let length = input[1..=digits].iter().rfold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f));
    let mut packet = take(input, 1 + digits, length)?;
    Some(match kind {
        3 => {
            let topic_bytes = usize::from(packet.get_u16());
            Heard::Message(packet.slice(topic_bytes + 1..))
        }
        4 => Heard::Answer { is_success: packet.get(2).is_none_or(|reason| *reason < 0x80) },
        9 => Heard::Welcome,
        _ => Heard::Other,
    })
}
