//! Which words share sentences more often than chance would have it.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::PRIOR_COUNT;
use crate::Result;
use crate::index::words::{PairTable, Sample, Traits, Word};
use crate::lang::{Vocabulary, WordId};
use crate::parallel::{chunks, map_in_order};
use crate::store::{Checked, RecordBatch, RecordsSpool, Scratch, Section, Sections};

/// A [`Topic`] for each of the commoner words.
pub(super) const TOPICS: &str = "topics";

/// The [`PairTable`] between topics.
const ASSOCIATES: &str = "topics.associates";

/// The forms of one word, numbered from the most frequent.
pub(crate) type Topic = u16;

/// For a word that says nothing of what a sentence is about. It also separates passages.
const NO_TOPIC: Topic = Topic::MAX;

const MAX_TOPICS: usize = 1 << 15;
const MAX_WORDS: usize = 1 << 17;
const MAX_ENTRIES: usize = 768;

/// The weakest tie that is kept, in steps.
const WEAKEST: u8 = 2;

/// In a small corpus "river" is as frequent as a function word, so only this count proves one,
/// unless it is as short as "the".
const FUNCTION_WORD_COUNT: u64 = 2000;
const FUNCTION_WORD_BYTES: usize = 3;

/// A longer sentence is cut into passages, as pairs grow with the square of its length.
const PASSAGE_WORDS: usize = 128;

/// With four bytes for the position of each, these take 200 MB.
const MAX_OCCURRENCES: usize = 1 << 25;

/// The words in a usual sentence.
const SENTENCE_WORDS: f32 = 25.0;

const TOPICS_PER_TASK: usize = 64;

/// Discounted pointwise mutual information between words in a sentence, where it is positive.
pub(crate) struct Associates {
    topics: Section,
    ties: PairTable,
}

impl Associates {
    pub(super) fn write(
        sample: Sample,
        vocabulary: &Vocabulary,
        traits: &Traits,
        scratch: &Scratch,
        sections: &mut Sections,
    ) -> Result<()> {
        let (topics, topic_count) = number_topics(vocabulary, traits)?;
        let passages = Passages::new(sample, &topics, topic_count)?;
        let mut rows = RecordsSpool::new(scratch)?;
        map_in_order(
            chunks(topic_count, TOPICS_PER_TASK),
            || vec![0; topic_count],
            |counts, topics| {
                let mut batch = RecordBatch::default();
                for topic in topics {
                    batch.bytes.extend(passages.row(topic, counts).as_flattened());
                    batch.end_record();
                }
                Ok(batch)
            },
            |batch| rows.append(&batch),
        )?;
        sections.insert(TOPICS, topics);
        rows.finish(sections, ASSOCIATES)
    }

    pub(super) fn open(sections: &Sections) -> Checked<Self> {
        Ok(Self { topics: sections.get(TOPICS)?, ties: PairTable::open(sections, ASSOCIATES)? })
    }

    /// `None` for a function word, punctuation, a number or a very rare word.
    #[inline]
    pub fn topic(&self, word: WordId) -> Checked<Option<Topic>> {
        let is_listed = word.index() < self.topics.count::<Topic>();
        let topic = if is_listed { self.topics.item(word.index())? } else { NO_TOPIC };
        Ok((topic != NO_TOPIC).then_some(topic))
    }

    /// The logarithm of how much more often than by chance two topics meet, or 0.
    #[inline]
    pub fn strength(&self, one: Topic, other: Topic) -> Checked<f32> {
        self.ties.strength(one, other)
    }

    /// Roughly, the share of the rarer word's sentences that hold the other too, in any forms.
    #[inline]
    pub fn share_together(&self, words: [&Word; 2], vocabulary: &Vocabulary) -> Checked<f32> {
        let Some((one, other)) = self.topic(words[0].id)?.zip(self.topic(words[1].id)?) else {
            return Ok(0.0);
        };
        // Topics have no stored counts. By Zipf's law, each has about that of the word of its rank.
        let count = |word| vocabulary.count(word).map(|count| count.max(1) as f32);
        let count_of = |topic: Topic| count(WordId::with_rank(topic.into()));
        let (rarer, commoner) = (count_of(one.max(other))?, count_of(one.min(other))?);
        let tokens = count(words[0].id)? / words[0].frequency();
        let expected = rarer * (commoner / tokens * SENTENCE_WORDS).min(1.0);
        let observed = self.strength(one, other)?.exp() * (expected + PRIOR_COUNT) - PRIOR_COUNT;
        Ok((observed / rarer).min(1.0))
    }

