//! Word alignments in files. A *link* joins a word of a sentence to a word of its translation.

mod convention;
mod options;
mod parse;
mod symmetrize;

use bytemuck::{Pod, Zeroable};

pub(super) use self::convention::{Convention, ConventionEvidence};
pub use self::options::{LinkBase, LinkOrder, Symmetrization};
pub(super) use self::parse::{GIZA_HEADER, GIZA_RECORD_LINES, LinkText, count_fields};
pub(crate) use self::parse::{WrittenLink, parse_links};
pub(super) use self::symmetrize::Symmetrizer;

/// Says that the words at two positions of a sentence pair translate each other.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub(crate) struct Link {
    pub source: u16,
    pub pivot: u16,
}
