//! Where the files are, and what sentence pairs they hold.
//!
//! An [`Input`] names files or a folder, or takes pairs from an iterator. [`ReadOptions`] settle
//! what files leave open. Every text file, corpus or not, is read through a [`LineReader`].

// Each group of modules uses only the groups above it.
mod file;

pub(crate) mod conllu;
mod links;

mod language;
mod options;

pub(crate) mod columns;
#[cfg(feature = "fetch")]
pub mod fetch;
mod units;

mod input;
mod read;

mod discover;

#[cfg(test)]
mod tests;

pub(crate) use discover::{Found, discover};
pub use discover::{PassedOver, Unused};
pub(crate) use file::{BadLines, LINE_TOO_LONG, LineBlock, Location, Part, Skips, Stretch};
pub use file::{Encoding, LineReader};
pub use input::Input;
pub(crate) use links::{Link, WrittenLink, parse_links};
pub use links::{LinkBase, LinkOrder, Symmetrization};
pub use options::ReadOptions;
pub(crate) use read::{
    Corpus, EMPTY, Kind, LengthLimit, Pair, PairReader, PhrasePair, ReadReport, Reader, Weight,
};

pub use crate::index::Skipped;
