//! Expectation maximisation, in which a link counts as far as both directions agree on it
//! (Liang, Taskar and Klein 2006).

use fearless_simd::{Level, dispatch};

use super::counts::{Batch, ONE, Tally};
use super::lexicon::Lexicon;
use super::model::{Grain, Model};
use super::sample::Sample;
use super::start::cooccurrences;
use super::worker::Worker;
use super::{Corpus, Sides};
use crate::parallel::map_in_order;
use crate::{Progress, Result};

/// The early passes see about this many words at most, both sides together.
const SAMPLE_WORDS: usize = 10_000_000;

pub(super) fn train(
    corpora: &[Corpus],
    words: Sides<&[&str]>,
    progress: &dyn Progress,
) -> Result<Model> {
    let sample = |stride| Sample::new(corpora, stride, words.map(<[_]>::len));
    let all = sample(1);
    let stride = corpora.iter().map(Corpus::words).sum::<usize>().div_ceil(SAMPLE_WORDS);
    let thinned = (stride > 1).then(|| sample(stride));
    let some = thinned.as_ref().unwrap_or(&all);
    let lexicon = |side: usize| Lexicon::new(words[side], &all.frequencies[side]);
    let lexicons = rayon::join(|| lexicon(0), || lexicon(1)).into();

    let mut passes = vec![(some, Grain::Stems); 2];
    passes.push((&all, Grain::Forms));
    let mut model = Model::from_cooccurrences(cooccurrences(some, &lexicons), &lexicons, some);
    for (sample, grain) in passes {
        let tally = count_links(&model, sample, grain, progress)?;
        drop(model);
        model = Model::from_links(tally, grain, &lexicons, sample);
    }
    Ok(model)
}

fn count_links(
    model: &Model,
    sample: &Sample,
    grain: Grain,
    progress: &dyn Progress,
) -> Result<Tally> {
    let tally = Tally::new();
    let floor = 0.003;
    let count = |(worker, batch): &mut (Worker, Batch), task| {
        dispatch!(Level::new(), simd => for pair in sample.pairs(task) {
            worker.infer(simd, pair);
            worker.for_each_agreed(simd, floor, |[source, pivot], product| {
                let words = [&worker.words[0][source], &worker.words[1][pivot]];
                let keys = words.map(|word| if grain == Grain::Stems { word.stem } else { word.form });
                batch.add(keys, u64::from((product * ONE) as u32));
            });
        });
        tally.absorb(batch);
        progress.advance(1);
        Ok(())
    };
    map_in_order(sample.tasks(), || (Worker::new(model), Batch::new()), count, Ok)?;
    Ok(tally)
}
