//! The least that a server can do: one thread that answers and relays, and checks and stores nothing.

use std::collections::HashMap;
use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use bytes::{Buf, BytesMut};
use polling::{Event, Events, PollMode, Poller};
use turms_proto::framing::{put_frame, take_frame};

// A frame's first byte. In a request an id follows it, and then the rest.
pub const JOIN: u8 = 0;
pub const SEND: u8 = 1;
pub const ANSWER: u8 = 2;

const LISTENER: usize = usize::MAX - 1;

/// The poller must be dropped before the socket is.
pub fn watch(poller: &Poller, socket: impl polling::AsRawSource, key: usize) {
    #[expect(unsafe_code)]
    // SAFETY: a system call. The benchmark closes a socket only along with its poller.
    unsafe { poller.add_with_mode(socket, Event::readable(key), PollMode::Level) }.unwrap();
}

#[derive(Default)]
struct Relay {
    /// By the id of a user or a group.
    members: HashMap<u64, Vec<usize>, foldhash::fast::RandomState>,
    unsent: Vec<Vec<u8>>,
    waiting: Vec<usize>,
}

impl Relay {
    fn handle(&mut self, from: usize, frame: &[u8]) {
        let members = self.members.entry((&frame[1..]).get_u64()).or_default();
        let mut queue = |to: usize, payload: &[u8]| {
            self.waiting.extend(self.unsent[to].is_empty().then_some(to));
            put_frame(&mut self.unsent[to], payload);
        };
        if frame[0] == JOIN {
            members.push(from);
            return queue(from, &[JOIN]);
        }
        queue(from, &[ANSWER]);
        members.iter().filter(|to| **to != from).for_each(|to| queue(*to, frame));
    }
}

pub fn serve(address: SocketAddr) -> ! {
    let (listener, poller, mut events) = (TcpListener::bind(address).unwrap(), Poller::new().unwrap(), Events::new());
    let (mut relay, mut sockets, mut room) = (Relay::default(), Vec::<(TcpStream, BytesMut)>::new(), vec![0; 64 << 10]);
    watch(&poller, &listener, LISTENER);
    loop {
        events.clear();
        poller.wait(&mut events, (!relay.waiting.is_empty()).then_some(Duration::from_millis(1))).unwrap();
        for Event { key, .. } in events.iter() {
            let Some((socket, input)) = sockets.get_mut(key) else {
                let (socket, _) = listener.accept().unwrap();
                socket.set_nodelay(true).and_then(|()| socket.set_nonblocking(true)).unwrap();
                watch(&poller, &socket, sockets.len());
                sockets.push((socket, BytesMut::new()));
                relay.unsent.push(Vec::new());
                continue;
            };
            match socket.read(&mut room) {
                Ok(length @ 1..) => input.extend_from_slice(&room[..length]),
                _ => poller.delete(&*socket).unwrap(),
            }
            while let Some(frame) = take_frame(input, usize::MAX).unwrap() {
                relay.handle(key, &frame);
            }
        }
        relay.waiting.retain(|&to| {
            let unsent = &mut relay.unsent[to];
            match sockets[to].0.write(unsent) {
                Ok(length) => drop(unsent.drain(..length)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => unsent.clear(),
            }
            !unsent.is_empty()
        });
    }
}
