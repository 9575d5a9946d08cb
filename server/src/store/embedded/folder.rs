//! The store's folder: its lock, and the file that marks its format.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{At, damaged, unavailable};
use crate::runtime::{create_dir_durably, sync_dir};
use crate::store::Result;

const FORMAT_VERSION: u32 = 1;
const MARKER: &str = "FORMAT";

pub(super) struct Folder {
    root: PathBuf,
    /// Seeds the log's checksums, so that no user can put a valid entry into a message.
    pub salt: u64,
    _lock: File,
}

pub(in crate::store) fn root(data_dir: &Path) -> PathBuf {
    data_dir.join("store")
}

impl Folder {
    /// `prepare` fills a new store. A store exists only once that has succeeded.
    pub(super) fn open(data_dir: &Path, prepare: impl FnOnce(&Self) -> Result) -> Result<Self> {
        let root = root(data_dir);
        let lock = crate::store::disk::lock(&root, data_dir)?;
        let marker = root.join(MARKER);
        let mut folder = Self { root, salt: 0, _lock: lock };
        if marker.try_exists().at(&marker)? {
            folder.salt = read_marker(&folder.root)?;
        } else {
            folder.create(&marker, prepare)?;
        }
        Ok(folder)
    }

    pub(super) fn log(&self) -> PathBuf {
        self.root.join("log")
    }

    pub(super) fn tables(&self) -> PathBuf {
        self.root.join("tables")
    }

    /// For the names of rebuilt tables, and of whatever an earlier start made before it was cut short.
    pub(super) fn sync(&self) -> Result {
        sync_dir(&self.root).at(&self.root)
    }

    fn create(&mut self, marker: &Path, prepare: impl FnOnce(&Self) -> Result) -> Result {
        let log = self.log();
        create_dir_durably(&log).at(&log)?;
        for file in fs::read_dir(&log).at(&log)? {
            if file.and_then(|file| file.metadata()).at(&log)?.len() > 0 {
                return Err(damaged(marker, "it is missing, though the log has data"));
            }
        }
        // With nothing logged, these can only be the remains of a first start that was cut short.
        if self.tables().exists() {
            fs::remove_dir_all(self.tables()).at(&self.tables())?;
        }
        self.salt = getrandom::u64().map_err(|error| unavailable(marker, error))?;
        prepare(self)?;

        let draft = marker.with_extension("new");
        let write = |mut file: File| file.write_all(marker_text(self.salt).as_bytes()).and_then(|()| file.sync_all());
        File::create(&draft).and_then(write).at(&draft)?;
        fs::rename(&draft, marker).at(marker).and_then(|()| self.sync())
    }
}

/// It has a checksum because a wrong salt would make the whole log look torn.
fn marker_text(salt: u64) -> String {
    format!("turms-store {FORMAT_VERSION} {salt:016x} {:016x}\n", xxh3_64(&salt.to_be_bytes()))
}

/// Returns the salt.
pub(super) fn read_marker(root: &Path) -> Result<u64> {
    let path = &root.join(MARKER);
    let text = String::from_utf8_lossy(&fs::read(path).at(path)?).into_owned();
    let mut words = text.split(' ').skip(1);
    if let Some(version) = words.next().and_then(|word| word.parse::<u32>().ok()).filter(|it| *it != FORMAT_VERSION) {
        return Err(unavailable(
            path,
            format_args!("the store has format {version}; this server reads {FORMAT_VERSION}"),
        ));
    }
    let salt = words.next().and_then(|word| u64::from_str_radix(word, 16).ok());
    salt.filter(|salt| marker_text(*salt) == text).ok_or_else(|| damaged(path, "its checksum is wrong"))
}
