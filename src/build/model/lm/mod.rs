//! Trains the n-gram language model, or imports one.
//!
//! ```text
//! sentences ─ count ─ train ─┐
//!                            ├─ trie ─ sections
//! file ──── arpa ─── import ─┘
//! ```

mod arpa;
mod count;
mod import;
#[cfg(test)]
mod tests;
mod train;
mod trie;
mod unigrams;

pub(crate) use import::import_arpa;
pub(crate) use train::{TRAINED_ORDERS, train};
