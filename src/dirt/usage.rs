//! Evidence that paths leave out: how a verb is used when only one of its nouns is there.

use rayon::prelude::*;

use super::counts::Counts;
use super::lexicon::Word;
use super::path::Place;
use super::profile::{Profile, Totals};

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

    pub fn of(&self, places: &[Place]) -> Vec<Usage> {
        let describe = |number| Usage {
            fillers: Profile::of_direction(
                seen_at(number, &self.counts.place_fillers),
                &self.fillers,
            ),
            cues: Profile::of_direction(seen_at(number, &self.counts.place_cues), &self.cues),
        };
        places
            .par_iter()
            .map(|place| self.counts.places.find(place).map(describe).unwrap_or_default())
            .collect()
    }
}

fn seen_at(place: u32, sorted: &[(u32, Word)]) -> impl Iterator<Item = Word> {
    let start = sorted.partition_point(|sighting| sighting.0 < place);
    sorted[start..]
        .iter()
        .take_while(move |sighting| sighting.0 == place)
        .map(|sighting| sighting.1)
}
