//! The edits that could be made in a sentence, each judged on its own.

use std::borrow::Cow;
use std::iter::zip;
use std::ops::Range;

use hashbrown::HashMap;

use super::edit::Edit;
use super::frozen::Frozen;
use super::options::RewriteOptions;
use super::roles::Roles;
use super::rules::{cores, may_replace};
use crate::Result;
use crate::index::graph::PhraseId;
use crate::index::lists::Ranked;
use crate::index::{Index, Lookup, Tables};
use crate::lang::{Occurrence, WordId};
use crate::rank::context::{Fit, LEADERS, Sentence, Slot};
use crate::rank::{Cutoff, QueryOptions, Ranker};
use crate::store::Checked;

/// An edit with a lower score is not worth telling the user of.
const MIN_HELD_BACK: f32 = 0.5;

/// A row is tried only if its score out of context is this share of the score that is needed. A
/// sentence seldom adds more.
const MIN_SHARE: f32 = 0.6;

/// The runs of words that are remembered. Then all are forgotten at once.
const MAX_REMEMBERED: usize = 1 << 16;

/// An edit, and the tokens that it replaces.
pub(super) struct Proposal {
    pub tokens: Range<usize>,
    pub edit: Edit,
}

/// Proposes edits for one sentence at a time, and reuses its memory.
pub(super) struct Proposer<'a> {
    index: &'a Index,
    tables: &'a Tables,
    /// The least score that a row needs out of context.
    min_score_alone: f32,
    lookup: Lookup<'a>,
    ranker: Ranker<'a>,
    roles: Roles<'a>,
    frozen: Frozen<'a>,
    /// For each run of words, its phrase if that has a row worth trying.
    remembered: HashMap<Vec<WordId>, Option<PhraseId>>,
}

impl<'a> Proposer<'a> {
    pub fn new(index: &'a Index, options: &RewriteOptions) -> Result<Self> {
        let (tables, min_score) =
            (index.tables("rewriting")?, options.min_score.min(MIN_HELD_BACK));
        // A model lifts a row further than a sentence alone does.
        let least_alone = if options.model.is_some() { min_score } else { options.min_score };
        let query = QueryOptions {
            top: LEADERS,
            min_score: Some(min_score),
            rejected: options.rejected.clone(),
            model: options.model.clone(),
            ..Default::default()
        };
        Ok(Self {
            index,
            tables,
            min_score_alone: least_alone * MIN_SHARE,
            lookup: Lookup::new(&tables.phrasebook),
            ranker: Ranker::new(index, &query)?.without_proposals(),
            roles: Roles::new(tables),
            frozen: Frozen::new(tables, &options.protected),
            remembered: HashMap::new(),
        })
    }

    /// The edits that reach the `min_score` of the options, or [`MIN_HELD_BACK`] if that is lower.
    pub fn propose(&mut self, text: &str) -> Result<Vec<Proposal>> {
        let (index, mut sentence) = (self.index, Sentence::default());
        index.checked(sentence.load(self.tables, text))?;
        let free = index.checked(self.frozen.free_words(text, &sentence, &mut self.roles))?;
        let slots = index.checked(self.slots(text, &sentence, &free))?;
        let mut proposals = Vec::new();
        let lists = self.ranker.rank_in_context(&slots, LEADERS, self.min_score_alone)?;
        for (slot, fits) in zip(&slots, lists) {
            for fit in &fits {
                proposals.extend(index.checked(self.proposal(slot, fit, &free))?);
            }
        }
        Ok(proposals)
    }

    /// The places that are worth ranking. `free` has `None` for each word that must stay.
    fn slots<'s>(
        &mut self,
        text: &'s str,
        sentence: &'s Sentence,
        free: &[Option<WordId>],
    ) -> Checked<Vec<Slot<'s, 'a>>> {
        let (mut slots, longest) = (Vec::new(), self.tables.pivoting.max_phrase_len);
        for start in 0..free.len() {
            let words: Vec<_> = free[start..].iter().take(longest).map_while(|&id| id).collect();
            for len in 1..=words.len() {
                let Some(phrase) = self.phrase_to_try(&words[..len])? else { continue };
                let [first, last] = [start, start + len - 1].map(|at| sentence.tokens.get(at).span);
                let found = Occurrence::at(text, first.start..last.end);
                // A tab or a wide gap is layout, which a replacement would lose.
                let is_layout = |part: &str| part.is_empty() || part.contains(char::is_whitespace);
                if !found.phrase.split(' ').any(is_layout) {
                    let sentence = Cow::Borrowed(sentence);
                    slots.push(Slot::new(self.tables, phrase, found, sentence, start..start + len));
                }
            }
        }
        Ok(slots)
    }

    /// The phrase of these `words`, if one of its best guesses could replace it in some sentence.
    fn phrase_to_try(&mut self, words: &[WordId]) -> Checked<Option<PhraseId>> {
        if let Some(&known) = self.remembered.get(words) {
            return Ok(known);
        }
        if self.remembered.len() == MAX_REMEMBERED {
            self.remembered.clear();
        }
        let (mut text, mut found) = (String::new(), None);
        self.tables.vocabulary().spell(words.iter().copied(), &mut text)?;
        if let Some(phrase) = self.lookup.find(&text)? {
            for row in self.ranker.rank_down_to(phrase, Cutoff::BestGuesses)?.to_vec() {
                if found.is_none() && self.allows(words, row)? {
                    found = Some(phrase);
                }
            }
        }
        self.remembered.insert(words.to_vec(), found);
        Ok(found)
    }

    /// The edit that puts `fit` into `slot`, unless a rule forbids it.
    fn proposal(
        &mut self,
        slot: &Slot,
        fit: &Fit,
        free: &[Option<WordId>],
    ) -> Checked<Option<Proposal>> {
        let tokens = slot.span.start - usize::from(fit.word_before.is_some())..slot.span.end;
        let words: Vec<_> = free[slot.span.clone()].iter().flatten().copied().collect();
        if fit.is_guess
            || self.roles.has_agreement() && fit.is_new_after_its_neighbour()
            || free[tokens.start].is_none()
            || !self.allows(&words, fit.row)?
        {
            return Ok(None);
        }
        let (span, replacement) = slot.splice(fit)?;
        Ok(Some(Proposal { tokens, edit: Edit { span, replacement, score: fit.score } }))
    }

    /// Whether `row` may stand for the `old` words, whatever their sentence.
    fn allows(&mut self, old: &[WordId], row: Ranked) -> Checked<bool> {
        if row.score < self.min_score_alone {
            return Ok(false);
        }
        let phrasebook = &self.tables.phrasebook;
        let new: Vec<_> = phrasebook.phrases.get(row.phrase)?.words.collect();
        if self.ranker.has_rejected() {
            let [one, other] = cores(old, &new).map(|it| phrasebook.find(it, &mut String::new()));
            if one?.zip(other?).is_some_and(|(one, other)| self.ranker.is_rejected(one, other)) {
                return Ok(false);
            }
        }
        may_replace(self.tables, &mut self.roles, old, &new)
    }
}
