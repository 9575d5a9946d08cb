//! The store through its interface, on real files, with limits so small that every test passes many of them.

mod damage;
mod keys;
mod messages;
mod records;

use smol::future::block_on;
use tempfile::TempDir;

use super::embedded::Limits;
use super::*;
use crate::model::*;
use crate::runtime::Threads;

const TINY: Limits = Limits {
    segment_bytes: 20_000,
    tail_log_bytes: 6000,
    regroup_postings: 300,
    feed_bytes: 1 << 20,
    record_bytes: 1 << 20,
};

struct Fixture {
    limits: Limits,
    compute: Compute,
    _threads: Threads,
    data_dir: TempDir,
}

impl Fixture {
    fn new(limits: Limits) -> Self {
        let (compute, _threads) = Compute::start(2, 1).unwrap();
        Self { limits, compute, _threads, data_dir: TempDir::new().unwrap() }
    }

    fn open(&self) -> Result<Store> {
        Store::open_with(self.data_dir.path(), 1 << 20, self.compute.clone(), self.limits)
    }

    /// With `MODEL_MONGO_URI` set, a database of its own there.
    fn open_either(&self) -> Store {
        let Ok(uri) = std::env::var("MODEL_MONGO_URI") else { return self.open().unwrap() };
        let (folder, backend) = (self.data_dir.path(), crate::runtime::Backend::start().unwrap().into());
        let uri = format!("{uri}/{}", folder.file_name().unwrap().to_string_lossy().replace('.', ""));
        let store = block_on(Store::connect(&uri, folder, 1 << 20, backend, self.compute.clone())).unwrap();
        block_on(store.mongo().unwrap().take_lease(std::time::Duration::from_secs(6), drop)).unwrap();
        store
    }

    fn path(&self, inside: &str) -> std::path::PathBuf {
        self.data_dir.path().join("store").join(inside)
    }
}

fn draft(sender_id: UserId, target: Party, text: &str) -> Draft {
    let body = MessageBody { text: Some(text.into()), ..MessageBody::default() };
    let kind = MessageKind::User;
    Draft { id: None, sender_id, target, delivery_date: None, kind, marks_read: true, is_numbered: false, body }
}

async fn send(store: &Store, draft: Draft) -> Committed {
    store.commit_all(vec![Batch::Message(draft)]).await.remove(0).unwrap()
}

fn everything(reader: UserId, scope: Scope) -> MessageQuery {
    let (ids, dates) = (Default::default(), Millis::MIN..Millis::MAX);
    MessageQuery {
        reader,
        scope,
        ids,
        is_system: None,
        with_recalled: false,
        dates,
        newest_first: false,
        limit: 100_000,
        limit_each: None,
    }
}
