//! `turms-server load`: fake users who chat, to find out what a server holds. It needs only what Turms has too.

mod bots;
mod link;
mod tally;
mod user;

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hyper::Uri;
use smol::lock::Semaphore;
use smol::{LocalExecutor, Timer};

pub use self::bots::chat_for_demo;
use self::link::Dialer;
use self::tally::Tally;
use self::user::{Run, User};

const LOGINS_AT_ONCE: usize = 64;

#[derive(clap::Args)]
pub struct Options {
    /// A node: tcp://, tls://, ws:// or wss://. Users are spread over several
    #[arg(long, value_name = "URL", default_value = "tcp://127.0.0.1:11510")]
    server: Vec<Uri>,
    /// The certificates to trust for TLS, as a PEM file [default: the system's]
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(2..))]
    users: u32,
    /// The first user's id. The others follow it
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(i64).range(1..i64::MAX >> 1))]
    first_user: i64,
    /// The users' password
    #[arg(long, default_value = "load")]
    password: String,
    /// The root admin's password. With it, missing users are created first
    #[arg(long, value_name = "PASSWORD")]
    admin_password: Option<String>,
    /// The admin API
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8510")]
    admin: Uri,
    /// Messages a second from each user, whether or not the server keeps up. 0 only holds the connections
    #[arg(long, default_value_t = 10.0, conflicts_with = "window")]
    rate: f64,
    /// In place of a rate: keep this many sends of each user unanswered. Lift the server's rate limit first
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    window: Option<u64>,
    /// Bytes of text in a message
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(24..))]
    size: u16,
    /// Give each message a client key, with which a resend is harmless. Turms ignores it
    #[arg(long, value_name = "KIND")]
    keys: Option<Keys>,
    #[arg(long, default_value_t = 10)]
    seconds: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Keys {
    /// UUIDs of version 7, which cost the server least
    Rising,
    /// 16 random bytes
    Random,
}

/// Fails if anything was lost.
pub fn run(options: Options) -> Result<()> {
    ensure!((0.0..=1e6).contains(&options.rate), "--rate must be from 0 to 1000000");
    crate::runtime::raise_open_file_limit()?;
    let dialer = Dialer::new(options.ca.clone())?;
    let (places, tally) = (Semaphore::new(LOGINS_AT_ONCE), RefCell::new(Tally::new()));
    let (options, dialer, places, tally) = (&options, &dialer, &places, &tally);
    let ids = options.first_user..options.first_user + i64::from(options.users);
    let executor = LocalExecutor::new();
    smol::block_on(executor.run(async {
        if let Some(password) = &options.admin_password {
            progress("creating users");
            link::create_users(dialer, &options.admin, password, ids.clone(), &options.password).await?;
        }
        let log_in = |(id, server): (i64, _)| {
            executor.spawn(async move {
                let _place = places.acquire().await;
                User::log_in(dialer, server, id, &options.password)
                    .await
                    .with_context(|| format!("user {id} at {server}"))
            })
        };
        let (started, logins) = (Instant::now(), Vec::from_iter(ids.zip(options.server.iter().cycle()).map(log_in)));
        let mut users = Vec::new();
        for login in logins {
            users.push(login.await?);
            if users.len() % 100 == 0 {
                progress(&format!("{} users logged in", users.len()));
            }
        }
        let login_time = started.elapsed();

        let run = Run::new(options);
        let chats: Vec<_> = users.into_iter().map(|user| executor.spawn(user.chat(run, tally))).collect();
        while !tally.borrow().is_over(run.end) {
            Timer::after(Duration::from_millis(50)).await;
            tally.borrow_mut().progress(run.start).inspect(|line| progress(line));
        }
        drop(chats);
        let _ = writeln!(io::stderr());
        let tally = tally.borrow();
        write!(
            io::stdout(),
            "{} users logged in within {login_time:.2?}\n{}",
            options.users,
            tally.report(run.start, run.end)
        )?;
        ensure!(tally.is_lossless(), "some messages or connections were lost");
        Ok(())
    }))
}

/// On a terminal each line replaces the last.
fn progress(line: &str) {
    let _ = if io::stderr().is_terminal() {
        write!(io::stderr(), "\r{line}\x1b[K")
    } else {
        writeln!(io::stderr(), "{line}")
    };
}
