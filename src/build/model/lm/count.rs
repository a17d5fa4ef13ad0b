//! Counts a text's n-grams as Kneser-Ney wants them, with one sort, a shard at a time.
//!
//! Each position of the text gives a window: the n-gram that starts there, and the word before it.
//! Once windows are sorted, those that begin with the same words lie together for every order at
//! once, and the different words before them are the adjusted count of Heafield et al. (2013).

use std::iter;
use std::ops::{Range, RangeInclusive};

use super::trie::{Piece, TrieSpool};
use crate::index::lm::Word;
use crate::lang::WordId;
use crate::parallel::{chunks, map_in_order};
use crate::store::varint::{self, Reader};
use crate::store::{Buckets, Checked, Ragged, Scratch, Shuffle};
use crate::{Progress, Result};

/// Stands beyond the edges of a sentence. No text that is counted has unknown words.
const PADDING: Word = Word::UNKNOWN;

/// Keeps the shuffle's directory, which has an entry per shard and batch, small.
const MAX_SHARDS: usize = 4096;

/// A generous figure for a window as it is read, sorted, and waits in a [`Piece`].
const BYTES_PER_WINDOW: usize = 256;

/// The windows of a shard, as memory allows.
const SHARD_LEN: RangeInclusive<usize> = 64..=1 << 17;

/// A window that is only scattered takes so many times less memory than one that is sorted.
const SHARDS_PER_BATCH: usize = 8;

/// With memory to spare, a long text is still cut into so many batches, for the threads to share.
const MIN_BATCHES: usize = 128;

/// Counts the n-grams of 2 to `N` words. `observe` sees each piece on its way into the trie.
///
/// Progress advances by twice the number of [`windows_in`] the text.
pub(super) fn count<const N: usize>(
    sentences: &Ragged<WordId>,
    words: usize,
    scratch: &Scratch,
    progress: &dyn Progress,
    observe: &mut (dyn FnMut(&Piece<u32>) + Send),
) -> Result<TrieSpool<u32>> {
    let windows = windows_in(sentences);
    let room = scratch.working_memory() / rayon::current_num_threads() / BYTES_PER_WINDOW;
    let (least, most) = SHARD_LEN.into_inner();
    let shard_len = room.clamp(least, most).max(windows / MAX_SHARDS);
    let shards = Shards::sample(sentences, words, windows.div_ceil(shard_len));
    let batch_len = (room.max(least) * SHARDS_PER_BATCH).min(most.max(windows / MIN_BATCHES));
    let shuffle = scatter::<N>(sentences, &shards, batch_len, scratch, progress)?;

    let mut trie = TrieSpool::new(N, words, scratch);
    map_in_order(
        0..shards.len(),
        || (Vec::with_capacity(2 * shard_len), WordSet::new(words)),
        |(windows, seen), shard| {
            windows.clear();
            shuffle.visit(shard, |bytes| Ok(gather::<N>(bytes, windows)?))?;
            merge_equal(windows);
            progress.advance(windows.iter().map(|window| u64::from(window.occurrences)).sum());
            let mut piece = Piece::new(N);
            count_prefixes(windows, 2, seen, &mut piece);
            Ok(piece)
        },
        |piece| {
            observe(&piece);
            trie.append(piece)
        },
    )?;
    Ok(trie)
}

/// The number of windows: one starts at each word, and at the start of each sentence.
pub(super) fn windows_in(sentences: &Ragged<WordId>) -> usize {
    sentences.items().len() + sentences.len()
}

#[derive(Clone, Copy)]
struct Window<const N: usize> {
    before: Word,
    ngram: [Word; N],
    occurrences: u32,
}

impl<const N: usize> Window<N> {
    /// Orders by n-gram, then by the word before. Wide integers compare without branches.
    #[inline]
    fn key(&self) -> (u128, u64) {
        let word = |at: usize| self.ngram.get(at).map_or(0, |word| u128::from(word.0));
        let (head, before) = (word(0) << 96 | word(1) << 64 | word(2) << 32, self.before.0);
        if N <= 3 {
            (head | u128::from(before), 0)
        } else {
            (head | word(3), (word(4) as u64) << 32 | u64::from(before))
        }
    }
}

/// Ranges of bigrams that begin about equally many windows. They never show in the result.
struct Shards {
    /// The first bigram of each shard but the first.
    cuts: Vec<[Word; 2]>,
    /// For each word, the number of cuts that begin with a lesser one.
    cuts_before: Vec<u16>,
}

impl Shards {
    fn sample(sentences: &Ragged<WordId>, words: usize, shards: usize) -> Self {
        const SAMPLES_PER_SHARD: usize = 256;
        let mut random = fastrand::Rng::with_seed(0);
        let (mut sample, mut padded) = (Vec::new(), Vec::new());
        while sample.len() < shards * SAMPLES_PER_SHARD {
            pad(&sentences[random.usize(..sentences.len())], 2, &mut padded);
            sample.extend(padded[1..].array_windows::<2>().copied());
        }
        sample.sort_unstable();
        let step = sample.len().div_ceil(shards.max(1)).max(1);
        let mut cuts: Vec<_> = sample.into_iter().step_by(step).skip(1).collect();
        cuts.dedup();
        let before = |word| cuts.partition_point(|cut| cut[0].index() < word) as u16;
        Self { cuts_before: (0..=words).map(before).collect(), cuts }
    }

