//! Moses phrase tables: `f ||| e ||| scores [||| links [||| counts]]`.

use std::{iter, slice};

use itertools::Itertools;

use super::bad_lines::{NOT_UTF8, Tally};
use super::columns::{MISSING_COLUMN, split_bars};
use super::location::Head;
use super::tracks::{Track, next_blocks};
use super::{LineBlock, LinkOrder, Location, ReadOptions, ReadReport};
use crate::Result;
use crate::text::fields;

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

/// A table whose file is open.
pub(crate) struct RowReader {
    table: Table,
    track: Track,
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
        let track = Track::lines(table.location.lines(options.encoding)?, 0)?;
        Ok(Self { table: table.clone(), track })
    }

    /// As [`PairReader::scan`](super::PairReader::scan), but `visit` sees only the good rows.
    pub fn scan<S, U: Default + Send>(
        self,
        init: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, u64, Row, &mut U) + Sync,
        sink: impl FnMut(U) -> Result<()> + Send,
    ) -> Result<ReadReport> {
        let Self { table, mut track } = self;
        let batches = iter::from_fn(|| next_blocks(slice::from_mut(&mut track)).transpose());
        let work = |state: &mut S, blocks: Vec<LineBlock>, tally: &mut Tally| {
            let mut result = U::default();
            for (number, line) in blocks[0].lines() {
                let bad_lines = &mut tally.files[0];
                let row = match bad_lines.admit(number, line) {
                    Some(line) if line.trim_start().is_empty() => continue,
                    Some(line) => table.parse(line).inspect_err(|why| bad_lines.note(number, why)),
                    None => Err(NOT_UTF8),
                };
                tally.count(number, row.err());
                if let Ok(row) = row {
                    visit(state, number, row, &mut result);
                }
            }
            result
        };
        let report = Tally::over(slice::from_ref(&table.location), batches, init, work, sink)?;
        let counts = if table.has_counts { "with" } else { "without" };
        let reading = format!("columns read as {}, {counts} counts", table.order);
        Ok(ReadReport { reading: Some(reading), ..report })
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
