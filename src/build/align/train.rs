//! Expectation maximisation, in which a link counts as far as both directions agree on it
//! (Liang, Taskar and Klein 2006).

use fearless_simd::Level;

use super::inference::Inference;
use super::link_counts::{Batch, LinkCounts};
use super::memory::MemoryCheck;
use super::model::Model;
use super::order::{count_jumps, jump_counts};
use super::start::cooccurrences;
use super::training_set::TrainingSet;
use super::units::{UnitMap, look_alikes};
use super::{Aligner, ParallelText, SAMPLE_WORDS, Sides};
use crate::build::counts::{Counter, Counts};
use crate::parallel::map_in_order;
use crate::store::Scratch;
use crate::{Progress, Result, Stage};

/// The agreement that a link needs to be counted. Position alone gives little, and the pass that
/// knows word order sees the most text, so it must keep its table small.
const MIN_AGREEMENT_BY_POSITION: f32 = 0.01;
const MIN_AGREEMENT_BY_ORDER: f32 = 0.03;

/// The agreement that a link needs to be evidence of word order.
const MIN_AGREEMENT_FOR_JUMP: f32 = 0.1;

impl Aligner {
    /// Learns the units of both languages, and how they translate. `words` has the text of each id.
    pub fn train(
        texts: &[ParallelText],
        words: Sides<&[&str]>,
        level: Level,
        scratch: &Scratch,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let tokens: usize = texts.iter().flat_map(|it| &it.sides).map(|it| it.items().len()).sum();
        let strides = [tokens.div_ceil(SAMPLE_WORDS).max(1), 1];
        let sets @ [sample, all] = strides.map(|stride| TrainingSet { texts, stride });
        let steps = sample.tasks().count() + all.tasks().count();
        progress.stage(Stage::TrainingAligner, Some(steps as u64));

        let vocabulary = words.map(<[_]>::len);
        let by_word = [sample.frequencies(vocabulary)?, all.frequencies(vocabulary)?];
        let unit_map = |side: usize| UnitMap::new(words[side], &by_word[1][side]);
        let unit_maps: Sides<UnitMap> = rayon::join(|| unit_map(0), || unit_map(1)).into();
        let by_unit = by_word.map(|set| [0, 1].map(|side| unit_maps[side].sum_by_unit(&set[side])));
        let look_alikes = look_alikes(&unit_maps);

        let memory = MemoryCheck::new(scratch, &unit_maps);
        let counts = cooccurrences(sample, &unit_maps, &by_unit[0], level, &memory)?;
        let model = Model::from_cooccurrences(counts, &by_unit[0]);
        let pairs = texts.iter().map(ParallelText::len).sum();
        let mut aligner = Self { unit_maps, model, pairs, level };
        for (set, frequencies) in sets.into_iter().zip(&by_unit) {
            let (links, jumps) = aligner.expected_counts(set, &memory, progress)?;
            // The old table goes first, so that two never take memory at once.
            drop(aligner.model);
            aligner.model = Model::from_links(links, jumps, &look_alikes, frequencies);
        }
        Ok(aligner)
    }

    /// Counts the links and jumps that the model expects in `set`.
    fn expected_counts(
        &self,
        set: TrainingSet,
        memory: &MemoryCheck,
        progress: &dyn Progress,
    ) -> Result<(LinkCounts, Sides<Counts>)> {
        let links = LinkCounts::new();
        let jumps = self.unit_maps.each_ref().map(|units| jump_counts(units.len()));
        let knows_order = self.model.orders.is_some();
        let floor = if knows_order { MIN_AGREEMENT_BY_ORDER } else { MIN_AGREEMENT_BY_POSITION };
        let buffers =
            || (Inference::new(self), Batch::new(), jumps.each_ref().map(Counts::counter));
        let work = |(inference, batch, counters): &mut (Inference, Batch, _), task| {
            for pair in set.pairs(task) {
                inference.run(pair, floor);
                count_links(inference, batch);
                // A model that goes by position would only teach the diagonal.
                if knows_order {
                    follow_links(inference, counters);
                }
            }
            links.absorb(batch);
            progress.advance(1);
            Ok(())
        };
        let (table, mut tasks_done) = (self.model.counts.heap_size(), 0);
        map_in_order(set.tasks(), buffers, work, |()| {
            tasks_done += 1;
            match links.heap_size() {
                so_far if memory.allows(table + so_far) => Ok(()),
                so_far => Err(memory.refusal(table + so_far * set.tasks().count() / tasks_done)),
            }
        })?;
        Ok((links, jumps))
    }
}

fn count_links(Inference { units, agreed, .. }: &Inference, batch: &mut Batch) {
    for link in agreed {
        batch.add([units[0][link.at[0]], units[1][link.at[1]]], link.value);
    }
}

/// Counts the jumps from each word's best origin to the next one's.
fn follow_links(Inference { units, agreed, .. }: &Inference, counters: &mut Sides<Counter>) {
    for (side, counter) in counters.iter_mut().enumerate() {
        let mut best = vec![(MIN_AGREEMENT_FOR_JUMP, None); units[side].len()];
        for link in agreed {
            if link.value > best[link.at[side]].0 {
                best[link.at[side]] = (link.value, Some(link.at[1 - side]));
            }
        }
        let words = units[side].iter().zip(best).map(|(&unit, (_, origin))| (unit, origin));
        count_jumps(words, units[1 - side].len(), counter);
    }
}
