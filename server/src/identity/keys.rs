//! Reading the keys that tokens are checked with.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use aws_lc_rs::hmac::{self, HMAC_SHA256, HMAC_SHA384, HMAC_SHA512};
use aws_lc_rs::signature::*;
use p12_keystore::{KeyStoreEntry, Pkcs12ImportPolicy};
use x509_parser::prelude::{FromDer, Pem, SubjectPublicKeyInfo, X509Certificate};
use x509_parser::public_key::PublicKey as Parsed;

use crate::config::{Jwt, KeyStore, PublicKey, SecretKey};
use crate::transport::jws::Key;

enum Family {
    Rsa(&'static RsaParameters),
    /// With the bytes of a point.
    Curve(&'static EcdsaVerificationAlgorithm, usize),
}

pub(super) fn load(jwt: &Jwt) -> Result<Vec<(&'static str, Key)>> {
    let all = [
        ("HS256", secret(&jwt.hmac256, HMAC_SHA256)),
        ("HS384", secret(&jwt.hmac384, HMAC_SHA384)),
        ("HS512", secret(&jwt.hmac512, HMAC_SHA512)),
        ("RS256", public(&jwt.rsa256, Family::Rsa(&RSA_PKCS1_2048_8192_SHA256))),
        ("RS384", public(&jwt.rsa384, Family::Rsa(&RSA_PKCS1_2048_8192_SHA384))),
        ("RS512", public(&jwt.rsa512, Family::Rsa(&RSA_PKCS1_2048_8192_SHA512))),
        ("PS256", public(&jwt.ps256, Family::Rsa(&RSA_PSS_2048_8192_SHA256))),
        ("PS384", public(&jwt.ps384, Family::Rsa(&RSA_PSS_2048_8192_SHA384))),
        ("PS512", public(&jwt.ps512, Family::Rsa(&RSA_PSS_2048_8192_SHA512))),
        ("ES256", public(&jwt.ecdsa256, Family::Curve(&ECDSA_P256_SHA256_FIXED, 65))),
        ("ES384", public(&jwt.ecdsa384, Family::Curve(&ECDSA_P384_SHA384_FIXED, 97))),
        ("ES512", public(&jwt.ecdsa512, Family::Curve(&ECDSA_P521_SHA512_FIXED, 133))),
    ];
    let given = all.into_iter().filter_map(|(name, key)| Some((name, key.transpose()?)));
    given.map(|(name, key)| Ok((name, key.with_context(|| format!("the key for {name}"))?))).collect()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| path.display().to_string())
}

fn stored(KeyStore { file_path, password, key_alias }: &KeyStore) -> Result<Option<KeyStoreEntry>> {
    let Some(path) = file_path else { return Ok(None) };
    let store = p12_keystore::KeyStore::from_pkcs12(&read(path)?, &password.0, Pkcs12ImportPolicy::Relaxed);
    let store = store.with_context(|| format!("{} is not PKCS #12, or has another password", path.display()))?;
    let entry = store.entries().find(|(alias, _)| alias.eq_ignore_ascii_case(key_alias));
    Ok(Some(entry.with_context(|| format!("{} has no key {key_alias:?}", path.display()))?.1.clone()))
}

fn secret(settings: &SecretKey, algorithm: hmac::Algorithm) -> Result<Option<Key>> {
    let bytes = match (&settings.file_path, stored(&settings.p12)?) {
        (Some(path), _) => read(path)?,
        (None, Some(KeyStoreEntry::Secret(secret))) => secret.key().into(),
        (None, Some(_)) => bail!("it is not a secret key"),
        (None, None) => return Ok(None),
    };
    let least = algorithm.digest_algorithm().output_len();
    ensure!(bytes.len() >= least, "it is shorter than {least} bytes");
    Ok(Some(Key::Hmac(hmac::Key::new(algorithm, &bytes).into())))
}

fn public(settings: &PublicKey, family: Family) -> Result<Option<Key>> {
    let der = match (&settings.pem_file_path, stored(&settings.p12)?) {
        (Some(path), _) => {
            let text = String::from_utf8_lossy(&read(path)?).replace('\u{feff}', "");
            let is_public = |pem: &Pem| pem.label == "PUBLIC KEY" || pem.label == "CERTIFICATE";
            let pem = Pem::iter_from_buffer(text.as_bytes()).map_while(Result::ok).find(is_public);
            pem.with_context(|| format!("{} holds no PEM public key or certificate", path.display()))?.contents
        }
        (None, Some(KeyStoreEntry::Certificate(certificate))) => certificate.as_der().into(),
        (None, Some(KeyStoreEntry::PrivateKeyChain(chain))) => {
            chain.certs().first().context("it has no certificate")?.as_der().into()
        }
        (None, Some(_)) => bail!("it is not a key pair or a certificate"),
        (None, None) => return Ok(None),
    };
    let in_certificate = X509Certificate::from_der(&der).map(|(rest, it)| (rest, it.tbs_certificate.subject_pki));
    let (_, key) = in_certificate.or_else(|_| SubjectPublicKeyInfo::from_der(&der)).context("it is malformed")?;
    let bytes = key.subject_public_key.data.to_vec();
    Ok(Some(match (family, key.parsed()?) {
        (Family::Rsa(scheme), Parsed::RSA(key)) if (256..=1025).contains(&key.modulus.len()) => {
            Key::Public(UnparsedPublicKey::new(scheme, bytes))
        }
        (Family::Rsa(_), _) => bail!("it is not an RSA key of 2048 to 8192 bits"),
        (Family::Curve(curve, length), Parsed::EC(_)) if bytes.len() == length => {
            Key::Public(UnparsedPublicKey::new(curve, bytes))
        }
        _ => bail!("it is not a key of that algorithm's curve"),
    }))
}
