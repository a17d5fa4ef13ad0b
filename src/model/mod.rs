//! A masked language model, which says how well words would fill a blank in a sentence.
//!
//! The ranking sees only a [`Model`]. What runs one is in `runtime`, behind the feature `model`.

mod blank;
mod handle;
#[cfg(feature = "model")]
mod runtime;

pub(crate) use self::blank::{Blank, Filling, Reading};
pub use self::handle::Model;
