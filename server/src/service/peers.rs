//! What the other nodes' coming, going and news mean for this one.

use std::collections::HashSet;

use turms_proto::{CloseStatus, Code, DeviceType};

use super::{Refusal, Result, Service};
use crate::cluster::{HERE, News, Peer, PeerId, Seat};
use crate::model::{Millis, Party, UserId};
#[cfg(feature = "cluster")]
use crate::store::Holder;

impl Service {
    /// Returns once every other node has acted on all that it was told, or has lost its lease.
    pub async fn settle(&self) -> Result {
        let in_doubt = |_| Refusal::new(Code::SERVER_UNAVAILABLE, "the other nodes could not be told; try again");
        self.workers.links.settle().await.map_err(in_doubt)
    }

    pub fn welcome(&self, token: i64, number: i32) {
        let ((peer, seats), links) = (self.presence.introduce(token, number), &self.workers.links);
        for (user, Seat { device, .. }) in seats {
            self.locations
                .get(self.spot(user, device))
                .inspect(|it| links.tell(peer, &News::Placed(user, device, *it)));
        }
        links.tell(peer, &News::Profile(self.this_node()));
    }

    /// Unless it has said farewell, what it has stored from that time on may have gone unannounced.
    #[cfg(feature = "cluster")]
    pub async fn part_with(&self, peer: &Peer, holder: &Holder, since: Millis) -> Result {
        // A later session has missed nothing, since the peer can store no more.
        let earlier = (!peer.has_said_farewell).then(|| self.presence.crowd().seats_on(HERE));
        self.workers.links.close(peer.id);
        self.forget_sessions_on(peer.id);
        let Some(earlier) = earlier else { return Ok(()) };
        self.reload().await?;
        self.close_sessions_served_by(holder, since, &earlier.into_iter().map(|(_, seat)| seat).collect()).await
    }

    #[cfg(feature = "cluster")]
    async fn close_sessions_served_by(&self, holder: &Holder, since: Millis, among: &HashSet<Seat>) -> Result {
        let Some(store) = self.store.mongo() else { return Ok(()) };
        for party in store.parties_served(holder, since).await? {
            let users = match party {
                Party::User(user) => vec![user],
                Party::Group(group) => self.store.roster(group).await?.users.clone(),
            };
            for user in users {
                let seats = self.presence.seats(user).into_iter().filter(|seat| among.contains(seat));
                seats.for_each(|seat| self.unseat(user, seat, CloseStatus::SERVER_UNAVAILABLE));
            }
        }
        Ok(())
    }

    /// This node has lost its lease. Its sessions may have missed pushes, and catch up once they are back.
    pub fn part_with_all(&self) {
        let peers = self.workers.links.peers();
        self.workers.links.close_all();
        peers.iter().for_each(|peer| self.forget_sessions_on(peer.id));
        self.close_all_sessions();
    }

    fn forget_sessions_on(&self, peer: PeerId) {
        let seats = self.presence.crowd().seats_on(peer);
        seats.into_iter().for_each(|(user, seat)| self.leave(user, seat));
    }

    fn close_all_sessions(&self) {
        let seats = self.presence.crowd().seats_on(HERE);
        seats.into_iter().for_each(|(user, seat)| self.unseat(user, seat, CloseStatus::SERVER_UNAVAILABLE));
    }

    /// All that is kept in memory of what is stored.
    pub async fn reload(&self) -> Result {
        self.store.forget(None);
        self.restore_settings().await?;
        self.reload_blocks(None).await
    }

    /// After a failure the node cannot know what holds, and must give its lease up.
    pub async fn hear(&self, peer: PeerId, own_number: i32, all: Vec<News<'_>>) -> Result {
        let mut all = all.into_iter().peekable();
        loop {
            let pushes = Vec::from_iter(std::iter::from_fn(|| all.next_if(|it| matches!(it, News::Push(..)))));
            if !pushes.is_empty() {
                self.workers.room().await;
                self.workers.deliver(
                    pushes
                        .iter()
                        .filter_map(|it| if let News::Push(to, bytes) = it { Some((&to[..], *bytes)) } else { None }),
                );
            }
            let Some(news) = all.next() else { return Ok(()) };
            self.act_on(peer, own_number, news).await?;
        }
    }

    async fn act_on(&self, peer: PeerId, own_number: i32, news: News<'_>) -> Result {
        let (workers, links) = (&self.workers, &self.workers.links);
        // Its lease may have been revoked during this very frame.
        let Some(number) = links.update(peer, |it| it.number) else { return Ok(()) };
        match news {
            News::Push(seats, bytes) => workers.deliver([(&seats[..], bytes)]),
            News::Overrun => self.close_all_sessions(),
            News::Close(seat, why) => workers.close([seat], why),
            News::KeepAlive(seat) => workers.keep_alive(seat),
            News::Seated(user, seat, status, turn) => {
                if self.presence.seats(user).iter().any(|it| it.device == seat.device) {
                    self.locations.set(self.spot(user, seat.device), None);
                }
                self.presence.learn(user, Some((Seat { node: peer, ..seat }, turn)), status);
                self.yield_to(user, seat.device, |own| (self.presence.crowd().turn(own), own_number) < (turn, number));
            }
            News::Left(user, seat) => self.leave(user, Seat { node: peer, ..seat }),
            News::Status(user, status) => self.presence.learn(user, None, status),
            News::End(user, devices, why) => {
                self.close_sessions_here(user, &Vec::from_iter(devices.into_iter().map(DeviceType)), why);
            }
            News::Placed(user, device, point) => self.place_here(user, device, point),
            News::Regard(_, other) if self.presence.seats(other).iter().all(|seat| seat.node != HERE) => {}
            News::Regard(owner, other) => self.show_block_to_watchers(owner, other).await?,
            News::Stale(keys) => self.store.forget(Some(&keys)),
            News::Blocks(clients) => self.reload_blocks(Some(clients)).await?,
            News::Reload => self.reload().await?,
            News::Settings => self.restore_settings().await?,
            News::Profile(node) => _ = links.update(peer, |it| it.profile = Some(node)),
            News::Amended(amended) => self.update_this_node(|node| *node = amended),
            News::Ask(id, question) => {
                _ = workers.answer(question).await.map(|it| links.tell(peer, &News::Reply(id, it)))
            }
            News::Reply(id, answer) => links.pass_on(id, answer),
            News::Farewell => _ = links.update(peer, |it| it.has_said_farewell = true),
        }
        Ok(())
    }

    /// Rival logins are ordered by turn and then by node number, the same on every node, and the last one stays.
    fn yield_to(&self, user: UserId, device: DeviceType, has_lost: impl Fn(&Seat) -> bool) {
        let (rivals, _) = self.rivals(device);
        let own = self.presence.seats(user).into_iter().filter(|it| it.node == HERE && rivals.contains(&it.device));
        own.filter(has_lost).for_each(|seat| self.unseat(user, seat, CloseStatus::DISCONNECTED_BY_OTHER_DEVICE));
    }
}
