//! Reading a Turms database, one collection after another. Nothing is written to it.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use futures_util::TryStreamExt;
use mongodb::Database;
use mongodb::bson::{Bson, Document, doc};
use smol::channel::{Receiver, bounded};

use super::row::Row;
use super::steps::{Importer, Step};
use super::{Ticker, begin, finish, say};
use crate::model::{Importing, Map, Tally};
use crate::runtime::{Backend, Hosted};
use crate::service::{Service, Tx};
use crate::store::open_database;

const ROWS_PER_WRITE: usize = 256;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Turms' database, such as mongodb://host/turms. Repeat it if the domains have their own
    #[arg(long, value_name = "URI", required = true)]
    from: Vec<String>,
    /// How Turms was set to hash users' passwords, which its database does not say
    #[arg(long, value_name = "ALGORITHM", default_value = "SALTED_SHA256", ignore_case = true)]
    pub(super) user_passwords: Algorithm,
    /// The same for admins
    #[arg(long, value_name = "ALGORITHM", default_value = "BCRYPT", ignore_case = true)]
    pub(super) admin_passwords: Algorithm,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "SCREAMING_SNAKE_CASE")]
pub(super) enum Algorithm {
    Bcrypt,
    SaltedSha256,
    Noop,
}

struct Origin(Hosted<Vec<Database>>);

/// Where a step's rows are, and how many.
#[derive(Clone, Copy)]
struct Place {
    database: usize,
    collection: &'static str,
    count: u64,
}

pub async fn import(options: &Options, service: &Service, backend: Arc<Backend>) -> Result<()> {
    let origin = Origin::open(options.from.clone(), backend).await.context("cannot read the Turms database")?;
    let mut places = Map::default();
    for &step in Step::ALL {
        places.extend(origin.locate(step).await?.map(|place| (step, place)));
    }
    ensure!(places.contains_key(&Step::Admins), "that is no Turms database: it has no admin");
    let names = Vec::from_iter(origin.0.iter().map(Database::name));
    let mut progress = begin(service, format!("the Turms database {}", names.join(" and "))).await?;
    progress.counts.resize(Step::ALL.len(), Tally::default());

    while let Some(&step) = Step::ALL.get(progress.step) {
        if let Some(&place) = places.get(&step) {
            let copy = copy(&origin, (step, place), &places, options, service, &mut progress);
            copy.await.with_context(|| format!("collection {}", place.collection))?;
        }
        (progress.step, progress.after) = (progress.step + 1, Vec::new());
    }

    say(format_args!("{:<30}{:>12}{:>12}", "Collection", "Rows", "Left out"));
    for (&step, &Tally { read, left_out }) in Step::ALL.iter().zip(&progress.counts) {
        let Some(Place { collection, count, .. }) = origin.locate(step).await? else { continue };
        say(format_args!("{collection:<30}{read:>12}{left_out:>12}"));
        ensure!(read == count, "{collection} now has {count} rows; stop Turms, and import into a new store");
        let stored = step.count(&service.store).await?.unwrap_or(read);
        ensure!(stored >= read - left_out, "only {stored} rows of {collection} are in the store");
    }
    finish(service).await
}

