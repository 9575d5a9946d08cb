//! Hashing and checking passwords. The slow hashes run on the compute pool.

use argon2::{Algorithm, Argon2, Block, Params, Version};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use turms_proto::Code;

use super::{Refusal, Result};
use crate::config::HashAlgorithm;
use crate::model::PasswordHash;
use crate::runtime::{Compute, scratch};

/// The argon2 crate's defaults, fixed here so that an upgrade changes nothing unseen.
const ARGON2_MEMORY_KIB: u32 = 19 << 10;
const ARGON2_PASSES: u32 = 2;
/// As in Turms.
const BCRYPT_COST: u32 = 10;

pub(super) async fn hash(compute: &Compute, algorithm: HashAlgorithm, password: String) -> Result<PasswordHash> {
    match algorithm {
        HashAlgorithm::Argon2id => {
            let (memory_kib, passes, salt) = (ARGON2_MEMORY_KIB, ARGON2_PASSES, random()?);
            let hash = compute.run_slow(move || argon2id(&password, memory_kib, passes, &salt)).await??;
            Ok(PasswordHash::Argon2id { memory_kib, passes, salt, hash })
        }
        HashAlgorithm::Bcrypt => {
            let hash = compute.run_slow(|| bcrypt::non_truncating_hash(password, BCRYPT_COST)).await?;
            hash.map(PasswordHash::Bcrypt).map_err(|_| Refusal::illegal("the password is too long for bcrypt"))
        }
        HashAlgorithm::SaltedSha256 => {
            random().map(|salt| PasswordHash::SaltedSha256 { salt, hash: sha256(&password, salt) })
        }
        HashAlgorithm::Noop => Ok(PasswordHash::Clear(password)),
    }
}

pub(super) async fn matches(compute: &Compute, stored: PasswordHash, password: String) -> Result<bool> {
    Ok(match stored {
        PasswordHash::Argon2id { memory_kib, passes, salt, hash } => {
            compute.run_slow(move || argon2id(&password, memory_kib, passes, &salt)).await??.ct_eq(&hash).into()
        }
        // The only error that a caller can cause is a password too long to be the stored one.
        PasswordHash::Bcrypt(hash) => {
            compute.run_slow(move || bcrypt::non_truncating_verify(password, &hash).unwrap_or(false)).await?
        }
        PasswordHash::SaltedSha256 { salt, hash } => sha256(&password, salt).ct_eq(&hash).into(),
        PasswordHash::Clear(stored) => stored.as_bytes().ct_eq(password.as_bytes()).into(),
        PasswordHash::TurmsBcrypt(stored) => {
            compute.run_slow(move || matches_turms_bcrypt(&stored, jvm_bytes(&password))).await?
        }
        PasswordHash::TurmsSaltedSha256(stored) => stored
            .split_first_chunk()
            .is_some_and(|(salt, hash)| sha256(jvm_bytes(&password), *salt).ct_eq(hash).into()),
        PasswordHash::TurmsClear(stored) => stored.ct_eq(&jvm_bytes(&password)).into(),
    })
}

/// A better hash of a password that has just matched, if the stored one is weaker than the algorithm.
pub(super) async fn upgrade(
    compute: &Compute,
    algorithm: HashAlgorithm,
    stored: &PasswordHash,
    password: &str,
) -> Option<PasswordHash> {
    let as_strong_as = match stored {
        PasswordHash::Argon2id { .. } => return None,
        PasswordHash::Bcrypt(_) | PasswordHash::TurmsBcrypt(_) => HashAlgorithm::Bcrypt,
        PasswordHash::SaltedSha256 { .. } | PasswordHash::TurmsSaltedSha256(_) => HashAlgorithm::SaltedSha256,
        PasswordHash::Clear(_) | PasswordHash::TurmsClear(_) => HashAlgorithm::Noop,
    };
    // The strongest is declared first. A failure leaves it to the next login.
    if (algorithm as u8) < as_strong_as as u8 { hash(compute, algorithm, password.into()).await.ok() } else { None }
}

/// Latin-1 if every character fits, and else UTF-16 as a little-endian host has it.
fn jvm_bytes(password: &str) -> Vec<u8> {
    let latin_1 = password.chars().map(u8::try_from).collect::<std::result::Result<_, _>>();
    latin_1.unwrap_or_else(|_| password.encode_utf16().flat_map(u16::to_le_bytes).collect())
}

