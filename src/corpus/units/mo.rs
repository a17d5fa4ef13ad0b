//! gettext catalogues as programs ship them: two tables that point to originals and translations.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use super::entry::{Entry, decode_marking_errors, legacy_encoding};
use super::gettext::{Header, Message, declared_encoding};
use crate::corpus::file::{Emit, Encoding, MAX_LINE_BYTES, Stream};
use crate::{Error, Result};

const MAGIC: u32 = 0x9504_12de;

/// Where the file's header has its revision, and a count that two tables' offsets follow: that of
/// the plain strings, and that of the strings whose placeholders depend on the system.
const REVISION: usize = 4;
const PLAIN: usize = 8;
const SYSTEM_DEPENDENT: usize = 36;

/// Ends the pieces of a system-dependent string.
const LAST_PIECE: usize = u32::MAX as usize;

struct MoFile {
    bytes: Vec<u8>,
    to_number: fn([u8; 4]) -> u32,
}

pub(super) fn parse(
    path: &Path,
    mut stream: Stream,
    encoding: Option<Encoding>,
    emit: Emit<Entry>,
) -> Result<()> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    let orders: [fn([u8; 4]) -> u32; 2] = [u32::from_le_bytes, u32::from_be_bytes];
    let order =
        orders.into_iter().find(|order| bytes.first_chunk().is_some_and(|it| order(*it) == MAGIC));
    let failure = |problem| Error::input(path, None, problem);
    let to_number = order.ok_or_else(|| failure("it is no compiled gettext catalogue"))?;
    (MoFile { bytes, to_number }.emit_all(encoding, emit))
        .ok_or_else(|| failure("the catalogue is truncated or damaged; compile it again"))
}

impl MoFile {
    fn emit_all(&self, mut encoding: Option<Encoding>, emit: Emit<Entry>) -> Option<()> {
        let has_minor_revision = self.number(REVISION)? & 0xffff > 0;
        let (mut header, mut line) = (Header::default(), 0);
        for tables in [PLAIN].into_iter().chain(has_minor_revision.then_some(SYSTEM_DEPENDENT)) {
            for index in 0..self.number(tables)? {
                let string = |table: usize| match tables {
                    PLAIN => self.plain(self.number(table)? + 8 * index).map(Cow::from),
                    _ => self.pieced(self.number(self.number(table)? + 4 * index)?).map(Cow::from),
                };
                let (original, translation) = (string(tables + 4)?, string(tables + 8)?);
                if original.is_empty() && encoding.is_none() {
                    let header = String::from_utf8_lossy(&translation);
                    encoding = declared_encoding(&header).and_then(legacy_encoding);
                }
                line += 1;
                let texts = [original, translation].map(|it| decode_marking_errors(&it, encoding));
                if !header.emit(message(line, &texts), emit) {
                    return Some(());
                }
            }
        }
        Some(())
    }

    fn number(&self, at: usize) -> Option<usize> {
        Some((self.to_number)(*self.bytes.get(at..)?.first_chunk()?) as usize)
    }

    fn slice(&self, start: usize, len: usize) -> Option<&[u8]> {
        self.bytes.get(start..)?.get(..len).filter(|_| len <= MAX_LINE_BYTES)
    }

    /// The string whose length and offset are `at` this place.
    fn plain(&self, at: usize) -> Option<&[u8]> {
        self.slice(self.number(at + 4)?, self.number(at)?)
    }

    /// The string whose offset is `at` this place, with the length of each piece after it.
    fn pieced(&self, at: usize) -> Option<Vec<u8>> {
        let (mut text, mut start) = (Vec::new(), self.number(at)?);
        for piece in (at + 4..).step_by(8) {
            let len = self.number(piece)?;
            text.extend_from_slice(self.slice(start, len)?);
            start += len;
            if self.number(piece + 4)? == LAST_PIECE {
                break;
            }
            // The system would put letters after the `%` here. Any will do.
            text.push(b'd');
        }
        text.pop_if(|byte| *byte == 0);
        Some(text)
    }
}

/// U+0004 ends a context, and U+0000 parts plural forms.
fn message(line: u64, [original, translation]: &[String; 2]) -> Message {
    let (context, original) = original.split_once('\u{4}').unwrap_or(("", original));
    let mut originals = original.split('\0').map(str::to_owned);
    Message {
        line,
        context: context.to_owned(),
        singular: originals.next().unwrap_or_default(),
        plural: originals.next(),
        translations: translation.split('\0').map(str::to_owned).collect(),
        skip: None,
    }
}
