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
    })
}

fn argon2id(password: &str, memory_kib: u32, passes: u32, salt: &[u8]) -> Result<[u8; 32]> {
    let mut hash = [0; 32];
    let params = Params::new(memory_kib, passes, 1, None).map_err(internal)?;
    let memory = scratch(Block::default(), params.block_count());
    let hasher = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
    hasher.hash_password_into_with_memory(password.as_bytes(), salt, &mut hash, memory).map(|()| hash).map_err(internal)
}

fn sha256(password: &str, salt: [u8; 8]) -> [u8; 32] {
    Sha256::new().chain_update(salt).chain_update(password).finalize().into()
}

pub(super) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(internal)
}

fn internal(error: impl ToString) -> Refusal {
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
