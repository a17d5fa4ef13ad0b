//! Doubts about the corpora, as warnings that fit a screen.

use std::fmt;
use std::path::PathBuf;

use itertools::Itertools;

/// So many doubts are spelt out, and for so many more the file is named.
const MAX_SPELT_OUT: usize = 5;
const MAX_NAMED: usize = 10;

/// A sign that a corpus is not what it was taken for.
pub(crate) struct Doubt {
    pub path: PathBuf,
    /// `None` if the problem says where.
    pub line: Option<u64>,
    pub problem: String,
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(out, "{}{line}: {}", self.path.display(), self.problem)
    }
}

/// A sentence for each of the first doubts, and one for the rest.
pub(crate) fn warnings(doubts: &[Doubt]) -> Vec<String> {
    let (first, rest) = doubts.split_at(doubts.len().min(MAX_SPELT_OUT));
    let mut warnings = first.iter().map(Doubt::to_string).collect_vec();
    if !rest.is_empty() {
        let paths = rest.iter().take(MAX_NAMED).map(|doubt| doubt.path.display()).join(", ");
        let more = if rest.len() > MAX_NAMED { " and others" } else { "" };
        warnings.push(format!("and {} more, about {paths}{more}", rest.len()));
    }
    warnings
}
