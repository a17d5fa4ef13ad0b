//! The second step: counts each source phrase and its pairs, and sends the pairs to their pivots.

use hashbrown::HashSet;
use itertools::Itertools;

use super::grouping::{Groups, Numbering};
use super::occurrences::{Claim, Kind, Stated};
use super::shards::SHARD_BITS;
use super::{Edges, Job};
use crate::graph::{
    BEST_QUALITY, Code, KeyPrefix, LanguageId, NeighbourClass, NeighbourCounter, Phrase, Tally,
};
use crate::parallel::map_in_order;
use crate::store::varint::{self, Reader};
use crate::store::{Buckets, Checked, RecordBatch, Records, RecordsSpool, Sections, Shuffle};
use crate::{Error, Result};

/// More occurrences than this tell nothing new about a phrase's neighbours.
const NEIGHBOUR_SAMPLE: u32 = 1 << 16;

/// With mixed edges, the occurrences that a phrase needs if its edges are never linked.
const LEAST_IF_LOOSE: u32 = 3;

/// Every source phrase in order of key, whether it has a paraphrase or not.
pub(super) struct AllPhrases {
    pub records: Records,
    /// The number of each shard's first phrase, and then the number of phrases.
    pub shard_starts: Vec<u32>,
}

/// A distinct pair on its way to its pivot's shard.
pub(super) struct Pair<'a> {
    /// The language, then the words.
    pub pivot: &'a [u8],
    /// A shard and a place within it, since a shard can't know how many phrases come before it.
    pub phrase: (usize, u32),
    pub tally: Tally,
    pub claim: Option<Claim>,
}

impl<'a> Pair<'a> {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let (shard, place) = self.phrase;
        varint::put_bytes(out, self.pivot);
        varint::put(
            out,
            (u64::from(place) << SHARD_BITS | shard as u64) << 1 | u64::from(self.claim.is_some()),
        );
        self.tally.write(out);
        if let Some(claim) = &self.claim {
            out.extend_from_slice(bytemuck::bytes_of(claim));
        }
    }

    #[inline]
    pub fn read(reader: &mut Reader<'a>) -> Checked<Self> {
        let (pivot, packed, tally) = (reader.bytes()?, reader.number()?, Tally::read(reader)?);
        let claim = if packed & 1 == 1 { Some(reader.value()?) } else { None };
        let phrase =
            ((packed >> 1) as usize % (1 << SHARD_BITS), (packed >> 1 >> SHARD_BITS) as u32);
        Ok(Self { pivot, phrase, tally, claim })
    }
}

pub(super) fn count(job: &Job, occurrences: Shuffle) -> Result<(AllPhrases, Shuffle)> {
    job.progress.stage("Counting phrases", Some(job.shards.len() as u64));
    let mut pairs = Shuffle::new(job.scratch)?;
    let mut records = RecordsSpool::new(job.scratch)?;
    let mut shard_starts = vec![0];
    map_in_order(
        job.shards.tasks(),
        || (Counter::default(), Buckets::new(job.shards.len())),
        |(counter, buckets), shards| {
            let mut batches = Vec::new();
            for shard in shards {
                counter.clear();
                occurrences.visit(shard, |records| Ok(counter.add(Reader(records))?))?;
                batches.push(counter.write_phrases(job)?);
                counter.send_pairs(job, shard, buckets);
                job.progress.advance(1);
            }
            Ok((batches, buckets.seal()))
        },
        |(batches, run)| {
            for batch in &batches {
                records.append(batch)?;
                shard_starts.push(u32::try_from(records.len()).map_err(|_| too_many("phrases"))?);
            }
            pairs.push(run)
        },
    )?;
    let mut sections = Sections::default();
    records.finish(&mut sections, "all")?;
    Ok((AllPhrases { records: Records::open(&sections, "all")?, shard_starts }, pairs))
}

pub(super) fn too_many(what: &str) -> Error {
    Error::Request(format!(
        "the corpus has more than {} distinct {what}; lower --max-phrase-len, or use --edges tight",
        u32::MAX
    ))
}

/// The occurrences of one pair so far.
#[derive(Clone, Copy, Default)]
struct Seen {
    count: u64,
    quality: u64,
}

