//! How good an index is.
