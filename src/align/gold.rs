//! Scores links against those that people drew.

use std::path::{Path, PathBuf};

use super::Alignment;
use crate::corpus::{LineReader, Link};
use crate::{Error, Result};

/// Reference links for the last lines of a corpus, or for all of them.
pub struct Gold {
    path: PathBuf,
    /// Each line's links in order, and whether they are sure.
    lines: Vec<Vec<(Link, bool)>>,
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
            let link = |text: &str| {
                let problem = || format!("`{text}` is not a link such as 3-4, 3?4 or 3p4");
                parse(text).ok_or_else(|| Error::input(path, Some(number), problem()))
            };
            let mut links = line.split_whitespace().map(link).collect::<Result<Vec<_>>>()?;
            // A link that is listed as both is sure.
            links.sort_unstable_by_key(|&(link, sure)| (link, !sure));
            links.dedup_by_key(|(link, _)| *link);
            lines.push(links);
            Ok(())
        })?;
        Ok(Self { path: path.to_owned(), lines })
    }

    /// Scores as many of the last lines of `alignment` as the gold has.
    pub fn score(&self, alignment: &Alignment) -> Result<Score> {
        let links = &alignment.aligned.links;
        let Some(first) = links.len().checked_sub(self.lines.len()) else {
            let problem =
                format!("it has {} lines, but the corpus only {}", self.lines.len(), links.len());
            return Err(Error::input(&self.path, None, problem));
        };
        let [mut found, mut sure, mut found_sure, mut found_possible] = [0; 4];
        for (row, gold) in (first..).zip(&self.lines) {
            found += links[row].len();
            for (link, is_sure) in gold {
                let is_found = links[row].binary_search(link).is_ok();
                sure += usize::from(*is_sure);
                found_sure += usize::from(is_found && *is_sure);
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

fn parse(text: &str) -> Option<(Link, bool)> {
    let (source, pivot) = text.split_once(['-', '?', 'p'])?;
    Some((Link { source: source.parse().ok()?, pivot: pivot.parse().ok()? }, text.contains('-')))
}
