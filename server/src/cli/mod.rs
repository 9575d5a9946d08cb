//! The command line.

mod demo;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use async_signal::{Signal, Signals};
use clap::{Args, Parser, Subcommand};
use smol::future::{FutureExt, block_on};
use smol::stream::StreamExt;

use crate::app::{self, Addresses, Logger, Server};
use crate::config::{Loaded, Settings, Sources, Ssl};
use crate::store::{Census, Store};
use crate::{load, runtime};

const EXAMPLES: &str = "\
Examples:
  turms-server --demo                          Look around, with nothing kept
  turms-server --config turms.yaml             Serve
  turms-server --set turms.gateway.tcp.port=7000
  turms-server config print                    List every setting";

/// An instant-messaging server that speaks the Turms protocol.
///
/// With no settings it serves TCP on 11510, WebSocket and files on 10510, and the admin API and the status page on
/// 127.0.0.1:8510.
#[derive(Parser)]
#[command(name = "turms-server", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server (the default)
    Serve(Serve),
    /// Run the collector of analytics events alone, without chat
    Collect(Options),
    /// Check or show the settings
    #[command(subcommand)]
    Config(Config),
    /// Give the admin `turms` a new password. Outside a cluster the server must be stopped
    ResetRootPassword {
        /// Read it from standard input, in place of making one up
        #[arg(long)]
        password_stdin: bool,
        #[command(flatten)]
        options: Options,
    },
    /// Verify every checksum and index of the embedded store. The server must be stopped
    Check(Options),
    /// Copy the embedded store and its files into a folder, and check the copy. The server may be running
    Backup {
        folder: PathBuf,
        #[command(flatten)]
        options: Options,
    },
    /// Copy a backup into a data folder that has no store, and check the copy
    Restore {
        folder: PathBuf,
        #[command(flatten)]
        options: Options,
    },
    /// Copy a stopped Turms' database into a new store, embedded or a cluster's. After a stop it goes on
    #[cfg(feature = "cluster")]
    Import {
        #[command(flatten)]
        origin: crate::import::Options,
        #[command(flatten)]
        options: Options,
    },
    /// Copy the embedded store into the empty database of turms.mongo.uri. After a stop it goes on
    #[cfg(feature = "cluster")]
    Migrate(Options),
    /// Drive fake clients against a server, and report throughput, latency and losses
    Load(load::Options),
}

#[derive(Subcommand)]
enum Config {
    /// Load the settings and the files that they name, and list what has no effect
    Check(Options),
    /// Show every setting's value as YAML, but no secret. Changes made through the admin API are not included
    Print(Options),
}

