//! How bytes reach the disk and come back.
//!
//! While a job runs, its large data lives in [`Spool`]s and [`Shuffle`]s, which move to the disk
//! when the [`Scratch`] budget says so. What it leaves behind is a [`Container`] of checksummed
//! [`Section`]s, written as an [`AtomicFile`].

mod array;
mod atomic;
mod container;
mod origin;
mod ragged;
mod records;
mod replace;
mod scratch;
mod section;
mod shuffle;
mod spool;
pub(crate) mod varint;

pub(crate) use array::Array;
pub use atomic::discard_unfinished_files;
pub(crate) use atomic::{AtomicFile, sync};
pub(crate) use container::Container;
pub use container::FORMAT_VERSION;
pub(crate) use ragged::{Ragged, RaggedSpool};
pub(crate) use records::{RecordBatch, Records, RecordsSpool};
pub(crate) use replace::would_replace;
pub(crate) use scratch::Scratch;
pub(crate) use section::{Checked, Damaged, Section, Sections};
pub(crate) use shuffle::{Buckets, Shuffle};
pub(crate) use spool::Spool;

#[cfg(target_endian = "big")]
compile_error!("an index is read in place, and is little-endian");
