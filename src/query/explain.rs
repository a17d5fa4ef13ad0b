//! Why a paraphrase was given.

use serde::Serialize;

use super::{Paraphrase, Rank, Ranking};
use crate::graph::PhraseId;
use crate::index::Index;
use crate::paraphrase::{Ranker, WEIGHTS};
use crate::store::{Checked, Damaged};

/// The evidence for one paraphrase.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The translations that it shares with the phrase, the weightiest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pivots: Vec<SharedPivot>,
    /// What [`Rank::Best`] measured. The effects add up to the log-odds of the score.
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
    /// As `docs/ranking.md` lists it.
    pub name: &'static str,
    /// What was measured.
    pub value: f32,
    /// The value times its weight.
    pub effect: f32,
}

/// Explains `paraphrases`, which are `phrase`'s.
pub(super) fn explain(
    index: &Index,
    ranking: &mut Ranking,
    rank: Rank,
    phrase: PhraseId,
    paraphrases: &mut [Paraphrase],
) -> Checked<()> {
    let mut ranker = ranking.ranker(phrase)?;
    for (row, paraphrase) in paraphrases.iter_mut().enumerate() {
        let explanation = paraphrase.explanation.insert(Box::default());
        let Some(ranker) = &mut ranker else {
            explanation.evidence = index.evidence(phrase, row)?.lines().map(String::from).collect();
            continue;
        };
        explanation.pivots = shared_pivots(index, ranker, paraphrase.id, paraphrase.probability)?;
        if rank == Rank::Best {
            let signals = ranker.signals(paraphrase.id)?.named().zip(WEIGHTS.named());
            let signal =
                |((name, value), (_, weight))| Signal { name, value, effect: value * weight + 0.0 };
            explanation.signals = signals.map(signal).collect();
        }
    }
    Ok(())
}

fn shared_pivots(
    index: &Index,
    ranker: &Ranker,
    paraphrase: PhraseId,
    probability: f32,
) -> Checked<Vec<SharedPivot>> {
    let languages =
        index.manifest().pivoting.as_ref().map_or(&[][..], |pivoting| &pivoting.languages);
    let mut pivots = Vec::new();
    for term in &ranker.join.terms {
        let mut found = None;
        term.pivot.select(&[paraphrase], |_, tally| found = Some(tally.count));
        let Some(paraphrase_count) = found else { continue };
        let at = usize::from(term.pivot.language);
        let mut text = String::new();
        index.pivot_vocabularies.get(at).ok_or(Damaged)?.spell(term.pivot.words, &mut text)?;
        pivots.push(SharedPivot {
            language: languages[at].clone(),
            text,
            phrase_count: term.tally.count,
            paraphrase_count,
            total: term.pivot.total,
            share: term.share(paraphrase_count) / probability,
        });
    }
    pivots.sort_by(|a, b| b.share.total_cmp(&a.share).then_with(|| a.text.cmp(&b.text)));
    Ok(pivots)
}
