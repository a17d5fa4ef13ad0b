//! What to read, and with what means.

use std::path::PathBuf;

use crate::Progress;
use crate::corpus::{Corpus, ReadOptions};
use crate::store::Scratch;

/// What to read, and how.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub corpora: &'a [Corpus],
    pub options: &'a ReadOptions,
    /// The code of the source language.
    pub source: &'a str,
    pub verbatim: bool,
    /// Whether to fill [`Bitext::written`](super::Bitext::written).
    pub keeps_text: bool,
    /// Files of source-language text for the language model, a sentence a line.
    pub monolingual: &'a [PathBuf],
}

/// What every step of reading needs.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub request: Request<'a>,
    pub scratch: &'a Scratch,
    pub progress: &'a dyn Progress,
}
