use std::fs;

use super::*;

const FIRST_FILE: &str = "log/00000000000000000000.log";
const SEAL_BYTES: usize = 12;

/// Commits the messages "0", "1" and so on one by one, and returns the size of the first file after each.
fn fill(fixture: &Fixture, count: usize) -> Vec<usize> {
    let store = fixture.open().unwrap();
    let commit = |number: usize| {
        block_on(send(&store, draft(1, Party::User(2), &number.to_string())));
        fs::metadata(fixture.path(FIRST_FILE)).unwrap().len() as usize
    };
    (0..count).map(commit).collect()
}

fn count(store: &Store) -> Result<usize> {
    let messages = block_on(store.search(everything(2, Scope::Inbox)))?.messages;
    assert!(messages.iter().enumerate().all(|(number, it)| it.body.text == Some(number.to_string().into())));
    Ok(messages.len())
}

fn assert_damaged<T>(result: Result<T>, file: &str) {
    assert!(matches!(&result, Err(Error::Damaged(how)) if how.contains(file)), "{:?}", result.err());
}

#[test]
fn a_flipped_bit_anywhere_in_what_was_answered_is_reported_and_left_alone() {
    let fixture = Fixture::new(Limits::default());
    fill(&fixture, 3);
    let (path, good) = (fixture.path(FIRST_FILE), fs::read(fixture.path(FIRST_FILE)).unwrap());
    for place in 0..good.len() {
        let mut bad = good.clone();
        bad[place] ^= 1 << (place % 8);
        fs::write(&path, &bad).unwrap();
        if place < good.len() - SEAL_BYTES {
            assert_damaged(fixture.open(), FIRST_FILE);
            assert_eq!(fs::read(&path).unwrap(), bad);
        } else {
            assert_eq!(count(&fixture.open().unwrap()), Ok(3));
        }
    }
}

#[test]
fn a_torn_write_is_dropped_whatever_part_of_it_landed() {
    let fixture = Fixture::new(Limits::default());
    let sizes = fill(&fixture, 3);
    let (path, good) = (fixture.path(FIRST_FILE), fs::read(fixture.path(FIRST_FILE)).unwrap());
    let last_block = sizes[1] - SEAL_BYTES..sizes[2] - SEAL_BYTES;
    for place in last_block.clone().step_by(3) {
        let mut holed = good[..last_block.end].to_vec();
        holed[last_block.start..=place].fill(0xAA);
        for torn in [&good[..place], &holed] {
            fs::write(&path, torn).unwrap();
            let store = fixture.open().unwrap();
            assert_eq!(count(&store), Ok(2));
            block_on(send(&store, draft(1, Party::User(2), "2")));
            drop(store);
            assert_eq!(count(&fixture.open().unwrap()), Ok(3));
        }
    }
}

#[test]
fn damage_in_an_old_file_is_reported_when_it_is_read() {
    let fixture = Fixture::new(TINY);
    fill(&fixture, 1000);
    let mut bytes = fs::read(fixture.path(FIRST_FILE)).unwrap();
    bytes[45] ^= 1;
    fs::write(fixture.path(FIRST_FILE), bytes).unwrap();
    assert_damaged(count(&fixture.open().unwrap()), FIRST_FILE);
}

#[test]
fn a_missing_file_is_reported() {
    let fixture = Fixture::new(TINY);
    fill(&fixture, 1500);
    let mut files: Vec<_> = fs::read_dir(fixture.path("log")).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() > 2);
    files.push(fixture.path("FORMAT"));
    for file in files {
        fs::rename(&file, fixture.path("aside")).unwrap();
        assert_damaged(fixture.open(), "missing");
        fs::rename(fixture.path("aside"), &file).unwrap();
    }
    assert_eq!(count(&fixture.open().unwrap()), Ok(1500));
}

#[test]
fn a_store_that_is_in_use_newer_or_wrongly_marked_is_refused() {
    let fixture = Fixture::new(TINY);
    let refusal = || fixture.open().err().unwrap().to_string();
    let store = fixture.open().unwrap();
    assert!(refusal().contains("in use by another server"));
    drop(store);
    let marker = fs::read_to_string(fixture.path("FORMAT")).unwrap();
    fs::write(fixture.path("FORMAT"), marker.replace("store 1", "store 2")).unwrap();
    assert!(refusal().contains("has format 2"));
    let other_digit = if &marker[14..15] == "0" { "1" } else { "0" };
    fs::write(fixture.path("FORMAT"), [&marker[..14], other_digit, &marker[15..]].concat()).unwrap();
    assert_damaged(fixture.open(), "FORMAT");
}

fn files_in(folder: &Path) -> Vec<std::path::PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn whatever_file_of_the_tables_is_missing_or_flipped_all_is_there_or_an_error_says_so() {
    let (original, mut random) = (Fixture::new(TINY), fastrand::Rng::with_seed(1));
    let store = original.open().unwrap();
    for id in 1..=60 {
        let mut tx = Transaction::new(&store);
        block_on(tx.put(&User { id, name: format!("user {id}"), ..User::default() })).unwrap();
        block_on(tx.commit()).unwrap();
    }
    drop(store);
    fill(&original, 200);
    let mut outcomes = [0; 2];
    for file in files_in(&original.path("tables")) {
        let (inside, bytes) =
            (file.strip_prefix(original.path("")).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        for harm in 0..if bytes.is_empty() || inside.ends_with("jnl") { 1 } else { 6 } {
            let copy = Fixture::new(TINY);
            Store::snapshot(original.data_dir.path(), copy.data_dir.path(), |_, _, _| ()).unwrap();
            let mut flipped = bytes.clone();
            match harm {
                0 => fs::remove_file(copy.path(inside)).unwrap(),
                _ => {
                    flipped[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
                    fs::write(copy.path(inside), flipped).unwrap();
                }
            }
            let census = copy.open().and_then(|store| Ok((block_on(store.check(|_| ()))?, count(&store)?)));
            let is_set_aside =
                fs::read_dir(copy.path("")).unwrap().any(|it| it.unwrap().path().to_str().unwrap().contains("damaged"));
            assert!(is_set_aside || harm > 0 || !(inside.ends_with("jnl") || inside.ends_with("current")), "{inside}");
            outcomes[usize::from(census.is_ok())] += 1;
            match census {
                Ok((census, found)) => {
                    assert_eq!((census.records, census.messages, found), (60, 200, 200), "{inside} {harm}")
                }
                Err(error) => {
                    assert!(matches!(&error, Error::Damaged(how) if how.contains("tables")), "{inside} {harm}: {error}")
                }
            }
        }
    }
    assert!(outcomes.iter().all(|count| *count > 3), "{outcomes:?}");
}
