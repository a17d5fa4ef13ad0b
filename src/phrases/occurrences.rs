//! The first step: every occurrence of a phrase pair goes to the shard of its source phrase.
//!
//! A record is a source phrase, a language and a [`Kind`], followed by what that kind says.

use std::ops::Range;

use super::extract::Extractor;
use super::shards::key_prefix;
use super::{Edges, Job};
use crate::Result;
use crate::graph::{Code, KeyPrefix, LanguageId, NeighbourClass};
use crate::ingest::{Bitext, PhraseTable, TableRow};
use crate::parallel::{chunks, map_in_order};
use crate::store::{Buckets, Checked, Shuffle, varint};
use crate::text::{self, Vocabulary, WordId};

/// The occurrences in one task's run, roughly.
const OCCURRENCES_PER_TASK: usize = 1 << 20;

/// The most frequent words of a language, which are taken to have no content of their own.
const FUNCTION_WORDS: WordId = 100;

/// A source phrase does not reach across these.
const CLAUSE_MARKS: &[&str] = &[",", ";", ":", "!", "?", "(", ")", "\"", "，", "、", "。", "،"];

/// A table without counts is read as if each phrase had been seen this often.
const ASSUMED_TOTAL: f32 = 64.0;

/// What follows in a record.
pub(super) struct Kind;

impl Kind {
    /// Two [`NeighbourClass`]es, then a pivot and a quality for each pair, then an empty pivot.
    pub const SEEN: u8 = 0;
    /// A pivot and a [`Stated`].
    pub const STATED: u8 = 1;
}

/// What a phrase table says of a pair, as seen from one of its two phrases.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Claim {
    /// The phrase as the table wrote it. Its total counts once, however many rows repeat it.
    pub origin: u64,
    pub count: f32,
    pub total: f32,
}

/// A row of a phrase table: the source phrase's claim, then the pivot's.
pub(super) type Stated = [Claim; 2];

enum Part<'a> {
    Text(&'a Bitext),
    Table(&'a PhraseTable),
}

pub(super) fn scatter(job: &Job) -> Result<Shuffle> {
    let mut tasks = Vec::new();
    for (id, language) in job.corpora.pivots.iter().enumerate() {
        for bitext in &language.bitexts {
            let words_per_row = bitext.source.items().len().div_ceil(bitext.source.len().max(1));
            let rows = OCCURRENCES_PER_TASK / (words_per_row * job.rules.max_len).max(1);
            tasks.extend(
                chunks(bitext.source.len(), rows.max(1)).map(|rows| (id, Part::Text(bitext), rows)),
            );
        }
        for table in &language.tables {
            let rows = chunks(table.rows.len(), OCCURRENCES_PER_TASK / 8);
            tasks.extend(rows.map(|rows| (id, Part::Table(table), rows)));
        }
    }
    let tables = WordTables::new(job)?;
    job.progress.stage("Extracting phrase pairs", Some(tasks.len() as u64));
    let mut shuffle = Shuffle::new(job.scratch)?;
    map_in_order(
        tasks.into_iter(),
        || Scatterer::new(job, &tables),
        |scatterer, (language, part, rows)| {
            for row in rows {
                match part {
                    Part::Text(bitext) => {
                        scatterer.sentence(language as LanguageId, bitext, row)?
                    }
                    Part::Table(table) => {
                        scatterer.table_row(language as LanguageId, table, row)?
                    }
                }
            }
            job.progress.advance(1);
            Ok(scatterer.buckets.seal())
        },
        |run| shuffle.push(run),
    )?;
    Ok(shuffle)
}

/// What is worth working out once per word.
struct WordTables {
    shard: Vec<Option<u16>>,
    source_roles: Vec<Role>,
    pivot_roles: Vec<Vec<Role>>,
}

/// Where in a phrase a word may stand.
#[derive(Clone, Copy)]
struct Role {
    first: bool,
    last: bool,
    inside: bool,
    /// Whether it may be an edge of a pivot without a link.
    unlinked: bool,
}

impl WordTables {
    fn new(job: &Job) -> Checked<Self> {
        let roles = |vocabulary: &Vocabulary, is_source: bool| -> Checked<Vec<Role>> {
            let role = |word| {
                let kind = vocabulary.kind(word)?;
                let anywhere = job.rules.keeps_punctuation;
                let is_word = kind != text::Kind::Punctuation;
                Ok(Role {
                    first: anywhere || is_word && !(is_source && kind == text::Kind::Enclitic),
                    last: anywhere || is_word,
                    inside: anywhere
                        || !(is_source && CLAUSE_MARKS.contains(&vocabulary.word(word)?)),
                    unlinked: job.rules.edges != Edges::Mixed || word >= FUNCTION_WORDS,
                })
            };
            (0..vocabulary.len() as WordId).map(role).collect()
        };
        let pivots = job.corpora.pivots.iter();
        Ok(Self {
            shard: job.shards.by_first_word(&job.corpora.source)?,
            source_roles: roles(&job.corpora.source, true)?,
            pivot_roles: pivots
                .map(|language| roles(&language.vocabulary, false))
                .collect::<Checked<_>>()?,
        })
    }
}

/// A sentence, ready to have phrases cut out of it.
#[derive(Default)]
struct Encoded {
    code: Vec<u8>,
    starts: Vec<usize>,
    roles: Vec<Role>,
}

impl Encoded {
    fn load(&mut self, words: &[WordId], roles: &[Role]) {
        self.code.clear();
        self.starts.clear();
        self.starts.push(0);
        for &word in words {
            Code::push(&mut self.code, &[word]);
            self.starts.push(self.code.len());
        }
        self.roles.clear();
        self.roles.extend(words.iter().map(|&word| roles[word as usize]));
    }

    /// The code of `span`, if it may be a phrase.
    #[inline]
    fn phrase(&self, span: &Range<usize>) -> Option<&[u8]> {
        let roles = &self.roles[span.clone()];
        let allowed =
            roles[0].first && roles[roles.len() - 1].last && roles.iter().all(|role| role.inside);
        allowed.then(|| &self.code[self.starts[span.start]..self.starts[span.end]])
    }
}

struct Scatterer<'a> {
    job: &'a Job<'a>,
    tables: &'a WordTables,
    buckets: Buckets,
    extractor: Extractor,
    source: Encoded,
    pivot: Encoded,
    key: String,
}

