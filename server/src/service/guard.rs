//! Strikes, and the blocklists that they and admins fill. Blocks are in force at once, and then stored.

use std::collections::BTreeSet;
use std::net::IpAddr;

use parking_lot::{Mutex, RwLock};
use quick_cache::unsync::Cache;
use turms_proto::{CloseStatus, Code, DeviceType};

use super::check::{ensure, legal};
use super::throttle::{Buckets, MAX_TABLE_ENTRIES};
use super::{Result, Service, Tx};
use crate::cluster::{HERE, Mail, News};
use crate::config::{AutoBlock, BlockLevel, Blocklist, Settings};
use crate::model::{Client, ClientBlock, Map, Millis, UserId, now};
use crate::store::Source;

const MAX_BLOCKS: usize = 100_000;
/// Strikes may fill only so many places, so that an admin can always add more.
const MAX_AUTOMATIC_BLOCKS: usize = MAX_BLOCKS / 2;
/// How long after its last strike, or the end of its block, an offender's level is remembered.
const MEMORY_MILLIS: Millis = 3_600_000;
/// How much larger an address's bucket is than a connection's, since many users may share one.
const ADDRESS_SHARE: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Offence {
    CorruptedFrame,
    CorruptedRequest,
    FrequentRequest,
}

pub struct Guard {
    /// By network, for what is sent outside a session.
    pub strangers: Buckets<IpAddr>,
    /// Failed logins, by user and network, so that nobody can lock the owner out.
    pub guesses: Buckets<(UserId, IpAddr)>,
    /// UDP signals, by network.
    pub datagrams: Buckets<IpAddr>,
    /// Admin calls, by network.
    pub admins: Buckets<IpAddr>,
    records: Mutex<Cache<(Client, Offence), Record>>,
    blocks: RwLock<Map<Client, Millis>>,
    /// Whose entry in `blocks` differs from the store's.
    unsaved: Mutex<BTreeSet<Client>>,
    saving: smol::lock::Mutex<()>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    strikes: u32,
    levels_reached: usize,
    /// Of the last strike, or the end of the last block.
    date: Millis,
}

impl Record {
    /// Returns the end of the block that this strike earns.
    fn strike(&mut self, levels: &[BlockLevel], now: Millis) -> Option<Millis> {
        let next = levels.get(self.levels_reached).or(levels.last())?;
        let forgiven = (now - self.date).checked_div(next.reduce_one_trigger_time_interval_millis).unwrap_or(0);
        self.strikes = self.strikes.saturating_sub(forgiven.clamp(0, u32::MAX.into()) as u32) + 1;
        self.date = now;
        if self.strikes >= next.trigger_times_threshold {
            (self.strikes, self.levels_reached) = (0, levels.len().min(self.levels_reached + 1));
        }
        self.date = now.saturating_add(levels.get(self.levels_reached.checked_sub(1)?)?.block_duration_millis);
        Some(self.date)
    }
}

impl Guard {
    pub(super) fn new() -> Self {
        Self {
            strangers: Buckets::new(ADDRESS_SHARE),
            guesses: Buckets::new(1),
            datagrams: Buckets::new(ADDRESS_SHARE),
            admins: Buckets::new(1),
            records: Mutex::new(Cache::new(MAX_TABLE_ENTRIES)),
            blocks: RwLock::default(),
            unsaved: Mutex::default(),
            saving: Default::default(),
        }
    }
}

fn blocklist(settings: &Settings, client: Client) -> &Blocklist {
    match client {
        Client::Address(_) => &settings.address_blocklist,
        Client::User(_) => &settings.user_blocklist,
    }
}

impl Service {
    /// `like` says only which of the two lists is meant.
    pub fn ensure_blocklist(&self, like: Client) -> Result {
        let is_users = matches!(like, Client::User(_));
        let code = if is_users { Code::USER_ID_BLOCKLIST_IS_DISABLED } else { Code::IP_BLOCKLIST_IS_DISABLED };
        ensure(blocklist(&self.settings(), like).enabled, code)
    }

    pub fn block_of(&self, client: Client) -> Option<ClientBlock> {
        let end = *self.guard.blocks.read().get(&client)?;
        (blocklist(&self.settings(), client).enabled && end > now()).then_some(ClientBlock { client, end })
    }

    /// In the order of their clients.
    pub fn blocks(&self) -> Vec<ClientBlock> {
        let now = now();
        let mut blocks =
            Vec::from_iter(self.guard.blocks.read().iter().map(|(&client, &end)| ClientBlock { client, end }));
        blocks.retain(|block| block.end > now);
        blocks.sort_unstable_by_key(|block| block.client);
        blocks
    }

    /// Returns whether the client is now blocked.
    pub fn strike(&self, client: Client, offence: Offence) -> bool {
        let settings = self.settings();
        let list = blocklist(&settings, client);
        let AutoBlock { enabled, block_levels } = match offence {
            Offence::CorruptedFrame => &list.corrupted_frame,
            Offence::CorruptedRequest => &list.corrupted_request,
            Offence::FrequentRequest => &list.frequent_request,
        };
        // Blocking a proxy would shut out everyone behind it.
        if !list.enabled || !enabled || matches!(client, Client::Address(it) if settings.gateway.trusts(it)) {
            return false;
        }
        // What was already on its way is the same offence.
        if self.block_of(client).is_some() {
            return true;
        }
        let mut records = self.guard.records.lock();
        let mut record = records.get(&(client, offence)).copied().unwrap_or_default();
        let end = record.strike(block_levels, now());
        records.insert((client, offence), record);
        drop(records);
        let is_blocked = end.is_some_and(|end| self.put_blocks(&[client], end, MAX_AUTOMATIC_BLOCKS));
        if is_blocked {
            tracing::warn!("blocked {client:?} after strikes for {offence:?}");
        }
        is_blocked
    }

