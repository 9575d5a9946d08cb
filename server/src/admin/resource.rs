//! The five endpoints of a kind of record, from the declaration of its fields.

use std::rc::Rc;

use serde::de::DeserializeOwned;
use turms_proto::Code;

use super::args::{Param, param};
use super::endpoint::{Access, Call, Endpoint, endpoint};
use super::envelope::Reply;
use super::field::{self, Criteria, Field};
use super::kind::IDS;
use crate::config::Settings;
use crate::service::{Entity, Result, Tx};
use crate::store::Source;

/// The rules of a change are in [`Entity`]. The hooks here are for what is peculiar to the admin API.
pub(super) trait Resource: Entity<Id: DeserializeOwned> {
    const PATH: &str;
    /// Without its last word.
    const PERMISSION: &str;
    const PLURAL: &str;
    /// Whether the settings can allow a DELETE of all.
    const MAY_DELETE_ALL: bool = false;
    const TAKEN: Code = Code::RECORD_CONTAINS_DUPLICATE_KEY;

    fn fields() -> Vec<Field<Self>>;

    /// With the defaults of a POST. It must pass [`Entity::check`].
    fn blank(settings: &Settings) -> Result<Self>;

    /// Adds the parameters that are no fields, and the like.
    fn amend(endpoint: Endpoint) -> Endpoint {
        endpoint
    }

    /// A record that exists without being stored.
    fn built_in() -> Option<Self> {
        None
    }

    /// Does slow work once, and puts its result in place of the argument.
    async fn prepare(_: &mut Call) -> Result {
        Ok(())
    }

    /// The records that a GET can match, where no field's filter finds them.
    async fn source(_: &Call) -> Result<Option<Source<Self>>> {
        Ok(None)
    }

    /// Stores a POST's record or a PUT's, and returns whether that changed anything.
    async fn store(tx: &mut Tx<'_>, _: &Call, _old: Option<&Self>, new: &mut Self) -> Result<bool> {
        tx.save(new).await
    }

    async fn delete(tx: &mut Tx<'_>, _: &Call, old: Self) -> Result {
        tx.remove::<Self>(old.id()).await.map(drop)
    }

    /// For the few whose answers differ from the rest.
    fn reply(_: &Call, reply: Reply, _is_page: bool) -> Reply {
        reply
    }
}

struct Declared<R> {
    fields: Vec<Field<R>>,
    /// `ids` or `keys`.
    address: Param,
}

pub(super) fn endpoints<R: Resource>() -> Vec<Endpoint> {
    let fields = R::fields();
    let address = field::key_kind(&fields).map_or(param("ids", IDS), |keys| param("keys", keys));
    let (declared, plural) = (Rc::new(Declared { fields, address }), R::PLURAL);
    let make = |method, suffix: &str, verb, summary| {
        let (declared, counts_all) = (declared.clone(), !suffix.is_empty());
        let access = Access::Permission(format!("{}_{verb}", R::PERMISSION));
        endpoint(method, format!("{}{suffix}", R::PATH), access, summary, async move |mut call| {
            R::prepare(&mut call).await?;
            let reply = match method {
                "GET" => declared.list(&call, counts_all).await,
                "POST" => declared.create(&call).await,
                "PUT" => declared.update(&call).await,
                _ => declared.delete(&call).await,
            };
            reply.map(|reply| R::reply(&call, reply, counts_all))
        })
    };
    let (fields, address) = (&declared.fields, &declared.address);
    let shown = |endpoint| Endpoint { records: field::shown_params(fields), ..endpoint };
    let list = |suffix, summary| {
        shown(make("GET", suffix, "QUERY", summary).query(fields.iter().flat_map(Field::filter_params)).paged())
    };
    let changes = fields.iter().filter(|it| it.in_put).map(|it| Param { is_required: false, ..it.param.clone() });
    let endpoints = [
        shown(make("POST", "", "CREATE", format!("Adds to the {plural}")))
            .body(fields.iter().filter(|it| it.in_post).map(|it| it.param.clone())),
        list("", format!("Finds {plural}")),
        list("/page", format!("Finds {plural}, and counts them")),
        make("PUT", "", "UPDATE", format!("Changes {plural}"))
            .query([Param { is_required: true, ..address.clone() }])
            .body(changes),
        make("DELETE", "", "DELETE", format!("Deletes {plural}"))
            .query([Param { is_required: !R::MAY_DELETE_ALL, ..address.clone() }]),
    ];
    endpoints.map(R::amend).into()
}

