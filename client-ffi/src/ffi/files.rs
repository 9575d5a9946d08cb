//! Uploads and downloads.

use std::mem::MaybeUninit;

use libc::c_char;

use super::calls::{begin, target, turms_call};
use super::client::turms_client;
use super::pointer::{required, string};
use super::result::turms_result;
use crate::{Download, Error, Upload, transfer};

/// One of `TURMS_RESOURCE_*`.
pub type turms_resource = i32;

pub const TURMS_RESOURCE_USER_PICTURE: turms_resource = 0;
pub const TURMS_RESOURCE_GROUP_PICTURE: turms_resource = 1;
pub const TURMS_RESOURCE_ATTACHMENT: turms_resource = 2;

const NO_SUCH_RESOURCE: Error = Error::InvalidArgument("no such TURMS_RESOURCE");

/// Stores the file at `path` as the user's own picture, as the picture of the group `target_id`, or as an attachment.
/// That is shared with the group or the user `target_id`, as `is_group` says, or with nobody if it is 0. The completion
/// has the `id`. `name` and `media_type` may be NULL, though Turms needs them for an attachment.
///
/// Ownership: borrows its arguments. The file must stay unchanged until the completion.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_upload(
    client: Option<&turms_client>,
    resource: turms_resource,
    is_group: bool,
    target_id: i64,
    path: *const c_char,
    name: *const c_char,
    media_type: *const c_char,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    begin(client, call_out, |client| {
        // SAFETY: the header asks for strings.
        let (path, name, media_type) =
            unsafe { (string(path, "path")?, string(name, "name")?, string(media_type, "media_type")?) };
        let what = match resource {
            TURMS_RESOURCE_USER_PICTURE => Upload::UserPicture,
            TURMS_RESOURCE_GROUP_PICTURE => Upload::GroupPicture(target_id),
            TURMS_RESOURCE_ATTACHMENT => Upload::Attachment((target_id != 0).then(|| target(is_group, target_id))),
            _ => return Err(NO_SUCH_RESOURCE.into()),
        };
        Ok(transfer::upload(&client.shared, what, required(path, "path")?.as_ref(), name, media_type)?)
    })
}

/// Fetches the picture of the user or the group `id`, or the attachment `id`. The file at `path` is made or replaced
/// only once all of it has come.
///
/// Ownership: borrows its arguments.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_download(
    client: Option<&turms_client>,
    resource: turms_resource,
    id: i64,
    path: *const c_char,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    begin(client, call_out, |client| {
        // SAFETY: the header asks for a string.
        let path = required(unsafe { string(path, "path") }?, "path")?;
        let what = match resource {
            TURMS_RESOURCE_USER_PICTURE => Download::UserPicture(id),
            TURMS_RESOURCE_GROUP_PICTURE => Download::GroupPicture(id),
            TURMS_RESOURCE_ATTACHMENT => Download::Attachment(id),
            _ => return Err(NO_SUCH_RESOURCE.into()),
        };
        Ok(transfer::download(&client.shared, what, path.as_ref())?)
    })
}
