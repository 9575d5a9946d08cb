//! Messages: sending, changing, querying and syncing them.

mod change;
mod hook;
mod post;
mod query;
mod send;
mod sync;

pub use self::change::MessageEdit;
pub(super) use self::post::Announcement;
pub use self::post::Post;
