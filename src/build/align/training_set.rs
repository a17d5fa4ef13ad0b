//! The sentence pairs that a pass learns from.

use std::ops::Range;

use super::{ParallelText, Sides, is_alignable};
use crate::Result;
use crate::build::counts::{Counter, Counts};
use crate::lang::WordId;
use crate::parallel::{chunks, map_in_order};

const PAIRS_PER_TASK: usize = 500;

/// Some consecutive rows of a text.
pub(super) type Task<'a> = (&'a ParallelText, Range<usize>);

/// One pair in every `stride` of the texts, if it can be aligned.
#[derive(Clone, Copy)]
pub(super) struct TrainingSet<'a> {
    pub texts: &'a [ParallelText],
    pub stride: usize,
}

impl<'a> TrainingSet<'a> {
    /// How often each word occurs, where the sides have so many distinct ones.
    pub fn frequencies(self, vocabulary: Sides<usize>) -> Result<Sides<Vec<u64>>> {
        let counts = vocabulary.map(Counts::new);
        let count = |counters: &mut Sides<Counter>, task| {
            for pair in self.pairs(task) {
                for (counter, words) in counters.iter_mut().zip(pair) {
                    words.iter().for_each(|word| counter.add(word.index()));
                }
            }
            Ok(())
        };
        map_in_order(self.tasks(), || counts.each_ref().map(Counts::counter), count, Ok)?;
        Ok(counts.map(Counts::finish))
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
