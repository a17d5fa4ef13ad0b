//! Why a paraphrase was given.

use itertools::Itertools;
use serde::Serialize;

use super::{Paraphrase, Ranking, reasons};
use crate::index::Index;
use crate::index::graph::PhraseId;
use crate::rank::{Join, Term};
use crate::store::{Checked, Damaged};

/// The pivots that one answer names, shared equally among its paraphrases.
const MAX_PIVOTS: usize = 20_000;
const MIN_PIVOTS: usize = 10;

/// The evidence for one paraphrase.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The translations that it shares with the phrase, the weightiest first. An answer names
    /// some 20,000 at most, so a very common word's lightest are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pivots: Vec<SharedPivot>,
    /// What speaks most for it and against it, in a few plain words each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<&'static str>,
    /// What [`Rank::Best`](crate::Rank::Best) measured. The effects add up to the log-odds of the score.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Signal>,
    /// For `dirt` and `cotrain`: the shared fillers, or the contexts and a sentence pair.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
}

/// A translation of both the phrase and its paraphrase.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SharedPivot {
    /// The code of its language.
    pub language: String,
    /// The foreign phrase.
    pub text: String,
    /// How often it translates the phrase: c(e1,f).
    pub phrase_count: f32,
    /// How often it translates the paraphrase: c(e2,f).
    pub paraphrase_count: f32,
    /// How often it translates anything: c(f).
    pub total: f32,
    /// Its part of the paraphrase's probability. The shares add up to 1.
    pub share: f32,
}

/// One thing that the ranking measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Signal {
    /// As the ranking's `signals.rs` declares it.
    pub name: &'static str,
    /// What was measured.
    pub value: f32,
    /// Its part of the log-odds.
    pub effect: f32,
}

impl Signal {
    pub(super) fn new((name, value, effect): (&'static str, f32, f32)) -> Self {
        Self { name, value, effect }
    }
}

/// Explains `paraphrases`, which `ranking` has just given for `phrase`.
pub(super) fn explain(
    index: &Index,
    ranking: &mut Ranking,
    phrase: PhraseId,
    paraphrases: &mut [Paraphrase],
) -> Checked<()> {
    let Some(ranker) = ranking.ranker(phrase)? else {
        for (paraphrase, evidence) in paraphrases.iter_mut().zip(index.evidence(phrase)?) {
            let evidence = evidence?.lines().map(String::from).collect();
            paraphrase.explanation = Some(Box::new(Explanation { evidence, ..Default::default() }));
        }
        return Ok(());
    };
    let max_pivots = (MAX_PIVOTS / paraphrases.len().max(1)).max(MIN_PIVOTS);
    for paraphrase in paraphrases {
        let place = ranker.join.candidates.place_of(paraphrase.id).ok_or(Damaged)?;
        let mut explanation = Explanation::default();
        let Join { terms, shared, .. } = &ranker.join;
        let shares = shared.iter().flat_map(|shared| &shared[place]);
        let shares =
            shares.map(|&(at, count)| (terms[at as usize].share(count), at as usize, count));
        let weightiest = shares
            .k_smallest_relaxed_by(max_pivots, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (share, at, count) in weightiest {
            let share = share / paraphrase.probability;
            explanation.pivots.push(describe(index, &terms[at], count, share)?);
        }
        if let Some(signals) = ranker.signals.as_ref().and_then(|all| all.get(&paraphrase.id)) {
            explanation.reasons = reasons::of_pair(signals).collect();
            explanation.signals = signals.explained().map(Signal::new).collect();
        }
        paraphrase.explanation = Some(Box::new(explanation));
    }
    Ok(())
}

fn describe(index: &Index, term: &Term, paraphrase_count: f32, share: f32) -> Checked<SharedPivot> {
    let languages =
        index.manifest().pivoting.as_ref().map_or(&[][..], |pivoting| &pivoting.languages);
    let at = usize::from(term.pivot.language);
    let mut text = String::new();
    index.pivot_vocabularies.get(at).ok_or(Damaged)?.spell(term.pivot.words, &mut text)?;
    let language = languages[at].clone();
    Ok(SharedPivot {
        language,
        text,
        phrase_count: term.edge.count,
        paraphrase_count,
        total: term.pivot.total,
        share,
    })
}
