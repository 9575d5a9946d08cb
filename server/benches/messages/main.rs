//! The cost of a delivery under many loads, beside a floor and any peers. `docs/performance.md` has the method.

#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../../tests/server/process.rs"]
mod process;

mod chart;
mod crowd;
mod dialect;
mod floor;
mod loads;
mod servers;

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

use self::crowd::Figures;
use self::loads::Load;
use self::servers::Contender;

#[derive(Parser)]
struct Options {
    /// Only the loads of these names
    filters: Vec<String>,
    /// Another build of our server
    #[arg(long, value_name = "PROGRAM", default_value = process::BINARY)]
    server: PathBuf,
    /// A setting for ours, such as those of a cluster
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// nats-server, which is measured with and without JetStream
    #[arg(long, value_name = "PROGRAM")]
    nats: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM")]
    mosquitto: Option<PathBuf>,
    /// Of each run
    #[arg(long, default_value_t = 3)]
    seconds: u64,
    /// The one of median cost counts. Another comes first, to warm up
    #[arg(long, default_value = "3")]
    runs: std::num::NonZero<usize>,
    /// Draws the loads that the peers have run
    #[arg(long, value_name = "SVG")]
    chart: Option<PathBuf>,
    #[arg(long, hide = true)]
    be_floor: Option<std::net::SocketAddr>,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

fn measure(contender: &Contender, load: &Load, options: &Options) -> Figures {
    let server = contender.start(load);
    let mut crowd = crowd::Crowd::log_in(&server, load);
    let mut runs = Vec::from_iter((0..=options.runs.get()).map(|_| crowd.run(Duration::from_secs(options.seconds))));
    runs[1..].sort_by(|a, b| a.cpu_micros.total_cmp(&b.cpu_micros));
    Figures { failures: runs.iter().map(|run| run.failures).sum(), ..runs[runs.len() / 2] }
}

fn main() {
    let options = Options::parse();
    turms_server::runtime::raise_open_file_limit().unwrap();
    if let Some(address) = options.be_floor {
        floor::serve(address);
    }
    let mut contenders = vec![Contender::Floor, Contender::ours(options.server.clone(), options.set.clone())];
    contenders.extend(
        options.nats.iter().flat_map(|it| [Contender::Nats, Contender::JetStream].map(|kind| kind(it.clone()))),
    );
    contenders.extend(options.mosquitto.clone().map(Contender::Mosquitto));

    println!("| Load | Server | Deliveries a second | CPU µs each | / floor | p50, ms | p99, ms | MiB | Failed |");
    println!("{}|", "|---".repeat(9));
    let is_wanted = |load: &&Load| options.filters.is_empty() || options.filters.iter().any(|it| load.name == it);
    let mut panels = Vec::new();
    for load in loads::ALL.iter().filter(is_wanted) {
        let mut bars = Vec::new();
        for contender in &contenders[..if load.is_for_peers { contenders.len() } else { 2 }] {
            let Figures { rate, cpu_micros, p50_millis, p99_millis, mib, failures } =
                measure(contender, load, &options);
            bars.push((contender.name(), cpu_micros));
            let (names, ratio) = ([load.name, contender.name()].join(" | "), cpu_micros / bars[0].1);
            println!(
                "| {names} | {rate:.0} | {cpu_micros:.2} | {ratio:.1} | {p50_millis:.2} | {p99_millis:.2} | {mib} | {failures} |"
            );
        }
        panels.extend((load.is_for_peers && load.rate.is_none()).then_some((load.name, bars)));
    }
    if let Some(path) = &options.chart {
        std::fs::write(path, chart::draw(&panels)).unwrap();
    }
}
