//! Which classes of word avoid the two positions on each side of a word: "a" never precedes "agree".

use bytemuck::{Pod, Zeroable};

use super::{Logarithm, table};
use crate::lang::WordId;
use crate::store::{Checked, Damaged, Section, Sections};

/// Much like a part of speech: one of the commonest words, or a cluster of words that have like
/// neighbours.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct WordClass(pub u8);

impl WordClass {
    /// The first classes, each of one word.
    pub const SINGLE_WORDS: usize = 62;
    pub const CLUSTERS: usize = 32;
    pub const SENTENCE_EDGE: Self = Self((Self::SINGLE_WORDS + Self::CLUSTERS) as u8);
    pub const RARE_WORD: Self = Self(Self::SENTENCE_EDGE.0 + 1);
    pub const COUNT: usize = Self::RARE_WORD.index() + 1;

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// For each class, how much less often than by chance it stands at one offset from one word.
pub(crate) type Avoidance = [Logarithm; WordClass::COUNT];

/// One side of a word.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Left,
    Right,
}

/// Pointwise mutual information between words and the classes near them, where it is negative.
pub(crate) struct Neighbourhoods {
    /// A [`WordClass`] for each of the commoner words.
    classes: Section,
    /// For each of those words and each direction, the [`Avoidance`] one and two words away.
    avoidance: Section,
}

impl Neighbourhoods {
    pub(super) fn open(sections: &Sections) -> Checked<Self> {
        let avoidance = sections.get(table::AVOIDANCE)?;
        Ok(Self { classes: sections.get(table::CLASSES)?, avoidance })
    }

    /// How strongly `word` avoids these `neighbours` on one side, as a sum of logarithms.
    ///
    /// They are the words from it outwards to the sentence's edge, with `None` for an unknown one.
    #[inline]
    pub fn misfit(
        &self,
        word: WordId,
        side: Direction,
        mut neighbours: impl Iterator<Item = Option<WordId>>,
    ) -> Checked<f32> {
        let Some(sides) = self.avoidance.get::<[[Avoidance; 2]; 2]>(word.index())? else {
            return Ok(0.0);
        };
        let mut sum = 0.0;
        for avoidance in &sides[side as usize] {
            let class = match neighbours.next() {
                None => Some(&WordClass::SENTENCE_EDGE),
                Some(other) => self.classes.get(other.unwrap_or(WordId::NONE).index())?,
            };
            // The corpus' rare words say nothing about another text's.
            let Some(class) = class else { continue };
            sum += avoidance.get(class.index()).ok_or(Damaged)?.get();
        }
        Ok(sum)
    }
}
