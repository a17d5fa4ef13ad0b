//! One side of some corpora between reading and numbering.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::style::{Style, StyleCounts, TextKind};
use crate::Result;
use crate::lang::Symbol;
use crate::parallel::{ROWS_PER_TASK, chunks, map_in_order};
use crate::store::{Ragged, RaggedSpool, Rows, Scratch};

/// Tokenised text in provisional numbers, before its compounds and capitals are decided.
#[derive(Serialize, Deserialize)]
pub(super) struct Draft {
    pub words: Ragged<Symbol>,
    /// Those of each row from left to right, or `None` if no row has any.
    pub compounds: Option<Ragged<Compound>>,
    /// The style of each run of rows, with the row after its last.
    styles: Vec<(usize, Style)>,
}

/// Some tokens in a row, such as `go`, `-` and `ahead`, that are one word.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Compound {
    pub start: u32,
    pub end: u32,
    pub word: Symbol,
}

/// The rows of a draft that one task has read.
#[derive(Default)]
pub(super) struct DraftBatch {
    pub words: Rows<Symbol>,
    pub style: StyleCounts,
}

/// Writes a [`Draft`].
pub(super) struct DraftSpool {
    words: RaggedSpool<Symbol>,
    rows: usize,
    /// The counts of the corpus that is being read.
    style: StyleCounts,
    styles: Vec<(usize, Style)>,
}

impl DraftSpool {
    pub fn new(scratch: &Scratch) -> Self {
        Self { words: RaggedSpool::new(scratch), rows: 0, style: <_>::default(), styles: vec![] }
    }

    /// Adds the rows of `batch` that have the given numbers.
    pub fn append(
        &mut self,
        batch: &DraftBatch,
        mut rows: impl ExactSizeIterator<Item = usize>,
    ) -> Result<()> {
        self.style.merge(&batch.style);
        self.rows += rows.len();
        rows.try_for_each(|row| self.words.push(&batch.words[row]))
    }

    /// Decides the style of the rows that have been added since the last call.
    pub fn end_corpus(&mut self, kind: TextKind) {
        let style = std::mem::take(&mut self.style).decide(kind);
        self.styles.pop_if(|(_, last)| *last == style);
        self.styles.push((self.rows, style));
    }

    pub fn finish(self) -> Result<Draft> {
        Ok(Draft { words: self.words.finish()?, compounds: None, styles: self.styles })
    }
}

impl Draft {
    pub fn has(&self, test: impl Fn(Style) -> bool) -> bool {
        self.styles.iter().any(|&(_, style)| test(style))
    }

    /// Calls `visit` with each row, its compounds joined, on all threads, each with a state from
    /// `init`. It adds to a result for the row's chunk, and `sink` gets those results in order.
    pub fn scan<S, U: Default + Send>(
        &self,
        init: impl Fn() -> S + Sync,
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
        map_in_order(chunks(self.words.len(), ROWS_PER_TASK), || (init(), Vec::new()), work, sink)
    }

    fn joined<'a>(&'a self, row: usize, buffer: &'a mut Vec<Symbol>) -> &'a [Symbol] {
        let Some(compounds) = &self.compounds else { return &self.words[row] };
        self.words[row].clone_into(buffer);
        for &Compound { start, end, word } in compounds[row].iter().rev() {
            buffer.splice(start as usize..end as usize, [word]);
        }
        buffer
    }
}
