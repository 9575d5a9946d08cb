//! Every algorithm, with keys and signatures from `openssl` and `keytool`.

use std::fs;
use std::path::Path;

use base64::prelude::*;
use serde_json::json;
use tempfile::TempDir;
use turms_proto::*;
use turms_server::testing::TestServer;
use x509_parser::prelude::FromDer;
use x509_parser::signature_value::EcdsaSigValue;

use crate::client::{Client, code};
use crate::programs::run;

/// `how` is what `openssl dgst` needs beside the hash.
fn token(folder: &Path, algorithm: &str, how: &str) -> String {
    let claims = json!({"sub": "7", "authenticated": true, "statements": [{"effect": "ALLOW", "actions": "*", "resources": "*"}]});
    let signed =
        [json!({"alg": algorithm}), claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    fs::write(folder.join("signed"), &signed).unwrap();
    let mut signature = run(folder, &format!("openssl dgst -sha{} -binary {how} signed", &algorithm[2..]));
    if let Some((_, width)) = [("ES256", 32), ("ES384", 48), ("ES512", 66)].iter().find(|(name, _)| *name == algorithm)
    {
        let (_, EcdsaSigValue { r, s }) = EcdsaSigValue::from_der(&signature).unwrap();
        let padded = [r, s].map(|number| [&[0; 66], number.as_ref()].concat());
        signature = padded.iter().flat_map(|bytes| &bytes[bytes.len() - width..]).copied().collect();
    }
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
}

#[test]
fn each_algorithm_takes_its_own_key_in_each_form_and_no_other() {
    let folder = TempDir::new().unwrap();
    let (folder, jwt) = (folder.path(), "turms.gateway.session.identity-access-management.jwt.algorithm");
    for (name, kind) in
        [("rsa", "rsa:2048"), ("other", "rsa:2048"), ("p256", "P-256"), ("p384", "P-384"), ("p521", "P-521")]
    {
        let kind = if kind.starts_with('P') { format!("ec -pkeyopt ec_paramgen_curve:{kind}") } else { kind.into() };
        run(
            folder,
            &format!("openssl req -x509 -nodes -subj /CN=test -newkey {kind} -keyout {name}.key -out {name}.crt"),
        );
        run(folder, &format!("openssl pkey -in {name}.key -pubout -out {name}.pem"));
    }
    run(folder, "openssl pkcs12 -export -inkey rsa.key -in rsa.crt -name pair -passout pass:secret -out pair.p12");
    run(folder, "keytool -importcert -noprompt -alias Pair -file p384.crt -keystore certificate.p12 -storepass secret");
    fs::write(folder.join("hmac"), "k".repeat(64)).unwrap();
    fs::write(
        folder.join("saved.pem"),
        format!("\u{feff}{}", fs::read_to_string(folder.join("rsa.pem")).unwrap().replace('\n', "\r\n")),
    )
    .unwrap();

    let (hmac, pss) = (
        format!("-hmac {}", "k".repeat(64)),
        "-sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest -sign rsa.key",
    );
    let keys = [
        ("HS256", "hmac256.file-path", "hmac", &*hmac),
        ("HS384", "hmac384.file-path", "hmac", &hmac),
        ("HS512", "hmac512.file-path", "hmac", &hmac),
        ("RS256", "rsa256.pem-file-path", "rsa.pem", "-sign rsa.key"),
        ("RS384", "rsa384.pem-file-path", "rsa.crt", "-sign rsa.key"),
        ("RS512", "rsa512.p12.file-path", "pair.p12", "-sign rsa.key"),
        ("PS256", "ps256.pem-file-path", "saved.pem", pss),
        ("PS384", "ps384.pem-file-path", "rsa.pem", pss),
        ("PS512", "ps512.pem-file-path", "rsa.pem", pss),
        ("ES256", "ecdsa256.pem-file-path", "p256.pem", "-sign p256.key"),
        ("ES384", "ecdsa384.p12.file-path", "certificate.p12", "-sign p384.key"),
        ("ES512", "ecdsa512.pem-file-path", "p521.crt", "-sign p521.key"),
    ];
    let mut settings = vec!["turms.gateway.session.identity-access-management.type=JWT".to_owned()];
    settings.extend(keys.map(|(_, setting, file, _)| format!("{jwt}.{setting}={}", folder.join(file).display())));
    for store in ["rsa512", "ecdsa384"] {
        settings.extend(["password=secret", "key-alias=pair"].map(|it| format!("{jwt}.{store}.p12.{it}")));
    }
    let server = TestServer::start(&Vec::from_iter(settings.iter().map(String::as_str)));
    let log_in = |token: String| {
        code(&Client::tcp(server.tcp()).call(request!(CreateSession {
            version: 1,
            user_id: 7,
            password: Some(token.into())
        })))
    };
    for (algorithm, .., how) in keys {
        let good = token(folder, algorithm, how);
        assert_eq!(log_in(good.clone()), Code::OK, "{algorithm}");
        let (start, rest) = good.split_at(good.len() - 8);
        let changed = format!("{start}{}{}", if rest.starts_with('A') { 'B' } else { 'A' }, &rest[1..]);
        assert_eq!(log_in(changed), Code::LOGIN_AUTHENTICATION_FAILED, "{algorithm}");
    }
    assert_eq!(log_in(token(folder, "RS256", "-sign other.key")), Code::LOGIN_AUTHENTICATION_FAILED);
    assert_eq!(log_in(token(folder, "RS256", pss)), Code::LOGIN_AUTHENTICATION_FAILED);
}
