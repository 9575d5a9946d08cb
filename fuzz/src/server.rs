//! What the server's targets share.

use std::sync::LazyLock;

use bytes::BytesMut;
use smol::future::block_on;
use turms_proto::{DataKind, RequestKind};
use turms_server::fuzzing::{Bench, Event, HttpEvent, Transport, serve_files};
use turms_server::model::User;

use crate::{Peer, however_cut};

/// The events up to the one that ends the connection.
pub fn events(new: fn() -> Transport, wire: &[u8]) -> Vec<Event> {
    const LIMIT: usize = 300;
    however_cut(wire, |pieces| {
        let (mut transport, mut input, mut events) = (new(), BytesMut::new(), Vec::new());
        for piece in pieces {
            input.extend_from_slice(piece);
            while let Some(event) = transport.next(&mut input, LIMIT) {
                match event {
                    // These two depend on how much has come.
                    Event::Http(HttpEvent::Continue) => {}
                    Event::File(_) => return (events.push(Event::File(BytesMut::new())), events).1,
                    Event::Payload(ref body) | Event::Http(HttpEvent::Request { ref body, .. }) => {
                        assert!(body.len() <= LIMIT);
                        events.push(event);
                    }
                    Event::Reply(_) | Event::Upgrade { .. } => events.push(event),
                    last => return (events.push(last), events).1,
                }
            }
        }
        events
    })
}

/// With the users 1 to 3.
pub static BENCH: LazyLock<Bench> = LazyLock::new(|| {
    let settings = [
        "turms.service.storage.public-url=http://localhost",
        "turms.service.storage.user-profile-picture.max-size-bytes=1000",
    ];
    let bench = Bench::new(&settings).unwrap();
    for id in 1..=3 {
        let user = User { id, is_active: true, ..User::default() };
        block_on(bench.service.transact(async |tx| tx.save(&user).await)).unwrap();
    }
    bench
});

pub const FORM: &str = "multipart/form-data; boundary=B\r\n\
    --B\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\nContent-Type: a/b\r\n\r\n0123456789\r\n--B--\r\n";

/// Posts the picture of user 1. The form's first line is its media type.
pub fn upload(form: &[u8]) -> u16 {
    let answer = BENCH.ask(1, RequestKind::QueryResourceUploadInfo(Default::default()));
    let Ok(Some(DataKind::StringsWithVersion(pairs))) = answer else { panic!("{answer:?}") };
    let (media_type, body) = form.split_at(form.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1));
    let (path, length) = (pairs.strings[1].trim_start_matches("http://localhost"), body.len());
    let start = format!("POST {path} HTTP/1.1\r\nContent-Length: {length}\r\nContent-Type: ");
    let head = [start.as_bytes(), media_type.trim_ascii(), b"\r\n\r\n"].concat();
    let post = |pieces: &[&[u8]]| {
        let status = exchange(&[&[&head[..]], pieces].concat()).status;
        (status, (status == 204).then(|| download(b"").body))
    };
    however_cut(body, post).0
}

/// Gets the picture of user 1.
pub fn download(headers: &[u8]) -> Answer {
    exchange(&[&[b"GET /0/1 HTTP/1.1\r\nConnection: close\r\n", headers, b"\r\n"].concat()])
}

#[derive(Default)]
pub struct Answer {
    /// 0 for no answer.
    pub status: u16,
    pub range: String,
    pub body: Vec<u8>,
}

fn exchange(pieces: &[&[u8]]) -> Answer {
    let peer = Peer::new(pieces);
    block_on(serve_files(BENCH.service.clone(), peer.clone()));
    let (wire, mut headers) = (&peer.0.lock().unwrap().written, [httparse::EMPTY_HEADER; 32]);
    let mut response = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(length) = response.parse(wire).unwrap() else { return Answer::default() };
    let range = response.headers.iter().find(|header| header.name == "content-range");
    let range = range.map(|header| str::from_utf8(header.value).unwrap().into()).unwrap_or_default();
    let status = response.code.unwrap();
    assert!(status < 500, "{}", wire.escape_ascii());
    Answer { status, range, body: wire[length..].into() }
}
