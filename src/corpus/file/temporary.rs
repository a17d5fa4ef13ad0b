//! Many streams of bytes in one temporary file, since a process may open only so many.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use tempfile::SpooledTempFile;

use super::stream::{BUFFER_BYTES, Stream, concatenate};
use crate::parallel::lock;

/// A file without a name in `TMPDIR`. It is gone when the last of its streams is dropped.
#[derive(Clone, Debug)]
pub(crate) struct TempFile(Arc<Mutex<SpooledTempFile>>);

/// Bytes in a [`TempFile`]. Each write adds one chunk.
#[derive(Clone, Debug)]
pub(crate) struct TempStream {
    file: TempFile,
    chunks: Vec<Range<u64>>,
}

impl TempFile {
    /// The data stays in memory until there is more than `memory` bytes of it.
    pub fn new(memory: usize) -> Self {
        Self(Arc::new(Mutex::new(SpooledTempFile::new(memory))))
    }

    pub fn stream(&self) -> TempStream {
        TempStream { file: self.clone(), chunks: Vec::new() }
    }

    pub fn buffered_stream(&self) -> BufWriter<TempStream> {
        BufWriter::with_capacity(BUFFER_BYTES, self.stream())
    }
}

impl TempStream {
    pub fn chunks(&self) -> impl Iterator<Item = io::Result<Vec<u8>>> + use<> {
        let Self { file, chunks } = self.clone();
        chunks.into_iter().map(move |chunk| {
            let (mut file, mut bytes) =
                (lock(&file.0), vec![0; (chunk.end - chunk.start) as usize]);
            file.seek(SeekFrom::Start(chunk.start))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        })
    }

    pub fn open(&self) -> Stream<'static> {
        Box::new(concatenate(self.chunks()))
    }
}

impl Write for TempStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut file = lock(&self.file.0);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map_err(|cause| {
            io::Error::other(format!(
                "it cannot be copied into {} ({cause}); set TMPDIR to a folder with room",
                std::env::temp_dir().display()
            ))
        })?;
        self.chunks.extend((!bytes.is_empty()).then_some(start..start + bytes.len() as u64));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl PartialEq for TempStream {
    fn eq(&self, other: &Self) -> bool {
        self.chunks().map(Result::ok).eq(other.chunks().map(Result::ok))
    }
}
