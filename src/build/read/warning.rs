//! Warnings about the corpora, cut down to fit a screen.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The warnings that are given in full, and those after them whose file is still named.
const MAX_IN_FULL: usize = 5;
const MAX_NAMED: usize = 10;

/// A sign that a corpus is not what it was taken for.
#[derive(Serialize, Deserialize)]
pub(crate) struct Warning {
    pub path: PathBuf,
    /// `None` if the problem says where.
    pub line: Option<u64>,
    pub problem: String,
}

/// A sentence for each of the first warnings, and one for the rest.
pub(crate) fn summarize(warnings: &[Warning]) -> Vec<String> {
    let (first, rest) = warnings.split_at(warnings.len().min(MAX_IN_FULL));
    let in_full = |it: &Warning| crate::Error::input(&it.path, it.line, &it.problem).to_string();
    let mut sentences = first.iter().map(in_full).collect_vec();
    if !rest.is_empty() {
        let paths = rest.iter().take(MAX_NAMED).map(|warning| warning.path.display()).join(", ");
        let more = if rest.len() > MAX_NAMED { " and others" } else { "" };
        sentences.push(format!("and {} more, about {paths}{more}", rest.len()));
    }
    sentences
}
