//! The first step: every occurrence of a phrase pair goes to the shard of its source phrase.
//!
//! A record is a source phrase, a language and a kind, followed by what that kind says.

use std::ops::Range;
use std::sync::LazyLock;

use super::Job;
use super::extract::Extractor;
use super::negation;
use super::sentence::{Role, Sentence};
use super::shards::key_prefix;
use crate::Result;
use crate::Stage;
use crate::build::read::{Bitext, Corpora, PhraseTable, PivotLanguage, TableRow};
use crate::corpus::Link;
use crate::index::graph::{KeyPrefix, LanguageId, NeighbourClass};
use crate::lang::WordId;
use crate::parallel::chunks;
use crate::store::{Buckets, Checked, Shuffle, varint};

/// The occurrences in one chunk's run, roughly.
const OCCURRENCES_PER_CHUNK: usize = 1 << 20;

/// Fewer, since a row's record is several times an occurrence's.
const TABLE_ROWS_PER_CHUNK: usize = OCCURRENCES_PER_CHUNK / 8;

/// A table without counts is read as if each phrase had been seen this often.
const ASSUMED_TOTAL: f32 = 64.0;

/// A record of this kind has two [`NeighbourClass`]es, then a pivot and a quality for each pair,
/// then an empty pivot.
const SEEN: u8 = 0;

/// A record of this kind has a pivot and a [`Stated`].
pub(super) const STATED: u8 = 1;

/// What a phrase table says of a pair, as seen from one of its two phrases.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct StatedCount {
    /// The phrase as the table wrote it. Its total counts once, however many rows repeat it.
    pub origin: u64,
    pub count: f32,
    pub total: f32,
}

/// A row of a phrase table: the source phrase's count, then the pivot's.
pub(super) type Stated = [StatedCount; 2];

enum PairSource<'a> {
    Text(&'a Bitext),
    Table(&'a PhraseTable),
}

/// Some rows of one corpus.
struct Chunk<'a> {
    language: LanguageId,
    corpus: PairSource<'a>,
    rows: Range<usize>,
}

pub(super) fn scatter(job: &Job) -> Result<Shuffle> {
    // A worker that only passes through needs no tables.
    let (chunks, tables) = (plan(job), LazyLock::new(|| WordTables::new(job)));
    job.work.progress.stage(Stage::ExtractingPhrases, Some(chunks.len() as u64));
    let mut shuffle = Shuffle::new(job.work.scratch);
    job.work.map_in_order(
        "occurrences",
        &chunks,
        || tables.as_ref().map(|tables| Scatterer::new(job, tables)),
        |scatterer, &Chunk { language, ref corpus, ref rows }| {
            let scatterer = scatterer.as_mut().map_err(|damaged| **damaged)?;
            for row in rows.clone() {
                match corpus {
                    PairSource::Text(bitext) => scatterer.sentence(language, bitext, row)?,
                    PairSource::Table(table) => scatterer.table_row(language, table, row)?,
                }
            }
            scatterer.buckets.seal()
        },
        |run| shuffle.push(run),
    )?;
    Ok(shuffle)
}

fn plan<'a>(job: &Job<'a>) -> Vec<Chunk<'a>> {
    let mut all = Vec::new();
    for (pivot, language) in job.corpora.pivots.iter().zip(0..=LanguageId::MAX) {
        for bitext in &pivot.bitexts {
            let words_per_row = bitext.source.items().len().div_ceil(bitext.source.len().max(1));
            let size = OCCURRENCES_PER_CHUNK / (words_per_row * job.rules.max_len).max(1);
            let parts = chunks(bitext.source.len(), size.max(1));
            all.extend(parts.map(|rows| Chunk {
                language,
                corpus: PairSource::Text(bitext),
                rows,
            }));
        }
        for table in &pivot.tables {
            let parts = chunks(table.rows.len(), TABLE_ROWS_PER_CHUNK);
            all.extend(parts.map(|rows| Chunk {
                language,
                corpus: PairSource::Table(table),
                rows,
            }));
        }
    }
    all
}

/// What is worked out once for each word.
struct WordTables {
    /// The shard of all phrases that begin with the word, if they have only one.
    shard: Vec<Option<u16>>,
    source_roles: Vec<Role>,
    pivot_roles: Vec<Vec<Role>>,
}

impl WordTables {
    fn new(job: &Job) -> Checked<Self> {
        let Corpora { language, source, pivots, .. } = job.corpora;
        let roles = |it: &PivotLanguage| Role::of_words(&it.code, &it.vocabulary, false, job.rules);
        Ok(Self {
            shard: job.shards.by_first_word(source)?,
            source_roles: Role::of_words(language, source, true, job.rules)?,
            pivot_roles: pivots.iter().map(roles).collect::<Checked<_>>()?,
        })
    }
}

