//! The cluster's members and settings.

use std::collections::BTreeSet;

use super::prelude::*;
use crate::admin::args::WHOLE_BODY;
use crate::admin::field;
use crate::config::Leaves;
use crate::store::Record;

const MEMBERS: &str = "/cluster/members";
const SETTINGS: &str = "/cluster/settings";
/// Of each of a member's texts. Its id is a key in the store, and all of it goes to the other nodes.
const MAX_TEXT: usize = 255;

pub(super) fn endpoints() -> Vec<Endpoint> {
    let (fields, leader) = (Node::fields(), format!("{MEMBERS}/leader"));
    let changes = fields.iter().filter(|it| it.in_put).map(|it| it.param.clone());
    let flags = |names: &[&'static str]| Vec::from_iter(names.iter().map(|name| param(*name, Bool)));
    let find_leader =
        async |call: Call| Ok(call.service.leader().map_or(Reply::NoContent, |it| Reply::Data(show(&call, &it))));
    let elect = async |call: Call| Ok(Reply::Data(show(&call, &call.service.elect(call.query.get("id")).await?)));
    let describe = async |call: Call| {
        Ok(settings(&call, if call.query.take("withValue") { Leaves::MetadataWithValues } else { Leaves::Metadata }))
    };
    vec![
        endpoint("GET", MEMBERS, "CLUSTER_MEMBER_QUERY", "Lists the members", list),
        endpoint("POST", MEMBERS, "CLUSTER_MEMBER_CREATE", "Registers a member", add)
            .body(fields.iter().map(|it| it.param.clone())),
        endpoint("PUT", MEMBERS, "CLUSTER_MEMBER_UPDATE", "Changes a member", update)
            .query([required("id", Text)])
            .body(changes),
        endpoint("DELETE", MEMBERS, "CLUSTER_MEMBER_DELETE", "Removes members", remove).query([required("ids", TEXTS)]),
        endpoint("GET", &leader, "CLUSTER_LEADER_QUERY", "Shows the leader", find_leader),
        endpoint("POST", &leader, "CLUSTER_LEADER_UPDATE", "Picks the leader", elect).query([param("id", Text)]),
        endpoint("GET", SETTINGS, "CLUSTER_SETTING_QUERY", "Shows the settings", async |call| {
            Ok(settings(&call, Leaves::Values))
        })
        .query(flags(&["onlyMutable"])),
        endpoint("GET", format!("{SETTINGS}/metadata"), "CLUSTER_SETTING_QUERY", "Describes the settings", describe)
            .query(flags(&["onlyMutable", "withValue"])),
        endpoint("PUT", SETTINGS, "CLUSTER_SETTING_UPDATE", "Changes settings", change_settings)
            .query(flags(&["reset", "updateLocalSettings"]))
            .body([param(WHOLE_BODY, Kind::Free)]),
    ]
}

impl Node {
    fn fields() -> Vec<Field<Self>> {
        vec![
            field!("nodeId", Text, id).required().key("nodeId"),
            field!("zone", Text, zone),
            field!("name", Text, name),
            field!("nodeType", Choice(NodeKind::NAMES), kind).required().fixed(),
            field!("version", Text, version).required().fixed().hidden(),
            field!("isSeed", Bool, is_seed),
            field!("isLeaderEligible", Bool, is_leader_eligible),
            field!("registrationDate", Date, registration_date).required().fixed(),
            field!("priority", Int, priority),
            field!("memberHost", Text, host).required().fixed(),
            field!("memberPort", Int, port).fixed(),
            field!("adminApiAddress", Text, admin_address).required().fixed(),
            field!("wsAddress", Text, websocket_address).fixed(),
            field!("tcpAddress", Text, tcp_address).fixed(),
            field!("udpAddress", Text, udp_address).fixed(),
            field!("isActive", Bool, is_active).hidden(),
            field!("isHealthy", Bool, is_healthy).fixed().hidden(),
        ]
    }
}

fn version(text: &str) -> Option<Value> {
    let (numbers, is_snapshot) = text.strip_suffix("-SNAPSHOT").map_or((text, false), |numbers| (numbers, true));
    let [major, minor, patch] =
        numbers.split('.').map(|it| it.parse().ok()).collect::<Option<Vec<u8>>>()?.try_into().ok()?;
    Some(json!({"major": major, "minor": minor, "patch": patch, "qualifier": u8::from(!is_snapshot), "version": text}))
}

fn show(call: &Call, node: &Node) -> Value {
    let (mut shown, is_here) = (field::show(&Node::fields(), node, call), node.id == call.service.this_node().id);
    let heartbeat = call.service.running_nodes().iter().find(|(_, it, _)| it.id == node.id).map(|(.., date)| *date);
    if let Some(address) = own_address(call, node).filter(|_| is_here) {
        shown["adminApiAddress"] = address.into();
    }
    shown["key"]["clusterId"] = json!(call.settings.cluster.id);
    shown["nodeVersion"] = json!(version(&node.version));
    (shown["seed"], shown["leaderEligible"]) = (node.is_seed.into(), node.is_leader_eligible.into());
    shown["status"] = json!({
        "hasJoinedCluster": heartbeat.is_some(),
        "isHealthy": node.is_healthy,
        "healthy": node.is_healthy,
        "isActive": node.is_active,
        "active": node.is_active,
        "lastHeartbeatDate": date(heartbeat.unwrap_or(node.registration_date)),
    });
    shown
}

/// Consoles send their credentials there, and the address that is bound may be no way to reach it.
fn own_address(call: &Call, node: &Node) -> Option<String> {
    let api = &call.settings.admin_api;
    let host = match &*api.advertise_host {
        "" => call.host.clone()?,
        host if api.attach_port_to_host => format!("{host}:{}", node.port),
        host => host.into(),
    };
    Some(if host.contains("://") { host } else { format!("http{}://{host}", if api.ssl.enabled { "s" } else { "" }) })
}

async fn list(call: Call) -> Result<Reply> {
    Ok(Reply::list(call.service.nodes().await?.iter().map(|node| show(&call, node)).collect()))
}

fn write_body(call: &Call, node: &mut Node) -> Result {
    let fits = call.body.0.values().filter_map(Value::as_str).all(|text| text.encode_utf16().count() <= MAX_TEXT);
    legal(fits, "a member's texts have at most 255 characters")?;
    field::write_all(&Node::fields(), node, &call.body)
}

async fn add(call: Call) -> Result<Reply> {
    let mut node = Node::default();
    write_body(&call, &mut node)?;
    legal(version(&node.version).is_some(), "version must be like 1.2.3 or 1.2.3-SNAPSHOT")?;
    legal(node.kind == NodeKind::Service || !node.is_leader_eligible, "only a SERVICE can be the leader")?;
    let add = async |tx: &mut Tx<'_>| {
        if is_running(&call, &node.id) || tx.has::<Node>(node.id()).await? {
            return Err(Code::RECORD_CONTAINS_DUPLICATE_KEY.into());
        }
        tx.save(&node).await.map(|_| Reply::OK)
    };
    call.service.transact(add).await
}

