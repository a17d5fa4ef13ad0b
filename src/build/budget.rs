//! How much memory a build may use, and whether that can be enough.

use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::cgroup;
use crate::Result;
use crate::build::align;
use crate::build::read::{PivotSizes, Sizes, VocabularySize};
use crate::corpus::{Corpus, Found};
use crate::parallel::with_threads;
use crate::store::Scratch;

const MIB: usize = 1 << 20;

/// What each thread needs for its shard, its buckets and its results that wait.
const NEED_PER_THREAD: usize = 96 * MIB;

/// What is kept of a word to the end: so many bytes, and so many copies of its text.
const KEPT_OF_SOURCE_WORD: Cost = Cost { per_word: 100, copies: 2 };
const KEPT_OF_PIVOT_WORD: Cost = Cost { per_word: 72, copies: 2 };

/// What numbering or describing a word adds, for one language at a time.
const WORK_ON_WORD: Cost = Cost { per_word: 130, copies: 3 };

/// Vocabularies up to this size need no reserve: [`NEED_PER_THREAD`] and the fixed need of every
/// build already cover them.
const VOCABULARY_ALLOWANCE: usize = 24 * MIB;

struct Cost {
    per_word: usize,
    copies: usize,
}

impl Cost {
    fn of(&self, vocabulary: VocabularySize) -> usize {
        self.per_word * vocabulary.words + self.copies * vocabulary.bytes
    }
}

/// A build's memory.
pub(super) struct Budget {
    pub scratch: Scratch,
}

impl Budget {
    pub fn new(memory: Option<u64>, temp_dir: &Path) -> Result<Self> {
        let bytes = usize::try_from(memory.unwrap_or_else(default_memory)).unwrap_or(usize::MAX);
        let scratch = Scratch::new(bytes, temp_dir.to_owned());
        scratch.check_folder()?;
        Ok(Self { scratch })
    }

    /// Refuses at once a budget that no corpus fits. The remedy is judged from the files' sizes.
    pub fn require_minimum(&self, found: &Found) -> Result<()> {
        self.require(0).or_else(|_| self.require(guess_need(found)))
    }

    /// Sets memory aside for the words of corpora of these `sizes`, unless the budget is too small.
    pub fn admit(&self, sizes: &Sizes) -> Result<()> {
        self.scratch.reserve(vocabulary_need(sizes).saturating_sub(VOCABULARY_ALLOWANCE));
        // The aligner runs while no words are worked on.
        self.require(alignment_need(sizes).saturating_sub(work_on_words(sizes)))
    }

    /// Runs `stages` on as many threads as the current pool has, or as the budget can feed.
    pub fn run<T: Send>(&self, stages: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let affordable = self.scratch.available() / NEED_PER_THREAD;
        with_threads(rayon::current_num_threads().min(affordable).max(1), stages)
    }

    /// Refuses to go on if the largest stage needs more than the budget has.
    fn require(&self, stage_need: usize) -> Result<()> {
        self.scratch.require(stage_need.max(NEED_PER_THREAD))
    }
}

fn vocabulary_need(sizes: &Sizes) -> usize {
    let pivots = sizes.pivots.iter().map(|pivot| KEPT_OF_PIVOT_WORD.of(pivot.vocabulary));
    KEPT_OF_SOURCE_WORD.of(sizes.source) + pivots.sum::<usize>() + work_on_words(sizes)
}

fn work_on_words(Sizes { source, pivots }: &Sizes) -> usize {
    let pivots = pivots.iter().map(|pivot| WORK_ON_WORD.of(pivot.vocabulary));
    pivots.fold(WORK_ON_WORD.of(*source), usize::max)
}

/// Languages are aligned one after the other.
fn alignment_need(Sizes { source, pivots }: &Sizes) -> usize {
    let needs = pivots.iter().filter_map(|&PivotSizes { vocabulary, words_to_align }| {
        Some(align::memory_needed(words_to_align?, [source.words, vocabulary.words]))
    });
    needs.max().unwrap_or(0)
}

/// What aligning needs, erring on the high side, before a word has been read.
fn guess_need(found: &Found) -> usize {
    /// For text in memory, which has no files to measure.
    const MIN_WORDS: u64 = 20_000;
    const BYTES_PER_WORD: u64 = 5;
    const BYTES_PER_PACKED_WORD: u64 = 1;
    /// Heaps' law: a vocabulary is this many times the square root of the text's length.
    const VOCABULARY_GROWTH: usize = 50;

    let words_in = |file: &Path| {
        let is_packed = file.extension().is_some_and(|it| {
            ["gz", "tgz", "xz", "zst", "bz2", "zip"].iter().any(|packed| it == *packed)
        });
        let size = file.metadata().map_or(0, |about| about.len());
        size / if is_packed { BYTES_PER_PACKED_WORD } else { BYTES_PER_WORD }
    };
    let files = found.corpora.iter().flat_map(Corpus::files);
    let words = (MIN_WORDS + files.map(words_in).sum::<u64>()) as usize;
    align::memory_needed(words, [VOCABULARY_GROWTH * words.isqrt(); 2])
}

/// Half of what this process may have. The rest is for the page cache and for others.
fn default_memory() -> u64 {
    const RAM_IF_UNKNOWN: u64 = 8 << 30;
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let installed = System::new_with_specifics(ram).map_or(RAM_IF_UNKNOWN, |it| it.total_memory());
    installed.min(cgroup::memory_limit().unwrap_or(u64::MAX)) / 2
}

#[cfg(test)]
mod tests {
    use bytesize::{ByteSize, MB};

    use super::*;

    #[test]
    fn the_words_of_all_languages_add_up() {
        let vocabulary = VocabularySize { words: 100_000, bytes: 900_000 };
        let need = |languages| {
            let pivot = |_| PivotSizes { vocabulary, words_to_align: None };
            vocabulary_need(&Sizes {
                source: vocabulary,
                pivots: (0..languages).map(pivot).collect(),
            })
        };
        assert!(need(100) - need(1) == 99 * KEPT_OF_PIVOT_WORD.of(vocabulary));
    }

    #[test]
    fn the_budget_that_a_refusal_names_is_enough_and_not_much_more() {
        let budget = |bytes| Budget::new(Some(bytes), &std::env::temp_dir()).unwrap();
        for need in (0..200).map(|step| step * 37 * MIB) {
            let refusal = budget(MB).require(need).unwrap_err().to_string();
            let figure = refusal.split('`').find_map(|part| part.strip_prefix("memory: "));
            let ByteSize(bytes) = figure.unwrap().parse().unwrap();
            assert!(budget(bytes).require(need).is_ok(), "{refusal}");
            assert!(budget(bytes * 3 / 4).require(need).is_err(), "{refusal}");
        }
    }
}
