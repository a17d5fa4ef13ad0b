//! Many sentences with the same options.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::choose::{self, Limits};
use super::edit::Rewrite;
use super::options::RewriteOptions;
use super::propose::Proposer;
use crate::parallel::map_chunks;
use crate::{Index, Result};

const SENTENCES_PER_TASK: usize = 32;

impl Index {
    /// Prepares to rewrite sentences with `options`.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or the index has no pivots.
    pub fn rewriter(&self, options: &RewriteOptions) -> Result<Rewriter> {
        options.check()?;
        let proposer = OwnedProposer::try_new(self.clone(), |index| Proposer::new(index, options))?;
        Ok(Rewriter { options: options.clone(), proposer, has_held_back: false })
    }

    /// The rewrites of each sentence, in order. It works on all cores.
    pub fn rewrite_many(
        &self,
        sentences: &[impl AsRef<str> + Sync],
        options: &RewriteOptions,
    ) -> Result<Vec<Vec<Rewrite>>> {
        self.while_unchanged(|| {
            map_chunks(
                sentences,
                SENTENCES_PER_TASK,
                || self.rewriter(options),
                |rewriter, some| {
                    some.iter().map(|sentence| rewriter.rewrite(sentence.as_ref())).collect()
                },
            )
        })
    }
}

self_cell::self_cell! {
    struct OwnedProposer {
        owner: Index,
        #[not_covariant]
        dependent: Proposer,
    }
}

/// Rewrites sentences with fixed options, and reuses its memory between them. Make one per thread.
pub struct Rewriter {
    options: RewriteOptions,
    proposer: OwnedProposer,
    has_held_back: bool,
}

impl Rewriter {
    /// Distinct rewrites of `sentence`, none of them the sentence itself. There are fewer than were
    /// asked for, or none, if the index has too few edits that it trusts.
    pub fn rewrite(&mut self, sentence: &str) -> Result<Vec<Rewrite>> {
        let RewriteOptions { count, max_edits, min_score, seed, .. } = self.options;
        let proposals =
            self.proposer.with_dependent_mut(|_, proposer| proposer.propose(sentence))?;
        let random = fastrand::Rng::with_seed(xxh3_64_with_seed(sentence.as_bytes(), seed));
        let limits = Limits { max_edits, min_score };
        let rewrites = choose::rewrites(sentence, &proposals, count, limits, random);
        self.has_held_back = rewrites.is_empty() && !proposals.is_empty();
        Ok(rewrites)
    }

    /// Whether the last sentence got no rewrite, though one is more likely right than wrong.
    pub fn has_held_back(&self) -> bool {
        self.has_held_back
    }

    /// The options that it rewrites by.
    pub fn options(&self) -> &RewriteOptions {
        &self.options
    }
}

impl fmt::Debug for Rewriter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let index = self.proposer.borrow_owner();
        formatter.debug_tuple("Rewriter").field(index).field(&self.options).finish()
    }
}
