//! The pivot formula, p(e2|e1) = Σ p(f|e1) p(e2|f), without reading every translation of every f.
//!
//! Candidates come from the heads of the pivots' lists, and are then scored exactly.

use std::cmp::Reverse;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::index::Pivoting;
use crate::index::graph::{
    BEST_QUALITY, EdgeWeight, Graph, LanguageId, Phrase, PhraseId, PhraseSet, Pivot,
};
use crate::index::lists::Ranked;
use crate::store::Checked;

/// No paraphrase at least this probable is missing from [`Join::by_probability`].
const FLOOR: f32 = 0.001;

/// How the evidence of several pivot languages merges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Combine {
    /// Counts add up over languages, so each weighs as much as it has seen of the phrase.
    #[default]
    Pooled,
    /// The probabilities of the languages are averaged. One that lacks the phrase adds 0.
    Mean,
}

/// The languages that the sums run over, and how they merge.
#[derive(Clone, PartialEq)]
pub(crate) struct Scope {
    /// By [`LanguageId`].
    pub in_use: Vec<bool>,
    pub combine: Combine,
}

impl Scope {
    /// That of a query without options, and so of the finished lists.
    pub fn whole(pivoting: &Pivoting) -> Self {
        let combine = if pivoting.has_counts { Combine::Pooled } else { Combine::Mean };
        Self { in_use: vec![true; pivoting.languages.len()], combine }
    }

    #[inline]
    pub fn has(&self, language: LanguageId) -> bool {
        self.in_use.get(usize::from(language)) == Some(&true)
    }
}

/// One pivot of the phrase that was asked for.
pub(crate) struct Term<'a> {
    pub pivot: Pivot<'a>,
    /// c(e1,f)
    pub edge: EdgeWeight,
    /// p(f|e1)
    pub weight: f32,
    /// Whether it counts towards the probability. See [`Join::restrict`].
    pub is_admitted: bool,
}

impl Term<'_> {
    /// What a translation with this count adds to its p(e2|e1).
    #[inline]
    pub fn share(&self, count: f32) -> f32 {
        self.weight * count / self.pivot.total
    }
}

/// What the pivots say for one candidate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Support {
    /// p(e2|e1) through the admitted pivots. All other fields count every pivot.
    pub probability: f64,
    /// p(e2|e1)
    pub unrestricted: f64,
    /// The same, with rare pairs discounted.
    pub discounted: f32,
    /// The part of `discounted` that is left when the candidate's pairs are weighed by link quality.
    pub well_linked: f32,
    /// The same for the phrase's pairs.
    pub phrase_well_linked: f32,
    /// The part of `unrestricted` that is left when each pivot is weighed by p(e1|f).
    pub through_own: f32,
    /// The greatest term of `unrestricted`.
    pub top_share: f32,
    /// Σ min(c(e1,f), c(e2,f))
    pub evidence: f32,
    /// Σ √(c(e1,f) c(e2,f))
    pub overlap: f32,
    /// The occurrences of the phrase, and of the candidate, whose pivot the other has too. Rare
    /// pairs are discounted.
    pub covered: [f32; 2],
    /// `unrestricted`, with each term times the words of its pivot.
    pub pivot_words: f32,
    pub pivots: u32,
    /// A bit for each language, modulo 64.
    pub languages: u64,
}

/// What the heads of the pivots' lists say for one candidate. The rest can only add to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    /// p(e2|e1)
    probability: f32,
    /// The same, with rare pairs discounted.
    pub discounted: f32,
}

/// Joins one phrase at a time, reusing its memory.
#[derive(Default)]
pub(crate) struct Join<'a> {
    pub terms: Vec<Term<'a>>,
    /// c(e1) within the scope.
    pub total: f32,
    /// The part of the phrase's weight that [`Self::restrict`] has admitted.
    pub admitted: f32,
    pub candidates: PhraseSet,
    /// For each candidate.
    pub support: Vec<Support>,
    /// If it is set, it gets for each candidate the place of each admitted term that has it, and
    /// c(e2,f).
    pub shared: Option<Vec<Vec<(u32, f32)>>>,
    /// Lighter terms add to a candidate's support, but don't make it a likely one.
    least_weight: f32,
    phrase: PhraseId,
    language_totals: Vec<f32>,
    sums: HashMap<PhraseId, Estimate>,
    leading: Vec<(PhraseId, Estimate)>,
}

