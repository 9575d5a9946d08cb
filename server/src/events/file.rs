//! Rotating `.jsonl` files, a folder for each topic. One thread writes whatever is waiting, and syncs once.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use smol::channel::{Receiver, Sender, bounded};

use super::Batch;
use crate::config::FileSink;
use crate::model::{Map, now};
use crate::runtime::{Threads, create_dir_durably, create_dir_within, folder_of, sync_dir};

/// Each worker has at most one batch waiting, and so have the chat events.
const MAX_WAITING: usize = 2048;

type Submission = (Arc<Batch>, Sender<Result<(), String>>);

pub(super) struct Files {
    root: PathBuf,
    /// Dropped first, which ends the thread.
    submissions: Sender<Submission>,
    _thread: Threads,
}

struct Writer {
    root: PathBuf,
    settings: FileSink,
    open: Map<Arc<str>, Open>,
}

struct Open {
    file: File,
    path: PathBuf,
    since: Instant,
    synced: u64,
    written: u64,
}

/// Oldest first. A file is named after the Unix millisecond at which it was begun.
fn numbers(folder: &Path) -> io::Result<Vec<i64>> {
    let names = fs::read_dir(folder)?.map(|file| Ok(file?.file_name())).collect::<io::Result<Vec<_>>>()?;
    let number = |name: &str| name.strip_suffix(".jsonl").filter(|it| it.len() == 13)?.parse().ok();
    let mut numbers = Vec::from_iter(names.iter().filter_map(|name| number(name.to_str()?)));
    numbers.sort_unstable();
    Ok(numbers)
}

fn path(folder: &Path, number: i64) -> PathBuf {
    folder.join(format!("{number:013}.jsonl"))
}

impl Files {
    pub(super) fn new(settings: &FileSink, data_dir: &Path) -> io::Result<Self> {
        let root = settings.dir.clone().unwrap_or_else(|| data_dir.join("events"));
        let writer = Writer { root: root.clone(), settings: settings.clone(), open: Map::default() };
        let ((submissions, queue), mut thread) = (bounded(MAX_WAITING), Threads::default());
        thread.spawn("turms-sink".into(), move || writer.run(&queue))?;
        Ok(Self { root, submissions, _thread: thread })
    }

    pub(super) fn recover(&self) -> Result<()> {
        let folders = create_dir_durably(&self.root).and_then(|()| fs::read_dir(&self.root));
        for folder in folders.with_context(|| self.root.display().to_string())? {
            let folder = folder?.path();
            if let Some(last) = folder.is_dir().then(|| numbers(&folder)).transpose()?.and_then(|mut all| all.pop()) {
                let last = path(&folder, last);
                drop_torn_lines(&last).and_then(|()| sync_dir(&folder)).with_context(|| last.display().to_string())?;
            }
        }
        Ok(())
    }

    pub(super) async fn write(&self, batch: Arc<Batch>) -> Result<()> {
        let (reply, outcome) = bounded(1);
        // If it cannot be sent, `reply` is dropped with it.
        drop(self.submissions.send((batch, reply)).await);
        outcome.recv().await.context("it has stopped")?.map_err(|problem| anyhow!(problem))
    }
}

/// A crash can cut the last line short, and a loss of power can leave zeros in any that were not synced. No whole
/// line is ever dropped.
fn drop_torn_lines(path: &Path) -> io::Result<()> {
    let whole_lines = |out: &mut dyn Write| {
        let (mut lines, mut line, mut dropped) = (BufReader::new(File::open(path)?), Vec::new(), 0);
        while (line.clear(), lines.read_until(b'\n', &mut line)?).1 > 0 {
            match line.ends_with(b"\n") && !line.contains(&0) {
                true => out.write_all(&line)?,
                false => dropped += line.len(),
            }
        }
        out.flush().map(|()| dropped)
    };
    let dropped @ 1.. = whole_lines(&mut io::sink())? else { return File::open(path)?.sync_data() };
    tracing::warn!("{}: dropping {dropped} bytes of events that were never answered", path.display());
    let mended = File::create(path.with_extension("new"))?;
    whole_lines(&mut BufWriter::new(&mended)).and_then(|_| mended.sync_data())?;
    fs::rename(path.with_extension("new"), path)
}

impl Writer {
    fn run(mut self, queue: &Receiver<Submission>) {
        while let Ok(first) = queue.recv_blocking() {
            let (batches, replies): (Vec<_>, Vec<_>) =
                std::iter::once(first).chain(std::iter::from_fn(|| queue.try_recv().ok())).unzip();
            let outcome = self.write(batches).map_err(|error| format!("{error:#}"));
            if outcome.is_err() {
                // No torn line may stay. A file that cannot be cut back is left for the next to follow.
                self.open.retain(|_, open| open.file.set_len(open.synced).map(|()| open.written = open.synced).is_ok());
            }
            replies.into_iter().for_each(|reply| drop(reply.try_send(outcome.clone())));
        }
    }

    fn write(&mut self, batches: Vec<Arc<Batch>>) -> Result<()> {
        let (size, age) =
            ((self.settings.max_file_size_mb.0 as u64) << 20, self.settings.max_file_age_seconds.0 as u64);
        self.open.retain(|_, open| open.synced < size && open.since.elapsed() < Duration::from_secs(age));
        for lines in batches.iter().flat_map(|batch| batch.topics()) {
            let open = match self.open.entry(lines.topic.clone()) {
                std::collections::hash_map::Entry::Occupied(open) => open.into_mut(),
                std::collections::hash_map::Entry::Vacant(place) => {
                    let folder = self.root.join(&*lines.topic);
                    place.insert(begin(&folder, self.settings.max_files).with_context(|| folder.display().to_string())?)
                }
            };
            open.file.write_all(&lines.bytes).with_context(|| open.path.display().to_string())?;
            open.written += lines.bytes.len() as u64;
        }
        for open in self.open.values_mut().filter(|open| open.synced < open.written) {
            open.file.sync_data().with_context(|| open.path.display().to_string())?;
            open.synced = open.written;
        }
        Ok(())
    }
}

fn begin(folder: &Path, max_files: u32) -> io::Result<Open> {
    let older = create_dir_within(folder_of(folder), folder).and_then(|()| numbers(folder))?;
    // Names rise whatever the clock does.
    let new = path(folder, now().max(older.last().map_or(0, |last| last + 1)));
    let file = File::options().append(true).create_new(true).open(&new)?;
    // Or each failure would leave an empty file, to count among those that are kept.
    sync_dir(folder).inspect_err(|_| drop(fs::remove_file(&new)))?;
    let surplus = if max_files == 0 { 0 } else { (older.len() + 1).saturating_sub(max_files as usize) };
    // Another program may have taken one away.
    older[..surplus].iter().for_each(|number| drop(fs::remove_file(path(folder, *number))));
    Ok(Open { file, path: new, since: Instant::now(), synced: 0, written: 0 })
}
