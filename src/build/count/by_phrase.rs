//! The second step: counts each source phrase and its pairs, and sends the pairs to their pivots.

use hashbrown::HashSet;
use itertools::Itertools;

use super::groups::Groups;
use super::occurrences::{STATED, Stated};
use super::pair::Pair;
use super::{Edges, Job, too_many};
use crate::Result;
use crate::Stage;
use crate::index::graph::{
    BEST_QUALITY, Code, EdgeWeight, KeyPrefix, LanguageId, NeighbourClass, NeighbourCounter,
    Phrase, table,
};
use crate::lang::{ByteInterner, Symbol};
use crate::store::varint::Reader;
use crate::store::{Buckets, Checked, Records, RecordsSpool, Rows, Sections, Shuffle};

/// More occurrences than this tell nothing new about a phrase's neighbours.
const NEIGHBOUR_SAMPLE: u64 = 1 << 16;

/// With mixed edges, the occurrences that a phrase needs if its edges are never linked.
const MIN_IF_LOOSE: u64 = 3;

/// A phrase table doesn't say how well its pairs were linked, so they get a typical value.
const STATED_QUALITY: u8 = BEST_QUALITY * 3 / 4;

/// Every source phrase in order of key, whether it has a paraphrase or not.
pub(super) struct AllPhrases {
    /// The records of each chunk of shards.
    pub records: Vec<Records>,
    /// The number of each shard's first phrase, and then the number of phrases.
    pub shard_starts: Vec<u32>,
}

pub(super) fn count(job: &Job, occurrences: Shuffle) -> Result<(AllPhrases, Shuffle)> {
    job.begin(Stage::CountingPhrases, 1);
    let mut pairs = Shuffle::new(job.work.scratch);
    let (mut all, mut total) = (AllPhrases { records: Vec::new(), shard_starts: vec![0] }, 0_u32);
    job.work.map_in_order(
        "phrases",
        job.shards.chunks(),
        || (Counter::default(), job.work.buckets(job.shards.len())),
        |(counter, buckets), shards| {
            let (mut records, mut lens) = (RecordsSpool::new(job.work.scratch), Vec::new());
            for shard in shards {
                counter.clear();
                occurrences.visit(shard, |records| Ok(counter.add(Reader(records))?))?;
                let phrases = counter.write_phrases(job)?;
                lens.push(phrases.len() as u32);
                records.append(&phrases)?;
                counter.send_pairs(job, shard, buckets);
            }
            let mut sections = Sections::default();
            records.finish(&mut sections, table::PHRASES)?;
            Ok((sections, lens, buckets.seal()?))
        },
        |(sections, lens, run)| {
            all.records.push(Records::open(&sections, table::PHRASES)?);
            for len in lens {
                total = total.checked_add(len).ok_or_else(|| too_many("phrases"))?;
                all.shard_starts.push(total);
            }
            pairs.push(run)
        },
    )?;
    Ok((all, pairs))
}

/// The occurrences of one pair so far.
#[derive(Clone, Copy, Default)]
struct PairCount {
    count: u64,
    /// Summed over them.
    quality: u64,
}

/// Counts one shard. Phrases go by their order of first sight until they are sorted.
#[derive(Default)]
struct Counter {
    phrases: ByteInterner,
    /// How often each phrase is in the text.
    occurrences: Vec<u64>,
    neighbours: Groups<[NeighbourClass; 2]>,
    /// A phrase's number, then a pivot.
    pairs: ByteInterner,
    /// By the pair's number.
    seen: Vec<PairCount>,
    /// Rows of phrase tables, each with its pair's number.
    stated: Vec<(usize, Stated)>,
    /// The terms of each phrase's c(e).
    totals: Groups<(LanguageId, f32)>,
    /// Where each phrase stands in order of key, unless it is dropped.
    offsets: Vec<Option<u32>>,
    /// Where a pair is spelt out, to be numbered.
    pair: Vec<u8>,
    neighbour_counter: NeighbourCounter,
}

impl Counter {
    fn clear(&mut self) {
        self.phrases.clear();
        self.occurrences.clear();
        self.pairs.clear();
        self.seen.clear();
        self.stated.clear();
    }

    fn add(&mut self, mut records: Reader) -> Checked<()> {
        while !records.is_empty() {
            let phrase = self.phrases.intern(records.bytes()?) as usize;
            if phrase == self.occurrences.len() {
                self.occurrences.push(0);
            }
            let [language, kind] = records.array()?;
            if kind == STATED {
                let pair = self.pair_number(phrase, language, records.bytes()?);
                self.stated.push((pair, records.value()?));
                continue;
            }
            let beside = records.value()?;
            self.occurrences[phrase] += 1;
            if self.occurrences[phrase] <= NEIGHBOUR_SAMPLE {
                self.neighbours.push(phrase, beside);
            }
            while let pivot @ [_, ..] = records.bytes()? {
                let pair = self.pair_number(phrase, language, pivot);
                self.seen[pair].count += 1;
                self.seen[pair].quality += u64::from(records.value::<u8>()?);
            }
        }
        Ok(())
    }

    #[inline]
    fn pair_number(&mut self, phrase: usize, language: LanguageId, pivot: &[u8]) -> usize {
        self.pair.clear();
        self.pair.extend_from_slice(&(phrase as u32).to_le_bytes());
        self.pair.push(language);
        self.pair.extend_from_slice(pivot);
        let number = self.pairs.intern(&self.pair) as usize;
        if number == self.seen.len() {
            self.seen.push(PairCount::default());
        }
        number
    }

