//! gzip, xz, zstd and bzip2.

use std::io::{self, BufReader, Cursor, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use liblzma::bufread::XzDecoder;

use super::stream::{BUFFER_BYTES, Stream, read_head};

/// The widest window that zstd can compress with. The decoder's default limit is 27.
const MAX_ZSTD_WINDOW_LOG: u32 = if usize::BITS == 64 { 31 } else { 30 };

/// Tells the compression by the first bytes, since a file's name can be wrong.
pub(crate) fn decompress(mut stream: Stream<'_>) -> io::Result<Stream<'_>> {
    let head = read_head(&mut stream)?;
    let whole = Cursor::new(head.clone()).chain(stream);
    let buffered = |whole| BufReader::with_capacity(BUFFER_BYTES, whole);
    let (format, decoder): (_, Stream) = match head[..] {
        [0x1f, 0x8b, ..] => ("gzip", Box::new(MultiGzDecoder::new(buffered(whole)))),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            ("xz", Box::new(XzDecoder::new_multi_decoder(buffered(whole))))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let mut decoder = zstd::Decoder::with_buffer(buffered(whole))?;
            decoder.window_log_max(MAX_ZSTD_WINDOW_LOG)?;
            ("zstd", Box::new(decoder))
        }
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', ..]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => {
            ("bzip2", Box::new(MultiBzDecoder::new(buffered(whole))))
        }
        _ => return Ok(Box::new(whole)),
    };
    Ok(Box::new(Decompressor { format, decoder }))
}

/// A decoder whose errors say what to do.
struct Decompressor<'a> {
    format: &'static str,
    decoder: Stream<'a>,
}

impl Read for Decompressor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|cause| match cause.raw_os_error() {
            Some(_) => cause,
            None => io::Error::other(format!(
                "its {} data is truncated or damaged ({cause}); get the file again",
                self.format
            )),
        })
    }
}
