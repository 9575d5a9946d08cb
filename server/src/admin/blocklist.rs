//! `/blocked-clients`: one list of addresses and one of users.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::mem::discriminant;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;

use serde::Deserialize;
use serde_json::{Value, json};

use super::envelope::Reply;
use super::json::{Date, List, Loose};
use super::query::Query;
use crate::model::{Client, ClientBlock, UserId, now};
use crate::service::{Result, Service};

/// The ids of one list.
pub(super) trait Listed: FromStr<Err: Display> + Ord {
    const EXAMPLE: Client;

    fn client(self) -> Client;

    fn lists(client: Client) -> bool {
        discriminant(&client) == discriminant(&Self::EXAMPLE)
    }
}

impl Listed for IpAddr {
    const EXAMPLE: Client = Client::Address(Self::V4(Ipv4Addr::UNSPECIFIED));

    fn client(self) -> Client {
        Client::Address(self.to_canonical())
    }
}

impl Listed for UserId {
    const EXAMPLE: Client = Client::User(0);

    fn client(self) -> Client {
        Client::User(self)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, bound = "T: Listed")]
pub(super) struct BlockBody<T> {
    ids: Option<List<Loose<T>>>,
    block_duration_millis: Option<Loose<i64>>,
}

pub(super) async fn add<T: Listed>(service: &Service, body: BlockBody<T>) -> Result<Reply> {
    service.ensure_blocklist(T::EXAMPLE)?;
    if let (Some(List(ids)), Some(Loose(duration @ 1..))) = (body.ids, body.block_duration_millis) {
        let clients: Vec<_> = ids.into_iter().map(|id| id.0.client()).collect();
        service.block(&clients, now().saturating_add(duration)).await?;
    }
    Ok(Reply::NoContent)
}

pub(super) fn find<T: Listed>(service: &Service, query: &Query) -> Result<Reply> {
    service.ensure_blocklist(T::EXAMPLE)?;
    let ids = query.required_list::<T>("ids")?;
    Ok(Reply::list(ids.into_iter().filter_map(|id| service.block_of(id.client())).map(show).collect()))
}

pub(super) fn page<T: Listed>(service: &Service, query: &Query) -> Result<Reply> {
    service.ensure_blocklist(T::EXAMPLE)?;
    let (places, mut blocks) = (query.page(&service.settings.admin_api)?, service.blocks());
    blocks.retain(|block| T::lists(block.client));
    let records: Vec<_> = blocks.iter().copied().take(places.end).skip(places.start).map(show).collect();
    Ok(if blocks.is_empty() {
        Reply::NoContent
    } else {
        Reply::Data(json!({"total": blocks.len(), "records": records}))
    })
}

pub(super) async fn remove<T: Listed>(service: &Service, query: &Query) -> Result<Reply> {
    service.ensure_blocklist(T::EXAMPLE)?;
    let clients: BTreeSet<_> = query.list::<T>("ids")?.into_iter().flatten().map(T::client).collect();
    let is_all = query.one("deleteAll")?.unwrap_or(false);
    service.unblock(|client| clients.contains(&client) || is_all && T::lists(client)).await?;
    Ok(Reply::NoContent)
}

fn show(ClientBlock { client, end }: ClientBlock) -> Value {
    let id = match client {
        Client::Address(address) => json!(address),
        Client::User(user) => json!(user),
    };
    json!({"id": id, "blockEndTime": Date(end)})
}
