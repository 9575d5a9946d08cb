//! The root of the settings, and those of the listeners and logins. `docs/settings.md` is generated from them.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use ipnet::IpNet;

use super::declare::{Entry, Node, Value, join};
use super::*;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
const GIB: usize = 1 << 30;

pub(super) type Count = Within<1, { i32::MAX as usize }>;

sections! {
    pub struct Settings {
        /// The folder that holds all stored data.
        data_dir: PathBuf = "data".into(),
        runtime: Runtime,
        health_check: HealthCheck,
        logging: Logging,
        /// How long a shutdown may take before the process just exits.
        [as "shutdown.job-forced-timeout-millis"] shutdown_timeout_millis: u32 = 90_000,
        /// Whether to log the number of users online, once a minute if it has changed.
        [in "service.statistics"] log_online_users_number: bool = true,
        /// Memory for cached records and index blocks. It is cut to a sixteenth of the memory limit.
        [as "store.cache-size-bytes"] store_cache_bytes: Within<MIB, { 1024 * GIB }> = Within(32 * MIB),
        /// The size after which the log begins another file. Retention frees whole files.
        [in "store"] log_file_bytes: Within<{ 16 * KIB }, GIB> = Within(64 * MIB),
        gateway: Gateway,
        [as "security.password"] password: Password,
        [as "security.blocklist.ip"] address_blocklist: Blocklist,
        [as "security.blocklist.user-id"] user_blocklist: Blocklist,
        /// A PEM file with the certificates that vouch for the services we call. Empty means the system's.
        [in "security"] trusted_certificates: Option<PathBuf>,
        /// Requests that get 1102, such as `CREATE_GROUP_REQUEST`.
        [in "service.client-api"] disabled_endpoints: Requests,
        [in "service"] admin_api: AdminApi,
        cluster: Cluster,
        /// With `redis.uri` it makes this server a node of a cluster. Its path names the database, or else `turms`.
        [as "mongo.uri"] mongo_uri: Secret,
        /// `redis://` or `rediss://`, with `-sentinel` or `-cluster` before the colon for those.
        [as "redis.uri"] redis_uri: Secret,
        location: Location,
        [in "service"] user: User,
        [in "service"] group: Group,
        [in "service"] message: Message,
        [in "service"] conversation: Conversation,
        /// Whether users can be searched by name. The search is built in.
        [as "service.elasticsearch.use-case.user.enabled"] searches_users: bool = true,
        /// The same for groups.
        [as "service.elasticsearch.use-case.group.enabled"] searches_groups: bool = true,
        [in "service"] storage: Storage,
        [in "service.conference"] meeting: Meetings,
        [in "plugin"] livekit: LiveKit,
        [in "plugin"] antispam: Antispam,
        collector: Collector,
        events: ChatEvents,
        sink: Sinks,
        hooks: Hooks,
        [as "service.notification"] notices: Notices,
    }

    pub struct Runtime {
        /// How connections and handlers are spread over threads.
        shape: Shape = Shape::SubReactors,
        /// Threads that serve connections, under SUB_REACTORS. 0 means one for each core.
        worker_threads: Within<0, 1024> = Within(0),
        /// Threads for disk reads and password hashes. All but one may hash at a time, with 19 MiB each.
        compute_threads: Within<2, 1024> = Within(2),
    }

    pub struct Gateway {
        tcp: Listener = Listener { port: 11510, ..Listener::default() },
        websocket: Listener = Listener { port: 10510, ..Listener::default() },
        /// Whether a trusted proxy's `Forwarded` or `X-Forwarded-For` header names the client.
        [in "websocket.remote-address-source"] http_header_mode: Need = Need::Optional,
        /// The addresses and ranges whose PROXY and forwarding headers are believed.
        trusted_proxies: Vec<IpNet>,
        udp: Udp,
        client_api: ClientApi,
        session: Session,
        simultaneous_login: SimultaneousLogin,
        /// The `server_id` that clients get with their session.
        [in "service-discovery"] identity: String,
    }

    pub struct Listener {
        /// Whether to listen.
        enabled: bool = true,
        /// The address to listen on.
        host: IpAddr = Ipv4Addr::UNSPECIFIED.into(),
        /// The port. 0 takes a free one.
        port: u16,
        /// Connections that the kernel holds until they are accepted.
        backlog: Count = Within(4096),
        /// Time to log in. 0 or less means no limit.
        [in "session"] establish_timeout_millis: i32 = 300_000,
        /// Time for a client to hang up after its close status. Negative means no limit.
        [in "session"] close_timeout_millis: i32 = 120_000,
        /// Whether a trusted proxy's PROXY header names the client.
        [in "remote-address-source"] proxy_protocol_mode: Need = Need::Optional,
        ssl: Ssl,
    }

    pub struct Ssl {
        /// Whether to speak TLS 1.2 and 1.3, and nothing else.
        enabled: bool = false,
        /// A PEM file with the certificate chain. It is read again when it changes.
        certificate: Option<PathBuf>,
        /// A PEM file with the private key.
        certificate_private_key: Option<PathBuf>,
    }

    pub struct Udp {
        /// Whether to take heartbeats and logouts as datagrams.
        enabled: bool = false,
        /// The address to listen on.
        host: IpAddr = Ipv4Addr::UNSPECIFIED.into(),
        /// The port. 0 takes a free one.
        port: u16 = 12510,
    }

    pub struct ClientApi {
        /// The largest request. A larger one ends the connection.
        max_request_size_bytes: Within<1, { 64 * MIB }> = Within(16 * KIB),
        /// How far a client may fall behind in reading before it is disconnected.
        max_unsent_bytes: Within<KIB, GIB> = Within(4 * MIB),
        /// Whether clients get the reason for codes 1200 to 1299.
        return_reason_for_server_error: bool = false,
        rate_limiting: RateLimit = RateLimit { capacity: 200, initial_tokens: 200, tokens_per_period: 20, ..RateLimit::default() },
    }

    pub struct Session {
        /// Time without a request or heartbeat that ends a session. 0 or less means no limit.
        close_idle_session_after_seconds: i32 = 180,
        /// Whether a login is preceded by its session id.
        notify_clients_of_session_info_after_connected: bool = true,
        /// How long a resume token lasts.
        [as "resume-token.expire-after-seconds"] resume_token_seconds: u32 = 604_800,
        [as "identity-access-management"] identity: Identity,
    }

    pub struct SimultaneousLogin {
        /// Which device types of one user exclude each other.
        strategy: LoginStrategy = LoginStrategy::EachType,
        /// Who gives way in a conflict.
        login_conflict_strategy: LoginConflict = LoginConflict::DisconnectLoggedIn,
        /// Whether the device type UNKNOWN may log in.
        allow_device_type_unknown_login: bool = true,
        /// Whether the device type OTHERS may log in.
        allow_device_type_others_login: bool = true,
    }

    pub struct Password {
        /// The password of the admin `turms` in a new store. If empty, one is generated and printed once.
        initial_root_password: Secret,
        /// The hash for users' new passwords. Stored ones keep working, and a weaker one is replaced at its next login.
        user_password_encoding_algorithm: HashAlgorithm = HashAlgorithm::Argon2id,
        /// The hash for admins' new passwords.
        admin_password_encoding_algorithm: HashAlgorithm = HashAlgorithm::Argon2id,
    }

    pub struct AdminApi {
        /// Whether to serve the admin API.
        enabled: bool = true,
        /// The address to listen on.
        [in "http"] host: IpAddr = Ipv4Addr::LOCALHOST.into(),
        /// The port. 0 takes a free one.
        [in "http"] port: u16 = 8510,
        /// The host in this node's `adminApiAddress`. Empty means the one that the caller has used.
        [in "address"] advertise_host: String,
        /// Whether the port is added to it.
        [in "address"] attach_port_to_host: bool = true,
        /// The largest request body.
        [in "http"] max_request_body_size_bytes: Within<1, GIB> = Within(10 * MIB),
        /// Time for a connection to send the head of its next request.
        [in "http"] idle_timeout_millis: Count = Within(180_000),
        /// Time for a request's body to arrive.
        [in "http"] request_read_timeout_millis: Count = Within(180_000),
        /// If false, every caller is the root admin.
        use_authentication: bool = true,
        [in "http"] ssl: Ssl,
        rate_limiting: RateLimit,
        /// Records on a page when no size is given.
        default_available_records_per_request: Count = Within(10),
        /// The most records on a page.
        max_available_records_per_request: Count = Within(1000),
        /// Whether a DELETE without a filter deletes everything.
        allow_delete_without_filter: bool = false,
        /// The most hours in a count by hour.
        max_hour_difference_per_count_request: Count = Within(24),
        /// The most days in a count by day.
        max_day_difference_per_count_request: Count = Within(31),
        /// The most months in a count by month.
        max_month_difference_per_count_request: Count = Within(12),
    }
}

