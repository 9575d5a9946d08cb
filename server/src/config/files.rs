//! The settings of the file store.

use super::Url;
use super::declare::{Entry, Node, join};

sections! {
    pub struct Storage {
        /// The start of files' URLs. Empty means the address that the client connected to, with the WebSocket port.
        public_url: Option<Url>,
        /// A further port that is served as the WebSocket one is, such as 9000 for clients left at their default.
        [as "http.port"] extra_port: Option<u16>,
        user_profile_picture: BucketRules,
        group_profile_picture: BucketRules,
        message_attachment: BucketRules = BucketRules { allowed_content_type: "*/*".into(), ..BucketRules::default() },
        /// Whether an attachment's id is enough to download it. Unsharing then takes nothing away.
        [in "message-attachment"] allow_unsigned_download: bool = false,
    }

    pub struct BucketRules {
        /// The media types that can be uploaded.
        allowed_content_type: String = "image/*".into(),
        /// The smallest file.
        min_size_bytes: u64 = 0,
        /// The largest.
        max_size_bytes: u64 = 1 << 20,
        /// Time to start an upload.
        upload_url_expire_after_seconds: u32 = 300,
        /// Time to start a signed download.
        download_url_expire_after_seconds: u32 = 300,
        /// Older files are deleted. 0 keeps them.
        expire_after_days: u32 = 0,
        /// If any, a download's `Referer` must match one. `?` is one character, and `*` any number.
        allowed_referrers: Vec<String>,
    }
}

impl Storage {
    /// By the bucket's number in the protocol.
    pub fn rules(&self, bucket: usize) -> &BucketRules {
        [&self.user_profile_picture, &self.group_profile_picture, &self.message_attachment][bucket]
    }
}