    /// The strength of two words' topics.
    #[inline]
    pub fn between(&self, one: WordId, other: WordId) -> Checked<f32> {
        let topics = self.topic(one)?.zip(self.topic(other)?);
        topics.map_or(Ok(0.0), |(one, other)| self.strength(one, other))
    }
}

/// The topic of each of the commoner words, and how many topics there are.
fn number_topics(vocabulary: &Vocabulary, traits: &Traits) -> Checked<(Vec<Topic>, usize)> {
    let mut by_stem = HashMap::new();
    let topic = |id: WordId| {
        let (word, next) = (traits.get(id)?, by_stem.len());
        let text = vocabulary.word(id)?;
        let is_short = text.len() <= FUNCTION_WORD_BYTES && text.is_ascii();
        let is_empty = word.is(Word::PUNCTUATION | Word::NUMBER)
            || word.is(Word::FUNCTION)
                && (is_short || vocabulary.count(id)? >= FUNCTION_WORD_COUNT);
        Ok(match by_stem.get(&{ word.stem }) {
            _ if is_empty => NO_TOPIC,
            Some(&topic) => topic,
            None if next == MAX_TOPICS => NO_TOPIC,
            None => *by_stem.entry(word.stem).or_insert(next as Topic),
        })
    };
    let topics = vocabulary.ids().take(MAX_WORDS).map(topic).collect::<Checked<_>>()?;
    Ok((topics, by_stem.len()))
}

/// The sample as sets of topics, with the places of each topic.
struct Passages {
    /// Each passage is [`NO_TOPIC`] and then its topics in ascending order.
    text: Vec<Topic>,
    places: Vec<Vec<u32>>,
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
                passage.extend(known.filter(|&&topic| topic != NO_TOPIC));
                passage.sort_unstable();
                passage.dedup();
                text.push(NO_TOPIC);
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
        for passage in text.split(|&topic| topic == NO_TOPIC) {
            for &topic in passage {
                counts[usize::from(topic)] += 1;
                pairs[usize::from(topic)] += passage.len() as u64 - 1;
            }
        }
        let mut places: Vec<_> = counts.into_iter().map(Vec::with_capacity).collect();
        for (at, &topic) in (0..).zip(&text).filter(|&(_, &topic)| topic != NO_TOPIC) {
            places[usize::from(topic)].push(at);
        }
        let all_pairs = pairs.iter().sum::<u64>().max(1) as f32;
        Ok(Self { text, places, pairs: pairs.iter().map(|&n| n as f32).collect(), all_pairs })
    }

    /// A topic's strongest ties to earlier ones. `counts` is all zeros before and after.
    fn row(&self, topic: usize, counts: &mut [u32]) -> Vec<[u8; 3]> {
        let mut met = Vec::new();
        for &at in &self.places[topic] {
            let before = self.text[..at as usize].iter().rev();
            for &other in before.take_while(|&&other| other != NO_TOPIC) {
                let count = &mut counts[usize::from(other)];
                if *count == 0 {
                    met.push(other);
                }
                *count += 1;
            }
        }
        let share = self.pairs[topic] / self.all_pairs;
        let entry = |other: Topic| {
            let observed = std::mem::take(&mut counts[usize::from(other)]) as f32;
            let expected = share * self.pairs[usize::from(other)];
            let strength = ((observed + PRIOR_COUNT) / (expected + PRIOR_COUNT)).ln();
            (other, PairTable::steps(strength))
        };
        let mut row: Vec<_> =
            met.into_iter().map(entry).filter(|&(_, steps)| steps >= WEAKEST).collect();
        if row.len() > MAX_ENTRIES {
            row.select_nth_unstable_by_key(MAX_ENTRIES, |&(other, steps)| (Reverse(steps), other));
            row.truncate(MAX_ENTRIES);
        }
        row.sort_unstable_by_key(|&(other, _)| other);
        row.into_iter().map(|(other, steps)| PairTable::entry(other, steps)).collect()
    }
}
