//! The last stage: each phrase's finished list.

mod listings;
mod lists;
mod pack;
mod spool;

pub(crate) use self::listings::{Listed, Listing, write_listings};
pub(crate) use self::lists::write_lists;
pub use self::pack::{PackOptions, Packed, pack};
