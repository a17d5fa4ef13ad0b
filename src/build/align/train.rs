//! Expectation maximisation, in which a link counts as far as both directions agree on it
//! (Liang, Taskar and Klein 2006).

use fearless_simd::Level;

use super::inference::Inference;
use super::lexicon::{Lexicon, look_alikes};
use super::memory::Meter;
use super::model::Model;
use super::order::{Jump, JumpCounts};
use super::sample::Sample;
use super::start::cooccurrences;
use super::tally::{Batch, Tally};
use super::{Corpus, Sides};
use crate::parallel::map_in_order;
use crate::store::Scratch;
use crate::{Progress, Result, Stage};

/// The start and the first pass see about this many words at most, both sides together.
pub(super) const SAMPLE_WORDS: usize = 10_000_000;

/// The least agreement with which a link is counted. Position alone gives little, and the pass
/// that knows word order sees the most text, so it must keep its table small.
const COUNTED_BY_POSITION: f32 = 0.01;
const COUNTED_BY_ORDER: f32 = 0.03;

/// The least agreement with which a link shows word order.
const FOLLOWED: f32 = 0.1;

/// Learns the units of both languages, and how they translate.
pub(super) fn train(
    corpora: &[Corpus],
    words: Sides<&[&str]>,
    level: Level,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<(Sides<Lexicon>, Model)> {
    let sample = |stride| Sample::new(corpora, stride, words.map(<[_]>::len));
    let all = sample(1);
    let stride = corpora.iter().map(Corpus::words).sum::<usize>().div_ceil(SAMPLE_WORDS);
    let thinned = (stride > 1).then(|| sample(stride));
    let some = thinned.as_ref().unwrap_or(&all);
    let passes = [some, &all];
    let steps: usize = passes.iter().map(|sample| sample.tasks().count()).sum();
    progress.stage(Stage::TrainingAligner, Some(steps as u64));

    let lexicon = |side: usize| Lexicon::new(words[side], &all.frequencies[side]);
    let lexicons: Sides<Lexicon> = rayon::join(|| lexicon(0), || lexicon(1)).into();
    let look_alikes = look_alikes(&lexicons);
    let frequencies =
        |sample: &Sample| [0, 1].map(|side| lexicons[side].sum_by_unit(&sample.frequencies[side]));

    let meter = Meter::new(scratch, &lexicons);
    let counts = cooccurrences(some, &lexicons, &frequencies(some), level, &meter)?;
    let mut model = Model::from_cooccurrences(counts, &frequencies(some));
    for sample in passes {
        let (links, jumps) = pass(model, &lexicons, sample, level, &meter, progress)?;
        model = Model::from_links(links, jumps, &look_alikes, &frequencies(sample));
    }
    Ok((lexicons, model))
}

/// Counts the links and jumps that `model` expects in `sample`.
fn pass(
    model: Model,
    lexicons: &Sides<Lexicon>,
    sample: &Sample,
    level: Level,
    meter: &Meter,
    progress: &dyn Progress,
) -> Result<(Tally, Sides<JumpCounts>)> {
    let links = Tally::new();
    let mut jumps = lexicons.each_ref().map(|lexicon| JumpCounts::new(lexicon.len()));
    let floor = if model.orders.is_some() { COUNTED_BY_ORDER } else { COUNTED_BY_POSITION };
    let buffers = || (Inference::new(&model, lexicons, level), Batch::new());
    let work = |(inference, batch): &mut (Inference, Batch), task| {
        let mut seen = Sides::default();
        for pair in sample.pairs(task) {
            inference.run(pair, floor);
            count_links(inference, batch);
            // A model that goes by position would only teach the diagonal.
            if model.orders.is_some() {
                follow_links(inference, &mut seen);
            }
        }
        links.absorb(batch);
        progress.advance(1);
        Ok(seen)
    };
    let (table, mut tasks_done) = (model.counts.heap_size(), 0);
    map_in_order(sample.tasks(), buffers, work, |seen| {
        for (counts, seen) in jumps.iter_mut().zip(seen) {
            seen.into_iter().for_each(|jump| counts.add(jump));
        }
        tasks_done += 1;
        match links.heap_size() {
            so_far if meter.allows(table + so_far) => Ok(()),
            so_far => Err(meter.refusal(table + so_far * sample.tasks().count() / tasks_done)),
        }
    })?;
    Ok((links, jumps))
}

fn count_links(Inference { units, agreed, .. }: &Inference, batch: &mut Batch) {
    for link in agreed {
        batch.add([units[0][link.at[0]], units[1][link.at[1]]], link.value);
    }
}

/// Notes the jumps from each word's best origin to the next one's.
fn follow_links(Inference { units, agreed, .. }: &Inference, seen: &mut Sides<Vec<Jump>>) {
    for (side, seen) in seen.iter_mut().enumerate() {
        let mut best = vec![(FOLLOWED, None); units[side].len()];
        for link in agreed {
            if link.value > best[link.at[side]].0 {
                best[link.at[side]] = (link.value, Some(link.at[1 - side]));
            }
        }
        let words = units[side].iter().zip(best).map(|(&unit, (_, origin))| (unit, origin));
        seen.extend(Jump::all_in(words, units[1 - side].len()));
    }
}
