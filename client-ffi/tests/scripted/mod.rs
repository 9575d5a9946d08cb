//! A server on loopback that does what a test tells it to.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use turms_client::proto::{
    Code, CreateMessageRequest, Data, DataKind, Proto, RequestKind, TurmsNotification, TurmsRequest, framing,
};

/// Runs `script` on its own thread. Join it to have its assertions count.
pub fn serve(script: impl FnOnce(&TcpListener) + Send + 'static) -> (SocketAddr, JoinHandle<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    (listener.local_addr().unwrap(), thread::spawn(move || script(&listener)))
}

/// The server's end of one connection.
pub struct Peer {
    pub socket: TcpStream,
    input: BytesMut,
}

impl Peer {
    pub fn accept(listener: &TcpListener) -> Self {
        let (socket, _) = listener.accept().unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        Self { socket, input: BytesMut::new() }
    }

    pub fn logged_in(listener: &TcpListener) -> Self {
        let mut peer = Self::accept(listener);
        peer.answer_login(Code::OK);
        peer
    }

    /// `None` once the client has hung up.
    pub fn frame(&mut self) -> Option<Bytes> {
        loop {
            if let Some(frame) = framing::take_frame(&mut self.input, usize::MAX).unwrap() {
                return Some(frame);
            }
            let mut buffer = [0; 4096];
            match self.socket.read(&mut buffer).unwrap() {
                0 => return None,
                length => self.input.extend_from_slice(&buffer[..length]),
            }
        }
    }

    pub fn request(&mut self) -> (i64, RequestKind) {
        let request = TurmsRequest::decode(&self.frame().unwrap()).unwrap();
        (request.request_id.unwrap(), request.kind.unwrap())
    }

    pub fn answer_login(&mut self, code: Code) {
        let (id, RequestKind::CreateSession(_)) = self.request() else { panic!("not a login") };
        self.notify(TurmsNotification { request_id: Some(id), code: Some(code.0), ..Default::default() });
    }

    /// Accepts the next request, a send, and returns it as it is to be relayed.
    pub fn answer_send(&mut self, message_id: i64) -> CreateMessageRequest {
        let (id, RequestKind::CreateMessage(message)) = self.request() else { panic!("not a send") };
        let data = Some(Data { kind: Some(DataKind::Long(message_id)) });
        self.notify(TurmsNotification { request_id: Some(id), code: Some(Code::OK.0), data, ..Default::default() });
        CreateMessageRequest { message_id: Some(message_id), ..message }
    }

    pub fn relay(&mut self, sender_id: i64, message: CreateMessageRequest) {
        let relayed_request = Some(TurmsRequest::new(1, RequestKind::CreateMessage(message)));
        self.notify(TurmsNotification { requester_id: Some(sender_id), relayed_request, ..Default::default() });
    }

    pub fn notify(&mut self, notification: TurmsNotification) {
        let mut wire = Vec::new();
        framing::put_frame(&mut wire, &notification.to_bytes());
        self.socket.write_all(&wire).unwrap();
    }
}
