//! How likely a sentence is.
