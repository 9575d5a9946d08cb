//! What the users do.

#[derive(Clone, Copy, PartialEq)]
pub enum Transport {
    Tcp,
    WebSocket,
    Tls,
}

#[derive(Clone, Copy)]
pub struct Load {
    pub name: &'static str,
    /// All are online.
    pub users: usize,
    /// The first so many of them.
    pub senders: usize,
    /// The unanswered sends that each keeps.
    pub window: usize,
    /// In place of a window: sends a second, of all together.
    pub rate: Option<f64>,
    pub bytes: usize,
    /// Users with neighbouring ids form a group. Without groups, each writes to four contacts.
    pub group_size: Option<usize>,
    /// The floor always has TCP, and one thread.
    pub transport: Transport,
    /// 0 is one for each core.
    pub workers: usize,
    pub is_for_peers: bool,
}

const CHAT: Load = Load {
    name: "chat",
    users: 1000,
    senders: 1000,
    window: 1,
    rate: None,
    bytes: 100,
    group_size: None,
    transport: Transport::Tcp,
    workers: 0,
    is_for_peers: false,
};
const BURST: Load = Load { name: "burst", window: 16, ..CHAT };

pub const MOST_USERS: usize = 15_000;

pub const ALL: &[Load] = &[
    Load { is_for_peers: true, ..CHAT },
    Load { is_for_peers: true, ..BURST },
    Load { name: "group", users: 500, senders: 20, group_size: Some(500), is_for_peers: true, ..CHAT },
    Load { name: "paced", rate: Some(1000.0), is_for_peers: true, ..CHAT },
    Load { name: "chat, WebSocket", transport: Transport::WebSocket, ..CHAT },
    Load { name: "burst, WebSocket", transport: Transport::WebSocket, ..BURST },
    Load { name: "chat, TLS", transport: Transport::Tls, ..CHAT },
    Load { name: "burst, TLS", transport: Transport::Tls, ..BURST },
    Load { name: "chat, 16 KB records", bytes: 16_000, ..CHAT },
    Load { name: "chat, 2 users", users: 2, senders: 2, ..CHAT },
    Load { name: "chat, 50 users", users: 50, senders: 50, ..CHAT },
    Load { name: "chat, 15,000 users", users: MOST_USERS, senders: MOST_USERS, ..CHAT },
    Load { name: "100 groups of 10", group_size: Some(10), ..CHAT },
    Load { name: "a group of 10,000", users: 10_000, senders: 20, group_size: Some(10_000), ..CHAT },
    Load { name: "chat, 1 worker", workers: 1, ..CHAT },
    Load { name: "chat, 4 workers", workers: 4, ..CHAT },
    Load { name: "chat, 8 workers", workers: 8, ..CHAT },
    Load { name: "burst, 1 worker", workers: 1, ..BURST },
    Load { name: "burst, 4 workers", workers: 4, ..BURST },
    Load { name: "burst, 8 workers", workers: 8, ..BURST },
];
