//! Pictures and attachments. Their bytes are blobs, which lie beside the records.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{GroupId, Millis, UserId};

/// In the order of the protocol's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bucket {
    UserPicture,
    GroupPicture,
    Attachment,
}

impl Bucket {
    pub const ALL: [Self; 3] = [Self::UserPicture, Self::GroupPicture, Self::Attachment];

    pub fn name(self) -> &'static str {
        ["user-profile-picture", "group-profile-picture", "message-attachment"][self as usize]
    }

    /// With what follows it. The JavaScript client puts its number in place of its name.
    pub fn in_path(path: &str) -> Option<(Self, &str)> {
        Self::ALL.into_iter().zip(["/0/", "/1/", "/2/"]).find_map(|(bucket, number)| {
            let named = path.strip_prefix('/').and_then(|path| path.strip_prefix(bucket.name()));
            Some((bucket, named.map(|rest| rest.strip_prefix('/').unwrap_or(rest)).or(path.strip_prefix(number))?))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredFile {
    pub bucket: Bucket,
    /// A picture has its user's or group's.
    pub id: i64,
    pub media_type: Option<String>,
    pub creation_date: Millis,
    /// `None` for an attachment that is still to be uploaded.
    pub blob: Option<Blob>,
    /// `None` for a picture.
    pub sharing: Option<Sharing>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sharing {
    pub uploader_id: UserId,
    pub name: Option<String>,
    /// The group that it was uploaded to.
    pub home: Option<GroupId>,
    pub users: BTreeSet<UserId>,
    pub groups: BTreeSet<GroupId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blob {
    pub id: i64,
    pub size: u64,
}

/// A blob that no file has. It is written before the blob and removed after it, so a crash strands none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Litter {
    pub blob_id: i64,
    /// Until then an upload may still claim it.
    pub kept_until: Option<Millis>,
}

/// What signs files' URLs and meetings' tokens. It is made at the first start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SigningKeys {
    pub files: [u8; 32],
    pub meetings: [u8; 32],
}
