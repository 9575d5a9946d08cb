//! The MongoDB driver, which the nodes of a cluster share. `docs/cluster.md` has the collections.
//!
//! The order of storing is that of *ticks*: ids that carry their node's number, and that rise past all which were
//! committed before. A commit is one transaction, and it also writes its node's lease, so a node that has lost its
//! lease cannot commit.

mod audit;
mod clock;
mod committer;
mod files;
mod lease;
mod reader;
mod rows;
mod search;
mod set_up;
mod stage;
mod sync;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arc_swap::ArcSwapOption;
use mongodb::bson::{Document, doc};
use mongodb::{Collection, Database};
use smol::lock::{Mutex, Semaphore};

pub(super) use self::audit::Audit;
pub use self::lease::{Holder, Lease};
use self::reader::Reader;
use self::rows::{MessageRow, RecordRow, tick_at};
pub use self::set_up::open_database;
use super::cache::Cache;
use super::driver::{Chunk, Value};
use super::record::Key;
use super::*;
use super::{Blobs, Driver, Store};
use crate::model::{Membership, MessageId, Millis, Party, Position, UserId, id};
use crate::runtime::{Backend, Compute, Hosted};

/// Reads at once. The others wait their turn, where they can be given up.
const MAX_READS: usize = 32;
const PATIENCE: Duration = Duration::from_secs(5);
const ERASED_AT_ONCE: i64 = 4096;

pub struct Mongo {
    shared: Hosted<Arc<Shared>>,
    turns: Arc<Semaphore>,
    /// Tells the holder of this very data folder from all others.
    home: (i64, std::fs::File),
    lease: Arc<ArcSwapOption<Lease>>,
    taking: Arc<Mutex<()>>,
}

/// What the work on the back-end thread needs.
struct Shared {
    database: Database,
    records: Collection<RecordRow>,
    messages: Collection<MessageRow>,
    keys: Collection<rows::KeyRow>,
    notes: Collection<rows::NoteRow>,
    leases: Collection<Holder>,
    lineages: Collection<Document>,
    cache: Arc<Cache>,
    meters: Arc<Meters>,
    /// Whether each message leaves a note too.
    keeps_journal: AtomicBool,
}

impl From<mongodb::error::Error> for Error {
    fn from(error: mongodb::error::Error) -> Self {
        unavailable(error.kind)
    }
}

fn unavailable(why: impl std::fmt::Display) -> Error {
    Error::Unavailable(format!("MongoDB: {why}").into())
}

async fn within<T>(patience: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    crate::runtime::within(patience, work).await.ok_or_else(|| unavailable("no answer in time"))?
}

impl Store {
    /// Opens a cluster's store, or makes one in an empty database. It commits only under a lease.
    pub async fn connect(
        uri: &str,
        data_dir: &Path,
        cache_bytes: usize,
        backend: Arc<Backend>,
        compute: Compute,
    ) -> Result<Self> {
        let (cache, meters) = (Arc::new(Cache::new(cache_bytes)), Arc::<Meters>::default());
        let driver = Arc::new(Mongo::connect(uri, data_dir, backend, (cache.clone(), meters.clone())).await?);
        let mut blobs = Blobs::open(data_dir, compute)?;
        blobs.grid = Some(driver.clone());
        Ok(Self { meters, blobs, driver: Driver::Mongo(driver), cache, last_id: 0.into() })
    }

    /// For its leases.
    pub fn mongo(&self) -> Option<&Arc<Mongo>> {
        if let Driver::Mongo(driver) = &self.driver { Some(driver) } else { None }
    }
}

impl Mongo {
    pub(super) async fn connect(
        uri: &str,
        data_dir: &Path,
        backend: Arc<Backend>,
        (cache, meters): (Arc<Cache>, Arc<Meters>),
    ) -> Result<Self> {
        let (home, uri) = (set_up::lock_home(data_dir)?, uri.to_owned());
        let database = backend.run(async move { set_up::prepare(&uri).await }).await;
        let database = database.ok_or(unavailable("the driver has failed"))??;
        let shared = Arc::new(Shared {
            records: database.collection("records"),
            messages: database.collection("messages"),
            keys: database.collection("keys"),
            notes: database.collection("notes"),
            leases: database.collection("leases"),
            lineages: database.collection("lineages"),
            database,
            cache,
            meters,
            keeps_journal: AtomicBool::new(false),
        });
        Ok(Self {
            shared: Hosted::new(backend, shared),
            turns: Arc::new(Semaphore::new(MAX_READS)),
            home,
            lease: Arc::default(),
            taking: Arc::default(),
        })
    }