impl<'a> Scatterer<'a> {
    fn new(job: &'a Job, tables: &'a WordTables) -> Self {
        Self {
            job,
            tables,
            buckets: Buckets::new(job.shards.len()),
            extractor: Extractor::new(job.rules.max_len, job.rules.edges),
            source: Encoded::default(),
            pivot: Encoded::default(),
            key: String::new(),
        }
    }

    fn load(&mut self, language: LanguageId, source: &[WordId], pivot: &[WordId]) {
        self.source.load(source, &self.tables.source_roles);
        self.pivot.load(pivot, &self.tables.pivot_roles[usize::from(language)]);
    }

    fn sentence(&mut self, language: LanguageId, bitext: &Bitext, row: usize) -> Checked<()> {
        let Some(links) = &bitext.links else { return Ok(()) };
        let words = &bitext.source[row];
        self.load(language, words, &bitext.pivot[row]);
        self.extractor.load(words.len(), bitext.pivot[row].len(), &links[row]);

        let Self { job, tables, buckets, extractor, source, pivot, key } = self;
        for start in 0..words.len() {
            // Once the prefix of the key is full, longer phrases stay in the same shard.
            let mut settled = tables.shard[words[start] as usize].map(usize::from);
            extractor.spans_from(start, |span, core| {
                let Some(phrase) = source.phrase(&span) else { return Ok(()) };
                let shard = match settled {
                    Some(shard) => shard,
                    None => {
                        let shard = job.shards.of_key(key_prefix(
                            &job.corpora.source,
                            &words[span.clone()],
                            key,
                        )?);
                        settled = (key.len() >= KeyPrefix::LEN).then_some(shard);
                        shard
                    }
                };
                let out = buckets.shard(shard);
                let record_start = out.len();
                varint::put_bytes(out, phrase);
                out.extend_from_slice(&[language, Kind::SEEN]);
                let beside =
                    [start.wrapping_sub(1), span.end].map(|at| NeighbourClass::of(words.get(at)));
                out.extend_from_slice(bytemuck::bytes_of(&beside));

                let pairs_start = out.len();
                extractor.widenings(core, |translation| {
                    let may_be_edge =
                        |at: usize| extractor.is_pivot_linked(at) || pivot.roles[at].unlinked;
                    if may_be_edge(translation.start)
                        && may_be_edge(translation.end - 1)
                        && let Some(code) = pivot.phrase(&translation)
                    {
                        varint::put_bytes(out, code);
                        out.push(extractor.quality(&span, &translation));
                    }
                });
                if out.len() == pairs_start {
                    out.truncate(record_start)
                } else {
                    varint::put_bytes(out, &[])
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn table_row(&mut self, language: LanguageId, table: &PhraseTable, row: usize) -> Checked<()> {
        let (words, translation) = (&table.source[row], &table.pivot[row]);
        if ![words, translation]
            .iter()
            .all(|phrase| (1..=self.job.rules.max_len).contains(&phrase.len()))
        {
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
        out.extend_from_slice(&[language, Kind::STATED]);
        varint::put_bytes(out, pivot);
        out.extend_from_slice(bytemuck::bytes_of(&claims(&table.rows[row], table.has_counts)));
        Ok(())
    }
}

fn claims(row: &TableRow, has_counts: bool) -> Stated {
    let [first, second, third] = row.evidence;
    let [(source_count, source_total), (pivot_count, pivot_total)] = if has_counts {
        [(first, second), (first, third)]
    } else {
        [first, second].map(|probability| (probability * ASSUMED_TOTAL, ASSUMED_TOTAL))
    };
    [
        Claim { origin: row.source_origin, count: source_count, total: source_total },
        Claim { origin: row.pivot_origin, count: pivot_count, total: pivot_total },
    ]
}
