//! The four formats, and the way from a file to its parser.

use std::io::{self, Cursor, Read};

use super::entry::{Entry, legacy_encoding};
use super::{gettext, mo, po, tmx, xliff, xml};
use crate::corpus::file::{Emit, Encoding, LineReader, Location, Stream, decompress, to_utf8};
use crate::parallel::checkpoint;
use crate::{Error, Result};

/// How far into a file its encoding may be declared.
const DECLARATION_BYTES: u64 = 1 << 16;

/// It parses from a file's extension, and converts to its name for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(ascii_case_insensitive)]
pub(crate) enum UnitFormat {
    #[strum(to_string = "TMX")]
    Tmx,
    #[strum(to_string = "XLIFF", serialize = "xlf")]
    #[strum(serialize = "sdlxliff", serialize = "mqxliff", serialize = "mxliff")]
    Xliff,
    #[strum(to_string = "PO")]
    Po,
    #[strum(to_string = "MO", serialize = "gmo")]
    Mo,
}

impl UnitFormat {
    pub fn is_gettext(self) -> bool {
        matches!(self, Self::Po | Self::Mo)
    }

    pub(super) fn parse(
        self,
        location: &Location,
        encoding: Option<Encoding>,
        emit: Emit<Entry>,
    ) -> Result<()> {
        let path = location.path();
        let bytes = location.open().and_then(decompress).map_err(Error::io("read", &path))?;
        let text =
            |bytes, declared| to_text(bytes, encoding, declared).map_err(Error::io("read", &path));
        let xml =
            |bytes| Ok::<_, Error>(xml::Reader::new(&path, text(bytes, xml::declared_encoding)?.0));
        let emit = &mut |entry| checkpoint().is_ok() && emit(entry);
        match self {
            Self::Tmx => tmx::parse(xml(bytes)?, emit),
            Self::Xliff => xliff::parse(xml(bytes)?, emit),
            Self::Po => {
                let (text, encoding) = text(bytes, gettext::declared_encoding)?;
                po::parse(LineReader::from_utf8(&path, text), encoding, emit)
            }
            Self::Mo => mo::parse(&path, bytes, encoding, emit),
        }?;
        checkpoint()
    }
}

/// A file's text, and its encoding: the one that it has `declared`, unless the user names another.
fn to_text(
    mut bytes: Stream<'static>,
    named: Option<Encoding>,
    declared: fn(&str) -> Option<&str>,
) -> io::Result<(Stream<'static>, Option<Encoding>)> {
    let mut head = Vec::new();
    bytes.by_ref().take(DECLARATION_BYTES).read_to_end(&mut head)?;
    let encoding = named.or_else(|| legacy_encoding(declared(&String::from_utf8_lossy(&head))?));
    Ok((to_utf8(Box::new(Cursor::new(head).chain(bytes)), encoding)?.0, encoding))
}
