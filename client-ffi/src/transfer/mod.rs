//! Uploads and downloads: a request for the URL, and then HTTP.

mod disk;
mod form;
mod http;
pub(crate) mod reply;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use smol::channel;
use smol::future::{self, FutureExt};
use turms_proto::{
    ByteString, DataKind, QueryResourceDownloadInfoRequest, QueryResourceUploadInfoRequest, RequestKind,
    StorageResourceType,
};

use self::disk::{Draft, Source};
use self::form::Form;
use crate::driver::Shared;
use crate::engine::{CallId, Now};
use crate::error::breach;
use crate::threads::FILES;
use crate::{Error, Response, Result, Target};

/// For each client. It bounds the sockets, open files and buffers.
pub(crate) const MAX_RUNNING: usize = 4;
/// A transfer lets the others run after each piece.
const PIECE_BYTES: usize = 64 << 10;

/// What an uploaded file becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upload {
    /// The user's own.
    UserPicture,
    GroupPicture(i64),
    /// With who else may download it.
    Attachment(Option<Target>),
}

/// A stored file, by the id of the user, the group or the attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Download {
    UserPicture(i64),
    GroupPicture(i64),
    Attachment(i64),
}

pub(crate) fn upload(
    shared: &Arc<Shared>,
    what: Upload,
    source: &Path,
    name: Option<&str>,
    media_type: Option<&str>,
) -> Result<CallId> {
    let (r#type, id_num) = match what {
        Upload::UserPicture => (StorageResourceType::USER_PROFILE_PICTURE, None),
        Upload::GroupPicture(id) => (StorageResourceType::GROUP_PROFILE_PICTURE, Some(id)),
        Upload::Attachment(with) => (StorageResourceType::MESSAGE_ATTACHMENT, with.map(signed_id).transpose()?),
    };
    // A header has no way to escape them.
    if media_type.is_some_and(|it| it.contains(char::is_control)) {
        return Err(Error::InvalidArgument("the media type has a control character"));
    }
    let (name, media_type) = (name.map(Into::into), media_type.map(Into::into));
    let request = QueryResourceUploadInfoRequest { r#type, id_num, name, media_type, ..Default::default() };
    start(shared, send(shared.clone(), request, source.into()).boxed())
}

/// The request tells a group from a user by the sign.
fn signed_id(target: Target) -> Result<i64> {
    match target {
        Target::User(id @ 0..) => Ok(id),
        Target::Group(id @ 1..) => Ok(-id),
        _ => Err(Error::InvalidArgument("no user or group has that id")),
    }
}

pub(crate) fn download(shared: &Arc<Shared>, what: Download, destination: &Path) -> Result<CallId> {
    let (r#type, id) = match what {
        Download::UserPicture(id) => (StorageResourceType::USER_PROFILE_PICTURE, id),
        Download::GroupPicture(id) => (StorageResourceType::GROUP_PROFILE_PICTURE, id),
        Download::Attachment(id) => (StorageResourceType::MESSAGE_ATTACHMENT, id),
    };
    let request = QueryResourceDownloadInfoRequest { r#type, id_num: Some(id), ..Default::default() };
    start(shared, fetch(shared.clone(), request, destination.into()).boxed())
}

/// `work` waits for its turn before it asks for a URL, which would otherwise expire in the queue.
fn start(shared: &Arc<Shared>, work: future::Boxed<Result<Response>>) -> Result<CallId> {
    let executor = FILES.executor().map_err(|error| Error::Connect(error.into()))?;
    let (owner, alive) = (shared.clone(), shared.alive.upgrade());
    shared.update(|desk| {
        desk.ensure_room()?;
        let call = desk.engine.begin_transfer()?;
        let task = executor.spawn(async move {
            let (_alive, _turn) = (alive, owner.turns.acquire().await);
            let outcome = work.await;
            owner.update(|desk| desk.engine.finish_transfer(call, outcome));
        });
        desk.transfers.insert(call, task);
        Ok(call)
    })
}

async fn send(shared: Arc<Shared>, request: QueryResourceUploadInfoRequest, source: PathBuf) -> Result<Response> {
    let (source, config) = (Source::open(&source)?, shared.lock().engine.config.clone());
    let mut pairs = ask(&shared, RequestKind::QueryResourceUploadInfo(request.clone())).await?;
    let (url, id) = (take(&mut pairs, "url")?, take(&mut pairs, "id")?);
    let form = Form::new(unguessable()?, &pairs, &id, request.name.as_deref(), request.media_type.as_deref());
    http::post(&url, &config, &form, source).await?;
    Ok(Response { data: Some(id.parse().map_or(DataKind::String(id), DataKind::Long)), ..Response::OK })
}

async fn fetch(shared: Arc<Shared>, request: QueryResourceDownloadInfoRequest, path: PathBuf) -> Result<Response> {
    let mut pairs = ask(&shared, RequestKind::QueryResourceDownloadInfo(request)).await?;
    let (url, config) = (take(&mut pairs, "url")?, shared.lock().engine.config.clone());
    let mut reply = http::get(&url, &config).await?;
    let mut draft = Draft::create(path, unguessable()?)?;
    while let Some(piece) = reply.next_piece().await? {
        draft.write(&piece)?;
    }
    draft.keep().await.map(|()| Response::OK)
}

type Pair = [ByteString; 2];

/// Withdraws the request of a transfer that is stopped.
struct Inquiry<'a>(&'a Shared, CallId);

impl Drop for Inquiry<'_> {
    fn drop(&mut self) {
        self.0.update(|desk| desk.engine.cancel(self.1));
    }
}

async fn ask(shared: &Shared, kind: RequestKind) -> Result<Vec<Pair>> {
    let (sender, answer) = channel::bounded(1);
    let call = shared.update(|desk| {
        desk.engine.submit(Now::read(), kind).inspect(|call| _ = desk.inquiries.insert(*call, sender))
    })?;
    let _inquiry = Inquiry(shared, call);
    match answer.recv().await.unwrap_or(Err(Error::Closed))?.data {
        Some(DataKind::StringsWithVersion(it)) if it.strings.len() % 2 == 0 => Ok(it.strings.as_chunks().0.to_vec()),
        _ => Err(breach("the answer about a file is not keys and values")),
    }
}

fn take(pairs: &mut Vec<Pair>, wanted: &str) -> Result<ByteString> {
    let place = pairs.iter().position(|[key, _]| key == wanted);
    let [_, value] = pairs.remove(place.ok_or_else(|| breach(format!("the answer about a file has no {wanted}")))?);
    Ok(value)
}

fn unguessable() -> Result<String> {
    let random = || getrandom::u64().map_err(|error| Error::File(io::Error::other(error.to_string()).into()));
    Ok(format!("turms-{:016x}{:016x}", random()?, random()?))
}
