//! Blocked clients: one list of addresses and one of users.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::net::Ipv4Addr;

use super::prelude::*;
use crate::admin::args::Args;

pub(super) fn endpoints() -> Vec<Endpoint> {
    let addresses = of_list("ips", Kind::List(&Kind::Address), Client::Address(Ipv4Addr::UNSPECIFIED.into()));
    addresses.into_iter().chain(of_list("users", IDS, Client::User(0))).collect()
}

/// `like` says only which of the two lists is meant.
fn of_list(name: &str, ids: Kind, like: Client) -> [Endpoint; 4] {
    let make = |method, suffix: &str, verb, summary: &str| {
        let (access, is_page) = (Access::Permission(format!("CLIENT_BLOCKLIST_{verb}")), !suffix.is_empty());
        endpoint(method, format!("/blocked-clients/{name}{suffix}"), access, summary, async move |call| {
            call.service.ensure_blocklist(like)?;
            let is_listed = |client: Client| discriminant(&client) == discriminant(&like);
            match method {
                "POST" => add(&call).await,
                "DELETE" => remove(&call, is_listed).await,
                _ if is_page => page(&call, is_listed),
                _ => Ok(Reply::list(
                    clients(&call.query).into_iter().filter_map(|it| call.service.block_of(it)).map(show).collect(),
                )),
            }
        })
    };
    [
        make("POST", "", "CREATE", "Blocks clients").body([param("ids", ids), param("blockDurationMillis", Long)]),
        make("GET", "", "QUERY", "Finds blocks").query([required("ids", ids)]),
        make("GET", "/page", "QUERY", "Lists blocks").paged(),
        make("DELETE", "", "DELETE", "Lifts blocks, and clears strikes")
            .query([param("ids", ids), param("deleteAll", Bool)]),
    ]
}

fn clients(args: &Args) -> BTreeSet<Client> {
    let users = args.take::<Vec<UserId>>("ids").into_iter().map(Client::User);
    users.chain(args.take::<Vec<_>>("ids").into_iter().map(Client::Address)).collect()
}

async fn add(call: &Call) -> Result<Reply> {
    if let duration @ 1.. = call.body.take::<Millis>("blockDurationMillis") {
        call.service.block(&Vec::from_iter(clients(&call.body)), now().saturating_add(duration)).await?;
    }
    Ok(Reply::NoContent)
}

fn page(call: &Call, is_listed: impl Fn(Client) -> bool) -> Result<Reply> {
    let (places, mut blocks) = (call.places()?, call.service.blocks());
    blocks.retain(|block| is_listed(block.client));
    Ok(Reply::page(blocks.len(), blocks.into_iter().take(places.end).skip(places.start).map(show).collect()))
}

async fn remove(call: &Call, is_listed: impl Fn(Client) -> bool) -> Result<Reply> {
    let (clients, is_all) = (clients(&call.query), call.query.take::<bool>("deleteAll"));
    call.service.unblock(|client| clients.contains(&client) || is_all && is_listed(client)).await?;
    Ok(Reply::NoContent)
}

fn show(ClientBlock { client, end }: ClientBlock) -> Value {
    let id = match client {
        Client::Address(address) => json!(address),
        Client::User(user) => json!(user),
    };
    json!({"id": id, "blockEndTime": date(end)})
}
