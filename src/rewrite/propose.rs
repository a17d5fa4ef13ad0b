//! The edits that a sentence would bear, each on its own.

use std::ops::Range;

use super::frozen::Frozen;
use super::{Edit, RewriteOptions};
use crate::Result;
use crate::graph::PhraseId;
use crate::index::Index;
use crate::paraphrase::{Ranked, Word};
use crate::query::context::{Fit, LEADERS, Linking, Occurrence, Sentence, Slot};
use crate::query::{Lookup, QueryOptions, Ranking};
use crate::store::Checked;
use crate::text::Kind;

/// A sentence seldom lifts a score by more than this factor, so weaker lists are not tried.
const MOST_LIFT: f32 = 2.5;

/// An edit may lower the logarithm of the sentence's probability by no more.
const MOST_FLUENCY_LOST: f32 = 4.0;

/// An edit, and the tokens that it replaces.
pub(super) struct Proposal {
    pub tokens: Range<usize>,
    pub edit: Edit,
}

/// Proposes edits for one sentence at a time, reusing its memory.
pub(super) struct Proposer<'a> {
    index: &'a Index,
    min_score: f32,
    lookup: Lookup<'a>,
    ranking: Ranking<'a>,
    frozen: Frozen<'a>,
    sentence: Sentence,
    /// `None` for each word that must stay.
    words: Vec<Option<Word>>,
    fits: Vec<Fit>,
    candidate: Vec<Word>,
    spelling: String,
}

impl<'a> Proposer<'a> {
    pub fn new(index: &'a Index, options: &RewriteOptions) -> Result<Self> {
        let (sentence, words, fits, candidate, spelling) = Default::default();
        Ok(Self {
            index,
            min_score: options.min_score,
            lookup: Lookup::new(index),
            ranking: Ranking::new(index, &QueryOptions::default())?,
            frozen: Frozen::new(index, &options.protected),
            sentence,
            words,
            fits,
            candidate,
            spelling,
        })
    }

    pub fn propose(&mut self, text: &str) -> Checked<Vec<Proposal>> {
        self.sentence.load(self.index, text)?;
        self.frozen.free_words(text, &self.sentence, &mut self.words)?;
        for at in 0..self.words.len() {
            if self.spells_a_number(at)? {
                self.words[at] = None;
            }
        }
        let longest =
            self.index.manifest().pivoting.as_ref().map_or(0, |pivoting| pivoting.max_phrase_len);
        let mut proposals = Vec::new();
        for start in 0..self.words.len() {
            let free = self.words[start..].iter().take(longest).map_while(Option::as_ref).count();
            for span in (1..=free).map(|len| start..start + len) {
                let has_content =
                    self.words[span.clone()].iter().flatten().any(|word| !word.is(Word::FUNCTION));
                if has_content && let Some(phrase) = self.phrase_at(span.clone())? {
                    self.propose_at(text, span, phrase, &mut proposals)?;
                }
            }
        }
        Ok(proposals)
    }

    fn phrase_at(&mut self, span: Range<usize>) -> Checked<Option<PhraseId>> {
        self.spelling.clear();
        let ids = self.words[span].iter().flatten().map(|word| word.id);
        self.index.vocabulary.spell(ids, &mut self.spelling)?;
        self.lookup.find(&self.spelling)
    }

    /// Whether the word at `at` is like "twelve", which "12" paraphrases.
    fn spells_a_number(&mut self, at: usize) -> Checked<bool> {
        let Some(phrase) = self.phrase_at(at..at + 1)? else { return Ok(false) };
        for row in self.ranking.list(phrase)? {
            self.index.words.of(self.index.graph.phrase(row.phrase)?.words, &mut self.candidate)?;
            if self.candidate.iter().all(|word| word.is(Word::NUMBER)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn propose_at(
        &mut self,
        text: &str,
        span: Range<usize>,
        phrase: PhraseId,
        proposals: &mut Vec<Proposal>,
    ) -> Checked<()> {
        let is_hopeful = |row: &Ranked| row.score * MOST_LIFT >= self.min_score;
        if !self.ranking.list(phrase)?.first().is_some_and(is_hopeful) {
            return Ok(());
        }
        let mut slot = Slot::new(self.index, &self.sentence, span.clone())?;
        slot.judge(self.ranking.uncut(phrase, LEADERS)?, &mut self.fits)?;

        let [first, last] = [span.start, span.end - 1].map(|at| self.sentence.tokens.get(at).span);
        let found = Occurrence::at(text, first.start..last.end);
        let old: Vec<_> = self.words[span.clone()].iter().flatten().copied().collect();
        for fit in &self.fits {
            let start = span.start - usize::from(fit.word_before.is_some());
            let is_sound =
                fit.score >= self.min_score && fit.gain >= -MOST_FLUENCY_LOST && !fit.is_guess;
            if !is_sound || self.words[start].is_none() {
                continue;
            }
            self.index
                .words
                .of(self.index.graph.phrase(fit.row.phrase)?.words, &mut self.candidate)?;
            if self.frozen.admits(&self.candidate)?
                && joins_alike(self.index, &old, &self.candidate)?
            {
                let (bytes, replacement) = slot.splice(&found, fit)?;
                let edit = Edit { span: bytes, replacement, score: fit.score };
                proposals.push(Proposal { tokens: start..span.end, edit });
            }
        }
        Ok(())
    }
}

/// Whether the `new` words meet their neighbours as the `old` did: they neither take nor leave a
/// clitic, or a word whose form depends on the next.
fn joins_alike(index: &Index, old: &[Word], new: &[Word]) -> Checked<bool> {
    let Index { vocabulary, .. } = index;
    let changed = |pair: [Option<&Word>; 2]| {
        let [old, new] = pair.map(|word| word.map(|word| word.id));
        old.into_iter().chain(new).filter(move |_| old != new)
    };
    for id in changed([old.first(), new.first()]) {
        if vocabulary.kind(id)? == Kind::Enclitic {
            return Ok(false);
        }
    }
    for id in changed([old.last(), new.last()]) {
        let is_linked = Linking::of(&index.manifest().language, vocabulary.word(id)?).is_some();
        if is_linked || vocabulary.kind(id)? == Kind::Proclitic {
            return Ok(false);
        }
    }
    Ok(true)
}
