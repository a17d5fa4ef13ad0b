//! Learns paraphrases from translations.
#![allow(dead_code, unused_imports)]

pub mod align;
pub mod corpus;
pub mod cotrain;
pub mod dirt;
pub mod eval;
pub mod fetch;
pub mod rewrite;

mod build;
mod error;
mod export;
mod graph;
mod index;
mod ingest;
mod lm;
mod parallel;
mod paraphrase;
mod phrases;
mod progress;
mod query;
mod store;
mod text;
mod topics;

pub use build::{BuildOptions, Built, LanguageModelSource, MAX_PHRASE_LEN, build};
pub use error::{Error, Result};
pub use export::{AnswerFormat, BadQuery, DumpFormat, DumpOptions, DumpReport};
pub use index::{Destination, Index, Manifest, Method, Pivoting};
pub use ingest::CorpusReport;
pub use paraphrase::{Combine, Keep};
pub use phrases::Edges;
pub use progress::Progress;
pub use query::{
    Explanation, Foreign, MAX_TOP, Missing, Paraphrase, QueryOptions, Rank, Reason, Searcher,
    SharedPivot, Signal,
};
pub use store::{FORMAT_VERSION, discard_unfinished_files};
