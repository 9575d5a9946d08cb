//! Events by topic, each a line of JSON with perhaps a key.

use std::sync::Arc;

use smallvec::SmallVec;

pub struct Batch {
    topics: Vec<Lines>,
}

pub(super) struct Lines {
    pub topic: Arc<str>,
    /// Each ends with a line feed.
    pub bytes: Vec<u8>,
    keys: Vec<u8>,
    /// Where each event ends in `bytes` and in `keys`.
    ends: Vec<(usize, usize)>,
}

/// How many events each topic had.
pub struct Mark(SmallVec<usize, 4>);

impl Lines {
    /// Each event's key and JSON. An empty key is none.
    pub(super) fn events(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let starts = std::iter::once(&(0, 0)).chain(&self.ends);
        starts.zip(&self.ends).map(|(start, end)| (&self.keys[start.1..end.1], &self.bytes[start.0..end.0 - 1]))
    }

    fn truncate(&mut self, count: usize) {
        self.ends.truncate(count);
        let (bytes, keys) = self.ends.last().copied().unwrap_or_default();
        self.bytes.truncate(bytes);
        self.keys.truncate(keys);
    }
}

impl Batch {
    pub fn new(topics: &[Arc<str>]) -> Self {
        let empty =
            |topic: &Arc<str>| Lines { topic: topic.clone(), bytes: Vec::new(), keys: Vec::new(), ends: Vec::new() };
        Self { topics: topics.iter().map(empty).collect() }
    }

    /// `topic` is a place among those that it was made with. An event that `write` fails on leaves nothing.
    #[inline]
    pub fn push<E>(
        &mut self,
        topic: usize,
        key: Option<&str>,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<(), E> {
        let lines = &mut self.topics[topic];
        write(&mut lines.bytes).inspect_err(|_| lines.truncate(lines.ends.len()))?;
        lines.bytes.push(b'\n');
        lines.keys.extend_from_slice(key.unwrap_or_default().as_bytes());
        lines.ends.push((lines.bytes.len(), lines.keys.len()));
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.topics.iter().map(|lines| lines.bytes.len() + lines.keys.len() + size_of_val(&lines.ends[..])).sum()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.topics.iter().map(|lines| lines.ends.len()).collect())
    }

    pub fn undo(&mut self, Mark(counts): Mark) {
        self.topics.iter_mut().zip(counts).for_each(|(lines, count)| lines.truncate(count));
    }

    /// It keeps its memory.
    pub fn clear(&mut self) {
        self.topics.iter_mut().for_each(|lines| lines.truncate(0));
    }

    /// The topics that have events.
    pub(super) fn topics(&self) -> impl Iterator<Item = &Lines> {
        self.topics.iter().filter(|lines| !lines.ends.is_empty())
    }

    #[cfg(any(test, feature = "fuzzing"))]
    pub fn describe(&self) -> Vec<String> {
        let describe =
            |topic, (key, json)| format!("{topic} {} {}", String::from_utf8_lossy(key), String::from_utf8_lossy(json));
        self.topics().flat_map(|lines| lines.events().map(|event| describe(&lines.topic, event))).collect()
    }
}
