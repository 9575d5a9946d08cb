//! An HTTP/1.1 client of one service. Its connections are kept, and run only inside the call that uses them.

use std::pin::Pin;
use std::time::Duration;

use anyhow::{Context, Result};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{HOST, HeaderName, HeaderValue};
use hyper::{HeaderMap, Request, Response, Uri};
use parking_lot::Mutex;
use smol::future::{FutureExt, poll_once};
use smol::lock::Semaphore;
use smol_hyper::rt::FuturesIo;

use super::{Destination, Outbound};
use crate::config::Fields;
use crate::runtime::within;

/// Further calls wait, within their timeout.
const MAX_CONNECTIONS: usize = 128;
const MAX_ANSWER_BYTES: usize = 1 << 20;

pub struct HttpClient {
    destination: Destination,
    host: HeaderValue,
    timeout: Duration,
    places: Semaphore,
    idle: Mutex<Vec<Connection>>,
}

struct Connection {
    sender: SendRequest<Full<Bytes>>,
    /// `None` once it has ended.
    driver: Option<Pin<Box<dyn Future<Output = ()> + Send>>>,
}

pub fn header_map(fields: &Fields) -> Result<HeaderMap> {
    let header = |(name, value): (&String, &serde_json::Value)| {
        let value = value.as_str().map_or_else(|| value.to_string().try_into(), HeaderValue::from_str);
        HeaderName::try_from(name).ok().zip(value.ok()).with_context(|| format!("{name:?} is not a valid header"))
    };
    fields.iter().map(header).collect()
}

impl HttpClient {
    /// Only the URL's origin counts.
    pub fn new(outbound: &Outbound, url: &Uri, timeout: Duration) -> Result<Self> {
        let (destination, host) = (outbound.destination(url)?, url.authority().map_or("", |it| it.as_str()).parse()?);
        Ok(Self { destination, host, timeout, places: Semaphore::new(MAX_CONNECTIONS), idle: Mutex::default() })
    }

    /// The service may get the request twice, if a kept connection breaks. Redirects are not followed.
    pub async fn call(&self, mut request: Request<Bytes>) -> Result<Response<Bytes>> {
        request.headers_mut().entry(HOST).or_insert_with(|| self.host.clone());
        *request.uri_mut() = request.uri().path_and_query().cloned().map(Into::into).unwrap_or_default();
        let answer = async {
            let _place = self.places.acquire().await;
            if let Some(kept) = self.take_idle().await
                && let Ok(response) = self.exchange(kept, request.clone()).await
            {
                return Ok(response);
            }
            let (sender, driver) =
                http1::handshake(FuturesIo::new(self.destination.connect(|_| Ok(())).await?)).await?;
            self.exchange(Connection { sender, driver: Some(Box::pin(async { drop(driver.await) })) }, request).await
        };
        within(self.timeout, answer).await.with_context(|| format!("no answer in {:?}", self.timeout))?
    }

    async fn take_idle(&self) -> Option<Connection> {
        loop {
            let mut kept = self.idle.lock().pop()?;
            if poll_once(kept.driver.as_mut()?).await.is_none() {
                return Some(kept);
            }
        }
    }

    async fn exchange(&self, mut connection: Connection, request: Request<Bytes>) -> Result<Response<Bytes>> {
        let Connection { sender, driver } = &mut connection;
        let answer = async {
            sender.ready().await?;
            let (head, body) = sender.send_request(request.map(Full::new)).await?.into_parts();
            let body = Limited::new(body, MAX_ANSWER_BYTES).collect().await.map_err(anyhow::Error::from_boxed)?;
            anyhow::Ok(Response::from_parts(head, body.to_bytes()))
        };
        // Its end shows as the failure of the answer.
        let drive = async {
            if let Some(driver) = driver {
                driver.await;
            }
            *driver = None;
            std::future::pending().await
        };
        let response = answer.or(drive).await?;
        self.idle.lock().extend(connection.driver.is_some().then_some(connection));
        Ok(response)
    }
}
