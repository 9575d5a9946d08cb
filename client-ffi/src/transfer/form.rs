//! The `multipart/form-data` around an upload, in the order that S3 wants: the file comes last.

use super::Pair;

pub(super) struct Form {
    pub boundary: String,
    pub before_file: String,
    pub after_file: String,
}

impl Form {
    /// Values go unchanged, so nobody may be able to guess `boundary`. `media_type` has no control characters.
    pub fn new(boundary: String, pairs: &[Pair], id: &str, name: Option<&str>, media_type: Option<&str>) -> Self {
        let part = |key| format!("--{boundary}\r\nContent-Disposition: form-data; name={}", quoted(key));
        let fields = pairs.iter().map(|[key, value]| (&**key, &**value));
        let mut before_file = String::new();
        for (key, value) in fields.chain([("key", id)]).chain(media_type.map(|it| ("Content-Type", it))) {
            before_file += &format!("{}\r\n\r\n{value}\r\n", part(key));
        }
        let (name, media_type) = (quoted(name.unwrap_or(id)), media_type.unwrap_or("application/octet-stream"));
        before_file += &format!("{}; filename={name}\r\nContent-Type: {media_type}\r\n\r\n", part("file"));
        Self { before_file, after_file: format!("\r\n--{boundary}--\r\n"), boundary }
    }
}

/// As browsers do it, and a backslash too, which some parsers take for an escape.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' | '\0'..='\x1f' | '\x7f' => quoted += &format!("%{:02X}", u32::from(letter)),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

#[test]
fn the_file_comes_last_and_names_stay_inside_their_quotes() {
    let pairs = [["policy".into(), "a\r\n\"b".into()], ["x\"\r\n".into(), "".into()]];
    let form = Form::new("B".into(), &pairs, "7", Some("海\"\r\n\\"), Some("image/png"));
    let expected = [
        "\"policy\"\r\n\r\na\r\n\"b\r\n",
        "\"x%22%0D%0A\"\r\n\r\n\r\n",
        "\"key\"\r\n\r\n7\r\n",
        "\"Content-Type\"\r\n\r\nimage/png\r\n",
        "\"file\"; filename=\"海%22%0D%0A%5C\"\r\nContent-Type: image/png\r\n\r\n",
    ];
    assert_eq!(
        form.before_file,
        expected.map(|it| format!("--B\r\nContent-Disposition: form-data; name={it}")).concat()
    );
}