impl<'a> Join<'a> {
    /// Reads the pivots of a phrase, and forgets the last one.
    pub fn load(
        &mut self,
        graph: &'a Graph,
        id: PhraseId,
        phrase: Phrase,
        scope: &Scope,
    ) -> Checked<()> {
        (self.phrase, self.admitted, self.least_weight) = (id, 1.0, 0.0);
        self.language_totals.clear();
        self.language_totals.resize(scope.in_use.len(), 0.0);
        phrase.details(|language, total| {
            if scope.has(language) {
                self.language_totals[usize::from(language)] = total;
            }
        })?;
        self.total = self.language_totals.iter().sum();
        let languages = scope.in_use.iter().filter(|&&used| used).count() as f32;

        self.candidates.set([]);
        self.terms.clear();
        let edges = graph.pivots_of(id)?;
        graph.warm_pivots(edges);
        for edge in edges {
            let pivot = graph.pivot(edge.to)?;
            if scope.has(pivot.language) {
                let total = match scope.combine {
                    Combine::Pooled => self.total,
                    Combine::Mean => self.language_totals[usize::from(pivot.language)] * languages,
                };
                self.terms.push(Term {
                    pivot,
                    edge: edge.weight,
                    weight: edge.weight.count / total,
                    is_admitted: true,
                });
            }
        }
        Ok(())
    }

    /// Lets only some pivots bring candidates and probability, and doesn't renormalise. The others
    /// still tell a good candidate from a bad one, which a single pivot can't.
    pub fn restrict(&mut self, mut admits: impl FnMut(&Pivot) -> Checked<bool>) -> Checked<()> {
        for term in &mut self.terms {
            term.is_admitted = admits(&term.pivot)?;
        }
        let weights = self.terms.iter().filter(|term| term.is_admitted).map(|term| term.weight);
        self.admitted = weights.clone().sum();
        // A sentence that has "Amérique centrale" also has "centrale", which is not the pivot.
        self.least_weight = weights.fold(0.0, f32::max) / 10.0;
        Ok(())
    }

    /// At most `count` candidates, in order: those that lead among the pivots' leaders.
    pub(super) fn likely(&mut self, count: usize) -> &[(PhraseId, Estimate)] {
        self.gather(self.least_weight, f32::INFINITY);
        self.bring_forward(count);
        self.leading.truncate(count);
        self.leading.sort_unstable_by_key(|&(phrase, _)| phrase);
        &self.leading
    }

    /// Replaces the contents of `list` with the `count` most probable paraphrases.
    pub fn by_probability(&mut self, count: usize, list: &mut Vec<Ranked>) {
        self.choose_most_probable(count);
        list.clear();
        list.extend(self.candidates.iter().zip(&self.support).map(|(&phrase, support)| {
            let probability = support.probability as f32;
            Ranked { phrase, score: probability, probability }
        }));
        list.sort_unstable_by(Ranked::order);
        list.truncate(count);
    }

    /// Scores candidates among which the `count` most probable are sure to be, down to [`FLOOR`].
    fn choose_most_probable(&mut self, count: usize) {
        // The last of a long list is sure to be near the floor, so the leaders won't do.
        let is_long = count as f32 * FLOOR >= 0.1;
        let mut unread = self.gather(0.0, if is_long { FLOOR / 2.0 } else { f32::INFINITY });
        let mut bar = self.bring_forward(count).max(FLOOR);
        if unread > bar / 2.0 {
            // The weights sum to 1 at most, so this leaves less than half the bar unread.
            unread = self.gather(0.0, bar / 2.0);
            bar = self.bring_forward(count).max(FLOOR);
        }
        // Sums are rounded, so near ties stay in.
        let may_reach_bar = |sum: f32| (sum + unread) * 1.01 >= bar;
        let mut place = 0..;
        self.leading.retain(|(_, it)| place.next() < Some(count) || may_reach_bar(it.probability));
        self.candidates.set(self.leading.iter().map(|&(phrase, _)| phrase));
        self.score();
    }

