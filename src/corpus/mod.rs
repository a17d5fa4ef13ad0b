//! Where the files are, and what sentence pairs they hold.

mod bad_lines;
pub(crate) mod conllu;
mod decode;
mod lines;

use bytemuck::{Pod, Zeroable};

pub use bad_lines::Skipped;
pub(crate) use bad_lines::{BadLines, Skips};
pub use decode::Encoding;
pub use lines::{LineBlock, LineReader, MAX_LINE_BYTES};

/// Says that the words at two positions of a sentence pair translate each other.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub(crate) struct Link {
    pub source: u16,
    pub pivot: u16,
}
