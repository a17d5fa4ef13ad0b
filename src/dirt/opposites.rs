//! Tells a verb's opposites from its synonyms. Both take its nouns, so both are similar paths.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::features::{FeatureVector, Totals};
use super::lexicon::{Lexicon, Word};
use super::verbs::VerbCounts;
use crate::lang::is_negation_of;

/// Prefixes that give one stem opposite meanings: "import" and "export".
const OPPOSED_PREFIXES: [[&str; 2]; 6] =
    [["in", "ex"], ["im", "ex"], ["in", "de"], ["en", "dis"], ["over", "under"], ["up", "down"]];

/// The least log odds of a listed pair.
const MIN_LOG_ODDS: f32 = 0.5;
/// Added to a cosine before its logarithm is taken.
const SMOOTHING: f32 = 0.03;
/// Added to both the contrasts seen and those expected, so that rare verbs say little.
const CONTRAST_SMOOTHING: f32 = 0.5;
/// Verbs that are contrasted in this share of the rarer one's uses are not synonyms.
const DECISIVE_SHARE: f32 = 0.05;

/// Two similar paths.
pub(super) struct Pair {
    /// The [meaning](super::path::Chain::meaning) of each.
    pub words: [Word; 2],
    /// The published similarity.
    pub similarity: f32,
    /// The cosine of the nouns in their second slots.
    pub nouns: f32,
    /// How often the rarer was seen.
    pub count: u64,
}

type VectorsByVerb = HashMap<Word, FeatureVector>;

/// Judges pairs of paths. Its fields sum up those of [`VerbCounts`].
pub(super) struct Opposites<'a> {
    lexicon: &'a Lexicon,
    forms: VectorsByVerb,
    partners: VectorsByVerb,
    objects: VectorsByVerb,
    denied_objects: VectorsByVerb,
    contrasts: HashMap<(Word, Word), usize>,
    /// How often each verb is contrasted with any other.
    all_contrasts: Totals,
    uses: Totals,
}

impl<'a> Opposites<'a> {
    /// `counts` must be sorted.
    pub fn new(counts: &VerbCounts, lexicon: &'a Lexicon) -> Self {
        let contrasts = counts.contrasts.iter().copied().dedup_with_count();
        Self {
            lexicon,
            forms: vectors(&counts.forms),
            partners: vectors(&counts.partners),
            objects: vectors(&counts.objects),
            denied_objects: vectors(&counts.denied_objects),
            contrasts: contrasts.map(|(count, verbs)| (verbs, count)).collect(),
            all_contrasts: counts.contrasts.iter().map(|verbs| verbs.0).collect(),
            uses: counts.forms.iter().map(|seen| seen.0).collect(),
        }
    }

    /// Whether the paths may well be opposites. Two paths with the same word never are.
    pub fn suspects(&self, pair: &Pair) -> bool {
        let words @ [one, other] = pair.words;
        let contrasts = self.contrasts.get(&(one, other)).map_or(0.0, |&count| count as f32);
        let uses = self.uses.of(one).min(self.uses.of(other)) as f32;
        one != other
            && (have_opposed_prefixes(words.map(|word| self.lexicon.text(word)))
                || contrasts > 1.0 && contrasts >= DECISIVE_SHARE * uses
                || self.log_odds(pair, contrasts) < MIN_LOG_ODDS)
    }

    /// The log odds of synonyms against opposites. The weights are a logistic regression on
    /// model-labelled answers for 260 verbs of Europarl.
    fn log_odds(&self, pair: &Pair, contrasts: f32) -> f32 {
        let [one, other] = pair.words;
        let cosine = |ours: &VectorsByVerb, theirs: &VectorsByVerb| {
            ours.get(&one).zip(theirs.get(&other)).map_or(0.0, |(ours, theirs)| ours.dot(theirs))
        };
        let log = |cosine: f32| (cosine + SMOOTHING).ln();
        let (plain, denied) = (&self.objects, &self.denied_objects);
        let expected = self.all_contrasts.expected_together(one, other);
        let above_chance = (contrasts + CONTRAST_SMOOTHING) / (expected + CONTRAST_SMOOTHING);
        let terms = [
            // Opposites differ in their auxiliaries: "must improve", but "would undermine".
            (4.9, cosine(&self.forms, &self.forms)),
            // Synonyms are joined to the same verbs: "support and encourage".
            (1.3, log(cosine(&self.partners, &self.partners))),
            // We "reject" what we "cannot accept".
            (-2.0, log(cosine(denied, plain).max(cosine(plain, denied)))),
            (-1.0, above_chance.ln().max(0.0)),
            (1.8, log(pair.nouns)),
            (1.2, pair.similarity.ln()),
            // Frequent paths have higher cosines, whatever they mean.
            (-0.3, (pair.count as f32).ln()),
        ];
        6.35 + terms.iter().map(|(weight, signal)| weight * signal).sum::<f32>()
    }
}

fn vectors(sorted: &[(Word, Word)]) -> VectorsByVerb {
    let totals: Totals = sorted.iter().map(|seen| seen.1).collect();
    let describe = |seen: &[(Word, Word)]| {
        (seen[0].0, FeatureVector::normalised(seen.iter().map(|seen| seen.1), &totals))
    };
    sorted.par_chunk_by(|a, b| a.0 == b.0).map(describe).collect()
}

fn have_opposed_prefixes([one, other]: [&str; 2]) -> bool {
    let opposes = |one: &str, other: &str| {
        let share_a_stem = |[ours, theirs]: &[&str; 2]| {
            one.strip_prefix(ours).is_some_and(|stem| other.strip_prefix(theirs) == Some(stem))
        };
        (one.ends_with(other) && is_negation_of(one, other))
            || OPPOSED_PREFIXES.iter().any(share_a_stem)
    };
    opposes(one, other) || opposes(other, one)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_some_prefixes_oppose() {
        for words in [["agree", "disagree"], ["unable", "able"], ["exclude", "include"]] {
            assert!(have_opposed_prefixes(words), "{words:?}");
        }
        for words in [["solve", "resolve"], ["improve", "promote"], ["assure", "ensure"]] {
            assert!(!have_opposed_prefixes(words), "{words:?}");
        }
    }
}
