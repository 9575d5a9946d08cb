//! TCP framing: a varint length, then that many bytes. An empty frame is a heartbeat.
//!
//! ```
//! use turms_proto::framing;
//!
//! let mut wire = Vec::new();
//! framing::put_frame(&mut wire, b"hello");
//! let mut received = bytes::BytesMut::from(&wire[..]);
//! assert_eq!(framing::take_frame(&mut received, 1024), Ok(Some("hello".into())));
//! ```

use bytes::{Buf, Bytes, BytesMut};

use crate::codec::put;

const MAX_PREFIX_BYTES: usize = 5;

/// A length prefix after which the stream cannot be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    #[error("the length prefix is longer than {MAX_PREFIX_BYTES} bytes")]
    BadPrefix,
    #[error("a frame of {length} bytes is over the limit of {limit}")]
    TooLarge { length: u64, limit: usize },
}

#[inline]
pub fn put_frame(out: &mut Vec<u8>, payload: &[u8]) {
    put(out, |writer| writer.write_bytes(payload));
}

/// Takes the first frame's payload off `input`, once it is whole. A frame over `limit` fails on its length alone.
#[inline]
pub fn take_frame(input: &mut BytesMut, limit: usize) -> Result<Option<Bytes>, FrameError> {
    let Some(last) = input.iter().take(MAX_PREFIX_BYTES).position(|byte| byte & 0x80 == 0) else {
        return if input.len() < MAX_PREFIX_BYTES { Ok(None) } else { Err(FrameError::BadPrefix) };
    };
    let length = input[..=last].iter().rev().fold(0, |length, byte| length << 7 | u64::from(byte & 0x7f));
    if length > limit as u64 {
        return Err(FrameError::TooLarge { length, limit });
    }
    if input.len() - last <= length as usize {
        return Ok(None);
    }
    input.advance(last + 1);
    Ok(Some(input.split_to(length as usize).freeze()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_survive_any_cutting() {
        let mut random = fastrand::Rng::with_seed(1);
        let payloads: Vec<Vec<u8>> = [0, 1, 127, 128, 0, 16_384, 5].map(|length| vec![random.u8(..); length]).into();
        let mut wire = Vec::new();
        payloads.iter().for_each(|payload| put_frame(&mut wire, payload));
        for piece in [1, 2, 3, 129, wire.len()] {
            let (mut input, mut taken) = (BytesMut::new(), Vec::new());
            for bytes in wire.chunks(piece) {
                input.extend_from_slice(bytes);
                taken.extend(std::iter::from_fn(|| take_frame(&mut input, 16_384).unwrap()));
            }
            assert_eq!(taken, payloads);
        }
    }

    #[test]
    fn a_prefix_is_judged_alone() {
        let take = |bytes: &[u8]| take_frame(&mut bytes.into(), 100);
        assert_eq!(take(&[0x80, 0x00]), Ok(Some(Bytes::new())));
        assert_eq!(take(&[100]), Ok(None));
        assert_eq!(take(&[101]), Err(FrameError::TooLarge { length: 101, limit: 100 }));
        assert_eq!(take(&[0x80, 0x80, 0x80, 0x80, 0x10]), Err(FrameError::TooLarge { length: 1 << 32, limit: 100 }));
        assert_eq!(take(&[0x80; 5]), Err(FrameError::BadPrefix));
    }
}
