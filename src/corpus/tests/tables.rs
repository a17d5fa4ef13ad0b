//! Corpora in columns.
