//! Which two terms compete: each is a likely paraphrase of the other.

use hashbrown::HashMap;
use itertools::{EitherOrBoth, Itertools};

use super::candidates::{Term, Terms};
use crate::index::Relation;
use crate::index::graph::PhraseId;
use crate::index::words::Word;
use crate::index::{Index, Tables};
use crate::parallel::map_chunks;
use crate::rank::pair::Relations;
use crate::rank::{QueryOptions, Ranker};
use crate::store::Checked;
use crate::{Progress, Result, Stage};

/// A pair must have this score in both directions.
const MIN_SCORE: f32 = 0.2;

/// The most letters of an ending. A longer one makes an abbreviation of the rest, such as "info".
const MAX_ENDING: usize = 2;

const TERMS_PER_TASK: usize = 256;

/// Two terms for one thing.
pub(super) struct Pair<'a> {
    /// The more frequent is first.
    pub terms: [&'a Term; 2],
    /// The geometric mean of the scores in the two directions.
    pub score: f32,
    pub relation: Relation,
    /// From 0 if the two have no translation in common, to 1 if they have all in equal shares.
    pub overlap: f32,
    /// A person has refused it.
    pub is_rejected: bool,
}

impl Pair<'_> {
    /// How sure it is that the two mean the same. Spellings need fewer translations in common.
    pub fn confidence(&self) -> f32 {
        let is_spelling = self.relation == Relation::Spelling;
        self.score * if is_spelling { self.overlap.sqrt() } else { self.overlap }
    }

    /// It rises with the confidence, and with the uses that would have to change.
    pub fn severity(&self) -> f32 {
        self.confidence().powi(2) * self.terms[1].count.ln_1p()
    }
}

/// The worst first.
pub(super) fn find<'a>(
    index: &Index,
    tables: &Tables,
    terms: &'a Terms,
    rejected: &[(String, String)],
    progress: &dyn Progress,
) -> Result<Vec<Pair<'a>>> {
    let ids = terms.keys().copied().sorted().collect_vec();
    progress.stage(Stage::ComparingTerms, Some(ids.len() as u64));
    let options = QueryOptions { min_score: Some(MIN_SCORE), ..QueryOptions::default() };
    let rank = |ranker: &mut Ranker, ids: &[PhraseId]| {
        let mut found = Vec::new();
        for &id in ids {
            progress.step(1)?;
            let rows = index.checked(ranker.rank(id))?.iter();
            let rows = rows.filter(|row| terms.contains_key(&row.phrase));
            found.extend(rows.map(|row| ([id, row.phrase], row.score)));
        }
        Ok(found)
    };
    let rows = map_chunks(&ids, TERMS_PER_TASK, || Ranker::new(index, &options), rank)?;
    let scores: HashMap<_, _> = rows.iter().copied().collect();

    // A refused pair stays for now, so that its repeats and other forms are still known as such.
    let refusals = Ranker::new(index, &QueryOptions { rejected: rejected.to_vec(), ..options })?;
    let (mut pairs, mut relations) = (Vec::new(), Relations::new(tables));
    for ([one, other], score) in rows {
        progress.step(0)?;
        let Some(back) = scores.get(&[other, one]).filter(|_| one < other) else { continue };
        let (score, mut terms) = ((score * back).sqrt(), [&terms[&one], &terms[&other]]);
        terms.sort_by(|a, b| b.count.total_cmp(&a.count));
        let relation = index.checked(relations.between(one, other))?;
        let relation = relation.unwrap_or(Relation::from_score(score));
        let overlap = index.checked(overlap(tables, terms))?;
        if relation == Relation::Spelling || relation != Relation::Inflection && !are_forms(terms) {
            pairs.push(Pair {
                terms,
                score,
                relation,
                overlap,
                is_rejected: refusals.is_rejected(one, other),
            });
        }
    }
    pairs.sort_by(|a, b| b.severity().total_cmp(&a.severity()));
    Ok(pairs)
}

/// Whether two terms that are no spellings differ only in their endings, as "CD" and "CDs" do.
fn are_forms([one, other]: [&Term; 2]) -> bool {
    let ending = one.key.strip_prefix(&other.key).or_else(|| other.key.strip_prefix(&one.key));
    Word::family(&one.words) == Word::family(&other.words)
        || ending.is_some_and(|ending| ending.chars().count() <= MAX_ENDING)
}

/// The Bhattacharyya coefficient of the two terms' translations.
fn overlap(tables: &Tables, [one, other]: [&Term; 2]) -> Checked<f32> {
    let (own, others) = (tables.graph.pivots_of(one.id)?, tables.graph.pivots_of(other.id)?);
    let shared = own.merge_join_by(others, |a, b| a.to.cmp(&b.to)).filter_map(EitherOrBoth::both);
    let sum: f32 = shared.map(|(a, b)| (a.weight.count * b.weight.count).sqrt()).sum();
    Ok(sum / (one.total * other.total).sqrt())
}
