//! What the ranking measures of a candidate. `weights.rs` says how much each signal counts.

use super::join::Support;
use super::words::Word;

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

signals! {
    base,
    forward,
    plain,
    backward,
    phrase_count,
    overlap,
    pivots,
    languages,
    link_quality,
    left_neighbours,
    right_neighbours,
    longer,
    shorter,
    other_inflection,
    other_case,
    other_number,
    other_negation,
    shared_words,
    information_lost,
    information_gained,
}

/// One phrase of a pair, as the signals see it.
pub(super) struct Side<'a> {
    pub words: &'a [Word],
    /// c(e)
    pub count: f32,
}

impl Side<'_> {
    fn has(&self, flag: u16) -> bool {
        self.words.iter().any(|word| word.is(flag))
    }

    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.words.iter().filter(|word| word.is(Word::NUMBER)).map(|word| word.folded)
    }

    /// A bit for each inflection that the words show.
    fn endings(&self) -> u64 {
        self.words.iter().fold(0, |endings, word| endings | 1 << (word.ending % 64)) >> 1
    }

    fn information(&self) -> f32 {
        self.words.iter().map(|word| f32::from(word.rarity)).sum()
    }
}

impl Signals {
    #[inline]
    pub(super) fn measure(
        phrase: &Side,
        candidate: &Side,
        support: &Support,
        neighbours: [f32; 2],
    ) -> Self {
        let flag = |is_set: bool| f32::from(u8::from(is_set));
        let differ = |trait_: u16| flag(phrase.has(trait_) != candidate.has(trait_));
        let growth = candidate.words.len() as f32 - phrase.words.len() as f32;
        let shared = candidate
            .words
            .iter()
            .filter(|word| phrase.words.iter().any(|other| other.stem == word.stem));
        let information = (candidate.information() / phrase.information()).ln();
        Self {
            base: 1.0,
            forward: support.discounted.ln(),
            plain: (support.probability as f32).ln(),
            backward: (support.discounted * phrase.count / candidate.count).ln(),
            phrase_count: phrase.count.ln(),
            overlap: support.overlap / (phrase.count * candidate.count).sqrt(),
            pivots: (support.pivots as f32).ln(),
            languages: support.languages.count_ones() as f32,
            link_quality: (support.well_linked / support.discounted).sqrt(),
            left_neighbours: neighbours[0],
            right_neighbours: neighbours[1],
            longer: growth.max(0.0),
            shorter: (-growth).max(0.0),
            other_inflection: flag(phrase.endings() != candidate.endings()),
            other_case: differ(Word::CAPITALISED),
            other_number: flag(!phrase.numbers().eq(candidate.numbers())),
            other_negation: differ(Word::NEGATION),
            shared_words: shared.count() as f32 / candidate.words.len() as f32,
            information_lost: (-information).max(0.0),
            information_gained: information.max(0.0),
        }
    }
}
