//! TLS, proxies, IPv6 and UDP, and the load tool that speaks to them.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;
use turms_proto::*;
use turms_server::testing::{PASSWORD, TestServer};

use crate::client::*;
use crate::process::{BINARY, refusal};
use crate::{files, http};

fn issue_certificate(folder: &Path) {
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    fs::write(folder.join("cert.pem"), format!("\u{feff}{}", issued.cert.pem().replace('\n', "\r\n"))).unwrap();
    fs::write(folder.join("key.pem"), issued.signing_key.serialize_pem()).unwrap();
}

fn tls_settings(folder: &Path) -> Vec<String> {
    let folder = folder.display();
    let pair = [
        "enabled=true".into(),
        format!("certificate={folder}/cert.pem"),
        format!("certificate-private-key={folder}/key.pem"),
    ];
    let sections = ["gateway.tcp", "gateway.websocket", "service.admin-api.http"];
    sections.iter().flat_map(|section| pair.iter().map(move |it| format!("turms.{section}.ssl.{it}"))).collect()
}

fn load(arguments: &[String]) -> Output {
    let usual = ["load", "--users=6", "--seconds=1", "--admin-password", PASSWORD];
    Command::new(BINARY).args(usual).args(arguments).output().unwrap()
}

#[test]
fn users_chat_over_tls_and_a_new_certificate_needs_no_restart() {
    let folder = TempDir::new().unwrap();
    issue_certificate(folder.path());
    let mut settings = tls_settings(folder.path());
    settings.push("turms.service.message.max-text-limit=0".into());
    let server = TestServer::start(&settings.iter().map(String::as_str).collect::<Vec<_>>());
    let arguments = [
        format!("--server=tls://{}", server.tcp()),
        format!("--server=wss://{}", server.websocket()),
        format!("--admin=https://{}", server.addresses().admin.unwrap()),
        format!("--ca={}/cert.pem", folder.path().display()),
        "--size=16000".into(),
        "--window=8".into(),
    ];
    let first = load(&arguments);
    let report = String::from_utf8(first.stdout).unwrap();
    assert!(first.status.success() && report.contains("refused     {}"), "{report}{}", first.stderr.escape_ascii());
    assert!(!report.contains("delivered   0,"));

    // What is not TLS gets an alert, and nothing else.
    let (mut plain, mut answer) = (connect(server.tcp()), Vec::new());
    plain.write_all(b"GET / HTTP/1.1\r\n\r\n").and_then(|()| plain.read_to_end(&mut answer)).unwrap();
    assert_eq!((answer[0], answer.len()), (0x15, 7));

    issue_certificate(folder.path());
    eventually(|| load(&arguments).status.success());
}

#[test]
fn files_share_the_tls_of_the_websocket_port() {
    let folder = TempDir::new().unwrap();
    issue_certificate(folder.path());
    let server = TestServer::start(&Vec::from_iter(tls_settings(folder.path())[3..6].iter().map(String::as_str)));
    server.add_user(1);
    let pem = fs::read_to_string(folder.path().join("cert.pem")).unwrap().replace('\u{feff}', "");
    let mut roots = rustls::RootCertStore::empty();
    roots.add(rustls::pki_types::pem::PemObject::from_pem_slice(pem.as_bytes()).unwrap()).unwrap();
    let config = rustls::ClientConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let config =
        config.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth();
    let tls = rustls::ClientConnection::new(config.into(), "127.0.0.1".try_into().unwrap()).unwrap();
    let (mut stream, bytes) = (rustls::StreamOwned::new(tls, connect(server.websocket())), files::noise(1 << 20));
    let upload = files::upload_request(&mut Client::logged_in(server.tcp(), 1), &bytes);
    assert_eq!(http::exchange(&mut stream, &upload).status(), 204);
    assert!(http::exchange(&mut stream, &http::request("GET /0/1", "", b"")).body == bytes);
}

#[test]
fn a_key_that_is_not_the_certificates_stops_the_start() {
    let (folder, other) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    [&folder, &other].into_iter().for_each(|it| issue_certificate(it.path()));
    fs::copy(other.path().join("key.pem"), folder.path().join("key.pem")).unwrap();
    let settings = tls_settings(folder.path());
    let settings: Vec<_> = settings.iter().map(String::as_str).collect();
    assert!(refusal(folder.path(), &settings).contains("key.pem: it is not the certificate's key"));
    assert!(refusal(folder.path(), &settings[..1]).contains("as PEM files"));
}

