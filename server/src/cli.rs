//! The command line.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use async_signal::{Signal, Signals};
use clap::{Args, Parser, Subcommand};
use smol::stream::StreamExt;

use crate::app::{Addresses, Logger, Server};
use crate::config::{Loaded, Sources, Ssl};
use crate::{load, runtime};

/// An instant-messaging server that speaks the Turms protocol.
#[derive(Parser)]
#[command(name = "turms-server", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server (the default)
    Serve(Options),
    /// Drive fake clients against a server, and report throughput, latency and losses
    Load(load::Options),
}

#[derive(Args)]
struct Options {
    /// A YAML file of settings. TURMS_* variables override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder for stored data [default: data]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// One setting, such as turms.gateway.tcp.port=11510. It overrides all else
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

pub fn main() -> ExitCode {
    runtime::tune_allocator();
    let cli = Cli::parse();
    let ended = match cli.command.unwrap_or(Command::Serve(cli.options)) {
        Command::Serve(options) => serve(options),
        Command::Load(options) => load::run(options),
    };
    ended.map_or_else(
        |error| {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn serve(options: Options) -> Result<()> {
    let text = |word: std::ffi::OsString| word.into_string().ok();
    let environment = std::env::vars_os().filter_map(|(name, value)| text(name).zip(text(value))).collect();
    let Loaded { mut settings, ignored } =
        Sources { file: options.config, environment, assignments: options.set }.load()?;
    settings.data_dir = options.data_dir.unwrap_or(settings.data_dir);
    // Declared before the server, so that it ends after it.
    let _logger = Logger::start(&settings)?;
    if !ignored.is_empty() {
        tracing::warn!("these settings have no effect: {}", Vec::from_iter(ignored).join(", "));
    }

    let data_dir = settings.data_dir.clone();
    let secure = |ssl: &Ssl, plain, secure| if ssl.enabled { secure } else { plain };
    let tcp_scheme = secure(&settings.gateway.tcp.ssl, "tcp", "tls");
    let websocket_scheme = secure(&settings.gateway.websocket.ssl, "ws", "wss");
    let admin_scheme = secure(&settings.admin_api.ssl, "http", "https");
    let server = Server::start(settings, |password| {
        say(format_args!("Root admin  turms, with the password {password} (shown only this once)"));
    })?;
    let mut signals = Signals::new([Signal::Term, Signal::Int])?;
    let Addresses { tcp, websocket, udp, admin } = server.addresses;
    say(format_args!("Data        {}", data_dir.display()));
    for (name, scheme, address) in [
        ("TCP", tcp_scheme, tcp),
        ("WebSocket", websocket_scheme, websocket),
        ("UDP", "udp", udp),
        ("Admin API", admin_scheme, admin),
    ] {
        address.inspect(|address| say(format_args!("{name:<11} {scheme}://{address}")));
    }
    smol::future::block_on(smol::future::or(async { drop(signals.next().await) }, server.shutdown_request()));
    Ok(())
}

/// Unlike `println!`, it survives a closed output.
fn say(line: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stdout(), "{line}");
}
