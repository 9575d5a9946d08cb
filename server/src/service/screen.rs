//! Keeping sensitive words out of what users write.

use turms_proto::{ByteString, Code, DataKind, LongsWithVersion, RequestKind};

use super::{Outcome, Refusal, Result, Service};
use crate::config::{Antispam, TextType, WordHandling};
use crate::words::{Dictionary, mask};

/// Between the words in a refusal's reason.
const RECORD_SEPARATOR: &str = "\u{1e}";

/// A field that holds a text, or may.
trait Field {
    fn text(&mut self) -> Option<&mut ByteString>;
}

impl Field for ByteString {
    fn text(&mut self) -> Option<&mut ByteString> {
        Some(self)
    }
}

impl Field for Option<ByteString> {
    fn text(&mut self) -> Option<&mut ByteString> {
        self.as_mut()
    }
}

/// It ends at the first error.
fn each_text<E>(
    request: &mut RequestKind,
    mut visit: impl FnMut(TextType, &mut ByteString) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    macro_rules! texts {
        ($($kind:ident { $($field:ident: $text_type:ident),* })*) => {
            match request {
                $(RequestKind::$kind(it) => {$(
                    if let Some(text) = it.$field.text() {
                        visit(TextType::$text_type, text)?;
                    }
                )*})*
                RequestKind::CreateGroupJoinQuestions(it) => {
                    let mut texts = it.questions.iter_mut().filter_map(|it| it.question.as_mut());
                    texts.try_for_each(|text| visit(TextType::NewQuestion, text))?;
                }
                _ => {}
            }
        };
    }
    texts! {
        CreateMessage { text: NewMessage }
        UpdateMessage { text: EditedMessage }
        CreateGroupMembers { name: NewMemberName }
        UpdateGroupMember { name: MemberName }
        UpdateUser { name: UserName, intro: UserIntro }
        CreateFriendRequest { content: FriendRequest }
        UpdateFriendRequest { reason: FriendRequestReason }
        CreateRelationshipGroup { name: NewFolderName }
        UpdateRelationshipGroup { new_name: FolderName }
        CreateGroup { name: NewGroupName, intro: NewGroupIntro, announcement: NewGroupAnnouncement }
        UpdateGroup { name: GroupName, intro: GroupIntro, announcement: GroupAnnouncement }
        CreateGroupInvitation { content: Invitation }
        UpdateGroupInvitation { reason: InvitationReason }
        CreateGroupJoinRequest { content: JoinRequest }
        UpdateGroupJoinRequest { reason: JoinRequestReason }
        UpdateGroupJoinQuestion { question: Question }
        CreateMeeting { name: NewMeetingName, intro: NewMeetingIntro }
        UpdateMeeting { name: MeetingName, intro: MeetingIntro }
    }
    Ok(())
}

impl Service {
    /// Masks or refuses. An outcome is the answer to a request that is dropped in silence.
    #[inline]
    pub(super) fn screen(&self, rules: &Antispam, request: &mut RequestKind) -> Result<Option<Outcome>> {
        let Some(words) = &*self.parts.words.load() else { return Ok(None) };
        match each_text(request, |text_type, text| screen_text(words, rules, text_type, text)) {
            Ok(()) => Ok(None),
            Err(Some(refusal)) => Err(refusal),
            Err(None) => Ok(Some(self.pretend(request))),
        }
    }

    /// Clients fail on an answer that lacks the id they expect.
    fn pretend(&self, request: &RequestKind) -> Outcome {
        use RequestKind::*;
        match request {
            CreateRelationshipGroup(_) => DataKind::Long(fastrand::i32(1..).into()).into(),
            CreateMeeting(_) => DataKind::Long(fastrand::i64(1..1_000_000_000)).into(),
            CreateGroupJoinQuestions(it) => {
                let longs = it.questions.iter().map(|_| self.store.new_id()).collect();
                DataKind::LongsWithVersion(LongsWithVersion { longs, last_updated_date: None }).into()
            }
            CreateMessage(_)
            | CreateFriendRequest(_)
            | CreateGroup(_)
            | CreateGroupInvitation(_)
            | CreateGroupJoinRequest(_) => DataKind::Long(self.store.new_id()).into(),
            _ => ().into(),
        }
    }
}

/// An error without a refusal is a silent one.
#[inline]
fn screen_text(
    words: &Dictionary,
    rules: &Antispam,
    text_type: TextType,
    text: &mut ByteString,
) -> std::result::Result<(), Option<Refusal>> {
    let found = if rules.text_types.has(text_type) { words.find(text) } else { Vec::new() };
    match rules.handling {
        _ if found.is_empty() => {}
        WordHandling::Mask => *text = mask(text, &found, rules.mask.0).into(),
        WordHandling::Reject if rules.silent_illegal_text_types.has(text_type) => return Err(None),
        WordHandling::Reject if rules.words_to_return == 0 => return Err(Some(Code::MESSAGE_IS_ILLEGAL.into())),
        WordHandling::Reject => {
            let stretches =
                Vec::from_iter(found.into_iter().take(rules.words_to_return.into()).map(|span| &text[span]));
            return Err(Some(Refusal::new(Code::MESSAGE_IS_ILLEGAL, stretches.join(RECORD_SEPARATOR))));
        }
    }
    Ok(())
}