    pub async fn block(&self, clients: &[Client], end: Millis) -> Result {
        legal(self.put_blocks(clients, end, MAX_BLOCKS), "the blocklists hold at most 100,000 entries")?;
        self.save_blocks().await?;
        self.settle().await
    }

    /// Their strikes are forgotten too.
    pub async fn unblock(&self, is_meant: impl Fn(Client) -> bool) -> Result {
        self.guard.records.lock().retain(|(client, _), _| !is_meant(*client));
        self.drop_blocks(|client, _| is_meant(client));
        self.save_blocks().await?;
        self.settle().await
    }

    fn put_blocks(&self, clients: &[Client], end: Millis, most: usize) -> bool {
        let mut blocks = self.guard.blocks.write();
        if blocks.len() + clients.iter().filter(|client| !blocks.contains_key(client)).count() > most {
            return false;
        }
        blocks.extend(clients.iter().map(|client| (*client, end)));
        self.guard.unsaved.lock().extend(clients);
        drop(blocks);
        self.shut_out(clients);
        true
    }

    fn shut_out(&self, clients: &[Client]) {
        for client in clients {
            if let Client::User(user) = client {
                let seats = self.presence.seats(*user).into_iter().filter(|seat| seat.node == HERE);
                self.workers.close(seats, CloseStatus::USER_IS_BLOCKED);
            }
        }
        if clients.iter().any(|client| matches!(client, Client::Address(_))) {
            self.workers.post_to_all(|| Mail::CheckAddresses);
        }
    }

    /// Those entries, or else all, as the store has them. What is yet to be saved stays.
    pub(super) async fn reload_blocks(&self, clients: Option<Vec<Client>>) -> Result {
        let _turn = self.guard.saving.lock().await;
        let source = clients.as_ref().map_or_else(Source::all, |it| Source::ids(it.iter().map(|client| (0, *client))));
        let (mut stored, meant) = (self.store.list::<ClientBlock>(source).await?, clients.map(BTreeSet::from_iter));
        let (mut blocks, unsaved) = (self.guard.blocks.write(), self.guard.unsaved.lock());
        blocks.retain(|client, _| unsaved.contains(client) || meant.as_ref().is_some_and(|it| !it.contains(client)));
        stored.retain(|block| !unsaved.contains(&block.client));
        blocks.extend(stored.iter().map(|block| (block.client, block.end)));
        drop((blocks, unsaved));
        self.shut_out(&Vec::from_iter(stored.iter().filter_map(|it| Some(self.block_of(it.client)?.client))));
        Ok(())
    }

    fn drop_blocks(&self, is_over: impl Fn(Client, Millis) -> bool) {
        let mut blocks = self.guard.blocks.write();
        self.guard
            .unsaved
            .lock()
            .extend(blocks.extract_if(|client, end| is_over(*client, *end)).map(|(client, _)| client));
    }

    pub async fn save_blocks(&self) -> Result {
        let _turn = self.guard.saving.lock().await;
        let clients = Vec::from_iter(std::mem::take(&mut *self.guard.unsaved.lock()));
        let save = async |tx: &mut Tx<'_>, &client: &Client| {
            let block = self.guard.blocks.read().get(&client).map(|&end| ClientBlock { client, end });
            let stored = tx.records.set((0, client), block.as_ref()).await?;
            match client {
                // Not when a stored block has merely run out.
                Client::User(user) if block.is_some() || stored.is_none() => {
                    tx.revoke_tokens(user, DeviceType::ALL_KNOWN).await
                }
                _ => Ok(()),
            }
        };
        self.in_steps(&clients, save).await.inspect_err(|_| self.guard.unsaved.lock().extend(&clients))?;
        clients.chunks(1024).for_each(|some| self.workers.links.tell_all(|_| News::Blocks(some.into())));
        Ok(())
    }

    /// Forgets full buckets, old strikes and blocks that have ended.
    pub fn sweep_limits(&self) {
        let (guard, now) = (&self.guard, now());
        let settings = self.settings();
        let limit = &settings.gateway.client_api.rate_limiting;
        guard.strangers.sweep(limit);
        guard.guesses.sweep(limit);
        guard.datagrams.sweep(limit);
        guard.admins.sweep(&settings.admin_api.rate_limiting);
        guard.records.lock().retain(|_, record| now - MEMORY_MILLIS < record.date);
        self.drop_blocks(|_, end| end <= now);
    }
}

#[test]
fn strikes_fade_and_each_relapse_earns_the_next_level() {
    let (levels, mut record) = (AutoBlock::default().block_levels, Record::default());
    let mut minutes_earned = |minute: Millis| record.strike(&levels, minute * 60_000).map(|end| end / 60_000 - minute);
    assert_eq!([100, 100, 100, 100, 102, 102].map(&mut minutes_earned), [None; 6]);
    assert_eq!([102, 113, 144, 205].map(&mut minutes_earned), [10, 30, 60, 60].map(Some));
}
