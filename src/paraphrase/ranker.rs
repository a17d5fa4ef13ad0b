//! Turns a phrase's join into an ordered list.

use bytemuck::{Pod, Zeroable};

use super::join::{Join, Scope};
use super::lists::LONG_LIST;
use super::signals::{Pair, Side, Signals};
use super::{Keep, WEIGHTS};
use crate::graph::{Graph, Likeness, NeighbourProfile, Phrase, PhraseId};
use crate::store::Checked;
use crate::words::{Meaning, Word, Words};

/// The candidates that the model weighs, unless more answers are wanted.
const POOL: usize = 128;

/// A rare phrase gets a smaller pool: its few pivots can't vouch for many candidates.
const LEAST_POOL: usize = 8;
const POOL_PER_OCCURRENCE: f32 = 4.0;

/// Above this value of its signal, a fragment seldom fits a sentence.
const CLEAR_FRAGMENT: f32 = 0.5;

/// Stands in for the neighbours where a phrase table is all there is.
const TYPICAL: Likeness = Likeness { cosines: [0.5; 2], clinging: 0.0 };

/// One row of a list.
#[repr(C, packed)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Ranked {
    pub phrase: PhraseId,
    pub score: f32,
    pub probability: f32,
}

/// Orders a list, best first. Ties fall to the order of keys.
pub(crate) fn sort(list: &mut [Ranked]) {
    list.sort_unstable_by(|&a, &b| {
        { b.score }.total_cmp(&{ a.score }).then({ a.phrase }.cmp(&{ b.phrase }))
    });
}

/// How many rows of an ordered list come before it turns to noise.
pub(crate) fn before_noise(list: &[Ranked]) -> usize {
    const LEAST_FIRST: f32 = 0.2;
    const LEAST: f32 = 0.33;
    const MOST_BEHIND_FIRST: f32 = 0.22;
    /// Rows after these must be good in their own right.
    const SHORT_LIST: usize = 5;
    const LEAST_IN_LONG_LIST: f32 = 0.6;

    let Some(first) = list.first().filter(|first| first.score >= LEAST_FIRST) else { return 0 };
    let least = LEAST.max(first.score - MOST_BEHIND_FIRST);
    let is_shown = |(at, row): &(usize, &Ranked)| {
        *at == 0
            || row.score >= if *at < SHORT_LIST { least } else { least.max(LEAST_IN_LONG_LIST) }
    };
    list.iter().enumerate().take_while(is_shown).count()
}

/// Ranks one phrase at a time, reusing its memory. Each thread has its own.
pub(crate) struct Ranker<'a> {
    graph: &'a Graph,
    words: &'a Words,
    pub scope: Scope,
    pub join: Join<'a>,
    neighbours: NeighbourProfile<'a>,
    meaning: Meaning<'a>,
    phrase_words: Vec<Word>,
    candidate_words: Vec<Word>,
    /// The candidates that hardly stand alone, in order.
    fragments: Vec<PhraseId>,
}

impl<'a> Ranker<'a> {
    pub fn new(graph: &'a Graph, words: &'a Words, scope: Scope) -> Self {
        let (join, neighbours, meaning) = Default::default();
        Self {
            graph,
            words,
            scope,
            join,
            neighbours,
            meaning,
            phrase_words: Vec::new(),
            candidate_words: Vec::new(),
            fragments: Vec::new(),
        }
    }

    /// Turns to a phrase.
    pub fn load(&mut self, id: PhraseId) -> Checked<()> {
        let phrase = self.graph.phrase(id)?;
        self.words.traits.of(phrase.words, &mut self.phrase_words)?;
        self.meaning = self.words.sketches.of(&self.phrase_words)?;
        self.neighbours.load(phrase.details(|_, _| {})?);
        self.join.load(self.graph, id, phrase, &self.scope)
    }

