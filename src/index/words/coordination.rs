//! Which words are listed together, as in "fear and anxiety". Those are of one kind, which words
//! that share a translation by a slip of alignment are not.
//!
//! Conjunctions are learned: they are the words whose neighbours often swap places (Davidov and
//! Rappoport 2006).

use itertools::Itertools;
use rayon::prelude::*;

use super::{PairTable, Sample, Traits, Word};
use crate::Result;
use crate::lang::{Vocabulary, WordId};
use crate::parallel::map_in_order;
use crate::store::{Checked, Ragged, RecordsSpool, Scratch, Section, Sections};

/// For each pair of stems, ln(1 + how often a conjunction joins them).
const PAIRS: &str = "coordination";

/// An f32 for each stem. The product of two is how often chance would join them.
const CHANCES: &str = "coordination.chances";

/// The commonest words, which have the first stems.
const MAX_WORDS: usize = 1 << 16;

/// Conjunctions are sought among this many words, in this many tokens.
const COMMON_WORDS: u32 = 64;
const TOKENS_TO_SEEK_IN: usize = 8 << 20;

/// A conjunction's neighbours swap at least this part as often as those of the clearest one.
const MIN_SYMMETRY: f32 = 0.4;

/// Added to a word's uses, so that a swap or two don't make a conjunction.
const PRIOR_USES: usize = 100;

/// About how many tokens have a conjunction on one side or the other.
const SHARE_JOINED: f32 = 0.1;

type Stem = u16;

/// A word and the stems around it, in an order that sorts the uses of one pair together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    /// The higher first.
    stems: [Stem; 2],
    is_swapped: bool,
    middle: u8,
}

pub(crate) struct Coordination {
    chances: Section,
    /// `None` without the corpus' text.
    pairs: Option<PairTable>,
}

impl Coordination {
    pub(super) fn write(
        text: &Ragged<WordId>,
        vocabulary: &Vocabulary,
        traits: &Traits,
        scratch: &Scratch,
        sections: &mut Sections,
    ) -> Result<()> {
        if text.items().is_empty() {
            return Ok(());
        }
        let ids = vocabulary.ids().take(MAX_WORDS);
        let words: Vec<Word> = ids.map(|id| traits.get(id)).try_collect()?;
        let conjunctions = conjunctions(Sample::new(text, TOKENS_TO_SEEK_IN), &words)?;
        let sample = Sample::new(text, Sample::LARGE);
        let uses = uses(sample, &words, Word::PUNCTUATION, |word| conjunctions.contains(&word))?;

        let chances = chances(sample, vocabulary, &words)?;
        let mut pairs = uses.chunk_by(|a, b| a.stems == b.stems).peekable();
        let mut rows = RecordsSpool::new(scratch)?;
        for stem in 0..chances.len() {
            let own = pairs.peeking_take_while(|uses| usize::from(uses[0].stems[0]) == stem);
            let entry = |uses: &[Use]| {
                PairTable::entry(uses[0].stems[1], PairTable::steps((uses.len() as f32).ln_1p()))
            };
            rows.push(&own.flat_map(entry).collect_vec())?;
        }
        sections.insert(CHANCES, chances);
        rows.finish(sections, PAIRS)
    }

    pub(super) fn open(sections: &Sections) -> Checked<Self> {
        Ok(Self {
            chances: sections.get(CHANCES).unwrap_or_default(),
            pairs: sections
                .contains(PAIRS)
                .then(|| PairTable::open(sections, PAIRS))
                .transpose()?,
        })
    }

    /// The logarithm of how much more often than by chance a conjunction joins the two. It is near
    /// 0 where they are too rare to tell.
    #[inline]
    pub fn strength(&self, one: &Word, other: &Word) -> Checked<f32> {
        let is_listed = (one.stem.max(other.stem) as usize) < self.chances.count::<f32>();
        let Some(pairs) = self.pairs.as_ref().filter(|_| is_listed) else { return Ok(0.0) };
        let chance = |word: &Word| self.chances.item::<f32>(word.stem as usize);
        let expected = chance(one)? * chance(other)?;
        Ok(pairs.strength(one.stem as Stem, other.stem as Stem)? - (1.0 + expected).ln())
    }
}

