//! What the targets share: seeds, and the cutting of a stream into reads.

pub mod server;

use std::collections::VecDeque;
use std::path::Path;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::{fs, io};

use smol::io::{AsyncRead, AsyncWrite};
use xxhash_rust::xxh3::xxh3_64;

/// Adds to a target's corpus. It is for `init`, which runs before that is read.
pub fn seed(target: &str, seeds: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// The result must be the same for one read as for many. The cuts follow from the bytes, so a finding repeats.
pub fn however_cut<T: PartialEq + std::fmt::Debug>(wire: &[u8], mut read: impl FnMut(&[&[u8]]) -> T) -> T {
    let mut random = fastrand::Rng::with_seed(xxh3_64(wire));
    let (longest, mut rest) = ((wire.len() / 32).max(1 << random.u8(..7)), wire);
    let next = || rest.split_off(..random.usize(1..=longest).min(rest.len())).filter(|piece| !piece.is_empty());
    let (whole, cut) = (read(&[wire]), read(&Vec::from_iter(std::iter::from_fn(next))));
    assert_eq!(whole, cut);
    whole
}

/// A peer that says its pieces, one for each read, and hangs up.
#[derive(Clone)]
pub struct Peer(pub Arc<Mutex<Talk>>);

pub struct Talk {
    pub unread: VecDeque<Vec<u8>>,
    pub written: Vec<u8>,
    /// Whether the other side must wait for the next piece, as it would on a network.
    pub is_pausing: bool,
}

impl Peer {
    pub fn new(pieces: &[&[u8]]) -> Self {
        let unread = pieces.iter().filter(|piece| !piece.is_empty()).map(|piece| piece.to_vec()).collect();
        Self(Arc::new(Talk { unread, written: Vec::new(), is_pausing: true }.into()))
    }
}

impl AsyncRead for Peer {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context<'_>, room: &mut [u8]) -> Poll<io::Result<usize>> {
        let talk = &mut *self.0.lock().unwrap();
        if std::mem::take(&mut talk.is_pausing) {
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        let Some(piece) = talk.unread.front_mut() else { return Poll::Ready(Ok(0)) };
        let count = piece.len().min(room.len());
        room[..count].copy_from_slice(&piece[..count]);
        piece.drain(..count);
        talk.is_pausing = talk.unread.pop_front_if(|piece| piece.is_empty()).is_some();
        Poll::Ready(Ok(count))
    }
}

impl AsyncWrite for Peer {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.0.lock().unwrap().written.extend_from_slice(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_close(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
