//! From an HTTP request to its endpoint: rate limit, credentials, permission, query and body.

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::{ACCESS_CONTROL_REQUEST_METHOD, AUTHORIZATION, CONTENT_TYPE, HOST, HeaderName, ORIGIN};
use hyper::{Method, Request, StatusCode};
use smol::LocalExecutor;
use smol::future::FutureExt;
use turms_proto::Code;

use super::args::Args;
use super::endpoint::{Access, Call, Endpoint};
use super::envelope::{self, Failure, Reply, Response};
use super::{api, page};
use crate::service::{Operator, Refusal, Result, Service, legal, network};

pub(super) struct Router {
    pub service: Arc<Service>,
    endpoints: Vec<Endpoint>,
    /// A write runs to its end here even if its caller leaves, so that what must follow from it does.
    writes: Rc<LocalExecutor<'static>>,
}

struct Exchange {
    request: Request<Incoming>,
    /// For the whole body to have come.
    deadline: Instant,
}

impl Router {
    pub(super) fn new(service: Arc<Service>, writes: Rc<LocalExecutor<'static>>) -> Self {
        Self { service, endpoints: api::endpoints(), writes }
    }

    pub(super) async fn respond(&self, peer: IpAddr, request: Request<Incoming>) -> Response {
        let has = |name| request.headers().contains_key(name);
        if request.method() == Method::OPTIONS && has(ORIGIN) && has(ACCESS_CONTROL_REQUEST_METHOD) {
            return envelope::preflight();
        }
        if let Some(file) = page::file(&request) {
            return file;
        }
        let patience = Duration::from_millis(self.service.settings().admin_api.request_read_timeout_millis.0 as u64);
        let mut exchange = Exchange { request, deadline: Instant::now() + patience };
        let result = self.route(peer, &mut exchange).await;
        // Many clients read no answer until they have sent everything.
        while let Ok(Some(_)) = exchange.next_piece().await {}
        envelope::wrap(result)
    }

    async fn route(&self, peer: IpAddr, exchange: &mut Exchange) -> std::result::Result<Reply, Failure> {
        let (service, settings, credentials) = (&self.service, self.service.settings().clone(), exchange.credentials());
        let (method, path) = (exchange.request.method(), exchange.request.uri().path());
        let endpoint = self.endpoints.iter().find(|it| it.method == method && it.path == path);
        // A probe that is turned away would take a healthy node out of service.
        let is_probe = endpoint.is_some_and(|it| it.access == Access::Probe) && credentials.is_none();
        if !is_probe && !service.guard.admins.take(&settings.admin_api.rate_limiting, network(peer)) {
            return Err(Refusal::from(Code::CLIENT_REQUESTS_TOO_FREQUENT).into());
        }
        let endpoint = endpoint.ok_or(Refusal::illegal("no endpoint has that method and path"))?;
        let operator = match credentials {
            _ if !settings.admin_api.use_authentication => Operator::ROOT,
            Some((name, password)) => {
                legal(!(name.clone() + &password).contains(char::is_whitespace), "credentials cannot hold whitespace")?;
                service.authenticate_admin(&name, &password).await?
            }
            None if matches!(endpoint.access, Access::Probe | Access::Open) => Operator::NOBODY,
            None => return Err(Refusal::new(Code::UNAUTHORIZED, "the request needs HTTP Basic credentials").into()),
        };
        let query = Args::from_query(exchange.request.uri().query().unwrap_or_default(), &endpoint.query);
        endpoint.authorize(&operator, query.as_ref().ok())?;
        // Only now, so that no stranger's body is kept in memory.
        let limit = settings.admin_api.max_request_body_size_bytes.0;
        let (body, files) = match &endpoint.body {
            Some(params) => (Args::from_body(&exchange.body(limit).await?, params)?, Vec::new()),
            None if endpoint.takes_files => (Args::default(), exchange.files(limit).await?),
            None => Default::default(),
        };
        let (service, method, host) = (service.clone(), endpoint.method, exchange.header(HOST).map(Into::into));
        let call = Call { service, settings, operator, method, query: query?, body, files, host };
        let panicked = || Refusal::new(Code::SERVER_INTERNAL_ERROR, "the call has failed");
        let work = AssertUnwindSafe((endpoint.handler)(call)).catch_unwind();
        if endpoint.method == "GET" {
            return Ok(work.await.map_err(|_| panicked())??);
        }
        let (reply, result) = smol::channel::bounded(1);
        self.writes.spawn(async move { reply.try_send(work.await.ok()) }).detach();
        Ok(result.recv().await.ok().flatten().ok_or_else(panicked)??)
    }
}

impl Exchange {
    fn header(&self, name: HeaderName) -> Option<&str> {
        self.request.headers().get(name)?.to_str().ok()
    }

    async fn files(&mut self, limit: usize) -> std::result::Result<Vec<Bytes>, Failure> {
        let body = Bytes::from(self.body(limit).await?);
        let Ok(boundary) = multer::parse_boundary(self.header(CONTENT_TYPE).unwrap_or_default()) else {
            return Ok(Vec::from_iter(Some(body).filter(|body| !body.is_empty())));
        };
        let malformed = |error: multer::Error| Refusal::illegal(format!("the form is malformed: {error}"));
        let mut form = multer::Multipart::new(smol::stream::once(Ok::<_, multer::Error>(body)), boundary);
        let mut files = Vec::new();
        while let Some(field) = form.next_field().await.map_err(malformed)? {
            files.push(field.bytes().await.map_err(malformed)?);
        }
        Ok(files)
    }

    /// A header that cannot be read counts as none.
    fn credentials(&self) -> Option<(String, String)> {
        let encoded = self.request.headers().get(AUTHORIZATION)?.as_bytes().strip_prefix(b"Basic ")?;
        let latin_1: String = BASE64_STANDARD.decode(encoded).ok()?.into_iter().map(char::from).collect();
        latin_1.split_once(':').map(|(name, password)| (name.to_owned(), password.to_owned()))
    }

    async fn body(&mut self, limit: usize) -> std::result::Result<Vec<u8>, Failure> {
        let mut body = Vec::new();
        while let Some(piece) = self.next_piece().await? {
            if body.len() + piece.len() > limit {
                let refusal = Refusal::illegal(format!("the body is larger than {limit} bytes"));
                return Err(Failure { refusal, status: StatusCode::PAYLOAD_TOO_LARGE });
            }
            body.extend_from_slice(&piece);
        }
        Ok(body)
    }

    async fn next_piece(&mut self) -> Result<Option<Bytes>> {
        let late = async {
            smol::Timer::at(self.deadline).await;
            Err(Refusal::illegal("the body did not arrive in time"))
        };
        let body = self.request.body_mut();
        let piece = async {
            let frame = body.frame().await.transpose().map_err(|_| Refusal::illegal("the body is cut short"))?;
            Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
        };
        // The deadline first, or a body that never pauses would never be late.
        late.or(piece).await
    }
}
