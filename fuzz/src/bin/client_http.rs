//! A file store's responses, as the client reads them.

#![no_main]

use std::time::Duration;

use smol::future::block_on;
use turms_client::Error;
use turms_client::fuzzing::Reply;
use turms_fuzz::{Peer, however_cut, seed};

const SEEDS: [&str; 3] = [
    "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\none",
    "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2;a=b\r\ntw\r\n1\r\no\r\n0\r\n\r\n",
    "HTTP/1.0 403 Forbidden\r\n\r\nthe reason",
];

fn read(pieces: &[&[u8]]) -> (Vec<u8>, Result<(), String>) {
    let (stream, mut body) = (smol::io::split(Box::new(Peer::new(pieces)) as _).0, Vec::new());
    let mut reply = Reply::new(stream, Duration::from_secs(60));
    let end = block_on(async {
        let head = reply.read_head().await?;
        reply.accept(head).await?;
        while let Some(piece) = reply.next_piece().await? {
            body.extend_from_slice(&piece);
        }
        Ok(())
    });
    (body, end.map_err(|error: Error| error.to_string()))
}

libfuzzer_sys::fuzz_target!(init: seed("client_http", SEEDS), |wire: &[u8]| drop(however_cut(wire, read)));
