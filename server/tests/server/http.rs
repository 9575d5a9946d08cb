//! Plain HTTP, as a client and as a service that the server calls.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub head: String,
    pub body: Vec<u8>,
}

impl Exchange {
    /// `None` at the end of the stream. The body is short if that comes early.
    pub fn read(stream: &mut impl BufRead) -> Option<Self> {
        let mut read = Self::default();
        while !read.head.ends_with("\r\n\r\n") {
            stream.read_line(&mut read.head).ok().filter(|count| *count > 0)?;
        }
        let length = read.header("content-length").map_or(0, |length| length.parse().unwrap());
        let _ = stream.take(length).read_to_end(&mut read.body);
        Some(read)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(given, _)| given.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn status(&self) -> u16 {
        self.head[9..12].parse().unwrap()
    }
}

/// `endpoint` is like `GET /path`, and each of `headers` ends its line.
pub fn request(endpoint: &str, headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("{endpoint} HTTP/1.1\r\nHost: test\r\n{headers}Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body]
        .concat()
}

pub fn exchange(stream: &mut (impl Read + Write), request: &[u8]) -> Exchange {
    stream.write_all(request).unwrap();
    Exchange::read(&mut BufReader::new(stream)).unwrap()
}

pub fn call(address: SocketAddr, endpoint: &str, headers: &str, body: &[u8]) -> Exchange {
    exchange(&mut crate::client::connect(address), &request(endpoint, headers, body))
}

/// A service on loopback.
pub struct Mock {
    pub address: SocketAddr,
    calls: Arc<Mutex<Vec<Exchange>>>,
}

impl Mock {
    /// An answer is a status and a body. `None` hangs up.
    pub fn start(answer: impl Fn(&Exchange) -> Option<(u16, String)> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), calls: Arc::default() };
        let shared = Arc::new((answer, mock.calls.clone()));
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                let (mut stream, shared) = (BufReader::new(stream.unwrap()), shared.clone());
                std::thread::spawn(move || {
                    while let Some(call) = Exchange::read(&mut stream) {
                        let (status, body) = shared.0(&call)?;
                        shared.1.lock().unwrap().push(call);
                        let answer = format!("HTTP/1.1 {status} \r\nContent-Length: {}\r\n\r\n{body}", body.len());
                        stream.get_mut().write_all(answer.as_bytes()).ok()?;
                    }
                    Some(())
                });
            }
        });
        mock
    }

    /// Those that it has answered.
    pub fn calls(&self) -> Vec<Exchange> {
        self.calls.lock().unwrap().clone()
    }
}
