//! How each kind of field is read and written. The modules are named after protobuf's labels.

use bytes::Bytes;
use bytestring::ByteString;
use quick_protobuf::BytesReader;

use crate::codec::{DELIMITED, DecodeError, FIXED_32, FIXED_64, Input, Proto, Result, VARINT, put, put_delimited};

/// One value on the wire, without its tag.
pub(crate) trait Element: Default + PartialEq {
    const WIRE_TYPE: u32;

    /// Replaces a scalar, and merges into a message.
    fn read(&mut self, input: &mut Input<'_>) -> Result;

    fn write(&self, out: &mut Vec<u8>);
}

macro_rules! scalars {
    ($($type:ty: $wire_type:ident, $read:expr, $write:ident;)*) => {$(
        impl Element for $type {
            const WIRE_TYPE: u32 = $wire_type;

            #[inline]
            fn read(&mut self, input: &mut Input<'_>) -> Result {
                input.scalar($read).map(|value| *self = value)
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                put(out, |writer| writer.$write(*self));
            }
        }
    )*};
}

scalars! {
    i32: VARINT, BytesReader::read_int32, write_int32;
    i64: VARINT, BytesReader::read_int64, write_int64;
    bool: VARINT, |reader, bytes| Ok(reader.read_varint64(bytes)? != 0), write_bool;
    f32: FIXED_32, BytesReader::read_float, write_float;
    f64: FIXED_64, BytesReader::read_double, write_double;
}

impl Element for Bytes {
    const WIRE_TYPE: u32 = DELIMITED;

    fn read(&mut self, input: &mut Input<'_>) -> Result {
        input.shared_bytes().map(|bytes| *self = bytes)
    }

    fn write(&self, out: &mut Vec<u8>) {
        put(out, |writer| writer.write_bytes(self));
    }
}

impl Element for ByteString {
    const WIRE_TYPE: u32 = DELIMITED;

    fn read(&mut self, input: &mut Input<'_>) -> Result {
        *self = input.shared_bytes()?.try_into().map_err(|_| DecodeError::NotUtf8)?;
        Ok(())
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.as_bytes().write(out);
    }
}

impl<M: Proto + PartialEq> Element for M {
    const WIRE_TYPE: u32 = DELIMITED;

    fn read(&mut self, input: &mut Input<'_>) -> Result {
        input.nested()?.read_fields(|tag, input| self.read_field(tag, input))
    }

    fn write(&self, out: &mut Vec<u8>) {
        put_delimited(out, |out| self.encode(out));
    }
}

/// A field with another wire type than its own counts as unknown, as in the reference library.
pub(crate) fn fits<T: Element>(tag: u32) -> bool {
    tag & 7 == T::WIRE_TYPE
}

#[inline]
fn write_tag(number: u32, wire_type: u32, out: &mut Vec<u8>) {
    put(out, |writer| writer.write_tag(number << 3 | wire_type));
}

#[inline]
pub(crate) fn write<T: Element>(value: &T, number: u32, out: &mut Vec<u8>) {
    write_tag(number, T::WIRE_TYPE, out);
    value.write(out);
}

pub(crate) mod plain {
    use super::{Element, Input, Result, fits};

    pub(crate) fn read<T: Element>(field: &mut T, tag: u32, input: &mut Input<'_>) -> Result {
        if fits::<T>(tag) { field.read(input) } else { input.skip(tag) }
    }

    #[inline]
    pub(crate) fn write<T: Element>(field: &T, number: u32, out: &mut Vec<u8>) {
        if *field != T::default() {
            super::write(field, number, out);
        }
    }
}

pub(crate) mod optional {
    use super::{Element, Input, Result, fits};

    pub(crate) fn read<T: Element>(field: &mut Option<T>, tag: u32, input: &mut Input<'_>) -> Result {
        if !fits::<T>(tag) {
            return input.skip(tag);
        }
        match field {
            Some(value) => value.read(input),
            None => {
                // Stays absent after an error, so that half a request id is never echoed as 0.
                let mut value = T::default();
                value.read(input).map(|()| *field = Some(value))
            }
        }
    }

    #[inline]
    pub(crate) fn write<T: Element>(field: &Option<T>, number: u32, out: &mut Vec<u8>) {
        if let Some(value) = field {
            super::write(value, number, out);
        }
    }
}

pub(crate) mod repeated {
    use super::{DELIMITED, Element, Input, Result, fits, put_delimited, write_tag};

    /// Numbers may come one by one or packed, in any number of pieces.
    pub(crate) fn read<T: Element>(field: &mut Vec<T>, tag: u32, input: &mut Input<'_>) -> Result {
        let mut push = |input: &mut Input<'_>| {
            let mut element = T::default();
            element.read(input).map(|()| field.push(element))
        };
        if fits::<T>(tag) {
            return push(input);
        }
        if tag & 7 != DELIMITED {
            return input.skip(tag);
        }
        let mut packed = input.packed()?;
        while !packed.is_empty() {
            push(&mut packed)?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn write<T: Element>(field: &[T], number: u32, out: &mut Vec<u8>) {
        if T::WIRE_TYPE == DELIMITED {
            field.iter().for_each(|element| super::write(element, number, out));
        } else if !field.is_empty() {
            write_tag(number, DELIMITED, out);
            put_delimited(out, |out| field.iter().for_each(|element| element.write(out)));
        }
    }
}

pub(crate) mod map {
    use std::collections::BTreeMap;

    use super::{DELIMITED, Element, Input, Result, plain, put_delimited, write_tag};

    pub(crate) fn read<K: Element + Ord, V: Element>(
        field: &mut BTreeMap<K, V>,
        tag: u32,
        input: &mut Input<'_>,
    ) -> Result {
        if tag & 7 != DELIMITED {
            return input.skip(tag);
        }
        let (mut key, mut value) = Default::default();
        input.nested()?.read_fields(|tag, input| match tag >> 3 {
            1 => plain::read(&mut key, tag, input),
            2 => plain::read(&mut value, tag, input),
            _ => input.skip(tag),
        })?;
        field.insert(key, value);
        Ok(())
    }

    pub(crate) fn write<K: Element, V: Element>(field: &BTreeMap<K, V>, number: u32, out: &mut Vec<u8>) {
        for (key, value) in field {
            write_tag(number, DELIMITED, out);
            put_delimited(out, |out| {
                super::write(key, 1, out);
                super::write(value, 2, out);
            });
        }
    }
}
