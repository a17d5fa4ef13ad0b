//! Learns the tables that describe the source language: its n-grams and its words.

mod lm;
mod words;

pub(crate) use lm::{TRAINED_ORDERS, import_arpa, train};
pub(crate) use words::{describe_words, learn_contexts};
