//! From the bytes of a file to UTF-8: decompression and transcoding.

use std::fmt;
use std::io::{self, BufReader, Cursor, Read};
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// Enough of a file's start to hold any magic number that we look for.
const HEAD_BYTES: usize = 10;

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// A character encoding, parsed from a WHATWG label such as `latin1`, `shift_jis` or `utf-16le`.
///
/// A file's byte order mark overrides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        // Python's spellings, `latin-1` and `utf_8`, are as common as the standard ones.
        [label.to_owned(), label.replace('_', "-"), label.replace(['-', '_'], "")]
            .iter()
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .map(Self)
            .ok_or_else(|| {
                Error::Request(format!(
                    "unknown encoding `{label}`; use a label such as latin1, windows-1251, \
                     shift_jis, gbk or utf-16le"
                ))
            })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// The UTF-8 text of a file, however it is compressed and encoded.
pub(super) fn to_text(stream: Stream<'_>, encoding: Option<Encoding>) -> io::Result<Stream<'_>> {
    to_utf8(decompress(stream)?, encoding)
}

/// Decompresses by content, since names lie.
pub(super) fn decompress<'a>(mut stream: Stream<'a>) -> io::Result<Stream<'a>> {
    let head = read_head(&mut stream)?;
    let whole = Cursor::new(head.clone()).chain(stream);
    let buffered = |whole| BufReader::with_capacity(BUFFER_BYTES, whole);
    Ok(match head[..] {
        [0x1f, 0x8b, ..] => {
            unpacking("gzip", flate2::bufread::MultiGzDecoder::new(buffered(whole)))
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            unpacking("xz", liblzma::bufread::XzDecoder::new_multi_decoder(buffered(whole)))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            unpacking("zstd", zstd::Decoder::with_buffer(buffered(whole))?)
        }
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', ..]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => {
            unpacking("bzip2", bzip2::bufread::MultiBzDecoder::new(buffered(whole)))
        }
        _ => Box::new(whole),
    })
}

/// Drops a byte order mark and transcodes. UTF-8 passes unchecked, to be checked line by line.
pub(super) fn to_utf8<'a>(
    mut stream: Stream<'a>,
    encoding: Option<Encoding>,
) -> io::Result<Stream<'a>> {
    let mut head = read_head(&mut stream)?;
    let (encoding, mark_len) = match (encoding_rs::Encoding::for_bom(&head), encoding, &head[..]) {
        (Some(marked), ..) => marked,
        (_, Some(Encoding(named)), _) => (named, 0),
        (.., [1..=255, 0, 1..=255, 0, ..]) => return Err(unmarked("utf-16le")),
        (.., [0, 1..=255, 0, 1..=255, ..]) => return Err(unmarked("utf-16be")),
        _ => (encoding_rs::UTF_8, 0),
    };
    let text = Cursor::new(head.split_off(mark_len)).chain(stream);
    if encoding == encoding_rs::UTF_8 {
        return Ok(Box::new(text));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.encoding(Some(encoding)).build_with_buffer(text, vec![0; BUFFER_BYTES])?))
}

fn unmarked(label: &str) -> io::Error {
    io::Error::other(format!(
        "it is not UTF-8 text; if it is UTF-16 without a byte order mark, pass --encoding {label}"
    ))
}

/// Stops at a line end, which no magic number holds: a pipe may have nothing more to give yet.
fn read_head(stream: &mut Stream<'_>) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    while head.len() < HEAD_BYTES && head.last() != Some(&b'\n') {
        if stream.take(1).read_to_end(&mut head)? == 0 {
            break;
        }
    }
    Ok(head)
}

fn unpacking<'a>(format: &'static str, decoder: impl Read + Send + 'a) -> Stream<'a> {
    Box::new(Unpacking { format, decoder })
}

/// Words a decompressor's errors for users.
struct Unpacking<R> {
    format: &'static str,
    decoder: R,
}

impl<R: Read> Read for Unpacking<R> {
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
