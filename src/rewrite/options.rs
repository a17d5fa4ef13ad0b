//! What a rewrite may ask for.

use serde::{Deserialize, Serialize};

use crate::{Error, Model, Result};

/// The most rewrites of one sentence that may be asked for.
const MAX_REWRITES: usize = 1000;

/// How to rewrite. Set what you need, and take the rest from `..Default::default()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RewriteOptions {
    /// The most rewrites of one sentence, up to 1,000. The default is 1.
    pub count: usize,
    /// The most edits in one rewrite. The default is 2.
    pub max_edits: usize,
    /// The least [score](super::Rewrite::score) of a rewrite, from 0 to 1. The default is 0.75.
    pub min_score: f32,
    /// Words and phrases to leave alone, in any case or spacing.
    pub protected: Vec<String>,
    /// Pairs that a person has refused. No edit swaps one phrase for the other, alone or inside a
    /// longer one.
    pub rejected: Vec<(String, String)>,
    /// With the same seed a sentence gets the same rewrites, wherever it stands in the input.
    pub seed: u64,
    /// Judges each edit in its sentence. Serde leaves it out.
    #[serde(skip)]
    pub model: Option<Model>,
}

impl Default for RewriteOptions {
    fn default() -> Self {
        let (protected, rejected) = Default::default();
        Self { count: 1, max_edits: 2, min_score: 0.75, protected, rejected, seed: 0, model: None }
    }
}

impl RewriteOptions {
    pub(super) fn check(&self) -> Result<()> {
        let &Self { count, max_edits, min_score, .. } = self;
        Err(Error::Request(if !(1..=MAX_REWRITES).contains(&count) {
            format!("`count` is {count}, and must be from 1 to {MAX_REWRITES}")
        } else if max_edits == 0 {
            "`max_edits` is 0, and must be at least 1".into()
        } else if !(0.0..=1.0).contains(&min_score) {
            format!("`min_score` is {min_score}, and must be from 0 to 1")
        } else {
            return Ok(());
        }))
    }
}
