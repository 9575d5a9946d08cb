//! WebSocket frames (RFC 6455), on tungstenite's header codec. Its socket type would cost 128 KiB a connection.

use std::io::Cursor;

use bytes::{Buf, BytesMut};
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{CloseCode, Control, Data, OpCode};

use super::Event;

const MAX_CONTROL_BYTES: u64 = 125;

#[derive(Default)]
pub struct WebSocket {
    /// The message whose last fragment has not come yet.
    unfinished: Option<Box<Fragments>>,
}

struct Fragments {
    is_binary: bool,
    bytes: BytesMut,
}

impl WebSocket {
    pub(super) fn next(&mut self, input: &mut BytesMut, limit: usize) -> Option<Event> {
        loop {
            let (header, payload) = match self.take_frame(input, limit) {
                Ok(frame) => frame?,
                Err(code) => return Some(Event::Breach(close_frame(code))),
            };
            if let Some(event) = self.on_frame(&header, payload) {
                return Some(event);
            }
        }
    }

    /// A frame that breaks a rule is refused on its header alone.
    fn take_frame(&self, input: &mut BytesMut, limit: usize) -> Result<Option<(FrameHeader, BytesMut)>, CloseCode> {
        let mut cursor = Cursor::new(&input[..]);
        let Some((header, length)) = FrameHeader::parse(&mut cursor).map_err(|_| CloseCode::Protocol)? else {
            return Ok(None);
        };
        let is_in_place = match header.opcode {
            OpCode::Control(_) => header.is_final && length <= MAX_CONTROL_BYTES,
            OpCode::Data(kind) => (kind == Data::Continue) == self.unfinished.is_some(),
        };
        let is_extended = header.rsv1 || header.rsv2 || header.rsv3;
        let mask = header.mask.filter(|_| is_in_place && !is_extended).ok_or(CloseCode::Protocol)?;
        let room = limit - self.unfinished.as_ref().map_or(0, |message| message.bytes.len());
        if matches!(header.opcode, OpCode::Data(_)) && length > room as u64 {
            return Err(CloseCode::Size);
        }
        let (start, length) = (cursor.position() as usize, length as usize);
        if input.len() < start + length {
            return Ok(None);
        }
        input.advance(start);
        let mut payload = input.split_to(length);
        unmask(&mut payload, mask);
        Ok(Some((header, payload)))
    }

    fn on_frame(&mut self, header: &FrameHeader, payload: BytesMut) -> Option<Event> {
        match header.opcode {
            OpCode::Control(Control::Ping) => Some(Event::Reply(control_frame(Control::Pong, &payload))),
            OpCode::Control(Control::Close) => Some(Event::Close(close_frame(match payload[..] {
                [] => CloseCode::Normal,
                [high, low, ..] if CloseCode::from(u16::from_be_bytes([high, low])).is_allowed() => {
                    u16::from_be_bytes([high, low]).into()
                }
                _ => CloseCode::Protocol,
            }))),
            OpCode::Control(_) => None,
            OpCode::Data(Data::Binary) if header.is_final => Some(Event::Payload(payload.freeze())),
            OpCode::Data(kind) => {
                let first = || Box::new(Fragments { is_binary: kind == Data::Binary, bytes: BytesMut::new() });
                self.unfinished.get_or_insert_with(first).bytes.extend_from_slice(&payload);
                let message = self.unfinished.take_if(|_| header.is_final)?;
                message.is_binary.then(|| Event::Payload(message.bytes.freeze()))
            }
        }
    }
}

/// Masking is the same.
pub fn unmask(payload: &mut [u8], mask: [u8; 4]) {
    let (words, rest) = payload.as_chunks_mut();
    let wide = u128::from(u32::from_ne_bytes(mask)) * 0x1_0000_0001_0000_0001_0000_0001;
    for word in words {
        *word = (u128::from_ne_bytes(*word) ^ wide).to_ne_bytes();
    }
    rest.iter_mut().zip(wide.to_ne_bytes()).for_each(|(byte, mask)| *byte ^= mask);
}

