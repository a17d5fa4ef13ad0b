//! Counts which stems a conjunction joins.
//!
//! Conjunctions are learned: they are the words whose neighbours often swap places (Davidov and
//! Rappoport 2006).

use itertools::Itertools;
use rayon::prelude::*;

use super::sample::Sample;
use crate::Result;
use crate::index::words::{PairEntry, Traits, Word, WordFlags, table};
use crate::lang::{Vocabulary, WordId};
use crate::store::{Checked, Ragged, RecordsSpool, Scratch, Sections};

/// Only the commonest words are counted. Their stems have the lowest numbers.
const MAX_WORDS: usize = 1 << 16;

/// Conjunctions are sought among this many words, in this many tokens.
const COMMON_WORDS: u32 = 64;
const TOKENS_TO_SEEK_IN: usize = 8 << 20;

/// A conjunction's neighbours swap at least this often, relative to the clearest conjunction's.
const MIN_SYMMETRY: f32 = 0.4;

/// Added to a word's uses, so that a swap or two don't make a conjunction.
const PRIOR_USES: usize = 100;

/// Roughly, the share of tokens that have a conjunction on one side or the other.
const SHARE_JOINED: f32 = 0.1;

type Stem = u16;

/// A word and the stems around it, in an order that sorts the uses of one pair together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    /// The higher number first.
    stems: [Stem; 2],
    is_swapped: bool,
    middle: u8,
}

pub(super) fn write(
    text: &Ragged<WordId>,
    vocabulary: &Vocabulary,
    traits: &Traits,
    scratch: &Scratch,
    sections: &mut Sections,
) -> Result<()> {
    let words: Vec<Word> =
        vocabulary.ids().take(MAX_WORDS).map(|id| traits.get(id)).try_collect()?;
    let conjunctions = conjunctions(Sample::new(text, TOKENS_TO_SEEK_IN), &words);
    let sample = Sample::new(text, Sample::LARGE);
    let uses = uses(sample, &words, WordFlags::PUNCTUATION, |word| conjunctions.contains(&word));

    let chances = chances(sample, vocabulary, &words)?;
    let mut pairs = uses.chunk_by(|a, b| a.stems == b.stems).peekable();
    let mut rows = RecordsSpool::new(scratch);
    for stem in 0..chances.len() {
        let own = pairs.peeking_take_while(|uses| usize::from(uses[0].stems[0]) == stem);
        let entry = |uses: &[Use]| PairEntry {
            column: uses[0].stems[1].to_be_bytes(),
            value: (uses.len() as f32).ln_1p().into(),
        };
        rows.push(bytemuck::cast_slice(&own.map(entry).collect_vec()))?;
    }
    sections.insert(table::CHANCES, chances);
    rows.finish(sections, table::COORDINATION)
}

/// The common words that most often stand between two content words both ways round.
fn conjunctions(sample: Sample, words: &[Word]) -> Vec<WordId> {
    let without_content = WordFlags::PUNCTUATION | WordFlags::NUMBER | WordFlags::FUNCTION;
    let mut uses = uses(sample, words, without_content, |word| word.rank() < COMMON_WORDS);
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
    let threshold = MIN_SYMMETRY * symmetries.iter().map(|it| it.1).fold(0.0, f32::max);
    symmetries.into_iter().filter(|&(_, it)| it > threshold).map(|(word, _)| word).collect()
}

/// The uses of some common words between two stems that have no `excluded` flag, in order.
fn uses(
    sample: Sample,
    words: &[Word],
    excluded: WordFlags,
    is_middle: impl Fn(WordId) -> bool + Sync,
) -> Vec<Use> {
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
    let uses_in = |part| sample.sentences(part).flat_map(<[_]>::array_windows).filter_map(as_use);
    let mut uses: Vec<_> = sample.parts().par_bridge().flat_map_iter(uses_in).collect();
    uses.par_sort_unstable();
    uses
}

/// A factor for each stem. The product of two is how often chance would join them.
fn chances(sample: Sample, vocabulary: &Vocabulary, words: &[Word]) -> Checked<Vec<f32>> {
    let mut counts = vec![0; words.iter().map(|word| word.stem as usize + 1).max().unwrap_or(0)];
    for word in words {
        counts[word.stem as usize] += vocabulary.count(word.id)?;
    }
    let total = counts.iter().sum::<u64>().max(1) as f32;
    let scale = (SHARE_JOINED * sample.tokens() as f32).sqrt() / total;
    Ok(counts.into_iter().map(|count| count as f32 * scale).collect())
}
