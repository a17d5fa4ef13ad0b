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
mod frozen;
mod propose;
mod roles;
mod rules;
mod stream;
mod swaps;

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::choose::Limits;
use self::propose::Proposer;
pub use self::stream::{RewriteFormat, RewriteReport};
use crate::{Error, Index, Result};

/// The most rewrites of one sentence that may be asked for.
const MAX_REWRITES: usize = 1000;

/// How to rewrite. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
pub struct RewriteOptions {
    /// The most rewrites of one sentence, up to 1,000. The default is 1.
    pub count: usize,
    /// The most edits in one rewrite. The default is 2.
    pub max_edits: usize,
    /// The least [score](Rewrite::score) of a rewrite, from 0 to 1. The default is 0.7.
    pub min_score: f32,
    /// Words and phrases to leave alone, in any case or spacing.
    pub protected: Vec<String>,
    /// With the same seed a sentence gets the same rewrites, wherever it stands in the input.
    pub seed: u64,
}

impl Default for RewriteOptions {
    fn default() -> Self {
        Self { count: 1, max_edits: 2, min_score: 0.7, protected: Vec::new(), seed: 0 }
    }
}

/// A sentence in other words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rewrite {
    /// The new sentence.
    pub text: String,
    /// The chance that all its edits are right.
    pub score: f32,
    /// What was changed, from left to right. There is at least one.
    pub edits: Vec<Edit>,
}

/// One phrase replaced.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// The bytes of the original sentence that it replaces.
    pub span: Range<usize>,
    /// What stands there instead.
    pub replacement: String,
    /// The chance that it is right in this sentence.
    pub score: f32,
}

/// Rewrites sentences with fixed options, and reuses its memory between them. Make one per thread.
pub struct Rewriter<'a> {
    index: &'a Index,
    count: usize,
    limits: Limits,
    seed: u64,
    proposer: Proposer<'a>,
    /// Whether the last sentence got no rewrite, though one is more likely right than wrong.
    held_back: bool,
}

impl Index {
    /// Prepares to rewrite sentences with `options`.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or the index was not made by pivoting.
    pub fn rewriter(&self, options: &RewriteOptions) -> Result<Rewriter<'_>> {
        let &RewriteOptions { count, max_edits, min_score, seed, .. } = options;
        let problem = if self.manifest().pivoting.is_none() {
            format!(
                "rewriting needs an index made by `pivot build`, and not by `{}`",
                self.manifest().method
            )
        } else if !(1..=MAX_REWRITES).contains(&count) {
            format!("-n is {count}, and must be from 1 to {MAX_REWRITES}")
        } else if max_edits == 0 {
            "--max-edits is 0, and must be at least 1".into()
        } else if !(0.0..=1.0).contains(&min_score) {
            format!("--min-score is {min_score}, and must be from 0 to 1")
        } else {
            let proposer = Proposer::new(self, options)?;
            let limits = Limits { max_edits, min_score };
            return Ok(Rewriter { index: self, count, limits, seed, proposer, held_back: false });
        };
        Err(Error::Request(problem))
    }
}

impl Rewriter<'_> {
    /// Distinct rewrites of `sentence`, none of them the sentence itself. There are fewer than were
    /// asked for, or none, if the index has too few edits that it trusts.
    pub fn rewrite(&mut self, sentence: &str) -> Result<Vec<Rewrite>> {
        let proposals = self.index.checked(self.proposer.propose(sentence))?;
        let random = fastrand::Rng::with_seed(xxh3_64_with_seed(sentence.as_bytes(), self.seed));
        let rewrites = choose::rewrites(sentence, &proposals, self.count, self.limits, random);
        self.held_back = rewrites.is_empty() && !proposals.is_empty();
        Ok(rewrites)
    }
}
