//! One side of a corpus between reading and numbering.

use bytemuck::{Pod, Zeroable};

use super::lexicon::LexiconCache;
use super::rows::Rows;
use crate::Result;
use crate::parallel::{chunks, map_in_order};
use crate::store::{Ragged, RaggedSpool, Scratch};
use crate::text::{Tokens, WordId};

/// The rows in one task.
const CHUNK: usize = 4096;

/// Tokenised text in provisional numbers, before its compounds and capitals are settled.
pub(super) struct Draft {
    pub words: Ragged<WordId>,
    pub joins: Joins,
    pub content: Content,
    pub habits: Habits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Sentences,
    /// Where they stood in their sentences is unknown.
    Phrases,
    /// Tokens that must stay as they are.
    Settled,
}

/// Says that some tokens in a row, such as `go`, `-` and `ahead`, are one word.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Join {
    pub start: u32,
    pub end: u32,
    pub word: WordId,
}

/// The joins of each row, from left to right.
#[derive(Default)]
pub(super) struct Joins(Option<Ragged<Join>>);

impl Joins {
    pub fn new(rows: Ragged<Join>) -> Self {
        Self((!rows.items().is_empty()).then_some(rows))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn of(&self, row: usize) -> &[Join] {
        self.0.as_ref().map_or(&[], |rows| &rows[row])
    }
}

/// Writes a [`Draft`].
pub(super) struct DraftSpool {
    words: RaggedSpool<WordId>,
    habits: Habits,
}

impl DraftSpool {
    pub fn new(scratch: &Scratch) -> Self {
        Self { words: RaggedSpool::new(scratch), habits: Habits::default() }
    }

    /// Adds the rows of `part` that have the given numbers.
    pub fn append(
        &mut self,
        part: &DraftPart,
        rows: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        self.habits.merge(&part.habits);
        rows.into_iter().try_for_each(|row| self.words.push(part.words.row(row)))
    }

    pub fn finish(self, content: Content) -> Result<Draft> {
        Ok(Draft {
            words: self.words.finish()?,
            joins: Joins::default(),
            content,
            habits: self.habits,
        })
    }
}

/// The rows of a draft that one task has read.
#[derive(Default)]
pub(super) struct DraftPart {
    words: Rows<WordId>,
    habits: Habits,
}

impl DraftPart {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn push(&mut self, tokens: &Tokens, lexicon: &mut LexiconCache) {
        self.habits.observe(tokens);
        self.words.push(tokens.texts().map(|word| lexicon.id(word)));
    }
}

impl Draft {
    /// Has `visit` add each row, with its joins made, to a result for a chunk of rows, on all
    /// threads. `sink` gets those results in order.
    pub fn scan<S: Default, U: Default + Send>(
        &self,
        visit: impl Fn(&mut S, &[WordId], &mut U) + Sync,
        sink: impl FnMut(U) -> Result<()> + Send,
    ) -> Result<()> {
        let work = |(state, buffer): &mut (S, Vec<WordId>), rows| {
            let mut result = U::default();
            for row in rows {
                visit(state, self.joined(row, buffer), &mut result);
            }
            Ok(result)
        };
        map_in_order(chunks(self.words.len(), CHUNK), Default::default, work, sink)
    }

    fn joined<'a>(&'a self, row: usize, buffer: &'a mut Vec<WordId>) -> &'a [WordId] {
        let (words, joins) = (&self.words[row], self.joins.of(row));
        if joins.is_empty() {
            return words;
        }
        buffer.clear();
        let mut done = 0;
        for join in joins {
            buffer.extend(&words[done..join.start as usize]);
            buffer.push(join.word);
            done = join.end as usize;
        }
        buffer.extend(&words[done..]);
        buffer
    }
}

/// Counts that show what other tools have done to a text.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Habits {
    rows: u64,
    rows_with_capitals: u64,
    /// Commas and full stops that touch the word before.
    attached_stops: u64,
    detached_stops: u64,
    hyphens: u64,
    lone_hyphens: u64,
}

impl Habits {
    fn observe(&mut self, tokens: &Tokens) {
        let text = tokens.end_to_end();
        self.rows += 1;
        self.rows_with_capitals += u64::from(text.contains(char::is_uppercase));
        self.hyphens += memchr::memchr_iter(b'-', text.as_bytes()).count() as u64;
        for (at, token) in tokens.texts().enumerate().skip(1) {
            match token {
                "-" => self.lone_hyphens += 1,
                "," | "." if tokens.get(at - 1).span.end == tokens.get(at).span.start => {
                    self.attached_stops += 1;
                }
                "," | "." => self.detached_stops += 1,
                _ => {}
            }
        }
    }

    fn merge(&mut self, other: &Self) {
        self.rows += other.rows;
        self.rows_with_capitals += other.rows_with_capitals;
        self.attached_stops += other.attached_stops;
        self.detached_stops += other.detached_stops;
        self.hyphens += other.hyphens;
        self.lone_hyphens += other.lone_hyphens;
    }

    pub fn is_lower_case(&self) -> bool {
        self.rows_with_capitals * 200 < self.rows
    }

    /// Whether a tokeniser has put spaces around every hyphen, so that they look like dashes.
    pub fn splits_hyphens(&self) -> bool {
        let is_tokenised = self.attached_stops * 4 <= self.detached_stops;
        is_tokenised && self.lone_hyphens * 10 > self.hyphens * 9
    }
}
