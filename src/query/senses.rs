//! Groups a phrase's paraphrases by the translations that they share with it.
//!
//! "shore" shares "rive" with "bank", and "lender" shares "banque". A paraphrase is a distribution
//! over such pivots, and joins the sense whose distribution is most like its own.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::shared::Shared;
use crate::index::Tables;
use crate::index::graph::{LanguageId, Pivot};
use crate::lang::{Profile, WordId};
use crate::rank::Foreign;
use crate::store::{Checked, Damaged};

/// A paraphrase's weightiest pivots, which stand for all.
const MAX_PIVOTS: usize = 50;

/// Two distributions are of one sense if their Bhattacharyya coefficient reaches this.
const MIN_OVERLAP: f32 = 0.3;

/// The pivots that name a sense, and the least weight of one beside that of the first.
const MAX_NAMES: usize = 3;
const MIN_NAME_SHARE: f32 = 0.1;

/// One meaning of a phrase, as its translations tell it from the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sense {
    /// From 1, in the order of each sense's best paraphrase.
    pub number: usize,
    /// Up to three translations that stand for it, the weightiest first.
    pub pivots: Vec<Foreign>,
}

/// Weights of pivots. Those whose rarest words have one stem count as one, such as "rive", "la
/// rive" and "rives", and the first of them stands for all.
#[derive(Default)]
pub(crate) struct Distribution<'a> {
    by_stem: IndexMap<(LanguageId, String), (Pivot<'a>, f32)>,
    total: f32,
}

impl<'a> Distribution<'a> {
    /// `shared` has the weightiest first.
    pub fn of(tables: &Tables, shared: &[Shared<'a>]) -> Checked<Self> {
        let mut this = Self::default();
        for &Shared { pivot, weight, .. } in shared.iter().take(MAX_PIVOTS) {
            let rarest = WordId::rarest(pivot.words).ok_or(Damaged)?;
            let mut stem = tables.vocabulary_of(&pivot)?.word(rarest)?.to_lowercase();
            let language = &tables.pivoting.languages[usize::from(pivot.language)];
            if let Some(stemmer) = Profile::of(language).stemmer() {
                stem = stemmer.stem(&stem).into_owned();
            }
            this.add((pivot.language, stem), pivot, weight);
        }
        Ok(this)
    }

    /// The weightiest pivots.
    pub fn names(&self, tables: &Tables) -> Checked<Vec<Foreign>> {
        let best = self.by_stem.values().sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
        let name = |(pivot, _): &&(Pivot, f32)| {
            let (language, text) = tables.spell_pivot(pivot)?;
            Ok(Foreign { language: Some(language.to_owned()), text })
        };
        let named = best.iter().take_while(|it| it.1 >= MIN_NAME_SHARE * best[0].1);
        named.take(MAX_NAMES).map(name).collect()
    }

    fn add(&mut self, stem: (LanguageId, String), pivot: Pivot<'a>, weight: f32) {
        self.by_stem.entry(stem).or_insert((pivot, 0.0)).1 += weight;
        self.total += weight;
    }

    /// From 0 if the two have no pivot in common, to 1 if they have all in equal shares.
    fn overlap(&self, other: &Self) -> f32 {
        let both =
            self.by_stem.iter().filter_map(|(stem, own)| Some(own.1 * other.by_stem.get(stem)?.1));
        both.map(f32::sqrt).sum::<f32>() / (self.total * other.total).sqrt()
    }
}

/// The sense of each paraphrase of a list, from the pivots that it shares with the phrase.
pub(super) fn senses(tables: &Tables, shared: &[Vec<Shared>]) -> Checked<Vec<Sense>> {
    let (mut senses, mut positions) = (Vec::<Distribution>::new(), Vec::new());
    for shared in shared {
        let own = Distribution::of(tables, shared)?;
        let overlaps = senses.iter().map(|sense| own.overlap(sense)).enumerate();
        let nearest = overlaps.filter(|it| it.1 >= MIN_OVERLAP).max_by(|a, b| a.1.total_cmp(&b.1));
        let at = nearest.map_or(senses.len(), |(at, _)| at);
        senses.resize_with(senses.len().max(at + 1), Distribution::default);
        own.by_stem
            .into_iter()
            .for_each(|(stem, (pivot, weight))| senses[at].add(stem, pivot, weight));
        positions.push(at);
    }
    let names: Vec<_> = senses.iter().map(|sense| sense.names(tables)).try_collect()?;
    Ok(positions
        .into_iter()
        .map(|at| Sense { number: at + 1, pivots: names[at].clone() })
        .collect())
}
