//! Learns paraphrases from translations.
//!
//! Phrases that translate to the same foreign phrase tend to mean the same. [`build()`] turns a
//! parallel corpus into one memory-mapped file, and an [`Index`] answers from it.
//!
//! ```
//! use pivot::corpus::Input;
//! use pivot::{BuildOptions, Index, QueryOptions};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("pivot.index");
//! let options = BuildOptions {
//!     source: "en".into(),
//!     inputs: vec![Input::path("fixtures/sample")],
//!     ..Default::default()
//! };
//! pivot::build(&options, &path, &())?;
//!
//! let index = Index::open(&path)?;
//! assert_eq!(index.query("green light")?[0].text, "go-ahead");
//!
//! // A searcher takes options, and is the fastest way to ask many times.
//! let mut searcher = index.searcher(&QueryOptions { top: 3, ..Default::default() })?;
//! for paraphrase in searcher.query_in_context("buy", "They want to buy a house.")? {
//!     println!("{:.2} {}", paraphrase.score, paraphrase.text);
//! }
//! # Ok(())
//! # }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Build from files or memory | [`build()`], [`corpus::Input`], [`fetch`] |
//! | Build without a second language | [`dirt`], [`cotrain`] |
//! | Ask | [`Index::query`], [`Searcher`] |
//! | Write answers for other tools | [`export`] |
//! | Paraphrase sentences | [`rewrite`] |
//! | Measure | [`eval`], [`align`] |
//!
//! Long jobs run on the threads of the current rayon pool, and give the same result on any number.

// The command names the library as any other program does.
extern crate self as pivot;

pub mod cli;
pub mod corpus;
pub mod cotrain;
pub mod dirt;
pub mod eval;
pub mod export;
pub mod rewrite;

mod build;
mod error;
mod index;
mod lang;
mod net;
mod parallel;
mod progress;
mod query;
mod rank;
mod store;

pub use build::{BuildOptions, Built, LanguageModelSource, align, build};
pub use corpus::fetch;
pub use error::{Error, Result};
pub use index::{
    CorpusReport, Destination, Edges, Index, Likelihood, Manifest, Method, Pivoting, Skipped,
};
pub use progress::{Progress, Stage};
pub use query::{
    Entries, Entry, EntryOptions, Explanation, Missing, Paraphrase, Query, Reason, Searcher,
    SharedPivot, Signal, Substitute, Translation,
};
pub use rank::{Combine, Foreign, Keep, MAX_TOP, QueryOptions, Rank, Relation};
pub use store::{FORMAT_VERSION, discard_unfinished_files};
