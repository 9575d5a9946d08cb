//! Users who are online: their sessions, statuses and locations.

use std::collections::BTreeSet;
use std::net::IpAddr;

use turms_proto::{CloseStatus, DeviceType, UserStatus};

use super::prelude::*;
use crate::admin::field;
use crate::cluster::{Neighbour, PeerId, SessionInfo};

pub(super) const DEVICE: Kind = Choice(DeviceType::NAMES);

pub(super) fn device(name: &Value) -> DeviceType {
    name.as_str().and_then(DeviceType::from_name).unwrap_or(DeviceType::UNKNOWN)
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let path = |name| format!("/users/online-infos/{name}");
    let users = || [required("ids", IDS), param("returnNonExistingUsers", Bool)];
    let permission = "USER_ONLINE_INFO_QUERY";
    vec![
        endpoint("GET", path("count"), "STATISTICS_USER_QUERY", "Counts the users online", count)
            .query([param("countByNodes", Bool)]),
        endpoint("GET", path("sessions"), permission, "Shows users' sessions", sessions).query(users()),
        endpoint("GET", path("statuses"), permission, "Shows users' statuses", statuses).query(users()),
        endpoint("GET", path("locations"), permission, "Shows where users are", locations)
            .query([required("ids", IDS), required("deviceType", DEVICE)]),
        endpoint("GET", path("nearby-users"), permission, "Finds who is near a user", nearby)
            .query([
                required("userId", Long),
                required("deviceType", DEVICE),
                param("maxCount", Int),
                param("maxDistance", Int),
            ])
            .query(["withCoordinates", "withDistance", "withUserInfo"].map(|name| param(name, Bool))),
        endpoint("PUT", path("statuses"), "USER_ONLINE_INFO_UPDATE", "Sets users' statuses", set_statuses)
            .query([required("ids", IDS), param("deviceTypes", Kind::List(&DEVICE))])
            .body([required("onlineStatus", Choice(UserStatus::NAMES))]),
        endpoint("DELETE", "/sessions", "SESSION_DELETE", "Closes sessions", close)
            .query([param("ids", IDS), param("ips", Kind::List(&Kind::Address))]),
    ]
}

async fn count(call: Call) -> Result<Reply> {
    let total = call.service.presence.crowd().len();
    let by_node = call.query.take::<bool>("countByNodes").then(|| {
        let counts = call.service.presence.crowd().len_by_node();
        let nodes = call.service.running_nodes().into_iter();
        Value::from_iter(nodes.map(|(peer, node, _)| (node.id, counts.get(&peer).copied().unwrap_or(0))))
    });
    Ok(Reply::Data(json!({"total": total, "nodeIdToUserCount": by_node})))
}

async fn describe(
    call: &Call,
    show: impl Fn(UserId, UserStatus, Vec<(PeerId, SessionInfo)>) -> Value,
) -> Result<Vec<Value>> {
    let (service, mut users) = (&call.service, Vec::new());
    for user in call.query.take::<BTreeSet<UserId>>("ids") {
        let mut sessions = Vec::new();
        for seat in service.presence.seats(user) {
            sessions.extend(service.workers.describe(seat).await?.map(|info| (seat.node, info)));
        }
        if call.query.take("returnNonExistingUsers")
            || !sessions.is_empty()
            || service.store.get::<User>(user).await?.is_some_and(|user| user.deletion_date.is_none())
        {
            users.push(show(user, service.presence.crowd().status(user), sessions));
        }
    }
    Ok(users)
}

async fn sessions(call: Call) -> Result<Reply> {
    let session = |(_, it): (_, SessionInfo)| {
        let location = it.details.location.map(|(point, timestamp, details)| {
            let (timestamp, details) = (timestamp.map(date), Value::from_iter(details));
            json!({"longitude": point.longitude, "latitude": point.latitude, "timestamp": timestamp, "details": details})
        });
        json!({
            "id": it.id,
            "version": 1,
            "deviceType": it.device.name(),
            "deviceDetails": Value::from_iter(it.details.device),
            "loginDate": date(it.login_date),
            "loginLocation": location,
            "lastHeartbeatRequestDate": date(it.last_heartbeat_date),
            "lastRequestDate": date(it.last_request_date),
            "isSessionOpen": true,
            "ip": it.address,
        })
    };
    let show = |user, status: UserStatus, sessions: Vec<_>| json!({"userId": user, "status": status.name(), "sessions": Value::from_iter(sessions.into_iter().map(session))});
    Ok(Reply::Data(describe(&call, show).await?.into()))
}

