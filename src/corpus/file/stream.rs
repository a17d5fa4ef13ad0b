//! Streams of bytes.

use std::io::{self, Cursor, Read};

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// The size of the buffers between streams.
pub(super) const BUFFER_BYTES: usize = 1 << 16;

/// So many bytes of a file hold any magic number that we look for. The last is tar's.
pub(super) const MAGIC_BYTES: usize = 263;

/// Reads `chunks` one after another. None of them may be empty.
pub(super) fn concatenate(chunks: impl Iterator<Item = io::Result<Vec<u8>>>) -> impl Read {
    Chunks { chunks, current: Cursor::default() }
}

struct Chunks<I> {
    chunks: I,
    current: Cursor<Vec<u8>>,
}

impl<I: Iterator<Item = io::Result<Vec<u8>>>> Read for Chunks<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(self.chunks.next().transpose()?.unwrap_or_default());
        }
        self.current.read(buffer)
    }
}

/// Reads far enough to see a magic number. It stops early at a line end, which no magic number
/// holds, since a pipe may have nothing more to give yet.
pub(super) fn read_head(stream: &mut Stream<'_>) -> io::Result<Vec<u8>> {
    let (mut head, mut len) = (vec![0; BUFFER_BYTES], 0);
    while len < MAGIC_BYTES && !head[..len].contains(&b'\n') {
        match stream.read(&mut head[len..]) {
            Ok(0) => break,
            Ok(fresh) => len += fresh,
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    Ok(head[..len].to_vec())
}
