//! Multipart forms, through to the stored file.

#![no_main]

use turms_fuzz::seed;
use turms_fuzz::server::{FORM, upload};

fn init() {
    let part = |name, value| format!("--B\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n");
    let fields = [part("key", "1"), part("Content-Type", "application/octet-stream"), part("x", "y")].concat();
    let forms = [FORM.into(), FORM.replacen("--B", &format!("{fields}--B"), 1)];
    assert!(forms.iter().all(|form: &String| upload(form.as_bytes()) == 204));
    seed("upload", forms);
}

libfuzzer_sys::fuzz_target!(init: init(), |form: &[u8]| {
    upload(form);
});
