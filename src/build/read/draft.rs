//! One side of some corpora between reading and numbering.

use bytemuck::{Pod, Zeroable};

use super::habits::Habits;
use crate::Result;
use crate::lang::{LexiconCache, Symbol, Tokens};
use crate::parallel::{ROWS_PER_TASK, chunks, map_in_order};
use crate::store::{Ragged, RaggedSpool, Rows, Scratch};

/// Tokenised text in provisional numbers, before its compounds and capitals are settled.
pub(super) struct Draft {
    pub words: Ragged<Symbol>,
    pub joins: Joins,
    /// The style of each run of rows, with the row after its last.
    styles: Vec<(usize, Style)>,
}

/// How a corpus is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Style {
    pub content: Content,
    pub is_lower_case: bool,
    pub splits_hyphens: bool,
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
    pub word: Symbol,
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
    words: RaggedSpool<Symbol>,
    rows: usize,
    /// Those of the corpus that is being read.
    habits: Habits,
    styles: Vec<(usize, Style)>,
}

impl DraftSpool {
    pub fn new(scratch: &Scratch) -> Self {
        Self {
            words: RaggedSpool::new(scratch),
            rows: 0,
            habits: Habits::default(),
            styles: Vec::new(),
        }
    }

    /// Adds the rows of `part` that have the given numbers.
    pub fn append(
        &mut self,
        part: &DraftPart,
        mut rows: impl ExactSizeIterator<Item = usize>,
    ) -> Result<()> {
        self.habits.merge(&part.habits);
        self.rows += rows.len();
        rows.try_for_each(|row| self.words.push(&part.words[row]))
    }

    /// Settles the style of the rows that have been added since the last call.
    pub fn end_corpus(&mut self, content: Content) {
        let habits = std::mem::take(&mut self.habits);
        let (is_lower_case, splits_hyphens) = (habits.is_lower_case(), habits.splits_hyphens());
        let style = Style { content, is_lower_case, splits_hyphens };
        self.styles.pop_if(|(_, last)| *last == style);
        self.styles.push((self.rows, style));
    }

    pub fn finish(self) -> Result<Draft> {
        Ok(Draft { words: self.words.finish()?, joins: Joins::default(), styles: self.styles })
    }
}

/// The rows of a draft that one task has read.
#[derive(Default)]
pub(super) struct DraftPart {
    words: Rows<Symbol>,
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
    pub fn has(&self, test: impl Fn(Style) -> bool) -> bool {
        self.styles.iter().any(|&(_, style)| test(style))
    }

    /// Has `visit` add each row, with its joins made, to a result for a chunk of rows, on all
    /// threads. `sink` gets those results in order.
    pub fn scan<S: Default, U: Default + Send>(
        &self,
        visit: impl Fn(&mut S, Style, &[Symbol], &mut U) + Sync,
        sink: impl FnMut(U) -> Result<()> + Send,
    ) -> Result<()> {
        let work = |(state, buffer): &mut (S, Vec<Symbol>), rows| {
            let mut result = U::default();
            for row in rows {
                let (_, style) = self.styles[self.styles.partition_point(|&(end, _)| end <= row)];
                visit(state, style, self.joined(row, buffer), &mut result);
            }
            Ok(result)
        };
        map_in_order(chunks(self.words.len(), ROWS_PER_TASK), Default::default, work, sink)
    }

    fn joined<'a>(&'a self, row: usize, buffer: &'a mut Vec<Symbol>) -> &'a [Symbol] {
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
