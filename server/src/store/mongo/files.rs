//! Blobs in GridFS. Its chunks are read one by one, since the driver's own streams cannot seek.

use bytes::Bytes;
use mongodb::Collection;
use mongodb::bson::{Binary, DateTime, Document, doc};
use serde::{Deserialize, Serialize};

use super::rows::binary;
use super::{Mongo, Shared};
use crate::model::Blob;
use crate::store::blobs::PIECE_BYTES;
use crate::store::{Error, Result};

const CHUNK_BYTES: u64 = 4 * PIECE_BYTES as u64;
const CHUNKS_PER_WRITE: usize = 8;

#[derive(Serialize, Deserialize)]
struct Chunk {
    files_id: i64,
    n: i32,
    data: Binary,
}

impl Shared {
    fn chunks(&self) -> Collection<Chunk> {
        self.database.collection("fs.chunks")
    }

    fn files(&self) -> Collection<Document> {
        self.database.collection("fs.files")
    }
}

impl Mongo {
    pub(in crate::store) fn incomplete(blob: Blob) -> Error {
        Error::Damaged(format!("the file {} in GridFS is incomplete", blob.id).into())
    }

    /// `piece` reads the one at an offset.
    pub(in crate::store) async fn write_file(&self, blob: Blob, piece: impl Fn(u64) -> Result<Bytes>) -> Result {
        let mut chunks = Vec::new();
        for number in 0..blob.size.div_ceil(CHUNK_BYTES) {
            let span = number * CHUNK_BYTES..blob.size.min((number + 1) * CHUNK_BYTES);
            let data = span.clone().step_by(PIECE_BYTES).map(&piece).collect::<Result<Vec<_>>>()?.concat();
            chunks.push(Chunk { files_id: blob.id, n: number as i32, data: binary(data) });
            if span.end == blob.size || chunks.len() == CHUNKS_PER_WRITE {
                let chunks = std::mem::take(&mut chunks);
                self.read(|reader| async move { Ok(reader.shared.chunks().insert_many(chunks).await.map(drop)?) })
                    .await?;
            }
        }
        let file = doc! {"_id": blob.id, "length": blob.size as i64, "chunkSize": CHUNK_BYTES as i32, "uploadDate": DateTime::now()};
        self.read(|reader| async move { Ok(reader.shared.files().insert_one(file).await.map(drop)?) }).await
    }

    pub(in crate::store) async fn has_file(&self, blob: i64) -> Result<bool> {
        self.read(move |reader| async move { Ok(reader.shared.files().find_one(doc! {"_id": blob}).await?.is_some()) })
            .await
    }

    /// Some bytes from an offset within the blob.
    pub(in crate::store) async fn read_file(&self, blob: Blob, offset: u64) -> Result<Bytes> {
        let (filter, skipped) = (doc! {"files_id": blob.id, "n": (offset / CHUNK_BYTES) as i32}, offset % CHUNK_BYTES);
        let length = blob.size.saturating_sub(offset - skipped).min(CHUNK_BYTES) as usize;
        let chunk = self.read(|reader| async move { Ok(reader.shared.chunks().find_one(filter).await?) }).await?;
        let bytes =
            chunk.map(|it| it.data.bytes).filter(|it| it.len() == length).ok_or_else(|| Self::incomplete(blob))?;
        Ok(Bytes::from(bytes).slice(length.min(skipped as usize)..))
    }

    pub(in crate::store) async fn remove_file(&self, blob: i64) -> Result {
        self.read(move |reader| async move {
            reader.shared.files().delete_one(doc! {"_id": blob}).await?;
            Ok(reader.shared.chunks().delete_many(doc! {"files_id": blob}).await.map(drop)?)
        })
        .await
    }
}