/// One thread's buffers.
struct Scatterer<'a> {
    job: &'a Job<'a>,
    tables: &'a WordTables,
    buckets: Buckets,
    extractor: Extractor,
    source: Sentence,
    pivot: Sentence,
    links: Vec<Link>,
    key: String,
}

impl<'a> Scatterer<'a> {
    fn new(job: &'a Job, tables: &'a WordTables) -> Self {
        Self {
            job,
            tables,
            buckets: job.work.buckets(job.shards.len()),
            extractor: Extractor::new(job.rules.max_len, job.rules.edges),
            source: Sentence::default(),
            pivot: Sentence::default(),
            links: Vec::new(),
            key: String::new(),
        }
    }

    fn load(&mut self, language: LanguageId, source: &[WordId], pivot: &[WordId]) {
        self.source.load(source, &self.tables.source_roles);
        self.pivot.load(pivot, &self.tables.pivot_roles[usize::from(language)]);
    }

    fn sentence(&mut self, language: LanguageId, bitext: &Bitext, row: usize) -> Checked<()> {
        let Some(given) = &bitext.links else { return Ok(()) };
        let (words, translation) = (&bitext.source[row], &bitext.pivot[row]);
        self.load(language, words, translation);
        let Self { job, tables, buckets, extractor, source, pivot, links, key } = self;
        negation::complete(&source.negations, &pivot.negations, &given[row], links);
        extractor.load(words.len(), translation.len(), links);

        for start in 0..words.len() {
            // Once the prefix of the key is full, longer phrases stay in the same shard.
            let mut settled = tables.shard[words[start].index()].map(usize::from);
            extractor.spans_from(start, |span, core| {
                let Some(phrase) = source.phrase(&span) else { return Ok(()) };
                let shard = match settled {
                    Some(shard) => shard,
                    None => {
                        let prefix = key_prefix(&job.corpora.source, &words[span.clone()], key)?;
                        let shard = job.shards.of_key(prefix);
                        settled = (key.len() >= KeyPrefix::LEN).then_some(shard);
                        shard
                    }
                };
                let out = buckets.shard(shard);
                let record_start = out.len();
                varint::put_bytes(out, phrase);
                out.extend_from_slice(&[language, SEEN]);
                let beside =
                    [start.wrapping_sub(1), span.end].map(|at| NeighbourClass::of(words.get(at)));
                out.extend_from_slice(bytemuck::bytes_of(&beside));
                if write_pivots(out, extractor, pivot, &span, core) {
                    varint::put_bytes(out, &[]);
                } else {
                    out.truncate(record_start);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn table_row(&mut self, language: LanguageId, table: &PhraseTable, row: usize) -> Checked<()> {
        let (words, translation) = (&table.source[row], &table.pivot[row]);
        let lengths = 1..=self.job.rules.max_len;
        if !lengths.contains(&words.len()) || !lengths.contains(&translation.len()) {
            return Ok(());
        }
        self.load(language, words, translation);
        let phrases =
            self.source.phrase(&(0..words.len())).zip(self.pivot.phrase(&(0..translation.len())));
        let Some((phrase, pivot)) = phrases else { return Ok(()) };

        let shard =
            self.job.shards.of_key(key_prefix(&self.job.corpora.source, words, &mut self.key)?);
        let out = self.buckets.shard(shard);
        varint::put_bytes(out, phrase);
        out.extend_from_slice(&[language, STATED]);
        varint::put_bytes(out, pivot);
        out.extend_from_slice(bytemuck::bytes_of(&stated_counts(
            &table.rows[row],
            table.has_counts,
        )));
        Ok(())
    }
}

/// Appends each pivot that the source `span` pairs with, and returns whether there is any.
#[inline]
fn write_pivots(
    out: &mut Vec<u8>,
    extractor: &Extractor,
    pivot: &Sentence,
    span: &Range<usize>,
    core: Range<usize>,
) -> bool {
    let before = out.len();
    let may_be_edge = |at| extractor.is_pivot_linked(at) || pivot.may_be_unlinked_edge(at);
    extractor.widenings(core, |translation| {
        if may_be_edge(translation.start)
            && may_be_edge(translation.end - 1)
            && let Some(code) = pivot.phrase(&translation)
        {
            varint::put_bytes(out, code);
            out.push(extractor.quality(span, &translation));
        }
    });
    out.len() > before
}

fn stated_counts(row: &TableRow, has_counts: bool) -> Stated {
    let [first, second, third] = row.evidence;
    let [(source_count, source_total), (pivot_count, pivot_total)] = if has_counts {
        [(first, second), (first, third)]
    } else {
        [first, second].map(|probability| (probability * ASSUMED_TOTAL, ASSUMED_TOTAL))
    };
    [
        StatedCount { origin: row.source_origin, count: source_count, total: source_total },
        StatedCount { origin: row.pivot_origin, count: pivot_count, total: pivot_total },
    ]
}
