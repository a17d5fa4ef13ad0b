//! Moses phrase tables: `f ||| e ||| scores [||| links [||| counts]]`.

use std::borrow::Cow;
use std::slice;

use itertools::Itertools;

use super::lockstep::Lockstep;
use super::report::{ReadCounts, ReadReport};
use crate::Result;
use crate::corpus::columns::split_bars;
use crate::corpus::file::fault::{BAD_COUNTS, MISSING_COLUMN, NOT_UTF8};
use crate::corpus::file::{Head, LineBlock, LineReader, Location, mostly, too_many};
use crate::corpus::links::LinkOrder;
use crate::corpus::options::ReadOptions;
use crate::lang::fields;

const EMPTY_PHRASE: &str = "an empty phrase";
const BAD_SCORES: &str = "scores that are not probabilities";

/// Allows for numbers printed to a few digits.
const ROUNDING: f64 = 1.001;

/// How far apart the two ways to work out a pair's count may be, as a ratio.
const MAX_DISAGREEMENT: f64 = 1.25;

#[derive(Clone, Debug)]
pub(crate) struct PhraseTable {
    pub location: Location,
    pub order: LinkOrder,
    pub has_counts: bool,
    /// For each column, whether its words have factors, as `car|NN` has.
    has_factors: [bool; 2],
}

/// A phrase and one translation of it, as the table spells their words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PhrasePair<'a> {
    pub source: &'a str,
    pub pivot: &'a str,
    /// Both phrases with any factors. The table states a total for each such spelling.
    pub written: [&'a str; 2],
    pub weight: Weight,
}

/// All rows of a table have the same variant. Counts are finite and above zero; probabilities lie
/// between zero and one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Weight {
    /// The pair's count, and the stated totals of its two phrases. They need not be whole numbers.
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
pub(crate) struct PhraseTableReader {
    table: PhraseTable,
    lines: LineReader,
}

/// A line's columns. Arrays are in the order of the phrases.
struct Fields<'a> {
    phrases: [&'a str; 2],
    /// The probability of each phrase given the other.
    probabilities: [f64; 2],
    counts: &'a str,
}

impl PhraseTableReader {
    pub(crate) fn open(table: &PhraseTable, options: &ReadOptions) -> Result<Self> {
        Ok(Self { table: table.clone(), lines: table.location.lines(options.encoding)? })
    }

    /// As [`PairReader::scan`](super::PairReader::scan), but `visit` sees only the good rows.
    pub fn scan<S, U: Default + Send>(
        self,
        init: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, u64, PhrasePair, &mut U) + Sync,
        sink: impl FnMut(U) -> Result<()> + Send,
    ) -> Result<ReadReport> {
        let Self { table, lines } = self;
        let batches =
            Lockstep { table: None, files: vec![(lines, 1)] }.map_ok(|(_, blocks)| blocks);
        let work = |state: &mut S, blocks: Vec<LineBlock>, counts: &mut ReadCounts| {
            let mut result = U::default();
            for (number, line) in blocks[0].lines() {
                let bad_lines = &mut counts.files[0];
                let row = match bad_lines.admit(number, line) {
                    Some(line) if line.trim_start().is_empty() => continue,
                    Some(line) => table.parse(line).inspect_err(|why| bad_lines.note(number, why)),
                    None => Err(NOT_UTF8),
                };
                counts.count(number, row.err());
                if let Ok(row) = row {
                    let [source, pivot] = table.without_factors(row.written);
                    let pair = PhrasePair { source: &source, pivot: &pivot, ..row };
                    visit(state, number, pair, &mut result);
                }
            }
            result
        };
        let report = ReadCounts::over(slice::from_ref(&table.location), batches, init, work, sink)?;
        let counts = if table.has_counts { "with" } else { "without" };
        let factors = if table.has_factors.contains(&true) { ", factors dropped" } else { "" };
        let reading = format!("columns read as {}, {counts} counts{factors}", table.order);
        Ok(ReadReport { reading: Some(reading), ..report })
    }
}

impl PhraseTable {
    pub fn is_table(head: &Head) -> bool {
        head.mostly(|line| Fields::split(line).is_ok())
    }

    /// The table that begins with `head`, with the source's column first.
    pub fn new(location: Location, head: &Head) -> Self {
        let rows = head.lines().filter_map(|line| Fields::split(line).ok()).collect_vec();
        // Interpolating tables leaves counts that no longer fit the probabilities.
        let uncounted = rows.iter().filter(|row| row.counts().is_none()).count();
        let fitting = rows.iter().filter(|row| row.has_fitting_counts()).count();
        let has_counts = fitting * 2 > rows.len() && !too_many(uncounted as u64, rows.len() as u64);
        let has_factors = [0, 1].map(|column| {
            let words = rows.iter().flat_map(|row| fields(row.phrases[column]));
            mostly(words, |word| surface(word) != word)
        });
        Self { location, order: LinkOrder::SourceFirst, has_counts, has_factors }
    }

    /// Takes and returns the source's phrase first.
    fn without_factors<'a>(&self, phrases: [&'a str; 2]) -> [Cow<'a, str>; 2] {
        let has_factors = self.order.orient(self.has_factors);
        [0, 1].map(|side| match has_factors[side] {
            true => fields(phrases[side]).map(surface).join(" ").into(),
            false => phrases[side].into(),
        })
    }

    fn parse<'a>(&self, line: &'a str) -> Result<PhrasePair<'a>, &'static str> {
        let written = Fields::split(line)?;
        let [source, pivot] = self.order.orient(written.phrases);
        let weight = if self.has_counts {
            let (joint, totals) = written.counts().ok_or(BAD_COUNTS)?;
            let [source, pivot] = self.order.orient(totals);
            Weight::Counts { joint, source, pivot }
        } else {
            let [source_given_pivot, pivot_given_source] = self.order.orient(written.probabilities);
            Weight::Probabilities { pivot_given_source, source_given_pivot }
        };
        Ok(PhrasePair { source, pivot, written: [source, pivot], weight })
    }
}

/// A word without its factors.
fn surface(word: &str) -> &str {
    word.split('|').next().filter(|surface| !surface.is_empty()).unwrap_or(word)
}

impl<'a> Fields<'a> {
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

    /// Whether the pair's count is stated, or comes out the same from either total.
    fn has_fitting_counts(&self) -> bool {
        self.counts().is_some_and(|(joint, [_, second])| {
            let other = self.probabilities[0] * second;
            fields(self.counts).count() > 2
                || joint.max(other) <= joint.min(other) * MAX_DISAGREEMENT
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
