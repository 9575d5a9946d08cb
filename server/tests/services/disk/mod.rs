//! A disk that keeps only what was synced, under the real server.
//!
//! It promises no more than POSIX does: a file's sync keeps its bytes, and only its folder's sync keeps its name.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::thread::JoinHandle;

use fastrand::Rng;
use tempfile::TempDir;

use crate::process::{BINARY, Process};
use crate::programs::run;

const SECTOR: usize = 512;
/// fjall makes its journal this long at once, and we put nothing into it.
const SPARSE_BYTES: u64 = 64 << 20;

static SHIM: LazyLock<PathBuf> = LazyLock::new(|| {
    let (folder, source) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/services/disk/shim.c"));
    run(folder, &format!("cc -std=c23 -D_GNU_SOURCE -shared -fPIC -o shim.so {source}"));
    folder.join("shim.so")
});

/// Each name's inode.
type Names = BTreeMap<OsString, u64>;

struct Inode {
    /// It keeps the number from being used again.
    handle: File,
    synced: Content,
}

#[derive(Clone)]
enum Content {
    File(Vec<u8>),
    Folder(Names),
}

pub struct Platter {
    inodes: BTreeMap<u64, Inode>,
    root: u64,
}

impl Platter {
    /// All that is there counts as synced.
    fn new(root: &Path) -> Self {
        let mut platter = Self { inodes: BTreeMap::new(), root: 0 };
        platter.root = platter.know(root).unwrap();
        let mut todo = vec![platter.root];
        while let Some(inode) = todo.pop() {
            if let Content::Folder(names) = platter.sync(inode) {
                todo.extend(names.into_values());
            }
        }
        platter
    }

    fn know(&mut self, path: &Path) -> Option<u64> {
        let handle = File::open(path).ok()?;
        let metadata = handle.metadata().unwrap();
        let synced = if metadata.is_dir() { Content::Folder(Names::new()) } else { Content::File(Vec::new()) };
        self.inodes.entry(metadata.ino()).or_insert(Inode { handle, synced });
        Some(metadata.ino())
    }

    fn present(&mut self, inode: u64) -> Content {
        let Inode { handle, synced } = &self.inodes[&inode];
        if let Content::File(_) = synced {
            let mut bytes =
                vec![0; Some(handle.metadata().unwrap().len()).filter(|it| *it != SPARSE_BYTES).unwrap_or(0) as usize];
            let count = handle.read_at(&mut bytes, 0).unwrap();
            return Content::File(bytes[..count].into());
        }
        let entries =
            fs::read_dir(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(handle))).into_iter().flatten();
        let paths = Vec::from_iter(entries.flatten().map(|it| (it.file_name(), it.path())));
        Content::Folder(paths.into_iter().filter_map(|(name, path)| Some((name, self.know(&path)?))).collect())
    }

    fn sync(&mut self, inode: u64) -> Content {
        let present = self.present(inode);
        self.inodes.get_mut(&inode).unwrap().synced = present.clone();
        present
    }

    /// What a loss of power just now might leave.
    pub fn lose_power(&mut self, target: &Path, random: &mut Rng) {
        // Of what is not synced: nothing, about half, or nearly all.
        let share = [0, 128, 240][random.usize(..3)];
        self.leave(self.root, target, random, share);
    }

    fn leave(&mut self, inode: u64, path: &Path, random: &mut Rng, share: u8) {
        match (self.inodes[&inode].synced.clone(), self.present(inode)) {
            (Content::File(old), Content::File(new)) => {
                let length = match random.u8(..) < share {
                    true if random.bool() => new.len(),
                    true => random.usize(old.len().min(new.len())..=old.len().max(new.len())),
                    false => old.len(),
                };
                let mut bytes = old;
                bytes.resize(length, 0);
                for (kept, written) in
                    bytes.chunks_mut(SECTOR).zip(new.chunks(SECTOR)).filter(|_| random.u8(..) < share)
                {
                    let count = kept.len().min(written.len());
                    kept[..count].copy_from_slice(&written[..count]);
                }
                fs::write(path, bytes).unwrap();
            }
            (Content::Folder(old), Content::Folder(new)) => {
                fs::create_dir_all(path).unwrap();
                for name in BTreeSet::from_iter(old.keys().chain(new.keys())) {
                    let names = if random.u8(..) < share { &new } else { &old };
                    names.get(name).into_iter().for_each(|inode| self.leave(*inode, &path.join(name), random, share));
                }
            }
            _ => unreachable!("an inode keeps its kind"),
        }
    }
}

/// A sync, with the name of the thread that makes it.
#[derive(Clone)]
pub struct Call {
    pub path: PathBuf,
    pub thread: String,
}

pub fn is_in_tables(path: &Path) -> bool {
    path.components().any(|it| it.as_os_str() == "tables")
}

/// What becomes of a sync.
pub enum Fate {
    Done,
    /// It seems to succeed, as if the server had left it out.
    Skipped,
    Failed(i32),
}

/// A folder for a server, whose data is in `data`.
pub struct Rig {
    pub folder: TempDir,
    thread: Option<JoinHandle<()>>,
}

impl Rig {
    /// `judge` sees each sync before it takes effect.
    pub fn new(folder: TempDir, mut judge: impl FnMut(&Call, &mut Platter) -> Fate + Send + 'static) -> Self {
        let mut rig = Self::with_real_disk(folder);
        let folder = &rig.folder;
        let (listener, mut platter) =
            (UnixListener::bind(folder.path().join("disk")).unwrap(), Platter::new(&folder.path().join("data")));
        let serve = move || {
            for mut call in listener.incoming().map(Result::unwrap) {
                let mut request = [0; 8];
                // A server that has been killed may leave a call unfinished.
                let Ok(()) = call.read_exact(&mut request) else { continue };
                let [process, file] = [0, 4].map(|at| i32::from_ne_bytes(request[at..at + 4].try_into().unwrap()));
                let link = PathBuf::from(format!("/proc/{process}/fd/{file}"));
                let Some((inode, path)) = platter.know(&link).zip(fs::read_link(&link).ok()) else {
                    if process == 0 { return } else { continue }
                };
                let thread = fs::read_to_string(format!("/proc/{process}/comm")).unwrap_or_default();
                let error = match judge(&Call { path, thread }, &mut platter) {
                    Fate::Done => (platter.sync(inode), 0).1,
                    Fate::Skipped => 0,
                    Fate::Failed(error) => error,
                };
                let _ = call.write_all(&error.to_ne_bytes());
            }
        };
        rig.thread = Some(std::thread::spawn(serve));
        rig
    }

    pub fn with_real_disk(folder: TempDir) -> Self {
        fs::create_dir_all(folder.path().join("data")).unwrap();
        fs::write(folder.path().join("clock"), 0_i64.to_ne_bytes()).unwrap();
        Self { folder, thread: None }
    }

    pub fn start(&self, settings: &[&str]) -> Process {
        Process::start_as(Command::new(BINARY).env("LD_PRELOAD", &*SHIM), self.folder.path(), settings)
    }

    pub fn set_clock(&self, seconds_ahead: i64) {
        let clock = File::options().write(true).open(self.folder.path().join("clock")).unwrap();
        clock.write_all_at(&seconds_ahead.to_ne_bytes(), 0).unwrap();
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        // No process has the number 0.
        let _ = UnixStream::connect(self.folder.path().join("disk")).map(|mut call| call.write_all(&[0; 8]));
        assert!(self.thread.take().is_none_or(|it| it.join().is_ok()) || std::thread::panicking());
    }
}
