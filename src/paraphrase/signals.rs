//! What the ranking measures of a candidate. `weights.rs` says how much each signal counts.

use super::join::Support;
use super::words::Word;
use crate::graph::Likeness;

/// Keeps the logarithm of a cosine finite.
const LEAST_COSINE: f32 = 0.05;

/// The count at which [`Signals::rare`] is a half.
const HALF_RARE: f32 = 30.0;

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
    /// `forward` again, for a phrase of several words.
    multiword_forward,
    /// The Bhattacharyya coefficient of the two phrases' translations.
    same_translations,
    /// ln of the shared pivots.
    pivots,
    /// The languages that have one.
    languages,
    /// ln of the most evidence that one pivot gives. Many small pivots beat one large one.
    strongest_pivot,
    /// 1 over the occurrences that the two have in common. A typo or a stray link has few.
    scant_evidence,
    /// 1 over the root of c(e2).
    obscure,
    /// ln of the candidate's distinct translations.
    versatility,
    /// How well the candidate was linked to the shared pivots, for a phrase of one word.
    link_quality,
    /// The same, for a phrase of several.
    multiword_link_quality,

    /// ln of the cosine of the words to the left of the two.
    left_neighbours,
    /// The same to the right.
    right_neighbours,
    /// The lesser of the two cosines.
    weaker_side,
    /// Near 1 if the candidate hardly occurs without some neighbour that the phrase does without,
    /// as "spite" needs "of".
    fragment,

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
    /// 1 if it adds or drops a prefix, as many antonyms do.
    prefixed,

    /// 1 if the two show different inflections.
    other_inflection,
    /// 1 if only one has a capital.
    other_case,
    /// 1 if both have figures and they differ.
    other_number,
    /// 1 if only one is negated.
    other_negation,
}

/// One phrase of a pair, as the signals see it.
pub(super) struct Side<'a> {
    pub words: &'a [Word],
    /// c(e)
    pub count: f32,
}

impl Side<'_> {
    fn has(&self, flag: u8) -> bool {
        self.words.iter().any(|word| word.is(flag))
    }

    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.words.iter().filter(|word| word.is(Word::NUMBER)).map(|word| word.folded)
    }

    /// A bit for each inflection that the words show.
    fn endings(&self) -> u64 {
        self.words.iter().fold(0, |endings, word| endings | 1 << (word.ending % 64)) >> 1
    }

    fn sum(&self, measure: impl Fn(&Word) -> u8) -> f32 {
        self.words.iter().map(|word| u32::from(measure(word))).sum::<u32>().max(1) as f32
    }
}

impl Signals {
    /// `translations` are the candidate's.
    #[inline]
    pub(super) fn measure(
        phrase: &Side,
        candidate: &Side,
        translations: u32,
        support: &Support,
        neighbours: Likeness,
    ) -> Self {
        let is_multiword = flag(phrase.words.len() > 1);
        let forward = support.discounted.ln();
        let link_quality = (support.well_linked / support.discounted).sqrt();
        let [left_neighbours, right_neighbours] =
            neighbours.cosines.map(|cosine| (cosine + LEAST_COSINE).ln());
        Self {
            base: 1.0,
            multiword: is_multiword,
            phrase_count: phrase.count.ln(),
            rare: HALF_RARE / (HALF_RARE + phrase.count.min(candidate.count)),
            forward,
            backward: (support.discounted * phrase.count / candidate.count).ln(),
            multiword_forward: is_multiword * forward,
            same_translations: support.overlap / (phrase.count * candidate.count).sqrt(),
            pivots: (support.pivots as f32).ln(),
            languages: support.languages.count_ones() as f32,
            strongest_pivot: support.strongest.max(1.0).ln(),
            scant_evidence: support.evidence.max(1.0).recip(),
            obscure: candidate.count.max(1.0).sqrt().recip(),
            versatility: (translations.max(1) as f32).ln(),
            link_quality: (1.0 - is_multiword) * link_quality,
            multiword_link_quality: is_multiword * link_quality,
            left_neighbours,
            right_neighbours,
            weaker_side: neighbours.cosines[0].min(neighbours.cosines[1]),
            fragment: neighbours.clinging.powi(2) * (1.0 - 1.0 / candidate.count.max(1.0)).powi(2),
            ..Self::of_wording(phrase, candidate)
        }
    }

    /// The signals that need only the words of the two.
    #[inline]
    fn of_wording(phrase: &Side, candidate: &Side) -> Self {
        let (mut shared, mut derived, mut prefixed) = (0, false, false);
        for word in candidate.words {
            if phrase.words.iter().any(|other| other.stem == word.stem) {
                shared += 1;
                continue;
            }
            for other in phrase.words {
                derived |= word.start == other.start;
                prefixed |= word.unprefixed == other.stem || word.stem == other.unprefixed;
            }
        }
        let differ = |trait_: u8| flag(phrase.has(trait_) != candidate.has(trait_));
        let ratio = |measure: fn(&Word) -> u8| (candidate.sum(measure) / phrase.sum(measure)).ln();
        let information = ratio(|word| word.rarity);
        let have_figures = phrase.has(Word::NUMBER) && candidate.has(Word::NUMBER);
        Self {
            several_words: flag(candidate.words.len() > 1),
            fewer_words: phrase.words.len().saturating_sub(candidate.words.len()) as f32,
            more_letters: ratio(|word| word.letters),
            information_lost: (-information).max(0.0),
            information_gained: information.max(0.0),
            shared_words: shared as f32 / candidate.words.len() as f32,
            function_words: flag(candidate.words.iter().all(|word| word.is(Word::FUNCTION))),
            hyphenated: flag(candidate.has(Word::HYPHENATED) && !phrase.has(Word::HYPHENATED)),
            derived: flag(derived),
            prefixed: flag(prefixed),
            other_inflection: flag(phrase.endings() != candidate.endings()),
            other_case: differ(Word::CAPITALISED),
            other_number: flag(have_figures && !phrase.numbers().eq(candidate.numbers())),
            other_negation: differ(Word::NEGATION),
            ..Self::default()
        }
    }
}

fn flag(is_set: bool) -> f32 {
    f32::from(u8::from(is_set))
}
