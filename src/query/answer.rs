//! Ranked rows as people read them.

use std::iter::zip;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize};

use super::examples::Example;
use super::explain::Explanation;
use super::senses::Sense;
use crate::index::graph::PhraseId;
use crate::index::listings::Listings;
use crate::index::lists::{Ranked, StoredRows};
use crate::index::{Contents, Index, Phrasebook, Relation, Tables};
use crate::rank::Rank;
use crate::rank::pair::Relations;
use crate::store::Checked;

/// Another way to say a phrase.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paraphrase {
    /// In the corpus' usual spelling.
    pub text: String,
    /// The chance that it is right, from 0 to 1. For [`Rank::Probability`] it is the probability,
    /// and `dirt` and `cotrain` have scales of their own.
    pub score: f32,
    /// p(e2|e1). For `dirt` and `cotrain`, the pair's share of its phrase's scores.
    pub probability: f32,
    /// p(e1|e2), if [`EntryOptions::both_directions`](crate::EntryOptions::both_directions) asked
    /// for it and the index has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reverse_probability: Option<f32>,
    /// How it stands to the phrase.
    pub relation: Relation,
    /// Which of the phrase's meanings it has, if [`QueryOptions::senses`](crate::QueryOptions::senses)
    /// asked for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sense: Option<Sense>,
    /// Its own sentences, if [`QueryOptions::examples`](crate::QueryOptions::examples) asked for any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Example>,
    /// Sentences in which the phrase is translated by the same pivots.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub phrase_examples: Vec<Example>,
    /// Present if [`QueryOptions::explain`](crate::QueryOptions::explain) asked for it.
    #[serde(flatten, deserialize_with = "unless_empty")]
    pub explanation: Option<Box<Explanation>>,
}

fn unless_empty<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Box<Explanation>>, D::Error> {
    let explanation = Explanation::deserialize(from)?;
    Ok((explanation != Explanation::default()).then(|| Box::new(explanation)))
}

/// A paraphrase as it would be written into its sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Substitute {
    /// With its score in the sentence.
    pub paraphrase: Paraphrase,
    /// The bytes to replace, in the sentence without any `[[brackets]]`. They take in the word
    /// before the phrase if that must change too, as "a" does to "an".
    pub span: Range<usize>,
    /// The text for them, in the sentence's case.
    pub replacement: String,
    /// The paraphrase's score out of context.
    pub score_alone: f32,
    /// How much the logarithm of the sentence's probability rises. 0 without a language model.
    pub fluency: f32,
}

/// Spells rows. It keeps the strings of one answer for the next.
pub(super) struct Speller<'a> {
    phrasebook: &'a Phrasebook,
    rank: Rank,
    relations: RelationSource<'a>,
    pub paraphrases: Vec<Paraphrase>,
}

enum RelationSource<'a> {
    Words(&'a Tables, Relations<'a>),
    Stored(&'a Listings),
}

impl<'a> Speller<'a> {
    pub fn new(index: &'a Index, rank: Rank) -> Self {
        let relations = match index.contents() {
            Contents::Pivoted(tables) => RelationSource::Words(tables, Relations::new(tables)),
            Contents::Listed(listings) => RelationSource::Stored(listings),
        };
        Self { phrasebook: index.phrasebook(), rank, relations, paraphrases: Vec::new() }
    }

    /// The paraphrases for some `rows` of the list of `phrase`.
    #[inline]
    pub fn spell(&mut self, phrase: PhraseId, rows: &[Ranked]) -> Checked<&mut [Paraphrase]> {
        self.phrasebook.phrases.warm(rows.iter().map(|row| row.phrase));
        let mut paraphrases = std::mem::take(&mut self.paraphrases);
        if paraphrases.len() < rows.len() {
            paraphrases.resize_with(rows.len(), Paraphrase::default);
        }
        let other_words = self.known_as_other_words(phrase)?;
        for (paraphrase, &row) in zip(&mut paraphrases, rows) {
            paraphrase.text.clear();
            self.phrasebook.spell(row.phrase, &mut paraphrase.text)?;
            (paraphrase.score, paraphrase.probability) = (row.score, row.probability);
            let is_known =
                other_words.clone().into_iter().flatten().any(|it| it.phrase == row.phrase);
            paraphrase.relation =
                if is_known { self.by_score(row) } else { self.relation(phrase, row)? };
        }
        self.paraphrases = paraphrases;
        Ok(&mut self.paraphrases[..rows.len()])
    }

    #[inline]
    pub fn relation(&mut self, phrase: PhraseId, row: Ranked) -> Checked<Relation> {
        let by_score = self.by_score(row);
        Ok(match &mut self.relations {
            RelationSource::Words(_, relations) => {
                relations.between(phrase, row.phrase)?.unwrap_or(by_score)
            }
            RelationSource::Stored(listings) => listings.relation(phrase, row.phrase)?,
        })
    }

    /// The rows of the finished list, if the build found no spelling or inflection among them.
    /// Their relation then follows from the score alone.
    #[inline]
    fn known_as_other_words(&self, phrase: PhraseId) -> Checked<Option<StoredRows<'a>>> {
        let RelationSource::Words(tables, _) = self.relations else { return Ok(None) };
        let list = tables.finished_list(phrase)?.filter(|list| list.has_only_other_words);
        Ok(list.map(|list| list.rows))
    }

    /// The plain formula gives no chance of being right.
    #[inline]
    fn by_score(&self, row: Ranked) -> Relation {
        Relation::from_score(if self.rank == Rank::Best { row.score } else { 0.0 })
    }
}
