//! Which requests a session may send.

use serde_json::Value;
use turms_proto::RequestKind;

const MAX_STATEMENTS: usize = 100;
const ACTIONS: [&str; 4] = ["CREATE", "DELETE", "UPDATE", "QUERY"];

/// The request numbers that each action covers.
const RESOURCES: [(&str, [&[u32]; 4]); 23] = [
    ("MESSAGE", [&[8, 1200], &[1201], &[10], &[9, 2000, 2001, 2002]]),
    ("USER", [&[], &[], &[105], &[]]),
    ("USER_LOCATION", [&[], &[], &[103], &[]]),
    ("USER_ONLINE_STATUS", [&[], &[], &[104], &[102, 2003]]),
    ("USER_PROFILE", [&[], &[], &[], &[100]]),
    ("USER_SETTING", [&[], &[107], &[106], &[108]]),
    ("NEARBY_USER", [&[], &[], &[], &[101]]),
    ("RELATIONSHIP", [&[202], &[205], &[212], &[207, 209]]),
    ("RELATIONSHIP_GROUP", [&[201], &[204], &[211], &[208]]),
    ("FRIEND_REQUEST", [&[200], &[203], &[210], &[206]]),
    ("GROUP", [&[300], &[301], &[305], &[302]]),
    ("GROUP_BLOCKED_USER", [&[400], &[401], &[], &[402, 403]]),
    ("GROUP_INVITATION", [&[501], &[504], &[510], &[507]]),
    ("GROUP_JOIN_QUESTION", [&[503], &[506], &[511], &[509]]),
    ("GROUP_JOIN_QUESTION_ANSWER", [&[], &[], &[], &[500]]),
    ("GROUP_JOIN_REQUEST", [&[502], &[505], &[512], &[508]]),
    ("GROUP_MEMBER", [&[11], &[12], &[14], &[13]]),
    ("JOINED_GROUP", [&[], &[], &[], &[303, 304]]),
    ("CONVERSATION", [&[], &[], &[6], &[5]]),
    ("CONVERSATION_SETTING", [&[], &[1100], &[1102], &[1101]]),
    ("TYPING_STATUS", [&[], &[], &[7], &[]]),
    ("MEETING", [&[900], &[901], &[903, 904], &[902]]),
    ("RESOURCE", [&[], &[1000], &[1004], &[1001, 1002, 1003]]),
];

/// For each action, a bit for each resource. The default allows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Policy([u32; 4]);

impl Policy {
    pub const ALL: Self = Self([(1 << RESOURCES.len()) - 1; 4]);

    /// What the statements allow, less what they deny. `None` if they are malformed.
    pub fn of(statements: &Value) -> Option<Self> {
        let (mut allowed, mut denied) = ([0; 4], [0; 4]);
        for statement in statements.as_array().filter(|all| (1..=MAX_STATEMENTS).contains(&all.len()))? {
            let side = match statement["effect"].as_str()? {
                "ALLOW" => &mut allowed,
                "DENY" => &mut denied,
                _ => return None,
            };
            let actions = bits(&statement["actions"], &ACTIONS)?;
            let resources = bits(&statement["resources"], &RESOURCES.map(|(name, _)| name))?;
            (0..4).filter(|action| actions & 1 << action != 0).for_each(|action| side[action] |= resources);
        }
        Some(Self(std::array::from_fn(|action| allowed[action] & !denied[action])))
    }

    /// Logging in and out needs no permission.
    pub fn allows(self, request: &RequestKind) -> bool {
        matches!(request, RequestKind::CreateSession(_) | RequestKind::DeleteSession(_))
            || self.covers(request.number())
    }

    fn covers(self, number: u32) -> bool {
        RESOURCES.iter().enumerate().any(|(resource, (_, actions))| {
            actions.iter().zip(self.0).any(|(numbers, bits)| numbers.contains(&number) && bits & 1 << resource != 0)
        })
    }
}

/// Of a name, a star, or an array of these.
fn bits(given: &Value, names: &[&str]) -> Option<u32> {
    let given = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
    given.iter().try_fold(0, |bits, name| match name.as_str()? {
        "*" => Some((1 << names.len()) - 1),
        name => Some(bits | 1 << names.iter().position(|known| *known == name)?),
    })
}

#[test]
fn some_resource_covers_every_request_but_logging_in_and_out() {
    let uncovered = RequestKind::NAMES.iter().filter(|(number, _)| !Policy::ALL.covers(*number));
    assert_eq!(Vec::from_iter(uncovered.map(|(number, _)| *number)), [3, 4]);
}
