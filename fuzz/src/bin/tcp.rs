//! TCP frames.

#![no_main]

use turms_fuzz::server::events;
use turms_server::fuzzing::Transport;

libfuzzer_sys::fuzz_target!(|wire: &[u8]| drop(events(|| Transport::Tcp, wire)));
