//! The sentence pairs that a pass learns from.

use std::ops::Range;

use super::{ParallelText, Sides, is_alignable};
use crate::Result;
use crate::lang::WordId;
use crate::parallel::{checkpoint, chunks};

const PAIRS_PER_TASK: usize = 500;

/// Some consecutive rows of a text.
type Task<'a> = (&'a ParallelText, Range<usize>);

/// One pair in every `stride` of the texts, if it can be aligned.
#[derive(Clone, Copy)]
pub(super) struct TrainingSet<'a> {
    pub texts: &'a [ParallelText],
    pub stride: usize,
}

impl<'a> TrainingSet<'a> {
    /// How often each word occurs, where the sides have so many distinct ones.
    pub fn frequencies(self, vocabulary: Sides<usize>) -> Result<Sides<Vec<u64>>> {
        let count = |side: usize| {
            let mut frequencies = vec![0; vocabulary[side]];
            for task in self.tasks() {
                let words = self.pairs(task).flat_map(|pair| pair[side]);
                words.for_each(|word| frequencies[word.index()] += 1);
                checkpoint()?;
            }
            Result::<_>::Ok(frequencies)
        };
        let (source, pivot) = rayon::join(|| count(0), || count(1));
        Ok([source?, pivot?])
    }

    pub fn tasks(self) -> impl Iterator<Item = Task<'a>> + Send {
        let size = PAIRS_PER_TASK * self.stride;
        self.texts
            .iter()
            .flat_map(move |text| chunks(text.len(), size).map(move |rows| (text, rows)))
    }

    pub fn pairs(self, (text, rows): Task<'a>) -> impl Iterator<Item = Sides<&'a [WordId]>> {
        rows.step_by(self.stride).map(|row| text.pair(row)).filter(|&pair| is_alignable(pair))
    }
}
