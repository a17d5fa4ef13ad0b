//! How bytes reach the disk and come back.
//!
//! An index is a [`Container`] of checksummed [`Section`]s. Every output is an [`AtomicFile`].

mod array;
mod atomic;
mod container;
mod damage;
mod layout;
mod origin;
mod ragged;
mod records;
mod replace;
mod section;
mod sections;
pub(crate) mod varint;
mod write;

pub(crate) use array::Array;
pub use atomic::discard_unfinished_files;
pub(crate) use atomic::{AtomicFile, sync};
pub(crate) use container::Container;
pub(crate) use damage::{Checked, Damaged};
pub use layout::FORMAT_VERSION;
pub(crate) use ragged::{Ragged, Rows};
pub(crate) use records::Records;
pub(crate) use replace::would_replace;
pub(crate) use section::Section;
pub(crate) use sections::Sections;
pub(crate) use write::*;

#[cfg(target_endian = "big")]
compile_error!("an index is read in place, and is little-endian");