    /// Scores the given candidates, unless they are among those that have been.
    pub fn include(&mut self, candidates: impl Iterator<Item = PhraseId> + Clone) {
        if candidates.clone().any(|phrase| self.candidates.place_of(phrase).is_none()) {
            self.choose(candidates);
        }
    }

    /// Scores exactly these candidates.
    pub(super) fn choose(&mut self, candidates: impl Iterator<Item = PhraseId>) {
        self.candidates.set(candidates);
        self.score();
    }

    /// Sums the shares of each pivot's leaders, and of all translations with p(e2|f) ≥ `depth`.
    /// Returns the most that the rest could add to any one phrase.
    fn gather(&mut self, least_weight: f32, depth: f32) -> f32 {
        let mut unread = 0.0;
        self.sums.reserve(2 * self.terms.len());
        for term in self.terms.iter().filter(|it| it.is_admitted && it.weight >= least_weight) {
            let pivot = &term.pivot;
            let enough = depth * pivot.total;
            let (edges, least) = if pivot.runner_up >= enough {
                (pivot.translations(), enough)
            } else {
                (pivot.leaders(), 0.0)
            };
            for edge in edges.filter(|edge| edge.weight.count >= least && edge.to != self.phrase) {
                let (sum, share) =
                    (self.sums.entry(edge.to).or_default(), term.share(edge.weight.count));
                sum.probability += share;
                sum.discounted += share * confidence(term.edge) * confidence(edge.weight);
            }
            unread += term.share(pivot.runner_up.min(enough));
        }
        self.leading.clear();
        self.leading.extend(self.sums.drain());
        // Or every small join after a large one would walk a vast, empty table.
        self.sums.shrink_to(256.max(8 * self.leading.len()));
        unread
    }

    /// Moves the `count` greatest sums to the front and returns the least of them, or 0 if there
    /// are no others.
    fn bring_forward(&mut self, count: usize) -> f32 {
        if self.leading.len() <= count {
            return 0.0;
        }
        // Numbers that are not negative sort as their bits do.
        let by_sum = |(id, sum): &(PhraseId, Estimate)| (Reverse(sum.probability.to_bits()), *id);
        self.leading.select_nth_unstable_by_key(count.saturating_sub(1), by_sum).1.1.probability
    }

    fn score(&mut self) {
        self.support.clear();
        self.support.resize(self.candidates.len(), Support::default());
        if let Some(shared) = &mut self.shared {
            *shared = vec![Vec::new(); self.candidates.len()];
        }
        for (term, at) in self.terms.iter().zip(0..) {
            let (own_confidence, words) = (confidence(term.edge), term.pivot.words.count() as f32);
            term.pivot.select(&self.candidates, |place, weight| {
                let share = term.share(weight.count);
                let discounted = share * own_confidence * confidence(weight);
                let support = &mut self.support[place];
                if term.is_admitted {
                    support.probability += f64::from(share);
                    if let Some(shared) = &mut self.shared {
                        shared[place].push((at, weight.count));
                    }
                }
                support.unrestricted += f64::from(share);
                support.discounted += discounted;
                support.well_linked += discounted * quality(weight);
                support.phrase_well_linked += discounted * quality(term.edge);
                support.through_own += share * term.edge.count / term.pivot.total;
                support.top_share = support.top_share.max(share);
                support.evidence += term.edge.count.min(weight.count);
                support.overlap += (term.edge.count * weight.count).sqrt();
                support.covered[0] += term.edge.count * confidence(weight);
                support.covered[1] += weight.count * own_confidence;
                support.pivot_words += share * words;
                support.pivots += 1;
                support.languages |= 1 << (term.pivot.language % 64);
            });
        }
    }
}

/// The part of a count that is believed: a pair seen once is often a fault of alignment.
#[inline]
fn confidence(weight: EdgeWeight) -> f32 {
    weight.count / (weight.count + 2.0)
}

#[inline]
fn quality(weight: EdgeWeight) -> f32 {
    f32::from(weight.quality) / f32::from(BEST_QUALITY)
}
