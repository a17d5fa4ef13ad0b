//! Counts which topics share sentences.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::sample::Sample;
use crate::Result;
use crate::index::words::{Logarithm, PRIOR_COUNT, PairEntry, Topic, Traits, WordFlags, table};
use crate::lang::function_words::is_beyond_doubt;
use crate::lang::{Vocabulary, WordId};
use crate::parallel::{chunks, map_in_order};
use crate::store::{Checked, RecordsSpool, Rows, Scratch, Sections};

const MAX_TOPICS: usize = 1 << 15;
const MAX_WORDS: usize = 1 << 17;
const MAX_ENTRIES: usize = 768;

/// Weaker associations are not stored.
const MIN_STRENGTH: Logarithm = Logarithm(2);

/// A longer sentence is cut into passages, as pairs grow with the square of its length.
const PASSAGE_WORDS: usize = 128;

/// With four bytes for the position of each, these take 200 MB.
const MAX_OCCURRENCES: usize = 1 << 25;

const TOPICS_PER_TASK: usize = 64;

pub(super) fn write(
    sample: Sample,
    vocabulary: &Vocabulary,
    traits: &Traits,
    scratch: &Scratch,
    sections: &mut Sections,
) -> Result<()> {
    let (topics, topic_count) = number_topics(vocabulary, traits)?;
    let passages = Passages::new(sample, &topics, topic_count)?;
    let mut table = RecordsSpool::new(scratch);
    map_in_order(
        chunks(topic_count, TOPICS_PER_TASK),
        || vec![0; topic_count],
        |counts, topics| {
            let mut rows = Rows::<u8>::default();
            for topic in topics {
                rows.push(bytemuck::cast_slice::<_, u8>(&passages.row(topic, counts)));
            }
            Ok(rows)
        },
        |rows| table.append(&rows),
    )?;
    sections.insert(table::TOPICS, topics);
    table.finish(sections, table::ASSOCIATES)
}

/// The topic of each of the commoner words, and how many topics there are.
fn number_topics(vocabulary: &Vocabulary, traits: &Traits) -> Checked<(Vec<Topic>, usize)> {
    let mut by_stem = HashMap::new();
    let topic = |id: WordId| {
        let (word, next) = (traits.get(id)?, by_stem.len());
        let text = vocabulary.word(id)?;
        let has_no_content = word.is(WordFlags::PUNCTUATION | WordFlags::NUMBER)
            || word.is(WordFlags::FUNCTION) && is_beyond_doubt(text, vocabulary.count(id)?);
        Ok(match by_stem.get(&word.stem) {
            _ if has_no_content => Topic::NONE,
            Some(&topic) => topic,
            None if next == MAX_TOPICS => Topic::NONE,
            None => *by_stem.entry(word.stem).or_insert(Topic(next as u16)),
        })
    };
    let topics = vocabulary.ids().take(MAX_WORDS).map(topic).collect::<Checked<_>>()?;
    Ok((topics, by_stem.len()))
}

/// The sample as sets of topics, with the positions of each topic.
struct Passages {
    /// Each passage is [`Topic::NONE`] and then its topics in ascending order.
    text: Vec<Topic>,
    positions: Vec<Vec<u32>>,
    /// For each topic, the pairs that it is in.
    pairs: Vec<f32>,
    all_pairs: f32,
}

impl Passages {
    fn new(sample: Sample, topics: &[Topic], topic_count: usize) -> Result<Self> {
        let mut text = Vec::new();
        let to_passages = |passage: &mut Vec<Topic>, part| {
            let mut text = Vec::new();
            for words in sample.sentences(part).flat_map(|words| words.chunks(PASSAGE_WORDS)) {
                passage.clear();
                let known = words.iter().filter_map(|&word| topics.get(word.index()));
                passage.extend(known.filter(|&&topic| topic != Topic::NONE));
                passage.sort_unstable();
                passage.dedup();
                text.push(Topic::NONE);
                text.extend_from_slice(passage);
            }
            Ok(text)
        };
        map_in_order(sample.parts(), Vec::new, to_passages, |more| {
            text.extend_from_slice(&more[..more.len().min(MAX_OCCURRENCES - text.len())]);
            Ok(())
        })?;
        text.shrink_to_fit();

        let (mut counts, mut pairs) = (vec![0; topic_count], vec![0; topic_count]);
        for passage in text.split(|&topic| topic == Topic::NONE) {
            for &topic in passage {
                counts[topic.index()] += 1;
                pairs[topic.index()] += passage.len() as u64 - 1;
            }
        }
        let mut positions: Vec<_> = counts.into_iter().map(Vec::with_capacity).collect();
        for (at, &topic) in (0..).zip(&text).filter(|&(_, &topic)| topic != Topic::NONE) {
            positions[topic.index()].push(at);
        }
        let all_pairs = pairs.iter().sum::<u64>().max(1) as f32;
        Ok(Self { text, positions, pairs: pairs.iter().map(|&n| n as f32).collect(), all_pairs })
    }

    /// A topic's strongest associations with the topics before it. `counts` is all zeros before and after.
    fn row(&self, topic: usize, counts: &mut [u32]) -> Vec<PairEntry> {
        let mut met = Vec::new();
        for &at in &self.positions[topic] {
            let before = self.text[..at as usize].iter().rev();
            for &other in before.take_while(|&&other| other != Topic::NONE) {
                let count = &mut counts[other.index()];
                if *count == 0 {
                    met.push(other);
                }
                *count += 1;
            }
        }
        let share = self.pairs[topic] / self.all_pairs;
        let entry = |other: Topic| {
            let observed = std::mem::take(&mut counts[other.index()]) as f32;
            let expected = share * self.pairs[other.index()];
            let strength = ((observed + PRIOR_COUNT) / (expected + PRIOR_COUNT)).ln();
            PairEntry { column: other.0.to_be_bytes(), value: strength.into() }
        };
        let mut row: Vec<_> =
            met.into_iter().map(entry).filter(|entry| entry.value >= MIN_STRENGTH).collect();
        if row.len() > MAX_ENTRIES {
            row.select_nth_unstable_by_key(MAX_ENTRIES, |it| (Reverse(it.value), it.column));
            row.truncate(MAX_ENTRIES);
        }
        row.sort_unstable_by_key(|entry| entry.column);
        row
    }
}
