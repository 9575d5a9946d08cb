//! Blobs in GridFS. Its chunks are read one by one, since the driver's own streams cannot seek.

use mongodb::Collection;
use mongodb::bson::{Binary, DateTime, Document, doc};
use serde::{Deserialize, Serialize};

use super::rows::binary;
use super::{Mongo, Shared};
use crate::model::Blob;
use crate::store::Result;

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
    /// Each with its number.
    pub(in crate::store) async fn write_chunks(&self, blob: i64, chunks: Vec<(u64, Vec<u8>)>) -> Result {
        let chunks = chunks.into_iter().map(move |(n, data)| Chunk { files_id: blob, n: n as i32, data: binary(data) });
        self.read(|reader| async move { Ok(reader.shared.chunks().insert_many(chunks).await.map(drop)?) }).await
    }

    pub(in crate::store) async fn finish_file(&self, blob: Blob, chunk_bytes: usize) -> Result {
        let file = doc! {"_id": blob.id, "length": blob.size as i64, "chunkSize": chunk_bytes as i32, "uploadDate": DateTime::now()};
        self.read(|reader| async move { Ok(reader.shared.files().insert_one(file).await.map(drop)?) }).await
    }

    pub(in crate::store) async fn has_file(&self, blob: i64) -> Result<bool> {
        self.read(move |reader| async move { Ok(reader.shared.files().find_one(doc! {"_id": blob}).await?.is_some()) })
            .await
    }

    pub(in crate::store) async fn read_chunk(&self, blob: i64, number: u64) -> Result<Option<Vec<u8>>> {
        let filter = doc! {"files_id": blob, "n": number as i32};
        self.read(|reader| async move { Ok(reader.shared.chunks().find_one(filter).await?.map(|it| it.data.bytes)) })
            .await
    }

    pub(in crate::store) async fn remove_file(&self, blob: i64) -> Result {
        self.read(move |reader| async move {
            reader.shared.files().delete_one(doc! {"_id": blob}).await?;
            Ok(reader.shared.chunks().delete_many(doc! {"files_id": blob}).await.map(drop)?)
        })
        .await
    }
}
