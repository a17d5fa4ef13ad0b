//! Learns paraphrases from translations.
#![allow(dead_code, unused_imports)]

pub mod align;
pub mod corpus;
pub mod cotrain;
pub mod dirt;
pub mod fetch;

mod error;
mod ingest;
mod lm;
mod parallel;
mod progress;
mod store;
mod text;

pub use error::{Error, Result};
pub use progress::Progress;
pub use store::discard_unfinished_files;