impl<R: Resource> Declared<R> {
    /// It holds one chunk and one page, however many records it passes.
    async fn list(&self, call: &Call, counts_all: bool) -> Result<Reply> {
        let (mut criteria, places) = (Criteria::new(&self.fields, &call.query)?, call.places()?);
        let mut scan =
            call.service.store.scan(criteria.source.take().or(R::source(call).await?).unwrap_or_else(Source::all));
        let (mut chunk, mut records, mut total) = (Some(Vec::from_iter(R::built_in())), Vec::new(), 0);
        while let Some(found) = chunk {
            for record in found.iter().filter(|record| criteria.admit(record, call)) {
                records.extend(places.contains(&total).then(|| field::show(&self.fields, record, call)));
                total += 1;
            }
            chunk = if counts_all || total < places.end { scan.next().await? } else { None };
        }
        Ok(if counts_all { Reply::page(total, records) } else { Reply::list(records) })
    }

    /// The body on a blank record, checked.
    fn given(&self, call: &Call) -> Result<R> {
        let mut record = R::blank(&call.settings)?;
        field::write_all(&self.fields, &mut record, &call.body)?;
        record.check(&call.settings).map(|()| record)
    }

    async fn create(&self, call: &Call) -> Result<Reply> {
        let given = self.given(call)?;
        let generated = self.fields.iter().find(|it| it.param.name == "id" && call.body.value("id").is_none());
        let create = async |tx: &mut Tx<'_>| {
            let mut record = given.clone();
            loop {
                generated.map_or(Ok(()), |id| id.write(&mut record, &tx.store.new_id().into()))?;
                match tx.has::<R>(record.id()).await? {
                    false => return R::store(tx, call, None, &mut record).await.map(|_| record),
                    true if generated.is_none() => return Err(R::TAKEN.into()),
                    true => {}
                }
            }
        };
        Ok(Reply::Data(field::show(&self.fields, &call.service.transact(create).await?, call)))
    }

    async fn update(&self, call: &Call) -> Result<Reply> {
        let ids = call.query.targets(&self.address.name)?;
        self.given(call)?;
        let update = async |tx: &mut Tx<'_>, old: R| {
            let mut new = old.clone();
            field::write_all(&self.fields, &mut new, &call.body)?;
            R::store(tx, call, Some(&old), &mut new).await
        };
        let (matched, modified) = for_each(call, if call.body.0.is_empty() { Vec::new() } else { ids }, update).await?;
        Ok(Reply::updated(matched, modified))
    }

    async fn delete(&self, call: &Call) -> Result<Reply> {
        let (name, delete) =
            (&*self.address.name, async |tx: &mut Tx<'_>, old| R::delete(tx, call, old).await.map(|()| true));
        if R::MAY_DELETE_ALL {
            call.guard_deletion(&[name], call.settings.admin_api.allow_delete_without_filter)?;
        }
        if call.query.value(name).is_some() {
            return Ok(Reply::deleted(for_each(call, call.query.targets(name)?, delete).await?.0));
        }
        let (mut scan, mut count) = (call.service.store.scan(Source::<R>::all()), 0);
        while let Some(chunk) = scan.next().await? {
            count += for_each(call, chunk.iter().map(R::id).collect(), &delete).await?.0;
        }
        Ok(Reply::deleted(count))
    }
}

/// Returns how many of the records exist, and how many changed.
async fn for_each<R: Resource>(
    call: &Call,
    mut ids: Vec<R::Id>,
    change: impl AsyncFn(&mut Tx<'_>, R) -> Result<bool>,
) -> Result<(usize, usize)> {
    ids.sort_unstable();
    ids.dedup();
    let step = async |tx: &mut Tx<'_>, id: &R::Id| {
        let Some(old) = tx.get(id.clone()).await?.or_else(|| R::built_in().filter(|it| it.id() == *id)) else {
            return Ok(None);
        };
        change(tx, old).await.map(Some)
    };
    let changes = call.service.in_steps(&ids, step).await?;
    Ok((changes.iter().flatten().count(), changes.iter().filter(|it| **it == Some(true)).count()))
}
