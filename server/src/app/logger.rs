//! Logs, written by a thread of their own. When it falls behind, lines are dropped and counted; nobody waits.

use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result};
use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use smol::channel::{Receiver, Sender, bounded};
use tracing::{Level, Metadata};
use tracing_subscriber::fmt::MakeWriter;

use crate::config::{LogFormat, LogLevel, Settings};
use crate::runtime::Threads;

const MAX_WAITING_LINES: usize = 1024;

/// Dropping it writes what is waiting.
pub struct Logger {
    queue: Queue,
    _thread: Threads,
}

#[derive(Clone)]
struct Queue {
    lines: Sender<(Level, Vec<u8>)>,
    dropped: Arc<AtomicUsize>,
}

/// With the least important level that it takes.
type Sink = (Level, Box<dyn Write + Send>);

impl Logger {
    /// For the whole process, so at most once.
    pub fn start(settings: &Settings) -> Result<Self> {
        let logging = &settings.logging;
        let mut sinks: Vec<Sink> = Vec::new();
        if logging.to_console {
            sinks.push((level(logging.console_level), Box::new(io::stderr())));
        }
        if logging.to_file {
            sinks.push((level(logging.file_level), Box::new(open_file(settings)?)));
        }
        let (lines, waiting) = bounded(MAX_WAITING_LINES);
        let queue = Queue { lines, dropped: Arc::default() };
        let most = sinks.iter().map(|(level, _)| *level).max().unwrap_or(Level::ERROR);
        let format = tracing_subscriber::fmt().with_writer(queue.clone()).with_max_level(most).with_target(false);
        match logging.format {
            LogFormat::Text => format.with_thread_names(true).init(),
            LogFormat::Json => format.with_thread_names(true).json().flatten_event(true).init(),
        }
        let (mut thread, dropped) = (Threads::default(), queue.dropped.clone());
        thread.spawn("turms-log".into(), move || write(&waiting, &dropped, sinks))?;
        Ok(Self { queue, _thread: thread })
    }
}

impl Drop for Logger {
    fn drop(&mut self) {
        self.queue.lines.close();
    }
}

fn level(level: LogLevel) -> Level {
    [Level::TRACE, Level::DEBUG, Level::INFO, Level::WARN, Level::ERROR][level as usize]
}

fn open_file(settings: &Settings) -> Result<FileRotate<AppendCount>> {
    let logging = &settings.logging;
    let path = std::path::absolute(settings.log_file())?;
    // FileRotate would keep a failure to open to itself.
    let opened = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| File::options().create(true).append(true).open(&path));
    opened.with_context(|| format!("cannot write the log {}", path.display()))?;
    let compression = if logging.compresses { Compression::OnRotate(0) } else { Compression::None };
    let limit = ContentLimit::BytesSurpassed(logging.max_file_size_mb.0 << 20);
    Ok(FileRotate::new(path, AppendCount::new(logging.max_files.0), limit, compression, None))
}

fn write(waiting: &Receiver<(Level, Vec<u8>)>, dropped: &AtomicUsize, mut sinks: Vec<Sink>) {
    while let Ok((level, line)) = waiting.recv_blocking() {
        for (_, sink) in sinks.iter_mut().filter(|(least, _)| level <= *least) {
            // There is nowhere to report that a log cannot be written. FileRotate panics if its folder has gone bad.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| sink.write_all(&line)));
        }
        if waiting.is_empty()
            && let count @ 1.. = dropped.swap(0, Relaxed)
        {
            tracing::warn!("{count} log lines were dropped");
        }
    }
}

/// The formatter writes each line in one call.
struct Line<'a>(&'a Queue, Level);

impl Write for Line<'_> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.0.lines.try_send((self.1, line.to_vec())).is_err() {
            self.0.dropped.fetch_add(1, Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> MakeWriter<'a> for Queue {
    type Writer = Line<'a>;

    fn make_writer(&'a self) -> Line<'a> {
        Line(self, Level::ERROR)
    }

    fn make_writer_for(&'a self, event: &Metadata<'_>) -> Line<'a> {
        Line(self, *event.level())
    }
}
