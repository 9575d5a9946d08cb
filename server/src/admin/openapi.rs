//! The OpenAPI document, from the endpoints' declarations.

use serde_json::{Value, json};

use super::args::{Param, WHOLE_BODY};
use super::endpoint::{Access, Endpoint};
use super::kind::Kind;
use crate::model::drop_nulls;

pub(super) fn document(endpoints: &[Endpoint]) -> Value {
    let mut document = json!({
        "openapi": "3.0.3",
        "info": {"title": "Turms admin API", "version": env!("CARGO_PKG_VERSION")},
        "components": {"securitySchemes": {"admin": {"type": "http", "scheme": "basic"}}},
        "security": [{"admin": []}],
    });
    for endpoint in endpoints {
        document["paths"][&endpoint.path][endpoint.method.to_lowercase()] = operation(endpoint);
    }
    drop_nulls(&mut document);
    document
}

fn operation(endpoint: &Endpoint) -> Value {
    let (permission, is_open) = match &endpoint.access {
        Access::Permission(name) | Access::PermissionOrOwn(name) => (Some(format!("Needs `{name}`.")), false),
        access => (None, *access != Access::AnyAdmin),
    };
    let body = endpoint.body.as_ref().map(|params| {
        let is_free = params.first().is_some_and(|param| param.name == WHOLE_BODY);
        json!({"required": !is_free, "content": as_json(object(if is_free { &[] } else { params }))})
    });
    let form = json!({"type": "object", "properties": {"files": {"type": "string", "format": "binary"}}});
    let body = body.or(endpoint.takes_files.then(|| json!({"content": {"multipart/form-data": {"schema": form}}})));
    let record = object(&endpoint.records);
    let list = json!({"type": "array", "items": record});
    let data = match (endpoint.method, endpoint.path.ends_with("/page")) {
        _ if endpoint.records.is_empty() => json!({}),
        ("GET", true) => json!({"type": "object", "properties": {"total": Kind::Long.schema(), "records": list}}),
        ("GET", false) => list,
        _ => record,
    };
    let envelope = |data: Value| {
        let (code, reason, timestamp) = (Kind::Int.schema(), Kind::Text.schema(), Kind::Date.schema());
        as_json(
            json!({"type": "object", "properties": {"code": code, "reason": reason, "timestamp": timestamp, "data": data}}),
        )
    };
    json!({
        "tags": [endpoint.path.split('/').nth(1)],
        "summary": endpoint.summary,
        "description": permission,
        "security": is_open.then_some([(); 0]),
        "parameters": Vec::from_iter(endpoint.query.iter().flat_map(parameters)),
        "requestBody": body,
        "responses": {
            "200": {"description": "Done.", "content": envelope(data)},
            "204": {"description": "There is nothing to return."},
            "default": {"description": "Refused, for the reason given.", "content": envelope(Value::Null)},
        },
    })
}

fn parameters(Param { name, kind, is_required, .. }: &Param) -> Vec<Value> {
    let one = |name: &str, kind: Kind, note: Option<&str>| json!({"name": name, "in": "query", "required": is_required, "description": note, "schema": kind.schema()});
    match kind {
        Kind::Keys(parts) => parts
            .map(|part| one(&format!("{name}[0].{part}"), Kind::Long, Some("Further keys count up from 0.")))
            .into(),
        kind => vec![one(name, *kind, None)],
    }
}

fn object(params: &[Param]) -> Value {
    let properties = Value::from_iter(params.iter().map(|param| (param.name.to_string(), param.kind.schema())));
    let required = Vec::from_iter(params.iter().filter(|param| param.is_required).map(|param| &param.name));
    json!({"type": "object", "properties": properties, "required": Some(required).filter(|it| !it.is_empty())})
}

fn as_json(schema: Value) -> Value {
    json!({"application/json": {"schema": schema}})
}