async fn copy(
    origin: &Origin,
    (step, place): (Step, Place),
    places: &Map<Step, Place>,
    options: &Options,
    service: &Service,
    progress: &mut Importing,
) -> Result<()> {
    let (order, mut ticker) = (if step == Step::Messages { "dyd" } else { "_id" }, Ticker::new());
    let after = Document::from_reader(&progress.after[..]).ok().and_then(|mut it| it.remove(order));
    let bound = if step == Step::Messages { "$gte" } else { "$gt" };
    let chunks = origin.read(place, after.as_ref().map_or(doc! {}, |it| doc! {order: {bound: it}}), doc! {order: 1});
    while let Ok(rows) = chunks.recv().await {
        let (mut rows, mut importer) = (rows?, Importer { options, owners: Map::default() });
        let ids = || rows.iter().filter_map(|row| row.get::<i64>("_id").ok());
        if step == Step::Messages && after.as_ref() == rows[0].0.get(order) {
            // Messages of one millisecond come in any order.
            let stored = service.store.messages(ids().collect()).await?;
            rows.retain(|row| stored.iter().all(|it| row.get("_id").ok() != Some(it.head.id)));
        } else if let (Step::Groups, Some(&members)) = (step, places.get(&Step::Members)) {
            let owners = origin.read(members, doc! {"_id.gid": {"$in": Vec::from_iter(ids())}, "role": 0}, doc! {});
            while let Ok(some) = owners.recv().await {
                some?.iter().try_for_each(|row| {
                    anyhow::Ok(_ = importer.owners.insert(row.get("_id.gid")?, row.get("_id.uid")?))
                })?;
            }
        }
        let Some(last) = rows.last() else { continue };
        progress.after = doc! {order: last.0.get(order)}.to_vec()?;
        *progress = write(service, &importer, step, &rows, progress).await?;
        ticker.tick(format_args!("{}: {} of {}", place.collection, progress.counts[progress.step].read, place.count));
    }
    Ok(())
}

/// Returns the progress that it has stored.
async fn write(
    service: &Service,
    importer: &Importer<'_>,
    step: Step,
    rows: &[Row],
    before: &Importing,
) -> Result<Importing> {
    let (mut tx, mut progress) = (Tx::for_import(service), before.clone());
    step.prefetch(&mut tx, rows).await?;
    for row in rows {
        let is_taken = importer
            .take(&mut tx, step, row)
            .await
            .with_context(|| format!("row {}", row.0.get("_id").unwrap_or(&Bson::Null)))?;
        let tally = &mut progress.counts[progress.step];
        (tally.read, tally.left_out) = (tally.read + 1, tally.left_out + u64::from(!is_taken));
    }
    tx.records.put(&progress).await?;
    ensure!(tx.commit().await?, "another import is writing to the store");
    Ok(progress)
}

impl Origin {
    async fn open(uris: Vec<String>, backend: Arc<Backend>) -> Result<Self> {
        let open = async move { futures_util::future::try_join_all(uris.iter().map(|uri| open_database(uri))).await };
        let databases = backend.run(open).await.context("the driver has failed")??;
        Ok(Self(Hosted::new(backend, databases)))
    }

    /// `None` if it has no rows.
    async fn locate(&self, step: Step) -> Result<Option<Place>> {
        let mut found = None;
        for (database, &collection) in
            (0..self.0.len()).flat_map(|at| step.collections().iter().map(move |it| (at, it)))
        {
            let rows = self.0[database].collection::<Document>(collection);
            let count = self.0.backend.run(async move { rows.count_documents(doc! {}).await }).await;
            match (count.context("the driver has failed")?.map_err(crate::store::Error::from)?, found) {
                (0, _) => {}
                (count, None) => found = Some(Place { database, collection, count }),
                (_, Some(Place { database: other, .. })) if other != database => {
                    bail!("two of the databases have {collection}")
                }
                (_, Some(_)) => {}
            }
        }
        Ok(found)
    }

    /// No chunk is empty.
    fn read(&self, place: Place, filter: Document, order: Document) -> Receiver<Result<Vec<Row>>> {
        let (rows, (chunks, received)) = (self.0[place.database].collection::<Document>(place.collection), bounded(2));
        self.0.backend.spawn(async move {
            let read = async {
                let mut cursor = rows
                    .find(filter)
                    .sort(order)
                    .allow_disk_use(true)
                    .batch_size(16 * ROWS_PER_WRITE as u32)
                    .await?
                    .try_chunks(ROWS_PER_WRITE);
                while let Some(some) = cursor.try_next().await.map_err(|error| error.1)? {
                    chunks
                        .send(Ok(some.into_iter().map(Row).collect()))
                        .await
                        .map_err(|_| anyhow::anyhow!("stopped"))?;
                }
                anyhow::Ok(())
            };
            if let Err(error) = read.await {
                let _ = chunks.send(Err(error)).await;
            }
        });
        received
    }
}
