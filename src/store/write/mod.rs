//! What only the writer of an index needs.
//!
//! A job's large data lives in [`Spool`]s and [`Shuffle`]s, which move to the disk when the
//! [`Scratch`] budget says so.

mod container;
mod records;
mod scratch;
mod shuffle;
mod snapshot;
mod spool;

pub(crate) use records::RecordsSpool;
pub(crate) use scratch::Scratch;
pub(crate) use shuffle::{Buckets, Shuffle};
pub(crate) use snapshot::{Snapshot, SnapshotWriter};
pub(crate) use spool::{RaggedSpool, Spool};