/// The common words that most often stand between two content words both ways round.
fn conjunctions(sample: Sample, words: &[Word]) -> Result<Vec<WordId>> {
    let without_content = Word::PUNCTUATION | Word::NUMBER | Word::FUNCTION;
    let mut uses = uses(sample, words, without_content, |word| word.rank() < COMMON_WORDS)?;
    uses.par_sort_by_key(|it| it.middle);
    let symmetry = |uses: &[Use]| {
        let both_ways = |pair: &[Use]| {
            let swapped = pair.iter().filter(|it| it.is_swapped).count();
            swapped.min(pair.len() - swapped)
        };
        let swaps: usize = uses.chunk_by(|a, b| a.stems == b.stems).map(both_ways).sum();
        (WordId::with_rank(uses[0].middle.into()), swaps as f32 / (uses.len() + PRIOR_USES) as f32)
    };
    let symmetries = uses.chunk_by(|a, b| a.middle == b.middle).map(symmetry).collect_vec();
    let least = MIN_SYMMETRY * symmetries.iter().map(|it| it.1).fold(0.0, f32::max);
    Ok(symmetries.into_iter().filter(|&(_, it)| it > least).map(|(word, _)| word).collect())
}

/// The uses of some common words between two stems that have no `excluded` flag, in order.
fn uses(
    sample: Sample,
    words: &[Word],
    excluded: u8,
    is_middle: impl Fn(WordId) -> bool + Sync,
) -> Result<Vec<Use>> {
    let stem = |id: WordId| Some(words.get(id.index()).filter(|it| !it.is(excluded))?.stem as Stem);
    let as_use = |&[before, middle, after]: &[WordId; 3]| {
        is_middle(middle).then_some(())?;
        let (before, after) = (stem(before)?, stem(after)?);
        let stems = [before.max(after), before.min(after)];
        (before != after).then_some(Use {
            stems,
            is_swapped: before < after,
            middle: middle.rank() as u8,
        })
    };
    let mut uses = Vec::new();
    map_in_order(
        sample.parts(),
        || (),
        |(), part| {
            let triples = sample.sentences(part).flat_map(<[_]>::array_windows);
            Ok(triples.filter_map(as_use).collect_vec())
        },
        |more| {
            uses.extend(more);
            Ok(())
        },
    )?;
    uses.par_sort_unstable();
    Ok(uses)
}

/// The contents of [`CHANCES`].
fn chances(sample: Sample, vocabulary: &Vocabulary, words: &[Word]) -> Checked<Vec<f32>> {
    let mut counts = vec![0; words.iter().map(|word| word.stem as usize + 1).max().unwrap_or(0)];
    for word in words {
        counts[word.stem as usize] += vocabulary.count(word.id)?;
    }
    let total = counts.iter().sum::<u64>().max(1) as f32;
    let scale = (SHARE_JOINED * sample.tokens() as f32).sqrt() / total;
    Ok(counts.into_iter().map(|count| count as f32 * scale).collect())
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::index::words::STEP;
    use crate::lang::Tokenizer;

    const AND: u32 = 0;
    const OF: u32 = 1;
    const NOUNS: std::ops::Range<u32> = 100..112;

    #[test]
    fn the_conjunction_is_found_and_its_pairs_equal_those_counted_one_by_one() {
        let mut random = fastrand::Rng::with_seed(7);
        let sentence = |_| {
            let (one, other) = (random.u32(NOUNS), random.u32(NOUNS));
            // "and" joins words of one kind in any order. "of" has a fixed order.
            if one % 2 == other % 2 {
                [one, AND, other]
            } else {
                [one.min(other), OF, one.max(other)]
            }
        };
        let sentences = (0..400).map(sentence).collect_vec();
        let names =
            iproduct!('a'..='z', 'a'..='z').map(|(a, b)| format!("w{a}x{b}x")).collect_vec();
        let counts = names.iter().map(String::as_str).zip((0..1000).rev());
        let (vocabulary, _) = Vocabulary::new(Tokenizer::new("en", false), counts).unwrap();

        let mut sections = Sections::default();
        Traits::write("en", &vocabulary, &mut sections).unwrap();
        let traits = Traits::open(&sections, &vocabulary);
        let text = sentences.iter().map(|sentence| sentence.map(WordId::with_rank)).collect();
        Coordination::write(&text, &vocabulary, &traits, &Scratch::unlimited(), &mut sections)
            .unwrap();
        let coordination = Coordination::open(&sections).unwrap();

        for (a, b) in iproduct!(NOUNS, NOUNS).filter(|(a, b)| a != b) {
            let joined = sentences.iter().filter(|&&it| it == [a, AND, b] || it == [b, AND, a]);
            let [a, b] = [a, b].map(|word| traits.get(WordId::with_rank(word)).unwrap());
            // The words are too rare for chance to count.
            let naive = (joined.count() as f32).ln_1p();
            assert!((coordination.strength(&a, &b).unwrap() - naive).abs() < STEP);
        }
    }
}
