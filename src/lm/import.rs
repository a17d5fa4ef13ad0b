//! Stores a backoff model from an ARPA file.

use std::iter;
use std::ops::Range;
use std::path::Path;

use hashbrown::HashMap;
use itertools::Itertools;

use super::arpa::{ArpaReader, Block, Entry, Problem, quoted};
use super::layout::{HEADER, Header, MOST_NGRAMS};
use super::trie::{Estimator, Piece, TrieSpool};
use super::{Word, lexicon};
use crate::corpus::{BadLines, Encoding, LineReader};
use crate::parallel::map_in_order;
use crate::store::varint::{self, Reader};
use crate::store::{Buckets, Checked, Scratch, Sections, Shuffle};
use crate::text::Tokenizer;
use crate::{Error, Progress, Result};

/// The lines that one task parses.
const BATCH: usize = 1 << 16;

/// Reads the ARPA file at `path`, and adds its model to `sections`.
///
/// `tokenizer` is the index's: the model's words are filed under the tokens that it makes of them.
pub(crate) fn import_arpa(
    path: &Path,
    encoding: Option<Encoding>,
    tokenizer: Tokenizer,
    scratch: &Scratch,
    progress: &dyn Progress,
    sections: &mut Sections,
) -> Result<()> {
    progress.stage("Reading the language model", None);
    let mut reader = ArpaReader::new(LineReader::open(path, encoding)?);
    let (unigrams, mut last_block) = Unigrams::read(&mut reader, path)?;
    let (order, words) = (reader.order(), unigrams.entries.len());
    let last_word = Word(words as u32 - 1);
    let shards = shard_of(last_word, last_word) + 1;

    let mut shuffle = Shuffle::new(scratch)?;
    map_in_order(
        iter::from_fn(|| next_batch(&mut reader, last_block.take()).transpose()),
        || (Buckets::new(shards), Vec::new()),
        |(buckets, ngram), batch| {
            for block in batch? {
                for (number, order, line) in block.ngrams().filter(|(_, order, _)| *order > 1) {
                    let entry = unigrams.parse(line, order, ngram);
                    let entry =
                        entry.map_err(|problem| Error::input(path, Some(number), problem))?;
                    encode(ngram, entry, buckets.shard(shard_of(ngram[0], ngram[1])));
                }
                progress.advance(block.len() as u64);
            }
            Ok(buckets.seal())
        },
        |run| shuffle.push(run),
    )?;

    let mut trie = TrieSpool::new(order, words, scratch);
    let sort = |bytes: &mut Vec<u8>, shard| {
        shuffle.read(shard, bytes)?;
        Ok(sorted_piece(bytes, order)?)
    };
    map_in_order(0..shards, Vec::new, sort, |piece| trie.append(piece))?;
    drop(shuffle);

    let Unigrams { ids, entries, rarest } = unigrams;
    let spellings = ids.iter().filter(|(_, word)| !word.is_reserved());
    let spellings = spellings.sorted_unstable_by_key(|(_, word)| **word);
    lexicon::store(spellings.map(|(spelling, _)| &**spelling), tokenizer, sections)?;
    sections.insert(HEADER, vec![Header { order: order as u32, imported: 1, rarest }]);
    trie.finish((0..=last_word.0).map(Word).collect(), entries)?.store(&AsRead, scratch, sections)
}

/// A model's words, numbered from the likeliest down.
struct Unigrams {
    ids: HashMap<Box<[u8]>, Word>,
    entries: Vec<Entry>,
    rarest: f32,
}

impl Unigrams {
    /// Reads up to the first block that has longer n-grams too, and returns that as well.
    fn read(reader: &mut ArpaReader, path: &Path) -> Result<(Self, Option<Block>)> {
        let mut unigrams = Vec::new();
        let mut bad_lines = BadLines::default();
        let mut last_block = None;
        while last_block.is_none()
            && let Some(block) = reader.next_block()?
        {
            for (number, _, line) in block.ngrams().filter(|(_, order, _)| *order == 1) {
                // A stray word that isn't UTF-8 stays in the model, where no token can match it.
                bad_lines.admit(number, str::from_utf8(line).map_err(|_| line));
                let mut spelling = Box::default();
                let entry = Entry::parse(line, 1, |word| {
                    spelling = word.into();
                    Ok(())
                });
                let entry = entry.map_err(|problem| Error::input(path, Some(number), problem))?;
                unigrams.push((spelling, entry));
            }
            if unigrams.len() > MOST_NGRAMS {
                return Err(Error::input(path, None, format!("more than {MOST_NGRAMS} words")));
            }
            let has_longer = block.ngrams().any(|(_, order, _)| order > 1);
            last_block = has_longer.then_some(block);
        }
        bad_lines.check(path)?;
        Ok((Self::number(unigrams), last_block))
    }

