//! Which classes of word avoid the two places on each side of a word: "a" never precedes "agree".

use std::iter::zip;

use rayon::prelude::*;

use super::PRIOR_COUNT;
use super::classes::{CLUSTERS, OWN_CLASSES, Profile, cluster};
use crate::index::words::{PairTable, STEP, Sample};
use crate::lang::{Vocabulary, WordId};
use crate::store::{Checked, Damaged, Section, Sections};

/// A [`Class`] for each of the commoner words.
const CLASSES: &str = "neighbourhoods.classes";

/// An [`Aversions`] for each of them.
const AVERSIONS: &str = "neighbourhoods";

/// A frequent word's number, then the clusters, then the two below.
type Class = u8;

const SENTENCE_EDGE: Class = (OWN_CLASSES + CLUSTERS) as Class;
const RARE_WORD: Class = SENTENCE_EDGE + 1;
const CLASS_COUNT: usize = RARE_WORD as usize + 1;

const MAX_WORDS: usize = 24_000;
const MIN_COUNT: u64 = 4;

/// Where the neighbours stand, from the word.
const OFFSETS: [isize; 4] = [-1, -2, 1, 2];

/// For each offset and class, how much less often than by chance it occurs there, in steps.
type Aversions = [[u8; CLASS_COUNT]; OFFSETS.len()];

/// The classes at one offset from one word.
type Counts = [u32; CLASS_COUNT];

/// One side of a word. The number is the place of its two [`OFFSETS`].
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Left = 0,
    Right = 2,
}

/// Pointwise mutual information between words and the classes near them, where it is negative.
pub(crate) struct Neighbourhoods {
    classes: Section,
    aversions: Section,
}

impl Neighbourhoods {
    pub(super) fn write(
        sample: Sample,
        vocabulary: &Vocabulary,
        sections: &mut Sections,
    ) -> Checked<()> {
        let mut words = 0;
        while words < vocabulary.len().min(MAX_WORDS)
            && vocabulary.count(WordId::from_index(words))? >= MIN_COUNT
        {
            words += 1;
        }
        let own = words.min(OWN_CLASSES);
        let mut classes: Vec<_> = (0..words).map(|word| word.min(own) as Class).collect();
        let (left, right) =
            rayon::join(|| count(sample, &classes, -1), || count(sample, &classes, 1));
        let profile = |(left, right): (Counts, Counts)| -> Profile {
            std::array::from_fn(|at| [&left, &right][at / OWN_CLASSES][at % OWN_CLASSES] as f32)
        };
        let clusters = cluster(zip(left, right).skip(own).map(profile).collect());
        zip(&mut classes[own..], clusters)
            .for_each(|(class, at)| *class = (OWN_CLASSES + at) as Class);

        let at_offset = |&offset: &isize| aversions(&count(sample, &classes, offset), &classes);
        let by_offset: Vec<_> = OFFSETS.par_iter().map(at_offset).collect();
        let rows = (0..words).flat_map(|word| by_offset.iter().flat_map(move |rows| rows[word]));
        sections.insert(AVERSIONS, rows.collect::<Vec<u8>>());
        sections.insert(CLASSES, classes);
        Ok(())
    }

    pub(super) fn open(sections: &Sections) -> Checked<Self> {
        Ok(Self { classes: sections.get(CLASSES)?, aversions: sections.get(AVERSIONS)? })
    }

    /// How strongly `word` avoids these `neighbours` on one side, as a sum of logarithms.
    ///
    /// They are the words from it outwards to the sentence's edge, with `None` for an unknown one.
    #[inline]
    pub fn aversion(
        &self,
        word: WordId,
        side: Direction,
        mut neighbours: impl Iterator<Item = Option<WordId>>,
    ) -> Checked<f32> {
        let (word, is_listed) = (word.index(), |word: usize| word < self.classes.len());
        if !is_listed(word) {
            return Ok(0.0);
        }
        let size = size_of::<Aversions>();
        let (offsets, _) =
            self.aversions.bytes(word * size..(word + 1) * size)?.as_chunks::<CLASS_COUNT>();
        let mut sum = 0.0;
        for aversions in &offsets[side as usize..][..2] {
            let class = match neighbours.next() {
                None => SENTENCE_EDGE,
                Some(Some(other)) if is_listed(other.index()) => {
                    self.classes.item(other.index())?
                }
                // The corpus' rare words say nothing about another text's.
                Some(_) => continue,
            };
            sum += f32::from(*aversions.get(usize::from(class)).ok_or(Damaged)?) * STEP;
        }
        Ok(sum)
    }
}

/// For each word that has a class, the classes at `offset` from it.
fn count(sample: Sample, classes: &[Class], offset: isize) -> Vec<Counts> {
    let mut counts = vec![[0; CLASS_COUNT]; classes.len()];
    for sentence in sample.sentences(0..sample.len()) {
        for (at, &word) in sentence.iter().enumerate() {
            if let Some(counts) = counts.get_mut(word.index()) {
                let neighbour = sentence.get(at.wrapping_add_signed(offset));
                let class = neighbour.map_or(&SENTENCE_EDGE, |&other| {
                    classes.get(other.index()).unwrap_or(&RARE_WORD)
                });
                counts[usize::from(*class)] += 1;
            }
        }
    }
    counts
}

/// Each word's aversions at one offset. Where its counts say little, its class speaks for it.
fn aversions(counts: &[Counts], classes: &[Class]) -> Vec<[u8; CLASS_COUNT]> {
    let mut of_class = vec![[0; CLASS_COUNT]; CLASS_COUNT];
    let mut of_all = [0; CLASS_COUNT];
    for (counts, &class) in zip(counts, classes) {
        for totals in [&mut of_class[usize::from(class)], &mut of_all] {
            zip(totals, counts).for_each(|(total, count)| *total += count);
        }
    }
    let sum = |counts: &Counts| counts.iter().sum::<u32>() as f32;
    let all = sum(&of_all).max(1.0);
    let ratios = |counts: &Counts, prior: &[f32; CLASS_COUNT]| -> [f32; CLASS_COUNT] {
        let share = sum(counts) / all;
        std::array::from_fn(|at| {
            (counts[at] as f32 + PRIOR_COUNT * prior[at])
                / (share * of_all[at] as f32 + PRIOR_COUNT)
        })
    };
    let priors: Vec<_> = of_class.iter().map(|counts| ratios(counts, &[1.0; _])).collect();
    let steps = |ratio: f32| PairTable::steps(-ratio.ln());
    let row = |(counts, &class): (&Counts, &Class)| {
        ratios(counts, &priors[usize::from(class)]).map(steps)
    };
    zip(counts, classes).map(row).collect()
}
