//! Connecting, refusing what cannot keep our promises, and making the collections.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use mongodb::bson::{Document, doc};
use mongodb::error::ErrorKind;
use mongodb::options::{ClientOptions, ReadConcern, ReadPreference, WriteConcern};
use mongodb::{Client, Database};
use xxhash_rust::xxh3::xxh3_64;

use super::{MAX_READS, PATIENCE, unavailable};
use crate::model::now;
use crate::store::disk::{At, lock};
use crate::store::{KEY_LIFETIME, Result};

const FORMAT_VERSION: i32 = 1;
/// MongoDB 7.0. Before it, a transaction could be answered before every shard showed it.
const OLDEST_WIRE_VERSION: i32 = 21;
const MAX_CLOCK_OFFSET: Duration = Duration::from_secs(10);

/// Whatever the URI asks for, writes are journaled by a majority, and only such writes are read. It needs tokio.
pub async fn open_database(uri: &str) -> Result<Database> {
    let mut options = ClientOptions::parse(uri).await.map_err(|error| match *error.kind {
        // It may quote a part of the password.
        ErrorKind::InvalidArgument { .. } => {
            unavailable("the URI is malformed; a password's punctuation must be percent-encoded")
        }
        _ => error.into(),
    })?;
    // Its numbering also keeps a delayed write to the lease from landing after a later one.
    options.retry_writes = Some(true);
    let mut durable = WriteConcern::majority();
    durable.journal = Some(true);
    (options.write_concern, options.read_concern) = (Some(durable), Some(ReadConcern::majority()));
    options.selection_criteria = Some(ReadPreference::Primary.into());
    options.server_selection_timeout.get_or_insert(PATIENCE);
    // The rest are for commits and leases, which must not wait behind reads.
    options.max_pool_size = Some(MAX_READS as u32 + 8);
    options.app_name.get_or_insert("turms-server".into());
    let name = options.default_database.clone().unwrap_or("turms".into());
    Ok(Client::with_options(options)?.database(&name))
}

pub(super) async fn prepare(uri: &str) -> Result<Database> {
    let database = open_database(uri).await?;
    let hello = database.run_command(doc! {"hello": 1}).await?;
    let is_sharded = hello.get_str("msg").is_ok_and(|it| it == "isdbgrid");
    if !is_sharded && !hello.contains_key("setName") {
        return Err(unavailable("a lone server has no transactions; make it a replica set, even one of one member"));
    }
    if hello.get_i32("maxWireVersion").unwrap_or(0) < OLDEST_WIRE_VERSION {
        return Err(unavailable("version 7.0 or later is needed"));
    }
    let offset = hello.get_datetime("localTime").map_or(0, |time| time.timestamp_millis().abs_diff(now()));
    if Duration::from_millis(offset) > MAX_CLOCK_OFFSET {
        return Err(unavailable(format_args!("its clock is {} s off this machine's", offset / 1000)));
    }

    // Listed first, since a node that starts beside us makes the marker before all else.
    let (collections, format) = (database.list_collection_names().await?, database.collection::<Document>("format"));
    let (name, ours) = (database.name(), doc! {"_id": "turms-server"});
    match format.find_one(ours.clone()).await? {
        None if collections.iter().any(|it| it != "format")
            || format.find_one(doc! {}).await?.is_some_and(|it| it.get("_id") != ours.get("_id")) =>
        {
            return Err(unavailable(format_args!(
                "the database {name:?} holds another program's data, and was left as it is. Name an empty one; \
                 `turms-server import` copies a Turms database into it"
            )));
        }
        Some(marker) if marker.get_i32("version").ok() != Some(FORMAT_VERSION) => {
            let version = marker.get_i32("version").unwrap_or(0);
            return Err(unavailable(format_args!("{name:?} has format {version}; this server reads {FORMAT_VERSION}")));
        }
        Some(marker) if marker.contains_key("ready") => return Ok(database),
        _ => {}
    }
    format.update_one(ours.clone(), doc! {"$set": {"version": FORMAT_VERSION}}).upsert(true).await?;
    make_collections(&database, is_sharded).await?;
    format.update_one(ours, doc! {"$set": {"ready": true}}).await?;
    Ok(database)
}

/// Each step may be repeated.
async fn make_collections(database: &Database, is_sharded: bool) -> Result {
    let index = |name: &str, key| doc! {"name": name, "key": key};
    let partial =
        |field: &str, key| doc! {"name": field, "key": key, "partialFilterExpression": {field: {"$exists": true}}};
    let messages = vec![
        index("changes", doc! {"owner": 1, "change": 1}),
        index("owners", doc! {"owner": 1, "_id": 1}),
        index("talks", doc! {"talk": 1, "_id": 1, "owner": 1}),
        partial("sender", doc! {"sender": 1, "_id": 1}),
        partial("id", doc! {"id": 1}),
        partial("revised", doc! {"revised": 1}),
    ];
    let expiry = doc! {"name": "expiry", "key": {"date": 1}, "expireAfterSeconds": KEY_LIFETIME / 1000};
    let pieces = doc! {"name": "files_id_1_n_1", "key": {"files_id": 1, "n": 1}, "unique": true};
    for (name, shard_key, indexes) in [
        ("records", Some("family"), Vec::new()),
        ("messages", Some("owner"), messages),
        ("keys", Some("_id"), vec![expiry]),
        ("fs.chunks", Some("files_id"), vec![pieces]),
        ("fs.files", None, Vec::new()),
        ("notes", None, Vec::new()),
        ("leases", None, Vec::new()),
        ("lineages", None, Vec::new()),
    ] {
        database.create_collection(name).await?;
        if let Some(key) = shard_key.filter(|_| is_sharded) {
            let shard = doc! {"shardCollection": format!("{}.{name}", database.name()), "key": {key: "hashed"}};
            database.client().database("admin").run_command(shard).await?;
        }
        if !indexes.is_empty() {
            database.run_command(doc! {"createIndexes": name, "indexes": indexes}).await?;
        }
    }
    Ok(())
}

/// Whoever has locked one file since one boot knows that its earlier holder has ended. A copy is another file.
pub(super) fn lock_home(data_dir: &Path) -> Result<(i64, File)> {
    let (file, boot) = (lock(data_dir, data_dir)?, Path::new("/proc/sys/kernel/random/boot_id"));
    let (place, boot) = (file.metadata().at(data_dir)?, fs::read_to_string(boot).at(boot)?);
    Ok((xxh3_64(format!("{boot} {} {}", place.dev(), place.ino()).as_bytes()) as i64, file))
}
