//! Whole sentences in other words, for data augmentation.
//!
//! ```no_run
//! use pivot::rewrite::RewriteOptions;
//!
//! let index = pivot::Index::open("pivot.index")?;
//! let mut rewriter = index.rewriter(&RewriteOptions { count: 3, ..Default::default() })?;
//! for rewrite in rewriter.rewrite("We must solve this problem quickly.")? {
//!     println!("{}", rewrite.text);
//! }
//! # Ok::<(), pivot::Error>(())
//! ```

mod choose;
mod edit;
mod frozen;
mod options;
mod propose;
mod rewriter;
mod roles;
mod rules;

pub use self::edit::{Edit, Rewrite};
pub use self::options::RewriteOptions;
pub use self::rewriter::Rewriter;
#[cfg(feature = "build")]
pub use crate::export::{RewriteFormat, RewriteReport};
