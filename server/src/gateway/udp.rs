//! Heartbeats and logouts as datagrams, for a session that was made over TCP or WebSocket.

use std::net::IpAddr;

use async_net::UdpSocket;
use bytes::Buf;
use turms_proto::{CloseStatus, Code, DeviceType};

use crate::model::Client;
use crate::service::{Service, network};

const SIGNAL_BYTES: usize = 14;
const HEARTBEAT: u8 = 1;
const GO_OFFLINE: u8 = 2;

pub(super) async fn serve(service: &Service, socket: &UdpSocket) {
    let mut datagram = [0; SIGNAL_BYTES + 1];
    loop {
        smol::future::yield_now().await;
        // An error concerns one datagram. So does a failed send, below.
        let Ok((length, peer)) = socket.recv_from(&mut datagram).await else { continue };
        let address = peer.ip().to_canonical();
        // A source can be forged, so it earns no strike, and has a bucket apart from its connections'.
        let has_token =
            || service.guard.datagrams.take(&service.settings().gateway.client_api.rate_limiting, network(address));
        if service.block_of(Client::Address(address)).is_some() || !has_token() {
            continue;
        }
        let refusal = act(service, &datagram[..length], address).await.map(|code| (code.0 as u16).to_be_bytes());
        let _ = socket.send_to(refusal.as_ref().map_or(&[], |code| code), peer).await;
    }
}

async fn act(service: &Service, mut signal: &[u8], address: IpAddr) -> Option<Code> {
    if signal.len() != SIGNAL_BYTES || ![HEARTBEAT, GO_OFFLINE].contains(&signal[0]) {
        return Some(Code::INVALID_REQUEST);
    }
    let (kind, user, device, id) =
        (signal.get_u8(), signal.get_i64(), DeviceType(signal.get_u8().into()), signal.get_i32());
    let mut seat = service.presence.seats(user).into_iter().find(|seat| seat.device == device);
    if let Some(found) = seat {
        let session = service.workers.describe(found).await.ok().flatten();
        seat = session.filter(|session| session.id == id && session.address == address).and(seat);
    }
    match (kind, seat) {
        (HEARTBEAT, None) => return Some(Code::SEND_REQUEST_FROM_NONEXISTENT_SESSION),
        (HEARTBEAT, Some(seat)) => service.workers.keep_alive(seat),
        (_, None) => {}
        (_, Some(_)) => {
            let ended = service
                .transact(async |tx| tx.end_sessions(user, &[device], CloseStatus::DISCONNECTED_BY_CLIENT).await);
            return ended.await.err().map(|refusal| refusal.code);
        }
    }
    None
}