async fn statuses(call: Call) -> Result<Reply> {
    let nodes = call.service.running_nodes();
    let device = |(peer, it): (_, SessionInfo)| {
        let node = nodes.iter().find(|(id, ..)| *id == peer).map(|(_, node, _)| &node.id);
        let seconds = it.last_heartbeat_date.max(it.last_request_date) / 1000;
        (
            it.device.name().unwrap_or_default(),
            json!({"nodeId": node, "heartbeatTimestampSeconds": seconds, "active": true}),
        )
    };
    let show = |user, status: UserStatus, sessions: Vec<_>| {
        let (is_offline, devices) = (status == UserStatus::OFFLINE, Value::from_iter(sessions.into_iter().map(device)));
        json!({"userId": user, "userStatus": status.name(), "offline": is_offline, "deviceTypeToSessionInfo": devices})
    };
    describe(&call, show).await.map(Reply::list)
}

async fn locations(call: Call) -> Result<Reply> {
    let (service, device) = (&call.service, device(&call.query.take("deviceType")));
    service.ensure_locations()?;
    let found = call.query.take::<BTreeSet<UserId>>("ids").into_iter().filter_map(|user| {
        let point = service.locations.get(service.spot(user, device))?;
        Some(json!({"userId": user, "deviceType": device.name(), "longitude": point.longitude, "latitude": point.latitude}))
    });
    Ok(Reply::list(found.collect()))
}

async fn nearby(call: Call) -> Result<Reply> {
    let (service, query, user) = (&call.service, &call.query, call.query.take("userId"));
    let (radius, fields) = (service.radius(query.get("maxCount"), query.get("maxDistance"))?, User::fields());
    service.ensure_locations()?;
    let Some(center) = service.locations.get(service.spot(user, device(&query.take("deviceType")))) else {
        return Ok(Reply::Data(json!([])));
    };
    let mut found = Vec::new();
    for Neighbour { spot: (id, device), point, meters } in service.neighbours(user, center, &radius, true).await? {
        let mut entry = json!({"userId": id, "deviceType": device.and_then(DeviceType::name)});
        if query.take("withCoordinates") {
            (entry["longitude"], entry["latitude"]) = (point.longitude.into(), point.latitude.into());
        }
        entry["distance"] = query.take::<bool>("withDistance").then_some(meters as i32).into();
        if query.take("withUserInfo") {
            let Some(user) = service.store.get::<User>(id).await?.filter(|it| it.deletion_date.is_none()) else {
                continue;
            };
            entry["info"] = field::show(&fields, &user, &call);
        }
        found.push(entry);
    }
    Ok(Reply::Data(found.into()))
}

async fn set_statuses(call: Call) -> Result<Reply> {
    let status = UserStatus::from_name(&call.body.take::<String>("onlineStatus")).unwrap_or_default();
    let devices = Vec::from_iter(call.query.take::<Vec<Value>>("deviceTypes").iter().map(device));
    let set = async |tx: &mut Tx<'_>, user: &UserId| {
        tx.set_status(*user, status, &devices, CloseStatus::DISCONNECTED_BY_ADMIN).await
    };
    call.service.in_steps(&call.query.targets("ids")?, set).await.map(|_| Reply::OK)
}

async fn close(call: Call) -> Result<Reply> {
    call.guard_deletion(&["ids", "ips"], false)?;
    let (service, users) = (&call.service, call.query.take::<BTreeSet<UserId>>("ids"));
    let mut by_address = service.workers.sessions_at(call.query.take::<BTreeSet<IpAddr>>("ips")).await?;
    by_address.retain(|(user, _)| !users.contains(user));
    let count = by_address.len() + users.iter().map(|user| service.presence.seats(*user).len()).sum::<usize>();
    let by_address = by_address.into_iter().map(|(user, device)| (user, Some(device)));
    let doomed = Vec::from_iter(users.iter().map(|user| (*user, None)).chain(by_address));
    let end = async |tx: &mut Tx<'_>, (user, device): &(UserId, Option<DeviceType>)| {
        tx.end_sessions(*user, device.as_slice(), CloseStatus::DISCONNECTED_BY_ADMIN).await
    };
    service.in_steps(&doomed, end).await.map(|_| Reply::deleted(count))
}
