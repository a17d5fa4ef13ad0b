//! The third step: counts each pivot, and keeps those with more than one translation.
//!
//! A pivot with one translation only adds to c(e), which is known by now.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashSet;

use super::by_phrase::AllPhrases;
use super::groups::Groups;
use super::kept::{Kept, Marks};
use super::pair::Pair;
use super::{Job, too_many};
use crate::Result;
use crate::Stage;
use crate::lang::{ByteInterner, Symbol};
use crate::parallel::map_in_order;
use crate::store::varint::{self, Reader};
use crate::store::{Array, Checked, Shuffle, Spool};

/// One translation of a pivot. Its two counts differ only for a phrase table without counts.
#[repr(C, packed)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct PivotEdge {
    /// A number among [`AllPhrases`].
    pub phrase: u32,
    pub count_for_phrase: f32,
    pub count_for_pivot: f32,
    pub quality: u8,
}

/// A pivot with its translations, in order of phrase.
pub(super) struct SharedPivot<'a> {
    /// The language, then the words.
    pub name: &'a [u8],
    pub total: f32,
    pub translations: &'a [PivotEdge],
}

impl<'a> SharedPivot<'a> {
    fn write(&self, out: &mut Vec<u8>) {
        varint::put_bytes(out, self.name);
        out.extend_from_slice(&self.total.to_le_bytes());
        varint::put_bytes(out, bytemuck::cast_slice(self.translations));
    }

    pub fn read(reader: &mut Reader<'a>) -> Checked<Self> {
        let (name, total) = (reader.bytes()?, reader.value()?);
        Ok(Self { name, total, translations: bytemuck::cast_slice(reader.bytes()?) })
    }
}

/// The pivots that phrases share, and those phrases.
pub(super) struct Shared {
    /// For each chunk of shards: the number of its first pivot, and its encoded [`SharedPivot`]s.
    pub pivots: Vec<(u32, Array<u8>)>,
    pub phrases: Kept,
    pub distinct_pairs: u64,
}

pub(super) fn count(job: &Job, phrases: &AllPhrases, pairs: Shuffle) -> Result<Shared> {
    job.begin(Stage::CountingPivots, 1);
    let (mut pivots, mut total, mut distinct_pairs) = (Vec::new(), 0_u32, 0);
    job.work.map_in_order(
        "pivots",
        job.shards.chunks(),
        Counter::default,
        |counter, shards| {
            let mut output = Output::default();
            for shard in shards {
                pairs.visit(shard, |records| {
                    Ok(counter.add(Reader(records), &phrases.shard_starts)?)
                })?;
                counter.finish(&mut output);
            }
            let mut spool = Spool::new(job.work.scratch);
            spool.extend(&output.bytes)?;
            Ok((spool.finish()?, output.pivots, output.distinct_pairs))
        },
        |(bytes, count, pairs)| {
            pivots.push((total, bytes));
            total = total.checked_add(count).ok_or_else(|| too_many("pivots"))?;
            distinct_pairs += pairs;
            Ok(())
        },
    )?;
    let phrases = job.work.step("kept", |_| translated(&pivots, phrases))?;
    Ok(Shared { pivots, phrases, distinct_pairs })
}

/// The phrases that translate any of the `pivots`.
fn translated(pivots: &[(u32, Array<u8>)], all: &AllPhrases) -> Result<Kept> {
    let marks = Marks::new(all.shard_starts[all.shard_starts.len() - 1] as usize);
    let mark = |(): &mut (), (_, bytes): &(u32, Array<u8>)| {
        let mut reader = Reader(bytes);
        while !reader.is_empty() {
            SharedPivot::read(&mut reader)?
                .translations
                .iter()
                .for_each(|it| marks.mark(it.phrase));
        }
        Ok(())
    };
    map_in_order(pivots.iter(), || (), mark, Ok)?;
    Ok(marks.finish())
}

#[derive(Default)]
struct Output {
    bytes: Vec<u8>,
    pivots: u32,
    distinct_pairs: u64,
}

/// Counts one shard.
#[derive(Default)]
struct Counter {
    pivots: ByteInterner,
    /// c(f) for each pivot.
    totals: Vec<f64>,
    /// The pivots as phrase tables wrote them, whose stated totals are in `totals`.
    origins: HashSet<(usize, u64)>,
    translations: Groups<PivotEdge>,
    merged: Vec<PivotEdge>,
}

impl Counter {
    fn add(&mut self, mut records: Reader, shard_starts: &[u32]) -> Checked<()> {
        while !records.is_empty() {
            let Pair { pivot, shard, offset, weight, stated } = Pair::read(&mut records)?;
            let pivot = self.pivots.intern(pivot) as usize;
            if pivot == self.totals.len() {
                self.totals.push(0.0);
            }
            self.totals[pivot] += f64::from(match stated {
                None => weight.count,
                Some(stated) if self.origins.insert((pivot, stated.origin)) => stated.total,
                Some(_) => 0.0,
            });
            let translation = PivotEdge {
                phrase: shard_starts[shard] + offset,
                count_for_phrase: weight.count,
                count_for_pivot: stated.map_or(weight.count, |stated| stated.count),
                quality: weight.quality,
            };
            self.translations.push(pivot, translation);
        }
        Ok(())
    }

    fn finish(&mut self, output: &mut Output) {
        self.translations.sort(self.totals.len());
        for (pivot, total) in self.totals.drain(..).enumerate() {
            let translations = self.translations.group(pivot);
            translations.sort_by_key(|translation| translation.phrase);
            // Only rows of phrase tables can repeat a pair.
            let repeats = translations.chunk_by(|a, b| a.phrase == b.phrase);
            self.merged.clear();
            self.merged.extend(repeats.map(|repeats| PivotEdge {
                count_for_phrase: repeats.iter().map(|repeat| repeat.count_for_phrase).sum(),
                count_for_pivot: repeats.iter().map(|repeat| repeat.count_for_pivot).sum(),
                ..repeats[0]
            }));
            output.distinct_pairs += self.merged.len() as u64;
            if self.merged.len() > 1 {
                let name = self.pivots.word(pivot as Symbol);
                SharedPivot { name, total: total as f32, translations: &self.merged }
                    .write(&mut output.bytes);
                output.pivots += 1;
            }
        }
        self.pivots.clear();
        self.origins.clear();
    }
}
