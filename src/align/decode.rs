//! From posteriors to links.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::model::Model;
use super::worker::Worker;
use super::{Aligned, Corpus, MAX_SENTENCE_WORDS, Settings, Sides, is_alignable};
use crate::corpus::Link;
use crate::parallel::{chunks, map_in_order};
use crate::store::{RaggedSpool, Scratch};
use crate::{Progress, Result};

const TASK: usize = 500;

/// The posterior in one direction that lets a link grow.
const GROWTH_FLOOR: f32 = 0.5;

pub(super) fn decode(
    model: &Model,
    corpus: &Corpus,
    settings: Settings,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Aligned> {
    let work = |worker: &mut Worker, rows: Range<usize>| {
        let (mut links, mut ends) = (Vec::new(), vec![0]);
        dispatch!(Level::new(), simd => for pair in rows.map(|row| corpus.pair(row)) {
            if is_alignable(pair) {
                worker.infer(simd, pair);
                choose_links(simd, worker, settings, &mut links);
            }
            ends.push(links.len());
        });
        progress.advance(1);
        Ok((links, ends))
    };
    let mut spool = RaggedSpool::new(scratch);
    let sink = |(links, ends): (Vec<Link>, Vec<usize>)| {
        ends.array_windows().try_for_each(|&[start, end]| spool.push(&links[start..end]))
    };
    map_in_order(chunks(corpus.len(), TASK), || Worker::new(model), work, sink)?;
    Ok(Aligned { links: spool.finish()? })
}

/// Appends the links of the pair that `worker` has just seen, in order.
#[inline(always)]
fn choose_links<S: Simd>(simd: S, worker: &Worker, settings: Settings, links: &mut Vec<Link>) {
    let start = links.len();
    let floor = settings.threshold * settings.threshold;
    worker.for_each_agreed(simd, floor, |positions, _| links.push(link(positions)));
    if settings.grow {
        grow(simd, worker, links, start);
        links[start..].sort_unstable();
    }
}

/// Gives unlinked words the origin that they favour, if the word beside them is linked to it.
#[inline(always)]
fn grow<S: Simd>(simd: S, worker: &Worker, links: &mut Vec<Link>, start: usize) {
    let agreed = start..links.len();
    for side in 0..2 {
        let mut is_linked = [false; MAX_SENTENCE_WORDS];
        for link in &links[agreed.clone()] {
            is_linked[usize::from([link.source, link.pivot][side])] = true;
        }
        let between = |word, origin| link(if side == 0 { [word, origin] } else { [origin, word] });
        let mut wishes = Vec::new();
        worker.posteriors(side).for_each_above(simd, GROWTH_FLOOR, |word, origin, _| {
            if !is_linked[word] {
                wishes.push((word, origin));
            }
        });
        // Rightwards and then leftwards, so that a run of words can join one by one.
        for &(word, origin) in wishes.iter().chain(wishes.iter().rev()) {
            let has = |word| links[start..].contains(&between(word, origin));
            if !has(word) && (has(word + 1) || word.checked_sub(1).is_some_and(has)) {
                links.push(between(word, origin));
            }
        }
    }
}

fn link([source, pivot]: Sides<usize>) -> Link {
    Link { source: source as u16, pivot: pivot as u16 }
}
