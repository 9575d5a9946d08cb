//! The log's bytes: checksummed entries, in blocks that each start with a marker.
//!
//! An entry is a checksum, a length and a body. A marker is an entry with a fixed word in place of the length, and
//! the length of its block as the body. A checksum also covers the entry's offset, so no entry is valid elsewhere.

use std::io::{self, Read};

use xxhash_rust::xxh3::xxh3_64_with_seed;

const HEAD_BYTES: usize = 8;
pub(super) const MARKER_BYTES: usize = HEAD_BYTES + 4;
const MARKER_WORD: u32 = 0xB10C_5EA1;

#[derive(Clone, Copy)]
pub(super) struct Checksum {
    pub salt: u64,
}

#[derive(Debug, PartialEq)]
pub(super) enum Entry<'a> {
    /// With the length of the entries after it. An empty block ends the log, and proves the one before it synced.
    Marker(usize),
    Body(&'a [u8]),
}

/// The size of the entry that starts here, by its own word, and whether it is a marker.
fn measure(bytes: &[u8]) -> Option<(usize, bool)> {
    Some(match u32::from_le_bytes(*bytes.get(4..)?.first_chunk()?) {
        MARKER_WORD => (MARKER_BYTES, true),
        length => (HEAD_BYTES + length as usize, false),
    })
}

pub(super) fn size(bytes: &[u8]) -> Option<usize> {
    measure(bytes).map(|(size, _)| size)
}

impl Checksum {
    fn of(self, entry: &[u8], offset: u64) -> [u8; 4] {
        (xxh3_64_with_seed(&entry[4..], self.salt ^ offset) as u32).to_le_bytes()
    }

    fn sign(self, entry: &mut [u8], word: u32, offset: u64) {
        entry[4..HEAD_BYTES].copy_from_slice(&word.to_le_bytes());
        let checksum = self.of(entry, offset);
        entry[..4].copy_from_slice(&checksum);
    }

    pub(super) fn marker(self, block_length: usize, offset: u64) -> [u8; MARKER_BYTES] {
        let mut marker = [0; MARKER_BYTES];
        marker[HEAD_BYTES..].copy_from_slice(&(block_length as u32).to_le_bytes());
        self.sign(&mut marker, MARKER_WORD, offset);
        marker
    }

    /// The entry at the start of `bytes`, if it is whole and is what was written at `offset`.
    pub(super) fn read(self, bytes: &[u8], offset: u64) -> Option<Entry<'_>> {
        let (size, is_marker) = measure(bytes)?;
        let entry = bytes.get(..size).filter(|entry| entry[..4] == self.of(entry, offset))?;
        let body = &entry[HEAD_BYTES..];
        Some(if is_marker {
            Entry::Marker(u32::from_le_bytes(*body.first_chunk()?) as usize)
        } else {
            Entry::Body(body)
        })
    }

    pub(super) fn read_marker(self, bytes: &[u8], offset: u64) -> Option<usize> {
        measure(bytes).filter(|(_, is_marker)| *is_marker)?;
        let Entry::Marker(length) = self.read(bytes, offset)? else { return None };
        Some(length)
    }
}

/// One commit's entries, with room for their marker in front.
pub(super) struct Block {
    checksum: Checksum,
    offset: u64,
    bytes: Vec<u8>,
}

impl Block {
    pub(super) fn new(checksum: Checksum) -> Self {
        Self { checksum, offset: 0, bytes: Vec::new() }
    }

    /// Empties it, to be filled for the place `offset` of the log. A buffer that a burst left large is given back.
    pub(super) fn reset(&mut self, offset: u64) {
        self.offset = offset;
        if self.bytes.capacity() > (64 << 10).max(16 * self.bytes.len()) {
            self.bytes = Vec::new();
        }
        self.bytes.resize(MARKER_BYTES, 0);
    }

    /// The offset of the next entry.
    pub(super) fn end(&self) -> u64 {
        self.offset + self.bytes.len() as u64
    }

    pub(super) fn length(&self) -> usize {
        self.bytes.len() - MARKER_BYTES
    }

    #[inline]
    pub(super) fn push(&mut self, write_body: impl FnOnce(&mut Vec<u8>)) {
        let (start, offset) = (self.bytes.len(), self.end());
        self.bytes.extend_from_slice(&[0; HEAD_BYTES]);
        write_body(&mut self.bytes);
        let length = self.bytes.len() - start - HEAD_BYTES;
        self.checksum.sign(&mut self.bytes[start..], length as u32, offset);
    }

    pub(super) fn finish(&mut self) -> &[u8] {
        let marker = self.checksum.marker(self.length(), self.offset);
        self.bytes[..MARKER_BYTES].copy_from_slice(&marker);
        &self.bytes
    }

    /// Reads the block that should be at `offset`. False if it is empty, cut short or not what was written.
    pub(super) fn load(&mut self, file: &mut impl Read, offset: u64) -> io::Result<bool> {
        self.offset = offset;
        self.bytes.clear();
        file.take(MARKER_BYTES as u64).read_to_end(&mut self.bytes)?;
        let Some(length @ 1..) = self.checksum.read_marker(&self.bytes, offset) else { return Ok(false) };
        file.take(length as u64).read_to_end(&mut self.bytes)?;
        let valid = self.entries().take_while(|(offset, entry)| self.checksum.read(entry, *offset).is_some());
        Ok(valid.map(|(_, entry)| entry.len()).sum::<usize>() == length)
    }

    fn entries(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let mut rest = &self.bytes[MARKER_BYTES..];
        std::iter::from_fn(move || {
            let offset = self.end() - rest.len() as u64;
            Some((offset, rest.split_off(..size(rest)?)?))
        })
    }

    /// Each entry's offset and body.
    pub(super) fn bodies(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.entries().map(|(offset, entry)| (offset, &entry[HEAD_BYTES..]))
    }
}
