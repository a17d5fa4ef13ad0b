//! Turns a phrase's join into an ordered list.

use std::ops::Range;

use hashbrown::HashMap;

use super::difference::Difference;
use super::filter::Keep;
use super::gender::Genders;
use super::join::{Estimate, Join, Scope};
use super::measure::{Core, Pair, Rivals, Usage, promise, rough_log_odds};
use super::relation::Relations;
use super::shortlists::Shortlists;
use super::signals::Signals;
use crate::index::Relation;
use crate::index::Tables;
use crate::index::graph::{NeighbourProfile, PhraseId};
use crate::index::lists::{LONG_LIST, Ranked};
use crate::index::words::{Meaning, Word};
use crate::lang::WordId;
use crate::rank::chance;
use crate::store::Checked;

/// The candidates that are looked at, unless more answers are wanted.
const POOL: usize = 128;

/// A rare phrase gets a smaller pool: its few pivots can't vouch for many candidates.
const MIN_POOL: usize = 8;
const POOL_PER_OCCURRENCE: usize = 4;

/// The network scores this many of the pool and one for each occurrence, up to [`LONG_LIST`].
const MIN_FINALISTS: usize = 6;

/// A phrase of so many words is seldom asked for below this count. Such phrases are nearly all of
/// an index, and most of their candidates are hopeless, so those are not scored.
const LONG_PHRASE: usize = 3;
const RARE_BELOW: f32 = 64.0;

/// A corpus with fewer phrase pairs takes little time to score in full.
const LARGE_CORPUS: u64 = 1_000_000;

/// Under one in a hundred of a dump's rows have lower rough log-odds.
const HOPELESS_BELOW: f32 = -2.0;

/// A best guess is worth showing down to these rough log-odds, a chance of one in twenty.
const BEST_HOPELESS_BELOW: f32 = -3.0;

/// Above this value of its signal, a fragment seldom fits a sentence.
const CLEAR_FRAGMENT: f32 = 0.5;

/// A candidate that the filter has admitted.
struct Candidate<'a> {
    id: PhraseId,
    /// The join's estimate of its probability, with rare pairs discounted.
    estimate: f32,
    /// In [`PairScorer::candidate_words`].
    words: Range<usize>,
    has_variant: bool,
    usage: Usage<'a>,
    relation: Option<Relation>,
    core: Option<Core<'a>>,
    /// Equal for candidates that are forms of one another.
    family: u64,
    /// The higher, the more it is worth measuring.
    promise: f32,
}

/// Ranks one phrase at a time, reusing its memory. Each thread has its own.
pub(crate) struct PairScorer<'a> {
    tables: &'a Tables,
    scope: Scope,
    pub join: Join<'a>,
    /// If it is set, [`Self::by_score`] leaves the signals of each row here.
    pub signals: Option<HashMap<PhraseId, Signals>>,
    relations: Relations<'a>,
    shortlists: Shortlists<'a>,
    genders: Option<Genders<'a>>,
    neighbours: NeighbourProfile<'a>,
    meaning: Meaning<'a>,
    usage: Usage<'a>,
    phrase_words: Vec<Word>,
    candidates: Vec<Candidate<'a>>,
    candidate_words: Vec<Word>,
    /// The family and the estimate of each candidate that was admitted.
    families: Vec<(u64, f32)>,
    /// The candidates that hardly stand alone, in order.
    fragments: Vec<PhraseId>,
    core: Vec<WordId>,
}

impl<'a> PairScorer<'a> {
    pub fn new(tables: &'a Tables, scope: Scope) -> Self {
        let (join, neighbours, meaning, phrase_words, candidates) = Default::default();
        let (candidate_words, families, fragments, core, usage) = Default::default();
        Self {
            tables,
            scope,
            join,
            signals: None,
            relations: Relations::new(tables),
            shortlists: Self::shortlists(tables),
            genders: Genders::new(tables),
            neighbours,
            meaning,
            usage,
            phrase_words,
            candidates,
            candidate_words,
            families,
            fragments,
            core,
        }
    }

