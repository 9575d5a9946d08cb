//! Backups, the check, and stores of earlier versions.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::client::{Stop, eventually};
use crate::facts::{Fact, Load, SETTINGS, command, verify};
use crate::process::Process;

/// A store of the first format, with a list of what it holds. It must never be made again once that is released.
const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stores/format-1.tar.gz");

fn loaded(facts: usize, meanwhile: impl FnOnce(&Path, &Load)) -> (TempDir, Vec<Fact>) {
    let (folder, load) = (TempDir::new().unwrap(), Load::default());
    let server = Process::start(folder.path(), SETTINGS);
    Load::prepare(&server);
    std::thread::scope(|threads| {
        threads.spawn(|| load.run(&server, 1));
        let _stop = Stop(&load.is_over);
        eventually(|| load.facts.lock().unwrap().len() > facts);
        meanwhile(folder.path(), &load);
    });
    (folder, load.facts.into_inner().unwrap())
}

#[test]
fn a_backup_under_load_has_all_that_was_answered_before_it_and_is_restored_whole() {
    let mut backups = Vec::new();
    let (folder, _) = loaded(500, |folder, load| {
        for name in ["first", "second", "third"] {
            let mut facts = load.facts.lock().unwrap().clone();
            // The sink's files are its output, and no part of the store.
            facts.retain(|fact| !matches!(fact, Fact::Event(_)));
            let (is_done, output) = command(folder, &["backup", name]);
            assert!(is_done && output.contains("bytes of the log") && output.contains("2 files."), "{output}");
            backups.push((name, facts));
        }
        assert!(command(folder, &["check"]).1.contains("in use by another server"));
    });
    assert!(command(folder.path(), &["restore", "first"]).1.contains("holds a store already"));
    for (name, facts) in backups {
        let restored = TempDir::new().unwrap();
        assert!(command(restored.path(), &["restore", folder.path().join(name).to_str().unwrap()]).0);
        verify(restored.path(), &facts).unwrap();
    }

    let marker = folder.path().join("first/store/FORMAT");
    fs::write(&marker, fs::read_to_string(&marker).unwrap().replace("store 1", "store 2")).unwrap();
    assert!(command(folder.path(), &["restore", "first", "--data-dir", "new"]).1.contains("has format 2"));
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 0);
}

#[test]
fn the_check_names_a_file_that_is_damaged_or_missing_and_leaves_it_alone() {
    let (folder, _) = loaded(1500, |_, _| ());
    let inside = |path: &Path| fs::read_dir(path).unwrap().map(|it| it.unwrap().path());
    // A start ends what the kill has left unfinished.
    Process::start(folder.path(), SETTINGS).terminate();
    let blob = inside(&folder.path().join("data/files")).flat_map(|it| inside(&it)).next().unwrap();
    for file in [folder.path().join("data/store/log/00000000000000000000.log"), blob] {
        let (good, name) = (fs::read(&file).unwrap(), file.file_name().unwrap().to_str().unwrap());
        let mut bad = good.clone();
        bad[good.len() / 2] ^= 1;
        fs::write(&file, &bad).unwrap();
        for words in [&["check"][..], &["backup", "copy"]] {
            let (is_sound, output) = command(folder.path(), words);
            assert!(!is_sound && output.contains(&format!("{name} is damaged")), "{output}");
        }
        assert_eq!(fs::read(&file).unwrap(), bad);
        fs::remove_file(&file).unwrap();
        assert!(command(folder.path(), &["check"]).1.contains("is missing"));
        fs::write(&file, good).unwrap();
    }
    assert!(command(folder.path(), &["check"]).0);
}

#[test]
fn a_store_of_format_1_opens_whole() {
    let tar = |folder: &Path, words: &[&str]| {
        assert!(Command::new("tar").args(words).current_dir(folder).status().unwrap().success())
    };
    if !Path::new(FORMAT_1).exists() && std::env::var_os("UPDATE_GENERATED").is_some() {
        let (folder, facts) = loaded(700, |_, _| ());
        fs::write(folder.path().join("facts.json"), serde_json::to_vec(&facts).unwrap()).unwrap();
        tar(folder.path(), &["-czSf", FORMAT_1, "--owner=0", "--group=0", "--numeric-owner", "data", "facts.json"]);
    }
    let folder = TempDir::new().unwrap();
    tar(folder.path(), &["-xzf", FORMAT_1]);
    let facts: Vec<Fact> = serde_json::from_slice(&fs::read(folder.path().join("facts.json")).unwrap()).unwrap();
    assert!(facts.len() > 700);
    verify(folder.path(), &facts).unwrap();
    fs::remove_dir_all(folder.path().join("data/store/tables")).unwrap();
    verify(folder.path(), &facts).unwrap();
}
