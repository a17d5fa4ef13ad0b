//! The edits that a sentence would bear, each on its own.

use std::iter::zip;
use std::ops::Range;

use super::frozen::Frozen;
use super::roles::Roles;
use super::swaps::{Candidates, Swaps};
use super::{Edit, RewriteOptions};
use crate::Result;
use crate::index::Index;
use crate::lang::WordId;
use crate::query::context::{Fit, Judge, Occurrence, Sentence, Slot};
use crate::store::Checked;

/// An edit with a lower score is not worth telling the user of.
const MIN_HELD_BACK: f32 = 0.5;

/// An edit, and the tokens that it replaces.
pub(super) struct Proposal {
    pub tokens: Range<usize>,
    pub edit: Edit,
}

/// Proposes edits for one sentence at a time, reusing its memory.
pub(super) struct Proposer<'a> {
    index: &'a Index,
    min_score: f32,
    judge: Judge<'a>,
    swaps: Swaps<'a>,
    roles: Roles<'a>,
    frozen: Frozen<'a>,
    sentence: Sentence,
    /// `None` for each word that must stay.
    words: Vec<Option<WordId>>,
    fits: Vec<Fit>,
}

impl<'a> Proposer<'a> {
    pub fn new(index: &'a Index, options: &RewriteOptions) -> Result<Self> {
        let (sentence, words, fits) = Default::default();
        let min_score = options.min_score.min(MIN_HELD_BACK);
        Ok(Self {
            index,
            min_score,
            judge: Judge::new(index),
            swaps: Swaps::new(index, min_score)?,
            roles: Roles::new(index),
            frozen: Frozen::new(index, &options.protected),
            sentence,
            words,
            fits,
        })
    }

    /// The edits that reach the least score, and those that are more likely right than wrong.
    pub fn propose(&mut self, text: &str) -> Checked<Vec<Proposal>> {
        self.sentence.load(self.index, text)?;
        self.words = self.frozen.free_words(text, &self.sentence, &mut self.roles)?;
        let pivoting = self.index.manifest().pivoting.as_ref();
        let longest = pivoting.map_or(0, |pivoting| pivoting.max_phrase_len);
        let mut proposals = Vec::new();
        for start in 0..self.words.len() {
            let free: Vec<_> =
                self.words[start..].iter().take(longest).map_while(|&id| id).collect();
            for words in (1..=free.len()).map(|len| &free[..len]) {
                if let Some(candidates) = self.swaps.of(words, &mut self.roles)? {
                    self.propose_at(text, start..start + words.len(), &candidates, &mut proposals)?;
                }
            }
        }
        Ok(proposals)
    }

    /// Proposes those `candidates` that fit in place of some `tokens`.
    fn propose_at(
        &mut self,
        text: &str,
        tokens: Range<usize>,
        candidates: &Candidates,
        proposals: &mut Vec<Proposal>,
    ) -> Checked<()> {
        let Self { index, sentence, roles, .. } = self;
        let Range { start, end } = tokens;
        let found = Occurrence::at(
            text,
            sentence.tokens.get(start).span.start..sentence.tokens.get(end - 1).span.end,
        );
        // A tab or a wide gap is layout, which a replacement would lose.
        if found.phrase.split(' ').any(|part| part.is_empty() || part.contains(char::is_whitespace))
        {
            return Ok(());
        }
        let slot = Slot::new(index, sentence, start..end);
        self.judge.judge(&slot, candidates.phrase, &candidates.rows, &mut self.fits)?;

        for (fit, &is_allowed) in zip(&self.fits, &candidates.allowed) {
            let tokens = start - usize::from(fit.word_before.is_some())..end;
            if is_allowed
                && fit.score >= self.min_score
                && !fit.is_guess
                && !(roles.has_agreement() && fit.is_new_after_its_neighbour())
                && self.words[tokens.start].is_some()
            {
                let (span, replacement) = slot.splice(&found, fit)?;
                proposals
                    .push(Proposal { tokens, edit: Edit { span, replacement, score: fit.score } });
            }
        }
        Ok(())
    }
}
