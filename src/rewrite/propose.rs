//! The edits that a sentence would bear, each on its own.

use std::collections::BTreeSet;
use std::iter::zip;
use std::ops::Range;

use itertools::iproduct;

use super::frozen::Frozen;
use super::roles::{Role, Roles};
use super::{Edit, RewriteOptions};
use crate::Result;
use crate::graph::PhraseId;
use crate::index::Index;
use crate::paraphrase::log_odds;
use crate::query::context::{Fit, Judge, LEADERS, Linking, Occurrence, Sentence, Slot};
use crate::query::{Lookup, QueryOptions, Ranking};
use crate::store::Checked;
use crate::text::{Kind, WordId};

/// A sentence seldom raises the odds by a greater factor, so weaker rows are not tried.
const MAX_LIFT: f32 = 30.0;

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
    lookup: Lookup<'a>,
    ranking: Ranking<'a>,
    roles: Roles<'a>,
    frozen: Frozen<'a>,
    sentence: Sentence,
    /// `None` for each word that must stay.
    words: Vec<Option<WordId>>,
    fits: Vec<Fit>,
    spelling: String,
}

impl<'a> Proposer<'a> {
    pub fn new(index: &'a Index, options: &RewriteOptions) -> Result<Self> {
        let (sentence, words, fits, spelling) = Default::default();
        Ok(Self {
            index,
            min_score: options.min_score,
            judge: Judge::new(index),
            lookup: Lookup::new(index),
            ranking: Ranking::new(index, &QueryOptions::default())?,
            roles: Roles::new(index),
            frozen: Frozen::new(index, &options.protected),
            sentence,
            words,
            fits,
            spelling,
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
                if self.roles.any_is(words, Role::Content)?
                    && let Some(phrase) = self.hopeful_phrase(words)?
                {
                    self.propose_at(text, start, words, phrase, &mut proposals)?;
                }
            }
        }
        Ok(proposals)
    }

    /// The phrase of these words, if its list is worth judging.
    fn hopeful_phrase(&mut self, words: &[WordId]) -> Checked<Option<PhraseId>> {
        self.spelling.clear();
        self.index.vocabulary.spell(words.iter().copied(), &mut self.spelling)?;
        let Some(phrase) = self.lookup.find(&self.spelling)? else { return Ok(None) };
        for row in self.ranking.list(phrase)?.iter().take(LEADERS) {
            if log_odds(row.score) + MAX_LIFT.ln() < log_odds(self.min_score) {
                break;
            }
            if may_replace(self.index, &mut self.roles, words, row.phrase)? {
                return Ok(Some(phrase));
            }
        }
        Ok(None)
    }

    /// Proposes replacements for the `old` words, which begin at token `start` and make `phrase`.
    fn propose_at(
        &mut self,
        text: &str,
        start: usize,
        old: &[WordId],
        phrase: PhraseId,
        proposals: &mut Vec<Proposal>,
    ) -> Checked<()> {
        let Self { index, sentence, roles, .. } = self;
        let end = start + old.len();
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
        self.judge.judge(&slot, phrase, self.ranking.uncut(phrase, LEADERS)?, &mut self.fits)?;

        for fit in &self.fits {
            let tokens = start - usize::from(fit.word_before.is_some())..end;
            if fit.score >= self.min_score.min(MIN_HELD_BACK)
                && !fit.is_guess
                && self.words[tokens.start].is_some()
                && may_replace(index, roles, old, fit.row.phrase)?
            {
                let (span, replacement) = slot.splice(&found, fit)?;
                proposals
                    .push(Proposal { tokens, edit: Edit { span, replacement, score: fit.score } });
            }
        }
        Ok(())
    }
}

/// Whether `candidate` may stand for the `old` words, whatever their sentence.
fn may_replace(
    index: &Index,
    roles: &mut Roles,
    old: &[WordId],
    candidate: PhraseId,
) -> Checked<bool> {
    let new: Vec<_> = index.graph.phrase(candidate)?.words.collect();
    Ok(!is_padded(roles, old, &new)?
        && !roles.any_is(&new, Role::Fixed)?
        && swaps_content(index, roles, old, &new)?
        && joins_alike(index, old, &new)?
        && roles.gender(old)? == roles.gender(&new)?)
}

/// Whether both begin or end with the same grammar word. That says nothing of the sense, so the
/// edit is left to the shorter phrase.
fn is_padded(roles: &mut Roles, old: &[WordId], new: &[WordId]) -> Checked<bool> {
    let edges = [[old.first(), new.first()], [old.last(), new.last()]];
    let shared = edges.into_iter().filter_map(|[old, new]| old.filter(|_| old == new).copied());
    roles.any_is(&shared.collect::<Vec<_>>(), Role::Grammar)
}

/// Whether content words go and others come, so that nothing is merely dropped or added, and
/// whether they are other words in the same inflection.
fn swaps_content(
    index: &Index,
    roles: &mut Roles,
    old: &[WordId],
    new: &[WordId],
) -> Checked<bool> {
    let mut content_only_in = |one: &[WordId], other: &[WordId]| -> Checked<Vec<_>> {
        let mut words = Vec::new();
        for &id in one.iter().filter(|id| !other.contains(id)) {
            if roles.of(id)? == Role::Content {
                words.push((index.vocabulary.word(id)?, index.words.traits.get(id)?.ending));
            }
        }
        Ok(words)
    };
    let (gone, come) = (content_only_in(old, new)?, content_only_in(new, old)?);
    let endings = |words: &[(&str, u8)]| -> BTreeSet<_> {
        words.iter().map(|&(_, ending)| ending).filter(|&ending| ending != 0).collect()
    };
    let is_other_form = iproduct!(&gone, &come).any(|(one, other)| begin_alike(one.0, other.0));
    Ok(!gone.is_empty() && !come.is_empty() && endings(&gone) == endings(&come) && !is_other_form)
}

/// For forms that no stemmer joins: "child" and "children", "send" and "sent".
fn begin_alike(one: &str, other: &str) -> bool {
    let shared = zip(one.chars(), other.chars()).take_while(|(a, b)| a == b).count();
    shared >= 3 && shared + 1 >= one.chars().count().min(other.chars().count())
}

/// Whether the `new` words meet their neighbours as the `old` did: they neither take nor leave a
/// clitic, or a word whose form depends on the next.
fn joins_alike(index: &Index, old: &[WordId], new: &[WordId]) -> Checked<bool> {
    let Index { vocabulary, .. } = index;
    let if_changed = |(&old, &new): (&WordId, &WordId)| (old != new).then_some([old, new]);
    for id in zip(old, new).next().and_then(if_changed).into_iter().flatten() {
        if vocabulary.kind(id)? == Kind::Enclitic {
            return Ok(false);
        }
    }
    for id in old.last().zip(new.last()).and_then(if_changed).into_iter().flatten() {
        let is_linked = Linking::of(&index.base_language, vocabulary.word(id)?).is_some();
        if is_linked || vocabulary.kind(id)? == Kind::Proclitic {
            return Ok(false);
        }
    }
    Ok(true)
}
