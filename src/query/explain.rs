//! Why a paraphrase was given.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::reasons;
use crate::index::graph::PhraseId;
use crate::index::lists::Ranked;
use crate::index::{Contents, Index, Tables};
use crate::rank::Ranker;
use crate::rank::context::Fit;
use crate::rank::pair::Join;
use crate::rank::rerank::Verdict;
use crate::store::{Checked, Damaged};

/// The pivots that one answer names, shared equally among its paraphrases.
const MAX_PIVOTS: usize = 20_000;
const MIN_PIVOTS: usize = 10;

/// The evidence for one paraphrase.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Explanation {
    /// The translations that it shares with the phrase, the weightiest first. An answer names
    /// some 20,000 at most, so a very common word's lightest are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pivots: Vec<SharedPivot>,
    /// What speaks most for it and against it, in a few plain words each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Cow<'static, str>>,
    /// What [`Rank::Best`](crate::Rank::Best) measured. The effects add up to the log-odds of the score.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Signal>,
    /// For `dirt` and `cotrain`: the shared fillers, or the contexts and a sentence pair.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
}

/// A translation of both the phrase and its paraphrase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Its part of the paraphrase's probability. The shares add up to 1, unless light pivots were
    /// left out.
    pub share: f32,
}

/// One thing that the ranking measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signal {
    /// As the ranking's `signals.rs` declares it.
    pub name: Cow<'static, str>,
    /// What was measured.
    pub value: f32,
    /// Its part of the log-odds.
    pub effect: f32,
}

impl Explanation {
    fn add(
        &mut self,
        reasons: impl Iterator<Item = &'static str>,
        signals: impl Iterator<Item = (&'static str, f32, f32)>,
    ) {
        self.reasons.extend(reasons.map(Cow::Borrowed));
        let signal = |(name, value, effect)| Signal { name: Cow::Borrowed(name), value, effect };
        self.signals.extend(signals.map(signal));
    }
}

/// Explains `rows`, which `ranker` has just given for `phrase`.
pub(super) fn explain(
    index: &Index,
    ranker: &mut Ranker,
    phrase: PhraseId,
    rows: &[Ranked],
) -> Checked<Vec<Explanation>> {
    let max_pivots = (MAX_PIVOTS / rows.len().max(1)).max(MIN_PIVOTS);
    let explain = |&row: &Ranked| {
        let mut explanation = Explanation::default();
        match index.contents() {
            Contents::Listed(listings) => {
                let lines = listings.evidence(phrase, row.phrase)?.lines();
                explanation.evidence = lines.map(String::from).collect();
            }
            Contents::Pivoted(_) if row.is_proposed() => {}
            Contents::Pivoted(tables) => {
                let scorer = ranker.scorer(phrase)?;
                explanation.pivots = describe_pivots(tables, &scorer.join, row, max_pivots)?;
                if let Some(signals) = scorer.signals.as_ref().and_then(|it| it.get(&row.phrase)) {
                    explanation.add(reasons::of_pair(signals), signals.explained());
                }
            }
        }
        Ok(explanation)
    };
    rows.iter().map(explain).collect()
}

/// Adds what the sentence says, and then the model.
pub(super) fn explain_fit(fit: &Fit, verdict: Option<&Verdict>, explanation: &mut Explanation) {
    if let Some(signals) = &fit.signals {
        explanation.add(reasons::in_sentence(signals), signals.explained());
    }
    if let Some(verdict) = verdict {
        explanation.add(reasons::of_model(&verdict.signals), verdict.explained());
    }
}

/// The `limit` weightiest pivots that `row` shares with the phrase of `join`.
fn describe_pivots(
    tables: &Tables,
    join: &Join,
    row: Ranked,
    limit: usize,
) -> Checked<Vec<SharedPivot>> {
    let place = join.candidates.place_of(row.phrase).ok_or(Damaged)?;
    let shared = join.shared.iter().flat_map(|shared| &shared[place]);
    let shares = shared.map(|&(at, count)| (join.terms[at as usize].share(count), at, count));
    let describe = |(share, at, paraphrase_count): (f32, u32, f32)| {
        let term = &join.terms[at as usize];
        let (language, text) = tables.spell_pivot(&term.pivot)?;
        Ok(SharedPivot {
            language: language.to_owned(),
            text,
            phrase_count: term.edge.count,
            paraphrase_count,
            total: term.pivot.total,
            share: share / row.probability,
        })
    };
    let by_share = |a: &(f32, u32, _), b: &(f32, u32, _)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    shares.k_smallest_relaxed_by(limit, by_share).map(describe).collect()
}
