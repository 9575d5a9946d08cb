//! The settings of limits, health checks and logs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Within;
use super::declare::{Entry, Node, Value, join};

sections! {
    pub struct RateLimit {
        /// The most tokens that a bucket holds. A request takes one.
        capacity: u32 = 50,
        /// The tokens in a new bucket.
        initial_tokens: u32 = 50,
        /// The tokens added for each period.
        tokens_per_period: u32 = 50,
        /// The period. 0 or less never refills.
        refill_interval_millis: i32 = 1000,
    }

    pub struct Blocklist {
        /// Whether this list is in force.
        enabled: bool = true,
        [in "auto-block"] corrupted_frame: AutoBlock,
        [in "auto-block"] corrupted_request: AutoBlock,
        [in "auto-block"] frequent_request: AutoBlock = AutoBlock { enabled: true, block_levels: BlockLevel::ladder(1000) },
    }

    pub struct AutoBlock {
        /// Whether such strikes lead to a block.
        enabled: bool = true,
        /// The strikes that reach each level, and the length of its block.
        block_levels: Vec<BlockLevel> = BlockLevel::ladder(5),
    }

    pub struct HealthCheck {
        /// Time between checks. Memory is checked each second, and ten times as often when under 512 MiB is left.
        check_interval_seconds: Within<1, 3600> = Within(3),
        /// Our own share of the CPU that we may use, above which long queues count as overload.
        [in "cpu"] unhealthy_load_threshold_percentage: Within<1, 100> = Within(95),
        /// Checks in a row that may find overload, or full buffer pools, before the server is unhealthy.
        [in "cpu"] retries: u32 = 5,
        /// The memory limit. 0 takes the lower of the machine's memory and the cgroup's limit.
        [as "memory.limit-bytes"] memory_limit_bytes: u64 = 0,
        /// The share of the memory limit that the process may use.
        [in "memory"] max_available_memory_percentage: Within<10, 100> = Within(95),
        /// The share of the buffer pools that may be lent.
        [in "memory"] max_available_direct_memory_percentage: Within<10, 100> = Within(95),
        /// Memory that must stay available. It is cut to an eighth of the memory limit.
        [in "memory"] min_free_system_memory_bytes: u64 = 128 << 20,
        /// Disk space that must stay free under the data folder.
        [as "disk.min-free-bytes"] min_free_disk_bytes: u64 = 128 << 20,
    }

    pub struct Cluster {
        /// The cluster's name.
        id: String = "turms".into(),
        /// This node's id. Empty means `main`, and in a cluster one made from the host and the data folder.
        [as "node.id"] node_id: String,
        /// Its name. Empty means its id.
        [as "node.name"] node_name: String,
        /// Its zone.
        [in "node"] zone: String,
        /// Its priority as a leader.
        [in "node"] priority: i32 = 0,
        /// Whether it may be the leader.
        [in "node"] leader_eligible: bool = true,
        /// If false, it serves no client until an admin makes it active.
        [in "node"] active_by_default: bool = true,
        /// How long the others wait for a node that has fallen silent. Logins and changes of permissions wait too.
        lease_seconds: Within<4, 60> = Within(6),
    }

    pub struct Logging {
        /// The form of a line.
        format: LogFormat = LogFormat::Text,
        /// Whether to log to standard error.
        [as "console.enabled"] to_console: bool = true,
        /// The least that is logged there.
        [as "console.level"] console_level: LogLevel = LogLevel::Info,
        /// Whether to log to a file.
        [as "file.enabled"] to_file: bool = false,
        /// The least that is logged there.
        [as "file.level"] file_level: LogLevel = LogLevel::Info,
        /// The file. `@HOME` stands for the data folder.
        [in "file"] file_path: PathBuf = "@HOME/log/turms.log".into(),
        /// The size at which the file is set aside, with `.1` added to its name.
        [in "file"] max_file_size_mb: Within<1, 4000> = Within(32),
        /// How many such files are kept.
        [in "file"] max_files: Within<1, 100_000> = Within(320),
        /// Whether they are gzipped.
        [as "file.compression.enabled"] compresses: bool = true,
    }
}

impl Cluster {
    pub fn lease(&self) -> std::time::Duration {
        std::time::Duration::from_secs(self.lease_seconds.0 as u64)
    }
}

choices! {
    pub enum LogFormat {
        Text = "TEXT",
        Json = "JSON",
    }

    pub enum LogLevel {
        Trace = "TRACE",
        Debug = "DEBUG",
        Info = "INFO",
        Warn = "WARN",
        Error = "ERROR",
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct BlockLevel {
    pub trigger_times_threshold: u32,
    pub block_duration_millis: i64,
    /// One strike is forgiven for each such time without a new one.
    pub reduce_one_trigger_time_interval_millis: i64,
}

impl Default for BlockLevel {
    fn default() -> Self {
        Self {
            trigger_times_threshold: 1,
            block_duration_millis: 600_000,
            reduce_one_trigger_time_interval_millis: 60_000,
        }
    }
}

impl BlockLevel {
    fn ladder(first_threshold: u32) -> Vec<Self> {
        let level = |(trigger_times_threshold, minutes): (u32, i64)| Self {
            trigger_times_threshold,
            block_duration_millis: minutes * 60_000,
            ..Self::default()
        };
        [(first_threshold, 10), (1, 30), (1, 60)].map(level).into()
    }
}
