//! A stray bad line is skipped and counted; many of them mean that the file is misread.

use std::fmt;
use std::path::Path;

use indicatif::HumanCount;
use itertools::Itertools;

use super::{Location, ReadReport};
use crate::index::Skipped;
use crate::parallel::map_in_order;
use crate::{Error, Result};

pub(super) const NOT_UTF8: &str = "invalid UTF-8";
pub(super) const NOT_UTF8_REMEDY: &str =
    "save the file as UTF-8, or name its encoding with --encoding (such as --encoding latin1)";

/// So many bad lines are strays in a file of any size.
const ALWAYS_TOLERATED: u64 = 3;

impl fmt::Display for Skipped {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { reason, count, first_line } = self;
        write!(out, "skipped {} {reason} (first on line {first_line})", HumanCount(*count))
    }
}

/// Counts of skipped lines by reason, in the order of their first lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Skips(Vec<Skipped>);

impl Skips {
    pub fn note(&mut self, line: u64, reason: &'static str) {
        self.add(Skipped { reason: reason.into(), count: 1, first_line: line });
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|skipped| self.add(skipped.clone()));
    }

    pub fn as_slice(&self) -> &[Skipped] {
        &self.0
    }

    fn add(&mut self, new: Skipped) {
        match self.0.iter_mut().find(|old| old.reason == new.reason) {
            Some(old) => {
                old.count += new.count;
                old.first_line = old.first_line.min(new.first_line);
            }
            None => self.0.push(new),
        }
        self.0.sort_by(|a, b| (a.first_line, &a.reason).cmp(&(b.first_line, &b.reason)));
    }
}

/// The bad lines of one file. Workers each fill one for their block, and the sink merges them.
#[derive(Clone, Debug, Default)]
pub(crate) struct BadLines {
    lines: u64,
    non_ascii_lines: u64,
    skips: Skips,
}

impl BadLines {
    /// Counts a line, and returns its text unless it is invalid UTF-8. Call it for every line.
    pub fn admit<'a>(&mut self, number: u64, line: Result<&'a str, &[u8]>) -> Option<&'a str> {
        self.lines += 1;
        self.non_ascii_lines += u64::from(!line.is_ok_and(str::is_ascii));
        line.inspect_err(|_| self.note(number, NOT_UTF8)).ok()
    }

    /// Counts an admitted line as bad. `reason` is a noun phrase, such as "a missing column".
    pub fn note(&mut self, number: u64, reason: &'static str) {
        self.skips.note(number, reason);
    }

    pub fn merge(&mut self, other: &Self) {
        self.lines += other.lines;
        self.non_ascii_lines += other.non_ascii_lines;
        self.skips.merge(&other.skips);
    }

    pub fn skips(&self) -> &Skips {
        &self.skips
    }

    /// The account of a file whose lines are its items.
    pub fn report(&self, path: &Path) -> Result<ReadReport> {
        self.check(path)?;
        Ok(ReadReport { read: self.lines, skips: self.skips.clone(), reading: None })
    }

    /// Fails if more than three lines and 1% of the file are bad. Invalid UTF-8 is measured
    /// against the lines that are not ASCII, since only those can show a wrong encoding.
    pub fn check(&self, path: &Path) -> Result<()> {
        let skips = self.skips.as_slice();
        if let Some(invalid) = skips.iter().find(|skipped| skipped.reason == NOT_UTF8)
            && too_many(invalid.count, self.non_ascii_lines)
        {
            let problem = format!("{NOT_UTF8}, as on {} lines; {NOT_UTF8_REMEDY}", invalid.count);
            return Err(Error::input(path, Some(invalid.first_line), problem));
        }
        let bad = skips.iter().map(|skipped| skipped.count).sum();
        match skips.iter().max_by_key(|skipped| skipped.count) {
            Some(worst) if too_many(bad, self.lines) => {
                let problem = format!(
                    "{}; {bad} of {} lines are bad, too many to skip as strays{}",
                    worst.reason,
                    self.lines,
                    remedy(&worst.reason)
                );
                Err(Error::input(path, Some(worst.first_line), problem))
            }
            _ => Ok(()),
        }
    }
}

/// The account of one corpus: its pairs or rows, and the bad lines of each of its files.
pub(super) struct Tally {
    pub files: Vec<BadLines>,
    report: ReadReport,
}

impl Tally {
    pub fn new(files: usize) -> Self {
        Self { files: vec![BadLines::default(); files], report: ReadReport::default() }
    }

    /// Has `work` read and count the `batches` of some files on all threads, hands its results to
    /// `sink` in order, and gives the account of them all. It fails if a file has many bad lines.
    pub fn over<B, S, U: Send>(
        files: &[Location],
        batches: impl Iterator<Item = Result<B>> + Send,
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, B, &mut Self) -> U + Sync,
        mut sink: impl FnMut(U) -> Result<()> + Send,
    ) -> Result<ReadReport> {
        let count = |state: &mut S, batch: Result<B>| {
            let mut tally = Self::new(files.len());
            Ok((work(state, batch?, &mut tally), tally))
        };
        let mut total = Self::new(files.len());
        map_in_order(
            batches.take_while_inclusive(Result::is_ok),
            init,
            count,
            |(result, tally)| {
                total.merge(&tally);
                sink(result)
            },
        )?;
        for (bad_lines, file) in total.files.iter().zip(files) {
            bad_lines.check(&file.path())?;
        }
        Ok(total.report)
    }

    /// Counts a pair or row, and why it was skipped if it was.
    pub fn count(&mut self, line: u64, skipped: Option<&'static str>) {
        self.report.read += 1;
        if let Some(reason) = skipped {
            self.report.skips.note(line, reason);
        }
    }

    fn merge(&mut self, other: &Self) {
        self.report.read += other.report.read;
        self.report.skips.merge(&other.report.skips);
        self.files.iter_mut().zip(&other.files).for_each(|(ours, theirs)| ours.merge(theirs));
    }
}

fn remedy(reason: &str) -> &'static str {
    match reason {
        super::links::OUT_OF_RANGE => {
            "; links must count the space-separated words of this very text, \
             in the order of --link-order and from --link-base if those are given"
        }
        super::links::MALFORMED => "; links are written as in `0-0 1-2`",
        super::columns::MISSING_COLUMN => {
            "; each row needs both sentences, split as in the first rows"
        }
        super::columns::EXTRA_COLUMN => {
            "; put quotation marks around a cell that holds the separator (a tab, comma or \
             semicolon), or name every column in a header"
        }
        super::columns::NO_OBJECT => "; JSON Lines has one whole object on each line",
        super::table::BAD_COUNTS => "; cut off the table's last columns to use its probabilities",
        _ => "",
    }
}

/// Whether `bad` lines of `lines` are more than strays.
pub(super) fn too_many(bad: u64, lines: u64) -> bool {
    bad > ALWAYS_TOLERATED && bad > lines / 100
}
