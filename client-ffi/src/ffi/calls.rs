//! Calls to the server.

use std::mem::MaybeUninit;

use bytes::Bytes;
use libc::{c_char, size_t};
use turms_proto::{DeviceType, Proto, QueryConversationListRequest, RequestKind, TurmsRequest};

use super::client::turms_client;
use super::pointer::{array, cleared, required, string, turms_bytes};
use super::result::{Failure, guard, turms_result};
use crate::client::login;
use crate::{Client, Error, Target};

/// Names a call among its client's. Never 0.
pub type turms_call = i64;

/// One of `TURMS_DEVICE_*`. A user has at most one session of each.
pub type turms_device = i32;

pub const TURMS_DEVICE_DESKTOP: turms_device = 0;
pub const TURMS_DEVICE_BROWSER: turms_device = 1;
pub const TURMS_DEVICE_IOS: turms_device = 2;
pub const TURMS_DEVICE_ANDROID: turms_device = 3;
pub const TURMS_DEVICE_OTHERS: turms_device = 4;
pub const TURMS_DEVICE_UNKNOWN: turms_device = 5;

fn device_type(device: turms_device) -> Result<DeviceType, Error> {
    match device {
        TURMS_DEVICE_DESKTOP => Ok(DeviceType::DESKTOP),
        TURMS_DEVICE_BROWSER => Ok(DeviceType::BROWSER),
        TURMS_DEVICE_IOS => Ok(DeviceType::IOS),
        TURMS_DEVICE_ANDROID => Ok(DeviceType::ANDROID),
        TURMS_DEVICE_OTHERS => Ok(DeviceType::OTHERS),
        TURMS_DEVICE_UNKNOWN => Ok(DeviceType::UNKNOWN),
        _ => Err(Error::InvalidArgument("no such device")),
    }
}

pub(super) fn begin(
    client: Option<&turms_client>,
    call_out: Option<&mut MaybeUninit<turms_call>>,
    call: impl FnOnce(&Client) -> Result<turms_call, Failure>,
) -> turms_result {
    guard(|| {
        let out = call_out.map(cleared);
        let call = call(&required(client, "client")?.0)?;
        out.into_iter().for_each(|out| *out = call);
        Ok(())
    })
}

fn submit(
    client: Option<&turms_client>,
    call_out: Option<&mut MaybeUninit<turms_call>>,
    request: impl FnOnce() -> Result<RequestKind, Failure>,
) -> turms_result {
    begin(client, call_out, |client| Ok(client.submit(request()?)?))
}

pub(super) fn target(is_group: bool, id: i64) -> Target {
    if is_group { Target::Group(id) } else { Target::User(id) }
}

/// # Safety
/// `bytes` is NULL or describes an array.
unsafe fn copy(bytes: Option<&turms_bytes>, name: &'static str) -> Result<Bytes, Failure> {
    let turms_bytes { data, length } = bytes.copied().unwrap_or_default();
    // SAFETY: the caller vouches for it.
    unsafe { array(data, length, name) }.map(Bytes::copy_from_slice)
}

/// Makes one attempt to connect and log in. After a success the client stays connected by itself. Other calls may
/// follow at once. `password` may be NULL.
///
/// Ownership: borrows its arguments.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_login(
    client: Option<&turms_client>,
    user_id: i64,
    password: *const c_char,
    device: turms_device,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    submit(client, call_out, || {
        // SAFETY: the header asks for a string.
        Ok(login(user_id, unsafe { string(password, "password") }?, device_type(device)?))
    })
}

/// Ends the session and revokes its token, if the server can be reached. Unfinished calls fail.
///
/// Ownership: borrows `client`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_logout(
    client: Option<&turms_client>,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    submit(client, call_out, || Ok(RequestKind::DeleteSession(Default::default())))
}

/// Puts a message for the group or the user `target_id` into the outbox. It arrives once, in the order of the calls.
/// The completion has its `id`. `text` may be NULL, and so may `records` if `record_count` is 0.
///
/// Ownership: borrows its arguments.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_send_message(
    client: Option<&turms_client>,
    is_group: bool,
    target_id: i64,
    text: *const c_char,
    records: *const turms_bytes,
    record_count: size_t,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    submit(client, call_out, || {
        // SAFETY: the header asks for a string and an array.
        let (text, records) = unsafe { (string(text, "text")?, array(records, record_count, "records")?) };
        // SAFETY: and for an array in each record.
        let records = records.iter().map(|record| unsafe { copy(Some(record), "a record") });
        Ok(target(is_group, target_id).message_with(text.map(Into::into), records.collect::<Result<_, _>>()?))
    })
}

/// Asks for a page of one conversation, newest first. The completion has `messages`, `cursor` and `has_more`. `cursor`
/// is NULL for the first page. A `max_count` of 0 means 100. It needs a server with sync.
///
/// Ownership: borrows its arguments.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_query_history(
    client: Option<&turms_client>,
    is_group: bool,
    target_id: i64,
    cursor: Option<&turms_bytes>,
    max_count: i32,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    // SAFETY: the header asks for an array.
    submit(client, call_out, || Ok(target(is_group, target_id).history(unsafe { copy(cursor, "cursor") }?, max_count)))
}

/// Asks for a page of the user's conversations, latest first. The completion has `conversations`; all else is as for
/// `turms_client_query_history`.
///
/// Ownership: borrows its arguments.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_query_conversations(
    client: Option<&turms_client>,
    cursor: Option<&turms_bytes>,
    max_count: i32,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    submit(client, call_out, || {
        // SAFETY: the header asks for an array.
        let (cursor, max_count) = (Some(unsafe { copy(cursor, "cursor") }?), Some(max_count));
        Ok(RequestKind::QueryConversationList(QueryConversationListRequest { cursor, max_count }))
    })
}

/// Marks a conversation as read.
///
/// Ownership: borrows `client`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_mark_read(
    client: Option<&turms_client>,
    is_group: bool,
    target_id: i64,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    submit(client, call_out, || Ok(target(is_group, target_id).mark_read()))
}

/// Makes any request: `request` is a `TurmsRequest` in protobuf, whose `request_id` is ignored. `turms_event_protobuf`
/// has the answer. Logins and sends behave as through their own functions. A query is repeated if the connection
/// breaks; any other request then fails, and may have been carried out.
///
/// Ownership: borrows its arguments.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn turms_client_request(
    client: Option<&turms_client>,
    request: *const u8,
    length: size_t,
    call_out: Option<&mut MaybeUninit<turms_call>>,
) -> turms_result {
    submit(client, call_out, || {
        // SAFETY: the header asks for an array.
        let request = TurmsRequest::decode(&unsafe { copy(Some(&turms_bytes { data: request, length }), "request") }?);
        Ok(request.ok().and_then(|it| it.kind).ok_or(Error::InvalidArgument("that is no TurmsRequest"))?)
    })
}

/// Completes a call with `TURMS_ERROR_CANCELLED`. It does nothing to one that has finished, nor to a send that may
/// have left, which takes its course.
///
/// Ownership: borrows `client`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn turms_client_cancel(client: Option<&turms_client>, call: turms_call) -> turms_result {
    guard(|| {
        required(client, "client")?.0.shared.update(|desk| desk.engine.cancel(call));
        Ok(())
    })
}