    /// The phrase and the pivot of a pair.
    #[inline]
    fn pair(&self, number: usize) -> (usize, &[u8]) {
        let (phrase, pivot) = self.pairs.word(number as Symbol).split_at(size_of::<u32>());
        (bytemuck::pod_read_unaligned::<u32>(phrase) as usize, pivot)
    }

    /// For each phrase, whether it is frequent, has once had linked edges, or is in a table.
    fn worth_keeping(&self, edges: Edges) -> Vec<bool> {
        let min = if edges == Edges::Mixed { MIN_IF_LOOSE } else { 0 };
        let mut worth: Vec<_> = self.occurrences.iter().map(|&count| count >= min).collect();
        let linked = self.seen.iter().positions(|seen| seen.quality > 0);
        for pair in linked.chain(self.stated.iter().map(|&(pair, _)| pair)) {
            worth[self.pair(pair).0] = true;
        }
        worth
    }

    /// Groups by phrase the terms of its c(e).
    fn gather_totals(&mut self) {
        for number in 0..self.seen.len() {
            let (phrase, pivot) = self.pair(number);
            self.totals.push(phrase, (pivot[0], self.seen[number].count as f32));
        }
        let mut origins = HashSet::new();
        for &(number, [stated, _]) in &self.stated {
            let (phrase, pivot) = self.pair(number);
            let language = pivot[0];
            if origins.insert((phrase, language, stated.origin)) {
                self.totals.push(phrase, (language, stated.total));
            }
        }
        self.totals.sort(self.occurrences.len());
    }

    /// How often each phrase occurs in the text, plus the counts that phrase tables state for it.
    fn frequencies(&self) -> Vec<f64> {
        let mut frequencies = self.occurrences.iter().map(|&count| count as f64).collect_vec();
        for &(pair, [stated, _]) in &self.stated {
            frequencies[self.pair(pair).0] += f64::from(stated.count);
        }
        frequencies
    }

    /// The phrases worth keeping, in order of key, the most frequent variant of a key first.
    fn in_order(&self, job: &Job) -> Checked<Vec<usize>> {
        let worth_keeping = self.worth_keeping(job.rules.edges);
        let mut keys = Rows::<u8>::default();
        let (mut key, mut order) = (String::new(), Vec::new());
        for (phrase, words) in self.phrases.words().enumerate() {
            key.clear();
            if worth_keeping[phrase] {
                job.corpora.source.key(Code(words), &mut key)?;
                order.push((KeyPrefix::of(key.as_bytes()), phrase));
            }
            keys.push(key.as_bytes());
        }
        // Prefixes compare as numbers, and settle most of the order.
        order.sort_unstable_by_key(|&(prefix, _)| prefix);
        let frequencies = self.frequencies();
        for tied in order.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.sort_unstable_by(|&(_, a), &(_, b)| {
                let by_frequency = || frequencies[b].total_cmp(&frequencies[a]).then(a.cmp(&b));
                keys[a].cmp(&keys[b]).then_with(by_frequency)
            });
        }
        Ok(order.iter().map(|&(_, phrase)| phrase).collect())
    }

    /// Returns the records of the phrases that are kept, and notes their offsets.
    fn write_phrases(&mut self, job: &Job) -> Checked<Rows<u8>> {
        self.gather_totals();
        self.neighbours.sort(self.occurrences.len());
        self.offsets.clear();
        self.offsets.resize(self.occurrences.len(), None);
        let mut translations = vec![0; self.occurrences.len()];
        (0..self.seen.len()).for_each(|pair| translations[self.pair(pair).0] += 1);
        let mut records = Rows::<u8>::default();
        for phrase in self.in_order(job)? {
            self.offsets[phrase] = Some(records.len() as u32);
            let terms = self.totals.group(phrase);
            terms.sort_by_key(|&(language, _)| language);
            let totals = terms.chunk_by(|a, b| a.0 == b.0).map(|terms| {
                (terms[0].0, terms.iter().map(|&(_, term)| f64::from(term)).sum::<f64>() as f32)
            });
            let words = Code(self.phrases.word(phrase as Symbol));
            Phrase::write(&mut records.items, words, translations[phrase], totals);
            self.neighbour_counter.write(&mut records.items, self.neighbours.group(phrase));
            records.end_row();
        }
        Ok(records)
    }

    fn send_pairs(&self, job: &Job, shard: usize, buckets: &mut Buckets) {
        let mut send = |number, weight, stated| {
            let (phrase, pivot) = self.pair(number);
            let Some(offset) = self.offsets[phrase] else { return };
            let pair = Pair { pivot, shard, offset, weight, stated };
            pair.write(buckets.shard(job.shards.of_pivot(pivot)));
        };
        for (number, seen) in self.seen.iter().enumerate().filter(|(_, seen)| seen.count > 0) {
            let count = seen.count as f32;
            send(
                number,
                EdgeWeight { count, quality: (seen.quality as f32 / count + 0.5) as u8 },
                None,
            );
        }
        for &(number, [of_phrase, of_pivot]) in &self.stated {
            send(
                number,
                EdgeWeight { count: of_phrase.count, quality: STATED_QUALITY },
                Some(of_pivot),
            );
        }
    }
}
