//! How likely a paraphrase is to be right in its sentence, once a masked language model has read it.

mod blanks;
mod contrast;
mod measure;
mod reranker;
mod signals;

pub(super) use self::reranker::Reranker;
pub(crate) use self::signals::{Signals, Verdict};
