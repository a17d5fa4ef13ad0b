//! Where the files are, and what sentence pairs they hold.

use bytemuck::{Pod, Zeroable};

/// Says that the words at two positions of a sentence pair translate each other.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub(crate) struct Link {
    pub source: u16,
    pub pivot: u16,
}
