//! Which shard a phrase or a pivot belongs to.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Edges, Rules};
use crate::Result;
use crate::build::read::Corpora;
use crate::index::graph::KeyPrefix;
use crate::lang::{Vocabulary, WordId};
use crate::parallel;
use crate::store::{Checked, Ragged};

/// Few enough for a shard's tables to stay in the cache.
const OCCURRENCES_PER_SHARD: usize = 48_000;

/// Every run has a bound for each shard, so larger corpora get larger shards, not more.
pub(super) const SHARD_BITS: u32 = 12;

/// Shards that a thread works through at once, so that its run is worth a write.
const SHARDS_PER_CHUNK: usize = 8;

/// The phrases that are sampled for each shard, to make the shards about even.
const SAMPLES_PER_SHARD: usize = 24;

/// Phrases are sharded by ranges of keys, so that they come out in the order the FST needs.
#[derive(Serialize, Deserialize)]
pub(super) struct Shards {
    /// The first prefix of each shard but the first.
    splitters: Vec<KeyPrefix>,
}

impl Shards {
    pub fn plan(corpora: &Corpora, rules: Rules) -> Result<Self> {
        let words: usize = corpora.paired_text().map(|text| text.items().len()).sum();
        // The occurrences of pairs for each word, roughly.
        let per_word = match rules.edges {
            Edges::Tight => rules.max_len.div_ceil(4),
            Edges::Mixed | Edges::Loose => rules.max_len.div_ceil(2),
        };
        let shards = (words * per_word / OCCURRENCES_PER_SHARD).clamp(4, 1 << SHARD_BITS);

        let stride = words.div_ceil(shards * SAMPLES_PER_SHARD).max(1);
        let mut key = String::new();
        let mut samples = Vec::new();
        for words in corpora.paired_text().map(Ragged::items).flat_map(|items| items.chunks(stride))
        {
            samples.push(key_prefix(
                &corpora.source,
                &words[..words.len().min(rules.max_len)],
                &mut key,
            )?);
        }
        samples.sort_unstable();
        let mut splitters: Vec<_> =
            samples.into_iter().step_by(SAMPLES_PER_SHARD).skip(1).take(shards - 1).collect();
        splitters.dedup();
        Ok(Self { splitters })
    }

    pub fn len(&self) -> usize {
        self.splitters.len() + 1
    }

    /// Consecutive shards, a chunk at a time.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Send + use<> {
        parallel::chunks(self.len(), SHARDS_PER_CHUNK)
    }

    #[inline]
    pub fn of_key(&self, prefix: KeyPrefix) -> usize {
        self.splitters.partition_point(|&splitter| splitter <= prefix)
    }

    /// For each word, the shard of all phrases that begin with it, if they have only one.
    pub fn by_first_word(&self, vocabulary: &Vocabulary) -> Checked<Vec<Option<u16>>> {
        let mut key = String::new();
        let shard_of = |word| {
            let first = self.of_key(key_prefix(vocabulary, &[word], &mut key)?);
            key.push(char::MAX);
            Ok((first == self.of_key(KeyPrefix::of(key.as_bytes()))).then_some(first as u16))
        };
        vocabulary.ids().map(shard_of).collect()
    }

    #[inline]
    pub fn of_pivot(&self, pivot: &[u8]) -> usize {
        // Scales 32 bits of the hash to the number of shards, without a division.
        (((xxhash_rust::xxh3::xxh3_64(pivot) >> 32) * self.len() as u64) >> 32) as usize
    }
}

/// The prefix of the key of `words`. The whole key is left in `key`.
#[inline]
pub(super) fn key_prefix(
    vocabulary: &Vocabulary,
    words: &[WordId],
    key: &mut String,
) -> Checked<KeyPrefix> {
    key.clear();
    vocabulary.key(words.iter().copied(), key)?;
    Ok(KeyPrefix::of(key.as_bytes()))
}
