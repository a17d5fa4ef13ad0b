//! How bytes reach the disk and come back.
//!
//! An index is a [`Container`] of checksummed [`Section`]s. Every output is an [`AtomicFile`].

mod array;
#[cfg(feature = "build")]
mod atomic;
pub(crate) mod bits;
mod container;
mod damage;
mod layout;
mod origin;
mod ragged;
mod records;
#[cfg(feature = "build")]
mod replace;
mod section;
mod sections;
pub(crate) mod varint;
#[cfg(feature = "build")]
mod write;

pub(crate) use array::Array;
#[cfg(feature = "build")]
pub use atomic::discard_unfinished_files;
#[cfg(feature = "build")]
pub(crate) use atomic::{AtomicFile, sync};
pub(crate) use container::Container;
pub(crate) use damage::{Checked, Damaged};
pub use layout::FORMAT_VERSION;
pub(crate) use ragged::{Ragged, Rows};
pub(crate) use records::Records;
#[cfg(feature = "build")]
pub(crate) use replace::would_replace;
pub(crate) use section::Section;
pub(crate) use sections::Sections;
#[cfg(feature = "build")]
pub(crate) use write::*;

#[cfg(target_endian = "big")]
compile_error!("an index is read in place, and is little-endian");
