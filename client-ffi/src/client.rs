//! The async API.

use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use smol::future;
use turms_proto::{CreateSessionRequest, DeviceType, RequestKind};

use crate::driver::{self, Desk, Shared};
use crate::endpoint::Endpoint;
use crate::engine::{CallId, Engine, Now};
use crate::{Config, Download, Error, Event, Hint, Response, Result, State, Upload, transfer};

/// One user's session, over as many connections as it takes. Any number of threads and tasks may use it at once.
/// Dropping it closes it.
pub struct Client {
    pub(crate) shared: Arc<Shared>,
}

impl Client {
    /// `url` starts with `tcp://`, `tls://`, `ws://` or `wss://`. Nothing connects before a login.
    ///
    /// ```no_run
    /// # use turms_client::{Client, Config};
    /// # async fn example() -> Result<(), Box<dyn std::error::Error>> {
    /// let config = Config { trusted_roots: Some(std::fs::read_to_string("ca.pem")?), ..Config::default() };
    /// let client = Client::new("wss://chat.example.com", config)?;
    /// # Ok(()) }
    /// ```
    pub fn new(url: &str, config: Config) -> Result<Self> {
        config.check()?;
        let endpoint = Endpoint::new(url, config.trusted_roots.as_deref())?;
        let seed = getrandom::u64().map_err(|error| Error::Connect(std::io::Error::other(error.to_string()).into()))?;
        let started = driver::start(endpoint, Engine::new(config, seed, Now::read()));
        Ok(Self { shared: started.map_err(|error| Error::Connect(error.into()))? })
    }

    /// Makes one attempt. After a success the client stays connected by itself. For a status or a location, pass a
    /// `CreateSession` to [`Self::request`] instead.
    ///
    /// ```no_run
    /// # use turms_client::proto::DeviceType;
    /// # async fn example(client: turms_client::Client) -> Result<(), Box<dyn std::error::Error>> {
    /// client.login(1, Some("secret"), DeviceType::DESKTOP).await?;
    /// # Ok(()) }
    /// ```
    pub fn login(&self, user_id: i64, password: Option<&str>, device_type: DeviceType) -> Call {
        self.request(login(user_id, password, device_type))
    }

    /// Carries on from what [`Self::save`] returned, also without a network. The password is used only if the server
    /// gives no resume tokens, or when the token has expired.
    ///
    /// ```no_run
    /// # use turms_client::{Client, Config};
    /// # async fn example(client: turms_client::Client) -> Result<(), Box<dyn std::error::Error>> {
    /// let saved = client.save()?;
    /// drop(client);
    /// let client = Client::new("tcp://127.0.0.1:11510", Config::default())?;
    /// client.resume(&saved, None)?;
    /// # Ok(()) }
    /// ```
    pub fn resume(&self, saved: &[u8], password: Option<&str>) -> Result {
        self.shared.update(|desk| desk.engine.resume(Now::read(), saved, password))
    }

    /// The resume token, the cursor, the outbox and the messages not yet taken. Keep it as secret as a password.
    pub fn save(&self) -> Result<Vec<u8>> {
        self.shared.lock().engine.save(Now::read())
    }

    /// Queues any request. A send goes through the outbox, which keeps the order of the calls.
    ///
    /// ```no_run
    /// # use turms_client::Target;
    /// # async fn example(client: turms_client::Client) -> Result<(), Box<dyn std::error::Error>> {
    /// // Both are on their way before either is awaited.
    /// let [first, second] = ["one", "two"].map(|text| client.request(Target::Group(7).message(text)));
    /// println!("stored as {:?} and {:?}", first.await?.id(), second.await?.id());
    /// # Ok(()) }
    /// ```
    pub fn request(&self, kind: RequestKind) -> Call {
        Call { shared: self.shared.clone(), id: self.submit(kind) }
    }

    pub(crate) fn submit(&self, kind: RequestKind) -> Result<CallId> {
        let now = Now::read();
        self.shared.update(|desk| desk.ensure_room().and_then(|()| desk.engine.submit(now, kind)))
    }

    /// Stores the file at `source`. The response has its id. Turms needs a name and a media type for an attachment.
    ///
    /// ```no_run
    /// # use turms_client::{Target, Upload};
    /// # async fn example(client: turms_client::Client) -> Result<(), Box<dyn std::error::Error>> {
    /// let shared = Upload::Attachment(Some(Target::User(2)));
    /// let id = client.upload(shared, "cat.png", Some("cat.png"), Some("image/png")).await?.id();
    /// # Ok(()) }
    /// ```
    pub fn upload(&self, what: Upload, source: impl AsRef<Path>, name: Option<&str>, media_type: Option<&str>) -> Call {
        Call {
            shared: self.shared.clone(),
            id: transfer::upload(&self.shared, what, source.as_ref(), name, media_type),
        }
    }

