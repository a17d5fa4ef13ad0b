//! Evidence that paths leave out: how a verb is used when only one of its nouns is there.

use rayon::prelude::*;

use super::counts::Counts;
use super::lexicon::Word;
use super::path::Place;
use super::profile::{Profile, Totals};
use crate::lang::IndexSet;

/// What the corpus says of a [`Place`].
#[derive(Default)]
pub(super) struct Usage {
    /// The nouns that take the place.
    pub fillers: Profile,
    /// The verb's auxiliaries, adverbs and governors there. What is wanted ("must improve") and
    /// what is feared ("would undermine") take the same nouns, but differ in these.
    pub cues: Profile,
}

/// Describes places.
pub(super) struct Usages<'a> {
    counts: &'a Counts,
    fillers: Totals,
    cues: Totals,
}

impl<'a> Usages<'a> {
    pub fn new(counts: &'a Counts) -> Self {
        let totals = |seen: &[(u32, Word)]| seen.iter().map(|sighting| sighting.1).collect();
        let (fillers, cues) =
            rayon::join(|| totals(&counts.place_fillers), || totals(&counts.place_cues));
        Self { counts, fillers, cues }
    }

    pub fn of(&self, places: &IndexSet<Place>) -> Vec<Usage> {
        let describe = |number| Usage {
            fillers: Profile::of_direction(
                seen_at(number, &self.counts.place_fillers),
                &self.fillers,
            ),
            cues: Profile::of_direction(seen_at(number, &self.counts.place_cues), &self.cues),
        };
        let describe = |at: usize| {
            let number = self.counts.places.get_index_of(&places[at]);
            number.map(|number| describe(number as u32)).unwrap_or_default()
        };
        (0..places.len()).into_par_iter().map(describe).collect()
    }
}

fn seen_at(place: u32, sorted: &[(u32, Word)]) -> impl Iterator<Item = Word> {
    let start = sorted.partition_point(|sighting| sighting.0 < place);
    sorted[start..]
        .iter()
        .take_while(move |sighting| sighting.0 == place)
        .map(|sighting| sighting.1)
}
