//! What sets a verb apart from its opposite, which takes the same nouns.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::lexicon::Word;
use super::profile::{Profile, Totals};

/// Added to both the contrasts seen and those expected, so that rare verbs say little.
const CONTRAST_SMOOTHING: f32 = 0.5;
/// Verbs that are told apart in this share of the rarer one's uses are no synonyms.
const DECISIVE_SHARE: f32 = 0.05;

/// Things seen with verbs. Each entry is a verb's [meaning](super::path::Step::meaning) and a word.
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
    /// Its object, where it is.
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

/// Compares verbs.
pub(super) struct Verbs {
    forms: Profiles,
    partners: Profiles,
    objects: Profiles,
    denied_objects: Profiles,
    contrasts: HashMap<(Word, Word), usize>,
    /// The contrasts of each verb with any other.
    all_contrasts: Totals,
    uses: Totals,
}

impl Verbs {
    /// `counts` must be sorted.
    pub fn new(counts: &VerbCounts) -> Self {
        let contrasts = counts.contrasts.iter().copied().dedup_with_count();
        Self {
            forms: Profiles::new(&counts.forms),
            partners: Profiles::new(&counts.partners),
            objects: Profiles::new(&counts.objects),
            denied_objects: Profiles::new(&counts.denied_objects),
            contrasts: contrasts.map(|(count, verbs)| (verbs, count)).collect(),
            all_contrasts: counts.contrasts.iter().map(|verbs| verbs.0).collect(),
            uses: counts.forms.iter().map(|seen| seen.0).collect(),
        }
    }

    /// The cosine of their auxiliaries and endings: "must improve", but "would undermine".
    pub fn of_forms(&self, [one, other]: [Word; 2]) -> f32 {
        self.forms.cosine(one, &self.forms, other)
    }

    /// The cosine of the verbs that each is joined to: "support and encourage".
    pub fn of_partners(&self, [one, other]: [Word; 2]) -> f32 {
        self.partners.cosine(one, &self.partners, other)
    }

    /// The cosine of their objects, with one verb negated: we "reject" what we "cannot accept".
    pub fn of_denied_objects(&self, [one, other]: [Word; 2]) -> f32 {
        let cosine = |denied, plain| self.denied_objects.cosine(denied, &self.objects, plain);
        cosine(one, other).max(cosine(other, one))
    }

    /// How many times more often than by chance they are told apart.
    pub fn contrast(&self, [one, other]: [Word; 2]) -> f32 {
        let seen = self.contrasts([one, other]) as f32;
        let expected = self.all_contrasts.expected_together(one, other);
        (seen + CONTRAST_SMOOTHING) / (expected + CONTRAST_SMOOTHING)
    }

    /// Whether that happens so often that nothing else matters.
    pub fn are_often_told_apart(&self, words: [Word; 2]) -> bool {
        let [ours, theirs] = words.map(|word| self.uses.of(word));
        let seen = self.contrasts(words);
        seen > 1 && seen as f32 >= DECISIVE_SHARE * ours.min(theirs) as f32
    }

    fn contrasts(&self, [one, other]: [Word; 2]) -> usize {
        self.contrasts.get(&(one, other)).copied().unwrap_or(0)
    }
}

/// By verb.
struct Profiles(HashMap<Word, Profile>);

impl Profiles {
    fn new(sorted: &[(Word, Word)]) -> Self {
        let totals: Totals = sorted.iter().map(|seen| seen.1).collect();
        let describe = |seen: &[(Word, Word)]| {
            (seen[0].0, Profile::of_direction(seen.iter().map(|seen| seen.1), &totals))
        };
        Self(sorted.par_chunk_by(|a, b| a.0 == b.0).map(describe).collect())
    }

    fn cosine(&self, verb: Word, others: &Self, other: Word) -> f32 {
        self.0.get(&verb).zip(others.0.get(&other)).map_or(0.0, |(ours, theirs)| ours.dot(theirs))
    }
}
