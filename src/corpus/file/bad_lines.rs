//! A stray bad line is skipped and counted; many of them mean that the file is misread.

use std::fmt;
use std::path::Path;

use indicatif::HumanCount;

use self::fault::{NOT_UTF8, remedy};
use crate::index::Skipped;
use crate::{Error, Result};

/// The kinds of bad line that come with advice if a file has many of them.
pub(crate) mod fault {
    pub const NOT_UTF8: &str = "invalid UTF-8";
    pub const MALFORMED_LINK: &str = "a malformed link";
    pub const LINK_OUT_OF_RANGE: &str = "a link out of range";
    pub const MISSING_COLUMN: &str = "a missing column";
    pub const EXTRA_COLUMN: &str = "an extra column";
    pub const NO_OBJECT: &str = "not a JSON object";
    pub const BAD_COUNTS: &str = "missing or impossible counts";

    pub(super) fn remedy(fault: &str) -> &'static str {
        match fault {
            MALFORMED_LINK => "; links are written as in `0-0 1-2`",
            LINK_OUT_OF_RANGE => {
                "; links must count the space-separated words of this very text, \
                 in the order of `link_order` and from `link_base` if those are given"
            }
            MISSING_COLUMN => "; each row needs both sentences, split as in the first rows",
            EXTRA_COLUMN => {
                "; put quotation marks around a cell that holds the separator (a tab, comma or \
                 semicolon), or name every column in a header"
            }
            NO_OBJECT => "; JSON Lines has one whole object on each line",
            BAD_COUNTS => "; cut off the table's last columns to use its probabilities",
            _ => "",
        }
    }
}

pub(super) const NOT_UTF8_REMEDY: &str =
    "save the file as UTF-8, or name its encoding, as in `encoding: latin1`";

/// This many bad lines are skipped even in the smallest file.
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

    pub fn lines(&self) -> u64 {
        self.lines
    }

    pub fn skips(&self) -> &Skips {
        &self.skips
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

/// Whether `bad` lines of `lines` are more than strays.
pub(crate) fn too_many(bad: u64, lines: u64) -> bool {
    bad > ALWAYS_TOLERATED && bad > lines / 100
}
