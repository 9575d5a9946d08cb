//! What a request is answered with.

use std::io::Write;

use hyper::StatusCode;
use serde_json::json;

const PREFLIGHT: &str = "Access-Control-Allow-Methods: POST\r\nAccess-Control-Max-Age: 7200\r\n\
                         Access-Control-Allow-Headers: Authorization, Content-Type, Content-Encoding, *\r\n";

pub struct Answer {
    pub verdict: Verdict,
    /// Whether the connection ends with it.
    pub is_last: bool,
    pub has_body: bool,
}

pub enum Verdict {
    /// It may be sent only once the sink has the accepted events.
    Taken {
        accepted: u32,
        refused: Vec<(usize, String)>,
    },
    Refusal(StatusCode, String),
    Continue,
    Preflight,
    Healthy,
}

impl Verdict {
    #[cold]
    pub fn refusal(status: StatusCode, reason: impl Into<String>) -> Self {
        Self::Refusal(status, reason.into())
    }

    pub fn accepted(&self) -> u32 {
        if let Self::Taken { accepted, .. } = self { *accepted } else { 0 }
    }

    /// The memory that it holds.
    pub fn weight(&self) -> usize {
        let Self::Taken { refused, .. } = self else { return size_of::<Answer>() + 128 };
        size_of::<Answer>()
            + refused.iter().map(|(_, reason)| size_of::<(usize, String)>() + reason.len()).sum::<usize>()
    }
}

impl Answer {
    pub fn last(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::refusal(status, reason), is_last: true, has_body: true }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        let (status, headers, body) = match &self.verdict {
            Verdict::Continue => return out.extend_from_slice(b"HTTP/1.1 100 Continue\r\n\r\n"),
            Verdict::Preflight => (StatusCode::OK, PREFLIGHT, String::new()),
            Verdict::Healthy => (StatusCode::OK, "", r#"{"success":true}"#.into()),
            Verdict::Taken { accepted, refused } if refused.is_empty() => {
                (StatusCode::OK, "", format!(r#"{{"success":true,"accepted":{accepted}}}"#))
            }
            Verdict::Taken { accepted, refused } => {
                let list =
                    Vec::from_iter(refused.iter().map(|(index, reason)| json!({"index": index, "error": reason})));
                let body = json!({"success": *accepted > 0, "accepted": accepted, "refused": list}).to_string();
                (if *accepted > 0 { StatusCode::OK } else { StatusCode::BAD_REQUEST }, "", body)
            }
            Verdict::Refusal(status, reason) => {
                let headers = match *status {
                    StatusCode::SERVICE_UNAVAILABLE => {
                        "Retry-After: 1\r\nAccess-Control-Expose-Headers: Retry-After\r\n"
                    }
                    StatusCode::METHOD_NOT_ALLOWED => "Allow: POST\r\n",
                    _ => "",
                };
                (*status, headers, json!({"success": false, "error": reason}).to_string())
            }
        };
        let (phrase, closing) =
            (status.canonical_reason().unwrap_or_default(), if self.is_last { "Connection: close\r\n" } else { "" });
        let always = "\r\nContent-Type: application/json\r\nAccess-Control-Allow-Origin: *\r\n";
        ["HTTP/1.1 ", status.as_str(), " ", phrase, always, headers, closing]
            .iter()
            .for_each(|part| out.extend_from_slice(part.as_bytes()));
        let _ = write!(out, "Content-Length: {}\r\n\r\n", body.len());
        out.extend_from_slice(if self.has_body { body.as_bytes() } else { &[] });
    }
}
