//! Moses phrase tables: `f ||| e ||| scores [||| links [||| counts]]`.

use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::bad_lines::{NOT_UTF8, Tally};
use super::columns::{MISSING_COLUMN, split_bars};
use super::location::Head;
use super::tracks::{Track, next_blocks};
use super::{LineBlock, LinkOrder, Location, ReadOptions, ReadReport};
use crate::parallel::lock;
use crate::text::fields;
use crate::{Error, Result};

const EMPTY_PHRASE: &str = "an empty phrase";
const BAD_SCORES: &str = "scores that are not probabilities";
const BAD_COUNTS: &str = "missing or impossible counts";

/// Allows for numbers printed to a few digits.
const ROUNDING: f64 = 1.001;

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub location: Location,
    pub order: LinkOrder,
    pub has_counts: bool,
}

/// A phrase and one translation of it, as the table spells them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row<'a> {
    pub source: &'a str,
    pub pivot: &'a str,
    pub weight: Weight,
}

/// All rows of a table have the same variant. Counts are finite and above zero; probabilities lie
/// between zero and one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Weight {
    /// Of the pair, and the stated totals of its two phrases. They need not be whole.
    Counts {
        joint: f64,
        source: f64,
        pivot: f64,
    },
    Probabilities {
        pivot_given_source: f64,
        source_given_pivot: f64,
    },
}

/// Yields the batches of a table. Draw them through `&mut`, then call [`Self::finish`].
pub(crate) struct RowReader {
    track: [Track; 1],
    shared: Arc<(Table, Mutex<Tally>)>,
    failure: Option<Error>,
}

/// About a thousand consecutive rows.
pub(crate) struct RowBatch {
    block: LineBlock,
    shared: Arc<(Table, Mutex<Tally>)>,
}

/// A line's columns. Arrays are in the order of the phrases.
struct Written<'a> {
    phrases: [&'a str; 2],
    /// The probability of each phrase given the other.
    probabilities: [f64; 2],
    counts: &'a str,
}

impl RowReader {
    pub(super) fn open(table: &Table, options: &ReadOptions) -> Result<Self> {
        let track = [Track::lines(table.location.lines(options.encoding)?, 0)?];
        let shared = Arc::new((table.clone(), Mutex::new(Tally::new(1))));
        Ok(Self { track, shared, failure: None })
    }

    /// Call it once every batch has been visited. It fails if reading did, or many rows are bad.
    pub fn finish(self) -> Result<ReadReport> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        let (table, tally) = &*self.shared;
        let counts = if table.has_counts { "with" } else { "without" };
        let reading = format!("columns read as {}, {counts} counts", table.order);
        lock(tally).report(std::slice::from_ref(&table.location), Some(reading))
    }
}

impl Iterator for RowReader {
    type Item = RowBatch;

    fn next(&mut self) -> Option<RowBatch> {
        if self.failure.is_some() {
            return None;
        }
        let blocks = next_blocks(&mut self.track).map_err(|error| self.failure = Some(error));
        Some(RowBatch { block: blocks.ok()??.pop()?, shared: Arc::clone(&self.shared) })
    }
}

impl RowBatch {
    /// Calls `visit` with each good row and its line number. The reader counts the others.
    pub fn for_each(self, mut visit: impl FnMut(u64, Row<'_>) -> Result<()>) -> Result<()> {
        let (table, shared_tally) = &*self.shared;
        let mut tally = Tally::new(1);
        for (number, line) in self.block.lines() {
            let bad_lines = &mut tally.files[0];
            let row = match bad_lines.admit(number, line) {
                Some(line) if line.trim_start().is_empty() => continue,
                Some(line) => {
                    table.parse(line).inspect_err(|reason| bad_lines.note(number, reason))
                }
                None => Err(NOT_UTF8),
            };
            tally.count(number, row.err());
            if let Ok(row) = row {
                visit(number, row)?;
            }
        }
        lock(shared_tally).merge(&tally);
        Ok(())
    }
}

impl Table {
    pub fn is_table(head: &Head) -> bool {
        head.mostly(|line| Written::split(line).is_ok())
    }

    pub fn has_counts(head: &Head) -> bool {
        head.mostly(|line| Written::split(line).is_ok_and(|row| row.counts().is_some()))
    }

    fn parse<'a>(&self, line: &'a str) -> Result<Row<'a>, &'static str> {
        let written = Written::split(line)?;
        let [source, pivot] = self.order.orient(written.phrases);
        let weight = if self.has_counts {
            let (joint, totals) = written.counts().ok_or(BAD_COUNTS)?;
            let [source, pivot] = self.order.orient(totals);
            Weight::Counts { joint, source, pivot }
        } else {
            let [source_given_pivot, pivot_given_source] = self.order.orient(written.probabilities);
            Weight::Probabilities { pivot_given_source, source_given_pivot }
        };
        Ok(Row { source, pivot, weight })
    }
}

impl<'a> Written<'a> {
    fn split(line: &'a str) -> Result<Self, &'static str> {
        let mut columns = split_bars(line);
        let (first, second, mut scores) = columns.next_tuple().ok_or(MISSING_COLUMN)?;
        if first.is_empty() || second.is_empty() {
            return Err(EMPTY_PHRASE);
        }
        // The oldest tables have two columns of links such as `(0) (1,2)` before the scores.
        if scores.starts_with('(') {
            scores = columns.nth(1).ok_or(MISSING_COLUMN)?;
        }
        let mut scores = fields(scores);
        let probabilities = match [(); 4].map(|()| scores.next()) {
            // A lexical weight follows each probability, unless the table was made without them.
            [Some(a), _, Some(b), Some(_)] | [Some(a), Some(b), _, None] => [a, b],
            _ => return Err(BAD_SCORES),
        };
        let probability = |text: &str| text.parse().ok().filter(|p| (0.0..=ROUNDING).contains(p));
        let [Some(a), Some(b)] = probabilities.map(probability) else { return Err(BAD_SCORES) };
        Ok(Self {
            phrases: [first, second],
            probabilities: [a, b].map(|p: f64| p.min(1.0)),
            counts: columns.nth(1).unwrap_or_default(),
        })
    }

    /// The pair's count and its phrases' totals, which Moses writes second phrase first.
    fn counts(&self) -> Option<(f64, [f64; 2])> {
        let mut counts = fields(self.counts).map(|count| count.parse::<f64>().ok());
        let (second, first) = (counts.next()??, counts.next()??);
        // Older tables leave the pair's count to be worked out.
        let joint = counts.next().unwrap_or(Some(self.probabilities[1] * first))?;
        let holds = |total: f64| total.is_finite() && joint <= total * ROUNDING;
        (joint > 0.0 && holds(first) && holds(second)).then_some((joint, [first, second]))
    }
}
