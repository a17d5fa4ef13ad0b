//! Downloads from OPUS.
