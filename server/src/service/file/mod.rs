//! Pictures and attachments: who may upload, download, share and delete them.

mod ticket;
mod transfer;

use std::net::IpAddr;

use mime::Mime;
use turms_proto::*;

pub use self::ticket::Ticket;
use super::check::{MAX_LIST, ensure, known, legal, max_count, max_length, set_of};
use super::contact::Regard;
use super::tx::Effect;
use super::{Entity, Refusal, Result, Tx};
use crate::model::{Bucket, Litter, MemberRole, Millis, Party, Sharing, StoredFile, UserId, now};
use crate::store::Source;

/// Of a file's name, and of its media type.
const MAX_TEXT: usize = 255;

impl Entity for StoredFile {
    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        if let Some(blob) = old.and_then(|it| it.blob).filter(|blob| new.is_none_or(|new| new.blob != Some(*blob))) {
            tx.records.put(&Litter { blob_id: blob.id, kept_until: None }).await?;
            tx.then(Effect::Sweep);
        }
        Ok(())
    }
}

fn bucket(kind: StorageResourceType) -> Result<Bucket> {
    known(usize::try_from(kind.0).ok().and_then(|number| Bucket::ALL.get(number)).copied())
}

fn needed(id: Option<i64>) -> Result<i64> {
    id.ok_or(Refusal::illegal("id_num is missing"))
}

fn pairs(strings: impl IntoIterator<Item = impl Into<ByteString>>) -> DataKind {
    let strings = strings.into_iter().map(Into::into).collect();
    DataKind::StringsWithVersion(StringsWithVersion { strings, last_updated_date: None })
}

fn check_media_type(given: &str, allowed: &str) -> Result {
    max_length("media type", Some(given), MAX_TEXT)?;
    let parsed = given.parse::<Mime>().ok().filter(|it| given.is_ascii() && !it.essence_str().contains('*'));
    let parsed = parsed.filter(|it| it.subtype() != "").ok_or(Refusal::illegal("media_type is not like image/png"))?;
    let allowed = wildmatch::WildMatch::new_case_insensitive(allowed.trim());
    legal(allowed.matches(parsed.essence_str()), "that media type is not allowed")
}

