//! Passing a send on to the sessions that are online now. It is encoded once for all of them.

use turms_proto::{Proto, RequestKind, TurmsNotification};

use super::connection::Connection;
use super::worker::Worker;
use crate::cluster::{Crowd, HERE, Seat};
use crate::runtime::Payload;
use crate::service::{Caller, Relay};

fn client_key(notification: &mut TurmsNotification) -> Option<&mut Option<bytes::Bytes>> {
    let RequestKind::CreateMessage(send) = notification.relayed_request.as_mut()?.kind.as_mut()? else { return None };
    Some(&mut send.client_key)
}

impl Worker<'_> {
    #[inline]
    pub(super) fn tell(&mut self, crowd: &Crowd, caller: Caller, Relay { request, recipients, to_own_devices }: Relay) {
        let mut notification = TurmsNotification::relay(self.clock.date, caller.user, request);
        let key = client_key(&mut notification).and_then(Option::take);
        let mut payload = self.reactor.payload(|out| notification.encode(out));
        recipients.visit(crowd, |user| {
            crowd.seats(user).iter().filter(|_| user != caller.user).for_each(|seat| self.address(*seat, payload));
        });
        let own = if to_own_devices { crowd.seats(caller.user) } else { &[] };
        let mut own = own.iter().filter(|seat| seat.device != caller.device).peekable();
        // Only the sender's own devices see the key.
        if let Some(place) = client_key(&mut notification).filter(|_| key.is_some() && own.peek().is_some()) {
            *place = key;
            self.pack(payload);
            payload = self.reactor.payload(|out| notification.encode(out));
        }
        own.for_each(|seat| self.address(*seat, payload));
        self.pack(payload);
    }

    #[inline]
    fn address(&mut self, seat: Seat, payload: Payload) {
        if seat.node != HERE {
            self.far_seats.push(seat);
        } else if seat.worker == self.index {
            self.reactor.send_if(seat.key, payload, Connection::is_open);
        } else {
            self.parcels[usize::from(seat.worker)].address(seat.key);
        }
    }

    #[inline]
    fn pack(&mut self, payload: Payload) {
        self.parcels.iter_mut().for_each(|parcel| parcel.pack(self.reactor.bytes(payload)));
        if !self.far_seats.is_empty() {
            self.service.workers.links.push(&mut self.far_seats, self.reactor.bytes(payload));
        }
    }
}
