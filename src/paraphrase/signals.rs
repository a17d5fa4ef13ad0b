//! What the ranking measures of a candidate. `weights.rs` says how much each signal counts.

use super::join::Support;
use super::wording;
use crate::graph::Likeness;
use crate::store::Checked;
use crate::words::{Meaning, Word, Words};

/// Keeps the logarithm of a cosine finite.
const LEAST_COSINE: f32 = 0.05;

/// The count at which [`Signals::rare`] is a half.
const HALF_RARE: f32 = 30.0;

/// ln of a probability that slips of alignment alone can give.
const NEXT_TO_NOTHING: f32 = -5.0;

/// Beyond this, words that are listed together are as often a set pair: "import and export".
const MOST_COORDINATED: f32 = 2.5;

/// A typo is at least this many times as rare as the right spelling.
const TYPO_RARITY: f32 = 30.0;

/// Declares the signals once, for scoring and for `--explain` alike.
macro_rules! signals {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A value for each signal, or a weight.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Signals {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Signals {
            #[inline]
            pub fn dot(&self, weights: &Self) -> f32 {
                0.0 $(+ self.$name * weights.$name)*
            }

            pub fn named(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
                [$((stringify!($name), self.$name),)*].into_iter()
            }
        }
    };
}
pub(crate) use signals;

signals! {
    /// 1.
    base,
    /// 1 if the phrase has several words.
    multiword,
    /// ln c(e1). A frequent phrase gathers more candidates by chance.
    phrase_count,
    /// Near 1 if either phrase is rare, so that its neighbours say little.
    rare,

    /// ln p(e2|e1), with rare pairs discounted.
    forward,
    /// ln p(e1|e2), likewise.
    backward,
    /// ln of the shared pivots.
    pivots,
    /// The languages that have one.
    languages,
    /// The part of the probability that comes from one pivot. Many small ones beat a large one.
    one_pivot,
    /// How far the shared pivots are the phrase's own: the mean of p(e1|f). For one word only.
    own_pivots,
    /// 1 over the occurrences that the two have in common. A stray link has few.
    scant_evidence,
    /// 1 over the root of c(e2), for a phrase of several words.
    obscure,
    /// ln c(e2), likewise. A far commoner candidate is a vaguer one.
    commonplace,
    /// ln of the candidate's distinct translations.
    versatility,
    /// How well the candidate was linked to the shared pivots, for a phrase of one word.
    link_quality,
    /// ln of how much `--via` or `--translation` favours the candidate, and 0 without them.
    chosen_sense,

    /// ln of the cosine of the words to the left of the two.
    left_neighbours,
    /// The same to the right.
    right_neighbours,
    /// The lesser of the two cosines.
    weaker_side,
    /// `rare` times the two logarithms, which it takes back in part.
    doubtful_neighbours,
    /// Grows for frequent phrases that have like neighbours and almost no translation in common,
    /// as "Monday" and "Tuesday" do.
    sisters,
    /// Near 1 if the candidate hardly occurs without some neighbour that the phrase does without,
    /// as "spite" needs "of".
    fragment,

    /// The cosine of the two phrases' meanings, as sums over their words' translations.
    same_meaning,
    /// The same times `rare`. The rarer the phrases, the more their words must tell.
    rare_same_meaning,
    /// How unlike in kind their first words are, or their last, times `rare`. 0 for two words.
    other_edges,
    /// ln of how much more often than by chance their rarest differing words are listed together.
    coordinated,

    /// 1 if the candidate has several words.
    several_words,
    /// The words that it has fewer.
    fewer_words,
    /// ln of the ratio of letters.
    more_letters,
    /// How far ln of the ratio of surprise falls below 0.
    information_lost,
    /// How far it rises above.
    information_gained,
    /// The share of the candidate's words that the phrase has too.
    shared_words,
    /// 1 if the candidate has function words only.
    function_words,
    /// 1 if it brings a hyphen.
    hyphenated,
    /// 1 if it has a derivation of a word of the phrase: "silent" for "silence".
    derived,
    /// 1 if one is the other's acronym.
    acronym,
    /// 1 if the candidate is far rarer, and a letter away: "World Ban".
    misspelt,
    /// 1 if it adds or drops a prefix.
    prefixed,

    /// 1 if that prefix negates: "unfair" for "fair", but not for "not fair".
    opposite,
    /// 1 if the two show different inflections.
    other_inflection,
    /// 1 if only one has a capital.
    other_case,
    /// 1 if both have figures and they differ.
    other_number,
    /// 1 if only one is negated, by a word.
    other_negation,
}

