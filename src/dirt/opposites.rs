//! Tells a verb's opposites from its synonyms. Both take its nouns, so both are similar paths.

use super::lexicon::{Lexicon, Word};
use super::verbs::Verbs;
use crate::lang::is_negation_of;

/// Prefixes that turn one stem both ways: "import" and "export".
const OPPOSED_PREFIXES: [[&str; 2]; 6] =
    [["in", "ex"], ["im", "ex"], ["in", "de"], ["en", "dis"], ["over", "under"], ["up", "down"]];

/// The least log odds of a listed pair.
const MIN_LOG_ODDS: f32 = 0.5;
/// Added to a cosine before its logarithm is taken.
const SMOOTHING: f32 = 0.03;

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

/// Judges pairs of paths.
pub(super) struct Opposites<'a> {
    pub verbs: Verbs,
    pub lexicon: &'a Lexicon,
}

impl Opposites<'_> {
    /// Whether the paths may well be opposites. A path with the other's own word is none.
    pub fn suspects(&self, pair: &Pair) -> bool {
        let words @ [one, other] = pair.words;
        one != other
            && (have_opposed_prefixes(words.map(|word| self.lexicon.text(word)))
                || self.verbs.are_often_told_apart(words)
                || self.log_odds(pair) < MIN_LOG_ODDS)
    }

    /// Of synonyms against opposites. The weights are a logistic regression on model-labelled
    /// answers for 260 verbs of Europarl.
    fn log_odds(&self, &Pair { words, similarity, nouns, count }: &Pair) -> f32 {
        let log = |cosine: f32| (cosine + SMOOTHING).ln();
        let terms = [
            (4.9, self.verbs.of_forms(words)),
            (1.3, log(self.verbs.of_partners(words))),
            (-2.0, log(self.verbs.of_denied_objects(words))),
            (-1.0, self.verbs.contrast(words).ln().max(0.0)),
            (1.8, log(nouns)),
            (1.2, similarity.ln()),
            // Frequent paths have higher cosines, whatever they mean.
            (-0.3, (count as f32).ln()),
        ];
        6.35 + terms.iter().map(|(weight, signal)| weight * signal).sum::<f32>()
    }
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
