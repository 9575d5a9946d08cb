//! The settings of the filter for sensitive words.

use std::path::PathBuf;

use serde_json::Value as Json;

use super::declare::{Entry, Node, Value, join};
use super::values::texts;

sections! {
    pub struct Antispam {
        /// Whether texts are checked, once there is a dictionary.
        enabled: bool = true,
        /// Whether Chinese characters count by their sound too.
        text_parsing_strategy: TextParsing = TextParsing::Transliteration,
        /// What happens to a text with a listed word.
        [as "unwanted-word-handle-strategy"] handling: WordHandling = WordHandling::Reject,
        /// The character that masks, or its ASCII code.
        mask: Mask = Mask('*'),
        /// How many of the words a refusal gives as its reason.
        [as "max-number-of-unwanted-words-to-return"] words_to_return: u16 = 0,
        /// The texts that are checked.
        text_types: TextTypes = TextTypes(u32::MAX),
        /// Those whose refusal looks like a success.
        silent_illegal_text_types: TextTypes,
        /// The dictionary.
        [in "dict-parsing"] text_file_path: Option<PathBuf>,
        /// Its encoding, unless it starts with a BOM.
        [in "dict-parsing"] text_file_charset: String = "UTF-8".into(),
        /// Turms' binary dictionary cannot be read. With this alone, the server does not start.
        [in "dict-parsing"] bin_file_path: Option<PathBuf>,
        /// If false, a word with a character that is never matched is an error.
        [in "dict-parsing"] skip_invalid_character: bool = true,
        /// Whether the columns after the word are read.
        [as "dict-parsing.extended-word.enabled"] has_columns: bool = true,
    }
}

choices! {
    pub enum TextParsing {
        Normalization = "NORMALIZATION",
        Transliteration = "NORMALIZATION_TRANSLITERATION",
    }

    pub enum WordHandling {
        Reject = "REJECT_REQUEST",
        Mask = "MASK_TEXT",
    }

    pub enum TextType {
        NewMessage = "CREATE_MESSAGE_REQUEST_TEXT",
        EditedMessage = "UPDATE_MESSAGE_REQUEST_TEXT",
        NewMemberName = "CREATE_GROUP_MEMBER_REQUEST_NAME",
        MemberName = "UPDATE_GROUP_MEMBER_REQUEST_NAME",
        UserName = "UPDATE_USER_REQUEST_NAME",
        UserIntro = "UPDATE_USER_REQUEST_INTRO",
        FriendRequest = "CREATE_FRIEND_REQUEST_REQUEST_CONTEXT",
        NewFolderName = "CREATE_RELATIONSHIP_GROUP_REQUEST_NAME",
        FriendRequestReason = "UPDATE_FRIEND_REQUEST_REQUEST_REASON",
        FolderName = "UPDATE_RELATIONSHIP_GROUP_REQUEST_NEW_NAME",
        NewGroupName = "CREATE_GROUP_REQUEST_NAME",
        NewGroupIntro = "CREATE_GROUP_REQUEST_INTRO",
        NewGroupAnnouncement = "CREATE_GROUP_REQUEST_ANNOUNCEMENT",
        GroupName = "UPDATE_GROUP_REQUEST_NAME",
        GroupIntro = "UPDATE_GROUP_REQUEST_INTRO",
        GroupAnnouncement = "UPDATE_GROUP_REQUEST_ANNOUNCEMENT",
        Invitation = "CREATE_GROUP_INVITATION_REQUEST_CONTENT",
        JoinRequest = "CREATE_GROUP_JOIN_REQUEST_REQUEST_CONTENT",
        NewQuestion = "CREATE_GROUP_JOIN_QUESTION_REQUEST_QUESTION",
        Question = "UPDATE_GROUP_JOIN_QUESTION_REQUEST_QUESTION",
        InvitationReason = "UPDATE_GROUP_INVITATION_REQUEST_REASON",
        JoinRequestReason = "UPDATE_GROUP_JOIN_REQUEST_REQUEST_REASON",
        NewMeetingName = "CREATE_MEETING_REQUEST_NAME",
        NewMeetingIntro = "CREATE_MEETING_REQUEST_INTRO",
        MeetingName = "UPDATE_MEETING_REQUEST_NAME",
        MeetingIntro = "UPDATE_MEETING_REQUEST_INTRO",
    }
}

/// A bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextTypes(u32);

impl TextTypes {
    #[inline]
    pub fn has(self, text_type: TextType) -> bool {
        self.0 & 1 << text_type as u32 != 0
    }
}

impl Value for TextTypes {
    fn set(&mut self, text: &str) -> Result<(), String> {
        let mut one = TextType::NewMessage;
        let bits = texts(text)?.iter().try_fold(0, |bits, name| one.set(name).map(|()| bits | 1 << one as u32));
        bits.map(|bits| self.0 = bits).map_err(|expected| format!("a list whose items are {expected}"))
    }

    fn json(&self) -> Json {
        let names = TextType::NewMessage.options().iter().enumerate();
        names.filter(|(bit, _)| self.0 & 1 << bit != 0).map(|(_, name)| *name).collect()
    }

    fn kind(&self) -> &'static str {
        "texts"
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mask(pub char);

impl Mask {
    pub fn parse(text: &str) -> Option<Self> {
        let mask = text.parse().ok().or_else(|| text.parse::<u8>().ok().map(char::from));
        mask.filter(|it| (' '..='~').contains(it)).map(Self)
    }
}

impl Value for Mask {
    fn set(&mut self, text: &str) -> Result<(), String> {
        Self::parse(text).map(|mask| *self = mask).ok_or("one ASCII character, or its code".into())
    }

    fn json(&self) -> Json {
        self.0.to_string().into()
    }

    fn kind(&self) -> &'static str {
        "string"
    }
}