/// Counts one shard. Phrases go by their order of first sight until they are sorted.
#[derive(Default)]
struct Counter {
    phrases: Numbering,
    occurrences: Vec<u32>,
    neighbours: Groups<[NeighbourClass; 2]>,
    /// A phrase's number, then a pivot.
    pairs: Numbering,
    seen: Vec<Seen>,
    stated: Vec<(usize, Stated)>,
    totals: Groups<(LanguageId, f32)>,
    /// Where each phrase stands in order of key, unless it is dropped.
    places: Vec<Option<u32>>,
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
            let phrase = self.phrases.number(records.bytes()?);
            if phrase == self.occurrences.len() {
                self.occurrences.push(0);
            }
            let [language, kind] = records.array()?;
            if kind == Kind::STATED {
                let pair = self.pair_number(phrase, language, records.bytes()?);
                self.stated.push((pair, records.value()?));
                continue;
            }
            let beside = records.value()?;
            if self.occurrences[phrase] < NEIGHBOUR_SAMPLE {
                self.occurrences[phrase] += 1;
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
        let number = self.pairs.number(&self.pair);
        if number == self.seen.len() {
            self.seen.push(Seen::default());
        }
        number
    }

    /// The phrase and the pivot of a pair.
    #[inline]
    fn pair(&self, number: usize) -> (usize, &[u8]) {
        let (phrase, pivot) = self.pairs.strings.get(number).split_at(size_of::<u32>());
        (bytemuck::pod_read_unaligned::<u32>(phrase) as usize, pivot)
    }

    fn worth_keeping(&self, edges: Edges) -> Vec<bool> {
        let least = if edges == Edges::Mixed { LEAST_IF_LOOSE } else { 0 };
        let mut worth: Vec<_> = self.occurrences.iter().map(|&count| count >= least).collect();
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
        for &(number, [claim, _]) in &self.stated {
            let (phrase, pivot) = self.pair(number);
            let language = pivot[0];
            if origins.insert((phrase, language, claim.origin)) {
                self.totals.push(phrase, (language, claim.total));
            }
        }
        self.totals.sort(self.occurrences.len());
    }

    /// Returns the phrases' records in order of key, the most frequent variant of a key first.
    fn write_phrases(&mut self, job: &Job) -> Checked<RecordBatch> {
        let worth_keeping = self.worth_keeping(job.rules.edges);
        let mut keys = RecordBatch::default();
        let (mut key, mut order) = (String::new(), Vec::new());
        for (phrase, words) in self.phrases.strings.iter().enumerate() {
            if worth_keeping[phrase] {
                key.clear();
                job.corpora.source.key(Code(words), &mut key)?;
                keys.bytes.extend_from_slice(key.as_bytes());
                order.push((KeyPrefix::of(key.as_bytes()), phrase as u32));
            }
            keys.end_record();
        }
        order.sort_unstable_by_key(|&(prefix, _)| prefix);
        for tied in order.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.sort_unstable_by_key(|&(_, phrase)| {
                (
                    keys.get(phrase as usize),
                    std::cmp::Reverse(self.occurrences[phrase as usize]),
                    phrase,
                )
            });
        }

        self.gather_totals();
        self.neighbours.sort(worth_keeping.len());
        self.places.clear();
        self.places.resize(worth_keeping.len(), None);
        let mut records = RecordBatch::default();
        for (_, phrase) in order {
            let phrase = phrase as usize;
            self.places[phrase] = Some(records.len() as u32);
            let terms = self.totals.group(phrase);
            let translations = terms.len();
            terms.sort_by_key(|&(language, _)| language);
            let totals = terms.chunk_by(|a, b| a.0 == b.0).map(|terms| {
                (terms[0].0, terms.iter().map(|&(_, term)| f64::from(term)).sum::<f64>() as f32)
            });
            Phrase::write(
                &mut records.bytes,
                Code(self.phrases.strings.get(phrase)),
                translations,
                totals,
            );
            self.neighbour_counter.write(&mut records.bytes, self.neighbours.group(phrase));
            records.end_record();
        }
        Ok(records)
    }

    fn send_pairs(&self, job: &Job, shard: usize, buckets: &mut Buckets) {
        let mut send = |number, tally, claim| {
            let (phrase, pivot) = self.pair(number);
            let Some(place) = self.places[phrase] else { return };
            let pair = Pair { pivot, phrase: (shard, place), tally, claim };
            pair.write(buckets.shard(job.shards.of_pivot(pivot)));
        };
        for (number, seen) in self.seen.iter().enumerate().filter(|(_, seen)| seen.count > 0) {
            let count = seen.count as f32;
            send(number, Tally { count, quality: (seen.quality as f32 / count + 0.5) as u8 }, None);
        }
        for &(number, [of_phrase, of_pivot]) in &self.stated {
            send(number, Tally { count: of_phrase.count, quality: STATED_QUALITY }, Some(of_pivot));
        }
    }
}

/// A phrase table doesn't say how well its pairs were linked, so they get a typical value.
const STATED_QUALITY: u8 = BEST_QUALITY * 3 / 4;
