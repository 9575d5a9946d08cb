//! How many messages there are, without reading them: those sent, less the expired and the erased.

use std::ops::Bound;

use super::Embedded;
use super::layout::key;
use super::marks::Mark;
use super::reader::Reader;
use crate::model::{Fate, MessageId, id};
use crate::store::Result;
use crate::store::record::decode;

const CHUNK_MARKS: usize = 1024;

impl Embedded {
    pub(in crate::store) async fn message_total(&self) -> Result<usize> {
        let (mut total, offsets) = self.read(Reader::unexpired).await?;
        let mut next = Some(Bound::Included(key::mark(offsets.start)));
        while let Some(start) = next {
            crate::runtime::give_way().await;
            let (marks, reach) = self.read(move |it| it.records(start, key::mark(offsets.end), CHUNK_MARKS)).await?;
            for (_, value) in marks {
                total = total.saturating_sub((decode::<Mark>(value.bytes())?.fate == Fate::Erased).into());
            }
            next = reach.map(Bound::Excluded);
        }
        Ok(total as usize)
    }
}

impl Reader {
    /// Their number, and where they were sent.
    fn unexpired(&self) -> Result<(u64, std::ops::Range<u64>)> {
        let progress = self.progress();
        let expired = MessageId::MIN..id::first_at(progress.expiry.time);
        let (mut count, mut start) = (0, 0);
        if let Some(signpost) = self.signpost_before(expired.end - 1)? {
            let near = self.sent_after(signpost, &expired)?;
            count = signpost.earlier + near.len() as u64;
            start = near.last().map_or(signpost.offset, |(_, message)| message.position.offset + 1);
        }
        // A later expiry may have taken that signpost away.
        if self.progress().expiry != progress.expiry {
            return self.unexpired();
        }
        Ok((progress.messages.saturating_sub(count), start..progress.end))
    }
}
