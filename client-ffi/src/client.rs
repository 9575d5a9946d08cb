//! The async API.

use std::io;
use std::time::{Duration, Instant};

use async_net::{AsyncToSocketAddrs, TcpStream};
use smol::{Timer, channel, future};
use turms_proto::{CreateSessionRequest, DataKind, DeviceType, RequestKind};

use crate::{Config, Content, Error, Event, Response, Result, Target, driver};

const PROTOCOL_VERSION: i32 = 1;

/// One connection to a server. Any number of threads and tasks may use it at once; dropping it hangs up.
///
/// A request is queued by the call itself, not when its future is first polled, so requests leave in the order of the
/// calls however they are awaited. Dropping the future discards the answer, not the request.
pub struct Client {
    driver: driver::Handle,
}

impl Client {
    /// Connects over TCP.
    pub async fn connect(address: impl AsyncToSocketAddrs, config: Config) -> Result<Self> {
        config.check()?;
        let start = async {
            let socket = within(config.connect_timeout, TcpStream::connect(address)).await;
            let socket = socket.ok_or(io::ErrorKind::TimedOut)??;
            socket.set_nodelay(true)?;
            driver::start(socket, config)
        };
        Ok(Self { driver: start.await.map_err(|error| Error::Connect(error.into()))? })
    }

    /// After a refusal the connection stays open for another try; a timeout closes it.
    pub async fn login(&self, user_id: i64, password: Option<&str>, device_type: DeviceType) -> Result {
        let login = CreateSessionRequest {
            version: PROTOCOL_VERSION,
            user_id,
            password: password.map(Into::into),
            device_type,
            ..Default::default()
        };
        self.request(RequestKind::CreateSession(login)).await.map(drop)
    }

    /// Resolves to the message's id, or to `None` if the server does not store messages.
    pub fn send_message(&self, target: Target, content: Content) -> impl Future<Output = Result<Option<i64>>> + use<> {
        let response = self.request(RequestKind::CreateMessage(content.into_request(target)));
        async move {
            match response.await?.data {
                Some(DataKind::Long(id)) => Ok(Some(id)),
                None => Ok(None),
                Some(_) => Err(Error::Protocol("the answer to a send is not an id".into())),
            }
        }
    }

    /// Sends any request. A code outside 1000 to 1099 is [`Error::Refused`].
    pub fn request(&self, kind: RequestKind) -> impl Future<Output = Result<Response>> + use<> {
        let (reply, answer) = channel::bounded(1);
        let queued = self.driver.update(|connection| connection.handle_request(Instant::now(), kind, reply));
        async move {
            queued?;
            answer.recv().await.unwrap_or(Err(Error::Closed))
        }
    }

    /// Waits for the next event; `None` after [`Event::Closed`]. Dropping the future loses no event.
    ///
    /// Keep calling it: once [`Config::max_event_bytes`] are waiting the client stops reading, and a request whose
    /// time runs out meanwhile fails with [`Error::EventsNotTaken`].
    pub async fn next_event(&self) -> Option<Event> {
        self.driver.next_event().await
    }

    /// Ends the session and the connection, and waits for the server to confirm. Unanswered requests fail.
    pub async fn logout(&self) -> Result {
        self.request(RequestKind::DeleteSession(Default::default())).await.map(drop)
    }

    /// Hangs up at once. Unanswered requests fail with [`Error::Closed`]; queued events can still be taken.
    pub fn close(&self) {
        self.driver.update(|connection| connection.close(Error::Closed));
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.close();
    }
}

/// `None` if `work` takes longer than `limit`. It is polled at least once.
pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let give_up = async {
        Timer::after(limit).await;
        None
    };
    future::or(async { Some(work.await) }, give_up).await
}