choices! {
    pub enum Shape {
        SingleThread = "SINGLE_THREAD",
        ThreadPool = "THREAD_POOL",
        SubReactors = "SUB_REACTORS",
    }

    pub enum Need {
        Required = "REQUIRED",
        Optional = "OPTIONAL",
        Disabled = "DISABLED",
    }

    pub enum LoginStrategy {
        EachType = "ALLOW_ONE_DEVICE_OF_EACH_DEVICE_TYPE_ONLINE",
        OneForAll = "ALLOW_ONE_DEVICE_FOR_ALL_DEVICE_TYPES_ONLINE",
        DesktopAndMobile = "ALLOW_ONE_DEVICE_OF_DESKTOP_AND_ONE_DEVICE_OF_MOBILE_ONLINE",
        DesktopOrBrowserAndMobile = "ALLOW_ONE_DEVICE_OF_DESKTOP_OR_BROWSER_AND_ONE_DEVICE_OF_MOBILE_ONLINE",
        DesktopAndBrowserAndMobile = "ALLOW_ONE_DEVICE_OF_DESKTOP_AND_ONE_DEVICE_OF_BROWSER_AND_ONE_DEVICE_OF_MOBILE_ONLINE",
        DesktopOrMobile = "ALLOW_ONE_DEVICE_OF_DESKTOP_OR_MOBILE_ONLINE",
        DesktopOrBrowserOrMobile = "ALLOW_ONE_DEVICE_OF_DESKTOP_OR_BROWSER_OR_MOBILE_ONLINE",
    }

    pub enum LoginConflict {
        DisconnectLoggedIn = "DISCONNECT_LOGGED_IN_DEVICES",
        DisconnectLoggingIn = "DISCONNECT_LOGGING_IN_DEVICE",
    }

    pub enum HashAlgorithm {
        Argon2id = "ARGON2ID",
        Bcrypt = "BCRYPT",
        SaltedSha256 = "SALTED_SHA256",
        Noop = "NOOP",
    }
}

impl Settings {
    pub fn log_file(&self) -> PathBuf {
        let path = &self.logging.file_path;
        path.strip_prefix("@HOME").map_or_else(|_| path.clone(), |rest| self.data_dir.join(rest))
    }
}

impl Gateway {
    pub fn trusts(&self, peer: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|range| range.contains(&peer))
    }

    /// The last hop that is not a trusted proxy. What lies before that one is its own invention.
    pub fn client(&self, peer: IpAddr, hops: &[Option<IpAddr>]) -> Option<IpAddr> {
        let mut speaker = peer;
        let hops = hops.iter().rev().map_while(|hop| *hop);
        hops.take_while(|hop| self.trusts(std::mem::replace(&mut speaker, *hop))).last()
    }
}

impl Session {
    /// Whether users must have a record and give its password.
    pub fn checks_passwords(&self) -> bool {
        self.identity.enabled && self.identity.kind == IdentityKind::Password
    }
}

impl Settings {
    pub fn is_clustered(&self) -> bool {
        !self.mongo_uri.0.is_empty()
    }
}
