//! Every read of a raw pointer from C.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use libc::{c_char, size_t};

use super::result::Failure;
use crate::Error;

/// Bytes that belong to someone else. `data` may be NULL if `length` is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct turms_bytes {
    pub data: *const u8,
    pub length: size_t,
}

impl From<&[u8]> for turms_bytes {
    fn from(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), length: bytes.len() }
    }
}

impl Default for turms_bytes {
    fn default() -> Self {
        Self { data: std::ptr::null(), length: 0 }
    }
}

pub(super) fn required<T>(argument: Option<T>, name: &'static str) -> Result<T, Failure> {
    argument.ok_or(Failure::Null(name))
}

/// Sets an output to NULL or 0, which is what the caller finds there after a failure.
pub(super) fn cleared<T: Default>(out: &mut MaybeUninit<T>) -> &mut T {
    out.write(T::default())
}

/// # Safety
/// `text` is NULL, or a NUL-terminated string that stays unchanged for `'a`.
pub(super) unsafe fn string<'a>(text: *const c_char, name: &'static str) -> Result<Option<&'a str>, Failure> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: not NULL, and the caller vouches for the rest.
    unsafe { CStr::from_ptr(text) }.to_str().map(Some).map_err(|_| Failure::NotUtf8(name))
}

/// # Safety
/// `first` is NULL, or points to `count` elements that stay unchanged for `'a`.
pub(super) unsafe fn array<'a, T>(first: *const T, count: usize, name: &'static str) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    if first.is_null() {
        return Err(Failure::Null(name));
    }
    if std::alloc::Layout::array::<T>(count).is_err() {
        return Err(Error::InvalidArgument("a length is larger than any array").into());
    }
    // SAFETY: not NULL and of a possible size, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}
