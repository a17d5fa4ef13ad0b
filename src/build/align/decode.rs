//! From posteriors to links.

use std::ops::Range;

use super::inference::Inference;
use super::matrix::Cell;
use super::verdict::{Evidence, STRETCH, Verdict};
use super::{Aligned, Aligner, MAX_SENTENCE_WORDS, ParallelText, Settings, Sides, is_alignable};
use crate::corpus::Link;
use crate::parallel::{chunks_of, map_in_order};
use crate::store::{RaggedSpool, Rows, Scratch};
use crate::{Progress, Result};

/// The posterior in one direction that lets a link grow. Only one origin of a word can exceed it.
const GROWTH_FLOOR: f32 = 0.5;

/// A pair is taken for no translation if less than this share of its shorter sentence is linked,
/// and no link is confirmed.
const MIN_LINKED: f32 = 0.33;

/// A floor under the threshold keeps the number of links in proportion to the number of words.
const MIN_THRESHOLD: f32 = 0.01;

const STRETCHES_PER_TASK: usize = 5;

impl Aligner {
    /// Links one of the texts that it was trained on. Progress advances by its pairs.
    pub fn link(
        &self,
        text: &ParallelText,
        settings: Settings,
        scratch: &Scratch,
        progress: &dyn Progress,
    ) -> Result<Aligned> {
        let (mut spool, mut verdicts) =
            (RaggedSpool::new(scratch), Verdict::for_files(&text.files));
        let stretches = verdicts.iter().enumerate().flat_map(|(number, verdict)| {
            chunks_of(verdict.rows.clone(), STRETCH).map(move |rows| (number, rows))
        });
        let stretches: Vec<_> = stretches.collect();
        map_in_order(
            stretches.chunks(STRETCHES_PER_TASK),
            || Inference::new(self),
            |inference, stretches| {
                let link =
                    |it: &(_, Range<_>)| link_stretch(inference, text, it.1.clone(), settings);
                Ok(stretches.iter().cloned().zip(Vec::from_iter(stretches.iter().map(link))))
            },
            |mut linked| {
                linked.try_for_each(|((verdict, rows), (links, evidence))| {
                    let is_unrelated = verdicts[verdict].add(rows.clone(), evidence);
                    progress.advance(links.len() as u64);
                    match &text.supplied {
                        _ if is_unrelated => rows.into_iter().try_for_each(|_| spool.push(&[])),
                        Some(supplied) => {
                            rows.into_iter().try_for_each(|row| spool.push(&supplied[row]))
                        }
                        None => spool.append(&links),
                    }
                })
            },
        )?;
        Ok(Aligned { links: spool.finish()?, verdicts })
    }
}

fn link_stretch(
    inference: &mut Inference,
    text: &ParallelText,
    rows: Range<usize>,
    settings: Settings,
) -> (Rows<Link>, Evidence) {
    let (mut links, mut evidence, mut chooser) = <(Rows<Link>, Evidence, Chooser)>::default();
    let threshold = settings.threshold.max(MIN_THRESHOLD);
    for row in rows {
        let pair @ [source, pivot] = text.pair(row);
        let is_translation = is_alignable(pair) && {
            inference.run(pair, threshold * threshold);
            let linked = inference.agreed.len() as f32 / source.len().min(pivot.len()) as f32;
            evidence.add(row, inference) || linked >= MIN_LINKED
        };
        match is_translation {
            true => links.push(chooser.choose(inference, settings.grow)),
            false => links.end_row(),
        }
    }
    (links, evidence)
}

/// Buffers for choosing the links of one pair.
#[derive(Default)]
struct Chooser {
    /// In order.
    links: Vec<Sides<usize>>,
    favoured: Vec<Cell>,
}

impl Chooser {
    fn choose(&mut self, inference: &Inference, grow: bool) -> impl Iterator<Item = Link> {
        self.links.clear();
        self.links.extend(inference.agreed.iter().map(|link| link.at));
        if grow {
            (0..2).for_each(|side| self.grow(inference, side));
        }
        self.links
            .iter()
            .map(|&[source, pivot]| Link { source: source as u16, pivot: pivot as u16 })
    }

    /// Links each unlinked word of `side` to the origin that it favours, if a neighbour has that.
    fn grow(&mut self, inference: &Inference, side: usize) {
        let Self { links, favoured } = self;
        let mut is_linked = [false; MAX_SENTENCE_WORDS];
        inference.agreed.iter().for_each(|link| is_linked[link.at[side]] = true);
        inference.find_favoured(side, GROWTH_FLOOR, favoured);
        favoured.retain(|cell| !is_linked[cell.at[0]]);
        // Rightwards and then leftwards, so that a run of words can join one by one.
        for &Cell { at: [word, origin], .. } in favoured.iter().chain(favoured.iter().rev()) {
            let link = |word| if side == 0 { [word, origin] } else { [origin, word] };
            let has = |word| links.binary_search(&link(word)).is_ok();
            if (has(word + 1) || word.checked_sub(1).is_some_and(has))
                && let Err(at) = links.binary_search(&link(word))
            {
                links.insert(at, link(word));
            }
        }
    }
}