#[inline]
fn put_frame(opcode: OpCode, payload: &[u8], out: &mut Vec<u8>) {
    FrameHeader { opcode, ..FrameHeader::default() }
        .format(payload.len() as u64, out)
        .expect("a Vec takes every write");
    out.extend_from_slice(payload);
}

#[inline]
pub(super) fn put_binary(payload: &[u8], out: &mut Vec<u8>) {
    put_frame(OpCode::Data(Data::Binary), payload, out);
}

fn control_frame(kind: Control, payload: &[u8]) -> Vec<u8> {
    let mut frame = Vec::new();
    put_frame(OpCode::Control(kind), payload, &mut frame);
    frame
}

fn close_frame(code: CloseCode) -> Vec<u8> {
    control_frame(Control::Close, &u16::from(code).to_be_bytes())
}

pub(super) fn normal_close() -> Vec<u8> {
    close_frame(CloseCode::Normal)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: usize = 300;

    /// `first` is the byte with the final bit and the opcode.
    fn masked(first: u8, payload: &[u8]) -> Vec<u8> {
        let length = match payload.len() {
            short @ ..126 => vec![0x80 | short as u8],
            long => vec![0x80 | 126, (long >> 8) as u8, long as u8],
        };
        let body = payload.iter().zip([1, 2, 3, 4].iter().cycle()).map(|(byte, mask)| byte ^ mask).collect();
        [vec![first], length, vec![1, 2, 3, 4], body].concat()
    }

    fn events(wire: &[u8], piece: usize) -> Vec<Event> {
        let (mut socket, mut input, mut events) = (WebSocket::default(), BytesMut::new(), Vec::new());
        for bytes in wire.chunks(piece) {
            input.extend_from_slice(bytes);
            while let Some(event) = socket.next(&mut input, LIMIT) {
                events.push(event);
                if let Some(Event::Close(_) | Event::Breach(_)) = events.last() {
                    return events;
                }
            }
        }
        events
    }

    #[test]
    fn messages_are_joined_and_text_is_dropped_however_the_bytes_are_cut() {
        let frames = [
            masked(0x02, b"hel"),
            masked(0x89, b"ping"),
            masked(0x80, b"lo"),
            masked(0x01, b"te"),
            masked(0x80, b"xt"),
            masked(0x82, &[7; LIMIT]),
            masked(0x82, b""),
            masked(0x88, b"\x03\xe9bye"),
        ];
        let expected = [
            Event::Reply(b"\x8a\x04ping".into()),
            Event::Payload("hello".into()),
            Event::Payload(vec![7; LIMIT].into()),
            Event::Payload("".into()),
            Event::Close(b"\x88\x02\x03\xe9".into()),
        ];
        for piece in [1, 2, 7, 1000] {
            assert_eq!(events(&frames.concat(), piece), expected);
        }
    }

    #[test]
    fn a_broken_rule_closes_with_its_code() {
        for (wire, code) in [
            (b"\x82\x00".to_vec(), CloseCode::Protocol),
            (masked(0xc2, b"compressed"), CloseCode::Protocol),
            (masked(0x80, b"stray"), CloseCode::Protocol),
            (masked(0x09, b"split ping"), CloseCode::Protocol),
            (masked(0x88, b"\x03\xed"), CloseCode::Protocol),
            ([masked(0x02, b"a"), masked(0x82, b"b")].concat(), CloseCode::Protocol),
            ([masked(0x02, &[0; LIMIT]), masked(0x80, b"1")].concat(), CloseCode::Size),
            (b"\x82\xff\xff\xff\xff\xff\xff\xff\xff\xffmask".to_vec(), CloseCode::Size),
        ] {
            assert!(
                matches!(&events(&wire, 1000)[..], [Event::Close(it) | Event::Breach(it)] if *it == close_frame(code))
            );
        }
    }
}