    /// Makes or replaces the file at `destination`, once all of it has come.
    ///
    /// ```no_run
    /// # use turms_client::Download;
    /// # async fn example(client: turms_client::Client) -> Result<(), Box<dyn std::error::Error>> {
    /// client.download(Download::UserPicture(2), "2.png").await?;
    /// # Ok(()) }
    /// ```
    pub fn download(&self, what: Download, destination: impl AsRef<Path>) -> Call {
        Call { shared: self.shared.clone(), id: transfer::download(&self.shared, what, destination.as_ref()) }
    }

    /// Ends the session and revokes its token, if the server can be reached. Unfinished calls fail.
    pub fn logout(&self) -> Call {
        self.request(RequestKind::DeleteSession(Default::default()))
    }

    /// `None` after the event for [`State::Closed`]. Dropping the future loses no event.
    ///
    /// ```no_run
    /// # use turms_client::Event;
    /// # async fn example(client: turms_client::Client) -> Result<(), Box<dyn std::error::Error>> {
    /// while let Some(event) = client.next_event().await {
    ///     match event {
    ///         Event::Message(message) => println!("{:?}", message.text),
    ///         Event::State(state, cause) => println!("now {state:?}, because of {cause:?}"),
    ///         _ => {}
    ///     }
    /// }
    /// # Ok(()) }
    /// ```
    pub async fn next_event(&self) -> Option<Event> {
        future::poll_fn(|context| self.shared.poll_for(Some(context), |desk| desk.engine.poll_event())).await
    }

    pub fn state(&self) -> State {
        self.shared.lock().engine.state()
    }

    pub fn hint(&self, hint: Hint) {
        self.shared.update(|desk| desk.engine.handle_hint(Now::read(), hint));
    }

    /// Hangs up for good, without logging out. Unfinished calls fail; queued events can still be taken.
    pub fn close(&self) {
        self.shared.update(|desk| desk.engine.close());
    }

    /// Waits until a closed client's listener has run for the last time, and its downloads have cleared up.
    pub(crate) async fn finish(&self) {
        self.shared.running.recv().await.unwrap_or_default();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.close();
    }
}

pub(crate) fn login(user_id: i64, password: Option<&str>, device_type: DeviceType) -> RequestKind {
    let password = password.map(Into::into);
    RequestKind::CreateSession(CreateSessionRequest { user_id, password, device_type, ..Default::default() })
}

impl Shared {
    /// `None` once the client is closed and `take` finds nothing.
    pub(crate) fn poll_for<T>(
        &self,
        context: Option<&Context<'_>>,
        take: impl FnOnce(&mut Desk) -> Option<T>,
    ) -> Poll<Option<T>> {
        let mut desk = self.lock();
        let (limits, taken) = (desk.engine.output.limits_reached(), take(&mut desk));
        if taken.is_none() && desk.engine.state() != State::Closed {
            let waker = context.map(Context::waker).filter(|it| !desk.watchers.iter().any(|known| known.will_wake(it)));
            desk.watchers.extend(waker.cloned());
            return Poll::Pending;
        }
        if limits != desk.engine.output.limits_reached() {
            drop(desk);
            self.update(|_| ());
        }
        Poll::Ready(taken)
    }

    /// `None` if there is no such call, or its outcome has been taken.
    pub(crate) fn poll_call(&self, context: Option<&Context<'_>>, call: CallId) -> Poll<Option<Result<Response>>> {
        let mut desk = self.lock();
        let outcome = desk.finished.remove(&call);
        if outcome.is_none() && desk.engine.is_pending(call) {
            desk.callers.extend(context.map(|context| (call, Some(context.waker().clone()))));
            return Poll::Pending;
        }
        Poll::Ready(outcome)
    }
}

/// A request that is already queued. A code outside 1000 to 1099 is [`Error::Refused`]. Dropping it discards the
/// outcome, not the request.
#[must_use = "it tells whether the request has failed"]
pub struct Call {
    shared: Arc<Shared>,
    /// An error is the outcome.
    id: Result<CallId>,
}

impl Call {
    /// Finishes it with [`Error::Cancelled`]. It is too late for a send that may have left, which takes its course.
    pub fn cancel(&self) {
        self.id.iter().for_each(|call| self.shared.update(|desk| desk.engine.cancel(*call)));
    }
}

impl Future for Call {
    type Output = Result<Response>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let outcome = std::task::ready!(self.shared.poll_call(Some(context), self.id.clone()?));
        self.id = Err(Error::Closed);
        Poll::Ready(outcome.unwrap_or(Err(Error::Closed)))
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let Ok(call) = self.id else { return };
        let mut desk = self.shared.lock();
        if desk.finished.remove(&call).is_none() {
            desk.callers.insert(call, None);
        }
    }
}
