//! A group's members as a send needs them, at 8 bytes each. Commits patch it, so a large group is read only once.

use parking_lot::Mutex;

use super::{Member, MemberRole, Millis, UserId};

#[derive(Default)]
pub struct Roster {
    /// Ascending.
    pub users: Vec<UserId>,
    /// Those who are staff or muted, ascending.
    special: Vec<(UserId, Standing)>,
    /// For presence to remember who of them is online, and as of which of its arrivals.
    pub online: Mutex<Option<(u64, Vec<UserId>)>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Standing {
    pub is_staff: bool,
    pub mute_end_date: Option<Millis>,
}

impl Standing {
    pub fn of(member: &Member) -> Self {
        Self { is_staff: member.role <= MemberRole::Manager, mute_end_date: member.mute_end_date }
    }
}

impl Roster {
    #[inline]
    pub fn has(&self, user: UserId) -> bool {
        self.users.binary_search(&user).is_ok()
    }

    #[inline]
    pub fn standing(&self, user: UserId) -> Option<Standing> {
        let place = self.special.binary_search_by_key(&user, |(user, _)| *user);
        self.has(user).then(|| place.map_or_else(|_| Standing::default(), |place| self.special[place].1))
    }

    pub fn staff(&self) -> impl Iterator<Item = UserId> {
        self.special.iter().filter(|(_, standing)| standing.is_staff).map(|(user, _)| *user)
    }

    /// Users must come in ascending order.
    pub fn push(&mut self, user: UserId, standing: Standing) {
        self.users.push(user);
        self.special.extend((standing != Standing::default()).then_some((user, standing)));
    }

    /// `changes` is ascending, and `None` removes.
    pub fn patched(&self, changes: &[(UserId, Option<Standing>)]) -> Self {
        let mut new = Self { users: Vec::with_capacity(self.users.len() + changes.len()), ..Self::default() };
        let (mut users, mut special) = (&self.users[..], &self.special[..]);
        for &(user, standing) in changes {
            new.users.extend_from_slice(take_before(&mut users, user, |user| *user));
            new.special.extend_from_slice(take_before(&mut special, user, |(user, _)| *user));
            standing.into_iter().for_each(|standing| new.push(user, standing));
        }
        new.users.extend_from_slice(users);
        new.special.extend_from_slice(special);
        new
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.users[..]) + size_of_val(&self.special[..])
    }
}

/// Splits off the items before the user's, and drops the user's own.
fn take_before<'a, T>(items: &mut &'a [T], user: UserId, user_of: fn(&T) -> UserId) -> &'a [T] {
    let (before, rest) = items.split_at(items.partition_point(|item| user_of(item) < user));
    *items = &rest[rest.partition_point(|item| user_of(item) == user)..];
    before
}
