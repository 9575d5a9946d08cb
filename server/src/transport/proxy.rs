//! The PROXY protocol, versions 1 and 2, with which a load balancer names the client before the first byte.

use std::net::IpAddr;

use bytes::{Buf, BytesMut};
use ppp::{PartialResult, v1, v2};

const V1_PREFIX: &[u8] = b"PROXY ";
const V1_MAX_BYTES: usize = 107;
const V2_MAX_BYTES: usize = 4 << 10;

#[derive(Debug, PartialEq)]
pub enum Preface {
    Incomplete,
    Absent,
    /// With the client's address, if it names one.
    Header(Option<IpAddr>),
    Corrupt,
}

/// Takes a header off the start of a stream. No valid request, HTTP or TLS, starts as one does.
pub fn take_preface(input: &mut BytesMut) -> Preface {
    let starts_like = |prefix: &[u8]| input.iter().zip(prefix).all(|(byte, expected)| byte == expected);
    let (length, source) = if starts_like(v2::PROTOCOL_PREFIX) {
        match v2::Header::try_from(&input[..input.len().min(V2_MAX_BYTES)]) {
            Ok(header) => match header.addresses {
                _ if header.command == v2::Command::Local => (header.len(), None),
                v2::Addresses::IPv4(it) => (header.len(), Some(it.source_address.into())),
                v2::Addresses::IPv6(it) => (header.len(), Some(it.source_address.into())),
                _ => (header.len(), None),
            },
            Err(error) if error.is_incomplete() && input.len() < V2_MAX_BYTES => return Preface::Incomplete,
            Err(_) => return Preface::Corrupt,
        }
    } else if starts_like(V1_PREFIX) {
        let Some(end) = input.iter().take(V1_MAX_BYTES).position(|byte| *byte == b'\n') else {
            return if input.len() < V1_MAX_BYTES { Preface::Incomplete } else { Preface::Corrupt };
        };
        // The parser slices text by byte positions.
        let line = Some(&input[..=end]).filter(|line| line.is_ascii());
        match line.and_then(|line| v1::Header::try_from(line).ok()).map(|header| header.addresses) {
            Some(v1::Addresses::Tcp4(it)) => (end + 1, Some(it.source_address.into())),
            Some(v1::Addresses::Tcp6(it)) => (end + 1, Some(it.source_address.into())),
            Some(v1::Addresses::Unknown) => (end + 1, None),
            None => return Preface::Corrupt,
        }
    } else {
        return Preface::Absent;
    };
    input.advance(length);
    Preface::Header(source.map(|address: IpAddr| address.to_canonical()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const V1: &[u8] = b"PROXY TCP6 2001:db8::1 ::1 1234 80\r\n";
    const V2: &[u8] = b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c\xc0\0\x02\x01\x7f\0\0\x01\x04\xd2\0\x50";

    #[test]
    fn a_header_is_taken_once_whole_and_leaves_what_follows() {
        for (header, source) in [(V1, "2001:db8::1"), (V2, "192.0.2.1"), (b"PROXY UNKNOWN\r\n", "")] {
            assert!((1..header.len()).all(|cut| take_preface(&mut header[..cut].into()) == Preface::Incomplete));
            let mut input = BytesMut::from(&[header, b"rest"].concat()[..]);
            assert_eq!((take_preface(&mut input), &input[..]), (Preface::Header(source.parse().ok()), &b"rest"[..]));
        }
        assert_eq!(take_preface(&mut b"\0"[..].into()), Preface::Absent);
        assert_eq!(take_preface(&mut b"PROXY TCP4 nonsense\r\n"[..].into()), Preface::Corrupt);
    }

    #[test]
    fn a_header_over_the_limit_is_refused_even_if_it_comes_whole() {
        for (length, preface) in
            [(V2_MAX_BYTES, Preface::Header(Some([0; 4].into()))), (V2_MAX_BYTES + 1, Preface::Corrupt)]
        {
            let header = [&V2[..14], &(length as u16 - 16).to_be_bytes(), &vec![0; length - 16]].concat();
            assert_eq!(take_preface(&mut header[..].into()), preface);
        }
    }

    #[test]
    fn a_damaged_header_consumes_input_only_if_it_is_taken() {
        let mut random = fastrand::Rng::with_seed(1);
        for header in [V1, V2].repeat(10_000) {
            let mut input = BytesMut::from(header);
            input[random.usize(..header.len())] = random.u8(..);
            assert_eq!(matches!(take_preface(&mut input), Preface::Header(_)), input.len() < header.len());
        }
    }
}
