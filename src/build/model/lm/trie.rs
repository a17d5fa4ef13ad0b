//! N-grams in sorted order, between counting or parsing them and storing them as tables.

use std::iter;
use std::ops::Range;

use bytemuck::Pod;

use crate::index::lm::Word;
use crate::index::lm::layout::{self, Context, Field, Fields, MAX_NGRAMS, Slot};
use crate::parallel::map_in_order;
use crate::store::bits::{BitWriter, width_of};
use crate::store::{Array, Scratch, Section, Sections, Spool};
use crate::{Error, Result};

/// The n-grams whose tables one task writes.
const TASK: usize = if cfg!(test) { 64 } else { 1 << 14 };

/// Turns the values that a [`Trie`] holds into the numbers that a model stores.
pub(super) trait Estimator<V>: Sync {
    /// How weights and backoffs are stored.
    const FIELD: Field;

    /// The weights of all the n-grams of `order` that share a context.
    fn weights(&self, order: usize, siblings: &[V]) -> impl Iterator<Item = f32>;

    /// The backoff of an n-gram of `order`.
    fn backoff(&self, order: usize, own: V, continuations: &[V]) -> f32;
}

/// A stretch of a trie below its unigrams, built by one task.
pub(super) struct Piece<V> {
    /// For each bigram, its first word.
    first_words: Vec<Word>,
    /// From the bigrams up.
    levels: Vec<PieceLevel<V>>,
}

#[derive(Clone)]
struct PieceLevel<V> {
    words: Vec<Word>,
    values: Vec<V>,
    continuations: Vec<u32>,
}

impl<V: Pod> Piece<V> {
    pub fn new(order: usize) -> Self {
        let level = PieceLevel { words: Vec::new(), values: Vec::new(), continuations: Vec::new() };
        Self { first_words: Vec::new(), levels: vec![level; order - 1] }
    }

    /// Adds an n-gram of two words or more. They come in sorted order, each after its context.
    #[inline]
    pub fn push(&mut self, ngram: &[Word], value: V) {
        let depth = ngram.len() - 2;
        match self.levels[..depth].last_mut().and_then(|level| level.continuations.last_mut()) {
            Some(continuations) => *continuations += 1,
            None => self.first_words.push(ngram[0]),
        }
        let level = &mut self.levels[depth];
        level.words.push(ngram[depth + 1]);
        level.values.push(value);
        level.continuations.push(0);
    }

    /// The last words and the values of the n-grams of `order`.
    pub fn ngrams(&self, order: usize) -> (&[Word], &[V]) {
        let level = &self.levels[order - 2];
        (&level.words, &level.values)
    }
}

/// Joins [`Piece`]s, in sorted order, into a [`Trie`].
pub(super) struct TrieSpool<V> {
    bigrams_by_first_word: Vec<u32>,
    /// From the bigrams up.
    levels: Vec<LevelSpool<V>>,
}

struct LevelSpool<V> {
    words: Spool<Word>,
    values: Spool<V>,
    ends: Spool<u32>,
}

impl<V: Pod + Send> TrieSpool<V> {
    pub fn new(order: usize, words: usize, scratch: &Scratch) -> Self {
        let level = |_| LevelSpool {
            words: Spool::new(scratch),
            values: Spool::new(scratch),
            ends: Spool::new(scratch),
        };
        Self { bigrams_by_first_word: vec![0; words], levels: (1..order).map(level).collect() }
    }

    pub fn append(&mut self, piece: Piece<V>) -> Result<()> {
        for word in piece.first_words {
            self.bigrams_by_first_word[word.index()] += 1;
        }
        let mut next_order_start = None;
        for (spool, mut level) in iter::zip(&mut self.levels, piece.levels).rev() {
            let start = spool.words.len();
            if start + level.words.len() > MAX_NGRAMS {
                return Err(Error::Limit(format!(
                    "the language model has more than {MAX_NGRAMS} n-grams of one order; make it smaller, or use `LanguageModelSource::None`"
                )));
            }
            spool.words.extend(&level.words)?;
            spool.values.extend(&level.values)?;
            if let Some(next_start) = next_order_start.replace(start as u32) {
                accumulate(next_start, &mut level.continuations);
                spool.ends.extend(&level.continuations)?;
            }
        }
        Ok(())
    }

    /// Puts the unigrams on top: one for every word, [`Word::VACANT`] where the model lacks it.
    pub fn finish(mut self, words: Vec<Word>, values: Vec<V>) -> Result<Trie<V>> {
        accumulate(0, &mut self.bigrams_by_first_word);
        let ends = self.bigrams_by_first_word.into();
        let mut levels = vec![Level { words: words.into(), values: values.into(), ends }];
        for LevelSpool { words, values, ends } in self.levels {
            let (words, values, ends) = (words.finish()?, values.finish()?, ends.finish()?);
            levels.push(Level { words, values, ends });
        }
        Ok(Trie(levels))
    }
}

