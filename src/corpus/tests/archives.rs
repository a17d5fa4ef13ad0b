//! Corpora inside zip and tar files.