    /// Replaces the contents of `list` with the `count` most probable paraphrases.
    pub fn by_probability(&mut self, count: usize, list: &mut Vec<Ranked>) {
        self.join.choose_most_probable(count);
        list.clear();
        list.extend(self.join.candidates.iter().zip(&self.join.support).map(
            |(&phrase, support)| {
                let probability = support.probability as f32;
                Ranked { phrase, score: probability, probability }
            },
        ));
        sort(list);
        list.truncate(count);
    }

    /// Replaces the contents of `list` with all that the model scores. `count` are wanted.
    pub fn by_model(&mut self, count: usize, keep: Keep, list: &mut Vec<Ranked>) -> Checked<()> {
        let supported = LEAST_POOL + (POOL_PER_OCCURRENCE * self.join.total) as usize;
        self.join.choose_likely(if count > POOL { count } else { supported.min(POOL) });
        self.graph.warm_phrases(self.join.candidates.iter().copied());
        list.clear();
        self.fragments.clear();
        // The last phrase that has the key of the last row.
        let mut last_variant = None;
        for place in 0..self.join.candidates.len() {
            let id = self.join.candidates[place];
            let candidate = self.graph.phrase(id)?;
            self.words.traits.of(candidate.words, &mut self.candidate_words)?;
            if !keep.admits(&self.words.traits, &self.phrase_words, &self.candidate_words) {
                continue;
            }
            let signals = self.measure(place, candidate)?;
            if signals.fragment > CLEAR_FRAGMENT && !keep.overlaps {
                self.fragments.push(id);
            }
            let log_odds = signals.dot(&WEIGHTS);
            let probability = self.join.support[place].probability as f32;
            let row = Ranked { phrase: id, score: 1.0 / (1.0 + (-log_odds).exp()), probability };
            match list.last_mut() {
                // "Parliament" and "parliament" are one answer.
                Some(last) if Some(id) <= last_variant => {
                    if row.score > last.score {
                        *last = row;
                    }
                }
                _ => {
                    list.push(row);
                    last_variant =
                        candidate.has_variant.then(|| self.graph.last_variant(id)).transpose()?;
                }
            }
        }
        sort(list);
        self.drop_fragments(list)
    }

    /// Drops each fragment that a better row holds whole: "spite" after "in spite of".
    fn drop_fragments(&self, list: &mut Vec<Ranked>) -> Checked<()> {
        let words = |row: &Ranked| self.graph.phrase(row.phrase).map(|it| it.words);
        let mut kept = 0;
        'rows: for at in 0..list.len() {
            if self.fragments.binary_search(&{ list[at].phrase }).is_ok() {
                let part = words(&list[at])?;
                for better in list[..kept].iter().take(LONG_LIST) {
                    if words(better)?.holds(part) {
                        continue 'rows;
                    }
                }
            }
            list[kept] = list[at];
            kept += 1;
        }
        list.truncate(kept);
        Ok(())
    }

    /// The signals of the join's candidate at `place`.
    pub fn signals(&mut self, place: usize) -> Checked<Signals> {
        let candidate = self.graph.phrase(self.join.candidates[place])?;
        self.words.traits.of(candidate.words, &mut self.candidate_words)?;
        self.measure(place, candidate)
    }

    #[inline]
    fn measure(&self, place: usize, candidate: Phrase) -> Checked<Signals> {
        let mut count = 0.0;
        let neighbours = candidate.details(|language, total| {
            if self.scope.has(language) {
                count += total;
            }
        })?;
        let meaning = &self.words.sketches.of(&self.candidate_words)?;
        let pair = Pair {
            phrase: Side {
                words: &self.phrase_words,
                meaning: &self.meaning,
                count: self.join.total,
            },
            candidate: Side { words: &self.candidate_words, meaning, count },
            translations: candidate.translations,
            support: &self.join.support[place],
            admitted: self.join.admitted,
            neighbours: self.neighbours.compare(neighbours).unwrap_or(TYPICAL),
        };
        pair.measure(self.words)
    }
}
