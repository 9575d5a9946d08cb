//! Times every request and endpoint on a store of a million users, and on one a tenth of its size.
//!
//! `cargo bench --bench scale` builds both under `target/tmp` the first time, which takes minutes, and times a copy: 8 GB.

#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[macro_use]
#[path = "../../tests/server/client.rs"]
mod client;
#[allow(dead_code)]
#[path = "../../tests/server/process.rs"]
mod process;

mod admin;
mod crowd;
mod fill;
mod requests;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use turms_proto::{DataKind, RequestKind};

use self::client::Client;
use self::process::Process;

const SIZES: [i64; 2] = [100_000, 1_000_000];

/// Samples by name.
#[derive(Default)]
struct Times(BTreeMap<String, Vec<Duration>>);

impl Times {
    fn time<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.add(name, start.elapsed());
        result
    }

    fn add(&mut self, name: &str, sample: Duration) {
        self.0.entry(name.into()).or_default().push(sample);
    }

    /// Named by its number, and by the remark.
    fn ask(&mut self, client: &mut Client, remark: &str, kind: RequestKind) -> Option<DataKind> {
        let data = self.time(&format!("{:>4} {remark}", kind.number()), || client.ok(kind));
        client.forget_pushes();
        data
    }

    fn millis(&mut self, name: &str, quantile: f64) -> f64 {
        let samples = self.0.get_mut(name).unwrap();
        samples.sort_unstable();
        samples[(quantile * (samples.len() - 1) as f64).round() as usize].as_secs_f64() * 1e3
    }
}

fn measure(users: i64) -> Times {
    let (folder, mut times) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("scale-{users}")), Times::default());
    if !folder.join("filled").exists() {
        let _ = std::fs::remove_dir_all(&folder);
        turms_server::testing::with_service(&folder.join("data"), async |service| fill::fill(service, users).await);
        std::fs::write(folder.join("filled"), "").unwrap();
    }
    // The requests change the store.
    let copy = tempfile::tempdir_in(&folder).unwrap();
    process::copy_data(&folder, copy.path());
    let folder = copy.path();
    let start = || Process::start(folder, requests::SETTINGS);
    let server = times.time("start", start);
    let crowd = crowd::Crowd::log_in(&server, users);
    // The first pass warms the caches.
    requests::time_all(&server, users, &mut Times::default());
    requests::time_all(&server, users, &mut times);
    admin::time_all(&server, users, &mut times);
    drop(server);
    crowd.come_back(&times.time("start", start), &mut times);
    // It makes the kernel forget the files.
    let evict = "-type f -exec dd if={} iflag=nocache count=0 status=none ;";
    assert!(
        Command::new("sync")
            .status()
            .and(Command::new("find").arg(folder).args(evict.split(' ')).status())
            .unwrap()
            .success()
    );
    requests::time_cold(&times.time("start, cold", start), users, &mut times);
    times
}

fn main() {
    turms_server::runtime::raise_open_file_limit().unwrap();
    let [mut small, mut large] = SIZES.map(measure);
    println!(
        "| What, in ms | Small p50 | Small p99 | Large p50 | Large p99 | Large / small |\n|---|---|---|---|---|---|"
    );
    for name in Vec::from_iter(large.0.keys().cloned()) {
        let [[a, b], [c, d]] = [&mut small, &mut large].map(|times| [0.5, 0.99].map(|it| times.millis(&name, it)));
        println!("| {name} | {a:.2} | {b:.2} | {c:.2} | {d:.2} | {:.1} |", c / a);
    }
}