/// One phrase of a pair, as the signals see it.
pub(super) struct Side<'a> {
    pub words: &'a [Word],
    pub meaning: &'a Meaning<'a>,
    /// c(e)
    pub count: f32,
}

/// What is known of a phrase and one candidate.
pub(super) struct Pair<'a> {
    pub phrase: Side<'a>,
    pub candidate: Side<'a>,
    /// The candidate's distinct translations.
    pub translations: u32,
    pub support: &'a Support,
    /// The part of the phrase's weight that is in the admitted pivots.
    pub admitted: f32,
    pub neighbours: Likeness,
}

impl Pair<'_> {
    #[inline]
    pub fn measure(&self, words: &Words) -> Checked<Signals> {
        let Self { phrase, candidate, support, neighbours, .. } = self;
        let multiword = flag(phrase.words.len() > 1);
        let are_words = phrase.words.len() == 1 && candidate.words.len() == 1;
        let rare = HALF_RARE / (HALF_RARE + phrase.count.min(candidate.count));
        let (phrase_count, candidate_count) = (phrase.count.ln(), candidate.count.ln());
        let (forward, probability) = (support.discounted.ln(), support.unrestricted as f32);
        let backward = forward + phrase_count - candidate_count;
        let weaker_side = neighbours.cosines[0].min(neighbours.cosines[1]);
        let [left_neighbours, right_neighbours] =
            neighbours.cosines.map(|cosine| (cosine + LEAST_COSINE).ln());
        let coordinated = match wording::rarest_differing(phrase.words, candidate.words) {
            Some([one, other]) => words.coordination.strength(one, other)?,
            None => 0.0,
        };
        let same_meaning = phrase.meaning.cosine(candidate.meaning);
        let is_far_rarer = candidate.count * TYPO_RARITY < phrase.count;
        Ok(Signals {
            base: 1.0,
            multiword,
            phrase_count,
            rare,
            forward,
            backward,
            pivots: (support.pivots as f32).ln(),
            languages: support.languages.count_ones() as f32,
            one_pivot: support.top_share / probability,
            own_pivots: (1.0 - multiword) * support.through_own / probability,
            scant_evidence: support.evidence.max(1.0).recip(),
            obscure: multiword / candidate.count.max(1.0).sqrt(),
            commonplace: multiword * candidate_count,
            versatility: (self.translations.max(1) as f32).ln(),
            link_quality: (1.0 - multiword) * (support.well_linked / support.discounted).sqrt(),
            chosen_sense: (support.probability as f32 / (self.admitted * probability)).ln(),
            left_neighbours,
            right_neighbours,
            weaker_side,
            doubtful_neighbours: rare * (left_neighbours + right_neighbours),
            sisters: (1.0 - rare)
                * weaker_side
                * (NEXT_TO_NOTHING - forward.max(backward)).max(0.0),
            fragment: neighbours.clinging.powi(2) * (1.0 - 1.0 / candidate.count.max(1.0)).powi(2),
            same_meaning,
            rare_same_meaning: rare * same_meaning,
            other_edges: if are_words {
                0.0
            } else {
                rare * phrase.meaning.edge_distance(candidate.meaning)
            },
            coordinated: coordinated.min(MOST_COORDINATED),
            misspelt: flag(
                is_far_rarer
                    && wording::are_a_letter_apart(&words.traits, phrase.words, candidate.words),
            ),
            ..wording::signals(&words.traits, phrase.words, candidate.words)
        })
    }
}

pub(super) fn flag(is_set: bool) -> f32 {
    f32::from(u8::from(is_set))
}
