//! What is counted of each verb, to tell it from its opposite.

use rayon::prelude::*;

use super::lexicon::Word;

/// Each entry is a verb's [meaning](super::path::Step::meaning) and a word.
#[derive(Default)]
pub(super) struct VerbCounts {
    /// Its auxiliary, polarity and ending. There is one for each use.
    pub forms: Vec<(Word, Word)>,
    /// A verb that "and" joins it to.
    pub partners: Vec<(Word, Word)>,
    /// A verb that it is told apart from.
    pub contrasts: Vec<(Word, Word)>,
    /// Its object, where it is not negated.
    pub objects: Vec<(Word, Word)>,
    /// Its object, where it is negated.
    pub denied_objects: Vec<(Word, Word)>,
}

impl VerbCounts {
    pub fn absorb(&mut self, mut other: Self, convert: impl Fn(Word) -> Word) {
        for (ours, theirs) in self.lists().into_iter().zip(other.lists()) {
            ours.extend(theirs.iter().map(|&(verb, word)| (convert(verb), convert(word))));
        }
    }

    pub fn sort(&mut self) {
        self.lists().into_iter().for_each(|list| list.par_sort_unstable());
    }

    fn lists(&mut self) -> [&mut Vec<(Word, Word)>; 5] {
        let Self { forms, partners, contrasts, objects, denied_objects } = self;
        [forms, partners, contrasts, objects, denied_objects]
    }
}
