//! Health, the build, logs, shutdown and the API's own description.

use std::fs::{self, File};
use std::path::PathBuf;

use hyper::StatusCode;

use super::prelude::*;
use crate::admin::openapi;

pub(super) fn endpoints() -> Vec<Endpoint> {
    let document = async |_| Ok(Reply::Json(openapi::document(&super::endpoints())));
    let names = async |call: Call| Ok(Reply::Data(log_files(&call).into_iter().map(|(name, _)| name).collect()));
    let nothing = async |_| Ok(Reply::NoContent);
    vec![
        endpoint("GET", "/health", Access::Probe, "Tells whether clients are served", health),
        endpoint("GET", "/ready", Access::Probe, "The same, as plain text", ready),
        endpoint("GET", "/infos", Access::Open, "Shows the version, without an envelope", build),
        endpoint("GET", "/openapi/docs", Access::Open, "This document, without an envelope", document),
        endpoint("GET", "/logs/paths", "LOG_QUERY", "Lists the log files", names),
        endpoint("GET", "/logs", "LOG_QUERY", "Downloads a log file", download).query([required("path", Text)]),
        endpoint("GET", "/plugins", "PLUGIN_QUERY", "Lists the plugins, of which there are none", nothing),
        endpoint("GET", "/flight-recordings", "FLIGHT_RECORDING_QUERY", "The same for a JVM's recordings", nothing),
        endpoint("PUT", "/shutdown", "SHUTDOWN", "Stops the server, as SIGTERM does", shut_down),
    ]
}

async fn health(call: Call) -> Result<Reply> {
    match call.service.health.fault() {
        Some(fault) => Err(Refusal::new(Code::SERVER_UNAVAILABLE, fault.reason())),
        None => Ok(Reply::Data(json!({"status": "UP"}))),
    }
}

async fn ready(call: Call) -> Result<Reply> {
    Ok(match call.service.health.fault() {
        Some(fault) => Reply::Text(StatusCode::SERVICE_UNAVAILABLE, format!("{}\n", fault.reason())),
        None => Reply::Text(StatusCode::OK, "ready\n".into()),
    })
}

async fn build(_: Call) -> Result<Reply> {
    let [commit, time] = [option_env!("BUILD_COMMIT_ID"), option_env!("BUILD_TIME")].map(|it| it.unwrap_or("unknown"));
    Ok(Reply::Json(json!({"build": {"version": env!("CARGO_PKG_VERSION"), "commitId": commit, "buildTime": time}})))
}

/// The log and its rotated copies, whatever else their folder holds.
fn log_files(call: &Call) -> Vec<(String, PathBuf)> {
    let log = call.settings.log_file();
    let (Some(folder), Some(stem)) = (log.parent(), log.file_name().and_then(|name| name.to_str())) else {
        return Vec::new();
    };
    let files = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let named = files.filter_map(|file| Some((file.file_name().into_string().ok()?, file.path())));
    let is_copy =
        |rest: &str| rest.trim_end_matches(".gz").strip_prefix('.').is_some_and(|it| it.parse::<u32>().is_ok());
    let mut logs = Vec::from_iter(
        named.filter(|(name, _)| name.strip_prefix(stem).is_some_and(|it| it.is_empty() || is_copy(it))),
    );
    logs.sort_unstable();
    logs
}

async fn download(call: Call) -> Result<Reply> {
    let wanted = call.query.take::<String>("path");
    let file =
        log_files(&call).into_iter().find(|(name, _)| *name == wanted).and_then(|(_, path)| File::open(path).ok());
    Ok(Reply::Attachment(wanted, Box::new(file.ok_or(Code::RESOURCE_NOT_FOUND)?)))
}

async fn shut_down(call: Call) -> Result<Reply> {
    call.service.shutdown.0.close();
    Ok(Reply::Json(Value::Null))
}
