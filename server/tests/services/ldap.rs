//! Logins against OpenLDAP's `slapd`.

use std::fs;

use tempfile::TempDir;
use turms_proto::*;
use turms_server::testing::TestServer;

use crate::client::{Client, code};
use crate::programs::{Daemon, command, free_port, run};

/// Its rules let only the admin search, and take a name with an empty password for an anonymous bind.
const CONFIG: &str = "include /etc/ldap/schema/core.schema
modulepath /usr/lib/ldap
moduleload back_mdb
allow bind_anon_dn
TLSCertificateFile certificate.pem
TLSCertificateKeyFile key.pem
database mdb
suffix o=test
rootdn cn=admin,o=test
rootpw hush
directory .
access to * by anonymous auth
";

const ODD_PASSWORD: &str = "*)(uid=*\\ 密码";

struct Directory {
    folder: TempDir,
    /// For LDAP and LDAPS.
    ports: [u16; 2],
}

impl Directory {
    fn new() -> Self {
        let (folder, keys) =
            (TempDir::new().unwrap(), rcgen::generate_simple_self_signed(["localhost".into()]).unwrap());
        let mut entries = String::from("dn: o=test\nobjectClass: organization\no: test\n\n");
        for (name, id, password) in
            [("a", 1, "secret"), ("b\\, (c)", 2, ODD_PASSWORD), ("twin", 3, "secret"), ("twain", 3, "secret")]
        {
            let cn = name.replace('\\', "");
            entries += &format!("dn: cn={name},o=test\nobjectClass: person\nobjectClass: uidObject\ncn: {cn}\nsn: x\n");
            entries += &format!("uid: {id}\nuserPassword: {password}\n\n");
        }
        let (certificate, key) = (keys.cert.pem(), keys.signing_key.serialize_pem());
        for (name, text) in
            [("slapd.conf", CONFIG), ("entries", &entries), ("certificate.pem", &certificate), ("key.pem", &key)]
        {
            fs::write(folder.path().join(name), text).unwrap();
        }
        run(folder.path(), "/usr/sbin/slapadd -f slapd.conf -l entries");
        Self { folder, ports: [free_port(), free_port()] }
    }

    fn start(&self) -> Daemon {
        let urls = format!("ldap://127.0.0.1:{} ldaps://127.0.0.1:{}", self.ports[0], self.ports[1]);
        Daemon::start(command(self.folder.path(), "/usr/sbin/slapd -d 0 -f slapd.conf -h").arg(urls), self.ports[1])
    }

    /// It searches in the clear, and binds over TLS.
    fn server(&self, admin_password: &str, trusted: &Self) -> TestServer {
        let settings = [
            "type=LDAP",
            "ldap.base-dn=o=test",
            "ldap.admin.username=cn=admin,o=test",
            &format!("ldap.admin.password={admin_password}"),
            &format!("ldap.admin.port={}", self.ports[0]),
            &format!("ldap.user.port={}", self.ports[1]),
            "ldap.user.ssl.enabled=true",
        ];
        let settings = settings.map(|it| format!("turms.gateway.session.identity-access-management.{it}"));
        let trust = format!("turms.security.trusted-certificates={}/certificate.pem", trusted.folder.path().display());
        TestServer::start(&Vec::from_iter(settings.iter().chain([&trust]).map(String::as_str)))
    }
}

fn log_in(server: &TestServer, user_id: i64, password: &str) -> Code {
    code(&Client::tcp(server.tcp()).call(request!(CreateSession {
        version: 1,
        user_id,
        password: Some(password.into())
    })))
}

#[test]
fn the_directory_decides_and_a_password_is_only_ever_a_password() {
    let directory = Directory::new();
    let (_slapd, server) = (directory.start(), directory.server("hush", &directory));
    assert_eq!([log_in(&server, 1, "secret"), log_in(&server, 2, ODD_PASSWORD)], [Code::OK; 2]);
    for password in ["", " ", "*", "Secret", "secret\0", ODD_PASSWORD] {
        assert_eq!(log_in(&server, 1, password), Code::LOGIN_AUTHENTICATION_FAILED, "{password:?}");
    }
    assert_eq!([4, -1].map(|user| log_in(&server, user, "secret")), [Code::LOGGING_IN_USER_NOT_ACTIVE; 2]);
    assert_eq!(log_in(&server, 3, "secret"), Code::SERVER_INTERNAL_ERROR);
}

#[test]
fn a_directory_that_is_away_or_not_trusted_admits_nobody_and_one_that_is_back_does() {
    let directory = Directory::new();
    let (slapd, server) = (directory.start(), directory.server("hush", &directory));
    for misled in [directory.server("wrong", &directory), directory.server("hush", &Directory::new())] {
        assert_eq!(log_in(&misled, 1, "secret"), Code::SERVER_INTERNAL_ERROR);
    }
    assert_eq!(log_in(&server, 1, "secret"), Code::OK);
    drop(slapd);
    let slapd = directory.start();
    assert_eq!(log_in(&server, 1, "secret"), Code::OK);
    drop(slapd);
    assert_eq!(log_in(&server, 1, "secret"), Code::SERVER_INTERNAL_ERROR);
}