    fn len(&self) -> usize {
        self.cuts.len() + 1
    }

    #[inline]
    fn of(&self, first: Word, second: Word) -> usize {
        let [start, end] = [0, 1].map(|next| usize::from(self.cuts_before[first.index() + next]));
        start + self.cuts[start..end].partition_point(|cut| cut[1] <= second)
    }
}

/// Writes `sentence` so that every run of `order + 1` words is one of its windows.
fn pad(sentence: &[WordId], order: usize, padded: &mut Vec<Word>) {
    padded.clear();
    padded.extend([PADDING, Word::BEGIN]);
    padded.extend(sentence.iter().map(|&id| Word::ordinary(id)));
    padded.push(Word::END);
    padded.extend(iter::repeat_n(PADDING, order - 2));
}

/// Sends every window to its shard, in batches of about `batch_len`.
fn scatter<const N: usize>(
    sentences: &Ragged<WordId>,
    shards: &Shards,
    batch_len: usize,
    scratch: &Scratch,
    progress: &dyn Progress,
) -> Result<Shuffle> {
    let batches = windows_in(sentences).div_ceil(batch_len).max(1);
    let mut shuffle = Shuffle::new(scratch);
    map_in_order(
        chunks(sentences.len(), sentences.len() / batches + 1),
        || (Buckets::new(shards.len(), scratch), Vec::new()),
        |(buckets, padded), rows: Range<usize>| {
            let mut windows = 0;
            for row in rows {
                pad(&sentences[row], N, padded);
                for window in padded.windows(N + 1) {
                    let bucket = buckets.shard(shards.of(window[1], window[2]));
                    window.iter().for_each(|word| varint::put(bucket, word.0.into()));
                    windows += 1;
                }
            }
            progress.advance(windows);
            buckets.seal()
        },
        |run| shuffle.push(run),
    )?;
    Ok(shuffle)
}

/// Adds the windows in `bytes` to `windows`.
fn gather<const N: usize>(bytes: &[u8], windows: &mut Vec<Window<N>>) -> Checked<()> {
    let mut reader = Reader(bytes);
    while !reader.is_empty() {
        // One bigram can't be split between shards, but a frequent one has many equal windows.
        if windows.len() == windows.capacity() {
            merge_equal(windows);
            windows.reserve_exact(windows.len());
        }
        let mut window = Window { before: PADDING, ngram: [PADDING; N], occurrences: 1 };
        for word in iter::once(&mut window.before).chain(&mut window.ngram) {
            *word = Word(reader.number()? as u32);
        }
        windows.push(window);
    }
    Ok(())
}

/// Sorts `windows`, and makes them distinct.
fn merge_equal<const N: usize>(windows: &mut Vec<Window<N>>) {
    windows.sort_unstable_by_key(Window::key);
    windows.dedup_by(|next, kept| {
        let equal = next.key() == kept.key();
        kept.occurrences += if equal { next.occurrences } else { 0 };
        equal
    });
}

/// Adds the n-grams of `order` and above that begin `windows`, which are sorted and distinct.
fn count_prefixes<const N: usize>(
    windows: &[Window<N>],
    order: usize,
    seen: &mut WordSet,
    piece: &mut Piece<u32>,
) {
    // Above the bigrams, the caller has matched all the words but the last.
    let same = |a: &Window<N>, b: &Window<N>| {
        a.ngram[order - 1] == b.ngram[order - 1] && a.ngram[0] == b.ngram[0]
    };
    for group in windows.chunk_by(same) {
        let ngram = &group[0].ngram[..order];
        let count = if order == N || ngram[0] == Word::BEGIN {
            group.iter().map(|window| window.occurrences).sum()
        } else {
            seen.count_distinct(group.iter().map(|window| window.before))
        };
        piece.push(ngram, count);
        if order < N && ngram[order - 1] != Word::END {
            count_prefixes(group, order + 1, seen, piece);
        }
    }
}

/// A bit for each word, all clear between calls.
struct WordSet(Vec<u64>);

impl WordSet {
    fn new(words: usize) -> Self {
        Self(vec![0; words.div_ceil(64)])
    }

    #[inline]
    fn count_distinct(&mut self, words: impl Iterator<Item = Word> + Clone) -> u32 {
        let mut distinct = 0;
        for word in words.clone() {
            let (bits, bit) = (&mut self.0[word.index() / 64], 1 << (word.0 % 64));
            distinct += u32::from(*bits & bit == 0);
            *bits |= bit;
        }
        words.for_each(|word| self.0[word.index() / 64] = 0);
        distinct
    }
}