/// The salt, all 24 bytes of the output, and the cost. The older form has no cost, and no zero byte after its key.
fn matches_turms_bcrypt(stored: &[u8], mut key: Vec<u8>) -> bool {
    let Some((salt, rest)) = stored.split_first_chunk().filter(|_| key.len() <= 72 && !key.contains(&0)) else {
        return false;
    };
    let (hash, cost) = match rest.split_at_checked(24) {
        Some((hash, [])) => (hash, BCRYPT_COST),
        Some((hash, &[cost @ 4..=16])) => (hash, cost.into()),
        _ => return false,
    };
    key.extend((key.is_empty() || rest.len() > 24 && key.len() < 72).then_some(0));
    bcrypt::bcrypt(cost, *salt, &key).ct_eq(hash).into()
}

fn argon2id(password: &str, memory_kib: u32, passes: u32, salt: &[u8]) -> Result<[u8; 32]> {
    let mut hash = [0; 32];
    let params = Params::new(memory_kib, passes, 1, None).map_err(internal)?;
    let memory = scratch(Block::default(), params.block_count());
    let hasher = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
    hasher.hash_password_into_with_memory(password.as_bytes(), salt, &mut hash, memory).map(|()| hash).map_err(internal)
}

fn sha256(password: impl AsRef<[u8]>, salt: [u8; 8]) -> [u8; 32] {
    Sha256::new().chain_update(salt).chain_update(password).finalize().into()
}

pub(super) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(internal)
}

/// Not negative.
pub(super) fn random_id() -> Result<i64> {
    random().map(|bytes| i64::from_le_bytes(bytes) & i64::MAX)
}

pub(super) fn internal(error: impl ToString) -> Refusal {
    Refusal::new(Code::SERVER_INTERNAL_ERROR, error.to_string())
}

#[test]
fn every_algorithm_takes_the_password_and_nothing_like_it() {
    use HashAlgorithm::*;
    let (compute, _threads) = Compute::start(2, 1).unwrap();
    smol::block_on(async {
        for algorithm in [Argon2id, Bcrypt, SaltedSha256, Noop] {
            let stored = hash(&compute, algorithm, "пароль🔑".into()).await.unwrap();
            for (given, is_right) in [("пароль🔑", true), ("пароль", false), (&"x".repeat(100), false)] {
                assert_eq!(matches(&compute, stored.clone(), given.into()).await, Ok(is_right), "{algorithm:?}");
            }
            let again = hash(&compute, algorithm, "пароль🔑".into()).await.unwrap();
            assert_eq!(again == stored, algorithm == Noop, "each hash has its own salt");
        }
    });
}

#[test]
fn turms_hashes_match_by_its_bytes_of_the_password() {
    use base64::prelude::*;
    let decoded = |text| BASE64_STANDARD.decode(text).unwrap();
    let bcrypt =
        |hash, cost: &[u8]| PasswordHash::TurmsBcrypt([b"0123456789abcdef", &decoded(hash)[..], cost].concat());
    let (compute, _threads) = Compute::start(2, 1).unwrap();
    // The bcrypt ones were made by Turms' own class.
    for (stored, password) in [
        (bcrypt("wTG3To6HT+uM2kpmrtU3W4U+SnbiZwV0", &[10]), "sécret"),
        (bcrypt("skNabCzyhvOT1oan9dF5apQXAl6rCoin", &[]), "sécret"),
        (bcrypt("vwsvcUgHyVJCUVAn7c9mp8Q9Aqr2WN6W", &[]), "密码"),
        (bcrypt("gZ1sYKyBl3gJC0DHe8SwswEj2SZ9kT1o", &[]), ""),
        (
            PasswordHash::TurmsSaltedSha256(decoded("MDEyMzQ1NjfQp1652S+1Q3usstPdINHCYJHiENp+Hei1iBws7gUh0w==")),
            "sécret",
        ),
        (PasswordHash::TurmsSaltedSha256(decoded("MDEyMzQ1NjfO97EV1ddk+HfxhrjBL24HjFnYeBAfVNWxTBQBmW9nGg==")), "密a🔑"),
        (PasswordHash::TurmsClear(b"s\xe9cret".into()), "sécret"),
    ] {
        for given in [password, "secret", "\0", &"x".repeat(100)] {
            assert_eq!(
                smol::block_on(matches(&compute, stored.clone(), given.into())),
                Ok(given == password),
                "{stored:?}"
            );
        }
    }
}
