//! Stores a backoff model from an ARPA file.

use std::iter;
use std::ops::Range;
use std::path::Path;

use super::arpa::{ArpaReader, Block, Entry};
use super::trie::{Estimator, Piece, TrieSpool};
use super::unigrams::Unigrams;
use crate::corpus::{Encoding, LineReader};
use crate::index::lm::Word;
use crate::index::lm::layout::{Field, HEADER, Header};
use crate::lang::Tokenizer;
use crate::parallel::map_in_order;
use crate::store::varint::{self, Reader};
use crate::store::{Buckets, Checked, Scratch, Sections, Shuffle};
use crate::{Error, Progress, Result, Stage};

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
    progress.stage(Stage::Reading("the language model"), None);
    let mut reader = ArpaReader::new(LineReader::open(path, encoding)?);
    let (unigrams, mut last_block) = Unigrams::read(&mut reader, path)?;
    let (order, words) = (reader.order(), unigrams.entries.len());
    let last_word = Word(words as u32 - 1);
    let shards = shard_of(last_word, last_word) + 1;

    let mut shuffle = Shuffle::new(scratch);
    map_in_order(
        iter::from_fn(|| next_batch(&mut reader, last_block.take()).transpose()),
        || (Buckets::new(shards, scratch), Vec::new()),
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
            buckets.seal()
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

    unigrams.store_words(tokenizer, sections)?;
    let Unigrams { entries, rarest, .. } = unigrams;
    sections.insert(HEADER, vec![Header { order: order as u32, imported: 1, rarest }]);
    trie.finish((0..=last_word.0).map(Word).collect(), entries)?.store(&AsRead, scratch, sections)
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
    const STEPS: u32 = u32::BITS;
    let shard = if first.0 < STEPS {
        // The commonest words each have a shard for every octave of the second word.
        first.0 * STEPS + second.0.max(1).ilog2()
    } else {
        // After those, every octave of the first word has as many.
        let octave = (first.0 / STEPS).ilog2();
        (STEPS + octave) * STEPS + (first.0 >> octave) - STEPS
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
    const FIELD: Field = Field::EXACT;

    fn weights(&self, _: usize, siblings: &[Entry]) -> impl Iterator<Item = f32> {
        siblings.iter().map(|entry| entry.probability)
    }

    fn backoff(&self, _: usize, own: Entry, _: &[Entry]) -> f32 {
        own.backoff
    }
}