    fn number(mut unigrams: Vec<(Box<[u8]>, Entry)>) -> Self {
        unigrams.sort_by(|(_, a), (_, b)| b.probability.total_cmp(&a.probability));
        let possible =
            unigrams.iter().map(|(_, entry)| entry).rfind(|entry| !entry.is_impossible());
        let rarest = possible.map_or(1.0, |entry| entry.probability);

        let reserved = [
            ("<unk>", Word::UNKNOWN),
            ("<UNK>", Word::UNKNOWN),
            ("<s>", Word::BEGIN),
            ("</s>", Word::END),
        ];
        let mut ids: HashMap<Box<[u8]>, _> =
            reserved.into_iter().map(|(name, word)| (name.as_bytes().into(), word)).collect();
        let mut entries = vec![None; Word::RESERVED];
        for (spelling, entry) in unigrams {
            let word = *ids.entry(spelling).or_insert_with(|| {
                entries.push(None);
                Word(entries.len() as u32 - 1)
            });
            entries[word.index()].get_or_insert(entry);
        }
        // A closed vocabulary has no `<unk>`. Users' sentences have unknown words all the same.
        let missing = Entry { probability: rarest, backoff: 1.0 };
        let entries = entries.into_iter().map(|entry| entry.unwrap_or(missing)).collect();
        Self { ids, entries, rarest }
    }

    /// Reads a longer n-gram's line, and leaves its words in `ngram`.
    fn parse(&self, line: &[u8], order: usize, ngram: &mut Vec<Word>) -> Result<Entry, Problem> {
        ngram.clear();
        Entry::parse(line, order, |spelling| {
            let missing = || format!("{} is in a {order}-gram, but is no 1-gram", quoted(spelling));
            ngram.push(*self.ids.get(spelling).ok_or_else(missing)?);
            Ok(())
        })
    }
}

/// The next [`BATCH`] lines or so, beginning with `first`.
fn next_batch(reader: &mut ArpaReader, first: Option<Block>) -> Result<Option<Vec<Block>>> {
    let (mut blocks, mut lines) = (Vec::from_iter(first), 0);
    while lines < BATCH
        && let Some(block) = reader.next_block()?
    {
        lines += block.len();
        blocks.push(block);
    }
    Ok((!blocks.is_empty()).then_some(blocks))
}

/// The shard of the n-grams that begin with two words. Shards ascend with the n-grams, and by
/// Zipf's law, steps in the logarithm of a word's rank make them about even.
fn shard_of(first: Word, second: Word) -> usize {
    const STEPS: u32 = 32;
    let shard = match first.0.checked_ilog2().and_then(|log| log.checked_sub(STEPS.ilog2())) {
        None => first.0 * STEPS + (second.0 | 1).ilog2(),
        Some(octave) => STEPS * STEPS + octave * STEPS + (first.0 >> octave) - STEPS,
    };
    shard as usize
}

fn encode(ngram: &[Word], entry: Entry, out: &mut Vec<u8>) {
    out.push(ngram.len() as u8);
    ngram.iter().for_each(|word| varint::put(out, word.0.into()));
    out.extend_from_slice(bytemuck::bytes_of(&entry));
}

/// Sorts a shard's n-grams, and supplies the contexts that pruning took away.
fn sorted_piece(bytes: &[u8], order: usize) -> Checked<Piece<Entry>> {
    let mut words = Vec::new();
    let mut ngrams: Vec<(Range<usize>, Entry)> = Vec::new();
    let mut reader = Reader(bytes);
    while let Ok([len]) = reader.array() {
        let start = words.len();
        for _ in 0..len {
            words.push(Word(reader.number()? as u32));
        }
        ngrams.push((start..words.len(), bytemuck::cast(reader.array::<8>()?)));
    }
    ngrams.sort_by_key(|(span, _)| &words[span.clone()]);

    let mut piece = Piece::new(order);
    let mut previous = &words[..0];
    for (span, entry) in ngrams {
        let ngram = &words[span];
        let shared = iter::zip(previous, ngram).take_while(|(a, b)| a == b).count();
        // An n-gram that is listed again shares all its words, and adds nothing.
        for len in shared.max(1) + 1..=ngram.len() {
            piece.push(&ngram[..len], if len == ngram.len() { entry } else { Entry::ABSENT });
        }
        previous = ngram;
    }
    Ok(piece)
}

/// An ARPA file's numbers need no estimating.
struct AsRead;

impl Estimator<Entry> for AsRead {
    fn weights(&self, _: usize, siblings: &[Entry]) -> impl Iterator<Item = f32> {
        siblings.iter().map(|entry| entry.probability)
    }

    fn backoff(&self, _: usize, own: Entry, _: &[Entry]) -> f32 {
        own.backoff
    }
}
