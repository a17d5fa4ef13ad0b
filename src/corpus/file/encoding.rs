//! Character encodings, and the way from a file's bytes to UTF-8.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Cursor, Read};
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::archive::{is_tar, only_member};
use super::compression::decompress;
use super::stream::{BUFFER_BYTES, Stream, read_head};
use crate::{Error, Result};

/// A character encoding, parsed from a WHATWG label such as `latin1`, `shift_jis` or `utf-16le`.
///
/// A file's byte order mark overrides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl serde::Serialize for Encoding {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.0.name())
    }
}

impl<'de> serde::Deserialize<'de> for Encoding {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        // Catalogues declare these Windows code pages, which WHATWG knows by other names.
        let label = match label.to_ascii_lowercase().as_str() {
            "cp874" => "windows-874",
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp949" => "euc-kr",
            "cp950" => "big5",
            "eucjp" => "euc-jp",
            "euckr" => "euc-kr",
            _ => label,
        };
        // Python's spellings, `latin-1` and `utf_8`, are as common as the standard ones.
        [label.to_owned(), label.replace('_', "-"), label.replace(['-', '_'], "")]
            .iter()
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .map(Self)
            .ok_or_else(|| {
                Error::Request(format!(
                    "unknown encoding \"{label}\"; use a label such as latin1, windows-1251, \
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

/// How a file's text was stored, so that it can be written back the same way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Storage {
    encoding: &'static encoding_rs::Encoding,
    has_mark: bool,
}

impl Storage {
    pub const UTF8: Self = Self { encoding: encoding_rs::UTF_8, has_mark: false };

    /// The file's byte order mark, if it has one.
    pub fn mark(self) -> Cow<'static, [u8]> {
        self.encode(if self.has_mark { "\u{feff}" } else { "" }.as_bytes()).unwrap_or_default()
    }

    /// `None` if the encoding lacks one of the characters.
    pub fn encode(self, utf8: &[u8]) -> Option<Cow<'_, [u8]>> {
        if self.encoding == encoding_rs::UTF_8 {
            return Some(utf8.into());
        }
        let text = str::from_utf8(utf8).ok()?;
        let utf16 = |to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect();
        if self.encoding == encoding_rs::UTF_16LE {
            Some(utf16(u16::to_le_bytes))
        } else if self.encoding == encoding_rs::UTF_16BE {
            Some(utf16(u16::to_be_bytes))
        } else {
            let (bytes, _, is_lossy) = self.encoding.encode(text);
            (!is_lossy).then_some(bytes)
        }
    }
}

/// The UTF-8 text of a file, however it is compressed and encoded.
pub(crate) fn to_text(
    stream: Stream<'static>,
    encoding: Option<Encoding>,
) -> io::Result<(Stream<'static>, Storage)> {
    let mut stream = decompress(stream)?;
    let head = read_head(&mut stream)?;
    let is_archive = is_tar(&head);
    let whole = Box::new(Cursor::new(head).chain(stream));
    to_utf8(if is_archive { only_member(whole) } else { whole }, encoding)
}

/// Drops a byte order mark and transcodes. UTF-8 passes unchecked, to be checked line by line.
pub(crate) fn to_utf8(
    mut stream: Stream<'_>,
    encoding: Option<Encoding>,
) -> io::Result<(Stream<'_>, Storage)> {
    let mut head = read_head(&mut stream)?;
    let (encoding, mark_len) = match (encoding_rs::Encoding::for_bom(&head), encoding, &head[..]) {
        (Some(marked), ..) => marked,
        (_, Some(Encoding(named)), _) => (named, 0),
        (.., [1..=255, 0, 1..=255, 0, ..]) => return Err(unmarked("utf-16le")),
        (.., [0, 1..=255, 0, 1..=255, ..]) => return Err(unmarked("utf-16be")),
        _ => (encoding_rs::UTF_8, 0),
    };
    let text = Cursor::new(head.split_off(mark_len)).chain(stream);
    let storage = Storage { encoding, has_mark: mark_len > 0 };
    if encoding == encoding_rs::UTF_8 {
        return Ok((Box::new(text), storage));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = decoder.encoding(Some(encoding)).build_with_buffer(text, vec![0; BUFFER_BYTES])?;
    Ok((Box::new(text), storage))
}

fn unmarked(label: &str) -> io::Error {
    io::Error::other(format!(
        "it is not UTF-8 text; if it is UTF-16 without a byte order mark, set `encoding: {label}`"
    ))
}
