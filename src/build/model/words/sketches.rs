//! Makes each word's sketch from its translations and its neighbours.

use itertools::{Itertools, izip};

use super::subspace::{embed, unit};
use super::translations::{phrases_of_words, translation_matrix};
use crate::Result;
use crate::build::read::Corpora;
use crate::index::graph::{Graph, PhraseId};
use crate::index::words::{Sketch, table};
use crate::parallel::checkpoint;
use crate::store::{Checked, Sections};

const MAX_WORDS: usize = 1 << 16;
const MIN_COUNT: u64 = 2;

/// A word with this share of the corpus weighs half as much as a rare one (Arora et al. 2017).
const HALF_WEIGHT_SHARE: f32 = 0.001;

pub(super) fn write(corpora: &Corpora, sections: &mut Sections) -> Result<()> {
    let graph = Graph::open(sections)?;
    let words = corpora.source.ids().take(MAX_WORDS);
    let mut counts: Vec<_> = words.map(|word| corpora.source.count(word)).try_collect()?;
    let tokens = counts.iter().sum::<u64>() as f32;
    counts.truncate(counts.partition_point(|&count| count >= MIN_COUNT));

    let phrases = phrases_of_words(&graph, counts.len())?;
    checkpoint()?;
    let (rows, columns) = translation_matrix(&graph, &corpora.pivots, &phrases)?;
    let sketch = |(meaning, count, phrase): (_, u64, Option<PhraseId>)| {
        let neighbours = phrase.map(|phrase| graph.phrases.get(phrase)?.details(|_, _| {}));
        let neighbours = neighbours.transpose()?.unwrap_or_default();
        let weight = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + count as f32 / tokens);
        Ok(Sketch {
            meaning: quantised(meaning),
            neighbours: neighbours.commonest_classes().map(quantised),
            weight: (Sketch::FULL_WEIGHT * weight).ceil() as i16,
        })
    };
    let sketches = izip!(embed(&rows, columns)?, counts, phrases).map(sketch);
    sections.insert(table::SKETCHES, sketches.collect::<Checked<Vec<_>>>()?);
    Ok(())
}

fn quantised<const N: usize>(vector: [f32; N]) -> [i8; N] {
    unit(vector).map(|value| (value * Sketch::LENGTH).round() as i8)
}
