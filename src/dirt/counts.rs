//! Everything that a corpus says about its paths.

use std::path::Path as FilePath;

use rayon::prelude::*;

use super::extract::{Extract, Occurrence};
use super::inflect::FormCounts;
use super::lexicon::{Lexicon, Word};
use super::path::{ArgumentSlot, Path};
use super::verbs::VerbCounts;
use crate::corpus::conllu::{self, Heads};
use crate::corpus::{Encoding, LineReader};
use crate::lang::IndexSet;
use crate::parallel::checkpoint;
use crate::{Error, Progress, Result, Stage};

/// Everything is numbered in the order of the corpus, whatever the batches and threads were.
#[derive(Default)]
pub(super) struct Counts {
    pub sentences: u64,
    pub words: u64,
    /// What was skipped, a line for each file and reason.
    pub skips: Vec<String>,
    pub lexicon: Lexicon,
    pub forms: FormCounts,
    pub paths: IndexSet<Path>,
    /// Each names its path by its number in `paths`.
    pub occurrences: Vec<Occurrence<u32>>,
    pub slots: IndexSet<ArgumentSlot>,
    /// The number of a slot, and a noun that filled it.
    pub slot_fillers: Vec<(u32, Word)>,
    /// The number of a slot, and an auxiliary, adverb or governor of its verb.
    pub slot_cues: Vec<(u32, Word)>,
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
        for (number, path) in (1..).zip(files) {
            let mut reader = LineReader::open(path, encoding)?;
            let name = reader.path().to_owned();
            let blocks = reader.blocks();
            let add = |extract: Extract| {
                progress.step(extract.occurrences.len() as u64)?;
                counts.add(extract);
                Ok(())
            };
            let file = conllu::read(&name, blocks, Heads::Required, Extract::add_sentence, add)?;
            if !file.has_lemmas {
                let problem = "the LEMMA column is empty, and DIRT must know that \"solves\" and \"solved\" are one word; parse with a lemmatiser, as scripts/to_conllu.py does";
                return Err(Error::input(&name, None, problem));
            }
            counts.sentences += file.sentences;
            counts.words += file.words;
            // An index must not depend on where its inputs lie, so files go by number.
            let skips = file.skips().as_slice().iter();
            counts.skips.extend(skips.map(|skipped| format!("file {number}: {skipped}")));
        }
        if counts.occurrences.is_empty() {
            let problem = "no sentence has a path between two nouns; DIRT needs parts of speech, and dependency labels of UD (nsubj, obj, obl) or of spaCy (nsubj, dobj, pobj)";
            return Err(Error::Request(problem.into()));
        }
        Ok(counts)
    }

    /// Groups occurrences by path and wording, fillers and cues by slot, and the rest by verb.
    pub fn sort(&mut self) -> Result<()> {
        self.occurrences.par_sort_unstable_by_key(|seen| (seen.path, seen.wording));
        for list in [&mut self.slot_fillers, &mut self.slot_cues] {
            checkpoint()?;
            list.par_sort_unstable_by_key(|&(slot, _)| slot);
        }
        self.verbs.sort();
        checkpoint()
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
            self.occurrences.push(Occurrence { path, fillers, wording: occurrence.wording });
        }
        for (ArgumentSlot { chain, relation }, filler, cues) in extract.slots {
            let slot =
                ArgumentSlot { chain: chain.map_words(convert), relation: relation.map(convert) };
            let slot = self.slots.insert_full(slot).0 as u32;
            self.slot_fillers.push((slot, convert(filler)));
            self.slot_cues.extend(extract.cues[cues].iter().map(|&cue| (slot, convert(cue))));
        }
        self.verbs.absorb(extract.verbs, convert);
        for ((lemma, inflection, form), count) in extract.forms {
            *self.forms.entry((convert(lemma), inflection, convert(form))).or_default() += count;
        }
    }
}
