//! Scores links against those that people drew.

use std::path::{Path, PathBuf};

use super::{Alignment, Sides};
use crate::corpus::{LineReader, Link, WrittenLink, parse_links};
use crate::{Error, Result};

/// Reference links for the last lines of a corpus, or for all of them.
pub struct Gold {
    path: PathBuf,
    lines: Vec<Vec<WrittenLink>>,
}

/// How well links match the gold, as Och and Ney (2003) measure it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The lines that were compared.
    pub lines: usize,
    /// The share of links that are sure or possible.
    pub precision: f64,
    /// The share of sure links that were found.
    pub recall: f64,
    /// The alignment error rate: 0 is best.
    pub error_rate: f64,
}

impl Gold {
    /// Reads lines of links counted from 0: `i-j` if sure, and `i?j` or `ipj` if possible.
    pub fn read(path: &Path) -> Result<Self> {
        let mut lines = Vec::new();
        LineReader::open(path, None)?.for_each_line(|number, line| {
            let mut links = Vec::new();
            parse_links(line, &mut links).map_err(|reason| {
                let problem = format!("{reason}; links are written as 3-4, 3?4 or 3p4");
                Error::input(path, Some(number), problem)
            })?;
            // A link that is listed both ways is sure.
            links.sort_unstable_by_key(|link| (link.first, link.second, !link.sure));
            links.dedup_by_key(|link| (link.first, link.second));
            lines.push(links);
            Ok(())
        })?;
        if lines.iter().all(Vec::is_empty) {
            return Err(Error::input(path, None, "it holds no links"));
        }
        Ok(Self { path: path.to_owned(), lines })
    }

    /// Scores as many of the last lines of `alignment` as the gold has.
    pub fn score(&self, alignment: &Alignment) -> Result<Score> {
        let links = &alignment.aligned.links;
        let Some(first_row) = links.len().checked_sub(self.lines.len()) else {
            let problem =
                format!("it has {} lines, but the corpus only {}", self.lines.len(), links.len());
            return Err(Error::input(&self.path, None, problem));
        };
        let [mut found, mut sure, mut found_sure, mut found_possible] = [0; 4];
        for ((row, gold), line) in (first_row..).zip(&self.lines).zip(1..) {
            let lens = alignment.sentences.each_ref().map(|side| side[row].len());
            check_range(gold, row, lens)
                .map_err(|problem| Error::input(&self.path, Some(line), problem))?;
            found += links[row].len();
            for &WrittenLink { first, second, sure: is_sure } in gold {
                let is_it =
                    |link: &Link| (link.source.into(), link.pivot.into()) == (first, second);
                let is_found = links[row].iter().any(is_it);
                sure += usize::from(is_sure);
                found_sure += usize::from(is_found && is_sure);
                found_possible += usize::from(is_found);
            }
        }
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        Ok(Score {
            lines: self.lines.len(),
            precision: share(found_possible, found),
            recall: share(found_sure, sure),
            error_rate: 1.0 - share(found_sure + found_possible, found + sure),
        })
    }
}

/// Fails if a link does not fit the sentences of `row`. A skipped pair's lengths are not known.
fn check_range(gold: &[WrittenLink], row: usize, lens: Sides<usize>) -> Result<(), String> {
    let [first_len, second_len] = lens;
    let is_outside = |link: &&WrittenLink| {
        link.first as usize >= first_len || link.second as usize >= second_len
    };
    match gold.iter().find(is_outside) {
        Some(WrittenLink { first, second, .. }) if !lens.contains(&0) => Err(format!(
            "the link {first}-{second} lies outside line {} of the corpus, which has {first_len} \
             and {second_len} tokens; gold links are for the corpus' last lines, count from 0, \
             and have the first file's position first",
            row + 1,
        )),
        _ => Ok(()),
    }
}