    /// On the back-end thread, and to its end: the driver's operations must not be dropped.
    async fn run<T, F>(&self, work: impl FnOnce(Arc<Shared>) -> F) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let work = self.shared.backend.run(work(Arc::clone(&self.shared)));
        within(PATIENCE, async { work.await.ok_or(unavailable("the driver has failed"))? }).await
    }

    async fn read<T, F>(&self, read: impl FnOnce(Reader) -> F + Send + 'static) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let turn = within(PATIENCE, async { Ok(self.turns.acquire_arc().await) }).await?;
        self.run(|shared| async move { (read(Reader::new(shared).await?).await, turn).0 }).await
    }

    pub fn lease(&self) -> Result<Arc<Lease>> {
        self.lease.load_full().filter(|lease| !lease.is_over()).ok_or_else(lease::lost)
    }

    /// For the lowest bits of an id.
    pub(super) fn node_bits(&self) -> i64 {
        self.lease.load().as_ref().map_or(0, |lease| lease::node_bits(lease.number))
    }

    pub(super) fn give_up_lease(&self) {
        self.lease.load().iter().for_each(|lease| lease.give_up());
    }

    pub(super) fn keep_journal(&self) {
        self.shared.keeps_journal.store(true, Relaxed);
    }

    pub(super) async fn commit(&self, batches: Vec<Batch>) -> Vec<Receipt> {
        let count = batches.len();
        let committed = async { self.lease()?.commit(batches).await };
        if count == 0 { Vec::new() } else { committed.await.unwrap_or_else(|error| vec![Err(error); count]) }
    }

    pub(super) async fn get(&self, keys: Vec<Key>) -> Result<Vec<Value>> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let rows = self.read(|mut reader| async move { reader.records(&keys).await }).await?;
        Ok(rows.iter().map(RecordRow::value).collect())
    }

    pub(super) async fn scan(&self, prefix: Key, after: Option<Key>, limit: usize) -> Result<Chunk> {
        let rows = self.read(move |mut reader| async move { reader.scan(&prefix, after, limit).await }).await?;
        let found = rows.iter().map(|row| Ok((row.key()?, row.value()))).collect::<Result<_>>()?;
        Ok((found, rows.last().filter(|_| rows.len() == limit).map(RecordRow::key).transpose()?))
    }

    pub(super) async fn position(&self) -> Result<Position> {
        self.read(|mut reader| async move { Ok(rows::position(reader.roll().await?.last() + 1)) }).await
    }

    pub(super) async fn bookmark(&self) -> Result<Bookmark> {
        let lineage = self.lease()?.token as u64;
        let stable = self.read(|mut reader| async move { Ok(reader.stable_roll().await?.1) }).await?;
        Ok(Bookmark { position: rows::position(stable + 1), lineage, paged_to: None })
    }

    pub(super) async fn messages(&self, ids: Vec<MessageId>) -> Result<Vec<Located>> {
        self.read(|mut reader| async move { reader.messages(&ids).await }).await
    }

    pub(super) async fn search(&self, query: MessageQuery) -> Result<Found> {
        self.read(|mut reader| async move { reader.search(&query).await }).await
    }

    pub(super) async fn exchanges(&self, user: UserId, peers: Option<BTreeSet<UserId>>) -> Result<Vec<Exchange>> {
        self.read(move |mut reader| async move {
            let latest = reader.latest_of(user, peers.as_ref()).await?;
            reader.exchanges(user, &latest).await
        })
        .await
    }

    /// `groups` is awaited after the end is fixed.
    pub(super) async fn changes(
        &self,
        user: UserId,
        groups: impl Future<Output = Result<Family<Membership>>>,
        from: Bookmark,
        size: PageSize,
    ) -> Result<Option<Changed>> {
        let lineage = self.lease()?.token as u64;
        let (roll, time) =
            self.read(|mut reader| async move { Ok((reader.stable_roll().await?, reader.time())) }).await?;
        let groups = groups.await?;
        self.read(
            move |reader| async move { reader.after(time).changes(user, &groups, (from, roll, lineage), size).await },
        )
        .await
    }

    pub(super) async fn history(
        &self,
        user: UserId,
        with: Party,
        end: Position,
        size: PageSize,
    ) -> Result<Page<Located>> {
        self.read(move |mut reader| async move { reader.history(user, with, end, size).await }).await
    }

    pub(super) async fn conversations(
        &self,
        user: UserId,
        groups: Family<Membership>,
        end: Position,
        size: PageSize,
    ) -> Result<Page<Conversation>> {
        self.read(move |mut reader| async move { reader.conversations(user, &groups, end, size).await }).await
    }

    pub(super) async fn journal(&self, from: Position, bytes: usize) -> Result<Journal> {
        self.read(move |mut reader| async move { reader.journal(from, bytes).await }).await
    }

    pub(super) async fn journal_bytes(&self, from: Position) -> Result<u64> {
        self.read(move |mut reader| async move { reader.journal_bytes(from).await }).await
    }

    pub(super) async fn forget_journal(&self, end: Position) -> Result {
        self.erase_before("notes", tick_at(end)).await
    }

    pub(super) fn audit(&self, scope: AuditScope, dates: Range<Millis>, newest_first: bool) -> Audit<'_> {
        Audit::new(self, scope, dates, newest_first)
    }

    pub(super) async fn expire(&self, time: Millis) -> Result {
        self.erase_before("messages", id::first_at(time)).await
    }

    async fn erase_before(&self, collection: &'static str, end: i64) -> Result {
        let erase_some = move |shared: Arc<Shared>| async move {
            let rows = shared.database.collection::<Document>(collection);
            let next = rows.find_one(doc! {"_id": {"$lt": end}}).sort(doc! {"_id": 1}).skip(ERASED_AT_ONCE as u64);
            let reach = next.await?.and_then(|row| row.get_i64("_id").ok()).unwrap_or(end);
            rows.delete_many(doc! {"_id": {"$lt": reach}}).await?;
            Ok(reach < end)
        };
        while self.run(erase_some).await? {}
        Ok(())
    }
}
