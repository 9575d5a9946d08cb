//! What Linux says of the process, its cgroup (version 1 or 2) and the machine. What cannot be read sets no limit.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;

use super::Memory;

/// The unit of CPU time in `/proc`, which is fixed on every architecture that Rust builds for.
const TICK: Duration = Duration::from_millis(10);

pub struct Probe {
    /// The lower of the machine's memory and the cgroup's limit.
    pub memory_limit_bytes: u64,
    /// The cores that we may use, perhaps a fraction.
    pub cores: f64,
    /// The cgroup whose memory limit binds, and that limit.
    cgroup: Option<(PathBuf, u64)>,
}

/// The number after `name`, in a file of such lines.
fn field(text: &str, name: &str) -> Option<u64> {
    let mut lines = text.lines().map(str::split_whitespace);
    lines.find_map(|mut words| words.next().filter(|word| *word == name).and(words.next())?.parse().ok())
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// From the first of these files that has one.
fn number(folder: &Path, names: [&str; 2]) -> Option<u64> {
    names.iter().find_map(|name| text(folder.join(name)).trim().parse().ok())
}

/// Our cgroup for a controller, and those above it. In a container only the top one may be visible.
fn cgroups(membership: &str, mount: &Path, controller: &str) -> Vec<PathBuf> {
    let folders = membership.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let is_relevant = controllers.is_empty() || controllers.split(',').any(|it| it == controller);
        let root = mount.join(controllers);
        is_relevant.then(|| Path::new(path.trim_start_matches('/')).ancestors().map(move |it| root.join(it)))
    });
    folders.flatten().collect()
}

fn cpu_quota(folder: &Path) -> Option<f64> {
    let files = ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"].map(|name| text(folder.join(name))).join(" ");
    let mut numbers = files.split_whitespace().map(|word| word.parse::<u32>().ok().map(f64::from));
    Some(numbers.next()?? / numbers.next()??)
}

impl Probe {
    pub fn new() -> Self {
        Self::of(&text("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"))
    }

    fn of(membership: &str, mount: &Path) -> Self {
        let machine = field(&text("/proc/meminfo"), "MemTotal:").map_or(u64::MAX, |kib| kib << 10);
        let limits = cgroups(membership, mount, "memory")
            .into_iter()
            .filter_map(|folder| number(&folder, ["memory.max", "memory.limit_in_bytes"]).map(|limit| (folder, limit)));
        let cgroup = limits.filter(|(_, limit)| *limit < machine).min_by_key(|(_, limit)| *limit);
        let cores = std::thread::available_parallelism().map_or(1, usize::from) as f64;
        let cores = cgroups(membership, mount, "cpu").iter().filter_map(|it| cpu_quota(it)).fold(cores, f64::min);
        Self { memory_limit_bytes: cgroup.as_ref().map_or(machine, |(_, limit)| *limit), cores, cgroup }
    }

    pub fn memory(&self) -> Memory {
        let in_system = field(&text("/proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
        let in_cgroup = self.cgroup.as_ref().and_then(|(folder, limit)| {
            let stats = text(folder.join("memory.stat"));
            let stat = |name| field(&stats, &format!("total_{name}")).or_else(|| field(&stats, name)).unwrap_or(0);
            let cache = stat("inactive_file") + stat("active_file") + stat("slab_reclaimable");
            let used = number(folder, ["memory.current", "memory.usage_in_bytes"])?;
            Some(limit.saturating_sub(used.saturating_sub(cache)))
        });
        Memory {
            resident_bytes: resident_bytes(),
            available_bytes: in_system.into_iter().chain(in_cgroup).min().unwrap_or(u64::MAX),
        }
    }

    pub fn cpu_time(&self) -> Duration {
        cpu_time(Path::new("/proc/self"))
    }
}

pub struct Machine {
    pub total_bytes: u64,
    pub available_bytes: u64,
    /// From 0 to 1, since the last call.
    pub cpu_usage: f64,
}

pub fn machine() -> Machine {
    /// All ticks and the busy ones, at the last two readings that were far enough apart to tell anything.
    static READINGS: Mutex<[(u64, u64); 2]> = Mutex::new([(0, 0); 2]);
    const LEAST_TICKS: u64 = 100;
    let (memory, stat) = (text("/proc/meminfo"), text("/proc/stat"));
    let [total_bytes, available_bytes] =
        ["MemTotal:", "MemAvailable:"].map(|name| field(&memory, name).unwrap_or(0) << 10);
    // The fourth and fifth are idle time.
    let ticks = Vec::from_iter(stat.split_whitespace().skip(1).take(8).filter_map(|word| word.parse::<u64>().ok()));
    let (all, idle) = (ticks.iter().sum::<u64>(), ticks.iter().skip(3).take(2).sum::<u64>());
    let mut readings = READINGS.lock();
    if all >= readings[1].0 + LEAST_TICKS {
        *readings = [readings[1], (all, all - idle)];
    }
    let (last_all, last_busy) = readings[0];
    let cpu_usage = (all - idle).saturating_sub(last_busy) as f64 / all.saturating_sub(last_all).max(1) as f64;
    Machine { total_bytes, available_bytes, cpu_usage: cpu_usage.min(1.0) }
}

pub fn resident_bytes() -> u64 {
    field(&text("/proc/self/status"), "VmRSS:").unwrap_or(0) << 10
}

fn cpu_time(task: &Path) -> Duration {
    let stat = text(task.join("stat"));
    let after_name = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    TICK.mul_f64(after_name.skip(11).take(2).filter_map(|ticks| ticks.parse::<u64>().ok()).sum::<u64>() as f64)
}

/// CPU time by the threads' names.
pub fn threads() -> BTreeMap<String, Duration> {
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten().map(|task| task.path());
    let mut times = BTreeMap::new();
    tasks.for_each(|task| *times.entry(text(task.join("comm")).trim().into()).or_default() += cpu_time(&task));
    times
}

#[test]
fn both_versions_of_cgroups_give_the_tightest_limits_and_leave_page_cache_out() {
    let version_2: &[_] = &[
        ("a/memory.max", "1000\n"),
        ("a/memory.current", "900\n"),
        ("a/memory.stat", "anon 300\ninactive_file 500\nactive_file 100\n"),
        ("a/b/memory.max", "max\n"),
        ("a/cpu.max", "max 100000\n"),
        ("a/b/cpu.max", "25000 100000\n"),
    ];
    let version_1: &[_] = &[
        ("memory/memory.limit_in_bytes", "1000\n"),
        ("memory/memory.usage_in_bytes", "900\n"),
        ("memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500\ntotal_active_file 100\n"),
        ("cpu,cpuacct/cpu.cfs_quota_us", "25000\n"),
        ("cpu,cpuacct/cpu.cfs_period_us", "100000\n"),
    ];
    for (membership, files) in
        [("0::/a/b\n", version_2), ("4:memory:/hidden\n2:cpu,cpuacct:/hidden\n0::/\n", version_1)]
    {
        let mount = tempfile::TempDir::new().unwrap();
        for (path, content) in files.iter().map(|(name, content)| (mount.path().join(name), content)) {
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
        }
        let probe = Probe::of(membership, mount.path());
        assert_eq!((probe.memory_limit_bytes, probe.memory().available_bytes, probe.cores), (1000, 700, 0.25));
    }
}