#[test]
fn the_load_tool_keeps_its_rate_and_reports_refusals() {
    let server = TestServer::start(&[]);
    let addresses = [format!("--server=ws://{}", server.websocket()), format!("--admin=http://{}", server.0)];
    let report = String::from_utf8(load(&[&addresses[..], &["--size=501".into()]].concat()).stdout).unwrap();
    let sent: u32 = report.split("sent").nth(1).unwrap().split(',').next().unwrap().trim().parse().unwrap();
    assert!((1..=60).contains(&sent) && report.contains(&format!("{{ILLEGAL_ARGUMENT: {sent}}}")), "{report}");
}

/// The address of a session that is made after `preface`, with a forwarding header.
fn address_seen(server: &TestServer, preface: &str, forwarded_for: &str) -> Option<String> {
    let mut stream = connect(server.websocket());
    stream.write_all(preface.as_bytes()).unwrap();
    let url = format!("ws://{}", server.websocket()).parse().unwrap();
    let request = tungstenite::ClientRequestBuilder::new(url).with_header("X-Forwarded-For", forwarded_for);
    let (mut socket, _) = tungstenite::client(request, stream).ok()?;
    socket.send(TurmsRequest::new(1, login(1, DeviceType::DESKTOP)).to_bytes().into()).unwrap();
    socket.read().unwrap();
    let sessions = server.call("GET /users/online-infos/sessions?ids=1", "").1;
    Some(sessions["data"][0]["sessions"][0]["ip"].as_str().unwrap().into())
}

#[test]
fn only_trusted_proxies_name_the_client() {
    let trusting = TestServer::start(&["turms.gateway.trusted-proxies=127.0.0.1, 198.51.100.0/24"]);
    let plain = TestServer::start(&[]);
    let header = "PROXY TCP4 192.0.2.1 127.0.0.1 1234 80\r\n";
    [&trusting, &plain].into_iter().for_each(|server| server.add_user(1));
    for (server, preface, forwarded_for, expected) in [
        (&trusting, "", "192.0.2.66, 192.0.2.2, 198.51.100.9", Some("192.0.2.2")),
        (&trusting, header, "192.0.2.66", Some("192.0.2.1")),
        (&trusting, "", "192.0.2.66, junk", Some("127.0.0.1")),
        (&plain, "", "192.0.2.66", Some("127.0.0.1")),
        (&plain, header, "192.0.2.66", None),
    ] {
        assert_eq!(address_seen(server, preface, forwarded_for).as_deref(), expected);
    }
    trusting.call("POST /blocked-clients/ips", r#"{"ids": ["192.0.2.1"], "blockDurationMillis": 60000}"#);
    assert_eq!(
        [(header, ""), ("", "192.0.2.1")].map(|(preface, hop)| address_seen(&trusting, preface, hop)),
        [None, None]
    );
}

#[test]
fn a_udp_signal_needs_the_sessions_id_and_address() {
    let udp = ["turms.gateway.udp.enabled=true", "turms.gateway.udp.host=127.0.0.1", "turms.gateway.udp.port=0"];
    let server = TestServer::start(&udp);
    server.add_user(1);
    let mut client = Client::logged_in(server.tcp(), 1);
    let id = server.call("GET /users/online-infos/sessions?ids=1", "").1["data"][0]["sessions"][0]["id"]
        .as_i64()
        .unwrap() as i32;
    let signal = |source: [u8; 4], kind: u8, id: i32| {
        let (socket, mut answer) = (UdpSocket::bind(SocketAddr::from((source, 0))).unwrap(), [0; 2]);
        let datagram = [&[kind][..], &1_i64.to_be_bytes(), &[0], &id.to_be_bytes()].concat();
        socket.send_to(&datagram, server.addresses().udp.unwrap()).and_then(|_| socket.recv(&mut answer)).unwrap();
        u16::from_be_bytes(answer)
    };
    let (own, other) = ([127, 0, 0, 1], [127, 0, 0, 2]);
    assert_eq!(
        [signal(own, 1, id), signal(own, 1, id ^ 1), signal(other, 1, id), signal(own, 3, id)],
        [0, 1105, 1105, 1100]
    );
    assert!(signal(other, 2, id) == 0 && client.is_served());
    assert_eq!(
        (signal(own, 2, id), client.next().unwrap().close_status),
        (0, Some(CloseStatus::DISCONNECTED_BY_CLIENT.0))
    );
}

#[test]
fn a_listener_takes_ipv6() {
    let server = TestServer::start(&["turms.gateway.tcp.host=::1"]);
    server.add_user(1);
    let _client = Client::logged_in(server.tcp(), 1);
    assert_eq!(server.call("GET /users/online-infos/sessions?ids=1", "").1["data"][0]["sessions"][0]["ip"], "::1");
}
