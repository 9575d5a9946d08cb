//! The C ABI. The doc comments here become `include/turms_client.h`.
//!
//! A pointer to one object is an `Option` of a reference or a `Box`, which has a C pointer's layout and cannot be used
//! unchecked. Strings and arrays are raw pointers, which only [`pointer`] reads.

#![allow(unsafe_code, non_camel_case_types)]

mod calls;
mod client;
mod config;
mod event;
mod files;
mod message;
mod pointer;
mod receive;
mod result;
