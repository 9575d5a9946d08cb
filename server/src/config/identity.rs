//! The settings of who may log in, and of which requests are served.

use std::path::PathBuf;

use serde_json::{Value as Json, json};
use turms_proto::RequestKind;

use super::declare::{Entry, Node, Value, join};
use super::settings::Count;
use super::values::texts;
use super::{Fields, Secret, Url, Within};

/// What stands for the user in an LDAP filter.
pub const USER_ID: &str = "${userId}";

sections! {
    pub struct Identity {
        /// If false, any user id but 0 logs in without a check.
        enabled: bool = true,
        /// How a login is checked; NOOP does not check it.
        [as "type"] kind: IdentityKind = IdentityKind::Password,
        jwt: Jwt,
        http: HttpIdentity,
        ldap: Ldap,
    }

    pub struct Jwt {
        /// What `iss` must be, if anything.
        [in "verification"] issuer: String,
        /// What `aud` must hold, if anything.
        [in "verification"] audience: String,
        /// Claims that a token must have.
        [as "verification.custom-payload-claims"] verified_claims: Fields,
        /// The same.
        [as "authentication.expectation.custom-payload-claims"] expected_claims: Fields = authenticated(),
        [in "algorithm"] hmac256: SecretKey,
        [in "algorithm"] hmac384: SecretKey,
        [in "algorithm"] hmac512: SecretKey,
        [in "algorithm"] rsa256: PublicKey,
        [in "algorithm"] rsa384: PublicKey,
        [in "algorithm"] rsa512: PublicKey,
        [in "algorithm"] ps256: PublicKey,
        [in "algorithm"] ps384: PublicKey,
        [in "algorithm"] ps512: PublicKey,
        [in "algorithm"] ecdsa256: PublicKey,
        [in "algorithm"] ecdsa384: PublicKey,
        [in "algorithm"] ecdsa512: PublicKey,
    }

    pub struct SecretKey {
        /// A file whose bytes, a final newline included, are the key.
        file_path: Option<PathBuf>,
        p12: KeyStore,
    }

    pub struct PublicKey {
        /// A PEM file with the public key or a certificate.
        pem_file_path: Option<PathBuf>,
        p12: KeyStore,
    }

    pub struct KeyStore {
        /// Or a PKCS #12 file.
        file_path: Option<PathBuf>,
        /// Its password.
        password: Secret,
        /// The key's name in it.
        key_alias: String,
    }

    pub struct HttpIdentity {
        /// The service that decides on a login.
        [in "request"] url: Option<Url>,
        /// The method. The JSON body is sent with any.
        [in "request"] http_method: HttpMethod = HttpMethod::Get,
        /// Further headers.
        [in "request"] headers: Secret<Fields>,
        /// Time for its answer.
        [in "request"] timeout_millis: Count = Within(30_000),
        /// The statuses that mean yes. `?` is one character, and `*` any number.
        [in "authentication.response-expectation"] status_codes: Vec<String> = vec!["2??".into()],
        /// Headers that a yes must have.
        [as "authentication.response-expectation.headers"] expected_headers: Fields,
        /// Fields that its body must have.
        [in "authentication.response-expectation"] body_fields: Fields = authenticated(),
    }

    pub struct Ldap {
        /// The subtree that holds the users.
        base_dn: String,
        [as "admin"] search_server: LdapServer,
        /// The DN that searches. Empty searches anonymously.
        [in "admin"] username: String,
        /// Its password.
        [in "admin"] password: Secret,
        [as "user"] bind_server: LdapServer,
        /// What finds a user's entry.
        [in "user"] search_filter: String = format!("uid={USER_ID}"),
    }

    pub struct LdapServer {
        /// The directory's host: for searches under `admin`, and for users' binds under `user`.
        host: String = "localhost".into(),
        /// Its port.
        port: u16 = 389,
        /// Whether to speak LDAPS.
        [as "ssl.enabled"] is_secure: bool = false,
    }
}

choices! {
    pub enum IdentityKind {
        Password = "PASSWORD",
        Jwt = "JWT",
        Http = "HTTP",
        Ldap = "LDAP",
        Noop = "NOOP",
    }

    pub enum HttpMethod {
        Get = "GET",
        Post = "POST",
        Put = "PUT",
        Patch = "PATCH",
        Delete = "DELETE",
        Options = "OPTIONS",
    }
}

impl HttpMethod {
    pub fn name(self) -> &'static str {
        self.options()[self as usize]
    }
}

fn authenticated() -> Fields {
    Fields::from_iter([("authenticated".into(), true.into())])
}

/// Kinds of request, by their numbers and as they were written.
#[derive(Clone, Debug, Default)]
pub struct Requests(Vec<(u32, String)>);

impl Requests {
    #[inline]
    pub fn has(&self, kind: &RequestKind) -> bool {
        self.0.iter().any(|(number, _)| *number == kind.number())
    }
}

impl Value for Requests {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let find = |written: String| {
            let letters = written.replace(['_', '-'], "");
            let is_meant = |name: &str| letters.eq_ignore_ascii_case(&format!("{name}Request"));
            RequestKind::NAMES.iter().find(|(_, name)| is_meant(name)).map(|(number, _)| (*number, written))
        };
        let requests = texts(text)?.into_iter().map(find).collect::<Option<_>>();
        requests.map(|it| self.0 = it).ok_or("a list of requests such as CREATE_GROUP_REQUEST".into())
    }

    fn json(&self) -> Json {
        json!(Vec::from_iter(self.0.iter().map(|(_, name)| name)))
    }

    fn kind(&self) -> &'static str {
        "texts"
    }
}