async fn update(call: Call) -> Result<Reply> {
    let (id, change) = (call.query.take::<String>("id"), |node: &mut Node| write_body(&call, node));
    if call.service.update_running_node(&id, change).await?.is_some() {
        return Ok(Reply::OK);
    }
    let update = async |tx: &mut Tx<'_>| {
        let Some(mut node) = tx.get::<Node>((0, id.clone())).await? else { return Ok(Reply::NoContent) };
        change(&mut node)?;
        tx.save(&node).await.map(|_| Reply::OK)
    };
    call.service.transact(update).await
}

fn is_running(call: &Call, id: &str) -> bool {
    call.service.running_nodes().iter().any(|(_, node, _)| node.id == id)
}

/// A running node counts as removed, and is back at once.
async fn remove(call: Call) -> Result<Reply> {
    let ids = BTreeSet::<String>::from_iter(call.query.targets("ids")?);
    let remove =
        async |tx: &mut Tx<'_>, id: &String| Ok(tx.remove::<Node>((0, id.clone())).await? || is_running(&call, id));
    let removed = call.service.in_steps(&Vec::from_iter(ids), remove).await?;
    Ok(Reply::deleted(removed.into_iter().filter(|it| *it).count()))
}

fn settings(call: &Call, leaves: Leaves) -> Reply {
    Reply::Data(json!({"schemaVersion": 1, "settings": call.settings.tree(leaves, call.query.take("onlyMutable"))}))
}

async fn change_settings(call: Call) -> Result<Reply> {
    let values = (!call.query.take::<bool>("reset")).then(|| Settings::changes_in(&call.body.0));
    call.service
        .change_settings(values.transpose().map_err(Refusal::illegal)?, call.query.take("updateLocalSettings"))
        .await?;
    Ok(Reply::OK)
}
