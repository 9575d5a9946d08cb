//! The status page's files. They hold no data: the page logs in, and asks the API.

use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, StatusCode};

use super::envelope::{Response, respond, typed};

const POLICY: &str =
    "default-src 'self'; connect-src 'self' ws: wss:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'";

macro_rules! files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files!(
    "api.js" "chart.js" "chat.js" "dashboard.js" "dom.js" "icon.svg" "index.html"
    "main.js" "metrics.js" "page.css" "reference.js" "session.js" "wire.js"
);

pub(super) fn file<B>(request: &Request<B>) -> Option<Response> {
    let is_browser = request.headers().get(header::ACCEPT).is_some_and(|it| it.as_bytes().starts_with(b"text/html"));
    let name = match (request.method() == Method::GET).then(|| request.uri().path())? {
        "/" if is_browser => return Some(redirect()),
        "/status" => return Some(redirect()),
        "/status/" => "index.html",
        path => path.strip_prefix("/status/")?,
    };
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=UTF-8",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    let mut response = typed(respond(StatusCode::OK, FILES.iter().find(|file| file.0 == name)?.1.into()), media_type);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    Some(response)
}

fn redirect() -> Response {
    let mut response = respond(StatusCode::FOUND, String::new());
    response.headers_mut().insert(header::LOCATION, HeaderValue::from_static("status/"));
    response
}