impl Tx<'_> {
    async fn is_staff(&mut self, group: i64, me: UserId) -> Result<bool> {
        Ok(self.role(group, me).await?.is_some_and(|role| role <= MemberRole::Manager))
    }

    /// The id of the picture that I may change.
    async fn own_picture(&mut self, me: UserId, bucket: Bucket, id: Option<i64>) -> Result<i64> {
        let id = if bucket == Bucket::UserPicture { return Ok(me) } else { needed(id)? };
        ensure(self.is_staff(id, me).await?, Code::UNAUTHORIZED).map(|()| id)
    }

    /// The codes are for a user and for a group.
    async fn ensure_close(&mut self, me: UserId, party: Party, [not_friend, not_member]: [Code; 2]) -> Result {
        match party {
            Party::User(user) => {
                ensure(user == me || self.service.regard(user, me).await? == Regard::Contact, not_friend)
            }
            Party::Group(group) => ensure(self.role(group, me).await?.is_some(), not_member),
        }
    }

    async fn share(&mut self, sharing: &mut Sharing, with: Party) -> Result {
        let codes = [
            Code::NOT_FRIEND_TO_UPLOAD_MESSAGE_ATTACHMENT_IN_PRIVATE_CONVERSATION,
            Code::NOT_GROUP_MEMBER_TO_UPLOAD_MESSAGE_ATTACHMENT_IN_GROUP_CONVERSATION,
        ];
        self.ensure_close(sharing.uploader_id, with, codes).await?;
        sharing.users.extend(with.user());
        sharing.groups.extend(with.group());
        max_count(sharing.users.len() + sharing.groups.len(), MAX_LIST)
    }

    async fn attachment(&mut self, id: Option<i64>, otherwise: Code) -> Result<(StoredFile, Sharing)> {
        let file = self.get::<StoredFile>((id.ok_or(otherwise)?, Bucket::Attachment as u8)).await?.ok_or(otherwise)?;
        Ok((file.clone(), file.sharing.ok_or(otherwise)?))
    }

    /// Request 1002. `here` is the address that the client has connected to.
    pub(super) async fn query_upload(
        &mut self,
        (me, here): (UserId, Option<IpAddr>),
        request: &QueryResourceUploadInfoRequest,
    ) -> Result<DataKind> {
        let (bucket, settings) = (bucket(request.r#type)?, self.settings.clone());
        let (rules, media_type) =
            (settings.storage.rules(bucket as usize), request.media_type.as_deref().map(String::from));
        media_type.iter().try_for_each(|given| check_media_type(given, &rules.allowed_content_type))?;
        let base = self.service.base_url(here)?;
        let id = match bucket {
            Bucket::Attachment => self.add_attachment(me, request).await?,
            _ => self.own_picture(me, bucket, request.id_num).await?,
        };
        let token = self.service.sign(&Ticket::upload(bucket, id, media_type, rules));
        Ok(pairs(["url".into(), format!("{base}/{}?token={token}", bucket.name()), "id".into(), id.to_string()]))
    }

    async fn add_attachment(&mut self, me: UserId, request: &QueryResourceUploadInfoRequest) -> Result<i64> {
        max_length("name", request.name.as_deref(), MAX_TEXT)?;
        let with = request.id_num.map(|id| if id < 0 { Party::Group(id.wrapping_neg()) } else { Party::User(id) });
        let (name, home) = (request.name.as_deref().map(Into::into), with.and_then(Party::group));
        let mut sharing = Sharing { uploader_id: me, name, home, ..Sharing::default() };
        if let Some(with) = with {
            self.share(&mut sharing, with).await?;
        }
        let (bucket, media_type) = (Bucket::Attachment, request.media_type.as_deref().map(Into::into));
        let id = loop {
            // Not by time, since with unsigned downloads the id is the only secret.
            let id = super::password::random_id()?;
            if !self.has::<StoredFile>((id, bucket as u8)).await? {
                break id;
            }
        };
        let file = StoredFile { bucket, id, media_type, creation_date: now(), blob: None, sharing: Some(sharing) };
        self.save(&file).await.map(|_| id)
    }

    /// Request 1001.
    pub(super) async fn query_download(
        &mut self,
        (me, here): (UserId, Option<IpAddr>),
        request: &QueryResourceDownloadInfoRequest,
    ) -> Result<DataKind> {
        let (bucket, id) = (bucket(request.r#type)?, needed(request.id_num)?);
        let mut url = format!("{}/{}/{id}", self.service.base_url(here)?, bucket.name());
        if bucket == Bucket::Attachment {
            let barred = Code::NOT_UPLOADER_OR_SHARED_WITH_USER_TO_DOWNLOAD_MESSAGE_ATTACHMENT;
            let (_, sharing) = self.attachment(Some(id), barred).await?;
            let mut is_shared = sharing.uploader_id == me || sharing.users.contains(&me);
            for group in sharing.groups {
                is_shared = is_shared || self.role(group, me).await?.is_some();
            }
            ensure(is_shared, barred)?;
            url += &format!(
                "?token={}",
                self.service.sign(&Ticket::download(id, &self.settings.storage.message_attachment))
            );
        }
        Ok(pairs(["url".into(), url]))
    }

    /// Request 1000.
    pub(super) async fn delete_file(&mut self, me: UserId, request: &DeleteResourceRequest) -> Result {
        let id = match bucket(request.r#type)? {
            Bucket::Attachment => {
                let not_mine = Code::NOT_UPLOADER_TO_DELETE_MESSAGE_ATTACHMENT_IN_PRIVATE_CONVERSATION;
                let (file, Sharing { uploader_id, home, .. }) = self.attachment(request.id_num, not_mine).await?;
                if uploader_id != me {
                    let not_staff =
                        Code::NOT_UPLOADER_OR_GROUP_MANAGER_TO_DELETE_MESSAGE_ATTACHMENT_IN_GROUP_CONVERSATION;
                    ensure(self.is_staff(home.ok_or(not_mine)?, me).await?, not_staff)?;
                }
                file.id
            }
            bucket => self.own_picture(me, bucket, request.id_num).await?,
        };
        self.remove::<StoredFile>((id, request.r#type.0 as u8)).await.map(drop)
    }

    /// Request 1004.
    pub(super) async fn update_sharing(&mut self, me: UserId, request: &UpdateMessageAttachmentInfoRequest) -> Result {
        let party = |user: Option<i64>, group: Option<i64>| user.map(Party::User).or(group.map(Party::Group));
        let added = party(request.user_id_to_share_with, request.group_id_to_share_with);
        let removed =
            party(request.user_id_to_unshare_with, request.group_id_to_unshare_with).filter(|_| added.is_none());
        let barred = match (added, removed) {
            (None, None) => return Ok(()),
            (Some(_), _) => Code::NOT_UPLOADER_TO_SHARE_MESSAGE_ATTACHMENT,
            (_, Some(Party::User(_))) => Code::NOT_UPLOADER_TO_UNSHARE_MESSAGE_ATTACHMENT_IN_PRIVATE_CONVERSATION,
            (_, Some(_)) => Code::NOT_UPLOADER_OR_GROUP_MANAGER_TO_UNSHARE_MESSAGE_ATTACHMENT_IN_GROUP_CONVERSATION,
        };
        let (file, mut sharing) = self.attachment(request.attachment_id_num, barred).await?;
        if sharing.uploader_id != me {
            ensure(self.is_staff(removed.and_then(Party::group).ok_or(barred)?, me).await?, barred)?;
        }
        match (added, removed) {
            (Some(added), _) => self.share(&mut sharing, added).await?,
            (_, Some(Party::User(user))) => _ = sharing.users.remove(&user),
            (_, removed) => sharing.groups.retain(|group| removed != Some(Party::Group(*group))),
        }
        self.save(&StoredFile { sharing: Some(sharing), ..file }).await.map(drop)
    }

    /// Request 1003.
    pub(super) async fn query_attachments(
        &mut self,
        me: UserId,
        request: &QueryMessageAttachmentInfosRequest,
    ) -> Result<DataKind> {
        let (users, groups) = (set_of(&request.user_ids)?, set_of(&request.group_ids)?);
        legal(groups.len() == 1 || groups.is_empty() && users.len() <= 1, "ask about one group or one user")?;
        let with = groups.first().copied().map(Party::Group).or(users.first().copied().map(Party::User));
        let codes = [
            Code::NOT_FRIEND_TO_QUERY_MESSAGE_ATTACHMENT_INFO_IN_PRIVATE_CONVERSATION,
            Code::NOT_GROUP_MEMBER_TO_QUERY_MESSAGE_ATTACHMENT_INFO_IN_GROUP_CONVERSATION,
        ];
        self.ensure_close(me, with.unwrap_or(Party::User(me)), codes).await?;
        let source = match with {
            None => Source::index(StoredFile::BY_UPLOADER, [me]),
            Some(Party::Group(group)) => Source::index(StoredFile::BY_GROUP, [group]),
            Some(Party::User(peer)) => {
                let is_asked = |(by_me, _): &(bool, _)| request.are_shared_by_me.is_none_or(|asked| asked == *by_me);
                let pairs = [(true, (me, peer)), (false, (peer, me))].into_iter().filter(is_asked);
                Source::index(StoredFile::BY_PAIR, pairs.map(|(_, pair)| pair))
            }
        };
        let dates =
            request.creation_date_start.unwrap_or(Millis::MIN)..request.creation_date_end.unwrap_or(Millis::MAX);
        let describe = |StoredFile { id, media_type, creation_date, blob, sharing, .. }| {
            let Sharing { uploader_id, name, .. } =
                sharing.filter(|_| blob.is_some() && dates.contains(&creation_date))?;
            (groups.is_empty() || users.is_empty() || users.contains(&uploader_id)).then(|| StorageResourceInfo {
                id_num: Some(id),
                name: name.map(Into::into),
                media_type: media_type.map(Into::into),
                uploader_id,
                creation_date,
                ..Default::default()
            })
        };
        let mut infos = Vec::from_iter(self.store.list(source).await?.into_iter().filter_map(describe));
        infos.sort_by_key(|info| info.creation_date);
        Ok(DataKind::StorageResourceInfos(StorageResourceInfos { infos }))
    }
}