    /// Shortlists that rank a phrase by default options if it has no finished list.
    pub fn shortlists(tables: &'a Tables) -> Shortlists<'a> {
        // A scorer has shortlists of its own, so this one is made only when it is needed.
        let mut scorer = None;
        Shortlists::new(tables, move |phrase, list| {
            let new = || Box::new(Self::new(tables, Scope::whole(&tables.pivoting)));
            let scorer = scorer.get_or_insert_with(new);
            scorer.load(phrase)?;
            scorer.by_score(LONG_LIST, Keep::default(), list)
        })
    }

    /// Makes this the phrase whose paraphrases are ranked.
    pub fn load(&mut self, id: PhraseId) -> Checked<()> {
        let Tables { graph, words, .. } = self.tables;
        let phrase = graph.phrases.get(id)?;
        words.traits.of(phrase.words, &mut self.phrase_words)?;
        self.meaning = words.sketches.of(&self.phrase_words)?;
        self.usage = Usage::of(phrase, &self.scope)?;
        self.neighbours.load(self.usage.neighbours);
        self.join.load(graph, id, phrase, &self.scope)
    }

    /// Replaces the contents of `list` with the candidates by their chance of being right. It has
    /// the best `count`, and may have more.
    pub fn by_score(&mut self, count: usize, keep: Keep, list: &mut Vec<Ranked>) -> Checked<()> {
        let occurrences = self.join.total as usize;
        let pool = (MIN_POOL + POOL_PER_OCCURRENCE * occurrences).min(POOL);
        let best = self.admit_candidates(if count > POOL { count } else { pool }, keep)?;
        if keep == Keep::default() {
            let finalists = (MIN_FINALISTS + occurrences).min(LONG_LIST);
            self.keep_promising(if count > LONG_LIST { count } else { finalists });
            if count <= LONG_LIST && self.is_seldom_asked() {
                self.drop_hopeless();
            }
        }
        self.join.choose(self.candidates.iter().map(|candidate| candidate.id));
        list.clear();
        self.fragments.clear();
        self.signals.iter_mut().for_each(HashMap::clear);
        // The last phrase that has the key of the last row.
        let mut last_variant = None;
        for at in 0..self.candidates.len() {
            let Candidate { id, has_variant, .. } = self.candidates[at];
            let signals = self.measure(at, best)?;
            if signals.fragment > CLEAR_FRAGMENT && !keep.overlaps {
                self.fragments.push(id);
            }
            if let Some(all) = &mut self.signals {
                all.insert(id, signals);
            }
            let probability = self.join.support[at].probability as f32;
            let row =
                Ranked { phrase: id, score: chance(signals.log_odds()), probability }.rounded();
            match list.last_mut() {
                // "Parliament" and "parliament" are one answer.
                Some(last) if Some(id) <= last_variant => {
                    if row.score > last.score {
                        *last = row;
                    }
                }
                _ => {
                    list.push(row);
                    last_variant = has_variant
                        .then(|| self.tables.graph.phrases.last_variant(id))
                        .transpose()?;
                }
            }
        }
        list.sort_unstable_by(Ranked::order);
        self.drop_fragments(list)
    }

    /// Whether no row from [`Self::by_score`] is the phrase in another spelling or form.
    pub fn found_only_other_words(&self) -> bool {
        self.candidates.iter().all(|candidate| candidate.relation.is_none())
    }

    /// Filters a `pool` of likely candidates, and returns the highest estimate among the rest.
    fn admit_candidates(&mut self, pool: usize, keep: Keep) -> Checked<f32> {
        let Tables { graph, words, .. } = self.tables;
        let likely = self.join.likely(pool);
        graph.phrases.warm(likely.iter().map(|&(id, _)| id));
        self.candidates.clear();
        self.candidate_words.clear();
        self.families.clear();
        let mut best = 0.0_f32;
        for &(id, Estimate { discounted: estimate, .. }) in likely {
            let (phrase, start) = (graph.phrases.get(id)?, self.candidate_words.len());
            for word in phrase.words {
                self.candidate_words.push(words.traits.get(word)?);
            }
            let difference = Difference::new(&self.phrase_words, &self.candidate_words[start..]);
            let relation = self.relations.of(&difference)?;
            let extends = relation.is_none() && self.relations.extends(&difference)?;
            let admits = |keep: Keep| {
                keep.admits(&words.traits, &difference, relation) && (keep.overlaps || !extends)
            };
            if !admits(keep) {
                continue;
            }
            let family = Word::family(difference.candidate);
            self.families.push((family, estimate));
            // What `keep` adds must not change the other rows' scores.
            if keep == Keep::default() || admits(Keep::default()) {
                best = best.max(estimate);
            }
            let usage = Usage::of(phrase, &self.scope)?;
            let core = Core::of(&difference, &mut self.shortlists, &mut self.core)?;
            self.candidates.push(Candidate {
                id,
                estimate,
                words: start..self.candidate_words.len(),
                has_variant: phrase.has_variant,
                promise: promise(&difference, estimate, &usage, core.as_ref(), relation),
                usage,
                relation,
                core,
                family,
            });
        }
        Ok(best)
    }

    /// Whether the phrase is one of the millions of rare runs of words that a large corpus has.
    fn is_seldom_asked(&self) -> bool {
        self.phrase_words.len() >= LONG_PHRASE
            && self.join.total < RARE_BELOW
            && self.tables.pivoting.phrase_pairs >= LARGE_CORPUS
    }

    /// Drops the candidates that are very likely wrong. The best one gets more leeway.
    fn drop_hopeless(&mut self) {
        let mut best = f32::MIN;
        for Candidate { estimate, words, usage, relation, core, promise, .. } in
            &mut self.candidates
        {
            let difference =
                Difference::new(&self.phrase_words, &self.candidate_words[words.clone()]);
            let usages = [&self.usage, usage];
            *promise = rough_log_odds(&difference, *estimate, usages, core.as_ref(), *relation);
            best = best.max(*promise);
        }
        self.candidates.retain(|it| it.promise >= best.clamp(BEST_HOPELESS_BELOW, HOPELESS_BELOW));
    }

    /// Keeps the `count` most promising candidates, in their order.
    fn keep_promising(&mut self, count: usize) {
        if self.candidates.len() > count {
            self.candidates.select_nth_unstable_by(count, |a, b| {
                b.promise.total_cmp(&a.promise).then(a.id.cmp(&b.id))
            });
            self.candidates.truncate(count);
            self.candidates.sort_unstable_by_key(|candidate| candidate.id);
        }
    }

    /// Drops each fragment that a better row holds whole: "spite" after "in spite of".
    fn drop_fragments(&self, list: &mut Vec<Ranked>) -> Checked<()> {
        let words = |row: &Ranked| self.tables.graph.phrases.get(row.phrase).map(|it| it.words);
        let mut kept = 0;
        'rows: for at in 0..list.len() {
            if self.fragments.binary_search(&list[at].phrase).is_ok() {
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

    /// The signals of the candidate `at` this place among the admitted ones.
    #[inline]
    fn measure(&mut self, at: usize, best: f32) -> Checked<Signals> {
        let Candidate { estimate, words, usage, relation, core, family, .. } = &self.candidates[at];
        let forms: f32 = self.families.iter().filter(|it| it.0 == *family).map(|it| it.1).sum();
        let pair = Pair {
            difference: Difference::new(&self.phrase_words, &self.candidate_words[words.clone()]),
            meaning: &self.meaning,
            phrase: &self.usage,
            candidate: usage,
            support: &self.join.support[at],
            admitted: self.join.admitted,
            neighbours: self.neighbours.compare(usage.neighbours),
            relation: *relation,
            core: core.as_ref(),
            rivals: Rivals { of_best: estimate / best.max(*estimate), of_family: estimate / forms },
        };
        pair.measure(self.tables, self.genders.as_mut())
    }
}
