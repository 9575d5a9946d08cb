//! Reading and writing whole messages, on quick-protobuf's primitives.
//!
//! Its `MessageRead` and `MessageWrite` are left aside. The first trusts nested lengths and has no depth limit; the
//! second sizes a message again at each level, which is quadratic in the nesting that a sender chooses.

use bytes::Bytes;
use quick_protobuf::sizeofs::sizeof_varint;
use quick_protobuf::{BytesReader, BytesWriter, Writer};

/// How deep messages may nest, as in the reference protobuf library.
pub const MAX_DEPTH: u32 = 100;

pub(crate) const VARINT: u32 = 0;
pub(crate) const FIXED_64: u32 = 1;
pub(crate) const DELIMITED: u32 = 2;
pub(crate) const FIXED_32: u32 = 5;

pub(crate) type Result<T = ()> = std::result::Result<T, DecodeError>;

/// Why bytes are not the message that they should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("a field is cut short or is not protobuf")]
    Malformed,
    #[error("a string is not UTF-8")]
    NotUtf8,
    #[error("messages are nested more than {MAX_DEPTH} deep")]
    TooDeep,
}

/// A protobuf message. Fields that the schema does not know are skipped.
pub trait Proto: Default {
    /// The levels that count against [`MAX_DEPTH`] beforehand, since it may be passed on inside another message.
    #[doc(hidden)]
    const OUTER_DEPTH: u32;

    #[doc(hidden)]
    fn read_field(&mut self, tag: u32, input: &mut Input<'_>) -> Result;

    /// Appends the message to `out`.
    fn encode(&self, out: &mut Vec<u8>);

    /// Reads `frame` into `self`. After an error, `self` holds the fields that came before it.
    fn merge(&mut self, frame: &Bytes) -> Result {
        Input::new(frame, frame, Self::OUTER_DEPTH).read_fields(|tag, input| self.read_field(tag, input))
    }

    fn decode(frame: &Bytes) -> Result<Self> {
        let mut message = Self::default();
        message.merge(frame).map(|()| message)
    }

    fn to_bytes(&self) -> Bytes {
        let mut out = Vec::new();
        self.encode(&mut out);
        out.into()
    }
}

/// The unread part of one message.
pub struct Input<'a> {
    /// The buffer that decoded strings share.
    frame: &'a Bytes,
    /// Exactly this message's bytes, so that no nested length can reach outside them.
    bytes: &'a [u8],
    reader: BytesReader,
    depth: u32,
}

impl<'a> Input<'a> {
    fn new(frame: &'a Bytes, bytes: &'a [u8], depth: u32) -> Self {
        Self { frame, bytes, reader: BytesReader::from_bytes(bytes), depth }
    }

    #[inline]
    pub(crate) fn scalar<T>(
        &mut self,
        read: impl FnOnce(&mut BytesReader, &[u8]) -> quick_protobuf::Result<T>,
    ) -> Result<T> {
        read(&mut self.reader, self.bytes).map_err(|_| DecodeError::Malformed)
    }

    /// `BytesReader::read_bytes` would drop the high bits of a length; skipping checks all of them.
    #[inline]
    fn delimited(&mut self) -> Result<&'a [u8]> {
        let mut past_length = self.reader.clone();
        past_length.read_varint64(self.bytes).map_err(|_| DecodeError::Malformed)?;
        self.skip(DELIMITED)?;
        Ok(&self.bytes[self.bytes.len() - past_length.len()..self.bytes.len() - self.reader.len()])
    }

    pub(crate) fn shared_bytes(&mut self) -> Result<Bytes> {
        Ok(self.frame.slice_ref(self.delimited()?))
    }

    pub(crate) fn packed(&mut self) -> Result<Self> {
        Ok(Self::new(self.frame, self.delimited()?, self.depth))
    }

    pub(crate) fn nested(&mut self) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            return Err(DecodeError::TooDeep);
        }
        Ok(Self::new(self.frame, self.delimited()?, self.depth + 1))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.reader.is_eof()
    }

    #[inline]
    pub(crate) fn skip(&mut self, tag: u32) -> Result {
        self.scalar(|reader, bytes| reader.read_unknown(bytes, tag))
    }

    pub(crate) fn read_fields(mut self, mut read_field: impl FnMut(u32, &mut Self) -> Result) -> Result {
        while !self.is_empty() {
            match u32::try_from(self.scalar(BytesReader::read_varint64)?) {
                Ok(tag @ 8..) => read_field(tag, &mut self)?,
                _ => return Err(DecodeError::Malformed),
            }
        }
        Ok(())
    }
}

#[inline]
pub(crate) fn put(out: &mut Vec<u8>, write: impl FnOnce(&mut Writer<&mut Vec<u8>>) -> quick_protobuf::Result<()>) {
    write(&mut Writer::new(out)).expect("a Vec takes every write");
}

/// Writes what `body` appends, behind its length. One pass: the body moves if its length needs a second byte.
#[inline]
pub(crate) fn put_delimited(out: &mut Vec<u8>, body: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.push(0);
    body(out);
    let end = out.len();
    let length = (end - start - 1) as u64;
    let width = sizeof_varint(length);
    if width > 1 {
        out.resize(end + width - 1, 0);
        out.copy_within(start + 1..end, start + width);
    }
    Writer::new(BytesWriter::new(&mut out[start..])).write_varint(length).expect("the room was just made");
}
