//! From the bytes of a file to its lines, wherever the file is and however it was saved.

mod archive;
mod background;
mod bad_lines;
mod compression;
mod encoding;
mod lines;
mod location;
mod stream;
mod temporary;

pub(super) use archive::Archive;
pub(super) use background::{Background, Emit};
pub(crate) use bad_lines::{BadLines, Skips};
pub(super) use bad_lines::{fault, too_many};
pub(super) use compression::decompress;
pub use encoding::Encoding;
pub(crate) use encoding::Storage;
pub(super) use encoding::to_utf8;
pub use lines::LineReader;
pub(super) use lines::{BATCH_RECORDS, MAX_BATCH_BYTES, not_utf8, past_limit};
pub(crate) use lines::{LINE_TOO_LONG, LineBlock, MAX_LINE_BYTES, Part, Stretch};
pub(crate) use location::Location;
pub(super) use location::{HEAD_BYTES, Head, mostly};
pub(super) use stream::Stream;
pub(super) use temporary::{TempFile, TempStream};
