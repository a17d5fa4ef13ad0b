//! Counts which classes of word stand near each word.

use std::iter::zip;

use itertools::Itertools;
use rayon::prelude::*;

use super::classes::{Profile, cluster};
use super::sample::Sample;
use crate::Result;
use crate::index::words::{Avoidance, PRIOR_COUNT, WordClass, table};
use crate::lang::{Vocabulary, WordId};
use crate::parallel::{checkpoint, chunks};
use crate::store::Sections;

const MAX_WORDS: usize = 24_000;
const MIN_COUNT: u64 = 4;

/// The sentences that are worth a thread's own table of counts.
const MIN_SENTENCES_PER_TASK: usize = 1 << 15;

/// How often each class stands at one offset from one word.
type Counts = [u32; WordClass::COUNT];

pub(super) fn write(
    sample: Sample,
    vocabulary: &Vocabulary,
    sections: &mut Sections,
) -> Result<()> {
    let counts = vocabulary.ids().take(MAX_WORDS).map(|word| vocabulary.count(word));
    let words = counts.process_results(|it| it.take_while(|&count| count >= MIN_COUNT).count())?;
    let classes = classify(sample, words);
    let at_offset =
        |offset| checkpoint().map(|()| avoidance(&count(sample, &classes, offset), &classes));
    let [a, b, c, d] = [-1, -2, 1, 2].map(at_offset);
    let by_offset = [a?, b?, c?, d?];
    let rows = (0..words).map(|word| by_offset.each_ref().map(|rows| rows[word]));
    sections.insert(table::AVOIDANCE, rows.collect_vec());
    sections.insert(table::CLASSES, classes);
    Ok(())
}

/// The classes of the commonest `words`.
fn classify(sample: Sample, words: usize) -> Vec<WordClass> {
    const SINGLE: usize = WordClass::SINGLE_WORDS;
    let mut classes = (0..words).map(|word| WordClass(word.min(SINGLE) as u8)).collect_vec();
    let [left, right] = [-1, 1].map(|offset| count(sample, &classes, offset));
    let profile = |(left, right): (Counts, Counts)| -> Profile {
        std::array::from_fn(|at| [&left, &right][at / SINGLE][at % SINGLE] as f32)
    };
    let clusters = cluster(zip(left, right).skip(SINGLE).map(profile).collect());
    classes.truncate(SINGLE);
    classes.extend(clusters.into_iter().map(|cluster| WordClass((SINGLE + cluster) as u8)));
    classes
}

/// For each word that has a class, the classes at `offset` from it.
fn count(sample: Sample, classes: &[WordClass], offset: isize) -> Vec<Counts> {
    let class_of = |word: &WordId| *classes.get(word.index()).unwrap_or(&WordClass::RARE_WORD);
    let zeros = || vec![[0; WordClass::COUNT]; classes.len()];
    let count_in = |part| {
        let mut counts = zeros();
        for sentence in sample.sentences(part) {
            for (at, word) in sentence.iter().enumerate() {
                if let Some(counts) = counts.get_mut(word.index()) {
                    let neighbour = sentence.get(at.wrapping_add_signed(offset));
                    counts[neighbour.map_or(WordClass::SENTENCE_EDGE, class_of).index()] += 1;
                }
            }
        }
        counts
    };
    let add = |mut sums: Vec<Counts>, more: Vec<Counts>| {
        zip(sums.as_flattened_mut(), more.as_flattened()).for_each(|(sum, count)| *sum += count);
        sums
    };
    let per_task = sample.len().div_ceil(rayon::current_num_threads()).max(MIN_SENTENCES_PER_TASK);
    chunks(sample.len(), per_task).par_bridge().map(count_in).reduce_with(add).unwrap_or_else(zeros)
}

/// What each word avoids at one offset. The counts of its class are the prior for its own.
fn avoidance(counts: &[Counts], classes: &[WordClass]) -> Vec<Avoidance> {
    let mut of_class = vec![[0; WordClass::COUNT]; WordClass::COUNT];
    let mut of_all = [0; WordClass::COUNT];
    for (counts, &class) in zip(counts, classes) {
        for totals in [&mut of_class[class.index()], &mut of_all] {
            zip(totals, counts).for_each(|(total, count)| *total += count);
        }
    }
    let sum = |counts: &Counts| counts.iter().sum::<u32>() as f32;
    let all = sum(&of_all).max(1.0);
    let ratios = |counts: &Counts, prior: &[f32; WordClass::COUNT]| -> [f32; WordClass::COUNT] {
        let share = sum(counts) / all;
        std::array::from_fn(|at| {
            (counts[at] as f32 + PRIOR_COUNT * prior[at])
                / (share * of_all[at] as f32 + PRIOR_COUNT)
        })
    };
    let priors: Vec<_> = of_class.iter().map(|counts| ratios(counts, &[1.0; _])).collect();
    let row = |(counts, &class): (&Counts, &WordClass)| {
        ratios(counts, &priors[class.index()]).map(|ratio| (-ratio.ln()).into())
    };
    zip(counts, classes).map(row).collect()
}