#[derive(Args)]
struct Serve {
    /// Use a throwaway store on loopback, with a few users chatting
    #[arg(long, conflicts_with = "data_dir")]
    demo: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
struct Options {
    /// A YAML file of settings, such as Turms' application.yaml. TURMS_* variables override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder for stored data [default: data]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// One setting, such as turms.gateway.tcp.port=11510. It overrides all else
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

impl Options {
    fn load(self) -> Result<Loaded> {
        let text = |word: std::ffi::OsString| word.into_string().ok();
        let environment = std::env::vars_os().filter_map(|(name, value)| text(name).zip(text(value))).collect();
        let mut loaded = Sources { file: self.config, environment, assignments: self.set }.load()?;
        loaded.settings.data_dir = self.data_dir.unwrap_or(loaded.settings.data_dir);
        Ok(loaded)
    }
}

pub fn main() -> ExitCode {
    runtime::tune_allocator();
    let cli = Cli::parse();
    run(cli.command.unwrap_or(Command::Serve(cli.serve))).map_or_else(
        |error| {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Serve(Serve { demo: false, options }) => serve(options.load()?, async |_| Ok(()))?,
        Command::Serve(Serve { demo: true, options }) => demo::run(options.load()?)?,
        Command::Collect(options) => {
            let mut loaded = options.load()?;
            let Settings { gateway, collector, storage, .. } = &mut loaded.settings;
            (gateway.tcp.enabled, gateway.websocket.enabled, gateway.udp.enabled) = (false, false, false);
            (storage.extra_port, collector.enabled) = (None, true);
            serve(loaded, async |_| Ok(()))?;
        }
        Command::Config(Config::Check(options)) => {
            let Loaded { settings, ignored } = options.load()?;
            app::check(&settings)?;
            ignored.iter().for_each(|name| say(format_args!("No effect   {name}")));
            say(format_args!("The settings are in order."));
        }
        Command::Config(Config::Print(options)) => {
            say(format_args!("{}", options.load()?.settings.to_yaml().trim_end()))
        }
        Command::ResetRootPassword { password_stdin, options } => {
            let given = password_stdin.then(|| io::read_to_string(io::stdin())).transpose()?;
            let password = app::reset_root_password(options.load()?.settings, given.map(|it| it.trim().into()))?;
            say(format_args!(
                "Root admin  turms, with the password {}",
                if password_stdin { "given" } else { &password }
            ));
        }
        Command::Check(options) => upkeep(options, |settings| app::check_store(&settings, report))?,
        Command::Backup { folder, options } => upkeep(options, |settings| app::backup(settings, &folder, report))?,
        Command::Restore { folder, options } => upkeep(options, |settings| app::restore(settings, folder, report))?,
        #[cfg(feature = "cluster")]
        Command::Import { origin, options } => app::import(options.load()?.settings, &origin)?,
        #[cfg(feature = "cluster")]
        Command::Migrate(options) => app::migrate(options.load()?.settings)?,
        Command::Load(options) => load::run(options)?,
    }
    Ok(())
}

fn upkeep(options: Options, work: impl FnOnce(Settings) -> Result<Census>) -> Result<()> {
    let mut settings = options.load()?.settings;
    // The file may be a running server's.
    settings.logging.to_file = false;
    let _logger = Logger::start(&settings)?;
    let Census { records, messages, files } = work(settings)?;
    say(format_args!("In order: {records} records, {messages} messages and {files} files."));
    Ok(())
}

fn report(line: &str) {
    say(format_args!("{line}"));
}

/// Until a signal or an admin says to stop. `beside` runs meanwhile, and its failure stops the server too.
fn serve(Loaded { settings, ignored }: Loaded, beside: impl AsyncFnOnce(&Server) -> Result<()>) -> Result<()> {
    // Declared before the server, so that it ends after it.
    let _logger = Logger::start(&settings)?;
    if !ignored.is_empty() {
        tracing::warn!("these settings have no effect: {}", Vec::from_iter(ignored).join(", "));
    }

    let data_dir = settings.data_dir.clone();
    let secure = |ssl: &Ssl, plain, secure| if ssl.enabled { secure } else { plain };
    let tcp_scheme = secure(&settings.gateway.tcp.ssl, "tcp", "tls");
    let websocket_scheme = secure(&settings.gateway.websocket.ssl, "ws", "wss");
    let file_scheme = secure(&settings.gateway.websocket.ssl, "http", "https");
    let collector_scheme = secure(&settings.collector.ssl, "http", "https");
    let admin_scheme = secure(&settings.admin_api.ssl, "http", "https");
    if settings.is_clustered() && Store::exists(&data_dir) {
        tracing::warn!(
            "the store in {} is not used in a cluster; `turms-server migrate` copies it",
            data_dir.display()
        );
    }
    let server = Server::start(settings, |password| {
        say(format_args!("Root admin  turms, with the password {password} (shown only this once)"));
    })?;
    let mut signals = Signals::new([Signal::Term, Signal::Int])?;
    let Addresses { tcp, websocket, files, collector, udp, webhook, admin } = server.addresses;
    say(format_args!("Data        {}", data_dir.display()));
    for (name, scheme, address, path) in [
        ("TCP", tcp_scheme, tcp, ""),
        ("WebSocket", websocket_scheme, websocket, ""),
        ("Files", file_scheme, files, ""),
        ("Collector", collector_scheme, collector, "/events"),
        ("UDP", "udp", udp, ""),
        ("Webhook", "http", webhook, ""),
        ("Status page", admin_scheme, admin, "/status/"),
        ("Admin API", admin_scheme, admin, ""),
    ] {
        address.inspect(|address| say(format_args!("{name:<11} {scheme}://{address}{path}")));
    }
    let stop = async {
        async { _ = signals.next().await }.or(server.shutdown_request()).await;
        Ok(())
    };
    block_on(stop.or(async { (beside(&server).await?, std::future::pending().await).1 }))
}

/// Unlike `println!`, it survives a closed output.
fn say(line: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stdout(), "{line}");
}
