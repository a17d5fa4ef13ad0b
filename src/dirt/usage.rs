//! Evidence that paths leave out: how a verb is used when only one of its nouns is there.

use super::counts::Counts;
use super::features::{FeatureVector, Totals};
use super::lexicon::Word;
use super::path::ArgumentSlot;

/// What the corpus says of an [`ArgumentSlot`].
#[derive(Default)]
pub(super) struct Usage {
    /// The nouns that fill it.
    pub fillers: FeatureVector,
    /// The auxiliaries, adverbs and governors of its verb. What is wanted ("must improve") and
    /// what is feared ("would undermine") take the same nouns, but differ in these.
    pub cues: FeatureVector,
}

/// Works out the [`Usage`] of any slot.
pub(super) struct Usages<'a> {
    counts: &'a Counts,
    /// The fillers and the cues of all slots, sorted by slot, each with their totals.
    words: [(&'a [(u32, Word)], Totals); 2],
}

impl<'a> Usages<'a> {
    pub fn new(counts: &'a Counts) -> Self {
        let with_totals = |seen: &'a [(u32, Word)]| (seen, seen.iter().map(|it| it.1).collect());
        Self { counts, words: [&counts.slot_fillers[..], &counts.slot_cues].map(with_totals) }
    }

    pub fn of(&self, slot: &ArgumentSlot) -> Usage {
        let Some(number) = self.counts.slots.get_index_of(slot) else { return Usage::default() };
        let [fillers, cues] = self.words.each_ref().map(|(seen, totals)| {
            let rest = &seen[seen.partition_point(|it| (it.0 as usize) < number)..];
            let own = rest.iter().take_while(|it| it.0 as usize == number);
            FeatureVector::normalised(own.map(|it| it.1), totals)
        });
        Usage { fillers, cues }
    }
}
