//! The settings of meetings.

use std::net::{IpAddr, Ipv4Addr};

use super::declare::{Entry, Node, Value, join};
use super::{Secret, Url, Within};

sections! {
    pub struct Meetings {
        /// The most digits in a meeting's id.
        [as "id.type"] id_type: MeetingIdType = MeetingIdType::Digit9,
        name: Lengths = Lengths { min_length: 0, max_length: 20 },
        intro: Lengths = Lengths { min_length: 0, max_length: 200 },
        /// Who chooses a meeting's password.
        [as "password.policy"] password_policy: PasswordPolicy = PasswordPolicy::Prohibited,
        /// What a generated one is made of.
        [as "password.type"] password_type: PasswordType = PasswordType::Numeric,
        password: Lengths = Lengths { min_length: 6, max_length: 6 },
        /// How many meetings of one creator may be neither cancelled nor over. 0 means no limit.
        [in "quota"] max_active_meeting_count_per_user: u32 = 1,
        /// How far ahead a meeting may start.
        [in "scheduling"] max_allowed_start_date_offset_seconds: u32 = 0,
        /// Whether a creator may cancel.
        [in "scheduling"] allow_cancel: bool = true,
    }

    pub struct Lengths {
        /// The shortest, in UTF-16 units.
        min_length: u16,
        /// The longest.
        max_length: u16,
    }

    pub struct LiveKit {
        /// The LiveKit server.
        url: Option<Url> = Url::parse("localhost:7880").ok(),
        /// Its API key.
        api_key: String,
        /// Its secret. Empty means that LiveKit is not used.
        secret_key: Secret,
        /// How long a token to join lasts.
        [in "access-token"] ttl_seconds: Within<1, 31_536_000> = Within(600),
        /// The address on which LiveKit's webhook is taken.
        [in "webhook"] host: IpAddr = Ipv4Addr::UNSPECIFIED.into(),
        /// Its port. 0 takes a free one.
        [in "webhook"] port: u16 = 6880,
    }
}

choices! {
    pub enum MeetingIdType {
        Digit9 = "DIGIT_9",
        Digit10 = "DIGIT_10",
    }

    pub enum PasswordPolicy {
        Prohibited = "PROHIBITED",
        Required = "USER_INPUT_REQUIRED",
        Optional = "USER_INPUT_OPTIONAL",
        GivenOrGenerated = "USER_INPUT_OR_SYSTEM_GENERATED",
        Generated = "SYSTEM_GENERATED",
    }

    pub enum PasswordType {
        Numeric = "NUMERIC",
        Alphabetic = "ALPHABETIC",
        Alphanumeric = "ALPHANUMERIC",
    }
}

impl LiveKit {
    pub fn is_used(&self) -> bool {
        !self.secret_key.0.is_empty()
    }
}