/// Turns the lengths of consecutive runs into their ends.
fn accumulate(mut end: u32, lengths: &mut [u32]) {
    for length in lengths {
        end += *length;
        *length = end;
    }
}

/// All the n-grams of a model, from the unigrams up.
pub(super) struct Trie<V>(Vec<Level<V>>);

struct Level<V> {
    words: Array<Word>,
    values: Array<V>,
    /// Where each n-gram's continuations end in the next level.
    ends: Array<u32>,
}

impl<V: Pod + Send + Sync> Trie<V> {
    /// Stores the slots of each order.
    pub fn store<E: Estimator<V>>(
        &self,
        estimator: &E,
        scratch: &Scratch,
        sections: &mut Sections,
    ) -> Result<()> {
        let up_to = |max: usize| Field { width: width_of(max as u64), shift: 0, base: 0 };
        let words = self.0[0].words.len();
        for order in 1..=self.0.len() {
            let fields = match self.0.get(order) {
                Some(next) => {
                    let [start, len] = [next.words.len(), words + 1].map(|it| slots(0..it).end);
                    [up_to(words), E::FIELD, E::FIELD, up_to(start), up_to(len)]
                }
                None => Field::without_context(up_to(words), E::FIELD),
            };
            let [slots_name, fields_name] = layout::section_names(order);
            sections.insert(slots_name, self.tables(order, fields, estimator, scratch)?);
            sections.insert(fields_name, fields.to_vec());
        }
        Ok(())
    }

    /// The tables of one order, end to end.
    fn tables(
        &self,
        order: usize,
        fields: Fields,
        estimator: &impl Estimator<V>,
        scratch: &Scratch,
    ) -> Result<Section> {
        let level = &self.0[order - 1];
        let (words, values, ends) = (&*level.words, &*level.values, &*level.ends);
        let next_values = self.0.get(order).map(|next| &*next.values);
        let context = |rank: usize| {
            let Some(next_values) = next_values else { return Context::UNSEEN };
            let backoff = estimator.backoff(order, values[rank], &next_values[run(ends, rank)]);
            let table = slots(run(ends, rank));
            Context { backoff, start: table.start as u32, len: table.len() as u32 }
        };
        let entries = |ranks: Range<usize>| {
            iter::zip(ranks.clone(), estimator.weights(order, &values[ranks]))
                .map(|(rank, weight)| Slot { word: words[rank], weight, context: context(rank) })
        };
        let mut bits = BitWriter::default();
        if order == 1 {
            entries(0..words.len()).for_each(|slot| pack(slot, &fields, &mut bits));
            return Ok(bits.finish().into());
        }

        let context_ends = &*self.0[order - 2].ends;
        let write = |table: &mut Vec<Slot>, contexts: Range<usize>| {
            let mut tables = BitWriter::default();
            for ranks in contexts.map(|context| run(context_ends, context)) {
                table.resize(slots(ranks.clone()).len(), Slot::VACANT);
                entries(ranks).for_each(|entry| insert(table, entry));
                table.drain(..).for_each(|slot| pack(slot, &fields, &mut tables));
            }
            Ok(tables)
        };
        let mut spool = Spool::new(scratch);
        map_in_order(tasks(context_ends), Vec::new, write, |tables| {
            bits.append(&tables);
            spool.extend(bits.bytes.drain(..).as_slice())
        })?;
        spool.extend(&bits.finish())?;
        Ok(spool.finish()?.into())
    }
}

/// The slots for the n-grams of these ranks: five for every four. Since a table's place follows
/// from the ranks alone, tables can be written in parallel.
fn slots(ranks: Range<usize>) -> Range<usize> {
    ranks.start + ranks.start / 4..ranks.end + ranks.end / 4
}

/// Writes each value of `slot` as the nearest that its field holds.
#[inline]
fn pack(slot: Slot, fields: &Fields, out: &mut BitWriter) {
    let values: [u32; 5] = bytemuck::cast(slot);
    for (value, &Field { width, shift, base }) in iter::zip(values, fields) {
        if width > 0 {
            let rounded = (u64::from(value.saturating_sub(base)) + (1 << shift) / 2) >> shift;
            out.put(rounded.min((1 << width) - 1), width);
        }
    }
}

/// The run with this `number`, among runs that follow each other from 0.
#[inline]
fn run(ends: &[u32], number: usize) -> Range<usize> {
    number.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[number] as usize
}

/// Cuts the contexts into stretches that have about [`TASK`] continuations.
fn tasks(ends: &[u32]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    iter::from_fn(move || {
        let first = next;
        let limit = *ends.get(first)? as usize + TASK;
        next = ends.partition_point(|&end| end as usize <= limit);
        Some(first..next)
    })
}

#[inline]
fn insert(table: &mut [Slot], entry: Slot) {
    let free = layout::probes(entry.word, table.len()).find(|&at| table[at].word == Word::VACANT);
    table[free.expect("a table has a slot for each of its n-grams")] = entry;
}
