//! One gzip member whose pieces are compressed side by side.
//!
//! Some readers stop after a file's first member. Deflate blocks that are flushed to a byte boundary
//! can be joined, and so can their checksums, which makes one member of them all.

use std::io::{self, Write};

use crc32fast::Hasher;
use flate2::Compression;
use flate2::write::DeflateEncoder;

/// Deflate, with no name, no time and no operating system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];

/// An empty block, marked as the last.
const LAST_BLOCK: [u8; 2] = [3, 0];

/// The fastest level that fits its codes to the text.
const LEVEL: Compression = Compression::new(2);

/// A piece of text, compressed on its own.
pub(super) struct Deflated {
    blocks: Vec<u8>,
    checksum: Hasher,
    text_len: usize,
}

impl Deflated {
    pub fn new(text: &[u8]) -> Self {
        let (mut blocks, mut checksum) = (Vec::new(), Hasher::new());
        if !text.is_empty() {
            checksum.update(text);
            let mut encoder = DeflateEncoder::new(Vec::with_capacity(text.len() / 2), LEVEL);
            encoder.write_all(text).and_then(|()| encoder.flush()).expect("memory takes any bytes");
            // Taken before the encoder ends its stream.
            blocks = std::mem::take(encoder.get_mut());
        }
        Self { blocks, checksum, text_len: text.len() }
    }
}

/// A member that has been begun.
pub(super) struct GzipStream {
    checksum: Hasher,
    /// Modulo 2³², as the format has it.
    text_len: u32,
}

impl GzipStream {
    pub fn begin(out: &mut impl Write) -> io::Result<Self> {
        out.write_all(&HEADER)?;
        Ok(Self { checksum: Hasher::new(), text_len: 0 })
    }

    pub fn append(&mut self, piece: &Deflated, out: &mut impl Write) -> io::Result<()> {
        self.checksum.combine(&piece.checksum);
        self.text_len = self.text_len.wrapping_add(piece.text_len as u32);
        out.write_all(&piece.blocks)
    }

    pub fn finish(self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&LAST_BLOCK)?;
        out.write_all(&self.checksum.finalize().to_le_bytes())?;
        out.write_all(&self.text_len.to_le_bytes())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn any_pieces_make_one_member() {
        let mut random = fastrand::Rng::with_seed(1);
        for lengths in [&[][..], &[0], &[1, 0, 70_000, 9], &[300_000, 32_768]] {
            let (mut text, mut file) = (Vec::new(), Vec::new());
            let mut stream = GzipStream::begin(&mut file).unwrap();
            for &len in lengths {
                let greatest = if len % 3 == 0 { u8::MAX } else { 3 };
                let piece: Vec<_> = (0..len).map(|_| random.u8(..=greatest)).collect();
                stream.append(&Deflated::new(&piece), &mut file).unwrap();
                text.extend(piece);
            }
            stream.finish(&mut file).unwrap();

            let mut read = Vec::new();
            flate2::read::GzDecoder::new(&file[..]).read_to_end(&mut read).unwrap();
            assert!(read == text, "{lengths:?}");
        }
    }
}
