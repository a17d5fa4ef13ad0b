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
//! | Ask | [`Index::query`], [`Searcher`], [`Index::query_many`], [`Index::entries`] |
//! | Write answers for other tools | [`export`] |
//! | Paraphrase sentences | [`rewrite`] |
//! | Answer over HTTP | [`serve`] |
//! | Measure | [`eval`], [`align`] |
//!
//! Long jobs run on the threads of the current rayon pool, and give the same result on any number.
//!
//! With `default-features = false` the crate only opens an index and asks it. The feature `build`
//! adds all that reads or writes other files, `fetch` adds downloads, `serve` the HTTP server,
//! `model` the loading of a [`Model`], and `cli` the command.
//!
//! `docs/library.md` is a guide with an example of each task.

// A table's reader shares its types with the writer, which only some features use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The fronts name the library as any other program does.
#[cfg(any(feature = "cli", feature = "serve"))]
extern crate self as pivot;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "build")]
pub mod corpus;
#[cfg(feature = "build")]
pub mod cotrain;
#[cfg(feature = "build")]
pub mod dirt;
#[cfg(feature = "build")]
pub mod eval;
#[cfg(feature = "build")]
pub mod export;
pub mod rewrite;
#[cfg(feature = "serve")]
pub mod serve;

#[cfg(feature = "build")]
mod build;
mod error;
mod index;
mod lang;
mod model;
#[cfg(feature = "fetch")]
mod net;
mod parallel;
mod progress;
mod query;
mod rank;
mod store;
mod terms;

#[cfg(feature = "build")]
pub use build::finish::{PackOptions, Packed, pack};
#[cfg(feature = "build")]
pub use build::{
    BuildOptions, Built, Executor, LanguageModelSource, Task, align, build, build_with, run_task,
};
#[cfg(feature = "fetch")]
pub use corpus::fetch;
pub use error::{Error, Result};
#[cfg(feature = "build")]
pub use index::Destination;
pub use index::{
    CorpusReport, Edges, Index, Likelihood, Manifest, Method, Packing, Pivoting, Relation, Skipped,
};
pub use model::Model;
pub use parallel::cancellable;
pub use progress::{Progress, Stage};
pub use query::{
    Entries, Entry, EntryOptions, Example, Explanation, Missing, Paraphrase, Query, Reason,
    Searcher, Sense, SharedPivot, Signal, Substitute, Translation,
};
pub use rank::{Combine, Foreign, Keep, MAX_EXAMPLES, MAX_TOP, QueryOptions, Rank};
pub use store::FORMAT_VERSION;
#[cfg(feature = "build")]
pub use store::discard_unfinished_files;
pub use terms::{TermGroup, TermOptions, Variant};

/// Runs the guide's examples as tests.
#[cfg(all(doctest, feature = "build"))]
#[doc = include_str!("../docs/library.md")]
struct Guide;
