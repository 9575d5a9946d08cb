//! A blocking client that shows every notification, over either transport.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use tungstenite::WebSocket;
use turms_proto::*;
use turms_server::testing::PASSWORD;

const PATIENCE: Duration = Duration::from_secs(60);

enum Link {
    Tcp(TcpStream, BytesMut),
    WebSocket(Box<WebSocket<TcpStream>>),
}

pub struct Client {
    link: Link,
    last_id: i64,
    /// What came while a response was awaited.
    unasked: VecDeque<TurmsNotification>,
}

pub fn to_user(user: i64, text: &str) -> CreateMessageRequest {
    CreateMessageRequest { recipient_id: Some(user), text: Some(text.into()), ..Default::default() }
}

pub fn to_group(group: i64, text: &str) -> CreateMessageRequest {
    CreateMessageRequest { group_id: Some(group), text: Some(text.into()), ..Default::default() }
}

pub fn private() -> QueryMessagesRequest {
    QueryMessagesRequest { are_group_messages: Some(false), ..Default::default() }
}

/// `request!(DeleteGroup { group_id: 7 })`
macro_rules! request {
    ($kind:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut kind = turms_proto::RequestKind::$kind(Default::default());
        if let turms_proto::RequestKind::$kind(_request) = &mut kind {
            $(_request.$field = request!(@value $field $($value)?).into();)*
        }
        kind
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}

pub fn code(response: &TurmsNotification) -> Code {
    Code(response.code.unwrap())
}

pub fn new_id(response: &TurmsNotification) -> i64 {
    match response.data {
        Some(Data { kind: Some(DataKind::Long(id)) }) => id,
        _ => panic!("{response:?}"),
    }
}

pub fn login(user_id: i64, device_type: DeviceType) -> RequestKind {
    let password = Some(PASSWORD.into());
    RequestKind::CreateSession(CreateSessionRequest {
        version: 1,
        user_id,
        password,
        device_type,
        ..Default::default()
    })
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + PATIENCE;
    while !holds() {
        assert!(std::time::Instant::now() < deadline, "it never came to hold");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Ends the threads that watch the flag, also if a check fails.
pub struct Stop<'a>(pub &'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

pub fn connect(address: SocketAddr) -> TcpStream {
    patient(TcpStream::connect(address).unwrap())
}

fn patient(stream: TcpStream) -> TcpStream {
    stream.set_nodelay(true).and_then(|()| stream.set_read_timeout(Some(PATIENCE))).unwrap();
    stream
}

impl Client {
    pub fn tcp(address: SocketAddr) -> Self {
        Self::over(TcpStream::connect(address).unwrap())
    }

    pub fn over(stream: TcpStream) -> Self {
        Self { link: Link::Tcp(patient(stream), BytesMut::new()), last_id: 0, unasked: VecDeque::new() }
    }

    pub fn websocket(address: SocketAddr) -> Self {
        let (socket, _) = tungstenite::client(format!("ws://{address}"), connect(address)).unwrap();
        Self { link: Link::WebSocket(Box::new(socket)), last_id: 0, unasked: VecDeque::new() }
    }

    pub fn logged_in(address: SocketAddr, user: i64) -> Self {
        Self::tcp(address).on(user, DeviceType::DESKTOP)
    }

    pub fn on(mut self, user: i64, device: DeviceType) -> Self {
        assert_eq!(code(&self.call(login(user, device))), Code::OK);
        self.unasked.clear();
        self
    }

    pub fn socket(&self) -> &TcpStream {
        match &self.link {
            Link::Tcp(stream, _) => stream,
            Link::WebSocket(socket) => socket.get_ref(),
        }
    }

    /// False if the server has gone.
    pub fn write(&mut self, payloads: impl IntoIterator<Item = Bytes>) -> bool {
        match &mut self.link {
            Link::Tcp(stream, _) => {
                let mut wire = Vec::new();
                payloads.into_iter().for_each(|payload| framing::put_frame(&mut wire, &payload));
                stream.write_all(&wire).is_ok()
            }
            Link::WebSocket(socket) => {
                payloads.into_iter().all(|it| socket.write(it.into()).is_ok()) && socket.flush().is_ok()
            }
        }
    }

    /// Sends the requests in one write. Their ids count up from 1 on each connection.
    pub fn pipeline(&mut self, kinds: impl IntoIterator<Item = RequestKind>) -> bool {
        let requests =
            kinds.into_iter().zip(self.last_id + 1..).map(|(kind, id)| TurmsRequest::new(id, kind).to_bytes());
        let requests: Vec<_> = requests.collect();
        self.last_id += requests.len() as i64;
        self.write(requests)
    }

    /// `None` once the server has hung up.
    fn read(&mut self) -> Option<TurmsNotification> {
        let payload = match &mut self.link {
            Link::WebSocket(socket) => socket.read().ok().filter(|message| message.is_binary())?.into_data(),
            Link::Tcp(stream, input) => loop {
                if let Some(payload) = framing::take_frame(input, usize::MAX >> 1).unwrap() {
                    break payload;
                }
                let mut bytes = [0; 16 << 10];
                match stream.read(&mut bytes) {
                    Ok(count @ 1..) => input.extend_from_slice(&bytes[..count]),
                    Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => panic!("the server is silent"),
                    _ => return None,
                }
            },
        };
        Some(TurmsNotification::decode(&payload).unwrap())
    }

    pub fn next(&mut self) -> Option<TurmsNotification> {
        self.unasked.pop_front().or_else(|| self.read())
    }

    pub fn response(&mut self) -> Option<TurmsNotification> {
        loop {
            match self.read()? {
                response if response.request_id.is_some() => return Some(response),
                other => self.unasked.push_back(other),
            }
        }
    }

    /// Whether the server answers on this connection, and has not closed it.
    pub fn is_served(&mut self) -> bool {
        self.unasked.iter().all(|it| it.close_status.is_none())
            && self.write([Bytes::new()])
            && self.read().is_some_and(|answer| answer.close_status.is_none())
    }

    pub fn call(&mut self, kind: RequestKind) -> TurmsNotification {
        assert!(self.pipeline([kind]));
        let response = self.response().unwrap();
        assert_eq!(response.request_id, Some(self.last_id));
        response
    }

    /// After checking for success.
    pub fn ok(&mut self, kind: RequestKind) -> Option<DataKind> {
        let response = self.call(kind);
        assert!(code(&response).is_success(), "{response:?}");
        response.data.and_then(|data| data.kind)
    }

    pub fn forget_pushes(&mut self) {
        self.unasked.clear();
    }

    pub fn try_send(&mut self, message: CreateMessageRequest) -> Code {
        code(&self.call(RequestKind::CreateMessage(message)))
    }

    pub fn send(&mut self, message: CreateMessageRequest) -> i64 {
        new_id(&self.call(RequestKind::CreateMessage(message)))
    }

    pub fn query(&mut self, query: QueryMessagesRequest) -> Vec<Message> {
        match self.call(RequestKind::QueryMessages(query)) {
            TurmsNotification { data: Some(Data { kind: Some(DataKind::Messages(found)) }), .. } => found.messages,
            other if code(&other) == Code::NO_CONTENT => Vec::new(),
            other => panic!("{other:?}"),
        }
    }

    pub fn pushed(&mut self) -> CreateMessageRequest {
        match self.next().unwrap().relayed_request.and_then(|request| request.kind) {
            Some(RequestKind::CreateMessage(message)) => message,
            other => panic!("{other:?}"),
        }
    }
}
