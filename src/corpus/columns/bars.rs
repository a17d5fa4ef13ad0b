//! Lines of `a ||| b [||| links]`.

use itertools::{Either, Itertools};
use memchr::memchr_iter;

use crate::corpus::file::Head;
use crate::corpus::file::fault::MISSING_COLUMN;
use crate::corpus::links::parse_links;

const BARS: &str = "|||";
const EXTRA_BARS: &str = "an extra `|||`";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bars {
    pub has_links: bool,
    /// Whether `|||` separates even where it touches a word.
    is_tight: bool,
}

impl Bars {
    /// `None` unless most lines have bars, and more have them than have tabs.
    pub fn of(head: &Head) -> Option<Self> {
        let lines_with = |separator| head.lines().filter(|line| line.contains(separator)).count();
        if lines_with(BARS) <= lines_with("\t").max(head.lines().count() / 2) {
            return None;
        }
        let is_tight = head.mostly(|line| split_bars(line).count() < line.split(BARS).count());
        let third = |line| Self { has_links: false, is_tight }.split(line).nth(2);
        let are_links =
            |column: &str| !column.is_empty() && parse_links(column, &mut Vec::new()).is_ok();
        let thirds = head.lines().filter_map(third).collect_vec();
        let has_links =
            thirds.len() * 2 > head.lines().count() && thirds.into_iter().any(are_links);
        Some(Self { has_links, is_tight })
    }

    /// The two sentences of a line, and its links if the file has any.
    pub(super) fn columns(self, line: &str) -> Result<([&str; 2], &str), &'static str> {
        let mut columns = self.split(line);
        let sentences = columns.next_array().ok_or(MISSING_COLUMN)?;
        let links = if self.has_links { columns.next().ok_or(MISSING_COLUMN)? } else { "" };
        if columns.all(str::is_empty) { Ok((sentences, links)) } else { Err(EXTRA_BARS) }
    }

    fn split(self, line: &str) -> impl Iterator<Item = &str> {
        match self.is_tight {
            true => Either::Left(line.split(BARS).map(trim)),
            false => Either::Right(split_bars(line)),
        }
    }
}

/// Splits at each `|||` that stands alone as a word, and trims the columns.
pub(crate) fn split_bars(line: &str) -> impl Iterator<Item = &str> {
    let bytes = line.as_bytes();
    let is_edge = |at: usize| matches!(bytes.get(at), None | Some(b' ' | b'\t'));
    let bars = memchr_iter(b'|', bytes).filter(move |&at| {
        is_edge(at.wrapping_sub(1)) && bytes[at..].starts_with(b"|||") && is_edge(at + 3)
    });
    let mut start = 0;
    bars.chain([line.len()])
        .map(move |end| trim(&line[std::mem::replace(&mut start, end + 3)..end]))
}

fn trim(column: &str) -> &str {
    column.trim_matches([' ', '\t'])
}
