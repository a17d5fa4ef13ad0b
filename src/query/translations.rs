//! What a phrase translates to.

use serde::{Deserialize, Serialize};

use crate::index::Tables;
use crate::index::graph::{Edge, PhraseId};
use crate::store::Checked;

/// A phrase of a pivot language that translates a phrase of the index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Translation {
    /// The code of its language.
    pub language: String,
    /// The foreign phrase.
    pub text: String,
    /// How often it translates the phrase: c(e,f).
    pub count: f32,
    /// Its share of the phrase's translations into all languages: p(f|e).
    pub probability: f32,
}

/// The `limit` most frequent.
pub(super) fn translations(
    tables: &Tables,
    phrase: PhraseId,
    limit: usize,
) -> Checked<Vec<Translation>> {
    let total = tables.phrasebook.phrases.get(phrase)?.count()?;
    let describe = |Edge { to, weight }| {
        let (language, text) = tables.spell_pivot(&tables.graph.pivot(to)?)?;
        let (language, count) = (language.to_owned(), weight.count);
        Ok(Translation { language, text, count, probability: count / total })
    };
    tables.main_pivots(phrase, limit)?.map(describe).collect()
}
