//! Everything that a corpus says about its paths.

use std::path::Path as FilePath;

use rayon::prelude::*;

use super::extract::Extract;
use super::inflect::FormCounts;
use super::lexicon::{Lexicon, Word};
use super::path::{Path, Place, Wording};
use super::verbs::VerbCounts;
use crate::corpus::conllu::{self, Heads};
use crate::corpus::{Encoding, LineReader};
use crate::lang::IndexSet;
use crate::{Error, Progress, Result, Stage};

/// A path in a sentence, by its number in [`Counts::paths`].
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub path: u32,
    pub wording: Wording,
    pub fillers: [Word; 2],
}

/// Numbers are given in the order of the corpus, so they don't depend on how it was cut up.
#[derive(Default)]
pub(super) struct Counts {
    pub sentences: u64,
    pub words: u64,
    /// What was skipped, a line for each file and reason.
    pub skips: Vec<String>,
    pub lexicon: Lexicon,
    pub forms: FormCounts,
    pub paths: IndexSet<Path>,
    pub sightings: Vec<Sighting>,
    pub places: IndexSet<Place>,
    /// The number of a place, and a noun that took it.
    pub place_fillers: Vec<(u32, Word)>,
    /// The number of a place, and a cue that its verb had.
    pub place_cues: Vec<(u32, Word)>,
    pub verbs: VerbCounts,
}

impl Counts {
    pub fn read(
        files: &[impl AsRef<FilePath>],
        encoding: Option<Encoding>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.stage(Stage::FindingPaths, None);
        let mut counts = Self::default();
        for (number, file) in (1..).zip(files) {
            let mut reader = LineReader::open(file, encoding)?;
            let name = reader.path().to_owned();
            let blocks = reader.blocks();
            let add = |extract: Extract| {
                progress.advance(extract.occurrences.len() as u64);
                counts.add(extract);
                Ok(())
            };
            let tally = conllu::read(&name, blocks, Heads::Required, Extract::add_sentence, add)?;
            if !tally.has_lemmas {
                let problem = "the LEMMA column is empty, and DIRT must know that \"solves\" and \"solved\" are one word; parse with a lemmatiser, as scripts/to_conllu.py does";
                return Err(Error::input(&name, None, problem));
            }
            counts.sentences += tally.sentences;
            counts.words += tally.words;
            // An index doesn't depend on paths, so files go by number.
            let skips = tally.skips().as_slice().iter();
            counts.skips.extend(skips.map(|skipped| format!("file {number}: {skipped}")));
        }
        if counts.sightings.is_empty() {
            let problem = "no sentence has a path between two nouns; DIRT needs parts of speech, and dependency labels of UD (nsubj, obj, obl) or of spaCy (nsubj, dobj, pobj)";
            return Err(Error::Request(problem.into()));
        }
        Ok(counts)
    }

    /// Groups sightings by path and wording, fillers and cues by place, and the rest by verb.
    pub fn sort(&mut self) {
        self.sightings.par_sort_unstable_by_key(|sighting| (sighting.path, sighting.wording));
        self.place_fillers.par_sort_unstable_by_key(|sighting| sighting.0);
        self.place_cues.par_sort_unstable_by_key(|sighting| sighting.0);
        self.verbs.sort();
    }

    fn add(&mut self, extract: Extract) {
        let words = self.lexicon.absorb(&extract.lexicon);
        let convert = |word: Word| words[word.index()];
        for occurrence in extract.occurrences {
            let Path { chain, slots } = occurrence.path;
            let path = Path {
                chain: chain.map_words(convert),
                slots: slots.map(|slot| slot.map(convert)),
            };
            let path = self.paths.insert_full(path).0 as u32;
            let fillers = occurrence.fillers.map(convert);
            self.sightings.push(Sighting { path, wording: occurrence.wording, fillers });
        }
        for (Place { chain, relation }, filler, cues) in extract.places {
            let place = Place { chain: chain.map_words(convert), relation: relation.map(convert) };
            let place = self.places.insert_full(place).0 as u32;
            self.place_fillers.push((place, convert(filler)));
            self.place_cues.extend(extract.cues[cues].iter().map(|&cue| (place, convert(cue))));
        }
        self.verbs.absorb(extract.verbs, convert);
        for ((lemma, inflection, form), count) in extract.forms {
            *self.forms.entry((convert(lemma), inflection, convert(form))).or_default() += count;
        }
    }
}
